"""What a sum of free room hides."""

from collections import Counter
from collections.abc import Iterable, Sequence

from analyzer.analysis.ledger import Charge, node_tallies
from analyzer.model.base import Value
from analyzer.model.node import Node
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.snapshot import Snapshot

_GONE = 0.02
"""The share of a node's cpu or memory below which no ordinary pod fits."""


class LargestPod(Value, frozen=True, kw_only=True):
    """The room on the one node that has the most of a resource free."""

    most: str
    node: str
    cpu: int
    memory: int
    at_most: bool = False
    """Not every pod was collected, so there may be less."""


class Stranded(Value, frozen=True, kw_only=True):
    """Room that is free, on nodes where something else has run out."""

    resource: str
    amount: int
    nodes: list[str]
    at_most: bool = False


class InitDriven(Value, frozen=True, kw_only=True):
    """Pods that hold more than their app asks for, because an init container does."""

    namespace: str
    workload: str
    container: str
    resource: str
    pods: int
    request: int
    app_request: int


def _free_room(snapshot: Snapshot, nodes: Iterable[Node]) -> Iterable[tuple[Node, dict[str, int], dict[str, int]]]:
    for node in nodes:
        tally = node_tallies(snapshot)[node.name]
        pairs = {name: (tally.room(name), tally.requested(name)) for name in (CPU, MEMORY, PODS)}
        known = {name: (room, used) for name, (room, used) in pairs.items() if room is not None and used is not None}
        if node.takes_pods and not node.is_serverless and len(known) == len(pairs):
            yield (
                node,
                {n: max(0, room - used) for n, (room, used) in known.items()},
                {n: p[0] for n, p in known.items()},
            )


def largest_pods(snapshot: Snapshot, nodes: Sequence[Node]) -> list[LargestPod]:
    """On nodes that take any pod. Where all of the nodes are tainted, the pod is taken to tolerate that."""
    nodes = [node for node in nodes if not node.is_serverless]
    at_most = snapshot.coverage["Pod"].partial
    open_ = [node for node in nodes if not any(taint.effect != "PreferNoSchedule" for taint in node.taints)]
    rooms = [(node, free) for node, free, _ in _free_room(snapshot, open_ or nodes) if free[PODS]]
    largest = []
    for resource, other in ((CPU, MEMORY), (MEMORY, CPU)) if rooms else ():
        sizes = [(free[other] > 0, free[resource], free[other]) for _, free in rooms]
        node, free = rooms[sizes.index(max(sizes))]
        largest.append(LargestPod(most=resource, node=node.name, cpu=free[CPU], memory=free[MEMORY], at_most=at_most))
    return largest


def stranded(snapshot: Snapshot, nodes: Sequence[Node]) -> list[Stranded]:
    rooms = list(_free_room(snapshot, nodes))
    at_most = snapshot.coverage["Pod"].partial
    found = []
    for resource, other in ((CPU, MEMORY), (MEMORY, CPU)):
        stuck = {
            node.name: free[resource]
            for node, free, room in rooms
            if free[resource] > _GONE * room[resource] and (not free[PODS] or free[other] <= _GONE * room[other])
        }
        if stuck:
            found.append(Stranded(resource=resource, amount=sum(stuck.values()), nodes=list(stuck), at_most=at_most))
    return found


def init_driven(snapshot: Snapshot, charges: Iterable[Charge]) -> list[InitDriven]:
    """The largest excess first, cpu before memory."""
    counts: Counter[tuple[str, str, str, str, int, int]] = Counter()
    for pod in (charge.pod for charge in charges if charge.pod.demand.set_by_init):
        owner, demand = snapshot.workload_of(pod), pod.demand
        for resource, container in (demand.set_by_init or {}).items():
            held = [demand.held_by(c)[resource] for c in pod.resources.running if resource in demand.held_by(c)]
            app = sum(quantity.milli if resource == CPU else quantity.value for quantity in held)
            counts[pod.namespace, owner.argument, container, resource, demand.requested[resource], app] += 1
    found = [
        InitDriven(namespace=ns, workload=w, container=c, resource=r, request=request, app_request=app, pods=pods)
        for (ns, w, c, r, request, app), pods in counts.items()
    ]
    return sorted(found, key=lambda each: (each.resource, (each.app_request - each.request) * each.pods))
