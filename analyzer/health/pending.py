"""Why a pod is pending."""

from collections import Counter
from collections.abc import Hashable, Mapping
from functools import cached_property

from msgspec import structs

from analyzer.health.pod_causes import pod_causes
from analyzer.kubernetes.budgets import eviction_refusal
from analyzer.kubernetes.scheduling.cluster import Cluster, cluster_of
from analyzer.kubernetes.scheduling.filters.volume_limits import knows_volume_limits
from analyzer.kubernetes.scheduling.obstacles import Emptiest, NearestMiss, Preemption, Reason, nearest_miss, reasons
from analyzer.kubernetes.scheduling.preemption import Preemptor, could_preempt
from analyzer.kubernetes.scheduling.recorded import (
    Tally,
    differs,
    lack_of_text,
    recorded_verdict,
    tallies,
    unexplained_refusal,
)
from analyzer.kubernetes.scheduling.verdict import Verdict, judge, shape
from analyzer.model.base import Value
from analyzer.model.incident import Incident
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import minor_version

_PARTIAL_PODS = (
    "not every pod was collected, so nodes may be fuller, and pods that its affinity rules depend on may be missing"
)


class PodExplanation(Value, frozen=True, kw_only=True):
    namespace: str
    name: str
    workload: str
    node: str | None = None
    schedulable: bool | None = None
    """None where the snapshot cannot tell, and for a pod that has a node."""
    feasible: list[str] = []
    message: str = ""
    """The scheduler's own words where no node fits."""
    reasons: list[Reason] = []
    nearest_miss: NearestMiss | None = None
    recorded: str | None = None
    """The verdict that the cluster recorded."""
    differs: bool | None = None
    causes: list[str] = []
    """For a pod that has a node: why it is not running or not ready."""
    caveats: list[str] = []
    preemption: Preemption | None = None
    """For a pod that fits nowhere: whether the scheduler could make room by evicting pods of lower priority."""
    incident: Incident | None = None
    """For a pod that was asked for by name: the incident that it is part of."""


@once
def waiting_pods(snapshot: Snapshot) -> Mapping[str, PodExplanation]:
    """By path, without the lists of nodes."""
    explainer = Explainer(snapshot, 0)
    return {pod.path: explainer.explain(pod) for pod in snapshot.pods_by_node.get("", ())}


