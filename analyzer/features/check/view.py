"""Findings: `check`, and the top of a report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from analyzer.checks.finding import INPUT_KIND, CheckResult, Finding, Findings, by_workload, fails
from analyzer.checks.symptom_rules import NO_POD_STATUS
from analyzer.features.check.incidents_view import cause_maps, incident_summary, incidents_section
from analyzer.features.check.inputs_view import evidence, input_sections
from analyzer.features.check.missing_view import is_told_here, missing_section, other_caveats
from analyzer.features.common import view as common
from analyzer.features.common.doubts_view import doubts_section
from analyzer.model.base import CLUSTER
from analyzer.model.doubt import cannot_tell
from analyzer.model.errors import Severity
from analyzer.model.words import counted, listing
from analyzer.model.workload import WORKLOAD_KINDS
from analyzer.render.document import (
    Badge,
    Block,
    Box,
    Bullets,
    Document,
    Entries,
    Entry,
    Fact,
    Headline,
    Link,
    Note,
    Section,
    Tone,
)

_CORE_RULES = ("node-not-ready", "pod-crash-looping")
_SECTION_OF = {INPUT_KIND: "input", CLUSTER.kind: "totals"}
_MANY = 4
_PER_RULE, _PER_RULE_DETAILED, _PER_INFO_RULE = 10, 100, 5


def check_view(result: CheckResult, detailed: bool) -> Document:
    blocks: list[Block] = [
        Headline(gate_summary(result), _gate_tone(result), [evidence(result)], cause_maps(result.incidents))
    ]
    blocks += common.warnings((), other_caveats(result))
    blocks += doubts_section(result.doubts, _PER_RULE)
    blocks += incidents_section(result.incidents, result.findings, result.snapshot.now, detailed, for_gate=True)
    blocks += findings_section(result, detailed, every=True)
    blocks += missing_section(result)
    if detailed or result.problems:
        blocks += input_sections(result, 200 if detailed else 20)
    return Document("Check", common.provenance(result.snapshot), blocks)


def gate_summary(result: CheckResult) -> str:
    if result.verdict == "unknown":
        return f"{cannot_tell(result.doubts)} Of the rest: {_severity_counts(result.findings)}."
    failing = len(by_workload(finding for finding in result.findings if fails(finding, result.fail_on)))
    known = len(by_workload(finding for finding in result.findings if finding.in_baseline))
    verdict = f"Failed on {counted(failing, 'new finding' if known else 'finding')}" if failing else "Passed"
    baseline = f", of which {known:,} in the baseline" if known else ""
    limit = "" if failing or result.is_whole else " The pass covers only what was collected."
    return f"{verdict} (--fail-on {result.fail_on}): {_severity_counts(result.findings)}{baseline}.{limit}"


def _gate_tone(result: CheckResult) -> Tone:
    if result.failed:
        return Tone.ERROR
    worrying = result.verdict == "unknown" or any(finding.severity is not Severity.INFO for finding in result.findings)
    return Tone.WARNING if worrying else Tone.GOOD


def headline(result: Findings, facts: Sequence[Fact]) -> Headline:
    """Is this cluster all right, what is worst, and how complete is the evidence?"""
    real = [f for f in result.findings if f.kind != INPUT_KIND and f.severity is not Severity.INFO]
    if result.incidents:
        found = Fact("Findings", _severity_counts(result.findings))
        return Headline(
            incident_summary(result.incidents),
            Tone(result.findings[0].severity) if result.findings else Tone.WARNING,
            [found, evidence(result), *facts],
            cause_maps(result.incidents),
        )
    if real:
        worst = by_workload(real)[0]
        verdict = "This cluster is in trouble" if real[0].severity is Severity.ERROR else "This cluster needs attention"
        first = Fact("Worst", Link(f"{worst[0].rule} on {worst[0].owner}", _subject(worst).anchors), worst[0].message)
        return Headline(
            f"{verdict}: {_severity_counts(result.findings)}.",
            Tone(result.findings[0].severity),
            [first, evidence(result), *facts],
        )
    is_blind = any(outcome.rule in _CORE_RULES for outcome in result.not_evaluated)
    if any(outcome.reason == NO_POD_STATUS for outcome in result.not_evaluated):
        text = "The objects have no status, so the snapshot cannot tell whether this cluster is healthy."
        return Headline(text, Tone.WARNING, [evidence(result), *facts])
    if result.damaged or is_blind or any(result.snapshot.coverage[key] != "complete" for key in ("nodes", "pods")):
        text = "Too much is missing to call this cluster healthy. The checks that could run found no fault."
        return Headline(text, Tone.ERROR if result.damaged else Tone.WARNING, [evidence(result), *facts])
    if hidden := len(result.ignored) + result.out_of_scope:
        text = f"Nothing is wrong in what is listed. Ignored or out of scope: {counted(hidden, 'finding')}."
        return Headline(text, Tone.INFO, [evidence(result), *facts])
    return Headline("Nothing is wrong in what was checked.", Tone.GOOD, [evidence(result), *facts])


def findings_section(result: Findings, detailed: bool, every: bool = False, brief: bool = False) -> Iterator[Section]:
    """Those that no incident tells of. With `every`, more of a rule are listed; with `brief`, info takes one line."""
    listed = [each for each in result.findings if each.incident is None and not is_told_here(each)]
    info = by_workload(each for each in listed if each.severity is Severity.INFO)
    if brief and len(info) > 1:
        blocks = [*entries([each for each in listed if each.severity is not Severity.INFO], detailed), *_counted(info)]
    else:
        blocks = list(entries(listed, detailed, every))
    if result.ignored:
        reasons = Counter((each.finding.rule, each.reason) for each in result.ignored)
        blocks.append(Note("Ignored by the configuration:"))
        blocks.append(
            Bullets([f"{rule} on {counted(count, 'object')}: {why}" for (rule, why), count in reasons.items()])
        )
    if blocks:
        yield Section("findings", "Other findings" if result.incidents else "Findings", blocks)


def _counted(groups: Sequence[Sequence[Finding]]) -> Iterator[Note]:
    by_rule = defaultdict(list)
    for group in groups:
        by_rule[group[0].rule].append(str(group[0].owner))
    for number, (rule, owners) in enumerate(by_rule.items(), 1):
        yield Note(
            f"INFO  {rule}: {listing(owners, 2)}", Tone.PLAIN, "kubesnap check" if number == len(by_rule) else ""
        )


def entries(
    findings: Sequence[Finding], detailed: bool, every: bool = False, badge: Badge | None = None
) -> Iterator[Block]:
    """A rule that fires on many workloads is one entry, so that it does not bury the others."""
    by_rule = defaultdict(list)
    for group in by_workload(findings):
        by_rule[group[0].rule, group[0].severity, group[0].baseline_remark].append(group)
    shown = []
    for (_, severity, _), groups in by_rule.items():
        if len(groups) >= _MANY:
            most = _PER_RULE_DETAILED if detailed or every else _PER_RULE
            shown.append(_list_entry(groups, _PER_INFO_RULE if severity is Severity.INFO else most, badge))
            continue
        said = set()
        for group in groups:
            shown.append(_entry(group, 20 if detailed else 5, badge, with_advice=group[0].advice not in said))
            said.add(group[0].advice)
    if shown:
        yield Entries(shown)


def _list_entry(groups: Sequence[Sequence[Finding]], most: int, badge: Badge | None) -> Entry:
    first = groups[0][0]
    kinds = {group[0].owner.kind for group in groups}
    noun = "workload" if kinds <= {*WORKLOAD_KINDS, "Pod"} else "object"
    if len(kinds) == 1 and first.owner.kind in ("Node", "Service", "Pod"):
        noun = first.owner.noun
    items = [Box(_subject(group), group[0].message) for group in groups[:most]]
    if len(groups) > most:
        items.append(Box(Link(f"and {len(groups) - most:,} more", []), "-o json has them all"))
    # The shortest advice has nothing that holds for one of them alone.
    advice = min((group[0].advice for group in groups), key=len)
    return Entry(
        badge=badge or Badge(first.severity.value, Tone(first.severity)),
        tag=first.rule + first.baseline_remark,
        subject=Link(counted(len(groups), noun), []),
        lines=[],
        items=items,
        advice=advice if all(group[0].advice.startswith(advice) for group in groups) else "",
        command=first.command,
        anchor=f"finding/{first.fingerprint}",
    )


def _entry(group: Sequence[Finding], most_members: int, badge: Badge | None, with_advice: bool) -> Entry:
    first = group[0]
    members = [common.link(each.ref, each.name) for each in group[:most_members]] if first.workload else []
    return Entry(
        badge=badge or Badge(first.severity.value, Tone(first.severity)),
        tag=first.rule + first.baseline_remark,
        subject=_subject(group),
        lines=[first.message],
        members=members,
        more_members=len(group) - len(members) if members else 0,
        advice=first.advice if with_advice else "",
        command=first.command,
        anchor=f"finding/{first.fingerprint}",
    )


def _subject(group: Sequence[Finding]) -> Link:
    first = group[0]
    if first.kind in _SECTION_OF:
        return Link(first.name, [_SECTION_OF[first.kind]])
    text = f"{first.owner} ({counted(len(group), 'pod')})" if first.workload else ""
    return common.link(first.ref, text, first.owner)


def _severity_counts(findings: Sequence[Finding]) -> str:
    counts = Counter(group[0].severity for group in by_workload(findings))
    parts = [counted(counts[Severity.ERROR], "error"), counted(counts[Severity.WARNING], "warning")]
    if counts[Severity.INFO]:
        parts.append(f"{counts[Severity.INFO]:,} info")
    return listing(parts)
