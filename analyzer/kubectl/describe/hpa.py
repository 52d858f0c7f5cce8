"""`describe hpa`, and the TARGETS of `get hpa`. Like kubectl, both pair status with spec by position."""

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, UNKNOWN, UNSET, EventIndex, Lines, go_quoted
from analyzer.model.fields import Fields
from analyzer.model.hpa import METRIC_TYPES, Hpa, Metric, ScalingRules
from analyzer.model.quantity import Quantity
from analyzer.model.snapshot import Snapshot

_V1_ANNOTATIONS = {
    f"autoscaling.alpha.kubernetes.io/{n}" for n in ("metrics", "current-metrics", "conditions", "behavior")
}
_TARGETS_SHOWN = 2


def describe_hpa(snapshot: Snapshot, hpa: Hpa, events: EventIndex | None) -> str:
    return common.finish(_lines(snapshot, hpa), snapshot, events.about(hpa, hpa.uid, hpa.KIND) if events else None)


def mispaired(hpa: Hpa) -> bool:
    """Whether going by position shows some reading beside another metric's target."""
    pairs = zip(hpa.metrics, hpa.readings, strict=False)
    return any(reading.id.name and reading.id != metric.id for metric, reading in pairs)


def targets_cell(hpa: Hpa) -> str:
    cells = [_target_cell(metric, reading) for metric, reading in _paired(hpa)]
    more = f" + {len(cells) - _TARGETS_SHOWN} more..." if len(cells) > _TARGETS_SHOWN else ""
    return ", ".join(cells[:_TARGETS_SHOWN]) + more or NONE


def _paired(hpa: Hpa) -> list[tuple[Metric, Metric | None]]:
    readings = [*hpa.readings, *[None] * len(hpa.metrics)]
    return [
        (metric, reading if reading and not reading.is_blank and reading.id.type == metric.id.type else None)
        for metric, reading in zip(hpa.metrics, readings, strict=False)
    ]


def _lines(snapshot: Snapshot, hpa: Hpa) -> Lines:
    notes = Fields.of(snapshot, hpa)["metadata"]["annotations"].mapping
    yield f"Name:\t{hpa.name}"
    yield f"Namespace:\t{hpa.namespace}"
    yield from common.labels("Labels", hpa.labels)
    yield from common.annotations({key: value for key, value in notes.items() if key not in _V1_ANNOTATIONS})
    yield f"CreationTimestamp:\t{common.date(hpa.created)}"
    yield f"Reference:\t{hpa.reference}"
    yield "Metrics:\t( current / target )"
    yield from (f"  {_metric_line(metric, reading)}" for metric, reading in _paired(hpa))
    yield f"Min replicas:\t{UNSET if hpa.min_replicas is None else hpa.min_replicas}"
    yield f"Max replicas:\t{hpa.max_replicas}"
    if hpa.behavior:
        yield "Behavior:"
        yield from _rules("Scale Up", hpa.behavior.scale_up)
        yield from _rules("Scale Down", hpa.behavior.scale_down)
    yield f"{hpa.target_kind} pods:\t{hpa.current_replicas or 0} current / {hpa.desired_replicas or 0} desired"
    if hpa.conditions:
        yield "Conditions:"
        yield "  Type\tStatus\tReason\tMessage"
        yield "  ----\t------\t------\t-------"
        yield from (f"  {each.type}\t{each.status}\t{each.reason}\t{each.message}" for each in hpa.conditions)


def _metric_line(metric: Metric, reading: Metric | None) -> str:
    name, type_ = metric.id.name, metric.id.type
    if type_ not in METRIC_TYPES:
        return f"<unknown metric type {go_quoted(type_)}>"
    if metric.id.is_resource:
        title = f"resource {name}" + (f' of container "{metric.id.container}"' if type_ != "Resource" else "")
        if metric.average_value is not None:
            return f"{title} on pods:\t{' / '.join(_averages(metric, reading))}"
        current, target = _utilizations(metric, reading)
        current += f" ({_quantity(reading.average_value)})" if reading and current != UNKNOWN else ""
        return f"{title} on pods  (as a percentage of request):\t{current} / {target}"
    if type_ == "Pods":
        return f"{go_quoted(name)} on pods:\t{' / '.join(_averages(metric, reading))}"
    title = f'"{name}" on {metric.id.described}' if type_ == "Object" else go_quoted(name)
    if metric.target_type == "AverageValue" if type_ == "Object" else metric.average_value is not None:
        reading = None if type_ == "External" and reading and reading.average_value is None else reading
        return f"{title} (target average value):\t{' / '.join(_averages(metric, reading))}"
    return f"{title} (target value):\t{' / '.join(_values(metric, reading))}"


def _target_cell(metric: Metric, reading: Metric | None) -> str:
    if metric.id.type not in METRIC_TYPES:
        return "<unknown type>"
    if metric.id.is_resource:
        pair = _utilizations(metric, reading) if metric.average_value is None else _averages(metric, reading)
        return f"{metric.id.name}: {'/'.join(pair)}"
    if metric.id.type == "Pods":
        return "/".join(_averages(metric, reading))
    if metric.average_value is None:
        return "/".join(_values(metric, reading))
    return "/".join(_averages(metric, reading if reading and reading.average_value is not None else None)) + " (avg)"


def _averages(metric: Metric, reading: Metric | None) -> tuple[str, str]:
    return _quantity(reading.average_value) if reading else UNKNOWN, _quantity(metric.average_value)


def _values(metric: Metric, reading: Metric | None) -> tuple[str, str]:
    return _quantity(reading.value) if reading else UNKNOWN, _quantity(metric.value)


def _utilizations(metric: Metric, reading: Metric | None) -> tuple[str, str]:
    current = UNKNOWN if reading is None or reading.utilization is None else f"{reading.utilization}%"
    return current, "<auto>" if metric.utilization is None else f"{metric.utilization}%"


def _quantity(quantity: Quantity | None) -> str:
    return "<nil>" if quantity is None else str(quantity)


def _rules(title: str, rules: ScalingRules | None) -> Lines:
    if rules is None:
        return
    yield f"  {title}:"
    if rules.window_seconds is not None:
        yield f"    Stabilization Window: {rules.window_seconds} seconds"
    if rules.policies:
        yield f"    Select Policy: {'Max' if rules.select_policy is None else rules.select_policy}"
        yield "    Policies:"
        yield from (
            f"      - Type: {p.type}\tValue: {p.value}\tPeriod: {p.period_seconds} seconds" for p in rules.policies
        )
