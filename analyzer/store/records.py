"""The text of every object, kept as it was read and parsed again only when someone asks for all of its fields."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import msgspec

from analyzer.model.base import NOT_STORED, Object
from analyzer.model.log import LogFile
from analyzer.store.blocks import Blocks, compress, decompress
from analyzer.store.log_files import read_file
from analyzer.store.templates import marked

_POSITION_BITS = 20
_MOST_CACHED_BLOCKS = 16


class Syntax(IntEnum):
    JSON = 0
    YAML = 1
    YAML_ITEM = 2
    """An item of a YAML list, with its dash."""
    REPLICAS = 3
    """Of a block alone: it holds a format for such items, and then the values of each."""


Texts = tuple[Syntax, list[bytes]]
_TEXTS = msgspec.msgpack.Decoder(Texts)


def pack(syntax: Syntax, texts: Sequence[bytes]) -> bytes:
    """A block for the texts of some objects."""
    return compress(msgspec.msgpack.encode((syntax, texts)))


def unpack(block: bytes) -> Texts:
    return _TEXTS.decode(decompress(block))


def text_at(block: Texts, position: int) -> tuple[Syntax, bytes]:
    syntax, texts = block
    if syntax is Syntax.REPLICAS:
        return Syntax.YAML_ITEM, texts[0] % tuple(texts[position + 1].split(b"\n"))
    return syntax, texts[position]


def location_of(address: int, position: int) -> int:
    """Of the object at this position in the block at this address."""
    return address << _POSITION_BITS | position


class Replica(NamedTuple):
    format: bytes
    values: bytes


class BlockStore:
    def __init__(self, blocks: Blocks, parse: Callable[[Object, Syntax, bytes], dict[str, Any]]) -> None:
        self._blocks = blocks
        self._parse = parse
        self._cache: dict[int, Texts] = {}

    def fields(self, obj: Object) -> dict[str, Any]:
        if obj.location == NOT_STORED:
            return {}
        return self._parse(obj, *self._read(obj))

    def text(self, obj: Object) -> bytes:
        if obj.location == NOT_STORED:
            return b""
        _, text = self._read(obj)
        return text

    def replica(self, obj: Object) -> Replica | None:
        """None unless its text is kept as a template and values."""
        if obj.location == NOT_STORED:
            return None
        (syntax, texts), position = self._block_of(obj)
        return Replica(texts[0], texts[position + 1]) if syntax is Syntax.REPLICAS else None

    def marked_fields(self, obj: Object, replica: Replica) -> dict[str, Any]:
        """Its fields, with a mark for each of its own values."""
        return self._parse(obj, Syntax.YAML_ITEM, marked(replica.format, replica.values.count(b"\n") + 1))

    def _read(self, obj: Object) -> tuple[Syntax, bytes]:
        return text_at(*self._block_of(obj))

    def _block_of(self, obj: Object) -> tuple[Texts, int]:
        address, position = divmod(obj.location, 1 << _POSITION_BITS)
        block = self._cache.get(address)
        if block is None:
            if len(self._cache) >= _MOST_CACHED_BLOCKS:
                self._cache.clear()
            block = self._cache[address] = _TEXTS.decode(self._blocks.read(address))
        return block, position

    def log(self, file: LogFile) -> Iterator[bytes]:
        return read_file(file, self._blocks)
