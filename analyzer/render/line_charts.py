"""Where the lines of a chart go, in a box of 100 by 100."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby, pairwise

from analyzer.model.base import Value
from analyzer.model.resources import in_bytes
from analyzer.model.words import amount, timestamp
from analyzer.render import document as doc

_TIME_TICKS = 5
_NARROWEST_INCIDENT = 2


class Plot(Value, frozen=True):
    paths: list[tuple[doc.Line, str]]
    gaps: list[tuple[str, str]]
    """The left edge and the width of each."""
    incidents: list[tuple[str, str]]
    amounts: list[str]
    """The ticks from the top down. They are evenly spaced, as are those of the times."""
    times: list[str]
    grid: str
    description: str


def plot(charts: doc.LineCharts, chart: doc.LineChart) -> Plot:
    lines = [line for line in chart.lines if any(value is not None for value in line.values)]
    top = _top(chart.resource, max((value or 0 for line in lines for value in line.values), default=0))
    first, last = charts.times[0], charts.times[-1]
    places = [_place(time, first, last) for time in charts.times]
    edges = [0.0, *((left + right) / 2 for left, right in pairwise(places)), 100.0]
    gaps = [(f"{edges[n]:.1f}", f"{edges[n + 1] - edges[n]:.1f}") for n, is_gap in enumerate(charts.gaps) if is_gap]
    times = _time_ticks(first, last)
    verticals = (f"M{100 * step / (len(times) - 1):.0f} 0V104" for step in range(len(times)) if times[1:])
    return Plot(
        [(line, _path(places, line.values, top)) for line in lines],
        gaps,
        list(
            dict.fromkeys(
                _band(_place(start, first, last), _place(end, first, last)) for start, end in charts.incidents
            )
        ),
        [amount(chart.resource, value) for value in (top, top // 2, 0)],
        times,
        "M0 0H100M0 50H100" + "".join(verticals),
        "; ".join(_range(chart.resource, line) for line in lines),
    )


def _top(resource: str, highest: int) -> int:
    """A round number whose half is round too."""
    unit = 1024 ** int(math.log(max(highest, 2) / 2, 1024)) if in_bytes(resource) else 1
    half = max(highest / 2 / unit, 1)
    decade: int = 10 ** int(math.log10(half))
    step = decade // 2 if decade > 1 and half < 3 * decade else decade
    return 2 * math.ceil(half / step) * step * unit


def _time_ticks(first: datetime, last: datetime) -> list[str]:
    """Fewer where two would read the same."""
    for count in (_TIME_TICKS, 3, 2):
        labels = [_label(first + (last - first) * step / (count - 1), last - first) for step in range(count)]
        if len(set(labels)) == count:
            return labels
    return labels[:1]


def _band(left: float, right: float) -> tuple[str, str]:
    width = max(right - left, _NARROWEST_INCIDENT)
    return f"{min(left, 100 - width):.1f}", f"{width:.1f}"


def _place(time: datetime, first: datetime, last: datetime) -> float:
    return min(max(100 * (time - first) / (last - first), 0), 100) if last > first else 50


def _path(places: Sequence[float], values: Sequence[int | None], top: int) -> str:
    """A lone point is a line of no length, which its round ends show as a dot."""
    parts = []
    for is_known, run in groupby(zip(places, values, strict=True), key=lambda point: point[1] is not None):
        if is_known:
            points = [f"{x:.1f} {100 - 100 * (value or 0) / top:.1f}" for x, value in run]
            parts.append(f"M{'L'.join(points if len(points) > 1 else points * 2)}")
    return "".join(parts)


def _label(time: datetime, span: timedelta) -> str:
    written = timestamp(time)
    day, minute = written[5:10], written[11:16]
    if span >= timedelta(days=_TIME_TICKS):
        return day
    return minute if span < timedelta(days=1) else f"{day} {minute}"


def _range(resource: str, line: doc.Line) -> str:
    known = [value for value in line.values if value is not None]
    return f"{line.label} from {amount(resource, min(known))} to {amount(resource, max(known))}"
