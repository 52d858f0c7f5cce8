"""Judge how much of each kind was collected: from the layouts, their errors, and the objects themselves."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from analyzer.loading.bundles.collector import FileGroup
from analyzer.loading.bundles.layouts import CLUSTER_INFO, TROUBLESHOOT, Layout
from analyzer.loading.bundles.paths import kind_of_path
from analyzer.loading.decoding.contents import ANY, Contents, Gap
from analyzer.model.base import Namespace
from analyzer.model.coverage import Collected, Coverage, Extent
from analyzer.model.kinds import KINDS
from analyzer.model.quantity import MASK
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import PodUsage
from analyzer.model.words import counted, listing

_SYSTEM = "kube-system"
_NEEDS_OBJECTS = ("Node", "Pod")
"""No cluster is without these, so an empty list of them shows nothing."""


def judge(
    snapshot: Snapshot, sources: Sequence[tuple[FileGroup, Sequence[Gap]]], assume_complete: Collection[str]
) -> dict[str, Coverage]:
    """One source that is complete makes a kind complete, unless the objects say otherwise."""
    views = [_View(source, gaps, "Pod" in assume_complete) for source, gaps in sources]
    known = set(snapshot.index(Namespace)).union(*(view.all_namespaces() for view in views))
    evidence = _evidence(snapshot, views)
    coverage = {}
    for kind, about in KINDS.items():
        holders = [view for view in views if view.holds(kind)]
        doubts = [list(view.doubts(kind)) for view in holders]
        reasons = [] if not all(doubts) else [reason for each in doubts for reason in each]
        reasons += evidence.get(kind, ())
        failed = {gap.namespace for view in views for gap in view.gaps if gap.kind == kind}
        if kind in assume_complete:
            extent, reasons = Extent.COMPLETE, []
        elif not holders or (kind in _NEEDS_OBJECTS and not snapshot.objects.get(kind)):
            extent = Extent.ABSENT
            reasons = [gap.reason for view in views for gap in view.gaps if gap.kind == kind]
        else:
            extent = Extent.PARTIAL if reasons else Extent.COMPLETE
        collected = known if extent is Extent.COMPLETE else set().union(*(v.collected(kind) for v in holders))
        namespaces = {
            name: Collected.YES if name in collected else Collected.FAILED if failed & {name, ANY} else Collected.NO
            for name in (sorted((known | failed) - {ANY}) if about.namespaced else ())
        }
        coverage[kind] = Coverage(extent, tuple(dict.fromkeys(reasons)), namespaces)
    return coverage


def layout_of(source: FileGroup) -> Layout | None:
    return source.layout or (CLUSTER_INFO if any(file.is_cluster_info for file in source.files) else None)


class _View:
    """What one source has of each kind."""

    def __init__(self, source: FileGroup, failures: Iterable[Gap], has_all_pods: bool) -> None:
        self._source = source
        self._has_all_pods = has_all_pods
        self.gaps = list(failures)
        self.listed: dict[str, set[str]] = defaultdict(set)
        self._seen: dict[str, set[str]] = defaultdict(set)
        for kind, namespace in source.namespaces_listed:
            self.listed[kind].add(namespace)
        for file in source.files:
            pairs = {
                (obj.kind, obj.namespace or ("default" if KINDS[obj.kind].namespaced else ANY)) for obj in file.objects
            }
            for kind, namespace in pairs:
                (self._seen if file.path in source.sampled else self.listed)[kind].add(namespace)
            for kind in _listed_kinds(file):
                self._seen[kind].add(ANY)
            self.gaps += file.gaps

    def all_namespaces(self) -> set[str]:
        return set().union(*self.listed.values(), *self._seen.values()) - {ANY}

    def holds(self, kind: str) -> bool:
        return bool(self.listed.get(kind) or self._seen.get(kind))

    def collected(self, kind: str) -> set[str]:
        lost = {gap.namespace for gap in self.gaps if gap.kind in (kind, ANY)}
        listed = self.listed.get(kind, set())
        if self._source.layout is None:  # a dump asks for all of its kinds in the same namespaces
            listed = listed | self.listed.get("Pod", set())
        return set() if ANY in lost else listed - lost

    def doubts(self, kind: str) -> Iterator[str]:
        """Why this source may lack objects of the kind."""
        for reason, places in _by_reason(gap for gap in self.gaps if gap.kind in (kind, ANY)).items():
            yield f"{reason} in {listing(sorted(places))}" if ANY not in places else reason
        layout = self._source.layout
        if not KINDS[kind].namespaced or kind == "PodMetrics":
            return
        if layout and layout.partial:
            yield layout.partial
        if layout and layout.lists_every_namespace:
            named = {o.name for file in self._source.files for o in file.objects if isinstance(o, Namespace)}
            failed = {gap.namespace for gap in self.gaps if gap.kind in (kind, ANY)}
            if missing := (named | self.all_namespaces()) - self.listed.get(kind, set()) - failed:
                yield f"not collected from {listing(sorted(missing))}"
        # These are told from the pods, and hold for every kind that the same command collected.
        yield from () if self._has_all_pods else self._namespace_doubts

    @cached_property
    def _namespace_doubts(self) -> list[str]:
        return list(self._only_some_namespaces())

    def _only_some_namespaces(self) -> Iterator[str]:
        source, pods = self._source, self.listed.get("Pod", set())
        lists = [each for file in source.files for each in file.lists]
        if source.layout is TROUBLESHOOT:
            kinds = {kind for kind, _ in lists}
            # Asked for every namespace, the collector writes a typed list of them, if it writes such lists at all.
            if self.holds("Namespace") and "PodList" in kinds and not kinds & {"NamespaceList", "List"}:
                yield "the collector was limited to some namespaces"
        elif layout_of(source) is CLUSTER_INFO:
            # Every cluster has the namespace kube-public, with no pods in it.
            sizes = [size for kind, size in lists if kind == "PodList"]
            if "kube-public" not in pods and (source.layout or len(sizes) < 3 or all(sizes)):
                yield "the dump seems to have been taken without --all-namespaces"
        elif {obj.namespace for file in source.files for obj in file.objects if obj.kind == "Pod"} == {_SYSTEM}:
            yield f"every pod is in {_SYSTEM}, as if only that namespace was asked for"
        if pods and _SYSTEM not in pods:
            yield f"no pod of {_SYSTEM} is there, so not every namespace was collected"


def _listed_kinds(file: Contents) -> Iterator[str]:
    """An empty list shows that a kind was asked for, if the list or its file is named after the kind."""
    for list_kind, size in file.lists:
        kind = list_kind.removesuffix("List") or kind_of_path(file.path or file.label)
        if not size and kind in KINDS and not file.gaps and not file.skipped:
            yield str(kind)


def _by_reason(gaps: Iterable[Gap]) -> dict[str, set[str]]:
    grouped = defaultdict(set)
    for gap in gaps:
        grouped[gap.reason].add(gap.namespace)
    return grouped


def _evidence(snapshot: Snapshot, views: Sequence[_View]) -> Mapping[str, list[str]]:
    """What the objects say of others that are not there."""
    evidence = defaultdict(list)
    absent = sorted(snapshot.pods_by_node.keys() - {node.name for node in snapshot.nodes} - {""})
    if absent:
        pods = counted(sum(len(snapshot.pods_by_node[name]) for name in absent), "pod")
        evidence["Node"].append(f"{pods} on nodes that are not there: {listing(absent, 3)}")
    running = {w.namespace for w in snapshot.workloads if w.status_replicas}
    running |= {hpa.namespace for hpa in snapshot.hpas if hpa.current_replicas}
    running |= {sample.namespace for sample in snapshot.index(PodUsage).values()}
    if any(re.search(MASK, name) for name in absent):
        evidence["Pod"].append("node names are masked, so which node some pods are on is unknown")
    if missing := running.difference(*(view.listed.get("Pod", ()) for view in views)):
        evidence["Pod"].append(f"workloads run in {listing(sorted(missing))}, but no pod from there was collected")
    return evidence
