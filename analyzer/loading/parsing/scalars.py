"""Unquoted YAML scalars, typed as kubectl types them."""

import re
from typing import Any

import msgspec

_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?P<float>(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,2})?)")
_OTHER_NUMBER = (
    r"[+-]?(?:0x[0-9a-fA-F]{1,16}|0o?[0-7]{1,22}|0b[01]{1,64}|[1-9][0-9]{0,3}(?:_[0-9]{3}){1,5})|\+[1-9][0-9]{0,18}"
)
_DECIMAL = re.compile(r"-?(?:\.[0-9]+|[0-9]{1,30}\.)")
_CERTAIN = {"": None, "~": None, "null": None, "true": True, "false": False}
_WORDS = {
    **dict.fromkeys(("True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"), True),
    **dict.fromkeys(("False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"), False),
    **dict.fromkeys(("Null", "NULL")),
}
_AMBIGUOUS = re.compile("|".join((*_WORDS, _OTHER_NUMBER)))
MAY_HOLD_AMBIGUOUS = re.compile(rf": (?=[yYnNoOTF0+-]|\d+_)(?:{_AMBIGUOUS.pattern})(?:[\n,\]}}]| +#)".encode())


class AmbiguousScalar(str):
    """`yes`, `0644` and their like: text where a schema asks for text, and elsewhere what YAML 1.1 makes of it."""

    __slots__ = ()

    @property
    def typed(self) -> bool | int | None:
        if self in _WORDS:
            return _WORDS[self]
        return int(self, 8) if re.fullmatch(r"[+-]?0[0-7]+", self) else int(self, 0)


def plain_scalar(text: str) -> Any:
    if text in _CERTAIN:
        return _CERTAIN[text]
    if number := _JSON_NUMBER.fullmatch(text):
        return float(text) if number["float"] else int(text)
    if _DECIMAL.fullmatch(text):
        return float(text)
    return AmbiguousScalar(text) if _AMBIGUOUS.fullmatch(text) else text


def encode_tree(tree: Any) -> bytes:
    """As JSON. An ambiguous scalar that nothing has settled is what YAML 1.1 makes of it."""
    return msgspec.json.encode(tree, enc_hook=lambda ambiguous: ambiguous.typed)
