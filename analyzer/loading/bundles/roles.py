"""What a file is for, going by its path.

A tar is read once and in any order, so a file may arrive before the marker that shows its layout. Such a file gets
the role that some layout would give it, and is thrown away later if its own layout does not want it.
"""

import re
from functools import cache

from analyzer.loading.bundles import paths
from analyzer.loading.bundles.layouts import LAYOUTS, Layout, pattern
from analyzer.loading.bundles.roots import folder_starts
from analyzer.model.base import Value
from analyzer.model.built_in_kinds import KINDS_BY_RESOURCE


class Role(Value, frozen=True, kw_only=True):
    layout: Layout | None = None
    kind: str | None = None
    namespace: str = ""
    holds_typed_kinds: bool = False
    """The layout keeps objects that analyses read here."""
    holds_other_kinds: bool = False
    is_side_file: bool = False
    may_be_a_dump: bool = False

    @property
    def may_hold_objects(self) -> bool:
        return self.holds_typed_kinds or self.holds_other_kinds or self.may_be_a_dump


def role_in_bundle(layout: Layout, below: str) -> Role:
    """`below` is the path from the bundle's root."""
    if match := layout.match_objects(below):
        return _for_typed_kinds(layout, match)
    if layout.is_side_file(below):
        return Role(layout=layout, is_side_file=True)
    if match := layout.match_others(below):
        return _for_other_kinds(layout, match)
    # Someone may have put a dump at the top of a bundle, to complete it.
    may_be_a_dump = "/" not in below and paths.DATA_FILE.search(below) is not None and not paths.holds_no_objects(below)
    return Role(layout=layout, may_be_a_dump=may_be_a_dump)


def role_outside_bundles(path: str) -> Role:
    is_side_file = is_any_side_file(path)
    if "/" in path and not (is_side_file and path.endswith("alerts.json")):
        for start in folder_starts(path):
            for layout in _layouts_with_fixed_folders(path[start:].partition("/")[0]):
                if match := layout.match_objects(path[start:]):
                    return _for_typed_kinds(layout, match)
                if match := layout.match_others(path[start:]):
                    kind = _for_other_kinds(layout, match).kind
                    return Role(layout=layout, kind=kind, may_be_a_dump=not paths.holds_no_objects(path))
    return Role(is_side_file=is_side_file, may_be_a_dump=not paths.holds_no_objects(path))


def is_any_side_file(path: str) -> bool:
    return bool(path and _any_side_file().search(path))


def _for_typed_kinds(layout: Layout, match: re.Match[str]) -> Role:
    groups = match.groupdict()
    kind = paths.kind_of_word(groups.get("kind") or "")
    # The metrics API calls its resources `nodes` and `pods` too.
    if kind in ("Node", "Pod") and re.search(r"[/.]metrics\.k8s\.io", match.string):
        kind += "Metrics"
    return Role(layout=layout, kind=kind, namespace=groups.get("ns") or "", holds_typed_kinds=True)


def _for_other_kinds(layout: Layout, match: re.Match[str]) -> Role:
    groups = match.groupdict()
    kind = paths.other_kind_of_word(groups.get("other") or "")
    if layout.has_only_whole_lists and groups["other"] not in KINDS_BY_RESOURCE:
        kind = None  # Knative has `services` too
    return Role(layout=layout, kind=kind, namespace=groups.get("ns") or "", holds_other_kinds=True)


@cache
def _any_side_file() -> re.Pattern[str]:
    declared = (each for layout in LAYOUTS for each in layout.side_files)
    return pattern(f"(?:^|/)(?:{'|'.join(filter(None, declared))})$")


def _layouts_with_fixed_folders(folder: str) -> list[Layout]:
    return _layouts_by_top_folder().get(folder, [])


@cache
def _layouts_by_top_folder() -> dict[str, list[Layout]]:
    """A layout whose paths start with any name, such as a namespace's, would claim every file."""
    found: dict[str, list[Layout]] = {}
    for layout in LAYOUTS:
        places = (place.removeprefix("(?=") for place in layout.objects + layout.others)
        for folder in dict.fromkeys(place.partition("/")[0] for place in places if not place.startswith(("{", "*"))):
            found.setdefault(folder, []).append(layout)
    return found
