"""See through the ways in which a program rewrites a value that it prints."""

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple

# URL, Go, JSON and HTML escapes, also of an escape.
# Each pattern starts with a literal, and so the three are searched several times faster than one with all of them.
_ESCAPES = {
    "%": re.compile(r"%(?:25)?[0-9A-Fa-f]{2}"),
    "\\": re.compile(r"\\\\*+(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[nrt])?"),
    "&": re.compile(r"&#?\w{2,6};"),
}
_FLAG = re.compile(r"-p(?<![\w-]-p)(?=\w)")  # in `-pVALUE`
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_ANY_WORD = re.compile(r"[^\W_]+")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}={0,2}")
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() or byte > 127 else ord(" ") for byte in range(256)).lower()


class Word(NamedTuple):
    text: str
    start: int
    end: int


def readings(text: str) -> Iterator[list[Word]]:
    """The words of a text, in lower case and without escapes.

    A letter beyond ASCII may be escaped too, so a text that has one is read both with and without such letters.
    """
    blanked = _without_escapes(text)
    for pattern in (_ASCII_WORD,) if text.isascii() else (_ASCII_WORD, _ANY_WORD):
        yield [Word(match[0].lower(), *match.span()) for match in pattern.finditer(blanked)]


def _without_escapes(text: str, keep_positions: bool = True) -> str:
    """Blanks them. Few texts have one, and `in` is much quicker than the pattern."""
    text = _FLAG.sub("  ", text)
    for start, pattern in _ESCAPES.items():
        if start in text:
            text = pattern.sub((lambda escape: " " * len(escape[0])) if keep_positions else " ", text)
    return text


def rough_words(text: str) -> list[bytes]:
    """Like `readings`, but without positions, and quick enough for the whole text of many objects."""
    return _without_escapes(text, keep_positions=False).encode(errors="replace").translate(_ONLY_WORDS).split()


def base64_texts(text: str) -> Iterator[Word]:
    """Each run that is base64 of a text, decoded."""
    for match in _BASE64.finditer(text):
        digits = match[0].rstrip("=")
        if digits.islower():  # a name or a path
            continue
        try:
            decoded = base64.urlsafe_b64decode(f"{digits}==").decode()
        except ValueError:
            continue
        if "".join(decoded.split()).isprintable():
            yield Word(decoded, *match.span())
