"""`--sort-by`: the JSONPath that people use with it, and kubectl's order."""

import re
from collections.abc import Sequence
from typing import Any

from analyzer.describe.fields import Fields
from analyzer.model.base import Object
from analyzer.model.errors import KubesnapError
from analyzer.model.quantity import parse_quantity

_STEP = re.compile(
    r"""\.(?P<key>(?:\\.|[^.\[\\])+)|\[['"](?P<quoted>.*?)['"]\]|\[(?P<index>-?\d+|\*)\]"""
    r"""|\[\?\(@\.(?P<field>\w+) ?== ?['"](?P<value>.*?)['"]\)\]"""
)


def sort_by(objects: Sequence[Object], expression: str) -> list[Object]:
    """Objects without the field come first. Equal ones keep their order."""
    path = "." + expression.strip().removeprefix("{").removesuffix("}").lstrip("$.")
    steps = list(_STEP.finditer(path))
    if "".join(step[0] for step in steps) != path:
        raise KubesnapError(f'cannot read --sort-by "{expression}": expected a path such as .status.startTime')
    keyed = [(_sort_value(_follow(Fields.of(obj), steps)), obj) for obj in objects]
    if keyed and all(value is None for value, _ in keyed) and not any(_mentions(obj, steps) for obj in objects):
        raise KubesnapError(f'couldn\'t find any field with path "{{{path}}}" in the list of objects')
    missing = [obj for value, obj in keyed if value is None]
    present = [(value, obj) for value, obj in keyed if value is not None]
    # Two quantities compare as amounts, and anything else in natural order: pod-2 before pod-10.
    by_amount = all(value[0] is not None for value, _ in present)
    return missing + [obj for _, obj in sorted(present, key=lambda each: each[0][0 if by_amount else 1])]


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


def _mentions(obj: Object, steps: Sequence[re.Match[str]]) -> bool:
    """Whether the field is there as a null, as an event's `lastTimestamp` can be."""
    parent = _follow(Fields.of(obj), steps[:-1]).value
    return isinstance(parent, dict) and steps[-1]["key"] in parent


def _sort_value(field: Fields) -> Any:
    if not field:
        return None
    try:
        amount = parse_quantity(str(field)).nanos
    except ValueError:
        amount = None
    runs = re.findall(r"[0-9]{1,99}|[^0-9]", str(field))
    return amount, [("0", int(run)) if run[0] in "0123456789" else (run, 0) for run in runs]
