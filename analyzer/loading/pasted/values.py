"""The values that descriptions and tables print, and an object as far as one of them shows it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any

from analyzer.model.base import Pasted
from analyzer.model.errors import KubesnapError
from analyzer.model.quantity import parse_quantity
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.selector import Selector, parse_selector

Tree = dict[str, Any]

AGE = r"(?:\d{1,6}[smhdy]){1,2}|<unknown>|<invalid>"
UNKNOWN_QUANTITY = "***UNKNOWN***"
"""It reads as a masked quantity, so every total that it is part of is unknown."""

_NOTHING = ("", "<none>", "<unset>", "<unknown>", "<nil>")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "y": 365 * 86_400}
_OLDEST = 50 * _SECONDS["y"]


class UnreadableError(ValueError):
    """The message completes the sentence "It was not read: ..."."""


class Ago:
    """A time of which the text gives only the age. It becomes a date once all of the text has been read."""

    def __init__(self, seconds: int) -> None:
        self.seconds = seconds


@dataclass
class Sketch:
    """What one description or one row shows of an object."""

    kind: str
    namespace: str
    """Empty where the text does not say."""
    name: str
    fields: Tree
    pasted: Pasted = Pasted.FRAGMENT
    line: int = 0
    text: str = ""
    """What `describe` prints for it."""
    file: str = ""
    depth: int = 0

    @property
    def metadata(self) -> Tree:
        metadata: Tree = self.fields.setdefault("metadata", {})
        return metadata


def shown(text: str) -> str | None:
    return None if text in _NOTHING else text


def date(text: str) -> datetime | None:
    """Reads `Fri, 25 Dec 2026 08:21:36 +0000`. Go prints a time that is not set as the year 1."""
    if not shown(text) or " 0001 " in text:
        return None
    try:
        moment = datetime.fromisoformat(text) if text[0].isdigit() else parsedate_to_datetime(text)
    except ValueError:
        raise UnreadableError(f'"{text[:40]}" is not a time') from None
    return moment if moment.tzinfo else None


def age(text: str) -> Ago | None:
    if not re.fullmatch(AGE, text):
        raise UnreadableError(f'"{text[:40]}" is not an age')
    seconds = sum(int(number) * _SECONDS[unit] for number, unit in re.findall(r"(\d+)([smhdy])", text))
    return Ago(seconds) if text[0].isdigit() and seconds < _OLDEST else None


def integer(text: str) -> int | None:
    if not shown(text):
        return None
    if not re.fullmatch(r"-?[0-9]{1,18}", text):
        raise UnreadableError(f'"{text[:40]}" is not a number')
    return int(text)


def counts(text: str) -> dict[str, int]:
    """Reads `2 desired | 1 updated`, `3 current / 4 desired` and their like."""
    return {word.lower(): int(number) for number, word in re.findall(r"\b([0-9]{1,18}) ([A-Za-z]+)", text)}


def quantity(text: str) -> str:
    """Reads `250m` or `250m (12%)`. One that a person has blacked out is unknown."""
    written = text.partition(" ")[0]
    try:
        parse_quantity(written)
    except ValueError:
        return UNKNOWN_QUANTITY
    return written


def unknown_resources() -> Tree:
    return {side: dict.fromkeys((CPU, MEMORY), UNKNOWN_QUANTITY) for side in ("requests", "limits")}


def pairs(entries: Iterable[str]) -> dict[str, str]:
    """Reads labels, one to a line or with commas between them."""
    found = (pair.partition("=") for entry in entries for pair in entry.split(","))
    return {key: value for key, equals, value in found if equals}


def selector(text: str) -> Selector | None:
    try:
        parsed = parse_selector(text) if shown(text) else None
    except KubesnapError:
        return None
    if parsed is None:
        return None
    equal = dict(parsed.required_labels)
    return Selector(equal, tuple(each for each in parsed.match_expressions if each.key not in equal))


def controller(text: str) -> list[Tree] | None:
    """Reads `ReplicaSet/web-5d4f` as owner references."""
    kind, slash, name = text.partition("/")
    return [{"kind": kind, "name": name, "controller": True}] if slash else None


def without_unknowns(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_unknowns(each) for key, each in value.items() if each is not None}
    return [without_unknowns(each) for each in value] if isinstance(value, list) else value
