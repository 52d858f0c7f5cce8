"""Many sources to one snapshot: each object once, with the time and version that they tell."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import chain, combinations

from msgspec import structs

from analyzer.loading.assembly.coverage import judge, layout_of
from analyzer.loading.bundles import side_files
from analyzer.loading.bundles.collector import FileGroup
from analyzer.loading.decoding.contents import Gap
from analyzer.model.base import Object
from analyzer.model.errors import Problem, Severity
from analyzer.model.kinds import KINDS
from analyzer.model.node import Lease, Node
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage
from analyzer.model.words import duration, in_utc, timestamp

_SAME_TIME_SECONDS = 3600


def merge(sources: Sequence[FileGroup], now: datetime | None, assume_complete: Collection[str]) -> Snapshot:
    files = [file for source in sources for file in source.files]
    problems = [problem for file in files for problem in file.problems]
    objects = _newest_of_each(_told_apart([obj for file in files for obj in file.objects]), problems)
    failures = [list(side_files.failures(source)) for source in sources]
    problems += [problem for each in failures for _, problem in each]
    problems += [_warning(s.label, s.layout.note) for s in sources if s.layout and s.layout.note]
    facts = [_Facts(source) for source in sources]
    problems += _mismatches(facts)
    captured_at, captured_from = _capture_time(facts)
    skipped: Counter[str] = Counter()
    for file in files:
        for kind, count in file.skipped:
            skipped[kind] += count
    layouts = [layout_of(source) for source in sources if source.layout or any(f.objects for f in source.files)]
    snapshot = Snapshot(
        objects=objects,
        coverage={},
        layouts=tuple(dict.fromkeys(layout.name if layout else "kubectl output" for layout in layouts)),
        version=next(filter(None, map(side_files.server_version, sources)), None),
        captured_at=captured_at,
        captured_from=captured_from,
        now=now or captured_at,
        problems=tuple(sorted(problems, key=lambda problem: problem.severity.rank)),
        skipped=dict(sorted(skipped.items())),
    )
    judged = [(source, [gap for gap, _ in each]) for source, each in zip(sources, failures, strict=True)]
    return replace(snapshot, coverage=judge(snapshot, _loose_together(judged), assume_complete))


def _loose_together(sources: list[tuple[FileGroup, list[Gap]]]) -> list[tuple[FileGroup, list[Gap]]]:
    """`nodes.yaml pods.yaml` on the command line is one dump, as it is in a folder."""
    loose = [source for source, _ in sources if layout_of(source) is None]
    together = FileGroup("", files=[file for source in loose for file in source.files])
    return [*((source, gaps) for source, gaps in sources if layout_of(source)), (together, [])]


def _newest_of_each(objects: Iterable[Object], problems: list[Problem]) -> dict[str, dict[str, Object]]:
    by_kind: dict[str, dict[str, Object]] = defaultdict(dict)
    for obj in objects:
        index = by_kind[obj.kind]
        known = index.setdefault(obj.path, obj)
        if known is not obj:
            older, newer = (known, obj) if _is_newer(obj, known) else (obj, known)
            index[obj.path] = newer
            if _is_conflict(older, newer):
                message = f"another object of this name, at {newer.file}:{newer.line}, is counted in place of this one"
                problems.append(
                    Problem(
                        severity=Severity.WARNING,
                        file=older.file,
                        line=older.line,
                        object=str(obj.ref),
                        message=message,
                    )
                )
    for kind, index in by_kind.items():
        if KINDS[kind].namespaced:
            _default_namespaces(index)
    return {kind: {path: index[path] for path in sorted(index)} for kind, index in by_kind.items()}


def _is_conflict(one: Object, other: Object) -> bool:
    """Not merely two states of one object: two in one file, or two that differ with nothing to tell the newer."""
    if one.file == other.file and one.uid != other.uid:
        return True
    if one.resource_version or other.resource_version or one.kind not in ("Node", "Pod", "HorizontalPodAutoscaler"):
        return False
    return structs.replace(one, file=other.file, line=other.line, whole=other.whole) != other


def _told_apart(objects: list[Object]) -> Iterable[Object]:
    """Objects whose names were masked alike get the start of their uid as a suffix."""
    uids = defaultdict(set)
    for obj in objects:
        if "***" in obj.name:
            uids[obj.ref].add(obj.uid)
    if not uids:
        return objects
    return (structs.replace(o, name=f"{o.name}-{o.uid[:8]}") if len(uids.get(o.ref, ())) > 1 else o for o in objects)


def _default_namespaces(index: dict[str, Object]) -> None:
    """An object without a namespace is in `default`, as for kubectl, unless it would hide another there."""
    for obj in [obj for obj in index.values() if not obj.namespace and f"default/{obj.name}" not in index]:
        index[f"default/{obj.name}"] = index.pop(obj.path).moved_to("default")


def _is_newer(obj: Object, other: Object) -> bool:
    mine, theirs = (_version(each.resource_version) for each in (obj, other))
    if mine != theirs or mine >= 0:
        return mine > theirs
    times = [_newest_time([each]) for each in (obj, other)]
    return times[0] is not None and (times[1] is None or times[0] > times[1])


def _version(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 30 else -1


def _newest_time(objects: Iterable[Object]) -> datetime | None:
    return max(filter(None, chain.from_iterable(obj.past_times() for obj in objects)), default=None)


class _Facts:
    """When and where one source was taken."""

    def __init__(self, source: FileGroup) -> None:
        self.label = source.label
        self.stamp = side_files.capture_time(source)
        self.objects = [obj for file in source.files for obj in file.objects]

    @cached_property
    def newest(self) -> tuple[datetime, str] | None:
        by_kind = defaultdict(list)
        for obj in self.objects:
            by_kind[obj.kind].append(obj)
        times = ((_newest_time(objects), kind) for kind, objects in by_kind.items())
        return max(((time, kind) for time, kind in times if time), default=None)

    @cached_property
    def clock(self) -> datetime | None:
        """The time of capture, where something tells it: a quiet cluster's pods may all be weeks old."""
        if self.stamp:
            return self.stamp[0]
        ticking = any(isinstance(o, Lease | NodeUsage) or (isinstance(o, Node) and o.heartbeat) for o in self.objects)
        return self.newest[0] if ticking and self.newest else None

    @cached_property
    def nodes(self) -> dict[str, str]:
        return {obj.name: obj.uid for obj in self.objects if isinstance(obj, Node)}

    @cached_property
    def node_names(self) -> set[str]:
        return ({obj.node_name for obj in self.objects if isinstance(obj, Pod)} | self.nodes.keys()) - {""}

    @cached_property
    def cluster_id(self) -> str:
        return next((o.uid for o in self.objects if o.kind == "Namespace" and o.name == "kube-system"), "")


