"""The number of replicas that one metric asks for."""

import math
from collections.abc import Sequence

from analyzer.kubernetes.autoscaling import samples
from analyzer.kubernetes.autoscaling.samples import MetricError, Sample, State
from analyzer.kubernetes.autoscaling.status import MetricStatus, is_division_by_zero, level, metric_status, target_type
from analyzer.kubernetes.autoscaling.target import Target
from analyzer.model.base import Value
from analyzer.model.hpa import METRIC_TYPES, Hpa, Metric, ScalingRules
from analyzer.model.pod import UNNAMED
from analyzer.model.quantity import NANO, Quantity
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, number

DIVIDED_BY_ZERO = "at zero replicas the recorded average is a division by zero"
_DEFAULT_TOLERANCE = 0.1
_ADAPTERS = {"Pods": "custom", "Object": "custom", "External": "external"}


class Proposal(Value, frozen=True, kw_only=True):
    metric: MetricStatus
    source: str
    """Where the current value comes from."""
    ratio: float | None
    replicas: int | None
    """None for a metric that failed."""
    explanation: str
    failure_reason: str | None = None


class Tolerance(Value, frozen=True):
    down: float
    up: float

    @classmethod
    def of(cls, hpa: Hpa) -> "Tolerance":
        rules = (hpa.behavior.scale_down, hpa.behavior.scale_up) if hpa.behavior else (None, None)
        return cls(*map(_tolerance, rules))

    def holds(self, ratio: float) -> bool:
        return 1.0 - self.down <= ratio <= 1.0 + self.up

    def __str__(self) -> str:
        return f"the tolerance ({number(1 - self.down, 3)} to {number(1 + self.up, 3)})"


def _tolerance(rules: ScalingRules | None) -> float:
    if rules is None or rules.tolerance is None or rules.tolerance.masked:
        return _DEFAULT_TOLERANCE
    nanos = rules.tolerance.nanos
    return nanos * 1e-9 if nanos % 10**6 else rules.tolerance.milli * 1e-3


class _Estimate(Value, frozen=True):
    """What every type of metric comes down to. One rule then says whether it is acted on."""

    ratio: float
    replicas: float
    working: str
    """How the replicas follow from the ratio, in words."""
    cautious_ratio: float | None = None
    """The ratio under the `assumption`, where some pods could not be measured."""
    assumption: str = ""


