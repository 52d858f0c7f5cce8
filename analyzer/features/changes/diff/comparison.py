"""What changed between two snapshots."""

import gc
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from msgspec import structs

from analyzer.checks.config import Config
from analyzer.checks.finding import INPUT_KIND, Finding, Findings
from analyzer.checks.registry import needs_of
from analyzer.features.changes.diff.allocation import Allocation, AllocationChange, RequestShift
from analyzer.features.changes.diff.change import Change, Sides
from analyzer.features.changes.diff.objects import hpa_changes, node_changes, other_changes
from analyzer.features.changes.diff.specs import workload_spec
from analyzer.features.changes.diff.suspects import REFUSALS, bearing_on, names_in
from analyzer.features.changes.diff.workloads import SYMPTOMS, workload_changes
from analyzer.features.check.check import unmasked_check
from analyzer.masking.results import masked
from analyzer.model.base import Value
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import Problem
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence, Incident
from analyzer.model.kinds import KINDS
from analyzer.model.result import SnapshotSummary, summarize
from analyzer.model.scope import make_scope
from analyzer.model.snapshot import Snapshot

_MANY_PODS = 20_000


class Diff(Value, frozen=True, kw_only=True):
    schema_version: Literal[1] = 1
    before: SnapshotSummary
    after: SnapshotSummary
    changed: bool
    compared: list[str]
    """The kinds of which both snapshots have objects."""
    changes: list[Change]
    """The largest effect first."""
    allocation: list[AllocationChange]
    attribution: list[RequestShift]
    new_findings: list[Finding]
    resolved_findings: list[Finding]
    caveats: list[str]
    problems: list[Problem]
    new_incidents: list[Incident]
    """With the changes that bear on their cause among their evidence."""
    resolved_incidents: list[Incident]


def diff(
    before: Snapshot,
    after: Snapshot,
    config: Config | None = None,
    *,
    namespaces: Sequence[str] = (),
    logs: bool = True,
) -> Diff:
    """Compare meaning, not text. `namespaces` chooses what is listed."""
    before, after = before.without_pasted("diff"), after.without_pasted("diff")
    sides, scope = Sides(before, after), make_scope(namespaces, "").namespaces
    allocation = Allocation(sides)
    shifts = allocation.attribution()
    everywhere = [*node_changes(sides), *workload_changes(sides, shifts), *hpa_changes(sides), *other_changes(sides)]
    changes = [change for change in everywhere if not scope or change.namespace in scope]
    moved = [each for each in allocation.changes() if not scope or (each.level == "namespace" and each.name in scope)]
    old, new = (_checked(snapshot, config, scope, logs) for snapshot in (before, after))
    appeared, resolved = _only_in(new, old, after, before), _only_in(old, new, before, after)
    result = Diff(
        before=summarize(before),
        after=summarize(after),
        changed=bool(changes or moved or appeared or resolved),
        compared=sides.shared_kinds,
        changes=sorted(changes, key=lambda change: -change.effect),
        allocation=moved,
        attribution=[shift for shift in shifts if not scope or shift.namespace in scope],
        new_findings=appeared,
        resolved_findings=resolved,
        caveats=_caveats(before, after) + sides.unknowns(),
        problems=list(dict.fromkeys((*before.problems, *after.problems))),
        new_incidents=[_with_changes(each, after, everywhere) for each in _incidents_of(appeared, new, old)],
        resolved_incidents=_incidents_of(resolved, old, new),
    )
    return masked(result, before, after)


def _checked(snapshot: Snapshot, config: Config | None, namespaces: Sequence[str], logs: bool) -> Findings:
    """On a copy, so that what one check derives is freed before the next. That has cycles."""
    result = unmasked_check(replace(snapshot), config, namespaces=namespaces, logs=logs)
    if len(snapshot.pods) > _MANY_PODS:
        gc.collect()
    return result


def _incidents_of(findings: Sequence[Finding], side: Findings, other: Findings) -> list[Incident]:
    """Those behind these findings, but for causes that the other side has too."""
    known = {(each.cause.code, each.cause.ref) for each in other.incidents}
    numbers = sorted({finding.incident for finding in findings if finding.incident is not None})
    incidents = (side.incidents[number] for number in numbers)
    return [each for each in incidents if (each.cause.code, each.cause.ref) not in known]


def _with_changes(incident: Incident, snapshot: Snapshot, changes: Sequence[Change]) -> Incident:
    cause = incident.cause
    workload = snapshot.workload(cause.ref)
    uses = names_in(workload_spec(Fields.of(snapshot, workload))) if workload else set()
    evidence = []
    for change in bearing_on(cause.ref, uses, changes, was_refused=cause.code in REFUSALS):
        edits = [detail for detail in change.details if detail.field not in SYMPTOMS]
        if edits or change.change != "changed":
            evidence.append(Evidence("change", f"between the two snapshots, {structs.replace(change, details=edits)}"))
    return structs.replace(incident, evidence=evidence + incident.evidence)


def _only_in(one: Findings, other: Findings, snapshot: Snapshot, other_snapshot: Snapshot) -> list[Finding]:
    """The findings that the other side would have shown if it had them. Those on the input are no change."""
    shown = {finding.fingerprint for finding in other.findings}
    blind = {outcome.rule for outcome in other.not_evaluated}

    def would_show(finding: Finding) -> bool:
        needs = needs_of(finding.rule)
        # A rule that sets something against the nodes needs the pods of every namespace.
        namespace = "" if "Node" in needs else finding.namespace or ""
        if snapshot.coverage["Node"].extent is not other_snapshot.coverage["Node"].extent:
            # Nodes explain some findings on pods, and tell the time that others count from.
            mine, theirs = snapshot.find(finding.ref), other_snapshot.find(finding.ref)
            if mine and theirs and mine.equals_apart_from_place(theirs):
                return False
        if not needs and not (other_snapshot.find(finding.ref) or other_snapshot.find_record(finding.ref)):
            # A rule on objects of many kinds misses one whose kind was not collected.
            is_known = finding.kind in KINDS or finding.kind in BUILT_IN_KINDS
            return is_known and other_snapshot.has_all(finding.kind, finding.namespace or "")
        return all(other_snapshot.has_all(kind, namespace) for kind in needs)

    return [
        finding
        for finding in one.findings
        if finding.fingerprint not in shown
        and finding.rule not in blind
        and finding.kind != INPUT_KIND
        and would_show(finding)
    ]


def _caveats(before: Snapshot, after: Snapshot) -> list[str]:
    caveats = []
    if before.captured_at and after.captured_at and before.captured_at > after.captured_at:
        caveats.append("The before snapshot is the newer one: the two may have been given the wrong way round.")
    if before.nodes and after.nodes and {n.name for n in before.nodes}.isdisjoint(n.name for n in after.nodes):
        caveats.append("The snapshots have no node in common: they may be of different clusters.")
    for name, snapshot in (("before", before), ("after", after)):
        if snapshot.is_redacted:
            caveats.append(f"The {name} snapshot is redacted: env values, arguments and ConfigMap values are unknown.")
        if not snapshot.coverage["Pod"].covers(""):
            amount = "no pods" if snapshot.coverage["Pod"].absent else "only some pods"
            caveats.append(f"The {name} snapshot has {amount}: allocation is compared only where both have them.")
    return caveats
