"""A change, and the comparison that all kinds share."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, TypeVar

from analyzer.features.changes.diff.kinds import Collection, collected_as
from analyzer.model.base import Object, Ref, Value
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.record import group_kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing

_O = TypeVar("_O", bound=Object)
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
        self._earlier, self._later = Collection.of(before), Collection.of(after)
        self._taken_as_none: set[str] = set()
        self._unknown: Counter[tuple[str, str]] = Counter()

    @property
    def shared_kinds(self) -> list[str]:
        return sorted(self._earlier.kinds & self._later.kinds)

    def both_cover(self, kind: str, namespace: str) -> bool:
        return self.before.coverage[kind].covers(namespace) and self.after.coverage[kind].covers(namespace)

    def paired(self, objects: Callable[[Snapshot], Iterable[_O]]) -> Iterator[tuple[Ref, _O | None, _O | None]]:
        """Each object with its other self. One that is on one side only comes if the other side would have it."""
        old, new = ({(obj.ref, group_kind(obj)): obj for obj in objects(side)} for side in (self.before, self.after))
        for key in sorted(old.keys() | new.keys()):
            ref, kind = key
            sought = ref._replace(kind=collected_as(kind.kind, kind.group))
            if key not in new and not self._later.would_have(sought, self._earlier):
                self.note_unknown(_plural(sought.kind), "after")
            elif key not in old and not self._earlier.would_have(sought, self._later, new[key].created):
                self.note_unknown(_plural(sought.kind), "before")
            else:
                if sought.kind not in self._later.kinds:
                    self._taken_as_none.add(_plural(sought.kind))
                yield ref, old.get(key), new.get(key)

    def note_unknown(self, what: str, side: str) -> None:
        self._unknown[what, side] += 1

    def unknowns(self) -> list[str]:
        said = []
        for side, direction in (("before", "added"), ("after", "removed")):
            counts = {what: count for (what, lacking), count in self._unknown.items() if lacking == side}
            if counts:
                said.append(
                    f"The {side} snapshot did not collect all {listing(counts, 8)}, so whether "
                    f"{counted(sum(counts.values()), 'of them was', 'of them were')} {direction} or changed is unknown."
                )
        if self._taken_as_none:
            said.append(
                f"The after snapshot has no {listing(sorted(self._taken_as_none))} at all: they are taken to be gone."
            )
        return said


def _plural(kind: str) -> str:
    return KNOWN_KINDS[kind].key if kind in KNOWN_KINDS else f"{kind} objects"
