"""When the parts of a snapshot were taken."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from analyzer.loading.bundles import side_files
from analyzer.loading.bundles.file_group import FileGroup
from analyzer.loading.bundles.layouts import Layout
from analyzer.loading.decoding.contents import Contents
from analyzer.model.base import Object
from analyzer.model.node import Lease, Node
from analyzer.model.pod import Pod
from analyzer.model.usage import NodeUsage
from analyzer.model.words import in_utc


class Moment(NamedTuple):
    time: datetime
    source: str
    """What tells it."""


class Capture:
    """Objects that were collected in one go: a bundle, a dump, or the loose files of one input."""

    def __init__(
        self,
        label: str,
        objects: Sequence[Object],
        horizon: datetime | None,
        layout: Layout | None = None,
        stated: Moment | None = None,
    ) -> None:
        """Times after the `horizon` are outliers, and do not count."""
        self.label = label
        self.objects = objects
        self.horizon = horizon
        self.layout = layout
        self.stated = stated

    @classmethod
    def of_group(cls, group: FileGroup, horizon: datetime | None) -> "Capture":
        stated = side_files.capture_time(group)
        moment = Moment(stated[0], f"the bundle's {stated[1]} file") if stated else None
        return cls(group.label, group.objects, horizon, group.layout, moment)

    @cached_property
    def newest(self) -> Moment | None:
        by_kind: dict[str, list[datetime]] = defaultdict(list)
        for obj in self.objects:
            by_kind[obj.kind] += filter(None, obj.past_times())
        moments = []
        for kind, times in by_kind.items():
            believed = [time for time in times if time <= self.horizon] if self.horizon else times
            if believed:
                moments.append(Moment(max(believed), f"the newest time in the snapshot, of kind {kind}"))
        return max(moments, default=None)

    @cached_property
    def clock(self) -> datetime | None:
        """The time of capture, where something tells it: a quiet cluster's pods may all be weeks old."""
        if self.stated:
            return self.stated.time
        return self.newest.time if any(map(self._ticks, self.objects)) and self.newest else None

    def _ticks(self, obj: Object) -> bool:
        if not (isinstance(obj, Lease | NodeUsage) or (isinstance(obj, Node) and obj.heartbeat)):
            return False
        return self.horizon is None or all(time <= self.horizon for time in obj.past_times() if time)

    @cached_property
    def time(self) -> datetime | None:
        """It was taken at this time or later."""
        moment = self.stated or self.newest
        return moment.time if moment else None

    @cached_property
    def pods(self) -> dict[str, Pod]:
        return {obj.path: obj for obj in self.objects if isinstance(obj, Pod)}

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {obj.name: obj for obj in self.objects if isinstance(obj, Node)}

    @cached_property
    def node_names(self) -> set[str]:
        """Of its nodes, and of those that its pods are on."""
        names = {pod.node_name for pod in self.pods.values()} | self.nodes.keys()
        return {name for name in names if name and "***" not in name}


def capture_time(captures: Sequence[Capture]) -> Moment | None:
    latest = max(filter(None, (each.stated or each.newest for each in captures)), default=None)
    return latest and Moment(in_utc(latest.time), latest.source)


def dumps_of(group: FileGroup, whole: Capture) -> Iterator[Capture]:
    """A bundle is one capture. Loose files may each come from anywhere, and so may dumps that were joined in one."""
    if group.layout:
        yield whole
        return
    for file in group.files:
        parts = _joined_lists(file) or _split_at_first_repeat(file.objects)
        for objects in filter(None, parts):
            yield Capture(file.label, objects, whole.horizon)


def _joined_lists(file: Contents) -> list[Sequence[Object]]:
    sizes = [each.size for each in file.lists if each.size]
    if file.is_cluster_info or len(sizes) < 2 or sum(sizes) != len(file.objects):
        return []
    return [file.objects[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]


def _split_at_first_repeat(objects: Sequence[Object]) -> list[Sequence[Object]]:
    """One dump names no node or pod twice."""
    seen = set()
    for position, obj in enumerate(objects):
        if isinstance(obj, Node | Pod) and "***" not in obj.name:
            if obj.path in seen:
                return [objects[:position], objects[position:]]
            seen.add(obj.path)
    return [objects]
