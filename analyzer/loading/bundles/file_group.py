"""Files that were collected together."""

from dataclasses import dataclass, field
from typing import NamedTuple

from analyzer.loading.bundles.layouts import CLUSTER_INFO, Layout
from analyzer.loading.decoding.contents import Contents
from analyzer.model.base import Object
from analyzer.model.log import LogFile, LogKey


class SideFile(NamedTuple):
    label: str
    data: bytes


@dataclass
class FileGroup:
    """One bundle, or the loose files of one input."""

    label: str
    layout: Layout | None = None
    root: str = ""
    files: list[Contents] = field(default_factory=list)
    side_files: dict[str, SideFile] = field(default_factory=dict)
    """By path below the root."""
    namespaces_listed: set[tuple[str, str]] = field(default_factory=set)
    """The kinds and namespaces that have a file of their own."""
    whole_lists: set[tuple[str, str]] = field(default_factory=set)
    """The kinds without a type, and the namespaces, that are known to have been listed."""
    sampled: set[str] = field(default_factory=set)
    """The paths of files that hold chosen objects."""

    @property
    def objects(self) -> list[Object]:
        return [obj for file in self.files for obj in file.objects]

    @property
    def known_layout(self) -> Layout | None:
        """The stream of `cluster-info dump` is one loose file, told by its contents."""
        if self.layout is None and any(file.is_cluster_info for file in self.files):
            return CLUSTER_INFO
        return self.layout


class InputContents(NamedTuple):
    """All that one input holds."""

    groups: list[FileGroup]
    logs: list[tuple[LogKey, LogFile]]
    guessed_logs: list[tuple[LogKey, LogFile]]
    """Files that are logs only if a pod has the name that their path suggests."""
    log_files: list[LogFile]
    """Those, and every other log."""
    unread_logs: dict[str, str]
