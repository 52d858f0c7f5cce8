"""Judge how much of each kind was collected: from the layouts, their errors, and the objects themselves."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from analyzer.loading.bundles.file_group import FileGroup
from analyzer.loading.bundles.layouts import CLUSTER_INFO, TROUBLESHOOT
from analyzer.loading.bundles.paths import kind_of_path
from analyzer.loading.decoding.contents import ANY, CUT_IN_A_LOG, Contents, Gap
from analyzer.model.base import Namespace
from analyzer.model.coverage import ONLY_PASTED, TWO_CLUSTERS, TWO_MOMENTS, Collected, Coverage, Extent
from analyzer.model.errors import ProblemCode
from analyzer.model.kinds import KINDS
from analyzer.model.pod import UNKNOWN_NODE
from analyzer.model.quantity import MASK
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import PodUsage
from analyzer.model.words import counted, listing

_SYSTEM = "kube-system"
_NEEDS_OBJECTS = ("Node", "Pod")
"""No cluster is without these, so an empty list of them shows nothing."""


class Judge:
    """One group of files that is complete makes a kind complete, unless the objects say otherwise."""

    def __init__(self, snapshot: Snapshot, groups: Sequence[tuple[FileGroup, Sequence[Gap]]]) -> None:
        """Each group comes with what its collector's error files say."""
        self._snapshot = snapshot
        self._views = [_View(group, failures) for group, failures in groups if group.known_layout]
        # `nodes.yaml pods.yaml` on the command line is one dump, as it is in a folder.
        loose = [file for group, _ in groups if not group.known_layout for file in group.files]
        for is_pasted in (False, True):
            self._views.append(
                _View(FileGroup("", files=[each for each in loose if _is_pasted(each) == is_pasted]), ())
            )
        self._namespaces = set(snapshot.index(Namespace)).union(*(view.all_namespaces for view in self._views))
        self._evidence = _evidence(snapshot, self._views)

    def coverage(self, has_all_pods: bool = False) -> dict[str, Coverage]:
        return {kind: self._of_kind(kind, has_all_pods) for kind in KINDS}

    def _of_kind(self, kind: str, has_all_pods: bool) -> Coverage:
        holders = [view for view in self._views if view.holds(kind)]
        gaps = [gap for view in self._views for gap in view.gaps if gap.kind == kind]
        if not holders or (kind in _NEEDS_OBJECTS and not self._snapshot.objects.get(kind)):
            extent, reasons = Extent.ABSENT, [gap.reason for gap in gaps]
        else:
            doubts = [list(view.doubts(kind, has_all_pods)) for view in holders]
            reasons = [reason for each in doubts for reason in each] if all(doubts) else []
            reasons += self._evidence.get(kind, ())
            extent = Extent.PARTIAL if reasons else Extent.COMPLETE
        namespaces = {}
        if KINDS[kind].namespaced:
            collected = self._namespaces
            if extent is not Extent.COMPLETE:
                collected = set().union(*(view.collected(kind) for view in holders))
            namespaces = self._namespace_states(collected, failed={gap.namespace for gap in gaps})
        return Coverage(extent, tuple(dict.fromkeys(reasons)), namespaces)

    def _namespace_states(self, collected: set[str], failed: set[str]) -> dict[str, Collected]:
        states = {}
        for name in sorted((self._namespaces | failed) - {ANY}):
            if name in collected:
                states[name] = Collected.YES
            elif name in failed or ANY in failed:
                states[name] = Collected.FAILED
            else:
                states[name] = Collected.NO
        return states


