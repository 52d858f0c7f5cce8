"""The text of every object, kept as it was read and parsed again only when someone asks for all of its fields."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any

import msgspec

from analyzer.model.base import NOT_STORED, Object
from analyzer.model.log import LogFile
from analyzer.store.blocks import Blocks, compress, decompress
from analyzer.store.log_files import read_file

_POSITION_BITS = 20
_MOST_CACHED_BLOCKS = 16


class Syntax(IntEnum):
    JSON = 0
    YAML = 1
    YAML_ITEM = 2
    """An item of a YAML list, with its dash."""


Texts = tuple[Syntax, list[bytes]]
_TEXTS = msgspec.msgpack.Decoder(Texts)


def pack(syntax: Syntax, texts: Sequence[bytes]) -> bytes:
    """A block for the texts of some objects."""
    return compress(msgspec.msgpack.encode((syntax, texts)))


def unpack(block: bytes) -> Texts:
    return _TEXTS.decode(decompress(block))


def location_of(address: int, position: int) -> int:
    """Of the object at this position in the block at this address."""
    return address << _POSITION_BITS | position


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

    def _read(self, obj: Object) -> tuple[Syntax, bytes]:
        address, position = divmod(obj.location, 1 << _POSITION_BITS)
        block = self._cache.get(address)
        if block is None:
            if len(self._cache) >= _MOST_CACHED_BLOCKS:
                self._cache.clear()
            block = self._cache[address] = _TEXTS.decode(self._blocks.read(address))
        syntax, texts = block
        return syntax, texts[position]

    def log(self, file: LogFile) -> Iterator[bytes]:
        return read_file(file, self._blocks)
