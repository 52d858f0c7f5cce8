"""Rules on the snapshot itself."""

from collections import defaultdict

from analyzer.checks.config import Thresholds
from analyzer.checks.finding import INPUT_KIND
from analyzer.checks.rule import Hit, Hits, rule
from analyzer.model.base import Ref
from analyzer.model.errors import Severity
from analyzer.model.kinds import KINDS
from analyzer.model.snapshot import Snapshot

MAIN_KINDS = ("Node", "Pod", "HorizontalPodAutoscaler")


@rule(
    "input-damaged",
    Severity.ERROR,
    needs=(),
    advice="Ask for the snapshot again, or mend the file at the line given.",
    command="kubesnap validate",
)
def input_damaged(snapshot: Snapshot, _: Thresholds) -> Hits:
    """Part of the input could not be read, and was dropped.

    Every other result is then about less than the cluster. There is one finding for each dropped object,
    and one for each file that has lost more.
    """
    by_subject = defaultdict(list)
    for problem in snapshot.problems:
        if problem.severity is Severity.ERROR:
            by_subject[problem.object or problem.file or ""].append(problem)
    for subject, (first, *others) in by_subject.items():
        message = ": ".join(filter(None, (first.field, first.message)))
        message += f" (and {len(others):,} more)" if others else ""
        yield Hit(Ref(INPUT_KIND, "", subject), message, {"errors": 1 + len(others)}, place=(first.file, first.line))


@rule(
    "input-partial",
    Severity.WARNING,
    needs=(),
    advice="Collect what is missing and give it as a second input, or pass --assume-complete if nothing is.",
    command="kubesnap validate",
)
def input_partial(snapshot: Snapshot, _: Thresholds) -> Hits:
    """The snapshot lacks some or all of the cluster's nodes or pods.

    Totals are then lower bounds or unknown, and a rule that finds nothing proves little. It also fires where
    the collector failed to list HPAs. That a dump has no HPAs at all is no finding: the cluster may have none.
    """
    for kind in MAIN_KINDS:
        coverage, about = snapshot.coverage[kind], KINDS[kind]
        optional = kind not in ("Node", "Pod") and (snapshot.coverage["Pod"].partial or not coverage.reasons)
        if not coverage.covers("") and not optional:
            cause = "; ".join(coverage.reasons)
            amount = "no" if coverage.absent else "only some"
            message = (
                f"{amount} {about.key} were collected{': ' + cause if cause else ''}. Ask for: {about.collect_command}"
            )
            yield Hit(Ref(INPUT_KIND, "", about.key), message, {"collected": len(snapshot.objects.get(kind, ()))})
