"""Many snapshots of one cluster: their order, and which of them can be set against the others.

Of each only a summary is kept, compressed, so that a snapshot can go before the next is read.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Generic, TypeVar

import msgspec

from analyzer.model.base import Namespace, Value
from analyzer.model.coverage import MIXED_REASONS, Collected
from analyzer.model.errors import KubesnapError, Severity, Unreadable
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import in_utc, listing
from analyzer.store.blocks import Blocks, compress

_T = TypeVar("_T")


class Gap(StrEnum):
    UNREADABLE = "unreadable"
    UNDATED = "undated"
    OTHER_CLUSTER = "other-cluster"
    MIXED = "mixed"
    DAMAGED = "damaged"
    PARTIAL = "partial"


class Capture(Value, frozen=True, kw_only=True):
    source: str
    captured_at: datetime | None
    gap: Gap | None = None
    """Why its totals are left out."""
    reason: str | None = None


class _Reach(Value, frozen=True):
    """How much of the cluster a snapshot shows."""

    nodes: str
    namespaces: frozenset[str] | None
    """Those whose pods it has. None for all."""


@dataclass
class Entry:
    source: str
    time: datetime | None = None
    gap: Gap | None = None
    reason: str | None = None
    reach: _Reach | None = None
    cluster_uid: str = ""
    address: int | None = None

    @property
    def capture(self) -> Capture:
        return Capture(source=self.source, captured_at=self.time, gap=self.gap, reason=self.reason)


class Series(Generic[_T]):
    def __init__(
        self, snapshots: Iterable[Snapshot | Unreadable], summarize: Callable[[Snapshot], _T], type_: type[_T]
    ) -> None:
        self._blocks, self._decoder = Blocks(), msgspec.msgpack.Decoder(type_)
        self._first_with: dict[str, int] = {}
        self._leaders: list[int] = []
        # With `map`, no name holds on to one snapshot while the next is read.
        entries = list(map(lambda each: self._read(each, summarize), snapshots))  # noqa: C417
        if not any(entry.address is not None for entry in entries):
            reasons = "".join(f"\n{entry.source}: {entry.reason}" for entry in entries[:10])
            raise KubesnapError(f"no snapshot can be used{':' if reasons else ''}{reasons}")
        self._mark_other_clusters(entries)
        self.lower_bound = _mark_partial([entry for entry in entries if entry.gap is None])
        """Even the snapshots that are used lack some pods."""
        self.entries = _in_order(entries)

    def summary(self, entry: Entry) -> _T:
        assert entry.address is not None
        return self._decoder.decode(self._blocks.read(entry.address))

    def _read(self, snapshot: Snapshot | Unreadable, summarize: Callable[[Snapshot], _T]) -> Entry:
        position = len(self._leaders)
        self._leaders.append(position)
        if isinstance(snapshot, Unreadable):
            return Entry(snapshot.source, gap=Gap.UNREADABLE, reason=snapshot.reason)
        system = snapshot.index(Namespace).get("kube-system")
        for mark in _marks_of_its_cluster(snapshot):
            self._leaders[self._leader(position)] = self._leader(self._first_with.setdefault(mark, position))
        time = snapshot.captured_at and in_utc(snapshot.captured_at).replace(microsecond=0)
        address = self._blocks.add(compress(msgspec.msgpack.encode(summarize(snapshot))))
        gap, reason = _fault(snapshot)
        return Entry(
            listing(snapshot.inputs), time, gap, reason, _reach(snapshot), system.uid if system else "", address
        )

    def _leader(self, position: int) -> int:
        while self._leaders[position] != position:
            position = self._leaders[position]
        return position

    def _mark_other_clusters(self, entries: Sequence[Entry]) -> None:
        """The cluster is that of most snapshots. They need only share something with their neighbours in time."""
        known = set(map(self._leader, self._first_with.values()))
        families = [(entry, self._leader(position)) for position, entry in enumerate(entries)]
        families = [(entry, family) for entry, family in families if family in known and entry.gap is not Gap.MIXED]
        if not families:
            return
        main, _ = Counter(family for _, family in families).most_common(1)[0]
        uids = Counter(entry.cluster_uid for entry, family in families if family == main and entry.cluster_uid)
        main_uid = uids.most_common(1)[0][0] if uids else ""
        for entry, family in families:
            if main_uid and entry.cluster_uid not in ("", main_uid):
                entry.gap, entry.reason = Gap.OTHER_CLUSTER, "its kube-system namespace has another uid"
            elif family != main and entry.reach and entry.reach.nodes != "absent":
                entry.gap, entry.reason = Gap.OTHER_CLUSTER, "it has no node in common with the others"


def _marks_of_its_cluster(snapshot: Snapshot) -> list[str]:
    """Nodes come and go, but kube-system and what runs there stay."""
    system = [
        snapshot.index(Namespace).get("kube-system"),
        *(w for w in snapshot.workloads if w.namespace == "kube-system"),
    ]
    marks = [node.uid or node.name for node in snapshot.nodes] + [obj.uid for obj in system if obj and obj.uid]
    return [mark for mark in marks if "***" not in mark]


def _fault(snapshot: Snapshot) -> tuple[Gap | None, str | None]:
    if mixed := next((reason for reason in snapshot.coverage["Pod"].reasons if reason in MIXED_REASONS), None):
        return Gap.MIXED, mixed
    if snapshot.captured_at is None:
        return Gap.UNDATED, "nothing in it tells when it was captured"
    if error := next((each for each in snapshot.problems if each.severity is Severity.ERROR), None):
        return Gap.DAMAGED, str(error)
    return None, None


def _reach(snapshot: Snapshot) -> _Reach:
    pods = snapshot.coverage["Pod"]
    collected = frozenset(name for name, state in pods.namespaces.items() if state is Collected.YES)
    return _Reach(snapshot.coverage["Node"].extent.value, None if pods.covers("") else collected)


def _mark_partial(entries: Sequence[Entry]) -> bool:
    """Against a complete snapshot if there is one, else against the usual. Returns whether that one lacks pods."""
    reaches = Counter(entry.reach for entry in entries if entry.reach)
    if not reaches:
        return False
    usual = max(reaches, key=lambda reach: (reach.namespaces is None, reach.nodes == "complete", reaches[reach]))
    for entry in entries:
        if entry.reach and (lack := _lack(entry.reach, usual)):
            entry.gap, entry.reason = Gap.PARTIAL, lack
    return usual.namespaces is not None


def _lack(reach: _Reach, usual: _Reach) -> str | None:
    if reach.nodes not in (usual.nodes, "complete"):
        return "it has no nodes" if reach.nodes == "absent" else "it has only some of the nodes"
    if reach.namespaces is None:
        return None
    if usual.namespaces is None:
        return "not every pod was collected"
    lacking = sorted(usual.namespaces - reach.namespaces)
    return f"it lacks the pods of {listing(lacking)}" if lacking else None


def _in_order(entries: Sequence[Entry]) -> list[Entry]:
    """One without a time stays behind the one that it was given after."""
    keyed, latest = [], float("-inf")
    for position, entry in enumerate(entries):
        latest = entry.time.timestamp() if entry.time else latest
        keyed.append((latest, position))
    return [entries[position] for _, position in sorted(keyed)]
