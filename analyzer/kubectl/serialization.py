"""`get -o json` and `-o yaml`: the objects as they were collected, with sorted keys as kubectl has them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from analyzer.kubectl.fields import Fields
from analyzer.model.base import Object
from analyzer.model.kinds import KINDS

_GO_ESCAPES = re.compile("[<>&\x7f-\x9f\u2028\u2029]")


def as_json(objects: Sequence[Object], as_list: bool) -> Iterator[str]:
    if not as_list:
        yield _json(objects[0]) + "\n"
        return
    yield '{\n    "apiVersion": "v1",\n    "items": ['
    for index, obj in enumerate(objects):
        yield ("," if index else "") + f"\n{_json(obj)}".replace("\n", "\n        ")
    yield "\n    ]" if objects else "]"
    yield ',\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n'


def as_yaml(objects: Sequence[Object], as_list: bool) -> Iterator[str]:
    from analyzer.kubectl.yaml_writer import to_yaml

    if not as_list:
        yield to_yaml(_complete(objects[0]))
        return
    yield "apiVersion: v1\nitems:\n" if objects else "apiVersion: v1\nitems: []\n"
    yield from (to_yaml([_complete(obj)]) for obj in objects)
    yield 'kind: List\nmetadata:\n  resourceVersion: ""\n'


def _complete(obj: Object) -> dict[str, Any]:
    """The items of a typed list have no kind of their own."""
    tree: dict[str, Any] = Fields.of(obj).value
    return tree | {"apiVersion": tree.get("apiVersion") or KINDS[obj.kind].api_version, "kind": obj.kind}


def _json(obj: Object) -> str:
    text = msgspec.json.format(msgspec.json.encode(_complete(obj), order="sorted"), indent=4).decode()
    return _GO_ESCAPES.sub(lambda character: f"\\u{ord(character[0]):04x}", text)
