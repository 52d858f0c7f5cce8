"""History's figures: charts in a page, and a small line of bars in a table."""

import math
from collections.abc import Iterator, Sequence

from analyzer.document import (
    Amount,
    Badge,
    Block,
    Bullets,
    Cell,
    Column,
    Line,
    LineChart,
    LineCharts,
    Note,
    Row,
    Section,
    Table,
    Tone,
)
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.words import amount, listing, number
from analyzer.reporting.history.results import History, HpaHistory, Levels, Trend
from analyzer.views import common
from analyzer.views.common import NUMBER, TEXT
from analyzer.views.series import minute

_BARS, _GAP = "▁▂▃▄▅▆▇█", "·"
_MOST_BARS, _MOST_CHARTS = 31, 24


def trend_sections(result: History, most: int) -> Iterator[Section]:
    if all(each.gap for each in result.snapshots):
        return
    legend = Note(f"Bars run from the lowest value to the highest, and {_GAP} is a gap.")
    yield Section("cluster", "Cluster", [*_trends(result, [result.cluster], "", with_limits=True), legend])
    if len(result.pools) > 1:
        pools, rest = common.first(result.pools, most // 4, "pools")
        yield Section("pools", "Pools", [*_trends(result, pools, "Pool", with_limits=True), *rest])
    if result.movers:
        growth, rest = common.first(result.memory_growth, most, "rises")
        lines = [
            f"{each.workload}: its largest pod grew in every snapshot, from {amount(MEMORY, each.start_bytes)} at "
            f"{minute(each.start)} to {amount(MEMORY, each.end_bytes)} at {minute(each.end)}, as in a leak."
            for each in growth
        ]
        blocks: list[Block] = [Bullets(lines), *rest] if lines else []
        yield Section(
            "movers", "Largest movers", [*blocks, *_trends(result, result.movers, "Workload", with_limits=False)]
        )
    if result.hpas:
        yield Section("autoscalers", "Autoscalers", list(_hpas(result, most)))


def _trends(result: History, trends: Sequence[Trend], title: str, with_limits: bool) -> Iterator[Block]:
    """Of a mover, only what moved."""
    charts, rows = [], []
    for trend in trends:
        for resource, levels in ((CPU, trend.cpu), (MEMORY, trend.memory)):
            lines = [line for line in _lines(levels) if any(line.values)]
            listed = [line for line in lines if line.style != "bound"]
            if not with_limits:
                listed = [line for line in listed if line.style != "third" and _moves(line.values)]
            if listed:
                name = f"{trend.name}: " if title else ""
                charts.append(LineChart(name + common.resource_title(resource), resource, lines))
            for line in listed:
                cells: list[Cell] = [
                    f"{resource} {line.label}",
                    bars(line.values),
                    *_figures(resource, line.values, result.lower_bound),
                ]
                rows.append(Row([trend.name, *cells] if title else cells))
    yield _charts(result, charts)
    numbers = [Column(each, NUMBER) for each in ("First", "Last", "Peak")]
    yield Table([*([Column(title)] if title else []), Column("Measure"), Column("Over time"), *numbers], rows)


def _lines(levels: Levels) -> list[Line]:
    return [
        Line("requests", levels.requests, "main"),
        Line("limits", levels.limits, "third"),
        Line("usage", levels.usage, "second"),
        Line("allocatable", levels.allocatable, "bound"),
    ]


def _moves(values: Sequence[int | None]) -> bool:
    known = [value for value in values if value is not None]
    return max(known) > 1.1 * min(known)


def _figures(resource: str, values: Sequence[int | None], lower_bound: bool) -> list[Amount]:
    known = [value for value in values if value is not None]
    return [Amount(resource, value, at_least=lower_bound) for value in (known[0], known[-1], max(known))]


def _charts(result: History, charts: Sequence[LineChart]) -> LineCharts:
    """A gap is drawn where its neighbours are: its own time may be of another cluster, or unknown."""
    whole = [each.captured_at for each in result.snapshots if each.captured_at and not each.gap]
    times, latest = [], whole[0]
    for each in result.snapshots:
        latest = min(max(each.captured_at or latest, whole[0]), whole[-1])
        times.append(latest)
    return LineCharts(times, [bool(each.gap) for each in result.snapshots], charts[:_MOST_CHARTS])


def _hpas(result: History, most: int) -> Iterator[Block]:
    ranked = sorted(result.hpas, key=lambda hpa: (not hpa.flapping, -hpa.at_max_percent, -hpa.reversals))
    shown, rest = common.first(ranked, most, "HPAs, the most strained")
    charts = [
        LineChart(
            f"{hpa.namespace}/{hpa.name}: replicas",
            PODS,
            [
                Line("replicas", hpa.replicas, "main"),
                Line("maximum", hpa.max_replicas, "bound"),
                Line("minimum", hpa.min_replicas, "third"),
            ],
        )
        for hpa in shown
    ]
    yield _charts(result, charts)
    columns = [
        Column("HPA"),
        Column("Over time"),
        *(Column(each, NUMBER) for each in ("Replicas", "Bounds", "At maximum")),
    ]
    yield Table([*columns, Column("Note", TEXT)], [_hpa_row(hpa) for hpa in shown])
    yield from rest


def _hpa_row(hpa: HpaHistory) -> Row:
    replicas, lows, highs = (_known(each) for each in (hpa.replicas, hpa.min_replicas, hpa.max_replicas))
    notes = [f"flapping: it changed direction {hpa.reversals:,} times"] if hpa.flapping else []
    if hpa.at_max:
        periods = (" to ".join(dict.fromkeys((minute(each.first_seen), minute(each.last_seen)))) for each in hpa.at_max)
        notes.append(f"at its maximum {listing(periods, 1)}")
    return Row(
        [
            f"{hpa.namespace}/{hpa.name}",
            bars(hpa.replicas),
            "-".join(dict.fromkeys((str(min(replicas)), str(max(replicas))))),
            f"{lows[-1]}-{highs[-1]}",
            f"{number(hpa.at_max_percent, 0)}%",
            Badge("; ".join(notes), Tone.WARNING) if hpa.flapping else "; ".join(notes),
        ]
    )


def _known(values: Sequence[int | None]) -> list[int]:
    return [value for value in values if value is not None]


def bars(values: Sequence[int | None]) -> str:
    """Where there are too many, a bar stands for the highest of a few, or for a gap if all of them are."""
    size, known = math.ceil(len(values) / _MOST_BARS), _known(values)
    low, span = min(known), max(known) - min(known) or 1
    drawn = []
    for start in range(0, len(values), size):
        some = values[start : start + size]
        is_gap = not _known(some)
        drawn.append(_GAP if is_gap else _BARS[(max(_known(some)) - low) * (len(_BARS) - 1) // span])
    return "".join(drawn)
