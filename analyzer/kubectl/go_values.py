"""Decoded values as Go prints them: with `%v`, and as JSON."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

import msgspec

_JSON_ESCAPES = re.compile("[<>&\x7f-\x9f\u2028\u2029]")
_PLAIN_FLOATS = range(-4, 6)
"""The powers of ten that are printed without an exponent."""


def go_text(value: Any) -> str:
    match value:
        case None:
            return "<nil>"
        case bool():
            return str(value).lower()
        case float():
            return _float_text(value)
        case list():
            return f"[{' '.join(map(go_text, value))}]"
        case dict():
            return f"map[{' '.join(f'{key}:{go_text(value[key])}' for key in sorted(value))}]"
    return str(value)


def _float_text(value: float) -> str:
    number = Decimal(repr(value)).normalize()
    power = number.adjusted()
    return f"{number:f}" if power in _PLAIN_FLOATS else f"{number.scaleb(-power):f}e{power:+03}"


def json_text(value: Any, indent: int) -> str:
    """With sorted keys; on one line if `indent` is 0."""
    data = msgspec.json.encode(value, order="sorted")
    text = (msgspec.json.format(data, indent=indent) if indent else data).decode()
    return _JSON_ESCAPES.sub(lambda character: f"\\u{ord(character[0]):04x}", text)


def json_pieces(value: Any, indent: int) -> Iterator[str]:
    """Like `json_text`, but a lazy list, by itself or as a field of the value, is written an item at a time."""
    if _is_lazy(value):
        yield from _enclosed("[", (("", item) for item in value), "]", indent)
    elif isinstance(value, dict) and any(map(_is_lazy, value.values())):
        colon = ": " if indent else ":"
        yield from _enclosed("{", ((json_text(key, 0) + colon, value[key]) for key in sorted(value)), "}", indent)
    else:
        yield json_text(value, indent)


def _is_lazy(value: Any) -> bool:
    return not isinstance(value, str | list | dict) and isinstance(value, Sequence | Iterator)


def _enclosed(opening: str, members: Iterable[tuple[str, Any]], closing: str, indent: int) -> Iterator[str]:
    line_break = "\n" + " " * indent if indent else ""
    separator = ""
    yield opening
    for label, member in members:
        yield separator + line_break + label
        yield from (piece.replace("\n", line_break) for piece in json_pieces(member, indent))
        separator = ","
    yield f"\n{closing}" if separator and indent else closing
