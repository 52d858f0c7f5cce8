"""Amounts, times and counts as people read them."""

from collections.abc import Iterable
from datetime import UTC, datetime

from analyzer.model.resources import CPU, PODS, in_bytes

_BYTE_UNITS = (("Ei", 2**60), ("Pi", 2**50), ("Ti", 2**40), ("Gi", 2**30), ("Mi", 2**20), ("Ki", 2**10))
_MINUTE, _HOUR, _DAY, _YEAR = 60, 3600, 86_400, 365 * 86_400
# Below each bound, kubectl prints an age in this unit, and in the next smaller one if that is given.
_AGE_STEPS = (
    (2 * _MINUTE, (1, "s"), None),
    (10 * _MINUTE, (_MINUTE, "m"), (1, "s")),
    (3 * _HOUR, (_MINUTE, "m"), None),
    (8 * _HOUR, (_HOUR, "h"), (_MINUTE, "m")),
    (2 * _DAY, (_HOUR, "h"), None),
    (8 * _DAY, (_DAY, "d"), (_HOUR, "h")),
    (2 * _YEAR, (_DAY, "d"), None),
    (8 * _YEAR, (_YEAR, "y"), (_DAY, "d")),
)


UNDATED = datetime(1900, 1, 1, tzinfo=UTC)
"""Stands for the time of a text that has ages and no date."""


def number(value: float, decimals: int = 2) -> str:
    """Without trailing zeros."""
    text = f"{value:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def amount(resource: str, value: int) -> str:
    """`250m`, `1.25`, `2.2Gi`: rounded, in units that a manifest could use."""
    if resource == CPU:
        return f"{value}m" if 0 < abs(value) < 1000 else number(value / 1000, 2 if abs(value) < 100_000 else 1)
    if in_bytes(resource):
        for suffix, size in _BYTE_UNITS:
            if abs(value) >= size:
                return number(value / size, 1 if abs(value) < 100 * size else 0) + suffix
    return str(value)


def exact_amount(resource: str, value: int) -> str:
    """Like `amount`, but not rounded: for a figure that someone will type."""
    if resource == CPU:
        return f"{value}m" if value % 1000 else str(value // 1000)
    units = _BYTE_UNITS if in_bytes(resource) and value else ()
    return next((f"{value // size}{suffix}" for suffix, size in units if value % size == 0), str(value))


def amount_of(resource: str, value: int) -> str:
    return counted(value, "pod") if resource == PODS else f"{amount(resource, value)} {resource}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def likewise(others: int) -> str:
    """What follows the one that is named, if it stands for others."""
    return f" (likewise {counted(others, 'other')})" if others else ""


def listing(names: Iterable[str], most: int = 5) -> str:
    """`a, b, c and 4 more`."""
    every = list(names)
    if len(every) > most + 1:
        return f"{', '.join(every[:most])} and {len(every) - most:,} more"
    return ", ".join(every)


def split_commas(lists: str | Iterable[str]) -> list[str]:
    """Returns the words of an option that may be repeated, and may have several words between commas."""
    return [word for entry in ([lists] if isinstance(lists, str) else lists) for word in entry.split(",")]


def duration(seconds: float) -> str:
    """An age, as kubectl prints it."""
    whole = int(seconds)
    if whole < 0:
        return "0s" if whole == -1 else "<invalid>"
    for bound, (size, letter), smaller in _AGE_STEPS:
        if whole < bound:
            rest = whole % size // smaller[0] if smaller else 0
            return f"{whole // size}{letter}" + (f"{rest}{smaller[1]}" if smaller and rest else "")
    return f"{whole // _YEAR}y"


def in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError:  # within a day of the year 1 or 9999
        return moment.replace(tzinfo=UTC)


def is_undated(moment: datetime) -> bool:
    return UNDATED.year - 60 < moment.year <= UNDATED.year


def timestamp(moment: datetime) -> str:
    if is_undated(moment):
        return f"{duration((UNDATED - moment).total_seconds())} ago"
    return in_utc(moment).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