def _capture_time(facts: Sequence[_Facts]) -> tuple[datetime | None, str | None]:
    times = [(each.stamp[0], f"the bundle's {each.stamp[1]} file") for each in facts if each.stamp]
    for each in facts:
        if not each.stamp and each.newest:
            times.append((each.newest[0], f"the newest time in the snapshot, on a {each.newest[1]}"))
    time, origin = max(times, default=(None, None))
    return in_utc(time) if time else None, origin


def _mismatches(facts: Sequence[_Facts]) -> Iterator[Problem]:
    """The first sign of two clusters, and the first of two times."""
    holders = [each for each in facts if each.objects][:50]
    for one, other in combinations(holders, 2):
        if sign := _different_clusters(one, other):
            yield _warning(other.label, f"this and {one.label} look like different clusters: {sign}")
            break
    clocks = [(each.clock, each.label) for each in holders if each.clock] if len(holders) > 1 else []
    if clocks:
        ends = [(each.clock or each.newest[0], each.label) for each in holders if each.newest]
        (first, early), (last, late) = min(clocks), max([*clocks, *ends])
        if (seconds := (last - first).total_seconds()) > _SAME_TIME_SECONDS:
            apart = f"{timestamp(first)} against {timestamp(last)}, {duration(seconds)} apart"
            yield _warning(early, f"this and {late} were captured at different times: {apart}")


def _different_clusters(one: _Facts, other: _Facts) -> str | None:
    if one.cluster_id and other.cluster_id:
        return "their kube-system namespaces have different uids" if one.cluster_id != other.cluster_id else None
    shared = [name for name in one.nodes.keys() & other.nodes.keys() if one.nodes[name] and other.nodes[name]]
    if shared and all(one.nodes[name] != other.nodes[name] for name in shared):
        return "nodes of the same name have different uids"
    # Files of one node or one pod each, from one cluster, share no node either.
    lists_nodes = any(each.nodes and len(each.objects) > 1 for each in (one, other))
    if lists_nodes and one.node_names and other.node_names and one.node_names.isdisjoint(other.node_names):
        return "they have no node in common"
    return None


def _warning(label: str, message: str) -> Problem:
    return Problem(severity=Severity.WARNING, file=label, message=message)
