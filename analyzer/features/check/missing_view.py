"""What a snapshot lacks, and what that costs. A report says it here, and nowhere else."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from analyzer.checks.finding import Finding, Findings
from analyzer.checks.registry import RULES
from analyzer.model.caveats import ON_MISSING_DATA
from analyzer.model.coverage import Extent
from analyzer.model.words import counted, listing
from analyzer.render.document import Bullets, Note, Section, Tone

_MOST_KINDS = 8
_WORTH_A_WORD = ("nodes", "pods", "hpas", "events", "pdbs", "nodemetrics", "podmetrics")


def is_told_here(finding: Finding) -> bool:
    return finding.rule == "input-partial"


def other_caveats(result: Findings) -> list[str]:
    return [caveat for caveat in result.caveats if caveat not in ON_MISSING_DATA]


def missing_section(result: Findings) -> Iterator[Section]:
    gaps = [*_gaps(result), *_rules(result)]
    if lines := [*gaps, *_not_judged(result)]:
        advice = [
            Note("To get the rest, print a script for whoever can reach the cluster:", Tone.PLAIN, "kubesnap collect")
        ]
        yield Section("missing", "Not checked", [Bullets(lines), *(advice if gaps else ())])


def _gaps(result: Findings) -> Iterator[str]:
    missing = [each for each in result.snapshot.missing if each.kind in _WORTH_A_WORD]
    by_reason = defaultdict(list)
    for each in missing:
        if each.reasons:
            by_reason[each.extent, each.reasons[0]].append(each.kind)
    for (extent, reason), kinds in by_reason.items():
        how_many = "No" if extent is Extent.ABSENT else "Only some"
        names = " and ".join(kinds) if len(kinds) == 2 else listing(kinds)
        yield f"{how_many} {names} were collected: {reason}."
    told = {kind for kinds in by_reason.values() for kind in kinds}
    absent = [each.kind for each in missing] + [kind for outcome in result.not_evaluated for kind in outcome.absent]
    if kinds := [kind for kind in dict.fromkeys(absent) if kind not in told]:
        yield f"Not in the snapshot: {listing(kinds, _MOST_KINDS)}."
    yield from (ON_MISSING_DATA[caveat] for caveat in result.caveats if caveat in ON_MISSING_DATA)


def _rules(result: Findings) -> Iterator[str]:
    statuses = Counter(outcome.status for outcome in result.rules)
    parts = [
        f"{statuses['not_evaluated']} could not run" if statuses["not_evaluated"] else "",
        f"{statuses['partial']} saw only part of the cluster" if statuses["partial"] else "",
    ]
    findings = [
        f"{each.rule} ({each.severity}){each.baseline_remark}" for each in result.findings if is_told_here(each)
    ]
    if any(parts):
        yield f"Of {counted(len(result.rules), 'rule')}, {' and '.join(filter(None, parts))}."
    for outcome in result.not_evaluated:
        if outcome.rule not in RULES:
            yield f"Your rule {outcome.rule} could not run: {outcome.reason}."
    if findings:
        yield f"The missing data is itself a finding: {listing(dict.fromkeys(findings))}."


def _not_judged(result: Findings) -> Iterator[str]:
    if result.not_judged:
        kinds = listing(f"{count:,} {kind}" for kind, count in Counter(result.not_judged).most_common())
        yield f"Not judged, since they have no status that kubesnap or a pack can read: {kinds}."