class _View:
    """What one group has of each kind."""

    def __init__(self, group: FileGroup, failures: Iterable[Gap]) -> None:
        self._group = group
        self.gaps = list(failures)
        self.listed: dict[str, set[str]] = defaultdict(set)
        self._seen: dict[str, set[str]] = defaultdict(set)
        for kind, namespace in group.namespaces_listed:
            self.listed[kind].add(namespace)
        for file in group.files:
            pairs = {
                (obj.kind, obj.namespace or ("default" if KINDS[obj.kind].namespaced else ANY)) for obj in file.objects
            }
            namespaces_by_kind = self._seen if file.path in group.sampled or _is_pasted(file) else self.listed
            for kind, namespace in pairs:
                namespaces_by_kind[kind].add(namespace)
            for kind in _listed_kinds(file):
                self._seen[kind].add(ANY)
            self.gaps += file.gaps
        if CUT_IN_A_LOG in self.gaps:
            self.gaps = [gap for gap in self.gaps if gap != CUT_IN_A_LOG]
            self.gaps += [Gap(kind, ANY, CUT_IN_A_LOG.reason) for kind in KINDS if not self._came_whole(kind)]

    def _came_whole(self, kind: str) -> bool:
        """Whether all of a kind had come before the input was cut."""
        lists = [file for file in self._group.files if file.lists and any(obj.kind == kind for obj in file.objects)]
        if not KINDS[kind].namespaced:
            return bool(lists)
        if layout := self._group.layout:
            if layout.has_only_whole_lists:
                return ANY in self.listed.get(kind, ())
            # A namespace that lacks its file is a doubt of its own.
            return bool(lists) and layout.lists_every_namespace and self._came_whole("Namespace")
        return any(_is_of_all_namespaces(file) and not file.gaps for file in lists)

    @cached_property
    def all_namespaces(self) -> set[str]:
        return set().union(*self.listed.values(), *self._seen.values()) - {ANY}

    def holds(self, kind: str) -> bool:
        return bool(self.listed.get(kind) or self._seen.get(kind))

    def collected(self, kind: str) -> set[str]:
        lost = {gap.namespace for gap in self.gaps if gap.kind in (kind, ANY)}
        listed = self.listed.get(kind, set())
        if self._group.layout is None:  # a dump asks for all of its kinds in the same namespaces
            listed = listed | self.listed.get("Pod", set())
        return set() if ANY in lost else listed - lost

    def doubts(self, kind: str, has_all_pods: bool) -> Iterator[str]:
        """Why this group may lack objects of the kind."""
        for reason, places in _by_reason(gap for gap in self.gaps if gap.kind in (kind, ANY)).items():
            yield f"{reason} in {listing(sorted(places))}" if ANY not in places else reason
        if any(_is_pasted(file) for file in self._group.files):
            yield ONLY_PASTED
            return
        layout = self._group.layout
        if not KINDS[kind].namespaced or kind == "PodMetrics":
            return
        if layout and layout.has_only_whole_lists:
            listed = self.listed.get(kind, set())
            if ANY not in listed and not (self._named_namespaces and self._named_namespaces <= listed):
                yield "the collector was limited to some namespaces"
            return
        if layout and layout.partial:
            yield layout.partial
        if layout and layout.lists_every_namespace:
            failed = {gap.namespace for gap in self.gaps if gap.kind in (kind, ANY)}
            if missing := (self._named_namespaces | self.all_namespaces) - self.listed.get(kind, set()) - failed:
                yield f"not collected from {listing(sorted(missing))}"
        # These are told from the pods, and hold for every kind that the same command collected.
        if not has_all_pods:
            yield from self._namespace_doubts

    @cached_property
    def _named_namespaces(self) -> set[str]:
        return {obj.name for file in self._group.files for obj in file.objects if isinstance(obj, Namespace)}

    @cached_property
    def _namespace_doubts(self) -> list[str]:
        return list(self._only_some_namespaces())

    def _only_some_namespaces(self) -> Iterator[str]:
        group, pods = self._group, self.listed.get("Pod", set())
        lists = [each for file in group.files for each in file.lists]
        if group.layout is TROUBLESHOOT:
            kinds = {kind for kind, _ in lists}
            # Asked for every namespace, the collector writes a typed list of them, if it writes such lists at all.
            if self.holds("Namespace") and "PodList" in kinds and not kinds & {"NamespaceList", "List"}:
                yield "the collector was limited to some namespaces"
        elif group.known_layout is CLUSTER_INFO:
            # Every cluster has the namespace kube-public, with no pods in it.
            sizes = [size for kind, size in lists if kind == "PodList"]
            if "kube-public" not in pods and (group.layout or len(sizes) < 3 or all(sizes)):
                yield "the dump seems to have been taken without --all-namespaces"
        elif {obj.namespace for file in group.files for obj in file.objects if obj.kind == "Pod"} == {_SYSTEM}:
            yield f"every pod is in {_SYSTEM}, as if only that namespace was asked for"
        if pods and _SYSTEM not in pods:
            yield f"no pod of {_SYSTEM} is there, so not every namespace was collected"


def _is_pasted(file: Contents) -> bool:
    return bool(file.objects and file.objects[0].pasted)


def _listed_kinds(file: Contents) -> Iterator[str]:
    """An empty list shows that a kind was asked for, if the list or its file is named after the kind."""
    for list_kind, size in file.lists:
        kind = list_kind.removesuffix("List") or kind_of_path(file.path or file.label)
        if not size and kind in KINDS and not file.gaps and not file.holds_other_kinds:
            yield str(kind)


def _is_of_all_namespaces(file: Contents) -> bool:
    namespaces = {obj.namespace for obj in file.objects if obj.kind == "Pod"}
    return _SYSTEM in namespaces and len(namespaces) > 1


def _by_reason(gaps: Iterable[Gap]) -> dict[str, set[str]]:
    grouped = defaultdict(set)
    for gap in gaps:
        grouped[gap.reason].add(gap.namespace)
    return grouped


def _evidence(snapshot: Snapshot, views: Sequence[_View]) -> Mapping[str, list[str]]:
    """What the objects say of others that are not there."""
    evidence = defaultdict(list)
    absent = sorted(snapshot.pods_by_node.keys() - {node.name for node in snapshot.nodes} - {"", UNKNOWN_NODE})
    if absent:
        pods = counted(sum(len(snapshot.pods_by_node[name]) for name in absent), "pod")
        evidence["Node"].append(f"{pods} on nodes that are not there: {listing(absent, 3)}")
    running = {w.namespace for w in snapshot.workloads if w.status_replicas and not w.pasted}
    running |= {hpa.namespace for hpa in snapshot.hpas if hpa.current_replicas and not hpa.pasted}
    running |= {sample.namespace for sample in snapshot.index(PodUsage).values() if not sample.pasted}
    if any(re.search(MASK, name) for name in absent):
        evidence["Pod"].append("node names are masked, so which node some pods are on is unknown")
    if any(pod.pasted for pod in snapshot.pods):  # even beside a whole dump, which lacks it
        evidence["Pod"].append(ONLY_PASTED)
    elif missing := running.difference(*(view.listed.get("Pod", ()) for view in views)):
        evidence["Pod"].append(f"workloads run in {listing(sorted(missing))}, but no pod from there was collected")
    codes = {problem.code for problem in snapshot.problems}
    if ProblemCode.TWO_CLUSTERS in codes:
        for kind in KINDS:
            evidence[kind].append(TWO_CLUSTERS)
    if ProblemCode.TWO_MOMENTS in codes:
        evidence["Pod"].append(TWO_MOMENTS)
    return evidence
