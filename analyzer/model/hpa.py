"""Horizontal pod autoscalers, whichever API version they came in."""

from collections.abc import Iterable
from datetime import datetime

from analyzer.model.base import ApiValue, Condition, Int, Object, Ref, Value, find_condition
from analyzer.model.quantity import Quantity
from analyzer.model.workload import WORKLOAD_KINDS

WELL = {"AbleToScale": "True", "ScalingActive": "True", "ScalingLimited": "False", "ScaledToZero": "False"}
"""The status of each condition when nothing is wrong."""
METRIC_TYPES = ("Resource", "ContainerResource", "Pods", "Object", "External")
_METRIC_FAILURES = ("FailedGet", "FailedCompute", "InvalidMetric")
_KINDS = {kind.lower(): kind for kind in (*WORKLOAD_KINDS, "Rollout", "DeploymentConfig")}


class MetricId(Value, frozen=True):
    """What is measured. It pairs a reading in the status with its metric in the spec."""

    type: str
    name: str = ""
    container: str = ""
    described: str = ""
    """`Kind/name` of the object that an Object metric is about."""
    selector: str = ""

    @property
    def is_resource(self) -> bool:
        return self.type in ("Resource", "ContainerResource")

    def __str__(self) -> str:
        if not self.name:
            return f'metric of type "{self.type}"'
        selector = f"{{{self.selector}}}" if self.selector else ""
        where = f" of container {self.container}" if self.container else ""
        where = f" on {self.described}" if self.described else where
        return f"{self.name}{selector}{where}"


class Metric(Value, frozen=True):
    """A target in the spec, or a reading in the status."""

    id: MetricId
    target_type: str = ""
    value: Quantity | None = None
    average_value: Quantity | None = None
    utilization: int | None = None
    is_blank: bool = False
    """It has a type at most, as the reading of a metric that failed has."""


class ScalingPolicy(ApiValue, frozen=True):
    type: str = ""
    value: Int = 0
    period_seconds: Int = 0


class ScalingRules(Value, frozen=True):
    window_seconds: int | None = None
    select_policy: str | None = None
    policies: tuple[ScalingPolicy, ...] = ()
    tolerance: Quantity | None = None


class Behavior(Value, frozen=True):
    scale_up: ScalingRules | None = None
    scale_down: ScalingRules | None = None


class Hpa(Object, frozen=True):
    KIND = "HorizontalPodAutoscaler"

    target_kind: str
    target_name: str
    max_replicas: int
    min_replicas: int | None = None
    metrics: tuple[Metric, ...] = ()
    behavior: Behavior | None = None
    current_replicas: int | None = None
    desired_replicas: int | None = None
    readings: tuple[Metric, ...] = ()
    conditions: tuple[Condition, ...] = ()
    last_scaled: datetime | None = None
    target_group: str = ""

    @property
    def target(self) -> Ref:
        """The controller also accepts a kind in lower case."""
        return Ref(_KINDS.get(self.target_kind, self.target_kind), self.namespace, self.target_name)

    @property
    def custom_group(self) -> str:
        """The target's API group if it is a custom resource, whose kind may be named like a built-in one."""
        return self.target_group if "." in self.target_group else ""

    @property
    def halt(self) -> Condition | None:
        """The condition that says why it does not scale, unless that is a metric or a target at zero."""
        able, active = self.condition("AbleToScale"), self.condition("ScalingActive")
        # Up to 1.11 a pause after each step was recorded as a backoff.
        if able and able.status == "False" and not able.reason.startswith("Backoff"):
            return able
        if active and active.status == "False" and not self.is_disabled and not self.metric_failure:
            return active
        return None

    @property
    def metric_failure(self) -> Condition | None:
        active = self.condition("ScalingActive")
        return active if active and not active.holds and active.reason.startswith(_METRIC_FAILURES) else None

    @property
    def is_disabled(self) -> bool:
        """The controller found its target at zero, and leaves it there."""
        active = self.condition("ScalingActive")
        return active is not None and active.reason == "ScalingDisabled"

    @property
    def reference(self) -> str:
        """The target as kubectl prints it."""
        return f"{self.target_kind}/{self.target_name}"

    @property
    def minimum(self) -> int:
        return 1 if self.min_replicas is None else self.min_replicas

    def bounded(self, replicas: int) -> int:
        return max(self.minimum, min(replicas, self.max_replicas))

    def condition(self, type_: str) -> Condition | None:
        return find_condition(self.conditions, type_)

    def reading(self, metric: Metric) -> Metric | None:
        """The status entry for a metric of the spec."""
        same = [reading for reading in self.readings if reading.id == metric.id]
        # One metric may be listed twice, with two kinds of target; the readings then come in the same order.
        twins = [other for other in self.metrics if other.id == metric.id]
        position = next((i for i, other in enumerate(twins) if other is metric), 0)
        return same[min(position, len(same) - 1)] if same else None

    def past_times(self) -> Iterable[datetime | None]:
        return (self.created, self.last_scaled, *(condition.last_transition_time for condition in self.conditions))
