"""`get -o json` and `-o yaml`: the objects as they were collected, with sorted keys as kubectl has them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from analyzer.model.base import Object
from analyzer.model.kinds import KINDS
from analyzer.model.record import Record
from analyzer.model.resources import ResourceList
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage, PodUsage
from analyzer.model.words import timestamp

_GO_ESCAPES = re.compile("[<>&\x7f-\x9f\u2028\u2029]")


def as_json(snapshot: Snapshot, objects: Sequence[Object], as_list: bool) -> Iterator[str]:
    if not as_list:
        yield _json(snapshot, objects[0]) + "\n"
        return
    yield '{\n    "apiVersion": "v1",\n    "items": ['
    for index, obj in enumerate(objects):
        yield ("," if index else "") + f"\n{_json(snapshot, obj)}".replace("\n", "\n        ")
    yield "\n    ]" if objects else "]"
    yield ',\n    "kind": "List",\n    "metadata": {\n        "resourceVersion": ""\n    }\n}\n'


def as_yaml(snapshot: Snapshot, objects: Sequence[Object], as_list: bool) -> Iterator[str]:
    from analyzer.kubectl.yaml_writer import to_yaml

    if not as_list:
        yield to_yaml(collected_fields(snapshot, objects[0]))
        return
    yield "apiVersion: v1\nitems:\n" if objects else "apiVersion: v1\nitems: []\n"
    yield from (to_yaml([collected_fields(snapshot, obj)]) for obj in objects)
    yield 'kind: List\nmetadata:\n  resourceVersion: ""\n'


def collected_fields(snapshot: Snapshot, obj: Object) -> dict[str, Any]:
    """With its kind, which the items of a typed list lack."""
    tree = snapshot.store.fields(obj) or _made_from_summary(obj)
    api_version = obj.api_version if isinstance(obj, Record) else KINDS[obj.kind].api_version
    return tree | {"apiVersion": tree.get("apiVersion") or api_version, "kind": obj.kind}


def _made_from_summary(obj: Object) -> dict[str, Any]:
    """What the metrics API would have served for a part of a kubelet's summary."""
    assert isinstance(obj, NodeUsage | PodUsage)
    tree: dict[str, Any] = {"metadata": {"name": obj.name}, "timestamp": obj.measured and timestamp(obj.measured)}
    if isinstance(obj, NodeUsage):
        return tree | {"usage": _written(obj.usage)}
    tree["metadata"]["namespace"] = obj.namespace
    return tree | {"containers": [{"name": name, "usage": _written(usage)} for name, usage in obj.containers.items()]}


def _written(usage: ResourceList) -> dict[str, str]:
    return {name: str(quantity) for name, quantity in usage.items()}


def _json(snapshot: Snapshot, obj: Object) -> str:
    text = msgspec.json.format(msgspec.json.encode(collected_fields(snapshot, obj), order="sorted"), indent=4).decode()
    return _GO_ESCAPES.sub(lambda character: f"\\u{ord(character[0]):04x}", text)
