"""Rules on the size of pods."""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.checks.rule import AMOUNT_SLACK, PERCENT_SLACK, Hit, Hits, Size, rule
from analyzer.checks.rules.common import DESCRIBE_POD
from analyzer.health.memory import memory_hogs
from analyzer.health.symptoms import lasting, seconds_since
from analyzer.model.base import Pasted
from analyzer.model.demand import PodResources
from analyzer.model.errors import Severity
from analyzer.model.pod import Pod
from analyzer.model.quantity import ZERO
from analyzer.model.resources import CPU, MEMORY, add, percent
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.model.usage import PodUsage
from analyzer.model.words import amount, number


def _memory(size: float) -> str:
    return amount(MEMORY, int(size))


@rule(
    "pod-near-memory-limit",
    Severity.WARNING,
    needs=("Pod", "PodMetrics"),
    thresholds=("memory_limit_usage_percent",),
    advice="Raise its memory limit before it is killed, or find out why it grows.",
    command="kubesnap capacity --by container -n {namespace} --sort memory.usage",
    sizes=(Size("usage", "of memory", slack=PERCENT_SLACK, shown=_memory),),
)
def pod_near_memory_limit(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A container uses nearly all the memory that its limit allows."""
    for path, sample in snapshot.index(PodUsage).items():
        pod = snapshot.index(Pod).get(path)
        if (
            pod
            and not pod.finished
            and pod.pasted is not Pasted.FRAGMENT
            and (limited := list(_against_limits(pod, sample)))
        ):
            name, used, limit = max(limited, key=lambda each: each.used / each.limit)
            if 100 * used >= thresholds.memory_limit_usage_percent * limit:
                sizes = f"{amount(MEMORY, used)} of its {amount(MEMORY, limit)} memory limit"
                share = percent(used, limit) or 0
                yield Hit(pod, f"{name} uses {sizes} ({number(share, 1)}%)", {"usage": used, "limit": limit})


@rule(
    "pod-memory-far-above-request",
    Severity.WARNING,
    needs=("Pod", "PodMetrics", "Node"),
    advice="Give it a memory limit, and a request near what it uses, before it exhausts its node.",
    command="kubesnap capacity --by container -n {namespace} --sort memory.usage",
    sizes=(Size("usage", "above the request", minus="request", slack=AMOUNT_SLACK, shown=_memory),),
)
def pod_memory_far_above_request(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A pod with no memory limit uses far more than it requests, on a node that is filling up.

    It uses at least twice its request, the excess is a tenth of its node, and the node is at 80% or more.
    """
    for hog in memory_hogs(snapshot):
        yield Hit(hog.pod, f"has no memory limit, and {hog}", {"usage": hog.used, "request": hog.requested})


class _MemoryUse(NamedTuple):
    name: str
    used: int
    limit: int


def _against_limits(pod: Pod, sample: PodUsage) -> Iterator[_MemoryUse]:
    parts = [(f"container {c.name}", sample.containers.get(c.name, {}), c.limits) for c in pod.resources.running]
    for name, usage, limits in (*parts, ("the pod", add(sample.containers.values()), pod.resources.pod_limits)):
        if MEMORY in usage and limits.get(MEMORY, ZERO).nanos > 0:
            yield _MemoryUse(name, usage[MEMORY].value, limits[MEMORY].value)


@rule(
    "pod-resize-stuck",
    Severity.WARNING,
    needs=("Pod",),
    thresholds=("resize_seconds",),
    advice="Make room on its node, ask for less, or recreate the pod so that it is scheduled at its new size.",
    command=DESCRIBE_POD,
)
def pod_resize_stuck(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """An in-place resize is impossible, has failed, or has waited too long."""
    for pod in snapshot.pods:
        if pod.finished:
            continue
        if pod.resize == "Infeasible" and not pod.condition("PodResizePending"):
            yield Hit(pod, "its resize is Infeasible")
        for condition in pod.conditions:
            if condition.type in ("PodResizePending", "PodResizeInProgress") and condition.holds:
                since = condition.last_transition_time
                seconds = snapshot.seconds_since(since)
                if condition.reason in ("Infeasible", "Error") or (seconds or 0) > thresholds.resize_seconds:
                    state = f"{condition.reason or 'in progress'}{lasting(snapshot, since)}"
                    yield Hit(
                        pod,
                        f"its resize is {state}: {condition.message}".removesuffix(": "),
                        {"seconds": seconds_since(snapshot, since)},
                    )
                    break


@rule(
    "pod-without-requests",
    Severity.INFO,
    needs=("Pod",),
    advice="Give it cpu and memory requests near what it uses.",
    command=DESCRIBE_POD,
)
def pod_without_requests(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A container requests no cpu or no memory.

    The scheduler then counts it as free, and it is among the first to be evicted. Static pods and those of
    kube-system are left out: that is how installers ship them.
    """
    for pods in snapshot.pods_by_node.values():
        for pod in pods:
            is_exempt = pod.is_static or pod.namespace == "kube-system" or pod.pasted is Pasted.FRAGMENT
            if not is_exempt and (lack := _unrequested(pod.resources)):
                yield Hit(pod, lack)


def _unrequested(spec: PodResources) -> str:
    if all(CPU in container.requests and MEMORY in container.requests for container in spec.running):
        return ""
    lacking = {
        container.name: [
            name for name in (CPU, MEMORY) if name not in container.requests and name not in spec.pod_requests
        ]
        for container in spec.running
    }
    return "; ".join(f"container {name} has no {' or '.join(each)} request" for name, each in lacking.items() if each)
