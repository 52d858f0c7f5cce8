"""A description as titles, each with a value and the lines that are indented below it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from analyzer.loading.parsing.pasted_text import Line
from analyzer.loading.pasted.values import Tree, pairs, shown

_TITLE = re.compile(r"\s*(\S.*?):(?:\s+|$)", re.DOTALL)
_ELISION = re.compile(r"[\[(<]?(?:\.{3,}|\u2026|snip|truncated|omitted)[\])>]?")
_LONGEST_MESSAGE_LINES = 200


class Section:
    def __init__(self, title: str = "", value: str = "", lines: Sequence[Line] = ()) -> None:
        self.title = title
        self.value = value
        self.lines = list(lines)

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Section":
        """A whole description."""
        return cls("", "", list(_with_messages_joined([Line(number, text.expandtabs()) for number, text in lines])))

    def __bool__(self) -> bool:
        return bool(self.title or self.lines)

    def __getitem__(self, title: str) -> "Section":
        return next((each for each in self.sections if each.title == title), Section())

    @cached_property
    def sections(self) -> list["Section"]:
        """Text in the first column that has no title is part of some message, or prose."""
        lines = [line for line in self.lines if line.text.strip() and (line.indent or not self.title)]
        titled = [line.indent for line in lines if _TITLE.match(line.text)]
        margin = titled[0] if titled and self.title else min(titled, default=0)
        found: list[Section] = []
        for line in lines:
            if line.indent <= margin and (match := _TITLE.match(line.text)):
                found.append(Section(match[1], line.text[match.end() :].strip()))
            elif found:
                found[-1].lines.append(line)
        return found

    @property
    def entries(self) -> list[str]:
        """Of a list that starts beside the title and goes on below."""
        texts = (self.value, *(line.text.strip() for line in self.lines if line.indent))
        return [text for text in texts if shown(text) and not _ELISION.fullmatch(text)]

    @property
    def text(self) -> str:
        """A value that may run over several lines."""
        return "\n".join((self.value, *(line.text.strip() for line in self.lines))).strip()

    @property
    def rows(self) -> list[list[str]]:
        """The cells of the table below the title, without its heading."""
        texts = [line.text.strip() for line in self.lines if line.indent]
        return [re.split(r" {2,}", text) for text in texts[1:] if text.strip("- ") and not _ELISION.fullmatch(text)]

    @property
    def has_elision(self) -> bool:
        """Whether someone has left lines out."""
        return any(_ELISION.fullmatch(line.text.strip()) for line in self.lines)

    def metadata(self) -> Tree:
        """Annotations that run over several lines are shortened by kubectl, and so are left out."""
        notes = (re.fullmatch(r"([\w./-]+)(?:: |=)(.*)", entry) for entry in self["Annotations"].entries)
        return {"labels": pairs(self["Labels"].entries), "annotations": {note[1]: note[2] for note in notes if note}}


def _with_messages_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """kubectl prints a container's last words as they are, so they may look like anything."""
    at = 0
    while at < len(lines):
        size = 1
        is_of_container = any(line.text.endswith(" Terminated") for line in lines[max(0, at - 2) : at])
        if is_of_container and lines[at].text.lstrip().startswith("Message:"):
            following = enumerate(lines[at : at + _LONGEST_MESSAGE_LINES])
            size = next((count for count, line in following if re.match(r" +Exit Code:", line.text)), 1)
        yield Line(lines[at].number, "\n".join(line.text for line in lines[at : at + size]))
        at += size
