"""Run the rules before and after a change, and keep what it makes worse."""

from collections.abc import Iterator, Sequence

from analyzer.checks.config import Config
from analyzer.checks.doubts import Doubts
from analyzer.checks.gate import findings_of
from analyzer.checks.registry import RULES, rules_with
from analyzer.context import Context
from analyzer.features.check.check import context_of
from analyzer.features.whatif.aftermath.claims import unbindable_claims
from analyzer.features.whatif.aftermath.cluster import cluster_after
from analyzer.features.whatif.aftermath.connections import cut_connections
from analyzer.features.whatif.aftermath.next_pods import refused_next_pods
from analyzer.features.whatif.aftermath.references import DanglingReferences
from analyzer.features.whatif.aftermath.services import (
    endpoint_doubts,
    lost_backends,
    lost_endpoints,
    lost_ingress_classes,
    lost_ports,
)
from analyzer.features.whatif.aftermath.template_doubts import template_doubts
from analyzer.features.whatif.aftermath.templates import template_faults
from analyzer.features.whatif.references import lost_references
from analyzer.features.whatif.results import Breakage, Check
from analyzer.kubernetes.rollouts.change import Change
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import Severity
from analyzer.model.manifest import Manifest
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot

# The other rules judge how things run, which no manifest tells.
_FAILURES = (
    "service-without-endpoints",
    "service-port-mismatch",
    "ingress-backend-missing",
    "webhook-unavailable",
    "hpa-target-missing",
    "hpa-target-without-requests",
    "certificate-expired",
)
_RISKS = ("workload-address-unknown", "pdb-blocks-drain", "hpa-duplicate-target", "hpa-selects-other-pods")
# An operator may make what these find missing.
_OPERATORS_MAY_MEND = ("service-without-endpoints", "ingress-backend-missing", "hpa-target-missing")


def what_breaks(
    snapshot: Snapshot, manifests: Sequence[Manifest], changes: Sequence[Change], config: Config, doubts: Doubts
) -> list[Breakage]:
    """`manifests` are those that the API server takes."""
    after = cluster_after(snapshot, manifests, changes)
    direct = [
        *lost_endpoints(snapshot, after),
        *lost_ports(snapshot, after),
        *lost_backends(snapshot, after),
        *lost_ingress_classes(snapshot, after, manifests),
        *unbindable_claims(snapshot, after, manifests),
        *cut_connections(snapshot, after),
        *lost_references(snapshot, after, manifests),
        *DanglingReferences(snapshot, after, manifests),
        *template_faults(snapshot, after, changes),
        *refused_next_pods(snapshot, manifests, changes, doubts),
    ]
    found = [each for each in direct if not _is_excused(after, config, each)]
    told = {each.ref for each in found}
    contexts = context_of(snapshot, config, logs=False), context_of(after, config, logs=False)
    for each in _new_findings(*contexts, manifests, config, doubts):
        if each.ref not in told or each.rule not in RULES:
            found.append(each)
    failing = {each.ref for each in found if each.fails}
    for ref, doubt in (*endpoint_doubts(snapshot, after), *template_doubts(snapshot, after, changes)):
        if ref not in failing:
            doubts.add(doubt, ref)
    return sorted(found, key=lambda each: not each.fails)


def _is_excused(after: Snapshot, config: Config, breakage: Breakage) -> bool:
    obj = after.find_any(breakage.ref)
    is_ignored = config.ignoring(breakage.rule, breakage.ref, breakage.ref, obj.labels if obj else {})
    return bool(is_ignored) or config.severities.get(breakage.rule) == "off"


def _new_findings(
    before: Context, after: Context, manifests: Sequence[Manifest], config: Config, doubts: Doubts
) -> Iterator[Breakage]:
    every = rules_with(config.loaded_packs)
    rules = [rule for id_, rule in every.items() if id_ in (*_FAILURES, *_RISKS) or id_ not in RULES]
    findings, unevaluated = findings_of(after, config, rules)
    for doubt in unevaluated:
        doubts.add(doubt)
    findings = [each for each in findings if each.severity is not Severity.INFO or each.rule not in RULES]
    fired = {each.rule for each in findings}
    old, _ = findings_of(before, config, [rule for rule in rules if rule.id in fired])
    known = {each.fingerprint: each for each in old}
    objects = (each.object for each in manifests)
    with_operators = {obj.namespace for obj in objects if isinstance(obj, Record) and obj.kind not in BUILT_IN_KINDS}
    for finding in {each.fingerprint: each for each in findings}.values():
        was = known.get(finding.fingerprint)
        if was and was.severity.rank <= finding.severity.rank:
            sizes = ((size.of(was.evidence), size.of(finding.evidence)) for size in every[finding.rule].sizes)
            if finding.rule in _RISKS or all((now or 0) <= (then or 0) for then, now in sizes):
                continue
        may_be_mended = finding.rule in _OPERATORS_MAY_MEND and finding.namespace in with_operators
        is_risk = finding.rule in _RISKS or finding.severity is Severity.INFO
        yield Breakage(
            check=Check.AFTERWARDS,
            rule=finding.rule,
            kind=finding.kind,
            namespace=finding.namespace,
            name=finding.name,
            message=finding.message + (", unless an operator makes what is missing" if may_be_mended else ""),
            advice=finding.advice,
            fails=not (is_risk or may_be_mended),
            file=finding.file,
            line=finding.line,
        )
