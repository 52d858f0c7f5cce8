"""What a sum of free room hides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from analyzer.kubernetes.ledger import Charge, node_tallies
from analyzer.model.base import Value
from analyzer.model.node import Node
from analyzer.model.resources import CPU, MEMORY, PODS, in_reading_order, is_extended
from analyzer.model.snapshot import Snapshot

_GONE = 0.02
"""The share of a node's cpu or memory below which no ordinary pod fits."""


class LargestPod(Value, frozen=True, kw_only=True):
    """The room on the one node that has the most of a resource free."""

    most: str
    node: str
    cpu: int
    memory: int
    at_most: bool
    """Not every pod was collected, so there may be less."""
    extended: dict[str, int]
    """Where `most` is an extended resource, such as GPUs: how much of it is free."""


class Stranded(Value, frozen=True, kw_only=True):
    """Room that is free, on nodes where something else has run out."""

    resource: str
    amount: int
    nodes: list[str]
    at_most: bool
    exhausted: list[str]
    """The resources that have run out, each on some of these nodes."""


class InitDriven(Value, frozen=True, kw_only=True):
    """Pods that hold more than their app asks for, because an init container does."""

    namespace: str
    workload: str
    container: str
    resource: str
    pods: int
    request: int
    app_request: int


class _Room(Value, frozen=True):
    node: Node
    free: dict[str, int]
    allocatable: dict[str, int]

    def is_gone(self, resource: str) -> bool:
        share = _GONE if resource in (CPU, MEMORY) else 0
        return self.free[resource] <= share * self.allocatable[resource]


def _rooms(snapshot: Snapshot, nodes: Iterable[Node]) -> Iterator[_Room]:
    """Of the nodes that take pods, and whose room is known."""
    for node in nodes:
        tally = node_tallies(snapshot)[node.name]
        offered = [name for name in node.allocatable if is_extended(name) and tally.room(name)]
        free, allocatable = {}, {}
        for name in (CPU, MEMORY, PODS, *offered):
            room, requested = tally.room(name), tally.requested(name)
            if room is not None and requested is not None:
                free[name], allocatable[name] = max(0, room - requested), room
        if node.takes_pods and not node.is_serverless and free.keys() >= {CPU, MEMORY, PODS}:
            yield _Room(node, free, allocatable)


def _extended(rooms: Iterable[_Room]) -> list[str]:
    return sorted({name for room in rooms for name in room.free if is_extended(name)})


def _is_tainted(node: Node) -> bool:
    return any(taint.effect != "PreferNoSchedule" for taint in node.taints)


def largest_pods(snapshot: Snapshot, nodes: Sequence[Node]) -> list[LargestPod]:
    """On nodes that take any pod. Where all of the nodes are tainted, the pod is taken to tolerate that.

    So is a pod that asks for an extended resource, since such nodes are tainted to keep the others off.
    """
    at_most = snapshot.has_lower_bounds
    rooms = [room for room in _rooms(snapshot, nodes) if room.free[PODS]]
    all_tainted = all(_is_tainted(node) for node in nodes if not node.is_serverless)
    open_ = [room for room in rooms if all_tainted or not _is_tainted(room.node)]
    candidates = {CPU: open_, MEMORY: open_}
    candidates |= {name: [room for room in rooms if name in room.free] for name in _extended(rooms)}
    largest = []
    for resource, among in candidates.items():
        if among:
            best = _with_most(resource, among)
            largest.append(
                LargestPod(
                    most=resource,
                    node=best.node.name,
                    cpu=best.free[CPU],
                    memory=best.free[MEMORY],
                    extended={resource: best.free[resource]} if is_extended(resource) else {},
                    at_most=at_most,
                )
            )
    return largest


def _with_most(resource: str, rooms: Sequence[_Room]) -> _Room:
    """A node that has some cpu and memory to go with it comes first."""

    def size(room: _Room) -> tuple[int, ...]:
        others = [room.free[name] for name in (CPU, MEMORY) if name != resource]
        return all(others) and room.free[resource] > 0, room.free[resource], *others

    return max(rooms, key=size)


def stranded(snapshot: Snapshot, nodes: Sequence[Node]) -> list[Stranded]:
    rooms = [(room, _exhausted(room)) for room in _rooms(snapshot, nodes)]
    found = []
    for resource in (CPU, MEMORY, *_extended(room for room, _ in rooms)):
        stuck = [(room, gone) for room, gone in rooms if gone and resource in room.free and not room.is_gone(resource)]
        if stuck:
            found.append(
                Stranded(
                    resource=resource,
                    amount=sum(room.free[resource] for room, _ in stuck),
                    nodes=[room.node.name for room, _ in stuck],
                    at_most=snapshot.has_lower_bounds,
                    exhausted=in_reading_order({name for _, gone in stuck for name in gone}),
                )
            )
    return found


def _exhausted(room: _Room) -> list[str]:
    """What has run out, of the resources that every pod on this node needs."""
    gone = [name for name in (CPU, MEMORY, PODS) if room.is_gone(name)]
    # Ordinary pods can use the cpu beside busy GPUs, unless a taint keeps them off.
    if _is_tainted(room.node):
        gone += [name for name in _extended([room]) if room.is_gone(name)]
    return gone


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
