"""From the bytes of one file to its pieces, and what sort of file it is."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum, auto

from msgspec import structs

from analyzer.loading import limits
from analyzer.loading.archives.streams import Stream
from analyzer.loading.parsing.inline_logs import InlineLogs, OnLog
from analyzer.loading.parsing.normalize import normalized
from analyzer.loading.parsing.pasted_text import Part, Sort, cut, is_pasted
from analyzer.loading.parsing.pieces import Chunk, ListEnd, ListStart, Loss, Piece, Run
from analyzer.loading.parsing.split import split
from analyzer.loading.parsing.text import Text
from analyzer.model.base import Value
from analyzer.store.records import Syntax

Undo = Callable[[bytes], bytes]
"""Takes back a collector's edits."""

_HEAD_BYTES = 128 * 1024
_KUBERNETES = re.compile(
    rb'"(?:apiVersion|metadata|nodeName|Items)" ?:|^[ -]*(?:kind|metadata|items):|^Error from server', re.MULTILINE
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_CANNOT_UNPACK = "this is a {} archive, which is not read: unpack it, and give the folder"
AGE_HEADERS = (b"age-encryption.org/v1", b"-----BEGIN AGE ENCRYPTED FILE-----")
_ENCRYPTED = (
    "this file is encrypted with age: decrypt it with `age --decrypt`, "
    "or for a Talos bundle ask for `talosctl support --no-encryption`"
)
_UNREADABLE_FORMATS = {
    **dict.fromkeys(AGE_HEADERS, _ENCRYPTED),
    b"7z\xbc\xaf": _CANNOT_UNPACK.format("7z"),
    b"Rar!": _CANNOT_UNPACK.format("RAR"),
    b"\x04\x22\x4d\x18": _CANNOT_UNPACK.format("LZ4"),
}


class Form(Enum):
    """What the start of a file looks like."""

    KUBERNETES = auto()
    EMPTY = auto()
    NULL = auto()
    """As some collectors write an empty list."""
    PASTED = auto()
    """kubectl's text for people, perhaps in a mail."""
    OTHER = auto()


class FileEnd(Value, frozen=True):
    form: Form
    was_read: bool
    damage: str | None = None
    had_logs: bool = False
    last_line: int = 0
    pasted_parts: Sequence[Part] = ()


def scan(stream: Stream, expected: bool, undo: Undo | None, on_log: OnLog) -> Iterator[Piece | FileEnd]:
    """A file that does not look like Kubernetes' is read only if it was `expected` to be."""
    for magic, message in _UNREADABLE_FORMATS.items():
        if stream.peek(len(magic)) == magic:
            yield Loss(None, message, ends_file=True)
            yield FileEnd(Form.OTHER, was_read=True)
            return
    logs = InlineLogs(on_log)
    text = Text(logs.remove_from(normalized(stream)))
    head = text.peek(_HEAD_BYTES)
    form = _form(head)
    is_wanted = expected or form is Form.KUBERNETES
    is_binary = len(_CONTROL.findall(head, 0, 1024)) > 32
    if not is_binary and is_pasted(head, has_objects=form is Form.KUBERNETES):
        if len(data := text.peek(limits.PASTED_BYTES)) < limits.PASTED_BYTES:
            yield from _pasted(data, text.damage)
            return
        if form is not Form.KUBERNETES:
            yield Loss(None, f"pasted text is larger than the limit of {limits.PASTED_BYTES // limits.MIB} MiB", True)
            yield FileEnd(Form.PASTED, was_read=True)
            return
    if is_wanted and not is_binary:
        for piece in _bounded(split(text)):
            if undo and isinstance(piece, Run) and piece.syntax is not Syntax.JSON:
                yield structs.replace(piece, text=undo(piece.text), spans=())
            elif undo and isinstance(piece, Run | Chunk):
                yield structs.replace(piece, text=undo(piece.text))
            else:
                yield piece
    yield FileEnd(form, is_wanted, text.damage, logs.found, text.line - 1)


def _pasted(data: bytes, damage: str | None) -> Iterator[Piece | FileEnd]:
    """The objects among the text are read as any others."""
    parts = cut(data)
    for part in parts:
        if part.sort is Sort.OBJECTS:
            yield from _bounded(split(Text(iter([part.text.encode()]), part.lines[0].number)))
    if damage:
        yield Loss(None, damage)
    others = [part for part in parts if part.sort is not Sort.OBJECTS]
    yield FileEnd(Form.PASTED, was_read=True, damage=damage, pasted_parts=others)


def _form(head: bytes) -> Form:
    if _KUBERNETES.search(head):
        return Form.KUBERNETES
    return {b"": Form.EMPTY, b"null": Form.NULL}.get(head.strip(), Form.OTHER)


def _bounded(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Scraps pack into almost nothing, and each costs as much to read as an object."""
    scraps, previous = 0, None
    for piece in pieces:
        is_too_short = isinstance(piece, Chunk) and len(piece.text) < limits.SCRAP_BYTES
        is_bare_empty_list = isinstance(piece, ListEnd) and not piece.kind and isinstance(previous, ListStart)
        if is_too_short or is_bare_empty_list:
            scraps += 1
        if scraps > limits.SCRAPS:
            cause = f"more than the limit of {limits.SCRAPS:,} entries are too short to be objects"
            yield Loss(None, cause, ends_file=True)
            return
        yield piece
        previous = piece
