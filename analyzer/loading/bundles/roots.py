"""Tell from the paths of an input where its bundles start, and of which layout each is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from analyzer.loading.bundles.layouts import LAYOUTS, Layout, pattern


class Roots:
    def __init__(self) -> None:
        self.layouts: dict[str, Layout] = {}
        """By root: a folder's path with its final slash, or empty for the input itself."""
        self._root_lengths: list[int] = []
        self._markers_seen: dict[str, set[str]] = defaultdict(set)

    def notice(self, path: str) -> None:
        root = self.root_of(path)
        for start in folder_starts(path) if root is None else [len(root)]:
            if not _any_marker().match(path, start):
                continue
            seen = self._markers_seen[path[:start]]
            if new := {part for part in _marker_parts() - seen if pattern(part).match(path, start)}:
                seen |= new
                if layout := next((each for each in LAYOUTS if _is_marked(each, seen)), None):
                    self.layouts[path[:start]] = layout
                    self._root_lengths = sorted({*self._root_lengths, start})

    def root_of(self, path: str) -> str | None:
        """The outermost bundle that holds the path. A bundle inside another is from another time."""
        for length in self._root_lengths:
            if path[:length] in self.layouts:
                return path[:length]
        return None

    def outermost(self) -> list[str]:
        return sorted(root for root in self.layouts if self.root_of(root) == root)


def folder_starts(path: str) -> Iterator[int]:
    """The position of each name in the path."""
    start = 0
    while start >= 0:
        yield start
        slash = path.find("/", start)
        start = slash + 1 if slash >= 0 else -1


def _is_marked(layout: Layout, seen: set[str]) -> bool:
    return any(seen.issuperset(marker.split(" + ")) for marker in layout.markers)


@cache
def _marker_parts() -> frozenset[str]:
    return frozenset(part for layout in LAYOUTS for marker in layout.markers for part in marker.split(" + "))


@cache
def _any_marker() -> re.Pattern[str]:
    return pattern("|".join(sorted(_marker_parts())))
