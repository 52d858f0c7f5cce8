"""Of all that refuses a pending pod, the one thing that keeps it off the nodes that are meant for it."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from analyzer.context import Context
from analyzer.health.nodes import is_lost
from analyzer.kubernetes.scheduling.cluster import Cluster, NodeInfo, cluster_of
from analyzer.kubernetes.scheduling.filters.claims import claims, claims_of
from analyzer.kubernetes.scheduling.filters.cordon import cordon
from analyzer.kubernetes.scheduling.filters.host_ports import host_ports
from analyzer.kubernetes.scheduling.filters.node_affinity import named_nodes, node_affinity
from analyzer.kubernetes.scheduling.filters.pod_affinity import existing_anti_affinity, pod_affinity, pod_anti_affinity
from analyzer.kubernetes.scheduling.filters.resources import resources
from analyzer.kubernetes.scheduling.filters.taints import CONDITION_PREFIX, untolerated
from analyzer.kubernetes.scheduling.filters.topology_spread import topology_spread
from analyzer.kubernetes.scheduling.filters.volume_binding import volume_binding
from analyzer.kubernetes.scheduling.filters.volume_limits import volume_limits
from analyzer.kubernetes.scheduling.filters.volume_zone import volume_zone
from analyzer.kubernetes.scheduling.node_set import NodeSet, node_set, union
from analyzer.kubernetes.scheduling.recorded import lack_of_text
from analyzer.kubernetes.scheduling.refusal import Filter, Refusal, Reporting
from analyzer.kubernetes.scheduling.verdict import feasible_nodes
from analyzer.model.incident import Evidence
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot


class Stage(StrEnum):
    """In order from what a pod is meant for to what happens to be in its way. The value is the cause's code."""

    LABELS = "node-selector-mismatch"
    ZONE = "volume-zone-conflict"
    TAINTS = "taint-not-tolerated"
    CORDON = "nodes-cordoned"
    HEALTH = "node-down"
    ROOM = "insufficient-resources"
    PORTS = "host-port-conflict"
    CLAIMS = "claim-missing"
    ANTI_AFFINITY = "anti-affinity-conflict"
    AFFINITY = "pod-affinity-unmet"
    SPREAD = "topology-spread-conflict"


_MOST_EXPLAINED, _MOST_COMPARED = 200, 20


class Blocked(NamedTuple):
    stage: Stage | None
    nodes: Sequence[NodeInfo] = ()
    """Some of those that would do but for this stage. There are none where only the recorded verdict tells."""
    refusals: Sequence[Refusal] = ()
    """Those of this stage."""
    closed: Sequence[Node] = ()
    """Lost or cordoned nodes that are meant for the pod, and large enough."""
    is_confirmed: bool = True
    """False if the scheduler recorded a refusal that the snapshot's nodes and pods do not bear out."""


def blocked(context: Context, pod: Pod, recorded: str) -> Blocked:
    snapshot, cluster = context.snapshot, cluster_of(context.snapshot)
    codes = {meaning.signature.code for meaning in context.packs.meanings(recorded, "scheduler")}
    by_message = next((stage for stage in reversed(Stage) if stage in codes), None)
    if not cluster.nodes or lack_of_text(snapshot, pod) or feasible_nodes(pod, cluster):
        return Blocked(by_message, is_confirmed=not cluster.nodes and not pod.pasted)
    by_filters = _by_filters(snapshot, pod, cluster)
    # Text does not show a pod's affinity, which may be what the scheduler tripped over first.
    return Blocked(by_message, is_confirmed=False) if pod.pasted and by_filters.stage not in codes else by_filters


