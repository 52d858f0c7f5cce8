"""Autoscalers: `why hpa`, and their table in a report."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from analyzer.features.common import view as common
from analyzer.features.common.view import NUMBER, TEXT
from analyzer.features.why.autoscalers import HpaExplanations
from analyzer.kubernetes.autoscaling.decision import VALID, HpaDecision
from analyzer.kubernetes.autoscaling.limits import TOO_MANY
from analyzer.kubernetes.autoscaling.status import MetricStatus, RecordedCondition
from analyzer.model.base import Ref
from analyzer.model.hpa import WELL, Hpa
from analyzer.render.document import (
    Badge,
    Block,
    Bullets,
    Column,
    Document,
    Fact,
    Facts,
    Note,
    Reading,
    Readings,
    Row,
    Section,
    Span,
    Table,
    Tone,
)

_MOST, _MOST_DETAILED = 50, 400


def why_hpa_view(result: HpaExplanations, detailed: bool) -> Document:
    blocks: list[Block] = [] if result.hpas or result.caveats else [Note("No HPA matches.")]
    if detailed and len(result.hpas) > 1:
        blocks += autoscaler_table(result.hpas, detailed)
    else:
        blocks += [Section(_anchor(hpa), f"{hpa.namespace}/{hpa.name}", list(_explanation(hpa))) for hpa in result.hpas]
    return common.document("Why this many replicas", result, blocks)


def autoscaler_table(
    hpas: Sequence[HpaDecision],
    detailed: bool,
    most: int | None = None,
    findings: Callable[[Ref], Iterable[Block]] | None = None,
) -> list[Block]:
    ordered = sorted(hpas, key=lambda hpa: (Tone.ERROR, Tone.WARNING, Tone.PLAIN).index(_tone(hpa)))
    shown, rest = common.first(
        ordered, most or (_MOST_DETAILED if detailed else _MOST), "autoscalers, the worst", "kubesnap get hpa -A"
    )
    columns = [Column("Autoscaler"), Column("Replicas (min-max)"), Column("Desired", NUMBER)]
    columns += [Column("Current / target", TEXT), Column("State", TEXT)]
    rows = [
        Row(
            [f"{hpa.namespace}/{hpa.name}", _span(hpa), hpa.desired_replicas, _readings(hpa.metrics), _state(hpa)],
            _anchor(hpa),
            [*(findings(_ref(hpa)) if findings else ()), *_explanation(hpa)] if detailed else (),
            matters=_tone(hpa) is not Tone.PLAIN,
        )
        for hpa in shown
    ]
    return [Table(columns, rows), *rest]


def _ref(hpa: HpaDecision) -> Ref:
    return Ref(Hpa.KIND, hpa.namespace, hpa.name)


def _anchor(hpa: HpaDecision) -> str:
    return common.anchor(_ref(hpa))


def _span(hpa: HpaDecision) -> Span:
    return Span(hpa.current_replicas, hpa.min_replicas, hpa.max_replicas)


def _readings(metrics: Sequence[MetricStatus]) -> Readings:
    return Readings(
        [
            Reading(
                m.label,
                m.current_text,
                m.target_text,
                m.current / m.target if m.current is not None and m.target else None,
            )
            for m in metrics
        ]
    )


def _tone(hpa: HpaDecision) -> Tone:
    if any(c.status == "False" and c.reason.startswith(("Failed", "Invalid", "Ambiguous")) for c in hpa.conditions):
        return Tone.ERROR
    if _is_off(hpa):
        return Tone.PLAIN
    held = hpa.limited_reason == TOO_MANY or any(c.reason == TOO_MANY and c.status == "True" for c in hpa.conditions)
    is_pinned = hpa.min_replicas == hpa.max_replicas
    return Tone.WARNING if (held and not is_pinned) or hpa.active_reason != VALID else Tone.PLAIN


def _state(hpa: HpaDecision) -> Badge:
    odd = [f"{c.type}={c.status} ({c.reason})" for c in hpa.conditions if _is_odd(c, hpa)]
    return Badge("; ".join((hpa.summary, *odd)), _tone(hpa))


def _is_odd(condition: RecordedCondition, hpa: HpaDecision) -> bool:
    is_left_over = condition.type == "ScalingLimited" and _is_off(hpa)
    return condition.type != "ScaledToZero" and not is_left_over and condition.status != WELL.get(condition.type)


def _is_off(hpa: HpaDecision) -> bool:
    return hpa.active_reason == "ScalingDisabled"


def _explanation(hpa: HpaDecision) -> Iterator[Block]:
    computed = "no decision" if hpa.computed_replicas is None else str(hpa.computed_replicas)
    yield Facts(
        [
            Fact("Target", hpa.target),
            Fact("Replicas", _span(hpa)),
            Fact("Metrics", _readings([each.metric for each in hpa.proposals] or hpa.metrics)),
            Fact("Computed", Badge(computed, _tone(hpa)), hpa.summary),
            Fact("Recorded", hpa.desired_replicas, "desired, in the HPA's status"),
        ]
    )
    yield Bullets(hpa.steps, numbered=True)
    if hpa.conditions:
        columns = [Column("Condition"), Column("Status"), Column("Reason"), Column("Message", TEXT)]
        yield Table(columns, [Row([c.type, c.status, c.reason, c.message]) for c in hpa.conditions])
