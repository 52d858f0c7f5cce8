"""History's figures: charts in a page, and a small line of bars in a table."""

import math
from collections.abc import Iterator, Sequence

from analyzer.features.changes.history.results import History, HpaHistory, Levels, Trend
from analyzer.features.common import view as common
from analyzer.features.common.series import Gap
from analyzer.features.common.series_view import minute
from analyzer.features.common.view import NUMBER, TEXT
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.words import amount, listing, number
from analyzer.render.document import (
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
            listed = [(line, _amounts(result, resource, line, levels)) for line in lines if line.style != "bound"]
            if not with_limits:
                listed = [(line, amounts) for line, amounts in listed if line.style != "third" and _moves(amounts)]
            if listed:
                name = f"{trend.name}: " if title else ""
                charts.append(LineChart(name + common.resource_title(resource), resource, lines))
            for line, amounts in listed:
                figures: list[Cell] = [amounts[0], amounts[-1], _peak(resource, amounts)]
                if line.style == "third":
                    ends = (levels.limits[_of_this_cluster(result)[end]] for end in (0, -1))
                    figures[:2] = ["none" if total == 0 else cell for total, cell in zip(ends, figures, strict=False)]
                cells: list[Cell] = [f"{resource} {line.label}", bars(line.values), *figures]
                rows.append(Row([trend.name, *cells] if title else cells))
    yield _charts(result, charts)
    numbers = [Column(each, NUMBER) for each in ("First", "Last", "Peak")]
    yield Table([*([Column(title)] if title else []), Column("Measure"), Column("Over time"), *numbers], rows)


def _lines(levels: Levels) -> list[Line]:
    return [
        Line("requests", levels.requests, "main"),
        Line("limits", [each or None for each in levels.limits], "third"),  # a sum of 0 is no limit at all
        Line("usage", levels.usage, "second"),
        Line("allocatable", levels.allocatable, "bound"),
    ]


def _of_this_cluster(result: History) -> list[int]:
    """The positions of the snapshots that could have had a figure."""
    return [position for position, capture in enumerate(result.snapshots) if capture.gap is not Gap.OTHER_CLUSTER]


def _amounts(result: History, resource: str, line: Line, levels: Levels) -> list[Amount]:
    """Each snapshot of the cluster has one. Usage that lacks some metrics is shown as a lower bound."""
    amounts = []
    for position in _of_this_cluster(result):
        floor = levels.usage_at_least[position] if line.values is levels.usage else None
        if floor is None:
            amounts.append(Amount(resource, line.values[position], at_least=result.lower_bound))
        else:
            amounts.append(Amount(resource, floor, at_least=True))
    return amounts


def _moves(amounts: Sequence[Amount]) -> bool:
    """A lower bound can show a rise, but no fall, unless all of them are lower bounds."""
    known = _known([cell.value for cell in amounts])
    exact = _known([cell.value for cell in amounts if not cell.at_least])
    return max(known) > 1.1 * min(exact or known)


def _peak(resource: str, amounts: Sequence[Amount]) -> Amount:
    """The true peak may lie in a snapshot that lacks its figure."""
    is_floor = any(cell.value is None or cell.at_least for cell in amounts)
    return Amount(resource, max(_known([cell.value for cell in amounts])), at_least=is_floor)


def _charts(result: History, charts: Sequence[LineChart]) -> LineCharts:
    """A gap is drawn where its neighbours are: its own time may be of another cluster, or unknown."""
    whole = [each.captured_at for each in result.snapshots if each.captured_at and not each.gap]
    times, latest = [], whole[0]
    for each in result.snapshots:
        latest = min(max(each.captured_at or latest, whole[0]), whole[-1])
        times.append(latest)
    incidents = [(period.first_seen, period.last_seen) for incident in result.incidents for period in incident.periods]
    return LineCharts(times, [bool(each.gap) for each in result.snapshots], charts[:_MOST_CHARTS], incidents)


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
    last = _of_this_cluster(result)[-1]
    columns = [
        Column("HPA"),
        Column("Over time"),
        *(Column(each, NUMBER) for each in ("Replicas", "Bounds", "At maximum")),
    ]
    yield Table([*columns, Column("Note", TEXT)], [_hpa_row(hpa, last) for hpa in shown])
    yield from rest


def _hpa_row(hpa: HpaHistory, last: int) -> Row:
    """The bounds are those in the snapshot at position `last`."""
    replicas = _known(hpa.replicas)
    bounds = None if hpa.max_replicas[last] is None else f"{hpa.min_replicas[last]}-{hpa.max_replicas[last]}"
    notes = [f"flapping: it changed direction {hpa.reversals:,} times"] if hpa.flapping else []
    if hpa.at_max:
        periods = (" to ".join(dict.fromkeys((minute(each.first_seen), minute(each.last_seen)))) for each in hpa.at_max)
        notes.append(f"at its maximum {listing(periods, 1)}")
    return Row(
        [
            f"{hpa.namespace}/{hpa.name}",
            bars(hpa.replicas),
            "-".join(dict.fromkeys((str(min(replicas)), str(max(replicas))))),
            bounds,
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
