"""A change, and the comparison that all kinds share."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, TypeVar

from analyzer.model.base import Ref, Value
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing

_T = TypeVar("_T")
Direction = Literal["added", "removed", "changed"]


class Detail(Value, frozen=True, kw_only=True):
    field: str
    before: str | None
    after: str | None

    def __str__(self) -> str:
        if self.before is None:
            return f"{self.field}: {self.after}"
        return f"{self.field}: {self.before} -> {self.after}"


class Change(Value, frozen=True, kw_only=True):
    kind: str
    namespace: str | None
    name: str
    change: Direction
    details: list[Detail]
    effect: float
    """Orders the changes: about the percentage of the cluster that is touched, and more for what breaks."""

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace or "", self.name)

    def __str__(self) -> str:
        if self.change != "changed":
            return f"{self.ref} was {self.change}"
        return f"{self.ref}: {listing(map(str, self.details), 4)}"


def change_of(ref: Ref, direction: Direction, details: list[Detail], effect: float) -> Change:
    return Change(
        kind=ref.kind,
        namespace=ref.namespace or None,
        name=ref.name,
        change=direction,
        details=details,
        effect=round(effect, 2),
    )


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[Detail]:
    """Two descriptions of one object, field by field."""
    return [
        Detail(field=field, before=before.get(field, "none"), after=after.get(field, "none"))
        for field in {**before, **after}
        if before.get(field) != after.get(field)
    ]


def stated(description: Mapping[str, str], *fields: str) -> list[Detail]:
    return [Detail(field=field, before=None, after=description[field]) for field in fields if field in description]


class Sides:
    """Two snapshots, and a count of what could not be compared."""

    def __init__(self, before: Snapshot, after: Snapshot) -> None:
        self.before = before
        self.after = after
        self.redacted = (before.is_redacted, after.is_redacted)
        self._unknown: Counter[tuple[str, str]] = Counter()

    def both_cover(self, kind: str, namespace: str) -> bool:
        return self.before.coverage[kind].covers(namespace) and self.after.coverage[kind].covers(namespace)

    def paired(
        self, kind: str, objects: Callable[[Snapshot], Mapping[Ref, _T]]
    ) -> Iterator[tuple[Ref, _T | None, _T | None]]:
        """Each object with its other self. One that is on one side only comes if the other side would have it."""
        old, new = objects(self.before), objects(self.after)
        for ref in sorted(old.keys() | new.keys()):
            lacking, name = (self.after, "after") if ref in old else (self.before, "before")
            if (ref in old and ref in new) or lacking.has_all(kind, ref.namespace):
                yield ref, old.get(ref), new.get(ref)
            else:
                self.note_unknown(KNOWN_KINDS[kind].key, name)

    def note_unknown(self, what: str, side: str) -> None:
        self._unknown[what, side] += 1

    def unknowns(self) -> list[str]:
        return [
            f"The {side} snapshot did not collect all {what}, so whether "
            f"{counted(count, 'of them was', 'of them were')} "
            f"{'removed' if side == 'after' else 'added'} or changed is unknown."
            for (what, side), count in self._unknown.items()
        ]
