"""Walk an object along its shape."""

import re
from functools import lru_cache
from typing import Any, Protocol

import msgspec

from analyzer.model.quantity import MASK
from analyzer.redaction.shapes import Encoded, Entries, Leaf, Shape

# A word, number, quantity, time, version or percentage; a cron schedule; what a collector's own redactor wrote.
_PLAIN = re.compile(
    rf" *[\w.:+%/*~-]{{0,80}} *|(?:[\w*?/,-]{{1,60}} +){{4}}[\w*?/,-]{{1,60}}|@\w+(?: \w+)?|\S*{MASK}\S*"
)
# With any other reason, the message of a container that ended is its own output.
_RUNTIME_REASONS = ("StartError", "ContainerCannotRun", "ContainerStatusUnknown")
_REMOVED: Any = object()
_PLAIN_LEAF, _NOISE = Leaf.PLAIN, Leaf.NOISE
_is_plain = lru_cache(maxsize=4096)(_PLAIN.fullmatch)


class Editor(Protocol):
    def kept(self, leaf: Leaf, text: str, field: str) -> str:
        """What to write for a text. `field` is the key that it is under, or the name of its env variable."""

    def removed(self, value: Any, field: str, parent: str) -> None:
        """Is told of what is left out."""


def pruned(value: Any, shape: Shape, editor: Editor, field: str = "") -> Any:
    if type(value) is list:
        items = [pruned(item, shape, editor, field) for item in value]
        return [item for item in items if item is not _REMOVED]
    if value is None:
        return None
    if type(shape) is dict and type(value) is dict:
        return _fields(value, shape, editor, field)
    if isinstance(shape, Leaf):
        if type(value) is not dict:
            return _leaf(value, shape, editor, field)
    elif isinstance(shape, Encoded):
        return _encoded(value, shape, editor, field)
    elif type(value) is dict and isinstance(shape, Entries):
        return _entries(value, shape, editor)
    editor.removed(value, field, "")
    return _REMOVED


def _fields(value: dict[str, Any], shape: Any, editor: Editor, parent: str) -> dict[str, Any]:
    if parent == "terminated" and value.get("reason") not in _RUNTIME_REASONS:
        shape = {key: inner for key, inner in shape.items() if key != "message"}
    kept = {}
    for key, child in value.items():
        inner = shape.get(key)
        if inner is None:
            editor.removed(child, key, parent)
        elif inner is _PLAIN_LEAF and (type(child) in (int, bool) or (type(child) is str and _is_plain(child))):
            kept[key] = child  # half of all fields, so they are spared two calls
        elif inner is not _NOISE:
            field = str(value.get("name")) if parent == "env" and key == "value" else key
            if (result := pruned(child, inner, editor, field)) is not _REMOVED:
                kept[key] = result
    return kept


def _entries(value: dict[str, Any], shape: Entries, editor: Editor) -> dict[str, Any]:
    entries = (
        (editor.kept(shape.key, key, ""), pruned(child, shape.value, editor, key)) for key, child in value.items()
    )
    return {key: child for key, child in entries if child is not _REMOVED}


def _leaf(value: str | float, leaf: Leaf, editor: Editor, field: str) -> Any:
    if leaf is Leaf.PLAIN:
        if not isinstance(value, str) or _is_plain(value):
            return value
        editor.removed(value, field, "")
        return _REMOVED
    if leaf is Leaf.PORT and not isinstance(value, str):
        return value
    return editor.kept(leaf, str(value).lower() if isinstance(value, bool) else str(value), field)


def _encoded(value: Any, shape: Encoded, editor: Editor, field: str) -> Any:
    try:
        result = pruned(msgspec.json.decode(str(value)), shape.shape, editor, field)
    except (msgspec.DecodeError, RecursionError):
        editor.removed(value, field, "annotations")
        return _REMOVED
    return result if result is _REMOVED else msgspec.json.encode(result).decode()
