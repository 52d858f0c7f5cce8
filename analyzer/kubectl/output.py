"""What `describe` and `get` print, and what they have to add on stderr."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from analyzer.analysis.ledger import Tally
from analyzer.kubectl.api_resources import kind_of
from analyzer.kubectl.common import EventIndex
from analyzer.kubectl.hpa import describe_hpa, mispaired
from analyzer.kubectl.node import describe_node
from analyzer.kubectl.pod import describe_pod
from analyzer.kubectl.request import Found
from analyzer.kubectl.tables import TableOptions, table
from analyzer.model.base import Object
from analyzer.model.hpa import Hpa
from analyzer.model.kinds import KINDS, Kind
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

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


def tables(snapshot: Snapshot, objects: Sequence[Object], options: TableOptions) -> Iterator[str]:
    for index, (_, same) in enumerate(groupby(objects, key=kind_of)):
        yield ("\n" if index and options.headers else "") + table(snapshot, list(same), options)


def coverage_warnings(snapshot: Snapshot, kinds: Sequence[Kind], namespace: str | None) -> Iterator[str]:
    for kind in kinds:
        coverage = snapshot.coverage_of(kind)
        if not coverage.covers((namespace or "") if kind.namespaced else ""):
            state = f"has no {kind.key}" if coverage.absent else f"is partial, with only some {kind.key}"
            cause = f" ({'; '.join(coverage.reasons)})" if coverage.reasons else ""
            yield f"the snapshot {state}{cause}. Collect them with: {kind.collect_command}"


def pairing_warnings(objects: Sequence[Object]) -> Iterator[str]:
    if names := [obj.path for obj in objects if isinstance(obj, Hpa) and mispaired(obj)]:
        yield (
            f"hpa {listing(names)}: the status lists other metrics than the spec, and kubectl pairs them by position, "
            "so a reading may be on the wrong row. `kubesnap why hpa` pairs them by identity."
        )


def node_warnings(snapshot: Snapshot, objects: Sequence[Object]) -> Iterator[str]:
    nodes = [obj for obj in objects if isinstance(obj, Node)]
    if nodes and (told := list(coverage_warnings(snapshot, [KINDS[Pod.KIND]], None))):
        totals = "unknown, not 0" if snapshot.coverage[Pod.KIND].absent else "a lower bound"
        yield f"each node's allocated resources are {totals}: {told[0]}"
    if over := [node.name for node in nodes if Tally.of_node(snapshot, node).overcommitted]:
        yield f"limits are over 100% on {listing(over)}, i.e. overcommitted. See: kubesnap explain overcommit"
