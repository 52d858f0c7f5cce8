"""The timeline."""

from collections.abc import Sequence

from analyzer.analysis.timeline import Entry, Timeline
from analyzer.document import Badge, Block, Column, Document, Link, Mark, Note, Row, Table, TimeChart, Tone
from analyzer.model.base import Ref
from analyzer.model.words import counted, duration
from analyzer.views import common
from analyzer.views.common import TEXT

_MOST, _MOST_DETAILED = 5000, 2000
_COLUMNS = (Column("Time (UTC)"), Column("Object", TEXT), Column("What"), Column("Detail", TEXT))


def timeline_view(result: Timeline, detailed: bool) -> Document:
    most = _MOST_DETAILED if detailed else _MOST
    blocks = timeline_blocks(result.entries, most) if result.entries else []
    return common.document("Timeline", result, blocks or [Note("Nothing in the snapshot matches.")])


def timeline_blocks(entries: Sequence[Entry], most: int) -> list[Block]:
    """Where there are too many, warnings are kept before the rest, and the new before the old."""
    ranked = sorted(range(len(entries)), key=lambda index: (not entries[index].warning, -index))
    kept, rest = common.first(ranked, most, "entries, warnings and the newest first", "kubesnap timeline -o json")
    rows, marks = [], []
    for number, entry in enumerate((entries[index] for index in sorted(kept)), 1):
        ref, address = Ref(entry.kind, entry.namespace or "", entry.name), f"entry/{number}"
        what = Badge(f"! {entry.reason}", Tone.WARNING) if entry.warning else entry.reason
        rows.append(Row([entry.time, common.link(ref), what, _detail(entry)], address))
        marks.append(Mark(str(ref), entry.time, entry.last_time, Link(entry.reason, [address]), entry.warning))
    return [TimeChart(marks), Table(_COLUMNS, rows), *rest]


def _detail(entry: Entry) -> str:
    seconds = (entry.last_time - entry.time).total_seconds()
    repeats = []
    if len(entry.objects) > 1:
        repeats.append(counted(len(entry.objects), "pod"))
    elif entry.objects != [entry.name]:
        repeats += entry.objects
    if entry.count > len(entry.objects):
        repeats.append(f"x{entry.count}")
    if repeats and seconds >= 1:
        repeats.append(f"over {duration(seconds)}")
    return f"{entry.message} ({' '.join(repeats)})" if repeats else entry.message
