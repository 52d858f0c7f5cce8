"""Cut a JSON document into objects without building it, however it is laid out."""

import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from analyzer.loading import limits
from analyzer.loading.parsing.pieces import Chunk, GiveUpError, ListEnd, ListStart, Loss, Piece, Run
from analyzer.loading.parsing.text import Text
from analyzer.model.quantity import MASK
from analyzer.store.records import Syntax

START = re.compile(rb"[ \t]*(?:\{\s*[\"}]|\[\s*[\[{\]\"]|[\[{]\s*\Z)")

_RUN_BYTES = 256 * 1024
_SKIP = msgspec.json.Decoder(msgspec.Raw)
_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_SPACE = re.compile(rb"\s*")
_KEY = re.compile(rb'"((?:[^"\\]|\\.)*)"\s*:\s*')
_TRAILING = re.compile(r"trailing characters \(byte (\d+)\)")
_NEXT_OBJECT = re.compile(rb"\}(?=\s*,\s*(\{))")
_BARE_MASK = re.compile(rb'(?<=[^\\]":)( ?)([\d.-]*' + MASK.encode() + rb"[\d.]*)(?=\s*[,}\]])")
_GO_FORM = (
    "this dump has Go's internal field names, as `kubectl cluster-info dump` wrote them up to 1.9, "
    "and that form is not read"
)


class _MalformedError(Exception):
    pass


def split_json(text: Text) -> Iterator[Piece]:
    """Read the one document that starts here."""
    text.skip(_SPACE)
    try:
        if text.peek(1) == b"[":
            yield ListStart()
            yield from _items(text)
            yield ListEnd()
        else:
            yield from _object(text)
    except _MalformedError as error:
        yield Loss(text.line, f"invalid JSON: {error}")
        # The next document, if there is one, starts a line.
        text.take_line()
        while text.fill(1) and not (text.peek(1) in b"{[" and text.match(START)):
            text.skip(re.compile(rb"(?:[^{\[\n].*\n|\n)*+"))
            if text.fill(1) and not text.match(START):
                text.take_line()


def _object(text: Text) -> Iterator[Piece]:
    line, has_items = text.line, False
    members: dict[bytes, tuple[bytes, bytes]] = {}
    text.take(1)
    more = not _closes(text, b"}")
    while more:
        before = text.line
        _next_byte(text)
        key = text.match(_KEY)
        if key is None:
            raise _MalformedError("expected a key") if text.fill(256) else _cut_short(text)
        text.take(key.end() - text.at)
        if key[1] == b"Items" and not members.keys() & {b"kind", b"apiVersion"}:
            raise GiveUpError(_GO_FORM)
        if key[1] == b"items" and text.peek(1) == b"[":
            has_items = True
            yield ListStart(_string(members, b"kind"), _string(members, b"apiVersion"))
            yield from _items(text)
        else:
            # The line breaks stay, so that a problem's line can be found in the object's text.
            start = b"\n" * (text.line - before) + key[0]
            members[key[1]] = (start, text.take(_value_size(text)))
        more = _separator(text, b"}")
    if has_items:
        continued = re.search(rb'"continue"\s*:\s*"[^"]', members.get(b"metadata", (b"", b""))[1])
        yield ListEnd(_string(members, b"kind"), _string(members, b"apiVersion"), continued is not None)
    else:
        yield Chunk(b"{" + b",".join(start + value for start, value in members.values()) + b"}", line, Syntax.JSON)


def _items(text: Text) -> Iterator[Piece]:
    text.take(1)
    more = not _closes(text, b"]")
    while more:
        indent = _indent_ahead(text)
        _next_byte(text)
        yield _run(text, indent.removeprefix(b"\n")) or _one_item(text, indent)
        try:
            more = _separator(text, b"]")
        except _MalformedError as error:
            size = _broken_item_size(text, indent)
            if not size:
                raise
            yield Loss(text.line, f"invalid JSON: {error}")
            text.take(size)
            more = _separator(text, b"]")


def _indent_ahead(text: Text) -> bytes:
    """The space before the next value, from the last newline on."""
    ahead = text.peek(64)
    space = ahead[: len(ahead) - len(ahead.lstrip())]
    return space[max(0, space.rfind(b"\n")) :]