class Explainer:
    """Replicas share one verdict. `most_nodes` bounds the nodes that each reason lists; 0 lists none at all,
    and leaves preemption out.
    """

    def __init__(self, snapshot: Snapshot, most_nodes: int | None) -> None:
        self._snapshot = snapshot
        self._most_nodes = most_nodes
        self._emptiest: Emptiest = {}
        self._by_shape: dict[Hashable, tuple[PodExplanation, list[Tally]]] = {}

    @cached_property
    def _replicas(self) -> Counter[Hashable]:
        return Counter(map(shape, self._snapshot.pods_by_node.get("", ())))

    @cached_property
    def _preemptor(self) -> Preemptor:
        return Preemptor(Cluster.of(self._snapshot))

    def explain(self, pod: Pod) -> PodExplanation:
        owner = self._snapshot.workload_of(pod)
        known = PodExplanation(namespace=pod.namespace, name=pod.name, workload=owner.argument)
        if pod.node_name and not pod.has_status:
            return structs.replace(known, node=pod.node_name, message="it has no status, so how it is doing is unknown")
        if not pod.waits_for_node:
            causes = pod_causes(self._snapshot, pod)
            well = "it has finished" if pod.finished else "it is running and ready"
            refusal = eviction_refusal(self._snapshot, pod)
            caveats = [f"it would block a drain of {pod.node_name}: {refusal}"] if refusal else []
            message = (causes or [well])[0]
            return structs.replace(known, node=pod.node_name or None, causes=causes, message=message, caveats=caveats)
        if not pod.constraints.gates and (lack := lack_of_text(self._snapshot, pod)):
            unknown, recorded = f"{lack}, so where it fits is unknown", recorded_verdict(self._snapshot, pod)
            return structs.replace(known, message=unknown, recorded=recorded)
        key = shape(pod)
        if key not in self._by_shape:
            self._by_shape[key] = self._evaluate(pod, known)
        shared, computed = self._by_shape[key]
        recorded = recorded_verdict(self._snapshot, pod)
        schedulable, caveats = shared.schedulable, list(shared.caveats)
        if schedulable and (unexplained := unexplained_refusal(self._snapshot, pod)):
            schedulable = None
            caveats.insert(0, unexplained)
        if schedulable and pod.pasted:
            schedulable = None
            caveats.insert(0, "a description does not show a pod's affinity, its scheduler or its gates")
        if pod.nominated_node:
            meaning = "preemption is under way" if self._preempts(pod) else "the scheduler expects to place it there"
            caveats.append(f"it is nominated for {pod.nominated_node}: {meaning}")
        if pod.deleted:
            caveats.append("it is being deleted, so the scheduler skips it")
        return structs.replace(
            shared,
            name=pod.name,
            workload=known.workload,
            recorded=recorded,
            schedulable=schedulable,
            differs=None if pod.pasted else differs(schedulable, shared.message, computed, recorded),
            caveats=caveats,
        )

    def _preempts(self, pod: Pod) -> bool:
        """From 1.35 a pod is also nominated while it waits to be bound, so only its victims tell."""
        if () < minor_version(self._snapshot) < (1, 35):
            return True
        neighbours = self._snapshot.pods_by_node.get(pod.nominated_node, ())
        marks = (other.condition("DisruptionTarget") for other in neighbours)
        return any(mark and mark.holds and mark.reason == "PreemptionByScheduler" for mark in marks)

    def _evaluate(self, pod: Pod, known: PodExplanation) -> tuple[PodExplanation, list[Tally]]:
        if not any(node.has_status for node in self._snapshot.nodes) and not pod.constraints.gates:
            lack = "the nodes have no status" if self._snapshot.nodes else "no nodes were collected"
            unknown = f"{lack}, so where it fits is unknown"
            return structs.replace(known, message=unknown, caveats=[unknown]), []
        cluster = cluster_of(self._snapshot)
        verdict = judge(pod, cluster)
        is_ours = pod.constraints.scheduler == "default-scheduler" or bool(pod.constraints.gates)
        schedulable = None if not is_ours or (verdict.feasible and verdict.doubts) else bool(verdict.feasible)
        listed = self._most_nodes != 0
        doubts = list(dict.fromkeys(doubt.message for doubt in verdict.doubts))
        explanation = structs.replace(
            known,
            schedulable=schedulable,
            feasible=[info.node.name for info in cluster.members(verdict.feasible)] if listed else [],
            message=verdict.message,
            reasons=reasons(verdict, cluster, self._most_nodes) if listed else [],
            nearest_miss=nearest_miss(pod, self._replicas[shape(pod)], verdict, cluster, self._emptiest),
            preemption=self._preemption(pod) if listed and schedulable is False else None,
            caveats=doubts + self._caveats(pod, verdict, cluster, is_ours),
        )
        return explanation, tallies(verdict)

    def _preemption(self, pod: Pod) -> Preemption:
        return Preemption.of(self._preemptor.choose(pod) if could_preempt(pod, cluster_of(self._snapshot)) else None)

    def _caveats(self, pod: Pod, verdict: Verdict, cluster: Cluster, is_ours: bool) -> list[str]:
        constraints, coverage = pod.constraints, self._snapshot.coverage
        caveats = []
        if not is_ours:
            caveats.append(
                f"it uses another scheduler, {constraints.scheduler}; these are the default scheduler's filters"
            )
        if verdict.feasible and constraints.claims:
            limits = "" if knows_volume_limits(self._snapshot) else "on attached volumes and "
            caveats.append(f"limits {limits}on storage capacity are not evaluated")
        if self._snapshot.has_lower_bounds:
            caveats.append(_PARTIAL_PODS)
        if coverage["Node"].partial and not pod.pasted:
            caveats.append("not every node was collected")
        if self._most_nodes == 0 and not verdict.feasible and could_preempt(pod, cluster):
            caveats.append("pods of lower priority run here: `why pod` says whether it could preempt them")
        return caveats
