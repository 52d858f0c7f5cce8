"""Text that replicas share, with a gap for each value of their own."""

from collections.abc import Sequence
from functools import cache
from operator import itemgetter

# A mark is a valid time as well as a valid name, so that an object with marks in it can be decoded as any other.
MARK_START = "0001-01-01T00:00:00."
_QUOTE_AND_MARK = f'"{MARK_START}'.encode()
_DIGITS = 6


@cache
def mark(gap: int) -> str:
    return f"{MARK_START}{gap + 1:0{_DIGITS}}Z"


def gap_of(mark: str) -> int:
    return int(mark[len(MARK_START) : -len("Z")]) - 1


def as_format(parts: Sequence[bytes]) -> bytes:
    return b"\0".join(parts).replace(b"%", b"%%").replace(b"\0", b"%b")


def marked(format_: bytes, gaps: int) -> bytes:
    """YAML with a mark in each gap."""
    return format_ % _quoted_marks(gaps)


@cache
def _quoted_marks(count: int) -> tuple[bytes, ...]:
    return tuple(f'"{mark(gap)}"'.encode() for gap in range(count))


def unquoted(values: bytes) -> list[bytes]:
    """A replica's values are kept as its YAML has them, a line for each. None has an escape or a quote inside."""
    return values.replace(b'"', b"").split(b"\n")


class JsonTemplate:
    """JSON with marks in it, each of which is a whole string."""

    def __init__(self, json: bytes) -> None:
        first, *others = json.replace(b"%", b"%%").split(_QUOTE_AND_MARK)
        self._format = b'"%b'.join([first, *[part[_DIGITS + len("Z") :] for part in others]])
        # With two indexes to spare, itemgetter gives a tuple for any number of gaps.
        self._pick = itemgetter(*[int(part[:_DIGITS]) - 1 for part in others], 0, 0)

    def filled(self, values: bytes) -> bytes:
        picked: tuple[bytes, ...] = self._pick(unquoted(values))
        return self._format % picked[:-2]
