"""Cut a YAML document in flow style, such as KYAML, into objects by its brackets."""

import re
from collections.abc import Iterator

from analyzer.loading import limits
from analyzer.loading.parsing.pieces import Chunk, GiveUpError, ListEnd, ListStart, Loss, Piece
from analyzer.loading.parsing.text import Text

_QUOTED = rb"""(?:"[^"\\]*+(?:\\.[^"\\]*+)*+"|'[^']*+(?:''[^']*+)*+')"""
# A quote opens a string only where a value starts, and a hash opens a comment only after a space.
_TO_BRACKET = re.compile(
    rb"""(?:\s*+%b)?+(?:[^][{}#,:]++|[,:](?:\s*+%b|(?!\s*+["']))|(?<=\s)#[^\n]*+|#)*+([][{}])""" % (_QUOTED, _QUOTED),
    re.DOTALL,
)
_ITEMS_KEY = re.compile(rb"""(?:^|[\s,{])["']?items["']?:\s*\[\Z""")
_BETWEEN_ITEMS = re.compile(rb"(?:[\s,]|#[^\n]*\n)*+")
_CONTINUED = re.compile(rb"""\bcontinue["']?:\s*["']?\w""")


def split_flow(text: Text) -> Iterator[Piece]:
    """Read the one document that starts here."""
    line = text.line
    head = text.take(_size_to_close(text, depth=0, stop_at_items=True))
    if not head.endswith(b"["):
        yield Chunk(head + b"\n", line)
        return
    yield ListStart(_scalar(head, b"kind"), _scalar(head, b"apiVersion"))
    while text.skip(_BETWEEN_ITEMS) and text.peek(1) != b"]":
        line, starts_with_brace = text.line, text.peek(1) == b"{"
        item = text.take(_size_to_close(text, depth=0))
        if starts_with_brace or item.startswith(b"&"):
            yield Chunk(item + b"\n", line)
        else:
            yield Loss(line, "this item of the list is not a Kubernetes object")
    frame = head + text.take(_size_to_close(text, depth=2))
    yield ListEnd(_scalar(frame, b"kind"), _scalar(frame, b"apiVersion"), _CONTINUED.search(frame) is not None)


def _size_to_close(text: Text, depth: int, stop_at_items: bool = False) -> int:
    """How far it is until every bracket is closed, with `depth` of them open now."""
    size = 0
    while True:
        start = text.at + size
        found = _TO_BRACKET.match(text.data, start)
        if found is None:
            _read_on(text)
            continue
        size = found.end() - text.at
        depth += 1 if found[1] in b"[{" else -1
        if depth <= 0:
            return size
        if stop_at_items and depth == 2 and _ITEMS_KEY.search(text.data, start - 1, found.end()):
            return size


def _read_on(text: Text) -> None:
    held = len(text.data) - text.at
    if held > limits.OBJECT_BYTES:
        raise GiveUpError(limits.TOO_LARGE)
    text.fill(2 * held + 1)
    if len(text.data) - text.at == held:
        raise GiveUpError(text.damage or "the file is cut short: a bracket or a quote is not closed")


def _scalar(frame: bytes, key: bytes) -> str:
    found = re.search(rb"""[\s,{]["']?%b["']?:\s*["']?([\w./-]*)""" % key, frame)
    return found[1].decode() if found else ""
