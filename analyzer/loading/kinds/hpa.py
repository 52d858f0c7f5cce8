"""Horizontal pod autoscalers in autoscaling/v1, v2beta1, v2beta2 and v2."""

import re
from typing import TypeVar

import msgspec
from msgspec import field

from analyzer.loading.kinds.common import HPA_ANNOTATION, ApiObject, Context, WrittenQuantity, optional_quantity
from analyzer.model import hpa as model
from analyzer.model.base import ApiValue, Condition, Int, Time
from analyzer.model.selector import Selector

_T = TypeVar("_T")
_CPU = model.MetricId("Resource", "cpu")
_DEFAULT_UTILIZATION = 80


class Reference(ApiValue, frozen=True):
    kind: str
    name: str
    api_version: str = ""


class Target(ApiValue, frozen=True):
    """A target or a reading. In the older versions, the object that an Object metric is about."""

    type: str = ""
    value: WrittenQuantity | None = None
    average_value: WrittenQuantity | None = None
    average_utilization: Int | None = None
    kind: str = ""
    name: str = ""


class MetricName(ApiValue, frozen=True):
    name: str = ""
    selector: Selector | None = None


class MetricSource(ApiValue, frozen=True):
    name: str = ""
    container: str = ""
    metric: MetricName | None = None
    described_object: Target | None = None
    target: Target | None = None
    current: Target | None = None
    # v2beta1, and the annotations of v1:
    metric_name: str = ""
    selector: Selector | None = None
    metric_selector: Selector | None = None
    target_value: WrittenQuantity | None = None
    target_average_value: WrittenQuantity | None = None
    target_average_utilization: Int | None = None
    current_value: WrittenQuantity | None = None
    current_average_value: WrittenQuantity | None = None
    current_average_utilization: Int | None = None
    average_value: WrittenQuantity | None = None

    def to_model(self, type_: str) -> model.Metric:
        metric = self.metric or MetricName(self.metric_name or self.name, self.selector or self.metric_selector)
        described = (self.described_object or self.target or Target()) if type_ == "Object" else None
        identity = model.MetricId(
            type_,
            metric.name,
            self.container,
            f"{described.kind}/{described.name}" if described else "",
            str(metric.selector or ""),
        )
        amounts = self.current or (None if self.metric_name else self.target) or self._flat_amounts()
        return model.Metric(
            identity,
            amounts.type,
            optional_quantity(amounts.value),
            optional_quantity(amounts.average_value),
            amounts.average_utilization,
        )

    def _flat_amounts(self) -> Target:
        value = _first(self.target_value, self.current_value)
        average = _first(self.target_average_value, self.current_average_value, self.average_value)
        utilization = _first(self.target_average_utilization, self.current_average_utilization)
        if utilization is not None:
            type_ = "Utilization"
        elif average is not None:
            type_ = "AverageValue"
        else:
            type_ = "Value"
        return Target(type_, value, average, utilization)


class Metric(ApiValue, frozen=True):
    type: str = ""
    resource: MetricSource | None = None
    container_resource: MetricSource | None = None
    pods: MetricSource | None = None
    object: MetricSource | None = None
    external: MetricSource | None = None

    def to_model(self, is_reading: bool = False) -> model.Metric:
        listed = (self.resource, self.container_resource, self.pods, self.object, self.external)
        sources = {type_: source for type_, source in zip(model.METRIC_TYPES, listed, strict=True) if source}
        # kubectl goes by a reading's block, whatever type it declares.
        goes_by_block = not self.type or (is_reading and self.type not in sources)
        type_ = next(iter(sources), self.type) if goes_by_block else self.type
        return (
            sources[type_].to_model(type_) if type_ in sources else model.Metric(model.MetricId(type_), is_blank=True)
        )


class ScalingRules(ApiValue, frozen=True):
    stabilization_window_seconds: Int | None = None
    select_policy: str | None = None
    policies: tuple[model.ScalingPolicy, ...] | None = None
    tolerance: WrittenQuantity | None = None

    def to_model(self) -> model.ScalingRules:
        return model.ScalingRules(
            self.stabilization_window_seconds,
            self.select_policy,
            self.policies or (),
            optional_quantity(self.tolerance),
        )


class Behavior(ApiValue, frozen=True):
    scale_up: ScalingRules | None = None
    scale_down: ScalingRules | None = None

    def to_model(self) -> model.Behavior:
        return model.Behavior(*(rules.to_model() if rules else None for rules in (self.scale_up, self.scale_down)))


