"""The health of an object by the entries that packs have for its kind."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from msgspec.structs import replace

from analyzer.context import Context
from analyzer.health.conventions import failing
from analyzer.health.status import Status
from analyzer.health.symptoms import State, Symptom, is_recent
from analyzer.masking.text import quoted
from analyzer.model.base import Object
from analyzer.model.errors import Severity
from analyzer.model.fields import Fields
from analyzer.model.once import once
from analyzer.model.record import GroupKind, group_kind
from analyzer.packs.format import HealthEntry
from analyzer.packs.packs import state_by, texts_at

_WEEK_SECONDS = 7 * 86_400
_FILTER = re.compile(r'\[\?\(@\.\w+ *== *"?([^")]*)"?\)\]')
_Series = tuple[GroupKind, str, tuple[str, ...]]
"""The kind, the namespace, and what the runs have in common."""


def entry_health(context: Context, obj: Object, entry: HealthEntry, fields: Any) -> Symptom | State | None:
    """Returns None if the entry does not list the object's value."""
    found = state_by(entry, fields)
    if found is None:
        return None
    state, value = found
    if state in ("progressing", "healthy"):
        return State[state.upper()]
    since = Fields(next(iter(texts_at(entry.since, fields)), None)).time
    if state == "waiting" and is_recent(context.snapshot, since or obj.created, context.thresholds.not_ready_seconds):
        return State.PROGRESSING
    words = "; ".join(dict.fromkeys(texts_at(entry.message, fields))) or Status(Fields(fields)["status"].value).words
    field = _FILTER.sub(r"[\1]", entry.path).strip("{.}").replace("..", ".*.")
    symptom = failing(obj, f"{field} is {quoted(value)}", words, since)
    if entry.series and (why := _why_it_is_over(context, obj, _series(obj, entry, fields), since)):
        return replace(symptom, message=f"{symptom.message} ({why})", severity=Severity.INFO, is_current=False)
    return symptom


def _why_it_is_over(context: Context, run: Object, series: _Series | None, ended: datetime | None) -> str:
    success = _latest_successes(context).get(series) if series else None
    if success and run.created and success > run.created:
        return "a later one succeeded"
    return "" if is_recent(context.snapshot, ended or run.created, _WEEK_SECONDS) else "over a week ago"


def _series(run: Object, entry: HealthEntry, fields: Any) -> _Series | None:
    shared = texts_at(entry.series, fields)
    return (group_kind(run), run.namespace, tuple(shared)) if shared else None


@once
def _latest_successes(context: Context) -> Mapping[_Series, datetime]:
    found: dict[_Series, datetime] = {}
    for kind, records in context.snapshot.records.items():
        for entry in (each for each in context.packs.health_entries(kind) if each.series):
            for run in records.values():
                fields = Fields.of(context.snapshot, run).value
                state, series = state_by(entry, fields), _series(run, entry, fields)
                if state and state[0] == "healthy" and series and run.created:
                    found[series] = max(run.created, found.get(series, run.created))
    return found
