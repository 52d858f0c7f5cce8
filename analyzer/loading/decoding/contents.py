"""What was found in one file."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs

from analyzer.loading.parsing.pasted_text import Part
from analyzer.model.base import Object, Value
from analyzer.model.errors import Problem, Severity
from analyzer.model.log import LogFile, LogKey
from analyzer.model.record import Record

ANY = ""
"""In a gap: every kind, or every namespace."""


class Gap(Value, frozen=True):
    """Objects that should be there and are not."""

    kind: str
    namespace: str
    reason: str


CUT_IN_A_LOG = Gap(ANY, ANY, "the input is cut short inside a log")
"""What came before it is whole."""


class ListSummary(NamedTuple):
    kind: str
    size: int
    """Of its typed objects."""


class Contents(Value, frozen=True):
    path: str
    label: str
    objects: tuple[Object, ...] = ()
    records: tuple[Record, ...] = ()
    logs: tuple[tuple[LogKey, LogFile], ...] = ()
    problems: tuple[Problem, ...] = ()
    gaps: tuple[Gap, ...] = ()
    lists: tuple[ListSummary, ...] = ()
    empty_list_of: str | None = None
    """The built-in kind without a type, such as Service, of which the file is an empty list."""
    skipped: tuple[tuple[str, int], ...] = ()
    """What was counted and not kept, such as a kubeconfig."""
    is_cluster_info: bool = False
    pasted_parts: Sequence[Part] = ()
    """Descriptions, tables and logs, which are read once all files are there."""

    @property
    def holds_other_kinds(self) -> bool:
        return bool(self.records or self.skipped)

    def with_damage_as_warnings(self, kind: str | None) -> "Contents":
        """For a file of a kind that no gate depends on: what it lost is of that kind alone."""
        problems = tuple(structs.replace(problem, severity=Severity.WARNING) for problem in self.problems)
        gaps = tuple(Gap(kind, gap.namespace, gap.reason) for gap in self.gaps) if kind else ()
        return structs.replace(self, problems=problems, gaps=gaps)
