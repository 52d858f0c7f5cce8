"""What a simulation leaves out, and must say so."""

from collections import Counter
from collections.abc import Iterator, Sequence

from analyzer.analysis.serverless import gets_own_node, serverless_caveats
from analyzer.analysis.whatif.plan import Plan
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import ProblemCode
from analyzer.model.manifest import Manifest
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing
from analyzer.model.workload import DisruptionBudget
from analyzer.scheduling.cluster import Cluster
from analyzer.scheduling.verdict import judge

_MOST_DOUBTS = 5
_CONSULTED = ("ResourceQuota", "LimitRange", "ServiceAccount", "PriorityClass", "ConfigMap", "Secret")
_NAMED_BY_PODS = ("ServiceAccount", "ConfigMap", "Secret")
_BOUNDS = ("ResourceQuota", "LimitRange")
_POD_SECURITY = "pod-security.kubernetes.io/enforce"


def placement_caveats(snapshot: Snapshot, plan: Plan, placing: Sequence[Pod], cluster: Cluster) -> Iterator[str]:
    yield from plan.caveats
    yield from (f"{c.ref}: {note}" for c in plan.workloads if c.manifest is None for note in c.notes)
    yield from serverless_caveats(snapshot)
    if own := sum(bool(pod.owner) and gets_own_node(snapshot, pod) for pod in plan.evicted()):
        yield f"Not placed, since Fargate starts a node for each: {counted(own, 'evicted pod')}."
    pods = {id(pod.constraints): pod for pod in placing}.values()
    doubted = (pod for pod in pods if pod.constraints.claims or pod.constraints.device_claims or not pod.demand.plain)
    doubts = {text: pod for pod in doubted for text in judge(pod, cluster).doubts}
    for text, pod in list(doubts.items())[:_MOST_DOUBTS]:
        yield f"For {pod.ref}, {text}."
    if len(doubts) > _MOST_DOUBTS:
        yield f"The same goes for {counted(len(doubts) - _MOST_DOUBTS, 'more claim')}."
    if others := sorted({pod.constraints.scheduler for pod in pods} - {"default-scheduler"}):
        yield f"Pods of another scheduler ({', '.join(others)}) are placed with the default one's filters."
    if plan.drained and any(pod.constraints.spread for pod in pods):
        yield "Drained nodes are taken out. One that stays, cordoned, still counts for topology spread."
    if plan.drained and snapshot.coverage[DisruptionBudget.KIND].absent:
        yield "No PodDisruptionBudgets are in the snapshot, so whether one blocks the drain is unknown."
    waiting = snapshot.pods_by_node.get("", ())
    if left := sum(pod.path not in plan.pending and pod.path not in plan.removed for pod in waiting):
        yield f"Left out: {counted(left, 'pod')} already waiting for a node."


def manifest_caveats(snapshot: Snapshot, manifests: Sequence[Manifest], plan: Plan) -> Iterator[str]:
    namespaces = sorted({change.ref.namespace for change in plan.workloads if change.manifest and change.blueprint})
    if namespaces and (absent := [BUILT_IN_KINDS[kind].plural for kind in _CONSULTED if not snapshot.records_of(kind)]):
        yield f"Not checked, since the snapshot has none: {', '.join(absent)}."
    doubtful = [
        BUILT_IN_KINDS[kind].plural
        for kind in _NAMED_BY_PODS
        if snapshot.records_of(kind) and not all(snapshot.has_all(kind, namespace) for namespace in namespaces)
    ]
    if doubtful:
        yield f"Not checked for missing ones, since the snapshot may not have them all: {', '.join(doubtful)}."
    if bounded := sorted({each.object.namespace for each in manifests if each.object.kind in _BOUNDS}):
        judged = {change.ref for change in plan.workloads}
        others = [w for w in snapshot.workloads if w.namespace in bounded and not w.owner and w.ref not in judged]
        if others:
            yield f"Not judged against the applied quotas and LimitRanges: {listing(str(w.ref) for w in others)}."
    if any(each.comparable for each in manifests):
        yield "A redacted copy has no record of the last apply, so a field that others set reads as removed."
    labels = {each.object.name: each.object.labels for each in manifests if each.object.kind == "Namespace"}
    for namespace in namespaces:
        level = {**snapshot.namespace_labels(namespace), **labels.get(namespace, {})}.get(_POD_SECURITY)
        if level in ("baseline", "restricted"):
            yield f"Namespace {namespace} enforces the {level} Pod Security level, which is not evaluated."
        is_known = namespace in labels or namespace in snapshot.objects.get("Namespace", {})
        if not is_known and snapshot.has_all("Namespace"):
            yield f"There is no namespace {namespace}: it is taken to be created first."
    objects = (each.object for each in manifests)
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
