"""kubectl's generic description: every field, with its key spelled as words."""

import re
from collections.abc import Mapping
from typing import Any

from analyzer.kubectl import common
from analyzer.kubectl.common import Lines
from analyzer.kubectl.describe import parts
from analyzer.kubectl.go_values import go_text
from analyzer.kubectl.serialization import collected_fields
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.snapshot import Snapshot

_NOT_LISTED = ("name", "namespace", "labels", "annotations", "managedFields")
_ACRONYMS = ("API", "URL", "UID", "OSB", "GUID")
# Over the classes of a key's characters: `U`pper, `l`ower, or `-` for any other.
_WORD = re.compile(r"U?l+|U+(?!l)|-+")


def generic(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    yield from parts.heading(obj, fields)
    tree = collected_fields(snapshot, obj)
    tree["metadata"] = {key: value for key, value in tree["metadata"].items() if key not in _NOT_LISTED}
    yield from _members(tree)


def _members(tree: Mapping[str, Any]) -> Lines:
    for key, value in sorted(tree.items()):
        if not isinstance(value, dict | list):
            yield f"{_title(key)}:\t{go_text(value)}"
            continue
        yield f"{_title(key)}:"
        for item in value if isinstance(value, list) else [value]:
            yield from common.indented(1, _members(item) if isinstance(item, dict) else [go_text(item)])


def _title(key: str) -> str:
    """`podCIDRs` is `Pod CID Rs`: the last of several capitals starts the next word."""
    if not all(character.isalpha() or character == "-" for character in key):
        return key
    classes = "".join("U" if each.isupper() else "l" if each.islower() else "-" for each in key)
    words = (key[match.start() : match.end()] for match in _WORD.finditer(classes))
    return " ".join(word.upper() if word.upper() in _ACRONYMS else word[0].upper() + word[1:] for word in words)
