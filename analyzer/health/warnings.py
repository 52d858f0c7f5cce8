"""Objects whose controller keeps warning of them."""

import re
from collections.abc import Iterator

from analyzer.health.symptoms import Failure, Symptom
from analyzer.masking.text import quoted
from analyzer.model.base import Object, Ref
from analyzer.model.event import Event
from analyzer.model.object_events import age, events_of
from analyzer.model.snapshot import Snapshot

REPEATED = 3
WARNING_SECONDS = 1200
# Controllers that lose a race with each other say so, and try again.
_HARMLESS = re.compile("Endpoint|ClusterIPNotAllocated|Deprecat|NoPods")


def warned_of(snapshot: Snapshot, obj: Object) -> Iterator[Symptom]:
    """A later event of any other type shows that the trouble is over."""
    events = [each for each in events_of(snapshot, obj) if not _HARMLESS.search(each.reason)]
    warnings = [each for each in events if each.type == "Warning" and each.occurrences >= REPEATED]
    if warnings and age(snapshot, warnings[0]) <= min(WARNING_SECONDS, age(snapshot, events[0]) + 1):
        event = warnings[0]
        message = f"keeps getting the warning {event.reason}: {quoted(event.message)}"
        yield Symptom(Failure.OBJECT_NOT_READY, obj, message, words=event.message, since=event.first_seen)


def warned_of_unseen(snapshot: Snapshot) -> Iterator[Symptom]:
    """Events that come without their objects. Where others of the kind are there, such an object is gone."""
    if snapshot.pods and not any(event.pasted for event in snapshot.events):
        return
    listed = {(obj.kind, obj.namespace) for obj in snapshot.all_objects()}
    latest: dict[Ref, Event] = {}
    for event in sorted(snapshot.events, key=lambda each: (-age(snapshot, each), each.type == "Warning")):
        latest[event.subject.ref] = event
    for ref, event in latest.items():
        is_recent = event.type == "Warning" and age(snapshot, event) <= WARNING_SECONDS
        is_told = event.reason == "FailedCreate" or _HARMLESS.search(event.reason)
        if is_recent and not is_told and (ref.kind, ref.namespace) not in listed:
            message = f"has the warning {event.reason}: {quoted(event.message)}"
            advice = "Collect it too: only its events are in the snapshot."
            yield Symptom(Failure.OBJECT_NOT_READY, ref, message, advice=advice, is_current=False)
