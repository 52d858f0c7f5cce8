"""What a simulation leaves out, and must say so."""

from collections import Counter
from collections.abc import Iterator, Sequence

from analyzer.features.whatif.doubts import ADMISSION_KINDS
from analyzer.features.whatif.plan import Plan
from analyzer.kubernetes.serverless import gets_own_node, serverless_caveats
from analyzer.model.built_in_kinds import BUILT_IN_KINDS, KNOWN_KINDS
from analyzer.model.errors import ProblemCode, did_you_mean
from analyzer.model.manifest import Manifest
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing

_NAMED_BY_PODS = ("ServiceAccount", "ConfigMap", "Secret")


def placement_caveats(snapshot: Snapshot, plan: Plan, placing: Sequence[Pod]) -> Iterator[str]:
    yield from plan.caveats
    yield from (f"{c.ref}: {note}" for c in plan.workloads if c.manifest is None for note in c.notes)
    yield from serverless_caveats(snapshot)
    if own := sum(bool(pod.owner) and gets_own_node(snapshot, pod) for pod in plan.evicted()):
        yield f"Not placed, since Fargate starts a node for each: {counted(own, 'evicted pod')}."
    if plan.drained and any(pod.constraints.spread for pod in placing):
        yield "Drained nodes are taken out. One that stays, cordoned, still counts for topology spread."
    waiting = snapshot.pods_by_node.get("", ())
    if left := sum(pod.path not in plan.pending and pod.path not in plan.removed for pod in waiting):
        yield f"Left out: {counted(left, 'pod')} already waiting for a node."


def taken_as_none(snapshot: Snapshot, plan: Plan) -> list[str]:
    """The kinds that bear on this change, and of which the snapshot has no object. The cluster may have none."""
    kinds = ["PodDisruptionBudget"] if plan.drained else []
    if changes := [change for change in plan.workloads if change.blueprint]:
        kinds += ADMISSION_KINDS
        kinds += ["ConfigMap", "Secret"] if any(change.manifest for change in changes) else []
    absent = (KNOWN_KINDS[kind] for kind in kinds if not snapshot.has_lost(kind))
    return [kind.plural for kind in absent if snapshot.coverage_of(kind).absent]


def manifest_caveats(snapshot: Snapshot, manifests: Sequence[Manifest], plan: Plan) -> Iterator[str]:
    namespaces = sorted({change.ref.namespace for change in plan.workloads if change.manifest and change.blueprint})
    doubtful = [
        BUILT_IN_KINDS[kind].plural
        for kind in _NAMED_BY_PODS
        if snapshot.records_of(kind) and not all(snapshot.has_all(kind, namespace) for namespace in namespaces)
    ]
    if doubtful:
        yield f"Not checked for missing ones, since the snapshot may not have them all: {', '.join(doubtful)}."
    if snapshot.coverage_of(KNOWN_KINDS["Namespace"]).absent:
        seen = {obj.namespace for obj in snapshot.all_objects()}
        seen |= {each.object.name for each in manifests if each.object.kind == "Namespace"}
        for name in sorted(set(namespaces) - seen - {"default"}):
            yield f"The namespace {name} may not exist: nothing in the snapshot is in it{did_you_mean(name, seen)}."
    if bounded := sorted({each.object.namespace for each in manifests if each.object.kind == "ResourceQuota"}):
        judged = {change.ref for change in plan.workloads}
        others = [w for w in snapshot.workloads if w.namespace in bounded and not w.owner and w.ref not in judged]
        if others:
            yield f"Not judged against the amounts of the applied quotas: {listing(str(w.ref) for w in others)}."
    if any(each.comparable for each in manifests):
        yield "A redacted copy has no record of the last apply, so a field that others set reads as removed."
    simulated = {change.ref for change in plan.workloads}
    objects = (each.object for each in manifests if each.object.ref not in simulated and not each.faults)
    if custom := Counter(obj.kind for obj in objects if isinstance(obj, Record) and obj.kind not in BUILT_IN_KINDS):
        kinds = listing(f"{count} {kind}" for kind, count in custom.items())
        yield f"Whatever pods an operator makes for these are not counted: {kinds}."


def unapplied_caveats(snapshot: Snapshot) -> Iterator[str]:
    """Manifests that were given as part of the snapshot change nothing."""
    files = {each.file for each in snapshot.problems if each.code is ProblemCode.MANIFEST_NOT_APPLIED and each.file}
    live_files = {obj.file for obj in (*snapshot.nodes[:1], *snapshot.workloads) if not obj.is_manifest}
    if live_files:
        files |= {workload.file for workload in snapshot.workloads if workload.is_manifest} - live_files
    if files:
        yield f"The manifests in {listing(sorted(files), 3)} were not applied. To apply them, give them with --apply."
