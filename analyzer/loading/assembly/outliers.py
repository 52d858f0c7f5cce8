"""Timestamps that lie so far ahead of all others that they cannot be the time of capture."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

from analyzer.model.base import Object
from analyzer.model.errors import Problem, ProblemCode, Severity
from analyzer.model.event import Event
from analyzer.model.node import Lease, Node
from analyzer.model.usage import NodeUsage
from analyzer.model.words import duration, timestamp

_MOST_OUTLIERS = 3
_NEWEST_LOOKED_AT = 20
_AHEAD_OF_HEARTBEATS = timedelta(minutes=10)
"""A kubelet reports at least every five minutes."""
_AHEAD_OF_ONE_HEARTBEAT = timedelta(hours=1)
_AHEAD_OF_EVENTS, _ENOUGH_EVENTS = timedelta(hours=6), 4
"""Events expire within hours, so the newest is never far from the others."""
_AHEAD_OF_ANYTHING = timedelta(days=3650)


class Outliers(NamedTuple):
    horizon: datetime | None
    """No time after this is believed. None if all are."""
    problems: list[Problem]


def find_outliers(objects: Sequence[Object]) -> Outliers:
    """A time is an outlier if no other object comes near it, and the ready nodes' heartbeats speak against it."""
    heartbeats = _heartbeats(objects)
    newest = _newest_by_clock(objects)
    horizon, problems = None, []
    for position, (time, obj) in enumerate(newest):
        others = [other for other, _ in newest[position + 1 :]]
        if heartbeats:
            others.append(heartbeats[len(heartbeats) // 2])
        if not others:
            break
        ahead, allowed = time - max(others), _allowed_lead(obj, len(heartbeats), objects)
        if ahead <= allowed:
            break
        if position == _MOST_OUTLIERS:  # the times are scattered, so there is no rest to stand out from
            return Outliers(None, [])
        horizon = max(others) + allowed
        problems.append(_problem(obj, time, ahead))
    return Outliers(horizon, problems)


def _allowed_lead(obj: Object, heartbeats: int, objects: Sequence[Object]) -> timedelta:
    if heartbeats:
        return _AHEAD_OF_HEARTBEATS if heartbeats > 1 else _AHEAD_OF_ONE_HEARTBEAT
    if isinstance(obj, Event) and sum(isinstance(each, Event) for each in objects) >= _ENOUGH_EVENTS:
        return _AHEAD_OF_EVENTS
    return _AHEAD_OF_ANYTHING


def _heartbeats(objects: Sequence[Object]) -> list[datetime]:
    """The last of each ready node, oldest first."""
    last: dict[str, datetime] = {}
    for obj in objects:
        if isinstance(obj, Node) and obj.ready and obj.heartbeat:
            last[obj.name] = max(obj.heartbeat, last.get(obj.name, obj.heartbeat))
    for obj in objects:
        if isinstance(obj, Lease) and obj.namespace == "kube-node-lease" and obj.renewed and obj.name in last:
            last[obj.name] = max(obj.renewed, last[obj.name])
    return sorted(last.values())


def _newest_by_clock(objects: Sequence[Object]) -> list[tuple[datetime, Object]]:
    """Newest first. Copies of an object do not vouch for each other, nor do a node, its lease and its metrics."""
    dated = ((time, obj) for obj in objects if (time := max(filter(None, obj.past_times()), default=None)))
    by_clock: dict[object, tuple[datetime, Object]] = {}
    for time, obj in nlargest(_NEWEST_LOOKED_AT, dated, key=itemgetter(0)):
        clock = obj.name if isinstance(obj, Node | Lease | NodeUsage) else obj.ref
        by_clock.setdefault(clock, (time, obj))
    return list(by_clock.values())


def _problem(obj: Object, time: datetime, ahead: timedelta) -> Problem:
    message = (
        f"is dated {timestamp(time)}, {duration(ahead.total_seconds())} ahead of the rest of the snapshot; "
        "it is not used as the capture time"
    )
    return Problem(
        severity=Severity.WARNING,
        file=obj.file,
        line=obj.line,
        object=str(obj.ref),
        message=message,
        code=ProblemCode.TIME_OUTLIER,
    )
