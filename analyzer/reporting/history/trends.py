"""Requests, limits and usage over time."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from analyzer.analysis.ledger import Charge, Tally, charges_by_node, node_tallies
from analyzer.model.base import Value
from analyzer.model.resources import BYTES_A_MILLICORE, CPU, MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage
from analyzer.reporting.history.results import Figures, Growth, Levels, Trend

_MOST_MOVERS = 10
_LEAST_RISES, _LEAST_GROWTH, _LEAST_BYTES = 3, 1.5, 64 * 2**20


class Level(NamedTuple):
    allocatable: int | None
    requests: int | None
    limits: int | None
    usage: int | None


class Load(Value, frozen=True, array_like=True):
    pods: int | None
    cpu: Level
    memory: Level
    usage_is_partial: bool = False
    measured_share: float = 1
    """Of its running pods, those that count in its usage."""
    largest_pod: int | None = None
    """The most memory that one pod uses."""


class Loads(Value, frozen=True):
    """Of one snapshot."""

    cluster: Load
    pools: dict[str, Load]
    workloads: dict[str, Load]

    @classmethod
    def of(cls, snapshot: Snapshot, namespaces: Sequence[str]) -> "Loads":
        tallies, pools = node_tallies(snapshot), defaultdict(list)
        for node in snapshot.nodes:
            pools[node.pool].append(node.name)
        on_node = {name: charges for name, charges in charges_by_node(snapshot).items() if name}
        charges = [charge for each in on_node.values() for charge in each]
        workloads = defaultdict(list)
        for charge in charges:
            if not namespaces or charge.pod.namespace in namespaces:
                workloads[snapshot.workload_of(charge.pod)].append(charge)

        def of_nodes(names: Sequence[str]) -> Load:
            tally = Tally.of_all(snapshot, [tallies[name] for name in names])
            own = [charge for name in names for charge in on_node.get(name, ())]
            return _load(tally, own, measured_nodes=snapshot.index(NodeUsage))

        return cls(
            of_nodes(list(tallies)) if tallies else _load(Tally(snapshot, charges), charges),
            {pool: of_nodes(names) for pool, names in pools.items() if pool},
            {f"{ref.namespace}/{ref.argument}": _load(Tally(snapshot, own), own) for ref, own in workloads.items()},
        )

    def or_nothing(self, load: Load | None) -> Load:
        """A pool or a workload that a whole snapshot lacks took nothing."""
        nothing = Level(None, 0, 0, None if self.cluster.cpu.usage is None else 0)
        return load or Load(0, nothing, nothing)


def _load(tally: Tally, charges: Sequence[Charge], measured_nodes: Container[str] = ()) -> Load:
    levels = [tally.figures(name) for name in (CPU, MEMORY)]
    cpu, memory = (Level(each.allocatable, each.requests, each.limits, each.usage) for each in levels)
    largest = max((charge.usage.get(MEMORY, 0) for charge in charges if charge.usage), default=None)
    running = [charge for charge in charges if charge.pod.phase == "Running"]
    measured = sum(charge.usage is not None or charge.pod.node_name in measured_nodes for charge in running)
    share = measured / len(running) if running else 1
    return Load(tally.pods, cpu, memory, tally.usage_is_partial, measured_share=share, largest_pod=largest)


def trend(name: str, loads: Sequence[Load | None]) -> Trend:
    """Usage with some metrics missing would be a dip, so it is a gap, unless about as many are always missing."""
    measured = [load for load in loads if load and load.cpu.usage]
    is_always_partial = all(load.usage_is_partial for load in measured)
    best_share = max((load.measured_share for load in measured), default=0)

    def has_usage(load: Load) -> bool:
        return not load.usage_is_partial or (is_always_partial and load.measured_share >= 0.9 * best_share)

    def levels(resource: str) -> Levels:
        found: list[Level | None] = [getattr(load, resource) if load else None for load in loads]
        usage: Figures = [
            level.usage if load and level and has_usage(load) else None
            for load, level in zip(loads, found, strict=True)
        ]
        return Levels(
            allocatable=[level.allocatable if level else None for level in found],
            requests=[level.requests if level else None for level in found],
            limits=[level.limits if level else None for level in found],
            usage=usage,
        )

    return Trend(
        name=name, pods=[load.pods if load else None for load in loads], cpu=levels(CPU), memory=levels(MEMORY)
    )


class _Reading(NamedTuple):
    time: datetime
    size: int


class Movers:
    """Is shown the whole snapshots in order, and keeps only the extremes of each workload."""

    def __init__(self) -> None:
        self._ranges: dict[str, list[tuple[float, float] | None]] = {}
        self._counts: dict[str, int] = defaultdict(int)
        self._snapshots = 0
        self._rises: dict[str, list[_Reading]] = defaultdict(list)
        self._growth: list[Growth] = []

    def add(self, workloads: Mapping[str, Load], time: datetime) -> None:
        self._snapshots += 1
        for name, load in workloads.items():
            self._counts[name] += 1
            usage = (None, None) if load.usage_is_partial else (load.cpu.usage, load.memory.usage)
            sizes = (load.cpu.requests, load.memory.requests, *usage)
            ranges = self._ranges.setdefault(name, [None] * len(sizes))
            for index, (size, weight) in enumerate(zip(sizes, (BYTES_A_MILLICORE, 1) * 2, strict=True)):
                if size is not None:
                    low, high = ranges[index] or (size * weight, size * weight)
                    ranges[index] = min(low, size * weight), max(high, size * weight)
            if load.largest_pod is not None:
                self._follow(name, load.largest_pod, time)

    def largest(self) -> list[str]:
        def movement(name: str) -> float:
            was_absent = self._counts[name] < self._snapshots
            return max((high - (0 if was_absent else low) for low, high in filter(None, self._ranges[name])), default=0)

        return [name for name in sorted(self._ranges, key=movement, reverse=True)[:_MOST_MOVERS] if movement(name)]

    def growth(self) -> list[Growth]:
        ongoing = [leak for name, rise in self._rises.items() if (leak := _leak(name, rise))]
        return sorted(self._growth + ongoing, key=lambda leak: leak.start_bytes - leak.end_bytes)

    def _follow(self, name: str, size: int, time: datetime) -> None:
        rise, reading = self._rises[name], _Reading(time, size)
        if rise and reading == rise[-1]:
            return  # a copy of the same dump
        if rise and size <= rise[-1].size:
            if leak := _leak(name, rise):
                self._growth.append(leak)
            rise.clear()
        rise.append(reading)


def _leak(workload: str, rise: Sequence[_Reading]) -> Growth | None:
    """Each reading is higher than the one before. A step of under a tenth of the average one is noise."""
    if len(rise) <= _LEAST_RISES:
        return None
    average = (rise[-1].size - rise[0].size) / (len(rise) - 1)
    steps = [(before, after) for before, after in pairwise(rise) if after.size - before.size >= average / 10]
    (start, _), (_, end) = steps[0], steps[-1]
    if len(steps) < _LEAST_RISES or end.size < max(start.size * _LEAST_GROWTH, start.size + _LEAST_BYTES):
        return None
    return Growth(workload=workload, start=start.time, end=end.time, start_bytes=start.size, end_bytes=end.size)
