"""What each pod is charged, and sums of those charges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from analyzer.model.base import Value
from analyzer.model.node import Node, Totals
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.resources import (
    CPU,
    MEMORY,
    PODS,
    Amounts,
    ResourceList,
    add,
    amounts,
    in_reading_order,
    is_volume_limit,
    percent,
    unit,
)
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage, PodUsage


class Charge(Value, frozen=True):
    """A pod's part of every total, or a container's part of that."""

    pod: Pod
    requested: Amounts
    limited: Amounts
    usage: Amounts | None
    container: str = ""
    pods: int = 1


class ResourceFigures(Value, frozen=True, kw_only=True):
    """cpu in millicores, memory in bytes, anything else in its own unit. None is unknown."""

    allocatable: int | None
    requests: int | None
    limits: int | None
    requests_percent: float | None
    limits_percent: float | None
    free: int | None
    """Allocatable less requests."""
    usage: int | None
    usage_percent: float | None
    idle: int | None
    """Requested and not used."""


@once
def charges_by_node(snapshot: Snapshot) -> Mapping[str, Sequence[Charge]]:
    """For the pods that are not finished. Those that wait for a node are under the empty name."""
    measured = snapshot.index(PodUsage)
    return {name: list(charges_of(pods, measured)) for name, pods in snapshot.pods_by_node.items()}


def charges_of(pods: Iterable[Pod], measured: Mapping[str, PodUsage]) -> Iterator[Charge]:
    """For the pods of one node."""
    overpaid_requests: dict[str, int] = {}
    overpaid_limits: dict[str, int] = {}
    for pod in pods:
        demand = pod.demand
        sample = measured.get(pod.path) if measured else None
        usage = amounts(add(sample.containers.values())) if sample else None
        if demand.plain:
            yield Charge(pod, demand.requested, demand.limited, usage)
        else:
            requested = _rounded_up(demand.requests, overpaid_requests)
            yield Charge(pod, requested, _rounded_up(demand.limits, overpaid_limits), usage)


def _rounded_up(resources: ResourceList, overpaid: dict[str, int]) -> Amounts:
    """Round up, crediting what earlier pods on the node were rounded up by.

    `2.2Gi` is not a whole number of bytes, and kubectl rounds only a node's total. This way a node's
    total is kubectl's, and every grouping of its pods still adds up to it.
    """
    rounded = {}
    for name, quantity in resources.items():
        owed = quantity.nanos - overpaid.get(name, 0)
        rounded[name] = -(-owed // unit(name))
        overpaid[name] = rounded[name] * unit(name) - owed
    return rounded


class Tally:
    """The sums over some pods, and over the nodes whose room they are set against."""

    def __init__(self, snapshot: Snapshot, charges: Iterable[Charge] = ()) -> None:
        self._knows_free = True
        self._pods_known = not snapshot.coverage["Pod"].absent
        self._count = 0
        self.requests: dict[str, int] = defaultdict(int)
        self.limits: dict[str, int] = defaultdict(int)
        self.usage: dict[str, int] = {}
        self.usage_is_partial = False
        self.allocatable: dict[str, int] | None = None
        self._has_ordinary_node = False
        self._nominal: dict[str, int] = {}
        """The part of `allocatable` that serverless nodes list, and their pods do not request."""
        self._idle: dict[str, int] = {}
        self._masked: set[tuple[str, str]] = set()
        self._add_charges(charges)

    @classmethod
    def of_node(cls, snapshot: Snapshot, node: Node) -> "Tally":
        tally = cls(snapshot, charges_by_node(snapshot).get(node.name, ())).on(node)
        if node.pasted:
            tally._take_printed(node.totals)
        sample = snapshot.index(NodeUsage).get(node.name)
        # The pods' own usage leaves out the system's, so it is only a floor for the node's.
        tally.usage_is_partial = sample is None
        if sample:
            tally.usage = amounts(sample.usage)
            tally._idle = _unused(tally.requests, tally.usage)
        return tally

    @classmethod
    def of_all(cls, snapshot: Snapshot, parts: Iterable["Tally"]) -> "Tally":
        total = cls(snapshot)
        for part in parts:
            total._count += part._count
            total._pods_known |= part._pods_known
            total._masked |= part._masked
            total.usage_is_partial |= part.usage_is_partial
            _add_to(total.requests, part.requests)
            _add_to(total.limits, part.limits)
            _add_to(total.usage, part.usage)
            _add_to(total._idle, part._idle)
            _add_to(total._nominal, part._nominal)
            total._has_ordinary_node |= part._has_ordinary_node
            if part.allocatable is not None:
                total.allocatable = _add_to(total.allocatable or {}, part.allocatable)
        return total

    def on(self, node: Node) -> "Tally":
        if node.allocatable:
            self.allocatable = amounts(node.allocatable)
            self._note_masked("allocatable", node.allocatable)
            self._has_ordinary_node = not node.is_serverless
            if not self._has_ordinary_node:
                self._nominal = {name: room - self.requests.get(name, 0) for name, room in self.allocatable.items()}
        return self

    def set_against(self, nodes: "Tally", is_full_load: bool) -> "Tally":
        """Take over the room of some nodes. What is free there is known only if these are all of their pods."""
        self.allocatable, self._knows_free = nodes.allocatable, is_full_load
        self._nominal, self._has_ordinary_node = nodes._nominal, nodes._has_ordinary_node
        self._masked |= {(side, name) for side, name in nodes._masked if side == "allocatable"}
        return self

    def _add_charges(self, charges: Iterable[Charge]) -> None:
        requests, limits = self.requests, self.limits
        for charge in charges:
            self._count += charge.pods
            for name, amount in charge.requested.items():
                requests[name] += amount
            for name, amount in charge.limited.items():
                limits[name] += amount
            if not charge.pod.demand.plain:
                self._note_masked("requests", charge.pod.demand.requests)
                self._note_masked("limits", charge.pod.demand.limits)
            if charge.usage is not None:
                _add_to(self.usage, charge.usage)
                _add_to(self._idle, _unused(charge.requested, charge.usage))
            elif charge.pod.phase == "Running":
                self.usage_is_partial = True
        requests[PODS] = limits[PODS] = self._count

    def _take_printed(self, totals: Totals | None) -> None:
        """The totals of a node's description stand, whichever of its pods were pasted."""
        self._pods_known = totals is not None
        self._masked = {(side, name) for side, name in self._masked if side == "allocatable"}
        if totals is None:
            totals = Totals({}, {}, None)
        for side, printed in (("requests", totals.requests), ("limits", totals.limits)):
            self._masked |= {(side, name) for name in self.resource_names - {*printed, PODS}}
            self._note_masked(side, printed)
        if totals.pods is None:
            self._masked |= {("requests", PODS), ("limits", PODS)}
        self._count = totals.pods or 0
        self.requests = defaultdict(int, amounts(totals.requests) | {PODS: self._count})
        self.limits = defaultdict(int, amounts(totals.limits) | {PODS: self._count})

    def _note_masked(self, side: str, resources: ResourceList) -> None:
        self._masked.update((side, name) for name, quantity in resources.items() if quantity.masked)

    @property
    def pods(self) -> int | None:
        return self.requested(PODS)

    @property
    def resource_names(self) -> set[str]:
        return {CPU, MEMORY, *(self.allocatable or ()), *self.requests, *self.limits}

    @property
    def overcommitted(self) -> list[str]:
        """The resources whose limits add up to more than is allocatable."""
        over = []
        for name, limit in self.limits.items():
            room = self.room(name) or 0
            if name != PODS and room > 0 and limit > room:
                over.append(name)
        return in_reading_order(over)

    def room(self, resource: str) -> int | None:
        if self.allocatable is None or ("allocatable", resource) in self._masked:
            return None
        nominal = self._nominal.get(resource, 0) if self._has_ordinary_node else 0
        return self.allocatable.get(resource, 0) - nominal

    def requested(self, resource: str) -> int | None:
        return (
            self.requests.get(resource, 0) if self._pods_known and ("requests", resource) not in self._masked else None
        )

    def figures(self, resource: str, share_of: "Tally | None" = None) -> ResourceFigures:
        """Pods that own no nodes, such as a namespace's, get their percentages of the room of `share_of`."""
        allocatable = self.room(resource)
        base = share_of.room(resource) if share_of else allocatable
        requests = self.requested(resource)
        limits = self.limits.get(resource, 0) if self._pods_known and ("limits", resource) not in self._masked else None
        usage = self.usage.get(resource)
        is_serverless = bool(self._nominal) and not self._has_ordinary_node
        knows_free = self._knows_free and not is_serverless and not is_volume_limit(resource)
        return ResourceFigures(
            allocatable=allocatable,
            requests=requests,
            limits=limits,
            requests_percent=percent(requests, base),
            limits_percent=percent(limits, base),
            free=None if allocatable is None or requests is None or not knows_free else allocatable - requests,
            usage=usage,
            usage_percent=percent(usage, base),
            idle=None if requests is None else self._idle.get(resource),
        )


@once
def node_tallies(snapshot: Snapshot) -> Mapping[str, Tally]:
    return {node.name: Tally.of_node(snapshot, node) for node in snapshot.nodes}


def _unused(requested: Amounts, usage: Amounts) -> dict[str, int]:
    """One that uses more than it requests does not make up for another that uses less."""
    return {name: max(0, requested.get(name, 0) - used) for name, used in usage.items()}


def _add_to(total: dict[str, int], more: Amounts) -> dict[str, int]:
    for name, amount in more.items():
        total[name] = total.get(name, 0) + amount
    return total