def _by_filters(snapshot: Snapshot, pod: Pod, cluster: Cluster) -> Blocked:
    refusals = _refusals(pod, cluster)
    if any(each.reporting is Reporting.ALONE for each in refusals[Stage.CLAIMS]):
        return Blocked(Stage.CLAIMS)
    refused = {stage: union(each.nodes for each in refusals.get(stage, ())) for stage in Stage}
    refused[Stage.TAINTS], refused[Stage.HEALTH] = _tainted(pod, cluster)
    left, closed = cluster.every, list[Node]()
    # A control plane is closed on purpose.
    workers = left & ~(_control_plane(snapshot) & (refused[Stage.TAINTS] | refused[Stage.CORDON]))
    if workers and "node-role.kubernetes.io/" not in f"{pod.constraints.node_selector} {pod.constraints.node_affinity}":
        left = workers
    for stage in Stage:
        if stage is Stage.CORDON:
            members = cluster.members(left & (refused[Stage.CORDON] | refused[Stage.HEALTH]))
            closed = [info.node for info in islice(members, _MOST_COMPARED) if could_hold(info, pod)]
        is_all_lost = stage is Stage.CORDON and not left & ~_lost(snapshot)
        if is_all_lost or not left & ~refused[stage]:
            nodes = list(islice(cluster.members(left), _MOST_EXPLAINED))
            return Blocked(Stage.HEALTH if is_all_lost else stage, nodes, refusals.get(stage, ()), closed)
        left &= ~refused[stage]
    return Blocked(None)


def _refusals(pod: Pod, cluster: Cluster) -> dict[Stage, list[Refusal]]:
    is_bound = all(claim.bound and not claim.lost and not claim.deleted for claim in claims_of(pod, cluster))
    filters: dict[Stage, list[Filter]] = {
        Stage.LABELS: [named_nodes, node_affinity],
        Stage.ZONE: [volume_zone],
        Stage.CORDON: [cordon],
        Stage.ROOM: [resources, volume_limits],
        Stage.PORTS: [host_ports],
        Stage.CLAIMS: [claims],
        Stage.ANTI_AFFINITY: [pod_anti_affinity, existing_anti_affinity],
        Stage.AFFINITY: [pod_affinity],
        Stage.SPREAD: [topology_spread],
    }
    filters[Stage.ZONE if is_bound else Stage.CLAIMS].append(volume_binding)
    return {
        stage: [answer for filter_ in of_stage for answer in filter_(pod, cluster) if isinstance(answer, Refusal)]
        for stage, of_stage in filters.items()
    }


def _tainted(pod: Pod, cluster: Cluster) -> tuple[NodeSet, NodeSet]:
    """Returns the nodes with a taint that someone set, and those with one that mirrors their state."""
    by_hand = by_state = 0
    for taints, nodes in cluster.grouped("taints", lambda node: node.taints).items():
        for taint in untolerated(pod.constraints, taints):
            if not taint.key.startswith(CONDITION_PREFIX):
                by_hand |= nodes
            elif not taint.key.endswith("/unschedulable"):
                by_state |= nodes
    return by_hand, by_state


@once
def _control_plane(snapshot: Snapshot) -> NodeSet:
    return node_set(info.index for info in cluster_of(snapshot).nodes if info.node.is_control_plane)


@once
def _lost(snapshot: Snapshot) -> NodeSet:
    return node_set(info.index for info in cluster_of(snapshot).nodes if is_lost(snapshot, info.node))


def could_hold(info: NodeInfo, pod: Pod) -> bool:
    """Whether the pod would fit if the node were empty."""
    return all(info.allocatable.get(name, 0) >= size for name, size in pod.demand.requested.items())


def nearest_refusals(blocked: Blocked) -> list[Evidence]:
    """Why the nearest few nodes refuse the pod."""
    found = []
    for info in blocked.nodes[:_MOST_COMPARED]:
        obstacles = [each.explain(info) for each in blocked.refusals if each.explain and each.nodes >> info.index & 1]
        if obstacles:
            text = f"{info.node.name}: {'; '.join(each.detail for each in obstacles)}"
            found.append((sum(each.effort for each in obstacles), text))
    return [Evidence("spec", text) for _, text in sorted(found)[:3]]
