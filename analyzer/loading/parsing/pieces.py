"""What a file is cut into, before any of it is parsed."""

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

    def items(self) -> list[Chunk]:
        if self.syntax is Syntax.JSON:
            texts = [b"{%b\n%b}" % (inside, self.indent) for inside in self._json_insides()]
        else:
            marker = item_marker(self.indent)
            texts = [b"%b-%b\n" % (self.indent, rest) for rest in self.text[len(marker) - 1 : -1].split(marker)]
        chunks, line = [], self.line
        for text in texts:
            chunks.append(Chunk(text, line, self.syntax))
            line += text.count(b"\n") + int(self.syntax is Syntax.JSON)  # a comma ends its last line
        return chunks

    def _json_insides(self) -> list[bytes]:
        return self.text[1 : -len(self.indent) - 2].split(json_separator(self.indent))


def item_marker(indent: bytes) -> bytes:
    return b"\n" + indent + b"-"


def json_separator(indent: bytes) -> bytes:
    """What stands between two objects in an indented JSON list."""
    return b"\n%b},\n%b{" % (indent, indent)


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
