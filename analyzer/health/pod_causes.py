"""Why a pod that has a node is not running, or not ready."""

from collections.abc import Iterator

from analyzer.health.containers import CRASH_LOOP, IMAGE_REASONS, container_failure
from analyzer.health.probes import killing_probe
from analyzer.model.base import Pasted
from analyzer.model.demand import Container
from analyzer.model.event import Event
from analyzer.model.node import Node
from analyzer.model.object_events import events_of
from analyzer.model.pod import ContainerStatus, Pod, Terminated, container_called
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.model.words import counted, duration

_MOST_EVENTS = 3


def is_troubled(pod: Pod) -> bool:
    return pod.phase != "Succeeded" and (pod.phase != "Running" or not pod.ready or pod.deleted is not None)


def pod_causes(snapshot: Snapshot, pod: Pod) -> list[str]:
    """The likeliest cause first. Empty for a pod that is well."""
    if not is_troubled(pod):
        unstable = [each for each in pod.statuses if container_failure(snapshot, pod, each, Thresholds())]
        found = [f"it is ready now, but {restarts(snapshot, pod, status)}" for status in unstable]
        return found + _events(snapshot, pod) if found else []
    found = list(_of_pod(snapshot, pod))
    for status in pod.all_statuses:
        if text := container_symptom(snapshot, pod, status):
            found.append(text)
    first = pod.init_statuses[0] if pod.init_statuses else None
    if first and first.state.waiting and first.state.waiting.reason == "PodInitializing":
        found.append(f"init container {first.name} has not started: a volume, the network or its image is not ready")
    gates = [gate for gate in pod.readiness_gates if not ((each := pod.condition(gate)) and each.holds)]
    found += [f"its readiness gate {gate} is not true" for gate in gates]
    found += _events(snapshot, pod)
    unexplained = "and neither its containers nor its events say why"
    return found or [f"it is {pod.phase or 'without a status'} and not ready, {unexplained}"]


def _events(snapshot: Snapshot, pod: Pod) -> list[str]:
    return [f"event {each.reason}: {each.message.strip()}" for each in warnings(snapshot, pod)[:_MOST_EVENTS]]


def warnings(snapshot: Snapshot, pod: Pod) -> list[Event]:
    """The newest first, without those about an earlier pod of the same name or about scheduling."""
    return [each for each in events_of(snapshot, pod) if each.type == "Warning" and each.reason != "FailedScheduling"]


def container_symptom(snapshot: Snapshot, pod: Pod, status: ContainerStatus) -> str | None:
    spec = _spec(pod, status.name)
    is_init = status in pod.init_statuses and not (spec and spec.sidecar)
    name, state = container_called(status.name, is_init), status.state
    if state.waiting and state.waiting.reason == CRASH_LOOP:
        return f"{name} keeps crashing, with {counted(status.restarts, 'restart')}{_last_end(snapshot, pod, status)}"
    if state.waiting and state.waiting.reason in IMAGE_REASONS:
        return f"{name} cannot pull {(spec and spec.image) or 'its image'} ({state.waiting.reason})"
    if state.waiting and state.waiting.reason != "PodInitializing":
        message = state.waiting.message
        return ": ".join(filter(None, (f"{name} is waiting", state.waiting.reason, message)))
    if state.terminated and (state.terminated.exit_code or not (is_init or pod.finished)):
        return f"{name} has ended: {ending(pod, status.name, state.terminated)}"
    if state.running and not status.ready:
        return f"{name} is still running" if is_init else f"{name} runs, but is not ready: its probe does not pass"
    return None


def restarts(snapshot: Snapshot, pod: Pod, status: ContainerStatus) -> str:
    name = container_called(status.name, status in pod.init_statuses)
    if not status.restarts and status.last_end:
        return f"{name} has ended: {ending(pod, status.name, status.last_end)}"
    return f"{name} has restarted {counted(status.restarts, 'time')}{_last_end(snapshot, pod, status)}"


def _last_end(snapshot: Snapshot, pod: Pod, status: ContainerStatus) -> str:
    if status.last_end is None:
        return ""
    if probe := killing_probe(snapshot, pod, status.name):
        return f" (last: killed for failing its {probe} probe, exit code {status.last_end.code})"
    return f" (last: {ending(pod, status.name, status.last_end)})"


def ending(pod: Pod, container: str, end: Terminated) -> str:
    """How a container ended, with the limit that an out-of-memory kill ran into."""
    if end.reason != "OOMKilled":
        return str(end)
    limit = memory_limit(pod, container)
    if pod.pasted is Pasted.FRAGMENT:
        return "OOMKilled"
    return f"OOMKilled at its {limit} memory limit" if limit else "OOMKilled with no limit of its own"


def _spec(pod: Pod, name: str) -> Container | None:
    return next((c for c in pod.resources.containers + pod.resources.init_containers if c.name == name), None)


def memory_limit(pod: Pod, name: str) -> str | None:
    spec = _spec(pod, name)
    limit = spec.limits.get("memory") if spec else None
    limit = limit or pod.resources.pod_limits.get("memory")
    return str(limit) if limit else None


def _of_pod(snapshot: Snapshot, pod: Pod) -> Iterator[str]:
    node = snapshot.index(Node).get(pod.node_name)
    if pod.reason:
        yield f"{pod.reason}: {pod.message.strip()}".removesuffix(": ")
    if node and node.ready is False and not pod.finished:
        yield f"its node {node.name} is not ready, so its status may be out of date"
    if pod.deleted:
        overdue = snapshot.seconds_since(pod.deleted) or 0
        yield "it is being deleted" + (f", and its grace period ended {duration(overdue)} ago" if overdue > 0 else "")
