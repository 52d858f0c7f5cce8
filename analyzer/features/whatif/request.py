"""From what a user asks to the simulation's answer."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from analyzer.checks.doubts import Acceptance, Doubts
from analyzer.features.whatif import sizes
from analyzer.features.whatif.argo_rollout import as_workload
from analyzer.features.whatif.backends import backend_fault_after
from analyzer.features.whatif.plan import Plan
from analyzer.features.whatif.results import RefusedObject, WhatIf
from analyzer.features.whatif.simulation import Simulation
from analyzer.features.whatif.workloads import Planner
from analyzer.kubernetes.admission.manifest_review import review_manifest
from analyzer.kubernetes.admission.objects import object_faults, object_refusal
from analyzer.kubernetes.admission.policies import Policies
from analyzer.kubernetes.admission.quota import Quotas
from analyzer.kubernetes.rollouts.change import Change
from analyzer.kubernetes.scheduling.placement import Placement
from analyzer.model.base import Ref, Value
from analyzer.model.doubt import not_collected
from analyzer.model.hpa import Hpa
from analyzer.model.manifest import Manifest
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import Version
from analyzer.model.words import counted
from analyzer.model.workload import Workload


class Request(Value, frozen=True, kw_only=True):
    drain: Sequence[str] = ()
    scale: Mapping[str, int] = {}
    hpa_max: bool = False
    add_nodes: Mapping[str, int] = {}
    namespaces: Sequence[str] = ()
    accept: Sequence[Acceptance] = ()
    version: Version = ()
    """That of an upgrade, for which the manifests are judged."""
    excused_at_maximum: frozenset[Ref] = frozenset()
    """Workloads that cannot reach their HPA's maximum with or without the manifests."""


class Run(NamedTuple):
    result: WhatIf
    plan: Plan
    placement: Placement
    refused: Collection[Ref]


def simulate(
    snapshot: Snapshot,
    request: Request,
    manifests: Sequence[Manifest] = (),
    *,
    without: Sequence[str] = (),
    waiting: Collection[str] = (),
) -> Run:
    """A consolidation names more nodes to go `without`, and the paths of `waiting` pods to place too."""
    doubts, namespaces = Doubts(request.accept), request.namespaces
    plan = Plan(snapshot)
    plan.excused_at_maximum = request.excused_at_maximum
    for written in request.drain:
        plan.drain(written)
    plan.drained |= {name: snapshot.index(Node)[name] for name in without}

    policies = Policies(snapshot, manifests, request.version)
    quotas = Quotas(policies)
    policies.backend_fault = cache(partial(backend_fault_after, snapshot, manifests))
    refusals = {each.object.ref: text for each in manifests if (text := _refusal(each, policies, quotas))}
    workloads = (as_workload(each, policies) for each in manifests)
    applied = {each.object.ref: each for each in workloads if isinstance(each.object, Workload | Pod)}
    hpas = sizes.hpas_after(snapshot, manifests)
    maxima = {}
    if request.hpa_max:
        if not manifests:
            sizes.require_hpas(snapshot, namespaces)
        chosen = [hpa for hpa in hpas if not namespaces or hpa.namespace in namespaces or hpa.target in applied]
        maxima = sizes.hpa_maxima(snapshot, applied, chosen, plan.caveats)
        if snapshot.has_lost(Hpa.KIND, namespaces[0] if len(namespaces) == 1 else ""):
            doubts.add(not_collected(Hpa.KIND, "not all HPAs were collected, and one may ask for more"))
        if not chosen:
            plan.caveats.append("--hpa-max finds no HPA, in the snapshot or in the manifests.")
    replicas = {sizes.find_workload(snapshot, applied, name, namespaces): size for name, size in request.scale.items()}
    maxima = {ref: maximum for ref, maximum in maxima.items() if ref not in replicas}
    replicas = (
        sizes.new_bounds(snapshot, applied, [each for each in manifests if each.object.ref not in refusals]) | replicas
    )

    planner = Planner(policies, manifests, {hpa.target: hpa for hpa in hpas if not hpa.custom_group}, plan.drained)
    for ref, manifest in applied.items():
        plan.include(planner.applied(manifest, replicas.get(ref), maxima.get(ref), refusals.get(ref)))
    for ref in (ref for ref in maxima | replicas if ref not in applied):
        plan.include(planner.scaled(ref, replicas.get(ref), maxima.get(ref)))
    _admit(plan.workloads, quotas)

    additions = {plan.find_nodes(written)[0].name: number for written, number in request.add_nodes.items()}
    if additions:
        plan.changes += [f"add {counted(number, 'node')} like {like}" for like, number in additions.items()]
        plan.include_pending()
    plan.include_pending(only=waiting)
    plan.pending_go_first = bool(without and waiting)
    others = (each for each in manifests if each.object.ref not in applied)
    refused = [_refused(each, refusals[each.object.ref], policies) for each in others if each.object.ref in refusals]
    simulation = Simulation(policies, plan, manifests, doubts)
    return Run(simulation.result(additions, refused), plan, simulation.placement, refusals.keys())


def _refusal(manifest: Manifest, policies: Policies, quotas: Quotas) -> str | None:
    return object_refusal(manifest, policies, quotas) or review_manifest(manifest, policies).refusal


def _admit(changes: Sequence[Change], quotas: Quotas) -> None:
    """In the steady state all old pods are gone. Wanted replicas come before those that an HPA may add."""
    for change in changes:
        change.release(quotas)
    for change in changes:
        change.admit_owner(quotas)
        change.admit(change.base, quotas)
        if change.manifest and change.blueprint and not change.base.planned:
            change.next_refusal = change.blueprint.refusal or quotas.left_unspecified(change.blueprint.charge)
    for change in changes:
        if not change.base.refusal:
            change.admit(change.extra, quotas)


def _refused(manifest: Manifest, message: str, policies: Policies) -> RefusedObject:
    faults = object_faults(manifest, policies) or review_manifest(manifest, policies).faults
    obj, first = manifest.object, next(iter(faults), None)
    return RefusedObject(
        kind=obj.kind,
        namespace=obj.namespace or None,
        name=obj.name,
        file=obj.file,
        line=manifest.line_of(first.path) if first else obj.line,
        field=first.field if first else None,
        message=message,
    )
