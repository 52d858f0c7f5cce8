"""The work on a piece that needs nothing from the pieces before it, and so can be done in another process."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec

from analyzer.loading.archives.streams import Stream
from analyzer.loading.kinds.common import ApiObject
from analyzer.loading.kinds.pod import Pod
from analyzer.loading.kinds.registry import MANY, ONE, is_typed
from analyzer.loading.parsing.bulk import LARGE_BYTES, without_bulk
from analyzer.loading.parsing.pieces import Chunk, ListEnd, ListStart, Loss, Piece, Remark, Run
from analyzer.loading.parsing.scan import FileEnd, Undo, scan
from analyzer.loading.parsing.templates import Template, matches
from analyzer.loading.parsing.to_json import DECODE_ERRORS, chunk_to_json, list_items, run_to_json
from analyzer.model.base import Value
from analyzer.store.records import Syntax, pack
from analyzer.store.templates import MARK_START

_MOST_IN_A_BLOCK = 16
"""To read one object back, the store unpacks its whole block."""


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


class Replicas(Value, frozen=True):
    """Pods that differ only in what is each one's own, such as its name, its node and its times."""

    marked: Pod
    """What they share, with a mark for each value in which they differ."""
    values: list[bytes]
    lines: list[int]
    block: bytes


Prepared = Decoded | Replicas | Undecoded | ListStart | ListEnd | Loss | Remark | FileEnd


def prepare(piece: Piece | FileEnd) -> list[Prepared]:
    if isinstance(piece, Run):
        return list(_prepare_run(piece))
    return [_prepare_chunk(piece) if isinstance(piece, Chunk) else piece]


def prepare_file(data: bytes, expected: bool, undo: Undo | None) -> list[Prepared]:
    """For a small file without logs in it."""
    pieces = scan(Stream(iter([data])), expected, undo, lambda frame, part: None)
    return [prepared for piece in pieces for prepared in prepare(piece)]


def _prepare_run(run: Run) -> Iterator[Prepared]:
    texts = run.texts()
    lines, start = run.lines(texts), 0
    if run.syntax is Syntax.JSON:
        yield _prepare_items(run, texts, lines)
        return
    for template, group in groupby(matches(texts), key=attrgetter("template")):
        values = [match.values for match in group]
        end = start + len(values)
        if template and (replicas := _prepare_replicas(template, values, lines[start:end])):
            yield replicas
        else:
            for first in range(start, end, _MOST_IN_A_BLOCK):
                part = slice(first, min(first + _MOST_IN_A_BLOCK, end))
                items = Run(b"".join(texts[part]), lines[first], run.syntax, run.indent)
                yield _prepare_items(items, texts[part], lines[part])
        start = end


def _prepare_replicas(template: Template, values: list[bytes], lines: list[int]) -> Replicas | Decoded | None:
    """None unless they are valid objects of a typed kind."""
    block, marked = pack(Syntax.REPLICAS, [template.format, *values]), _marked_pod(template)
    if marked:
        return Replicas(marked, values, lines, block)
    try:
        objects = MANY.decode(b"[%b]" % b",".join(map(template.whole.filled, values)))
    except DECODE_ERRORS:
        return None
    return Decoded(objects, lines, block) if all(map(_is_typed, objects)) else None


@lru_cache(maxsize=8)
def _marked_pod(template: Template) -> Pod | None:
    """None if the replicas differ in anything that `Pod.to_model` computes with."""
    pod = decode_typed(template.json)
    if isinstance(pod, Pod) and MARK_START.encode() not in msgspec.json.encode(pod.without_own_fields()):
        return pod
    return None


def _prepare_items(run: Run, texts: list[bytes], lines: list[int]) -> Decoded | Undecoded:
    json = run_to_json(_without_bulk(run, texts), len(texts))
    try:
        objects = MANY.decode(json) if json else []
    except DECODE_ERRORS:
        objects = []
    if len(objects) == len(texts) and all(map(_is_typed, objects)):
        return Decoded(objects, lines, pack(run.syntax, texts))
    chunks = [Chunk(text, line, run.syntax) for text, line in zip(texts, lines, strict=True)]
    parts = list_items(json)
    if parts and len(parts) == len(chunks):
        return Undecoded([(chunk, bytes(part)) for chunk, part in zip(chunks, parts, strict=True)])
    if len(chunks) == 1 and json is None:
        return Undecoded([(chunks[0], None)])
    return Undecoded([(chunk, json_of(chunk)) for chunk in chunks])


def _without_bulk(run: Run, texts: list[bytes]) -> Run:
    if max(map(len, texts), default=0) < LARGE_BYTES or run.syntax is Syntax.JSON:
        return run
    slim = (without_bulk(Chunk(text, run.line, run.syntax)).text for text in texts)
    return Run(b"".join(slim), run.line, run.syntax, run.indent)


def _prepare_chunk(chunk: Chunk) -> Decoded | Undecoded:
    json = json_of(chunk)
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


def json_of(chunk: Chunk) -> bytes | None:
    json = chunk_to_json(without_bulk(chunk))
    return None if json is None else bytes(json)


def _is_typed(decoded: ApiObject) -> bool:
    return is_typed(type(decoded).__name__, decoded.api_version)
