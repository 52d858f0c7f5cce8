"""Pods."""

from collections.abc import Iterable
from datetime import datetime

from analyzer.model.base import ApiValue, Condition, Int, Object, Time, Value, find_condition
from analyzer.model.constraints import Constraints
from analyzer.model.demand import Demand, PodResources
from analyzer.model.quantity import ZERO
from analyzer.model.resources import CPU, MEMORY

FINISHED = ("Succeeded", "Failed")
# What stands for the parts that a row of `get pods` does not show.
UNKNOWN_NODE, UNNAMED = "<unknown>", "<unnamed>"
UNKNOWN_EXIT_CODE = -1
"""CRI-O writes it too."""


class Waiting(ApiValue, frozen=True):
    reason: str = ""
    message: str = ""


class Running(ApiValue, frozen=True):
    started_at: Time | None = None


class Terminated(ApiValue, frozen=True):
    """Without its message, which is the container's own output."""

    exit_code: Int = 0
    signal: Int = 0
    reason: str = ""
    started_at: Time | None = None
    finished_at: Time | None = None

    @property
    def run_seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at and self.started_at else None

    @property
    def code(self) -> str:
        return "unknown" if self.exit_code == UNKNOWN_EXIT_CODE else str(self.exit_code)

    def __str__(self) -> str:
        return f"{self.reason or 'terminated'}, exit code {self.code}"


class ContainerState(ApiValue, frozen=True):
    waiting: Waiting | None = None
    running: Running | None = None
    terminated: Terminated | None = None


class ContainerStatus(Value, frozen=True):
    name: str
    ready: bool
    started: bool
    restarts: int
    state: ContainerState
    previous: Terminated | None

    @property
    def last_end(self) -> Terminated | None:
        return self.state.terminated or self.previous


class Pod(Object, frozen=True):
    KIND = "Pod"

    resources: PodResources
    demand: Demand
    constraints: Constraints
    node_name: str = ""
    phase: str = ""
    reason: str = ""
    message: str = ""
    conditions: tuple[Condition, ...] = ()
    statuses: tuple[ContainerStatus, ...] = ()
    init_statuses: tuple[ContainerStatus, ...] = ()
    readiness_gates: tuple[str, ...] = ()
    started: datetime | None = None
    grace_seconds: int | None = None
    ip: str = ""
    nominated_node: str = ""
    recorded_qos: str = ""
    resize: str = ""
    """The state of an in-place resize as Kubernetes before 1.33 reports it; later ones use conditions."""
    mirror_uid: str | None = None
    """Set for a static pod: the uid that its kubelet knows it by."""

    @property
    def has_status(self) -> bool:
        """A manifest has none, and neither has a pod that a tool such as kubectl-neat has cleaned."""
        return bool(self.phase or self.conditions or self.statuses)

    @property
    def finished(self) -> bool:
        return self.phase in FINISHED

    @property
    def live(self) -> bool:
        """Whether it counts as a replica."""
        return not self.finished and not self.deleted

    @property
    def waits_for_node(self) -> bool:
        return not self.node_name and not self.finished

    @property
    def ready(self) -> bool:
        condition = find_condition(self.conditions, "Ready")
        return condition is not None and condition.status == "True"

    @property
    def is_static(self) -> bool:
        return self.mirror_uid is not None or (self.owner is not None and self.owner.kind == "Node")

    @property
    def tied_to_node(self) -> bool:
        """DaemonSet and static pods exist because their node does."""
        return (self.owner is not None and self.owner.kind == "DaemonSet") or self.is_static

    @property
    def all_statuses(self) -> tuple[ContainerStatus, ...]:
        return self.init_statuses + self.statuses

    @property
    def qos(self) -> str:
        return self.recorded_qos or _qos(self.resources)

    def status_of(self, container: str) -> ContainerStatus | None:
        return next((status for status in self.all_statuses if status.name == container), None)

    def condition(self, type_: str) -> Condition | None:
        return find_condition(self.conditions, type_)

    def past_times(self) -> Iterable[datetime | None]:
        times = [self.created, self.started]
        for condition in self.conditions:
            times.append(condition.last_transition_time)
        for status in self.init_statuses + self.statuses:
            if status.state.running:
                times.append(status.state.running.started_at)
            elif end := status.last_end:
                times.append(end.finished_at)
        return times


def _qos(spec: PodResources) -> str:
    pairs = [(c.requests, c.limits) for c in spec.containers + spec.init_containers]
    if spec.pod_requests or spec.pod_limits:
        pairs = [(spec.pod_requests, spec.pod_limits)]
    sizes = [(r.get(name, ZERO).nanos, l.get(name, ZERO).nanos) for r, l in pairs for name in (CPU, MEMORY)]  # noqa: E741
    if not any(request > 0 or limit > 0 for request, limit in sizes):
        return "BestEffort"
    return "Guaranteed" if all(0 < limit == request for request, limit in sizes) else "Burstable"


def container_called(name: str, is_init: bool = False) -> str:
    noun = "init container" if is_init else "container"
    return f"{'an' if is_init else 'a'} {noun}" if name.startswith(UNNAMED) else f"{noun} {name}"
