"""Many snapshots of one cluster: their order, and which of them can be set against the others.

Of each only a summary is kept, compressed, so that a snapshot can go before the next is read.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Generic, TypeVar

import msgspec

from analyzer.masking.results import masked
from analyzer.model.base import Namespace, Value
from analyzer.model.coverage import MIXED_REASONS, Collected
from analyzer.model.errors import KubesnapError, Severity, Unreadable
from analyzer.model.fields import Fields
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import in_utc, listing
from analyzer.store.blocks import Blocks, compress

_T = TypeVar("_T")
_K = TypeVar("_K")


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
    oldest_pods: dict[str, int] = field(default_factory=dict)
    """For each namespace with pods, a hash that identifies the oldest."""

    @property
    def capture(self) -> Capture:
        return Capture(source=self.source, captured_at=self.time, gap=self.gap, reason=self.reason)


class Series(Generic[_T]):
    def __init__(
        self, snapshots: Iterable[Snapshot | Unreadable], summarize: Callable[[Snapshot], _T], type_: type[_T]
    ) -> None:
        self._blocks, self._decoder = Blocks(), msgspec.json.Decoder(type_)
        self._first_with: dict[str, int] = {}
        self._leaders: list[int] = []
        """Snapshots that share a node or a uid lead to the same position."""
        self.caveats: list[str] = []
        # With `map`, no name holds on to one snapshot while the next is read.
        entries = list(map(lambda each: self._read(each, summarize), snapshots))  # noqa: C417
        if not any(entry.address is not None for entry in entries):
            reasons = "".join(f"\n{entry.source}: {entry.reason}" for entry in entries[:10])
            raise KubesnapError(f"no snapshot can be used{':' if reasons else ''}{reasons}")
        self._mark_other_clusters(entries)
        self.lower_bound = _mark_partial([entry for entry in entries if entry.gap is None])
        """Even the snapshots that are used lack some pods."""
        self.entries = _in_order(entries)
        _mark_missing_namespaces([entry for entry in self.entries if entry.gap is None])

    def summary(self, entry: Entry) -> _T:
        assert entry.address is not None
        return self._decoder.decode(self._blocks.read(entry.address))

    def _read(self, snapshot: Snapshot | Unreadable, summarize: Callable[[Snapshot], _T]) -> Entry:
        position = len(self._leaders)
        self._leaders.append(position)
        if isinstance(snapshot, Unreadable):
            return Entry(snapshot.source, gap=Gap.UNREADABLE, reason=snapshot.reason)
        if snapshot.has_pasted:
            return Entry(listing(snapshot.inputs), gap=Gap.UNREADABLE, reason="pasted text does not hold whole objects")
        system = snapshot.index(Namespace).get("kube-system")
        for mark in _marks_of_its_cluster(snapshot):
            self._leaders[self._leader(position)] = self._leader(self._first_with.setdefault(mark, position))
        time = snapshot.captured_at and in_utc(snapshot.captured_at).replace(microsecond=0)
        # JSON, since msgpack has no integers of more than 64 bits.
        address = self._blocks.add(compress(msgspec.json.encode(summarize(snapshot))))
        gap, reason = _fault(snapshot)
        return Entry(
            source=listing(snapshot.inputs),
            time=time,
            gap=gap,
            reason=masked(reason, snapshot),
            reach=_reach(snapshot),
            cluster_uid=system.uid if system else "",
            address=address,
            oldest_pods=_oldest_pods(snapshot),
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
        main = self._commonest(families)
        uids = [(entry, entry.cluster_uid) for entry, family in families if family == main and entry.cluster_uid]
        main_uid = self._commonest(uids) if uids else ""
        for entry, family in families:
            if main_uid and entry.cluster_uid not in ("", main_uid):
                entry.gap, entry.reason = Gap.OTHER_CLUSTER, "its kube-system namespace has another uid"
            elif family != main and entry.reach and entry.reach.nodes != "absent":
                entry.gap, entry.reason = Gap.OTHER_CLUSTER, "it has no node in common with the others"

    def _commonest(self, clusters: Sequence[tuple[Entry, _K]]) -> _K:
        """On a tie, that of the latest snapshot."""
        counts = Counter(cluster for _, cluster in clusters)
        most = max(counts.values())
        tied = [(entry, cluster) for entry, cluster in clusters if counts[cluster] == most]
        latest, cluster = max(tied, key=lambda pair: pair[0].time.timestamp() if pair[0].time else 0)
        if len(tied) > most and all(entry.reach and entry.reach.nodes != "absent" for entry, _ in tied):
            self.caveats.append(f"No one cluster has most of the snapshots. This is the cluster of {latest.source}.")
        return cluster


def _marks_of_its_cluster(snapshot: Snapshot) -> list[str]:
    """Nodes come and go, but kube-system and what runs there stay."""
    system = [
        snapshot.index(Namespace).get("kube-system"),
        *(w for w in snapshot.workloads if w.namespace == "kube-system"),
    ]
    marks = [node.uid or node.name for node in snapshot.nodes] + [obj.uid for obj in system if obj and obj.uid]
    # A dump of only nodes and pods has the workloads' uids in its pods.
    for pod in {pod.owner: pod for pod in snapshot.pods if pod.namespace == "kube-system" and pod.owner}.values():
        marks += [str(owner["uid"]) for owner in Fields.of(snapshot, pod)["metadata"]["ownerReferences"].items]
    return [mark for mark in marks if mark and "***" not in mark]


def _oldest_pods(snapshot: Snapshot) -> dict[str, int]:
    oldest: dict[str, tuple[datetime, str, str]] = {}
    for pod in snapshot.pods:
        if pod.created:
            identity = (in_utc(pod.created), pod.name, pod.uid)
            oldest[pod.namespace] = min(identity, oldest.get(pod.namespace, identity))
    return {sys.intern(namespace): hash(identity) for namespace, identity in oldest.items()}


def _mark_missing_namespaces(entries: Sequence[Entry]) -> None:
    """A pod that is there before and after was there in between, whatever the snapshots in between say."""
    last_seen: dict[str, int] = {}
    missing: dict[int, list[str]] = defaultdict(list)
    for position, entry in enumerate(entries):
        for namespace, pod in entry.oldest_pods.items():
            before = last_seen.get(namespace, position)
            if entries[before].oldest_pods[namespace] == pod:
                for between in range(before + 1, position):
                    missing[between].append(namespace)
            last_seen[namespace] = position
    for position, namespaces in missing.items():
        entry = entries[position]
        entry.gap, entry.reason = Gap.PARTIAL, f"it lacks the pods of {listing(sorted(namespaces))}"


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
