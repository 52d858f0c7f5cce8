"""What a file is cut into, before any of it is parsed."""

from analyzer.model.base import Value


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
    line: int
    indent: int

    def item_lines(self) -> list[int]:
        lines, line = [], self.line
        for text in self.text.split(self._marker):
            lines.append(line)
            line += text.count(b"\n") + 1
        return lines

    def items(self) -> list[Chunk]:
        texts = self.text[self.indent + 1 :].removesuffix(b"\n").split(self._marker)
        starts = zip(texts, self.item_lines(), strict=True)
        return [Chunk(self._marker[1:] + text + b"\n", line, is_item=True) for text, line in starts]

    @property
    def _marker(self) -> bytes:
        return b"\n" + b" " * self.indent + b"-"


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
