"""When the text was printed, which its ages count from."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from analyzer.loading.pasted.joining import ref_of
from analyzer.loading.pasted.values import Ago, Sketch
from analyzer.model.base import Ref

_BETWEEN_HEARTBEATS = timedelta(minutes=5)
_BEFORE_START = ("FailedScheduling", "NotTriggerScaleUp", "TriggeredScaleUp", "Nominated")


def has_ages(sketches: Sequence[Sketch]) -> bool:
    return any(isinstance(each, Ago) for sketch in sketches for each in _values(sketch.fields))


def printed_at(sketches: Sequence[Sketch]) -> datetime | None:
    """The earliest time that agrees with all dates and ages. Dates alone may all be weeks old, and tell nothing."""
    dates = [each for sketch in sketches for each in _values(sketch.fields) if _is_usual(each)]
    if not dates:
        return None
    latest = max([*dates, *_dates_plus_ages(sketches)])
    if any(map(_is_ready_node, sketches)):
        return min(latest, max(dates) + _BETWEEN_HEARTBEATS)
    return latest if has_ages(sketches) else None


def _is_usual(value: Any) -> bool:
    return isinstance(value, datetime) and 1970 < value.year < 9000


def _values(tree: Any) -> Iterator[Any]:
    if not isinstance(tree, dict | list):
        yield tree
        return
    for each in tree.values() if isinstance(tree, dict) else tree:
        yield from _values(each)


def _is_ready_node(sketch: Sketch) -> bool:
    conditions = sketch.fields["status"]["conditions"] if sketch.kind == "Node" and "spec" in sketch.fields else ()
    is_built_in = "apiVersion" not in sketch.fields
    return is_built_in and any(each["status"] == "True" and each.get("lastHeartbeatTime") for each in conditions)


def _dates_plus_ages(sketches: Sequence[Sketch]) -> Iterator[datetime]:
    """An object is at least as old as its row says, and as its oldest event. A pod starts as it is scheduled."""
    starts: dict[Ref, datetime] = {}
    for sketch in sketches:
        start = sketch.metadata.get("creationTimestamp")
        if sketch.kind == "Pod" and "apiVersion" not in sketch.fields:
            start = sketch.fields["status"].get("startTime")
        if isinstance(start, datetime) and _is_usual(start):
            starts[ref_of(sketch)] = start
    scheduled = [each for each in sketches if each.fields.get("reason") == "Scheduled" and ref_of(each) in starts]
    for sketch in scheduled or sketches:
        age = sketch.fields.get("firstTimestamp") or sketch.metadata.get("creationTimestamp")
        if isinstance(age, Ago) and ref_of(sketch) in starts and sketch.fields.get("reason") not in _BEFORE_START:
            yield starts[ref_of(sketch)] + timedelta(seconds=age.seconds)
