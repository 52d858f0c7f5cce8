"""Where the parts of a picture go, in percent of its width, so that templates do no arithmetic."""

import math
from collections import Counter
from datetime import datetime

from analyzer.model.base import Value
from analyzer.model.words import timestamp
from analyzer.render import document as doc

_MOST_LANES = 12
_TICKS = 4
_MOST_NAMED_TILES, _NAMED_IN_GROUP = 60, 4


def _at(share: float) -> str:
    return f"{max(0.0, min(100.0, 100 * share)):.1f}".removesuffix(".0") + "%"


class Bar(Value, frozen=True):
    """The part up to the line, the line, and the part beyond it."""

    within: str
    line: str
    beyond: str | None


def bar(percent: float, scale: float = 0) -> Bar:
    """On a scale from 0 to `scale` percent; without one the bar takes the scale that it needs."""
    scale = scale or max(100, percent)
    return Bar(
        _at(min(percent, 100) / scale), _at(100 / scale), _at((percent - 100) / scale) if percent > 100 else None
    )


def gauge_scale(gauges: doc.Gauges) -> float:
    """One for all, with room past the line so that it reads as a line and not as the end."""
    return max(110, *(1.03 * (amount.percent or 0) for gauge in gauges.gauges for _, amount in gauge.bars))


def reading_bar(reading: doc.Reading) -> Bar:
    """The target is in the middle."""
    return bar(min(100 * (reading.ratio or 0), 200), 200)


def span_position(span: doc.Span) -> str:
    return _at(((span.value or 0) - span.low) / (span.high - span.low) if span.high > span.low else 1)


def fill_level(cell: doc.MapCell) -> str:
    return "none" if cell.percent is None else str(min(10, max(0, math.ceil(cell.percent / 10 - 0.001))))


def heat(cell: doc.MapCell) -> str:
    percent = cell.percent or 0
    if percent >= 90:
        return "hot"
    return "warm" if percent >= 70 else "cool"


def tiles(chart: doc.NodeMap) -> list[tuple[str, list[doc.MapCell], list[doc.MapCell]]]:
    """Each group's named tiles, and its small ones: a large cluster has room only for the names of the worst."""
    if sum(len(nodes) for _, nodes in chart.groups) <= _MOST_NAMED_TILES:
        return [(name, list(nodes), []) for name, nodes in chart.groups]
    groups = []
    for name, nodes in chart.groups:
        worst = sorted(nodes, key=lambda node: (not node.trouble, -(node.percent or 0)))
        groups.append((name, worst[:_NAMED_IN_GROUP], worst[_NAMED_IN_GROUP:]))
    return groups


class Stroke(Value, frozen=True):
    mark: doc.Mark
    start: str
    end: str


class Lanes(Value, frozen=True):
    lanes: list[tuple[str, list[Stroke]]]
    ticks: list[str]
    start: str
    hidden: int


def lanes(chart: doc.TimeChart) -> Lanes:
    """The lanes with the most warnings, over the time in which the warnings fall if older marks would squeeze them."""
    first, last = min(mark.start for mark in chart.marks), max(mark.end for mark in chart.marks)
    onset = min((mark.start for mark in chart.marks if mark.warning), default=last)
    if onset < last and (last - first) > 6 * (last - onset):
        first = min(mark.start for mark in chart.marks if last - mark.start <= 3 * (last - onset))
    marks = [mark for mark in chart.marks if mark.end >= first]
    seconds = (last - first).total_seconds()
    weights = Counter[str]()
    for mark in marks:
        weights[mark.lane] += 10 if mark.warning else 1
    chosen = {lane for lane, _ in weights.most_common(_MOST_LANES)}

    def place(moment: datetime) -> str:
        return _at((moment - first).total_seconds() / seconds if seconds else 0.5)

    strokes: dict[str, list[Stroke]] = {}
    for mark in (mark for mark in marks if mark.lane in chosen):
        strokes.setdefault(mark.lane, []).append(Stroke(mark, place(mark.start), place(mark.end)))
    steps = min(_TICKS, int(seconds))  # labels tell no less than a second apart
    times = [timestamp(first + (last - first) * step / max(steps, 1)) for step in range(steps + 1)]
    ticks = [_tick_label(time, seconds) for time in times]
    return Lanes(list(strokes.items()), ticks, timestamp(first), len(weights) - len(chosen))


def _tick_label(time: str, span_seconds: float) -> str:
    """The part of a timestamp that tells the ticks of such a span apart."""
    if time.endswith(" ago"):
        return time
    date, minute, second = time[:10], time[11:16], time[11:19]
    if span_seconds >= _TICKS * 86_400:
        return date
    if span_seconds >= 86_400:
        return f"{date[5:]} {minute}"
    return minute if span_seconds > 600 else second
