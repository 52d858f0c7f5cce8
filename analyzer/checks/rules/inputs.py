"""Rules on the snapshot itself."""

from collections import defaultdict

from analyzer.checks.finding import INPUT_KIND
from analyzer.checks.rule import Hit, Hits, rule
from analyzer.model.base import Ref
from analyzer.model.coverage import MIXED_REASONS
from analyzer.model.errors import ProblemCode, Severity
from analyzer.model.kinds import KINDS
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds

MAIN_KINDS = ("Node", "Pod", "HorizontalPodAutoscaler")
_MIXED = (ProblemCode.TWO_CLUSTERS, ProblemCode.TWO_MOMENTS)


@rule(
    "input-damaged",
    Severity.ERROR,
    needs=(),
    advice="Collect the snapshot again, or fix the file at the given line.",
    command="kubesnap validate",
    can_be_excused=False,
)
def input_damaged(snapshot: Snapshot, _: Thresholds) -> Hits:
    """Part of the input could not be read, and was dropped.

    All other results then cover only part of the cluster. There is one finding for each dropped object, and one for
    each file with other damage. Two clusters in one snapshot also count as damage, since the totals are wrong for
    both. No baseline or configuration excuses it.
    """
    by_subject = defaultdict(list)
    for problem in snapshot.problems:
        if problem.severity is Severity.ERROR:
            by_subject[problem.object or problem.file or ""].append(problem)
    for subject, (first, *others) in by_subject.items():
        message = ": ".join(filter(None, (first.field, first.message)))
        message += f" (and {len(others):,} more)" if others else ""
        advice = "Give the files of one cluster at a time." if first.code is ProblemCode.TWO_CLUSTERS else None
        evidence, place = {"errors": 1 + len(others)}, (first.file, first.line)
        yield Hit(Ref(INPUT_KIND, "", subject), message, evidence, place=place, advice=advice)


@rule(
    "input-mixed",
    Severity.WARNING,
    needs=(),
    advice="Give one dump at a time, or compare the two with `kubesnap diff`.",
    command="kubesnap validate",
)
def input_mixed(snapshot: Snapshot, _: Thresholds) -> Hits:
    """The input holds the same pods from two points in time, or lists of nodes that may be of two clusters.

    The newer copy of each object is kept, but a pod that was replaced in between is counted along with its
    replacement. A later dump that only adds what a bundle lacks is not reported.
    """
    for problem in snapshot.problems:
        if problem.code in _MIXED and problem.severity is Severity.WARNING:
            yield Hit(Ref(INPUT_KIND, "", problem.file or ""), problem.message, place=(problem.file, problem.line))


@rule(
    "input-time-outlier",
    Severity.WARNING,
    needs=(),
    advice="Check the clock of whatever wrote it. If that time is right, pass it as --now.",
    command="kubesnap validate",
)
def input_time_outlier(snapshot: Snapshot, _: Thresholds) -> Hits:
    """One object is dated far ahead of the rest of the snapshot.

    Its timestamp is not used as the capture time, since every heartbeat would then look stale.
    """
    for problem in snapshot.problems:
        if problem.code is ProblemCode.TIME_OUTLIER:
            yield Hit(Ref(INPUT_KIND, "", problem.object or ""), problem.message, place=(problem.file, problem.line))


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
    the collector failed to list HPAs. A dump with no HPAs at all is not reported: the cluster may have none.
    """
    for kind in MAIN_KINDS:
        coverage, about = snapshot.coverage[kind], KINDS[kind]
        optional = kind not in ("Node", "Pod") and (snapshot.coverage["Pod"].partial or not coverage.reasons)
        reasons = [reason for reason in coverage.reasons if reason not in MIXED_REASONS]
        is_only_mixed = coverage.partial and not reasons
        if "pasted text" in snapshot.layouts and not snapshot.has_all("Pod"):
            message = "the input is pasted text, which shows only part of the cluster"
            yield Hit(Ref(INPUT_KIND, "", "pods"), message, advice="Ask for a bundle.", command="kubesnap collect")
            return
        if not coverage.covers("") and not optional and not is_only_mixed:
            cause = "; ".join(reasons)
            amount = "no" if coverage.absent else "only some"
            message = (
                f"{amount} {about.key} were collected{': ' + cause if cause else ''}. Ask for: {about.collect_command}"
            )
            yield Hit(Ref(INPUT_KIND, "", about.key), message, {"collected": len(snapshot.objects.get(kind, ()))})
