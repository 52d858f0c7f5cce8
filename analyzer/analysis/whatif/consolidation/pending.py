"""Pods that have no node keep their chance of one."""

from collections.abc import Iterator, Sequence

from analyzer.analysis.serverless import gets_own_node
from analyzer.analysis.whatif.consolidation.results import Code, Reason
from analyzer.analysis.whatif.consolidation.room import offers_room
from analyzer.analysis.whatif.plan import Plan
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.scheduling.cluster import Cluster
from analyzer.scheduling.node_set import NodeSet
from analyzer.scheduling.verdict import feasible_nodes, shape


def waiting_pods(snapshot: Snapshot, plan: Plan) -> list[Pod]:
    """Those that the other changes are not about."""
    pods = (pod for pod in snapshot.pods_by_node.get("", ()) if pod.live and not gets_own_node(snapshot, pod))
    return [pod for pod in pods if pod.path not in plan.pending and pod.path not in plan.removed]


def kept_for_unplaced(cluster: Cluster, pods: Sequence[Pod], staying: Sequence[str]) -> Iterator[tuple[str, Reason]]:
    """For the pods that find no node as it is.

    One that the changes add or displace keeps every node that could hold it if it were empty, since the room for
    such pods is short already. One that was waiting before keeps one such node.
    """
    snapshot, names = cluster.snapshot, set(staying)
    empty = Cluster(snapshot, [info.node for info in cluster.nodes], {})
    usable, kept = empty.where(offers_room), empty.where(lambda node: node.name in names)
    already_waiting = {id(pod) for pod in snapshot.pods_by_node.get("", ())}
    for pod in {shape(pod): pod for pod in pods}.values():
        nodes: NodeSet = feasible_nodes(pod, empty) & usable
        if id(pod) not in already_waiting:
            text = f"{pod.path} finds no node as it is, and could run here if there were room"
        elif pod.tied_to_node:
            continue
        elif nominated := empty.by_name.get(pod.nominated_node):
            nodes, text = 1 << nominated.index, f"room is being made on it for the pending pod {pod.path}"
        elif nodes & kept:
            continue
        else:
            nodes, text = nodes & -nodes, f"the pending pod {pod.path} could run here, and on no other node that stays"
        yield from ((info.node.name, Reason(Code.PENDING_POD, text)) for info in empty.members(nodes & ~kept))
        kept |= nodes
