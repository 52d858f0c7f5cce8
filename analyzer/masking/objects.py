"""Whole objects without the values that may be secrets, for a reader who is not to see those."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from analyzer.masking.names import names_a_secret
from analyzer.masking.settings import MASK, arguments, is_harmless, shown_arguments
from analyzer.masking.sources import COMMAND_LINES, HOLD_SETTINGS
from analyzer.masking.text import without_credentials
from analyzer.model.base import Object
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.log import LogFile
from analyzer.model.snapshot import Snapshot
from analyzer.model.store import Store

_COPIES_OF_THE_OBJECT = ("/last-applied-configuration", "/original", "/applied", "/last-applied")


def with_masked_settings(snapshot: Snapshot) -> Snapshot:
    """A value is masked by its place here. What is printed from it must still go through a `Masker`."""
    return replace(snapshot, store=_MaskingStore(snapshot.store))


class _MaskingStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def fields(self, obj: Object) -> dict[str, Any]:
        is_custom = obj.kind not in KNOWN_KINDS
        fields = self._store.fields(obj)
        return {key: _masked(key, value, is_custom and key != "metadata") for key, value in fields.items()}

    def text(self, obj: Object) -> bytes:
        return self._store.text(obj)

    def log(self, file: LogFile) -> Iterator[bytes]:
        return self._store.log(file)


def _masked(key: str, value: Any, is_setting: bool) -> Any:
    is_setting = is_setting or key in HOLD_SETTINGS
    if isinstance(value, dict):
        fields = {name: _masked(name, child, is_setting) for name, child in value.items()}
        if "name" in value and isinstance(value.get("value"), str):  # an env variable or a header
            fields["value"] = value["value"] if is_harmless(str(value["name"]), value["value"]) else MASK
        return dict.fromkeys(value, MASK) if key == "binaryData" else fields
    if isinstance(value, list):
        if key in COMMAND_LINES:
            return _command_line(Fields(value).strings)
        return [_masked(key, item, is_setting) for item in value]
    if is_setting and (key.endswith(_COPIES_OF_THE_OBJECT) or names_a_secret(key)):
        return value if is_harmless(key, str(Fields(value))) else MASK
    return without_credentials(value) if is_setting and isinstance(value, str) else value


def _command_line(words: list[str]) -> list[str]:
    """What a word means depends on the one before, which may be in another item."""
    remaining = arguments(words)
    return [shown_arguments(islice(remaining, len(word.split()))) for word in words]
