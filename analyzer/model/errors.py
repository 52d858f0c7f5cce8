"""Failures that the user can fix, and problems that a load survives."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import StrEnum

from analyzer.model.base import Value


class KubesnapError(Exception):
    """A wrong call, or input of which nothing can be used. The message is meant for the user."""


class NotFoundError(KubesnapError):
    """The snapshot holds no object of the name that was asked for."""


class CannotTellError(KubesnapError):
    """The snapshot is of a sort that cannot answer the question. To a gate, that is neither a yes nor a no."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """0 for the worst."""
        return _RANKS[self]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class ProblemCode(StrEnum):
    """Ways in which input misleads, though every object in it is valid."""

    TWO_CLUSTERS = "two-clusters"
    TWO_MOMENTS = "two-moments"
    TIME_OUTLIER = "time-outlier"
    MANIFEST_NOT_APPLIED = "manifest-not-applied"
    LINK_SKIPPED = "link-skipped"


class Problem(Value, frozen=True, kw_only=True):
    """A fault in the input. An error means that something was dropped, or that the input is not one cluster."""

    severity: Severity
    file: str | None
    line: int | None = None
    object: str | None = None
    field: str | None = None
    message: str
    code: ProblemCode | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return ": ".join(filter(None, (place, self.object, self.field, self.message)))


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing if no choice is close."""
    close = get_close_matches(word, list(choices), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


class Unreadable(Value, frozen=True):
    """In a series of snapshots, an input of which nothing can be used."""

    source: str
    reason: str
