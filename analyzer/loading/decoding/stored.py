"""Parse the text that the store kept of an object."""

from typing import Any

import msgspec

from analyzer.loading.kinds.record import AnyObject
from analyzer.loading.kinds.registry import API_TYPES
from analyzer.loading.parsing.pieces import Chunk
from analyzer.loading.parsing.scalars import MAY_HOLD_AMBIGUOUS, encode_tree
from analyzer.loading.parsing.to_json import DECODE_ERRORS, chunk_to_json
from analyzer.model.base import Object
from analyzer.model.errors import KubesnapError
from analyzer.model.record import Record
from analyzer.store.blocks import Blocks
from analyzer.store.records import BlockStore, Syntax


def store_on(blocks: Blocks) -> BlockStore:
    return BlockStore(blocks, _parse)


def _parse(obj: Object, syntax: Syntax, text: bytes) -> dict[str, Any]:
    """Loading looked only at the fields that analyses read, so the fast parser may yet have misread another."""
    if syntax is Syntax.JSON or not MAY_HOLD_AMBIGUOUS.search(text):
        try:
            return msgspec.json.decode(chunk_to_json(Chunk(text, obj.line, syntax)) or b"", type=dict[str, Any])
        except DECODE_ERRORS:
            pass
    from analyzer.loading.decoding.repair import repaired
    from analyzer.loading.parsing.exact_yaml import ExactYaml, YamlError

    try:
        tree = ExactYaml().parse(text, is_item=syntax is Syntax.YAML_ITEM)
    except YamlError as error:
        raise KubesnapError(f"{obj.file}:{obj.line + error.line}: {obj.ref}: {error}") from None
    repaired(tree, AnyObject if isinstance(obj, Record) else API_TYPES[obj.kind], lambda path, message: None)
    return msgspec.json.decode(encode_tree(tree), type=dict[str, Any])
