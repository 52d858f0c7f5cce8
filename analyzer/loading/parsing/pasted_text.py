"""Cut a mail or a chat message into the outputs of kubectl that it holds. The prose between them is passed over."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from analyzer.loading.parsing.command_lines import Command, command_in, command_mentioned
from analyzer.model.base import Value

_SECOND_TITLES = r"(?:Namespace|Roles?|Labels|Selector|Priority|Node|IsDefaultClass|Image\(s\)):"
_TABLE_TITLES = r"(?:NAMESPACE|NAME|POD|LAST ?SEEN)[ \t]+[A-Z]{2}[A-Z()%\w \t-]*"
_POD_ROW = r"(?:[\w./-]+[ \t]+){1,2}\d+/\d+[ \t]+[A-Z][\w:/]+[ \t]+\d+[ \t]"
_FRAGMENT = r"(?:Events:|Allocated resources:|Type[ \t]+Reason[ \t]+Age[ \t]+From[ \t]+Message)[ \t]*"
_OUTPUT = rf"Name:[ \t]+\S+[ \t]*\n[\s>]*{_SECOND_TITLES}|(?:{_TABLE_TITLES}|{_FRAGMENT})$|{_POD_ROW}"
_LOGS_COMMAND = r"[^\n]{0,200}\b(?:kubectl|oc|k) [^\n]{0,100}\blogs "
# In a dump, text of this sort can only be indented, inside some object.
_BESIDE_OBJECTS = re.compile(rf"^(?:(?:> ?)+ *(?:apiVersion: |{_OUTPUT})|(?:```)?(?:{_OUTPUT}))", re.MULTILINE)
_ANYWHERE = re.compile(rf"^(?:[ \t>]*(?:```)?(?:{_OUTPUT})|{_LOGS_COMMAND})", re.MULTILINE)
_DUMP = re.compile(rb'^\s*(?:"?apiVersion"?:|items:|[{\[]\s*["{])', re.MULTILINE)
_ODD_START = re.compile(rb"\n[A-Z>`]")
"""No line of a dump starts so, which spares nearly every file the other patterns."""
_MAIL = re.compile(rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*){1,200}?(?i:content-type: *(?:multipart|text)/)")

_QUOTE_MARKS = re.compile(r" {0,3}>(?: ?>)* ?")
_FENCE = re.compile(r"`{3,}[\w+-]*$|`{3,}|^~{3,}[\w+-]*$|^\{(?:code(?::[^}]*)?|noformat)\}|</?pre>")
_NAME = re.compile(r"Name:[ \t]+\S+")
_PROSE = re.compile(
    r"\b(?:I|[Ww]e|[Oo]urs?|[Mm]y|[Yy]ou|[Pp]lease|[Tt]hanks?|[Rr]egards|[Cc]heers|[Hh]ere|[Aa]ny ideas?|wrote)\b"
    r"|^(?:And|Also|Then|Best|Hi|Hello|--$)|\?$|^The (?:pod|log|output|node|event)"
)
_LOG_LINE = re.compile(r"\d\d:\d\d:\d\d|^\s|^[{\[]|\b(?:[A-Z]\w*(?:Error|Exception)|ERROR|FATAL|INFO|WARN)\b|\w=\S")


class Sort(Enum):
    DESCRIPTION = auto()
    TABLE = auto()
    LOG = auto()
    OBJECTS = auto()
    """YAML or JSON."""


class Line(NamedTuple):
    number: int
    text: str

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


class Part(Value, frozen=True):
    sort: Sort
    lines: list[Line]
    """Without their quoting marks and their margin."""
    command: Command
    depth: int
    """How often it was quoted. In a thread, what is quoted less is newer."""

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)


def is_pasted(head: bytes, has_objects: bool) -> bool:
    if _MAIL.match(head[:32_000]):
        return True
    is_dump = has_objects and _DUMP.search(head, 0, 4096) is not None
    if is_dump and not _ODD_START.search(b"\n" + head):
        return False
    text = _readable(head)
    if has_objects and _BESIDE_OBJECTS.search(text):
        return True
    return not is_dump and _ANYWHERE.search(text) is not None


def cut(data: bytes) -> list[Part]:
    text = _mail_text(data) if _MAIL.match(data[:32_000]) else _readable(data)
    return [part for part in _Cutter(list(_lines(text))).parts() if part.lines]


def _readable(data: bytes) -> str:
    return data.decode(errors="replace").replace("\xa0", " ")


def _mail_text(data: bytes) -> str:
    """The body of a saved mail, and the attachments that are text."""
    from email import message_from_bytes

    parts = (each for each in message_from_bytes(data).walk() if each.get_content_type() == "text/plain")
    bodies = (each.get_payload(decode=True) for each in parts)
    return "\n```\n```\n".join(_readable(body).replace("\r", "") for body in bodies if isinstance(body, bytes))


class _Quoted(NamedTuple):
    number: int
    written: str
    """With its quoting marks. Empty for a fence."""
    depth: int
    text: str
    is_fence: bool = False

    def without_marks(self, depth: int) -> str:
        """A line of a log may start with `>` itself."""
        return self.text if depth == self.depth else re.sub(rf"^ {{0,3}}(?:> ?){{{depth}}}", "", self.written)


def _lines(text: str) -> Iterator[_Quoted]:
    """In a chat, a fence may share its line with the text."""
    for number, written in enumerate(text.split("\n"), 1):
        marks = match[0] if (match := _QUOTE_MARKS.match(written)) else ""
        pieces = _FENCE.split(written[len(marks) :].rstrip())
        for position, piece in enumerate(pieces):
            if position:
                yield _Quoted(number, "", marks.count(">"), "", is_fence=True)
            if piece.strip() or len(pieces) == 1:
                yield _Quoted(number, marks + piece, marks.count(">"), piece)


class _Cutter:
    def __init__(self, lines: Sequence[_Quoted]) -> None:
        self._lines = lines
        self._is_fenced = False
        self._command = Command()
        self._awaits_output = False
        """Nothing has followed the command yet."""
        self._is_mentioned = False
        """The command stood in a sentence, so only a fence shows where its output starts."""

    def parts(self) -> Iterator[Part]:
        at = 0
        while at < len(self._lines):
            line = self._lines[at]
            if line.is_fence:
                self._is_fenced = not self._is_fenced
            elif command := command_in(line.text.strip()):
                self._command, self._awaits_output, self._is_mentioned = command, True, False
            elif line.text.strip() and (sort := self._sort_at(at)):
                part, at = self._part(sort, at)
                yield part
                continue
            elif line.text.strip() and not self._is_fenced:
                mentioned = command_mentioned(line.text)
                self._command, self._awaits_output, self._is_mentioned = mentioned or Command(), bool(mentioned), True
            at += 1

    def _sort_at(self, at: int) -> Sort | None:
        is_output = self._awaits_output and (self._is_fenced or not self._is_mentioned)
        if is_output and self._command.verb == "logs":
            return Sort.LOG
        sort = self._recognized(at)
        if sort is None and is_output and self._command.verb == "describe":
            return Sort.DESCRIPTION
        return sort

    def _recognized(self, at: int) -> Sort | None:
        text = self._lines[at].text.strip()
        if _NAME.fullmatch(text):
            return Sort.DESCRIPTION if re.match(_SECOND_TITLES, self._next_text(at).strip()) else None
        if re.fullmatch(_TABLE_TITLES, text) or re.match(_POD_ROW, text):
            return Sort.TABLE
        if text.startswith("apiVersion: ") or (text == "{" and '"apiVersion"' in self._next_text(at)):
            return Sort.OBJECTS
        return Sort.DESCRIPTION if re.fullmatch(_FRAGMENT, text) else None

    def _next_text(self, at: int) -> str:
        return next((line.text for line in self._lines[at + 1 : at + 3] if line.text.strip()), "")

    def _part(self, sort: Sort, start: int) -> tuple[Part, int]:
        """Also returns where it ends."""
        first = self._lines[start]
        depth = self._lines[start - 1].depth if sort is Sort.LOG else first.depth
        # Whoever pastes text often loses the margin of its first line.
        margin_of = self._next_text(start) if _NAME.fullmatch(first.text.strip()) else first.text
        margin = len(margin_of) - len(margin_of.lstrip(" "))
        end = start + 1
        while end < len(self._lines) and not self._ends_part(end, sort, depth, margin):
            end += 1
        lines = []
        for line in self._lines[start:end]:
            text = line.without_marks(depth)
            lines.append(Line(line.number, text[:margin].lstrip(" ") + text[margin:]))
        if sort is Sort.LOG and not self._is_fenced:
            lines = _without_closing_prose(lines)
        command = self._command if self._command.verb != "logs" or sort is Sort.LOG else Command()
        self._awaits_output = False
        return Part(sort, lines, command, depth), end

    def _ends_part(self, at: int, sort: Sort, depth: int, margin: int) -> bool:
        line = self._lines[at]
        text = line.text.strip()
        if line.is_fence or (line.depth < depth and bool(text)):
            return True
        is_inside = Line(0, line.text).indent > margin and bool(self._lines[at - 1].text.strip())
        if not text or is_inside:
            return False
        if command_in(text) or (not self._is_fenced and command_mentioned(text)):
            return True
        other = self._recognized(at)
        if other is None or (sort is Sort.LOG and self._is_fenced):
            return line.depth > depth and sort is not Sort.LOG
        if other is Sort.TABLE:
            return sort is not Sort.TABLE or re.fullmatch(_TABLE_TITLES, text) is not None
        if other is Sort.OBJECTS:
            may_hold_objects = sort in (Sort.LOG, Sort.OBJECTS) and line.depth == depth
            return not may_hold_objects and not self._lines[at - 1].text.strip()
        return sort is not Sort.DESCRIPTION or _NAME.fullmatch(text) is not None


def _without_closing_prose(lines: list[Line]) -> list[Line]:
    """Where no fence ends a log, the first sentence to the reader does, unless the log goes on after it."""
    end = len(lines)
    for position in reversed(range(len(lines))):
        text = lines[position].text
        if _LOG_LINE.search(text) and not text.endswith("wrote:"):
            break
        is_first_of_paragraph = not position or not lines[position - 1].text
        if _PROSE.search(text) and (is_first_of_paragraph or text[0].isupper()):
            end = position
    while end and not lines[end - 1].text:
        end -= 1
    return lines[:end]
