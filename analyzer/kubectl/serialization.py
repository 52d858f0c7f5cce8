"""`get -o json` and `-o yaml`: the objects as they were collected, with sorted keys as kubectl has them."""

from collections.abc import Iterator, Sequence
from typing import Any

from analyzer.model.base import Object
from analyzer.model.kinds import KINDS
from analyzer.model.record import Record
from analyzer.model.resources import ResourceList
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import NodeUsage, PodUsage
from analyzer.model.words import timestamp


class LazyItems(Sequence[Any]):
    """The fields of some objects, each parsed when it is looked at and not kept."""

    def __init__(self, snapshot: Snapshot, objects: Sequence[Object]) -> None:
        self._snapshot = snapshot
        self._objects = objects

    def __len__(self) -> int:
        return len(self._objects)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return LazyItems(self._snapshot, self._objects[index])
        return collected_fields(self._snapshot, self._objects[index])


def as_document(snapshot: Snapshot, objects: Sequence[Object], as_list: bool) -> dict[str, Any]:
    if not as_list:
        return collected_fields(snapshot, objects[0])
    items = LazyItems(snapshot, objects)
    return {"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}}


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
