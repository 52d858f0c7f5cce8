"""What the loader is asked to keep, and what it found in one file."""

from analyzer.loading.kinds.common import AnyMetadata, ApiObject
from analyzer.loading.kinds.registry import is_read
from analyzer.model.base import Object, Value
from analyzer.model.errors import Problem
from analyzer.model.selector import Selector

ANY = ""
"""In a gap: every kind, or every namespace."""


class Keep(Value, frozen=True):
    """The objects to keep whole, for `describe` and `get`."""

    kinds: frozenset[str] = frozenset()
    namespace: str | None = None
    prefixes: tuple[str, ...] = ("",)
    selector: Selector = Selector()

    def wants(self, kind: str, metadata: AnyMetadata) -> bool:
        return (
            kind in self.kinds
            and (kind == "Node" or self.namespace in (None, metadata.namespace or "default") or not metadata.name)
            and metadata.name.startswith(self.prefixes)
            and self.selector.matches(metadata.labels)
        )

    def is_routine(self, decoded: ApiObject) -> bool:
        """Whether the decoded fields are all that is needed of the object."""
        kind = type(decoded).__name__
        return is_read(kind, decoded.api_version) and not self.wants(kind, decoded.metadata)


class Gap(Value, frozen=True):
    """Objects that should be there and are not."""

    kind: str
    namespace: str
    reason: str


class Contents(Value, frozen=True):
    path: str
    label: str
    objects: tuple[Object, ...] = ()
    problems: tuple[Problem, ...] = ()
    gaps: tuple[Gap, ...] = ()
    lists: tuple[tuple[str, int], ...] = ()
    """The kind of each list, and its number of items."""
    skipped: tuple[tuple[str, int], ...] = ()
    is_cluster_info: bool = False
