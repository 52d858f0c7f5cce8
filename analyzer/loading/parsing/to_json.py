"""Pieces to JSON on the fast path. Each function gives None where the exact parser is needed."""

from collections.abc import Sequence

import msgspec

from analyzer.loading.parsing import fast_yaml
from analyzer.loading.parsing.pieces import Chunk, Run
from analyzer.store.records import Syntax

Json = bytes | msgspec.Raw
DECODE_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_RAW_LIST = msgspec.json.Decoder(list[msgspec.Raw] | None)


def run_to_json(run: Run, count: int) -> bytes | None:
    """A list of the run's `count` items."""
    if run.syntax is Syntax.JSON:
        return b"[%b]" % run.text
    # Damage that joins two items leaves valid YAML, in which the second object hides the first.
    if run.text.count(b"\n%b  metadata:" % run.indent) > count:
        return None
    return fast_yaml.to_json(run.text)


def chunk_to_json(chunk: Chunk) -> Json | None:
    if chunk.syntax is Syntax.JSON:
        return chunk.text
    if chunk.syntax is Syntax.YAML:
        return fast_yaml.to_json(chunk.text)
    indent = chunk.text[: chunk.text.find(b"-")]
    items = list_items(run_to_json(Run(chunk.text, chunk.line, chunk.syntax, indent), 1))
    return items[0] if items and len(items) == 1 else None


def list_items(json: Json | None) -> Sequence[msgspec.Raw] | None:
    """None if it is not a list."""
    try:
        return (_RAW_LIST.decode(json) or []) if json else None
    except DECODE_ERRORS:
        return None
