"""The fast path: YAML to JSON in rapidyaml, for the text that it reads as `exact_yaml` does."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from analyzer.loading.parsing.pieces import Run

# rapidyaml resolves no aliases, merge keys or tags, and takes `~` for a string.
# Looking for the first byte alone is almost free, and mostly settles it.
_UNSAFE = (
    (b"&", re.compile(rb"&(?<![^\s\[{,]&)[\w-]")),
    (b"*", re.compile(rb"\*(?<![^\s\[{,]\*)[\w-]")),
    (b"<", re.compile(rb"<<(?<![^\s{,]<<) *:")),
    (b"!", re.compile(rb"!(?<=[:-] !)")),
    (b"~", re.compile(rb"~(?<![^\s\[,]~)[\s,\]}]")),
)
# It also turns the strings `inf`, `infinity` and `nan` into these, and a namespace can be called `inf`.
_REWRITTEN = re.compile(rb'\.(?:inf|nan)"')
_MOST_GROWTH = 64


def run_to_json(run: Run) -> bytes | None:
    # Damage that joins two items leaves valid YAML, in which the second object hides the first.
    if run.text.count(b"\n" + b" " * run.indent + b"  metadata:") > len(run):
        return None
    return to_json(run.text)


def to_json(text: bytes) -> bytes | None:
    """None where the text needs the exact parser."""
    if any(byte in text and pattern.search(text) for byte, pattern in _UNSAFE):
        return None
    json = _converter().convert(text)
    return None if json is None or _REWRITTEN.search(json) else json


class _Converter:
    """Reuses its tree and its output buffer: a new tree parses three times slower, and `emit_json` leaks."""

    def __init__(self) -> None:
        import ryml

        self._ryml: Any = ryml
        self._tree = ryml.Tree()
        self._output = bytearray(2**19)

    def convert(self, text: bytes) -> bytes | None:
        source = bytearray(text)  # the tree points into it
        self._tree.clear()
        self._tree.clear_arena()
        try:
            with _stderr_muted():
                self._ryml.parse_in_place(source, self._tree)
                return self._emit(len(text))
        except Exception:  # the binding's exceptions share no narrower base
            self._tree = self._ryml.Tree()
            return None

    def _emit(self, size: int) -> bytes | None:
        while True:
            try:
                return bytes(self._ryml.emit_json_in_place(self._tree, self._output))
            except IndexError:
                if len(self._output) > _MOST_GROWTH * size:
                    return None
                self._output = bytearray(2 * len(self._output))


@cache
def _converter() -> _Converter:
    return _Converter()


@cache
def _null_device() -> int:
    return os.open(os.devnull, os.O_WRONLY)


@contextmanager
def _stderr_muted() -> Iterator[None]:
    """rapidyaml writes its errors to the process's stderr, with a piece of the input in them."""
    try:
        saved = os.dup(2)
    except OSError:  # there is no stderr
        yield
        return
    try:
        os.dup2(_null_device(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
