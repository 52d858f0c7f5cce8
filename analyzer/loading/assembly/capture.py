"""When and where the parts of a snapshot were taken, and whether they belong together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from analyzer.loading.assembly.duplicates import newest_time
from analyzer.loading.bundles import side_files
from analyzer.loading.bundles.file_group import FileGroup
from analyzer.model.errors import Problem, Severity
from analyzer.model.node import Lease, Node
from analyzer.model.pod import Pod
from analyzer.model.usage import NodeUsage
from analyzer.model.words import duration, in_utc, timestamp

_SAME_TIME_SECONDS = 3600
_MOST_COMPARED = 50


class Moment(NamedTuple):
    time: datetime
    source: str
    """What tells it."""


class Capture:
    """What one group of files says of its cluster and its time."""

    def __init__(self, group: FileGroup) -> None:
        self.label = group.label
        self.objects = [obj for file in group.files for obj in file.objects]
        stated = side_files.capture_time(group)
        self.stated = Moment(stated[0], f"the bundle's {stated[1]} file") if stated else None

    @cached_property
    def newest(self) -> Moment | None:
        by_kind = defaultdict(list)
        for obj in self.objects:
            by_kind[obj.kind].append(obj)
        times = {kind: newest_time(objects) for kind, objects in by_kind.items()}
        moments = (
            Moment(time, f"the newest time in the snapshot, on a {kind}") for kind, time in times.items() if time
        )
        return max(moments, default=None)

    @cached_property
    def clock(self) -> datetime | None:
        """The time of capture, where something tells it: a quiet cluster's pods may all be weeks old."""
        if self.stated:
            return self.stated.time
        ticking = any(isinstance(o, Lease | NodeUsage) or (isinstance(o, Node) and o.heartbeat) for o in self.objects)
        return self.newest.time if ticking and self.newest else None

    @cached_property
    def node_uids(self) -> dict[str, str]:
        return {obj.name: obj.uid for obj in self.objects if isinstance(obj, Node)}

    @cached_property
    def node_names(self) -> set[str]:
        return ({obj.node_name for obj in self.objects if isinstance(obj, Pod)} | self.node_uids.keys()) - {""}

    @cached_property
    def cluster_id(self) -> str:
        return next((o.uid for o in self.objects if o.kind == "Namespace" and o.name == "kube-system"), "")


def capture_time(captures: Sequence[Capture]) -> Moment | None:
    latest = max(filter(None, (each.stated or each.newest for each in captures)), default=None)
    return latest and Moment(in_utc(latest.time), latest.source)


def mismatches(captures: Sequence[Capture]) -> Iterator[Problem]:
    """The first sign of two clusters, and the first of two times."""
    holders = [each for each in captures if each.objects][:_MOST_COMPARED]
    if len(holders) < 2:
        return
    for one, other in combinations(holders, 2):
        if sign := _different_clusters(one, other):
            yield _warning(other.label, f"this and {one.label} look like different clusters: {sign}")
            break
    clocks = [Moment(each.clock, each.label) for each in holders if each.clock]
    if clocks:
        ends = [Moment(each.clock or each.newest.time, each.label) for each in holders if each.newest]
        first, last = min(clocks), max(clocks + ends)
        if (seconds := (last.time - first.time).total_seconds()) > _SAME_TIME_SECONDS:
            apart = f"{timestamp(first.time)} against {timestamp(last.time)}, {duration(seconds)} apart"
            yield _warning(first.source, f"this and {last.source} were captured at different times: {apart}")


def _different_clusters(one: Capture, other: Capture) -> str | None:
    if one.cluster_id and other.cluster_id:
        return "their kube-system namespaces have different uids" if one.cluster_id != other.cluster_id else None
    uids = [(uid, other.node_uids.get(name)) for name, uid in one.node_uids.items()]
    comparable = [(mine, theirs) for mine, theirs in uids if mine and theirs]
    if comparable and all(mine != theirs for mine, theirs in comparable):
        return "nodes of the same name have different uids"
    # Files of one node or one pod each, from one cluster, share no node either.
    lists_nodes = any(each.node_uids and len(each.objects) > 1 for each in (one, other))
    if lists_nodes and one.node_names and other.node_names and one.node_names.isdisjoint(other.node_names):
        return "they have no node in common"
    return None


def _warning(label: str, message: str) -> Problem:
    return Problem(severity=Severity.WARNING, file=label, message=message)
