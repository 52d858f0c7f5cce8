"""Rules on the cluster as a whole. They reason from sums; `whatif` gives the exact answer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from shlex import quote

from analyzer.checks.rule import AMOUNT_SLACK, Hit, Hits, Size, rule
from analyzer.health.symptoms import Unknown
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.devices import is_served_by_dra
from analyzer.model.base import CLUSTER, Value
from analyzer.model.constraints import Taint
from analyzer.model.errors import Severity
from analyzer.model.node import ZONE_LABELS, Node
from analyzer.model.once import once
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.model.words import amount, amount_of, listing

_NEEDS = ("Node", "Pod")
_SHORTAGE = Size("needed", "the room that is missing", minus="free", slack=AMOUNT_SLACK, shown=None)


class _Share(Value, frozen=True):
    """One node's part: what would have to move, and what it could take in."""

    node: Node
    taints: frozenset[Taint]
    movable: Mapping[str, int]
    free: Mapping[str, int]


class _Shortage(Value, frozen=True):
    resource: str
    needed: int
    room: int

    @property
    def covered(self) -> float:
        return self.room / max(self.needed, 1)


@once
def _shares(snapshot: Snapshot) -> Sequence[_Share]:
    shares = []
    for info in cluster_of(snapshot).nodes:
        if info.node.ready is not False and not info.node.is_serverless:
            movable = dict(info.used)
            for pod in info.pods:
                if pod.deleted or pod.tied_to_node:
                    for name, size in {**pod.demand.requested, PODS: 1}.items():
                        movable[name] -= size
            movable = {name: size for name, size in movable.items() if not is_served_by_dra(snapshot, name)}
            free = {} if info.node.unschedulable else {name: max(0, info.free(name)) for name in info.allocatable}
            taints = frozenset(taint for taint in info.node.taints if taint.effect != "PreferNoSchedule")
            shares.append(_Share(info.node, taints, movable, free))
    return shares


def _losses(snapshot: Snapshot, key: Callable[[Node], str | None]) -> dict[str, _Shortage]:
    """For each group of nodes that cannot be lost: the resource that is shortest. The worst group is first."""
    free: dict[frozenset[Taint], Counter[str]] = defaultdict(Counter)
    groups = defaultdict(list)
    for share in _shares(snapshot):
        free[share.taints].update(share.free)
        groups[key(share.node)].append(share)
    losses: dict[str, _Shortage] = {}
    for name, lost in groups.items():
        for taints in sorted({share.taints for share in lost}, key=lambda each: sorted(map(str, each))):
            # Pods from a tainted node tolerate its taints, and are taken to tolerate no others.
            room, need = Counter[str](), Counter[str]()
            for other in (other for other in free if other <= taints):
                room.update(free[other])
            for share in (share for share in lost if share.taints <= taints):
                room.subtract(share.free)
                need.update(share.movable)
            short = [_Shortage(r, size, room[r]) for r, size in need.items() if size > room[r]]
            if short and name is not None:
                losses.setdefault(name, min(short, key=lambda each: each.covered))
    return {name: losses[name] for name in sorted(losses, key=lambda name: losses[name].covered)}


def _worst_loss(snapshot: Snapshot, losses: Mapping[str, _Shortage], noun: str, drain: Callable[[str], str]) -> Hits:
    if losses:
        name, *others = losses
        worst = losses[name]
        resource, need, room = worst.resource, worst.needed, worst.room
        at_least, at_most = ("at least ", "at most ") if snapshot.coverage["Pod"].partial else ("", "")
        message = f"without {noun} {name}, {at_least}{amount_of(resource, need)} must move"
        message += (
            f", and the other nodes have room for {at_most}{amount(resource, room)}"
            if room
            else ", and no other schedulable node has room"
        )
        message += f"; likewise {listing(others, 3)}" if others else ""
        command = f"kubesnap whatif --drain {quote(drain(name))}"
        yield Hit(CLUSTER, message, {"needed": need, "free": room, f"{noun}s": len(losses)}, command=command)