class HpaSpec(ApiValue, frozen=True):
    scale_target_ref: Reference
    max_replicas: Int
    min_replicas: Int | None = None
    metrics: tuple[Metric, ...] = ()
    behavior: Behavior | None = None
    cpu_target: Int | None = field(default=None, name="targetCPUUtilizationPercentage")


class HpaStatus(ApiValue, frozen=True):
    current_replicas: Int | None = None
    desired_replicas: Int | None = None
    current_metrics: tuple[Metric, ...] | None = None
    conditions: tuple[Condition, ...] | None = None
    last_scale_time: Time | None = None
    cpu_reading: Int | None = field(default=None, name="currentCPUUtilizationPercentage")


class HorizontalPodAutoscaler(ApiObject, frozen=True, kw_only=True):
    spec: HpaSpec
    status: HpaStatus = HpaStatus()

    def to_model(self, context: Context) -> model.Hpa:
        spec, status, notes = self.spec, self.status, self.metadata.annotations
        behavior = spec.behavior or _annotation(context, "behavior", _camel_keys(notes.behavior), Behavior)
        conditions = status.conditions or _annotation(context, "conditions", notes.conditions, tuple[Condition, ...])
        hpa = model.Hpa(
            **context.object_fields(self.metadata),
            target_kind=spec.scale_target_ref.kind,
            target_name=spec.scale_target_ref.name,
            target_group=spec.scale_target_ref.api_version.rpartition("/")[0],
            max_replicas=spec.max_replicas,
            min_replicas=spec.min_replicas,
            metrics=self._metrics(context),
            behavior=behavior.to_model() if behavior else None,
            current_replicas=status.current_replicas,
            desired_replicas=status.desired_replicas,
            readings=self._readings(context),
            conditions=conditions or (),
            last_scaled=status.last_scale_time,
        )
        _warn_of_faults(hpa, context)
        return hpa

    def _metrics(self, context: Context) -> tuple[model.Metric, ...]:
        noted = self.metadata.annotations.metrics
        written = self.spec.metrics or _annotation(context, "metrics", noted, tuple[Metric, ...]) or ()
        metrics = tuple(metric.to_model() for metric in written)
        cpu_target = None if self.spec.metrics else self.spec.cpu_target
        if cpu_target is None and not metrics and self.api_version == "autoscaling/v1":
            cpu_target = _DEFAULT_UTILIZATION
        return metrics if cpu_target is None else (*metrics, model.Metric(_CPU, "Utilization", utilization=cpu_target))

    def _readings(self, context: Context) -> tuple[model.Metric, ...]:
        noted = self.metadata.annotations.current_metrics
        written = self.status.current_metrics or _annotation(context, "current-metrics", noted, tuple[Metric, ...])
        if written:
            return tuple(metric.to_model(is_reading=True) for metric in written)
        return () if self.status.cpu_reading is None else (model.Metric(_CPU, utilization=self.status.cpu_reading),)


def _annotation(context: Context, name: str, json: str, type_: type[_T]) -> _T | None:
    if not json or json == "null":
        return None
    try:
        return msgspec.json.decode(json, type=type_)
    except (msgspec.DecodeError, RecursionError) as error:
        context.warn(("metadata", "annotations", HPA_ANNOTATION + name), f"cannot be read, and is ignored: {error}")
        return None


def _camel_keys(json: str) -> str:
    """The behavior annotation has Go's field names."""
    return re.sub(r'"[A-Z](?=\w*"\s*:)', lambda start: start[0].lower(), json)


def _warn_of_faults(hpa: model.Hpa, context: Context) -> None:
    if hpa.max_replicas < max(1, hpa.minimum):
        context.warn(("spec", "maxReplicas"), f"{hpa.max_replicas} is below the minimum of {max(1, hpa.minimum)}")
    for index, metric in enumerate(hpa.metrics):
        path = ("spec", "metrics", index)
        if metric.id.type not in model.METRIC_TYPES:
            known = ", ".join(model.METRIC_TYPES)
            context.warn((*path, "type"), f'"{metric.id.type}" is not a metric type (expected one of {known})')
        elif not metric.id.name:
            context.warn(path, f"names no {metric.id.type} metric")
        elif (metric.value, metric.average_value, metric.utilization) == (None, None, None):
            context.warn(path, "has no target")


def _first(*values: _T | None) -> _T | None:
    return next((value for value in values if value is not None), None)
