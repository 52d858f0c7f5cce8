"""Read an object as kubectl would, where its types are only spelled loosely.

A null is an absent field, `yes` is true where a boolean is expected, `2e+09` is an integer, and a value
that a redactor has masked is unknown. Everything else is left for the schema to reject.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import inspect

from analyzer.loading.parsing.scalars import AmbiguousScalar
from analyzer.model.quantity import MASK
from analyzer.model.resources import CPU, MEMORY

Path = tuple[str | int, ...]
_MASK = re.compile(MASK)
_ABSENT = object()
_RESOURCE_LISTS = ("requests", "limits", "overhead", "allocatable", "capacity")
# Without one of these every number about the object would be wrong, so masking it is an error.
_ESSENTIAL = ("metadata", "spec", "status", "containers", "initContainers")


def repaired(tree: Any, type_: type, warn: Callable[[Path, str], None]) -> Any:
    """A copy of the fields that `type_` reads. Ambiguous scalars among them are also settled in `tree` itself."""
    return _Repair(warn).value(tree, _type_info(type_), ())


@cache
def _type_info(type_: type) -> inspect.Type:
    return inspect.type_info(type_)


def _choices(expected: inspect.Type) -> list[inspect.Type]:
    if isinstance(expected, inspect.Metadata):
        return _choices(expected.type)
    if isinstance(expected, inspect.UnionType):
        return [choice for each in expected.types for choice in _choices(each)]
    return [expected]


class _Repair:
    def __init__(self, warn: Callable[[Path, str], None]) -> None:
        self._warn = warn

    def value(self, value: Any, expected: inspect.Type, path: Path) -> Any:
        choices = _choices(expected)
        main = choices[0]
        if isinstance(value, dict) and isinstance(main, inspect.StructType):
            return self._entries(value, {field.encode_name: field.type for field in main.fields}, path)
        if isinstance(value, dict) and isinstance(main, inspect.DictType):
            if isinstance(main.value_type, inspect.StrType):
                value.update({key: self._label(each, (*path, key)) for key, each in value.items()})
            return self._entries(value, dict.fromkeys(value, main.value_type), path)
        if isinstance(value, list) and isinstance(main, inspect.VarTupleType):
            value[:] = [_settled(item, main.item_type) for item in value]
            items = (self.value(item, main.item_type, (*path, index)) for index, item in enumerate(value))
            return [item for item in items if item is not _ABSENT]
        takes_text = any(isinstance(choice, inspect.StrType) for choice in choices)
        if isinstance(value, str) and not takes_text and _MASK.search(value):
            return self._masked(value, path)
        return value

    def _entries(self, mapping: dict[str, Any], expected: dict[str, inspect.Type], path: Path) -> dict[str, Any]:
        kept = {}
        for key, type_ in expected.items():
            if key in mapping:
                value = mapping[key] = _settled(mapping[key], type_)
                if key == "resourceVersion" and type(value) is int:
                    value = str(value)
                if value is not None and (value := self.value(value, type_, (*path, key))) is not _ABSENT:
                    kept[key] = value
        return kept

    def _label(self, value: Any, path: Path) -> Any:
        if value is None:
            return ""
        if isinstance(value, bool | int | float):
            text = str(value).lower()
            self._warn(path, f'{text} has no quotes, which an API server would reject; it is read as "{text}"')
            return text
        return value

    def _masked(self, mask: str, path: Path) -> Any:
        unknown = {CPU: mask, MEMORY: mask}
        if not path or path[-1] in _ESSENTIAL or path[-2:-1] in (("containers",), ("initContainers",)):
            return mask
        if path[-1] == "resources":
            return {"requests": unknown, "limits": unknown}
        if path[-1] in _RESOURCE_LISTS:
            return unknown
        self._warn(path, "is masked, so it is unknown; the object is read without it")
        return _ABSENT


def _settled(value: Any, expected: inspect.Type) -> Any:
    if isinstance(value, AmbiguousScalar):
        return str(value) if any(isinstance(c, inspect.StrType) for c in _choices(expected)) else value.typed
    if isinstance(value, float) and value.is_integer() and isinstance(_choices(expected)[0], inspect.IntType):
        return int(value)
    return value