class Calculator:
    """Proposals for the metrics of one autoscaler."""

    def __init__(self, snapshot: Snapshot, hpa: Hpa, target: Target, replicas: int) -> None:
        self._snapshot = snapshot
        self._hpa = hpa
        self._target = target
        self._replicas = replicas
        self._tolerance = Tolerance.of(hpa)

    def propose(self, metric: Metric) -> Proposal:
        try:
            return self._propose(metric)
        except MetricError as error:
            known = metric.id.type in METRIC_TYPES
            return Proposal(
                metric=metric_status(metric, None),
                source="none",
                ratio=None,
                replicas=None,
                explanation=str(error),
                failure_reason=f"FailedGet{metric.id.type}Metric" if known else "InvalidMetricSourceType",
            )

    def _propose(self, metric: Metric) -> Proposal:
        kind = target_type(metric)
        goal, current = level(metric, kind), level(self._hpa.reading(metric), kind)
        if goal is None or goal.nanos <= 0:
            raise MetricError("it has no usable target" if metric.id.type in METRIC_TYPES else "its type is unknown")
        of_requests = kind == "Utilization"
        snapshot, target, replicas = self._snapshot, self._target, self._replicas
        found = samples.from_pod_metrics(snapshot, target, metric.id, of_requests) if metric.id.is_resource else []
        if found:
            measured = [sample for sample in found if sample.state is State.MEASURED]
            current = Quantity(_mean(measured, of_requests) * (NANO if of_requests else 10**6))
        if current is None:
            raise MetricError(self._likely_cause(metric, of_requests))
        wanted, value = (goal.value, current.value) if of_requests else (goal.milli, current.milli)
        ratio = value / wanted
        if metric.id.type not in ("Object", "External"):
            pods = found or samples.from_status(snapshot, target, metric.id, value, of_requests)
            replicas, explanation = self._settle(_over_pods(pods, ratio, wanted, of_requests), replicas)
        elif kind == "AverageValue":
            replicas = max(1, target.status_replicas or 0)
            working = f"{number(value * replicas / 1000, 3)} in all, at {number(wanted / 1000, 3)} a pod"
            replicas, explanation = self._settle(_Estimate(ratio, value * replicas / wanted, working), replicas)
        elif replicas:
            ready = replicas if target.pods is None else sum(p.phase == "Running" and p.ready for p in target.pods)
            replicas, explanation = self._settle(_times_ready(ratio, ready), replicas)
        else:
            replicas = math.ceil(ratio)
            explanation = f"from zero replicas the ratio itself, {number(ratio, 3)}, is rounded up"
        return Proposal(
            metric=metric_status(metric, current),
            source="pod metrics" if found else "the HPA's status",
            ratio=round(ratio, 4),
            replicas=replicas,
            explanation=explanation,
        )

    def _settle(self, estimate: _Estimate, present: int) -> tuple[int, str]:
        """The replicas to propose, and why."""
        ratio, replicas = estimate.ratio, math.ceil(estimate.replicas)
        subject, is_contradictory = f"the ratio {number(ratio, 3)}", False
        if (cautious := estimate.cautious_ratio) is not None:
            subject = f"the ratio is {number(ratio, 3)}; {estimate.assumption} makes it {number(cautious, 3)}, which"
            directions = (ratio - 1, cautious - 1, replicas - present)
            ratio, is_contradictory = cautious, min(directions) < 0 < max(directions)
        if self._tolerance.holds(ratio):
            return present, f"{subject} is within {self._tolerance}: no change"
        if is_contradictory:
            return present, f"{subject} would reverse the scaling direction: no change"
        return replicas, f"{subject} is outside {self._tolerance}; {estimate.working}, rounded up, is {replicas}"

    def _likely_cause(self, metric: Metric, of_requests: bool) -> str:
        if is_division_by_zero(self._hpa.reading(metric)):
            return DIVIDED_BY_ZERO
        template = self._target.template
        pods = self._target.pods or ([template] if template else [])
        container = metric.id.container
        if container and pods and not any(c.name == container for pod in pods for c in pod.resources.running):
            return f"the pods have no container {container}"
        if of_requests:
            samples.requests(pods, metric.id)
        active = self._hpa.condition("ScalingActive")
        if active and not active.holds and active.reason == f"FailedGet{metric.id.type}Metric" and active.message:
            return f"the controller said: {active.message}"
        if metric.id.type in _ADAPTERS and not metric.id.name.startswith(UNNAMED):
            return f"it has no reading: the {_ADAPTERS[metric.id.type]} metrics adapter may be down, or lack the metric"
        request = "" if pods or not of_requests else ", a container may lack a request"
        return f"it has no reading: metrics-server may be down{request}, or no pod is ready"


def _times_ready(ratio: float, pods: int) -> _Estimate:
    return _Estimate(ratio, ratio * pods, f"times {counted(pods, 'ready pod')}")


def _over_pods(found: Sequence[Sample], ratio: float, goal: int, of_requests: bool) -> _Estimate:
    """Pods that cannot be measured are assumed to work against the change, so that it is not overdone."""
    measured = [sample for sample in found if sample.state is State.MEASURED]
    ready = sum(sample.pods for sample in measured)
    if ratio < 1:
        busy = max(100, goal) if of_requests else 100 * goal  # in percent of a pod's weight
        assumed = [Sample(s.state, s.weight, s.weight * busy // 100) for s in found if s.state is State.UNMEASURED]
    else:
        assumed = [sample for sample in found if sample.state is not State.MEASURED]
    if not assumed or ratio == 1:
        return _times_ready(ratio, ready)
    cautious, pods = _mean(measured + assumed, of_requests) / goal, ready + len(assumed)
    usage = "fully used" if ratio < 1 else "idle"
    assumption = f"counting {counted(len(assumed), 'pod')} unready or without metrics as {usage}"
    return _Estimate(ratio, cautious * pods, f"times {counted(pods, 'pod')}", cautious, assumption)


def _mean(found: Sequence[Sample], of_requests: bool) -> int:
    """The controller drops the fraction before it takes the ratio."""
    weight = sum(sample.weight for sample in found)
    if weight <= 0:
        raise MetricError("the pods' requests add up to zero")
    return sum(sample.usage for sample in found) * (100 if of_requests else 1) // weight
