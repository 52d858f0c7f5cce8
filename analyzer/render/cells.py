"""A cell in words, which every format shares."""

import re
from datetime import datetime

from analyzer.model.words import amount, number, timestamp
from analyzer.render.document import Amount, Badge, Cell, Entry, Link, Reading, Readings, Span

UNKNOWN = "unknown"
_BIDI_CONTROLS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
"""The characters that reorder the text around them, for a character class."""
_BIDI = re.compile(f"[{_BIDI_CONTROLS}]")
_INVISIBLE = re.compile(f"[\x00-\x1f\x7f-\x9f\u2028\u2029{_BIDI_CONTROLS}\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """One line, in which nothing acts on a terminal or on the text beside it."""
    if text.isprintable():
        return text
    return _INVISIBLE.sub(lambda odd: " " if odd[0] in "\n\t" else ascii(odd[0])[1:-1], text)


def escape_bidi(text: str) -> str:
    """Writes each bidirectional control as an escape, which JSON reads as the same character."""
    return text if text.isascii() else _BIDI.sub(lambda control: visible(control[0]), text)


def cell_text(cell: Cell) -> str:
    match cell:
        case str():
            return visible(cell)
        case Amount():
            return " ".join(filter(None, amount_parts(cell)))
        case Link() | Badge():
            return visible(cell.text)
        case int():
            return f"{cell:,}"
        case datetime():
            return timestamp(cell).replace("T", " ").removesuffix("Z")
        case Span():
            return f"{UNKNOWN if cell.value is None else cell.value} ({cell.low}-{cell.high})"
        case Readings():
            return ", ".join(map(reading_text, cell.readings)) or "no metrics"
    return UNKNOWN


def amount_parts(cell: Amount) -> tuple[str, str]:
    """The amount, and its percentage in brackets."""
    if cell.value is None:
        return UNKNOWN, ""
    sign = ""
    if cell.at_least:
        sign = "\u2265"
    elif cell.at_most:
        sign = "\u2264"
    elif cell.signed and cell.value > 0:
        sign = "+"
    return sign + amount(cell.resource, cell.value), "" if cell.percent is None else f"({percent_text(cell.percent)})"


def percent_text(value: float) -> str:
    """A decimal only where a whole number would mislead: beside 0% and beside 100%."""
    rounded = int(value + 0.5)
    if rounded not in (0, 100):
        return f"{rounded}%"
    is_very_close = value < 0.1 or 99.9 < value < 100.1
    return f"{number(value, 2 if is_very_close else 1)}%"


def reading_text(reading: Reading) -> str:
    return visible(f"{reading.label} {reading.current or UNKNOWN} / {reading.target or 'no target'}")


def entry_lines(entry: Entry) -> list[str]:
    """What stands between an entry's head and its command, not yet escaped."""
    members = ", ".join(member.text for member in entry.members)
    members += f" and {entry.more_members:,} more" if entry.more_members else ""
    items = [f"{item.link.text}: {item.text}".removesuffix(": ") for item in entry.items]
    if entry.items_label and items:
        leads = (f"{'  ' * item.depth}- " for item in entry.items)
        items = [f"{entry.items_label}:", *map(str.__add__, leads, items)]
    lines = (
        *entry.lines,
        *items,
        members and f"Pods: {members}",
        entry.footnote,
        entry.advice and f"To do: {entry.advice}",
    )
    return [line for line in lines if line]
