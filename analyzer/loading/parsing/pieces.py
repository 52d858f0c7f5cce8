"""What a file is cut into, before any of it is parsed."""

from collections.abc import Sequence
from itertools import accumulate

from analyzer.model.base import Value
from analyzer.store.records import Syntax

CUT_SHORT = "the file is cut short: its list ends without kubectl's closing `kind: List`"


class Chunk(Value, frozen=True):
    """The text of one object."""

    text: bytes
    line: int
    syntax: Syntax = Syntax.YAML


class Run(Value, frozen=True):
    """Several items of a list in a row: parsing them together is what makes loading fast."""

    text: bytes
    line: int
    syntax: Syntax
    indent: bytes
    spans: Sequence[tuple[int, int]] = ()
    """Where each item starts and ends. For YAML it may be left to `texts` to find."""
    item_lines: list[int] | None = None
    """The line that each item starts on, if they have been counted already."""

    def texts(self) -> list[bytes]:
        if self.spans or self.syntax is Syntax.JSON:
            return [self.text[start:end] for start, end in self.spans]
        text, marker, texts, start = self.text, item_marker(self.indent), [], 0
        while start < len(text):
            end = text.find(marker, start) + 1 or len(text)
            texts.append(text[start:end])
            start = end
        return texts

    def lines(self, texts: list[bytes]) -> list[int]:
        """Where each of its texts starts."""
        if self.item_lines is not None:
            return self.item_lines
        after_text = 1 if self.syntax is Syntax.JSON else 0  # a comma ends the last line
        return list(accumulate((text.count(b"\n") + after_text for text in texts[:-1]), initial=self.line))


def item_marker(indent: bytes) -> bytes:
    return b"\n" + indent + b"-"


class ListStart(Value, frozen=True):
    """Items follow. kubectl sorts keys, so a list's kind may come only at its end."""

    kind: str = ""
    api_version: str = ""


class ListEnd(Value, frozen=True):
    kind: str = ""
    api_version: str = ""
    continued: bool = False
    """One page of a longer list."""


class Loss(Value, frozen=True):
    """Text that may have held objects, and cannot be read."""

    line: int | None
    cause: str
    ends_file: bool = False
    """Reading was given up here."""


class Remark(Value, frozen=True):
    """A line that belongs to no document: a prompt, a warning, a Markdown fence."""

    line: int
    text: str


Piece = Chunk | Run | ListStart | ListEnd | Loss | Remark


class GiveUpError(Exception):
    """The rest of the file cannot be read."""
