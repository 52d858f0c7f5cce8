"""Pods that may exhaust their node's memory."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.resources import MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage, PodUsage
from analyzer.model.words import amount

_FILLING_PERCENT = 80


class MemoryHog(NamedTuple):
    pod: Pod
    used: int
    requested: int
    node_percent: int

    def __str__(self) -> str:
        sizes = f"{amount(MEMORY, self.used)} (requests {amount(MEMORY, self.requested)})"
        return f"uses {sizes} on {self.pod.node_name}, which is at {self.node_percent}%"


def has_memory_limit(pod: Pod) -> bool:
    return MEMORY in pod.resources.pod_limits or all(MEMORY in each.limits for each in pod.resources.running)


def memory_used(snapshot: Snapshot, pod: Pod) -> int:
    sample = snapshot.index(PodUsage).get(pod.path)
    return sum(each[MEMORY].value for each in sample.containers.values() if MEMORY in each) if sample else 0


def most_memory_used(snapshot: Snapshot, pods: Sequence[Pod], container: str) -> int:
    """By the container of this name in any of the pods. 0 if it was not measured."""
    samples = (sample for pod in pods if (sample := snapshot.index(PodUsage).get(pod.path)))
    usages = (sample.containers.get(container, {}) for sample in samples)
    return max((usage[MEMORY].value for usage in usages if MEMORY in usage), default=0)


@once
def memory_hogs(snapshot: Snapshot) -> Sequence[MemoryHog]:
    return [hog for node in snapshot.nodes for hog in hogs_on(snapshot, node)]


def hogs_on(snapshot: Snapshot, node: Node) -> Iterator[MemoryHog]:
    room = node.allocatable[MEMORY].value if MEMORY in node.allocatable else 0
    pods, sample = snapshot.pods_by_node.get(node.name, ()), snapshot.index(NodeUsage).get(node.name)
    if sample and MEMORY in sample.usage:
        total = sample.usage[MEMORY].value
    else:
        total = sum(memory_used(snapshot, pod) for pod in pods)
    if room <= 0 or 100 * total < _FILLING_PERCENT * room:
        return
    for pod in pods:
        used, requested = memory_used(snapshot, pod), pod.demand.requested.get(MEMORY, 0)
        if not has_memory_limit(pod) and not pod.is_static and used >= 2 * requested and used - requested >= room / 10:
            yield MemoryHog(pod, used, requested, round(100 * total / room))