def _run(text: Text, indent: bytes) -> Run | None:
    """In indented JSON the items can be told without parsing: each ends with a brace at their indentation."""
    if not indent or not text.peek(len(indent) + 3).startswith((b"{\n%b " % indent, b"{\n%b\t" % indent)):
        return None
    text.fill(_RUN_BYTES)
    if text.data.find(b"*", text.at) >= 0 and text.data.find(b"***", text.at) >= 0:
        _quote_bare_masks(text)
    spans, start = [], 0
    for item_end in _item_end(indent).finditer(text.data, text.at, text.at + _RUN_BYTES):
        if not item_end["next"]:  # the last item, or an oddly indented one, is left to the parser
            break
        spans.append((start, item_end.start("next") - text.at))
        start = item_end.end() - 1 - text.at
    if not spans:
        return None
    line = text.line
    return Run(text.take(spans[-1][1]), line, Syntax.JSON, indent, spans)


@lru_cache(maxsize=8)
def _item_end(indent: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"\n%b\}(?P<next>,\n%b\{)?" % (indent, indent))


def _quote_bare_masks(text: Text) -> None:
    """A redactor that hides a number leaves its marker without quotes."""
    text.data, text.at = _BARE_MASK.sub(rb'\1"\2"', text.data[text.at :]), 0


def _one_item(text: Text, indent: bytes) -> Chunk:
    line = text.line
    try:
        size = _value_size(text)
    except _MalformedError:
        size = _broken_item_size(text, indent)
        if not size:
            raise
    return Chunk(text.take(size), line, Syntax.JSON)


def _value_size(text: Text) -> int:
    """The length of the value that starts here, without the space after it."""
    unmasked = False
    while True:
        held = len(text.data) - text.at
        try:
            _SKIP.decode(memoryview(text.data)[text.at :])
            size = held
        except RecursionError:
            raise GiveUpError(f"the JSON is {limits.TOO_DEEP}") from None
        except msgspec.DecodeError as error:
            # msgspec has no call that reads a prefix, but it says where the text goes on after a value.
            if trailing := _TRAILING.search(str(error)):
                size = int(trailing[1]) - 1
            elif _more(text, held, str(error)):
                continue
            elif not unmasked:
                _quote_bare_masks(text)
                unmasked = True
                continue
            else:
                raise _MalformedError(str(error).removeprefix("JSON is malformed: ").partition(" (")[0]) from None
        if size > limits.OBJECT_BYTES:
            raise GiveUpError(limits.TOO_LARGE)
        while text.data[text.at + size - 1] in b" \t\n":
            size -= 1
        return size


def _more(text: Text, held: int, error: str) -> bool:
    """Read on if the error may come from where the window ends, and say whether to try again."""
    position = re.search(r"\(byte (\d+)\)", error)
    if position and int(position[1]) < held - 64:
        return False
    if held > limits.OBJECT_BYTES:
        raise GiveUpError(limits.TOO_LARGE)
    text.fill(2 * held + 1)
    if len(text.data) - text.at > held:
        return True
    if not position or int(position[1]) >= held - 1:
        raise _cut_short(text)
    return False


def _broken_item_size(text: Text, indent: bytes) -> int:
    """How far a broken item goes: to its closing line, or in minified JSON to the next Kubernetes object."""
    window = text.peek(limits.MIB)
    if indent.startswith(b"\n"):
        end = re.search(re.escape(indent) + rb"\}", window)
        if end:
            return end.end()
    if not indent:  # a minified list ends with its line
        window = window.partition(b"\n")[0]
    for candidate in _NEXT_OBJECT.finditer(window):
        try:
            _KEYS.decode(memoryview(window)[candidate.start(1) :])
        except msgspec.DecodeError as error:
            trailing = _TRAILING.search(str(error))
            if trailing and "metadata" in _KEYS.decode(window[candidate.start(1) :][: int(trailing[1]) - 1]):
                return candidate.end()
        except RecursionError:
            break
    return 0


def _separator(text: Text, closer: bytes) -> bool:
    """Whether another element follows."""
    found = _next_byte(text)
    if found not in (b",", closer):
        raise _MalformedError(f"expected ',' or '{closer.decode()}'")
    return text.take(1) == b","


def _closes(text: Text, closer: bytes) -> bool:
    return text.peek(256).lstrip().startswith(closer) and not _separator(text, closer)


def _next_byte(text: Text) -> bytes:
    if not text.skip(_SPACE):
        raise _cut_short(text)
    return text.data[text.at : text.at + 1]


def _cut_short(text: Text) -> GiveUpError:
    return GiveUpError(text.damage or "the file is cut short: its JSON ends in the middle")


def _string(members: dict[bytes, tuple[bytes, bytes]], key: bytes) -> str:
    value = members.get(key, (b"", b""))[1]
    return value.strip(b'"').decode(errors="replace") if value.startswith(b'"') else ""
