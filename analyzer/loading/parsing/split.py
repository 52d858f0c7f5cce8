"""Cut a text into objects by its layout alone, so that a file of any size is read in bounded memory.

What starts in the first column decides: a key belongs to a YAML document, a brace starts a JSON one,
and anything else is a remark that someone pasted along.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from analyzer.loading import limits
from analyzer.loading.archives.streams import CHUNK, DamagedError
from analyzer.loading.parsing import split_json
from analyzer.loading.parsing.pieces import (
    CUT_SHORT,
    Chunk,
    GiveUpError,
    ListEnd,
    ListStart,
    Loss,
    Piece,
    Remark,
    Run,
    item_marker,
)
from analyzer.loading.parsing.split_flow import split_flow
from analyzer.loading.parsing.text import Text
from analyzer.store import log_frames
from analyzer.store.records import Syntax

_RUN_BYTES = 512 * 1024
_SMALL_FILE_BYTES = 64 * 1024
_LIST_KEYS = (b"apiVersion", b"items", b"kind", b"metadata")
_OBJECT_KEYS = (*_LIST_KEYS, b"spec", b"status", b"node", b"involvedObject", b"<<")
_KEY = re.compile(rb"""(?!error:|warning:)["']?([a-z_][\w.-]*|<<)["']? *:(?:[ \t]|\n)""")
_ITEMS = re.compile(rb"""["']?items["']? *: *(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*(?=( *)-[ \n])""")
_DASH = re.compile(rb"( *)-[ \n]")
_BARE_ITEM = re.compile(rb"""-(?: +["']?(?:apiVersion|kind|metadata)["']?:| +[{&]|\n)""")
_SEPARATOR = re.compile(rb"(?:---|\.\.\.)(?:[ \t]+|(?=\n))|%YAML.*|(?:```|~~~).*")
_COMMENT = re.compile(rb"[ \t]*#")
_FLOW = re.compile(rb"\{\s*[a-z]")
_LOST_CONTENT = re.compile(rb'\bapiVersion"?: ?"?[a-z]|"kind": ?"|\0.\0|^.{1000}')
_BLOCK_END = re.compile(rb"\n[^ \n#](?:(?<!-)|[^ \n])")
_UNINDENTED = re.compile(rb"\n[^ \n#]")
_OBJECT_KEY = re.compile(rb'^[ -]*"?(?:apiVersion|kind|metadata|items)"?:', re.MULTILINE)
_INDENT = re.compile(rb"^[ \t]+(?=\S)", re.MULTILINE)
_FIRST_COLUMN = re.compile(rb"\n(?=[^ \n])(?!- )(?:(?!error:|warning:)([a-z]\w*):[ \n])?")
"""Each line that starts in the first column, but for the items of a list, with its key if it has one."""
_SCALAR = re.compile(rb""":\s*["']?([\w./-]*)""")


def split(text: Text) -> Iterator[Piece]:
    if only_object := _only_object(text):
        return iter([only_object])
    return _Splitter(text).pieces()


def _only_object(text: Text) -> Chunk | None:
    """A small file with one YAML object and nothing else, of which a bundle may have a million."""
    if text.fill(_SMALL_FILE_BYTES) or text.damage:
        return None
    data = text.peek(_SMALL_FILE_BYTES)
    body = data.removeprefix(b"---\n")
    keys = _FIRST_COLUMN.findall(b"\n" + body)
    if not body.startswith(b"apiVersion:") or b"" in keys or b"items" in keys or len(set(keys)) < len(keys):
        return None
    text.take(len(data) - len(body))
    line = text.line
    return Chunk(text.take(len(body)), line)


class _Splitter:
    def __init__(self, text: Text) -> None:
        self._text = text
        self._stray_lines = 0
        self._begin()

    def _begin(self) -> None:
        self._blocks: dict[bytes, bytes] = {}
        self._line = self._end_line = 0
        self._in_list = self._after_items = self._loss_told = False

    def pieces(self) -> Iterator[Piece]:
        try:
            while self._text.skip_blank_lines():
                yield from self._step()
        except GiveUpError as error:
            yield Loss(self._text.line, str(error), ends_file=True)
            return
        if self._text.damage is None:
            yield from self._close()
        elif not self._loss_told:
            yield Loss(self._line or self._text.line, self._text.damage)

    def _step(self) -> Iterator[Piece]:
        text = self._text
        if key := text.match(_KEY):
            yield from self._key(key[1])
        elif text.match(_COMMENT):
            text.take_line()
            self._count_stray()
        elif separator := text.match(_SEPARATOR):
            yield from self._close()
            text.take(len(separator[0]))
            self._count_stray()
        elif self._after_items and (dash := text.match(_DASH)) and not dash[1]:
            yield from self._runs(b"")
        elif text.match(split_json.START) and not (self._blocks and text.peek(1).isspace()):
            yield from self._close()
            yield from split_json.split_json(text)
            self._stray_lines = 0
        elif text.match(_BARE_ITEM):
            yield from self._close()
            yield from self._list(b"")
        elif text.match(_FLOW):
            yield from self._close()
            yield from split_flow(text)
            self._stray_lines = 0
        elif text.peek(1).isspace():
            yield from self._indented()
        else:
            yield from self._remark()

    def _key(self, key: bytes) -> Iterator[Piece]:
        text = self._text
        if self._after_items and key not in _LIST_KEYS:
            yield from self._remark()
            return
        # Dumps joined by `cat` have no separator: a key that comes again starts the next one.
        if key in self._blocks or (self._in_list and key not in _LIST_KEYS):
            yield from self._close()
        self._line = self._line or text.line
        self._after_items = False
        if key == b"items" and (start := text.match(_ITEMS)):
            self._blocks[key] = b""
            text.take(len(start[0]))
            yield from self._list(start[1])
        else:
            # An object keeps its line numbers for messages. The gap in a list would be all of its items.
            gap = b"" if self._in_list else b"\n" * (text.line - (self._end_line or text.line))
            self._blocks[key] = gap + self._block(_UNINDENTED if self._in_list else _BLOCK_END)
            self._end_line = text.line
            if len(self._blocks) > limits.STRAY_VALUES or sum(map(len, self._blocks.values())) > limits.OBJECT_BYTES:
                raise GiveUpError(limits.TOO_LARGE)

    def _list(self, indent: bytes) -> Iterator[Piece]:
        self._in_list = self._after_items = True
        yield ListStart(self._scalar(b"kind"), self._scalar(b"apiVersion"))
        yield from self._runs(indent)

    def _runs(self, indent: bytes) -> Iterator[Piece]:
        text, marker, size = self._text, item_marker(indent), _RUN_BYTES
        while True:
            window, line = text.peek(size), text.line
            starts, end = _items_and_end(window)
            if end or len(window) < size:
                break
            cut = window.rfind(marker, 0, -1)
            if cut <= 0:
                size = _doubled(size)
                continue
            if indent:
                yield Run(text.take(cut + 1), line, Syntax.YAML_ITEM, indent)
            else:
                spans = list(pairwise([0, *(start for start in starts if start <= cut + 1)]))
                body, item_lines = text.take_parts(spans)
                yield Run(body, line, Syntax.YAML_ITEM, indent, spans, item_lines)
            size = _RUN_BYTES
        body = text.take(end.start() + 1 if end else len(window))
        doubt = self._doubt_about_last_item()
        if doubt:
            body = body[: body.rfind(marker) + 1]
        if body:
            yield Run(body, line, Syntax.YAML_ITEM, indent)
        if doubt:
            self._loss_told = True
            yield Loss(line + body.count(b"\n"), f"{doubt}; the object that starts here is left out")

    def _doubt_about_last_item(self) -> str | None:
        """A cut-off item is often valid YAML, so only what follows it shows that it is whole."""
        following = self._text.peek(4096)
        if not following and self._text.damage:
            return self._text.damage
        for line in filter(bytes.strip, following.splitlines(keepends=True)):
            key = _KEY.match(line)
            if _DASH.match(line) and not line[:1].isspace():
                return None
            if line[:1].isspace():
                return "a stray line interrupts the list"
            if b"kind:".startswith(line.rstrip()) or (key and key[1] in (b"kind", b"metadata")):
                return None
            if _SEPARATOR.match(line) or (key and key[1] in _LIST_KEYS):
                break
        return CUT_SHORT if self._awaits_trailer() else None

    def _awaits_trailer(self) -> bool:
        return b"apiVersion" in self._blocks and not self._scalar(b"kind").endswith("List")

    def _block(self, end_pattern: re.Pattern[bytes]) -> bytes:
        text, size = self._text, 4096
        while True:
            more = text.fill(size)
            if end := end_pattern.search(text.data, text.at):
                return text.take(end.start() + 1 - text.at)
            if not more:
                return text.take(size)
            size = _doubled(max(size, len(text.data) - text.at))

    def _indented(self) -> Iterator[Piece]:
        """Indented lines under no key: the rest of a damaged object, or a document pasted with a margin."""
        line, start = self._text.line, self._indented_start()
        if self._blocks and not self._after_items and start.lstrip().startswith(b"apiVersion:"):
            yield from self._close()
        margin = min((len(indent) for indent in _INDENT.findall(start)), default=0)
        lines = self._without_margin(margin)
        if self._blocks or self._in_list:
            if not self._loss_told:
                yield Loss(line, "these indented lines belong to no key, and are left out")
        elif _OBJECT_KEY.search(start):
            inner = Text(lines, line)
            if any(map(inner.match, (_KEY, _BARE_ITEM, _SEPARATOR, _FLOW, _COMMENT))):
                yield from split(inner)
                self._loss_told = inner.damage is not None
            else:
                yield Loss(line, "the start of this document is missing or has lost its indentation")
        with suppress(DamagedError):  # the outer text tells of it
            for rest in lines:
                self._count_stray(rest.count(b"\n"))
        self._count_stray()

    def _indented_start(self) -> bytes:
        """Enough of the indented lines to tell their margin."""
        size = 4096
        while True:
            window = self._text.peek(size)
            if end := _UNINDENTED.search(window):
                return window[: end.start() + 1]
            if len(window) < size or size >= CHUNK:
                return window
            size *= 4

    def _without_margin(self, margin: int) -> Iterator[bytes]:
        """Take the lines up to the next one that is not indented."""
        text, indented_line, size = self._text, re.compile(rb"(?m)^[ \t]{1,%d}" % max(margin, 1)), 4096
        while True:
            window = text.peek(size)
            if end := _UNINDENTED.search(window):
                yield indented_line.sub(b"", text.take(end.start() + 1))
                return
            if len(window) < size:
                yield indented_line.sub(b"", text.take(size))
                if text.damage:
                    raise DamagedError(text.damage)
                return
            if whole_lines := window.rfind(b"\n", 0, -1) + 1:
                yield indented_line.sub(b"", text.take(whole_lines))
                size = min(4 * size, CHUNK)
            else:
                size = _doubled(size)

    def _remark(self) -> Iterator[Piece]:
        line, start = self._text.line, self._text.take_line()
        if start.startswith(log_frames.START):
            yield from self._close()
        else:
            self._count_stray()
            yield Remark(line, start.decode(errors="replace"))
            if (
                _LOST_CONTENT.search(start)
                and not self._loss_told
                and not start.lower().startswith((b"error", b"warn"))
            ):
                self._loss_told = True
                yield Loss(line, "from here on, lines look like objects but have a prefix or another encoding")

    def _count_stray(self, lines: int = 1) -> None:
        self._stray_lines += lines
        if self._stray_lines > limits.STRAY_LINES:
            raise GiveUpError(f"more than the limit of {limits.STRAY_LINES:,} lines in a row belong to no object")

    def _close(self) -> Iterator[Piece]:
        if self._in_list:
            if self._awaits_trailer() and not self._loss_told:
                yield Loss(self._text.line - 1, CUT_SHORT)
            if b"items" not in self._blocks and self._scalar(b"kind").endswith("List"):
                yield Loss(1, "the start of the file is missing: its list has an end, but no `items:`")
            continued = re.search(rb"""\bcontinue: *["']?\w""", self._blocks.get(b"metadata", b""))
            yield ListEnd(self._scalar(b"kind"), self._scalar(b"apiVersion"), continued is not None)
            self._stray_lines = 0
        elif not self._blocks.keys().isdisjoint(_OBJECT_KEYS):
            yield Chunk(b"".join(self._blocks.values()), self._line)
            self._stray_lines = 0
        else:  # prose, such as `note: see below`
            self._count_stray(len(self._blocks))

        self._begin()

    def _scalar(self, key: bytes) -> str:
        match = _SCALAR.search(self._blocks.get(key, b""))
        return match[1].decode() if match else ""


def _items_and_end(window: bytes) -> tuple[list[int], re.Match[bytes] | None]:
    """Where unindented items start, and where the list ends. One pass serves both, since it looks at every line."""
    starts: list[int] = []
    for line in _UNINDENTED.finditer(window):
        if end := _BLOCK_END.match(window, line.start()):
            return starts, end
        starts.append(line.start() + 1)
    return starts, None


def _doubled(size: int) -> int:
    if size >= limits.OBJECT_BYTES:
        raise GiveUpError(limits.TOO_LARGE)
    return 2 * size
