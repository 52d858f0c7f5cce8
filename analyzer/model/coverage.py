"""How much of the cluster a snapshot shows."""

from collections.abc import Mapping
from enum import StrEnum

from analyzer.model.base import Value

TWO_CLUSTERS = "the input looks like more than one cluster"
TWO_MOMENTS = "the input has them from two points in time, so some may be gone or count twice"
ONLY_PASTED = "they come from pasted text, which lacks many of their fields"
MIXED_REASONS = (TWO_CLUSTERS, TWO_MOMENTS)
"""Why a kind is not complete, though nothing is missing."""


class Extent(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    ABSENT = "absent"


class Collected(StrEnum):
    YES = "collected"
    FAILED = "failed"
    NO = "not collected"


class Coverage(Value, frozen=True):
    """What is known about the collection of one kind."""

    extent: Extent = Extent.ABSENT
    reasons: tuple[str, ...] = ()
    namespaces: Mapping[str, Collected] = {}

    @property
    def absent(self) -> bool:
        return self.extent is Extent.ABSENT

    @property
    def partial(self) -> bool:
        return self.extent is Extent.PARTIAL

    def covers(self, namespace: str) -> bool:
        """Whether an object that the snapshot lacks in this namespace did not exist."""
        return self.extent is Extent.COMPLETE or self.namespaces.get(namespace) is Collected.YES
