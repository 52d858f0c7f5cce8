"""The work on a piece that needs nothing from the pieces before it, and so can be done in another process."""

from typing import Any

import msgspec

from analyzer.loading.archives.streams import Stream
from analyzer.loading.kinds.common import ApiObject
from analyzer.loading.kinds.registry import MANY, ONE, is_typed
from analyzer.loading.parsing.bulk import LARGE_BYTES, without_bulk
from analyzer.loading.parsing.pieces import Chunk, ListEnd, ListStart, Loss, Piece, Remark, Run
from analyzer.loading.parsing.scan import FileEnd, Undo, scan
from analyzer.loading.parsing.to_json import DECODE_ERRORS, chunk_to_json, list_items, run_to_json
from analyzer.model.base import Value
from analyzer.store.records import Syntax, pack


class Decoded(Value, frozen=True):
    """Items that are all valid objects of typed kinds."""

    objects: list[ApiObject]
    lines: list[int]
    block: bytes
    """Their text, ready for the store."""

    def __reduce__(self) -> tuple[Any, ...]:
        """JSON crosses between processes several times faster than a pickle."""
        return _from_json, (msgspec.json.encode(self.objects), self.lines, self.block)


def _from_json(json: bytes, lines: list[int], block: bytes) -> Decoded:
    return Decoded(MANY.decode(json), lines, block)


class Undecoded(Value, frozen=True):
    """Items that need a closer look, each with its JSON if the fast parser could read it."""

    items: list[tuple[Chunk, bytes | None]]


Prepared = Decoded | Undecoded | ListStart | ListEnd | Loss | Remark | FileEnd


def prepare(piece: Piece | FileEnd) -> Prepared:
    if isinstance(piece, Run):
        return _prepare_run(piece)
    if isinstance(piece, Chunk):
        return _prepare_chunk(piece)
    return piece


def prepare_file(data: bytes, expected: bool, undo: Undo | None) -> list[Prepared]:
    """For a small file without logs in it."""
    return [prepare(piece) for piece in scan(Stream(iter([data])), expected, undo, lambda frame, part: None)]


def _prepare_run(run: Run) -> Decoded | Undecoded:
    texts = run.texts()
    json = run_to_json(_without_bulk(run, texts), len(texts))
    try:
        objects = MANY.decode(json) if json else []
    except DECODE_ERRORS:
        objects = []
    if len(objects) == len(texts) and all(map(_is_typed, objects)):
        return Decoded(objects, run.lines(texts), pack(run.syntax, texts))
    chunks = [Chunk(text, line, run.syntax) for text, line in zip(texts, run.lines(texts), strict=True)]
    parts = list_items(json)
    if parts and len(parts) == len(chunks):
        return Undecoded([(chunk, bytes(part)) for chunk, part in zip(chunks, parts, strict=True)])
    if len(chunks) == 1 and json is None:
        return Undecoded([(chunks[0], None)])
    return Undecoded([(chunk, _json_of(chunk)) for chunk in chunks])


def _without_bulk(run: Run, texts: list[bytes]) -> Run:
    if max(map(len, texts), default=0) < LARGE_BYTES or run.syntax is Syntax.JSON:
        return run
    slim = (without_bulk(Chunk(text, run.line, run.syntax)).text for text in texts)
    return Run(b"".join(slim), run.line, run.syntax, run.indent)


def _prepare_chunk(chunk: Chunk) -> Decoded | Undecoded:
    json = _json_of(chunk)
    if decoded := decode_typed(json):
        return Decoded([decoded], [chunk.line], pack(chunk.syntax, [chunk.text]))
    return Undecoded([(chunk, json)])


def decode_typed(json: bytes | None) -> ApiObject | None:
    """None unless it is a valid object that names its own, typed kind."""
    try:
        decoded = ONE.decode(json) if json else None
    except DECODE_ERRORS:
        return None
    return decoded if decoded and _is_typed(decoded) else None


def _json_of(chunk: Chunk) -> bytes | None:
    json = chunk_to_json(without_bulk(chunk))
    return None if json is None else bytes(json)


def _is_typed(decoded: ApiObject) -> bool:
    return is_typed(type(decoded).__name__, decoded.api_version)
