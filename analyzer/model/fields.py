"""All the fields of an object, read as Go reads it: a field that is absent has its type's zero value.

Loading checks only the fields that analyses use, so the others may hold anything. Whatever they hold
is printed as it is, or counts as absent.
"""

from datetime import datetime
from typing import Any

import msgspec

from analyzer.model.base import Object, Time
from analyzer.model.quantity import ZERO, Quantity, parse_quantity
from analyzer.model.snapshot import Snapshot


class Fields:
    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    @classmethod
    def of(cls, snapshot: Snapshot, obj: Object) -> "Fields":
        return cls(snapshot.store.fields(obj))

    def __getitem__(self, key: str) -> "Fields":
        value = self.value
        return Fields(value[key]) if type(value) is dict and key in value else _ABSENT

    def __bool__(self) -> bool:
        """Whether the field is set, even to something empty."""
        return self.value is not None

    def __str__(self) -> str:
        if type(self.value) is str:
            return self.value
        if isinstance(self.value, bool):
            return str(self.value).lower()
        return "" if self.value is None or isinstance(self.value, dict | list) else str(self.value)

    @property
    def items(self) -> list["Fields"]:
        return [Fields(item) for item in self.value] if isinstance(self.value, list) else []

    @property
    def strings(self) -> list[str]:
        return [str(item) for item in self.items]

    @property
    def mapping(self) -> dict[str, str]:
        return {key: str(Fields(each)) for key, each in self.value.items()} if isinstance(self.value, dict) else {}

    @property
    def number(self) -> str:
        return str(self) or "0"

    @property
    def integer(self) -> int:
        return self.value if type(self.value) is int else 0

    @property
    def flag(self) -> str:
        return str(self) or "false"

    @property
    def time(self) -> datetime | None:
        try:
            moment: datetime = msgspec.convert(self.value, Time)
        except msgspec.ValidationError:
            return None
        return moment

    @property
    def quantity(self) -> Quantity:
        try:
            return parse_quantity(self.value) if isinstance(self.value, str | int | float) else ZERO
        except ValueError:
            return ZERO


_ABSENT = Fields(None)
