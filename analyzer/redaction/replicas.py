"""What replicas share is pruned and written once. Only each one's own values are edited one by one."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from analyzer.redaction.pruning import Editor
from analyzer.redaction.shapes import Leaf
from analyzer.store.templates import MARK_START, gap_of, unquoted

# What is under these keys decides nothing about any other field.
_OWN_KEY = re.compile(rb"name|uid|resourceVersion|nodeName|containerID|ip|hostIP|podIP|time|\w+(?:Timestamp|Time|At)")
_PLAIN_VALUES = re.compile(rb'(?:"?[\w.:+/-]{1,80}+"?(?:\n|$))*+')
_WRITTEN_MARK = re.compile(f'"({re.escape(MARK_START)}\\d+Z)"')


def differ_only_in_own_fields(format_: bytes) -> bool:
    keys = (part.rpartition(b" ")[2] for part in format_.split(b": %b\n")[:-1])
    return all(map(_OWN_KEY.fullmatch, keys))


class MarkRecorder:
    """Hands what replicas share to an editor, and notes how each of their own values is to be edited."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.edits: dict[int, tuple[Leaf, str]] = {}
        self.is_sound = True
        """False if the replicas differ in the name of an env variable, which decides what becomes of its value."""

    def kept(self, leaf: Leaf, text: str, field: str) -> str:
        self.is_sound = self.is_sound and not field.startswith(MARK_START)
        if not text.startswith(MARK_START):
            return self._editor.kept(leaf, text, field)
        self.edits[gap_of(text)] = leaf, field
        return text

    def removed(self, value: Any, field: str, parent: str) -> None:
        self._editor.removed(value, field, parent)

    def edited(self, values: bytes, editor: Editor) -> list[str]:
        texts = [value.decode() for value in unquoted(values)]
        for gap, (leaf, field) in self.edits.items():
            texts[gap] = editor.kept(leaf, texts[gap], field)
        return texts


def are_plain(values: bytes) -> bool:
    """From a field that is meant for a time or the like, pruning would remove a value with any other character."""
    return _PLAIN_VALUES.fullmatch(values) is not None


class WrittenTemplate:
    def __init__(self, written: str, write_string: Callable[[str], str]) -> None:
        self._pieces = _WRITTEN_MARK.split(written)
        self._gaps = [gap_of(mark) for mark in self._pieces[1::2]]
        self._write_string = write_string

    def filled(self, texts: Sequence[str]) -> str:
        self._pieces[1::2] = [self._write_string(texts[gap]) for gap in self._gaps]
        return "".join(self._pieces)