def _unknown_room(snapshot: Snapshot) -> str | None:
    if cluster_of(snapshot).masked_resources or not any(node.allocatable for node in snapshot.nodes):
        return "some requests or allocatable resources are not known"
    return "only some nodes were collected" if snapshot.coverage["Node"].partial else None


@rule(
    "cluster-cannot-lose-node",
    Severity.WARNING,
    needs=_NEEDS,
    advice="Keep one node's worth of spare capacity: add a node, or lower requests that are not used.",
    command="kubesnap whatif --drain NODE",
    sizes=(Size("nodes", "nodes"), _SHORTAGE),
)
def cluster_cannot_lose_node(snapshot: Snapshot, _: Thresholds) -> Hits:
    """If one node failed, the others would not have room for its pods.

    The requests that would have to move are compared with the free capacity of the nodes that have no additional
    taints. Selectors and affinity can only make it worse. It does not apply to a cluster of one node. Serverless and
    virtual nodes are left out.
    """
    ordinary = sum(not node.is_serverless for node in snapshot.nodes)
    if ordinary < 2 and snapshot.has_all("Node"):
        return
    if (unknown := _unknown_room(snapshot)) or ordinary < 2:
        only = "only one node" if len(snapshot.nodes) < 2 else "fewer than two nodes that are not serverless"
        yield Unknown(unknown or f"the snapshot has {only}")
    else:
        yield from _worst_loss(snapshot, _losses(snapshot, lambda node: node.name), "node", str)


@rule(
    "cluster-cannot-lose-zone",
    Severity.WARNING,
    needs=_NEEDS,
    advice="Add capacity in the other zones, or accept the risk and ignore this rule.",
    command="kubesnap whatif --drain topology.kubernetes.io/zone=ZONE",
    sizes=(Size("zones", "zones"), _SHORTAGE),
)
def cluster_cannot_lose_zone(snapshot: Snapshot, _: Thresholds) -> Hits:
    """If one zone failed, the others would not have room for its pods.

    It works like `cluster-cannot-lose-node`. It does not apply to a cluster in one zone.
    """
    zones = {node.zone: node for node in snapshot.nodes if node.zone and not node.is_serverless}

    def selector(zone: str) -> str:
        return f"{next(label for label in ZONE_LABELS if zones[zone].labels.get(label))}={zone}"

    if len(zones) < 2 and snapshot.has_all("Node"):
        return
    if (unknown := _unknown_room(snapshot)) or len(zones) < 2:
        yield Unknown(unknown or "the nodes are not in several zones")
    else:
        yield from _worst_loss(snapshot, _losses(snapshot, lambda node: node.zone), "zone", selector)


@rule(
    "cluster-imbalanced",
    Severity.INFO,
    needs=_NEEDS,
    thresholds=("imbalance_points",),
    advice="Restart workloads on the fullest nodes, or run the descheduler.",
    command="kubesnap utilization",
    sizes=(Size("fullest_percent", "points of difference", minus="emptiest_percent", slack=AMOUNT_SLACK),),
)
def cluster_imbalanced(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """Some nodes are much fuller than others.

    It compares the ready, untainted workers by the larger of their cpu and memory requests. It is not evaluated if
    some pods were not collected, since a node may then only seem empty.
    """
    if snapshot.coverage["Pod"].partial or _unknown_room(snapshot):
        yield Unknown("the load of some nodes is not known")
        return
    loads = sorted(
        (max(100 * info.used[r] / info.allocatable[r] for r in (CPU, MEMORY)), info.node.name)
        for info in cluster_of(snapshot).nodes
        if info.node.takes_pods
        and not info.node.taints
        and not info.node.is_serverless
        and not info.node.is_control_plane
        and all(info.allocatable.get(r, 0) > 0 for r in (CPU, MEMORY))
    )
    if not loads:
        return
    (low, emptiest), (high, fullest) = loads[0], loads[-1]
    if high - low >= thresholds.imbalance_points:
        message = f"{fullest} is {high:.0f}% requested while {emptiest} is {low:.0f}%"
        yield Hit(CLUSTER, message, {"fullest_percent": round(high, 2), "emptiest_percent": round(low, 2)})
