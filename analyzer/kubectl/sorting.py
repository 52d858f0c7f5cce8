"""`--sort-by`: the JSONPath that people use with it, and kubectl's order."""

import re
from collections.abc import Sequence
from functools import cmp_to_key
from typing import NamedTuple

from analyzer.model.base import Object
from analyzer.model.errors import KubesnapError
from analyzer.model.fields import Fields
from analyzer.model.quantity import parse_quantity
from analyzer.model.snapshot import Snapshot

_STEP = re.compile(
    r"""\.(?P<key>(?:\\.|[^.\[\\])+)|\[['"](?P<quoted>.*?)['"]\]|\[(?P<index>-?\d+|\*)\]"""
    r"""|\[\?\(@\.(?P<field>\w+) ?== ?['"](?P<value>.*?)['"]\)\]"""
)


class _SortValue(NamedTuple):
    amount: int | None
    text: str


def sort_by(snapshot: Snapshot, objects: Sequence[Object], expression: str) -> list[Object]:
    """Objects without the field come first, and ties keep their order."""
    path = "." + expression.strip().removeprefix("{").removesuffix("}").lstrip("$.")
    steps = list(_STEP.finditer(path))
    if "".join(step[0] for step in steps) != path:
        raise KubesnapError(f'cannot read --sort-by "{expression}": expected a path such as .status.startTime')
    keyed = [(_sort_value(_follow(Fields.of(snapshot, obj), steps)), obj) for obj in objects]
    has_no_value = bool(keyed) and all(value is None for value, _ in keyed)
    if has_no_value and not any(_mentions(Fields.of(snapshot, obj), steps) for obj in objects):
        raise KubesnapError(f'couldn\'t find any field with path "{{{path}}}" in the list of objects')
    in_order = cmp_to_key(_compare)
    return [obj for _, obj in sorted(keyed, key=lambda each: in_order(each[0]))]


def _compare(one: _SortValue | None, other: _SortValue | None) -> int:
    """Two quantities compare as amounts, and anything else as text."""
    if one is None or other is None:
        return (one is not None) - (other is not None)
    if one.amount is not None and other.amount is not None:
        return one.amount - other.amount
    return (one.text > other.text) - (one.text < other.text)


def _follow(field: Fields, steps: Sequence[re.Match[str]]) -> Fields:
    for step in steps:
        if step["field"]:
            field = next((item for item in field.items if str(item[step["field"]]) == step["value"]), Fields(None))
        elif step["index"]:
            index, items = 0 if step["index"] == "*" else int(step["index"]), field.items
            field = items[index] if -len(items) <= index < len(items) else Fields(None)
        else:
            field = field[re.sub(r"\\(.)", r"\1", step["key"] or step["quoted"])]
    return field


def _mentions(fields: Fields, steps: Sequence[re.Match[str]]) -> bool:
    """Whether the field is there as a null, as an event's `lastTimestamp` can be."""
    parent = _follow(fields, steps[:-1]).value
    return isinstance(parent, dict) and steps[-1]["key"] in parent


def _sort_value(field: Fields) -> _SortValue | None:
    if not field:
        return None
    try:
        amount = parse_quantity(str(field)).nanos
    except ValueError:
        amount = None
    return _SortValue(amount, str(field))
