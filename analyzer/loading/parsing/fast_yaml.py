"""The fast path: YAML to JSON in rapidyaml, for the text that it reads as `exact_yaml` does."""

import re
import threading
from collections import defaultdict
from functools import cache
from importlib import import_module
from typing import Any

SLOW_WITHOUT_IT = "rapidyaml is not installed, so YAML is read by PyYAML, about ten times slower"

# rapidyaml resolves no aliases, merge keys or tags, and takes `~` for a string.
# Looking for the first byte alone is almost free, and mostly settles it.
_UNSAFE = (
    (b"&", re.compile(rb"&(?<![^\s\[{,]&)[\w-]")),
    (b"<", re.compile(rb"<<(?<![^\s{,]<<) *:")),
    (b"!", re.compile(rb"!(?<=[:-] !)")),
    (b"~", re.compile(rb"~(?<![^\s\[,]~)[\s,\]}]")),
    (b"\xa8", re.compile("\u2028".encode())),  # which ends a line in YAML 1.1
)
# It also turns the strings `inf`, `infinity` and `nan` into these, and a namespace can be called `inf`.
_REWRITTEN = re.compile(rb'\.(?:inf|nan)"')
# Prose is full of stars, so an alias is told by the string that it becomes.
_ALIAS = re.compile(rb'\*(?<=[^\\]"\*)[\w-]')
_MOST_GROWTH = 64
_thread = threading.local()


@cache
def is_installed() -> bool:
    """It has no wheel for some systems."""
    try:
        import_module("ryml")
    except ImportError:
        return False
    return True


def to_json(text: bytes) -> bytes | None:
    """None where the text needs the exact parser."""
    if not is_installed() or any(byte in text and pattern.search(text) for byte, pattern in _UNSAFE):
        return None
    if not hasattr(_thread, "converter"):
        _thread.converter = _Converter()
    json: bytes | None = _thread.converter.convert(text)
    if json is None or _REWRITTEN.search(json) or (b"*" in json and _ALIAS.search(json)):
        return None
    return json


class _Converter:
    """Reuses its trees and its output buffer: a new tree parses three times slower, and `emit_json` leaks."""

    def __init__(self) -> None:
        import ryml

        self._ryml: Any = ryml
        self._trees: dict[int, Any] = defaultdict(ryml.Tree)
        self._output = bytearray(2**19)

    def convert(self, text: bytes) -> bytes | None:
        # Clearing a tree costs as much as the most that it ever held, so texts of each size have their own.
        size_class = len(text).bit_length() // 2
        source, tree = bytearray(text), self._trees[size_class]  # the tree points into the source
        tree.clear()
        tree.clear_arena()
        try:
            self._ryml.parse_in_place(source, tree)
            return self._emit(tree, len(text))
        except Exception:  # the binding's exceptions share no narrower base
            del self._trees[size_class]
            return None

    def _emit(self, tree: Any, size: int) -> bytes | None:
        while True:
            try:
                return bytes(self._ryml.emit_json_in_place(tree, self._output))
            except IndexError:
                if len(self._output) > _MOST_GROWTH * size:
                    return None
                self._output = bytearray(2 * len(self._output))
