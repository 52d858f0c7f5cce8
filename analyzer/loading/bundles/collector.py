"""Sort the files of an input into bundles and loose files, and read those that matter.

A tar is read once and in any order, so a file may arrive before the marker that shows its layout.
Such a file is read as if it were loose, and thrown away later if its layout does not want it.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from msgspec import structs

from analyzer.loading import limits
from analyzer.loading.archives.streams import Stream
from analyzer.loading.archives.walker import Place
from analyzer.loading.bundles import paths
from analyzer.loading.bundles.layouts import LAYOUTS, Layout, pattern
from analyzer.loading.decoding.contents import ANY, Contents, Gap
from analyzer.loading.decoding.files import FileReader
from analyzer.loading.decoding.problem_log import UNREADABLE
from analyzer.model.errors import Problem, Severity

OTHER_FILES = "other files"


@dataclass
class FileGroup:
    """One bundle, or the loose files of one input."""

    label: str
    layout: Layout | None = None
    root: str = ""
    files: list[Contents] = field(default_factory=list)
    side_files: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    """By path below the root: the label and the bytes."""
    namespaces_listed: set[tuple[str, str]] = field(default_factory=set)
    """The kinds and namespaces that have a file of their own."""
    sampled: set[str] = field(default_factory=set)
    """The paths of files that hold chosen objects."""


class Collector:
    """Visits the files of one input."""

    def __init__(self, label: str, reader: FileReader) -> None:
        self._label = label
        self._reader = reader
        self._roots: dict[str, Layout] = {}
        self._markers_seen: dict[str, set[str]] = defaultdict(set)
        self._read: list[Contents] = []
        self._damage: list[Contents] = []
        self._passed_over = 0
        self._recordings: set[str] = set()
        self._side_files: dict[str, tuple[str, bytes]] = {}

    def notice(self, path: str) -> None:
        root = self._root_of(path)
        if recording := re.search(r"(?:^|(?<=/))(?:cluster|namespaces)/.*\.patch$", path):
            self._recordings.add(path[: recording.start()])
        starts = [0, *(slash.end() for slash in re.finditer("/", path))] if root is None else [len(root)]
        for start in starts:
            if _any_marker().match(path, start):
                seen = self._markers_seen[path[:start]]
                new = {part for part in _marker_parts() if part not in seen and pattern(part).match(path, start)}
                seen |= new
                layout = next((each for each in LAYOUTS if new and _is_marked(each, seen)), None)
                if layout:
                    self._roots[path[:start]] = layout

    def wants(self, path: str) -> bool:
        root = self._root_of(path)
        if root is not None:
            layout, below = self._roots[root], path[len(root) :]
            return bool(layout.match_objects(below) or layout.is_side_file(below) or _may_be_added(below))
        wanted = not paths.is_never_read(path) or _is_any_side_file(path) or _layout_match(path) is not None
        self._passed_over += not wanted
        return wanted

    def read(self, place: Place, stream: Stream) -> None:
        root = self._root_of(place.path)
        if root is None:
            layout, match = _layout_match(place.path) or (None, None)
            is_side_file = _is_any_side_file(place.path)
        else:
            layout = self._roots[root]
            match = layout.match_objects(place.path[len(root) :])
            is_side_file = match is None and layout.is_side_file(place.path[len(root) :])
        if is_side_file:
            self._side_files[place.path] = place.label, stream.peek(limits.MIB)
            if root is not None or paths.is_never_read(place.path):
                return
        is_data = paths.DATA_FILE.search(place.path) is not None
        if place.path and not (match or is_data or stream.peek(1)):
            self._passed_over += 1
            return
        kind = _kind(match) or paths.kind_of_path(place.path or place.label)
        # Next to a dump, an empty `nodes.json` or `dump.yaml` is a failed command, and `package.json` is just a file.
        expected = not place.path or match is not None or (is_data and (kind is not None or not stream.peek(1)))
        contents = self._reader.read(place, stream, kind, expected, layout.undo if layout else None)
        self._read.append(contents or _not_kubernetes(place, warn=is_data and not is_side_file))

    def unreadable(self, place: Place, cause: str) -> None:
        problem = Problem(severity=Severity.ERROR, file=place.label, message=cause)
        gap = Gap(ANY, ANY, UNREADABLE)
        self._damage.append(Contents(place.path, place.label, problems=(problem,), gaps=(gap,)))

    def link(self, place: Place) -> None:
        if self.wants(place.path):
            problem = Problem(severity=Severity.WARNING, file=place.label, message="is a link, and was not followed")
            kind = paths.kind_of_path(place.path)
            gaps = (Gap(kind, ANY, "a link was not followed"),) if kind else ()
            self._read.append(Contents(place.path, place.label, problems=(problem,), gaps=gaps))

    def sources(self) -> list[FileGroup]:
        """Call once, when every file has been visited."""
        outermost = sorted(root for root in self._roots if self._root_of(root) == root)
        bundles = {root: FileGroup(f"{self._label}/{root}".rstrip("/"), self._roots[root], root) for root in outermost}
        loose = FileGroup(self._label)
        for path, side_file in self._side_files.items():
            if (root := self._root_of(path)) is not None:
                bundles[root].side_files[path[len(root) :]] = side_file
            for bundle in bundles.values():  # Velero keeps its description beside the archive
                if path.endswith("velero-backup.json") and bundle.root.startswith(path.rpartition("/")[0]):
                    bundle.side_files["velero-backup.json"] = side_file
        for contents in sorted(self._read, key=lambda contents: (not contents.lists, contents.path)):
            root = self._root_of(contents.path)
            if root is None:
                is_loose = not (bundles and _is_any_side_file(contents.path))
            else:
                is_loose = not _add(bundles[root], contents) and _was_added(contents.path[len(root) :], contents)
            loose.files += [contents] * is_loose
        if self._passed_over and not bundles:
            loose.files.append(Contents("", self._label, skipped=((OTHER_FILES, self._passed_over),)))
        for root in bundles.keys() & self._recordings:
            message = "the changes that were recorded in .patch files are not applied: objects are as first seen"
            problem = Problem(severity=Severity.WARNING, file=bundles[root].label, message=message)
            bundles[root].files.append(Contents(root, bundles[root].label, problems=(problem,)))
        for contents in self._damage:
            inside = f"{contents.path}/" if contents.path else ""
            hit = [bundle for root, bundle in bundles.items() if root.startswith(inside) or inside.startswith(root)]
            for source in hit or [loose]:
                source.files.append(contents)
        return [*bundles.values(), *([loose] if loose.files else [])]

    def _root_of(self, path: str) -> str | None:
        """The outermost bundle that holds the path. A bundle inside another is from another time."""
        end = 0
        while self._roots:
            if path[:end] in self._roots:
                return path[:end]
            end = path.find("/", end) + 1
            if not end:
                break
        return None


def _add(bundle: FileGroup, contents: Contents) -> bool:
    """Add a file to a bundle if its layout has a place for it."""
    assert bundle.layout is not None
    below = contents.path[len(bundle.root) :]
    match = bundle.layout.match_objects(below)
    if match is None:
        return False
    bundle.files.append(contents)
    if bundle.layout.samples and pattern(bundle.layout.samples).fullmatch(below):
        bundle.sampled.add(contents.path)
    elif kind := _kind(match):
        namespace = match.groupdict().get("ns") or ANY
        if contents.gaps and namespace:
            gaps = tuple(Gap(gap.kind, gap.namespace or namespace, gap.reason) for gap in contents.gaps)
            bundle.files[-1] = structs.replace(contents, gaps=gaps)
        if not contents.gaps and not contents.skipped and "metrics.k8s.io" not in below:
            bundle.namespaces_listed.add((kind, namespace))
    return True


def _kind(match: re.Match[str] | None) -> str | None:
    word = match.groupdict().get("kind") if match else None
    kind = paths.kind_of_word(word) if word else None
    # The metrics API calls its resources `nodes` and `pods` too.
    return f"{kind}Metrics" if match and kind in ("Node", "Pod") and "/metrics.k8s.io" in match.string else kind


def _may_be_added(below: str) -> bool:
    return "/" not in below and paths.DATA_FILE.search(below) is not None and not paths.is_never_read(below)


def _was_added(below: str, contents: Contents) -> bool:
    """A dump that someone put at the top of a bundle, to complete it."""
    return _may_be_added(below) and (bool(contents.objects) or paths.is_named_as_dump(below))


def _not_kubernetes(place: Place, warn: bool) -> Contents:
    problem = Problem(severity=Severity.WARNING, file=place.label, message="holds no Kubernetes objects; skipped")
    return Contents(place.path, place.label, problems=(problem,) if warn else (), skipped=((OTHER_FILES, 1),))


def _is_marked(layout: Layout, seen: set[str]) -> bool:
    return any(seen.issuperset(marker.split(" + ")) for marker in layout.markers)


@cache
def _marker_parts() -> frozenset[str]:
    return frozenset(part for layout in LAYOUTS for marker in layout.markers for part in marker.split(" + "))


@cache
def _any_marker() -> re.Pattern[str]:
    return pattern("|".join(sorted(_marker_parts())))


@cache
def _any_side_file() -> re.Pattern[str]:
    declared = (each for layout in LAYOUTS for each in (layout.time_file, layout.version_file, layout.error_files))
    return pattern(f"(?:^|/)(?:{'|'.join(filter(None, declared))})$")


def _is_any_side_file(path: str) -> bool:
    return bool(path and _any_side_file().search(path))


@cache
def _fixed_places() -> list[tuple[Layout, re.Pattern[str]]]:
    fixed = (layout for layout in LAYOUTS if not layout.objects[0].startswith(("{kind}", "*")))
    return [(layout, pattern(each)) for layout in fixed for each in layout.objects]


def _layout_match(path: str) -> tuple[Layout, re.Match[str]] | None:
    """For a path whose layout is not known yet: a layout that would read it, going by its fixed folders."""
    for start in (0, *(slash.end() for slash in re.finditer("/", path))) if path.count("/") else ():
        below = path[start:]
        for layout, place in _fixed_places():
            if match := place.fullmatch(below):
                return layout, match
    return None
