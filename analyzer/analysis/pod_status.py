"""READY, STATUS and RESTARTS, as the API server computes them for `get pods`."""

from datetime import datetime

from analyzer.model.base import Value
from analyzer.model.pod import ContainerStatus, Pod, Terminated


class PodStatus(Value, frozen=True):
    ready: str
    status: str
    restarts: int
    last_restart: datetime | None


def pod_status(pod: Pod) -> PodStatus:
    sidecars = {container.name for container in pod.resources.init_containers if container.sidecar}
    scheduled, initialized = pod.condition("PodScheduled"), pod.condition("Initialized")
    status = "SchedulingGated" if scheduled and scheduled.reason == "SchedulingGated" else pod.reason or pod.phase
    passed, blocker = _init_progress(pod, sidecars)
    reached = pod.init_statuses[: passed + 1]
    ready = sum(each.name in sidecars and each.ready and not _succeeded(each) for each in pod.init_statuses[:passed])
    status = blocker or status
    if blocker is None or (initialized and initialized.holds):
        reached = (*(each for each in reached if each.name in sidecars), *pod.statuses)
        reasons = [_reason(each) for each in pod.statuses]
        running = sum(
            not why and s.ready and bool(s.state.running) for s, why in zip(pod.statuses, reasons, strict=True)
        )
        status, ready = next(filter(None, reasons), status), ready + running
        if status == "Completed" and running:
            status = "Running" if pod.ready else "NotReady"
    if pod.deleted and pod.reason == "NodeLost":
        status = "Unknown"
    elif pod.deleted and not pod.finished:
        status = "Terminating"
    ends = [each.previous.finished_at for each in reached if each.previous and each.previous.finished_at]
    total, restarts = len(pod.resources.containers) + len(sidecars), sum([each.restarts for each in reached])
    return PodStatus(f"{ready}/{total}", status, restarts, max(ends, default=None))


def _init_progress(pod: Pod, sidecars: set[str]) -> tuple[int, str | None]:
    """How many init containers are through, and the status that the next one gives the pod."""
    for index, each in enumerate(pod.init_statuses):
        if _succeeded(each) or (each.name in sidecars and each.started):
            continue
        if each.state.terminated:
            return index, f"Init:{_end(each.state.terminated)}"
        if each.state.waiting and each.state.waiting.reason not in ("", "PodInitializing"):
            return index, f"Init:{each.state.waiting.reason}"
        return index, f"Init:{index}/{len(pod.resources.init_containers)}"
    return len(pod.init_statuses), None


def _succeeded(status: ContainerStatus) -> bool:
    return status.state.terminated is not None and status.state.terminated.exit_code == 0


def _reason(status: ContainerStatus) -> str:
    waiting, end = status.state.waiting, status.state.terminated
    return waiting.reason if waiting and waiting.reason else _end(end) if end else ""


def _end(end: Terminated) -> str:
    return end.reason or (f"Signal:{end.signal}" if end.signal else f"ExitCode:{end.exit_code}")
