"""What a file is cut into, before any of it is parsed."""

from itertools import accumulate

from analyzer.model.base import Value

CUT_SHORT = "the file is cut short: its list ends without kubectl's closing `kind: List`"


class Chunk(Value, frozen=True):
    """The text of one object."""

    text: bytes
    line: int
    is_json: bool = False
    is_item: bool = False
    """A YAML list item, with its dash."""


class Run(Value, frozen=True):
    """Several YAML list items in a row: parsing them together is what makes loading fast."""

    text: bytes
    indent: int
    lines: list[int]
    """Where each item starts, and last of all the line after them."""

    @classmethod
    def at(cls, line: int, text: bytes, indent: int) -> "Run":
        sizes = [item.count(b"\n") + 1 for item in text[:-1].split(item_marker(indent))]
        return cls(text, indent, list(accumulate(sizes, initial=line)))

    def __len__(self) -> int:
        return len(self.lines) - 1

    def items(self) -> list[Chunk]:
        marker = item_marker(self.indent)
        starts = zip(self.text[self.indent + 1 : -1].split(marker), self.lines, strict=False)
        return [Chunk(marker[1:] + text + b"\n", line, is_item=True) for text, line in starts]


def item_marker(indent: int) -> bytes:
    return b"\n" + b" " * indent + b"-"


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


class Remark(Value, frozen=True):
    """A line that belongs to no document: a prompt, a warning, a Markdown fence."""

    line: int
    text: str


Piece = Chunk | Run | ListStart | ListEnd | Loss | Remark


class GiveUpError(Exception):
    """The rest of the file cannot be read."""
