"""Which function describes which kind."""

from collections.abc import Callable, Iterator
from typing import Any

from analyzer.kubectl.common import EventIndex
from analyzer.kubectl.describe.hpa import describe_hpa
from analyzer.kubectl.describe.node import describe_node
from analyzer.kubectl.describe.pod import describe_pod
from analyzer.kubectl.request import Found
from analyzer.model.hpa import Hpa
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot

_DESCRIBERS: dict[str, Callable[[Snapshot, Any, EventIndex | None], str]] = {
    Node.KIND: describe_node,
    Pod.KIND: describe_pod,
    Hpa.KIND: describe_hpa,
}
DESCRIBED_KINDS = tuple(_DESCRIBERS)


def descriptions(snapshot: Snapshot, found: Found, show_events: bool) -> Iterator[str]:
    events = EventIndex(snapshot) if show_events else None
    for index, obj in enumerate(found.objects):
        text = _DESCRIBERS[obj.kind](snapshot, obj, events)
        if found.by_prefix:
            yield f"{text}\n"
        else:
            yield f"\n\n{text}" if index else text
