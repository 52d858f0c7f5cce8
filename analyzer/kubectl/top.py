"""`kubectl top`: the usage that the snapshot recorded."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from analyzer.kubectl.common import UNKNOWN
from analyzer.kubectl.request import Request
from analyzer.kubectl.tabwriter import align_table
from analyzer.model.base import Object, Value
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, MEMORY, ResourceList, add
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage, PodUsage

_MEBIBYTE = 2**20


class TopOptions(Value, frozen=True, kw_only=True):
    sort_by: str | None
    headers: bool
    containers: bool
    with_sum: bool
    of_capacity: bool


class Usage(NamedTuple):
    """Of a node or a pod."""

    obj: Object
    resources: ResourceList
    """Empty if it was not measured."""


def node_usage(snapshot: Snapshot, request: Request) -> list[Usage]:
    samples = snapshot.index(NodeUsage)
    nodes: dict[str, Object] = {**samples, **snapshot.index(Node)}
    chosen = [nodes[name] for name in sorted(nodes) if _is_chosen(nodes[name], request)]
    return [Usage(node, samples[node.name].usage if node.name in samples else {}) for node in chosen]


def pod_usage(snapshot: Snapshot, request: Request) -> list[Usage]:
    """A sample from a kubelet's summary has no labels, so those of its pod decide."""
    pods = snapshot.index(Pod)
    samples = sorted(snapshot.index(PodUsage).values(), key=lambda sample: (sample.namespace, sample.name))
    chosen = [sample for sample in samples if _is_chosen(pods.get(sample.path, sample), request)]
    return [Usage(sample, add(sample.containers.values())) for sample in chosen]


def unmeasured_pods(snapshot: Snapshot, request: Request) -> list[Pod]:
    samples = snapshot.index(PodUsage)
    running = (pod for pod in snapshot.pods if pod.phase == "Running" and _is_chosen(pod, request))
    return [pod for pod in running if pod.path not in samples]


def _is_chosen(obj: Object, request: Request) -> bool:
    if obj.namespace and request.namespace not in (None, obj.namespace):
        return False
    return request.selector.matches(obj.labels) and (not request.names or obj.name in request.names)


def nodes_table(usages: Sequence[Usage], options: TopOptions) -> Iterator[str]:
    rows = [["NAME", "CPU(cores)", "CPU(%)", "MEMORY(bytes)", "MEMORY(%)"]] if options.headers else []
    for node, used in sorted(usages, key=lambda usage: _rank(usage.resources, options.sort_by)):
        available: ResourceList = {}
        if isinstance(node, Node):
            available = node.capacity if options.of_capacity else node.allocatable
        cpu, memory = _amounts(used)
        rows.append([node.name, cpu, _percent(used, available, CPU), memory, _percent(used, available, MEMORY)])
    return _aligned(rows)


def pods_table(usages: Sequence[Usage], with_namespace: bool, options: TopOptions) -> Iterator[str]:
    titles = ["NAMESPACE", "POD", "NAME"] if options.containers else ["NAMESPACE", "NAME"]
    rows = [[*titles, "CPU(cores)", "MEMORY(bytes)"]] if options.headers else []
    for pod, used in sorted(usages, key=lambda usage: _rank(usage.resources, options.sort_by)):
        if options.containers and isinstance(pod, PodUsage):
            containers = sorted(pod.containers.items(), key=lambda each: (_rank(each[1], options.sort_by), each[0]))
            rows += [[pod.namespace, pod.name, name, *_amounts(resources)] for name, resources in containers]
        else:
            rows.append([pod.namespace, pod.name, *_amounts(used)])
    if options.with_sum:
        blanks = [""] * len(titles)
        rows += [[*blanks, "________", "________"], [*blanks, *_amounts(add(usage.resources for usage in usages))]]
    return _aligned(row if with_namespace else row[1:] for row in rows)


def _rank(used: ResourceList, sort_by: str | None) -> tuple[bool, int]:
    """The largest first, and what was not measured last."""
    return not used, -used[sort_by].nanos if sort_by and sort_by in used else 0


def _amounts(used: ResourceList) -> tuple[str, str]:
    cpu = f"{used[CPU].milli}m" if CPU in used else UNKNOWN
    memory = f"{used[MEMORY].value // _MEBIBYTE}Mi" if MEMORY in used else UNKNOWN
    return cpu, memory


def _percent(used: ResourceList, available: ResourceList, resource: str) -> str:
    if resource not in used or resource not in available or available[resource].milli <= 0:
        return UNKNOWN
    return f"{int(used[resource].milli / available[resource].milli * 100)}%"


def _aligned(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """kubectl pads the last column too."""
    return align_table("\t".join(row) + "\t" for row in rows)
