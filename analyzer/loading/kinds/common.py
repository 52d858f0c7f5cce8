"""The parts that every kind has."""

import sys
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, TypedDict, TypeVar

from msgspec import Meta, field, msgpack

from analyzer.model.base import NOT_STORED, ApiValue, Int, Labels, Object, Owner, Pasted, Time
from analyzer.model.quantity import PATTERN, Quantity, parse_quantity

_T = TypeVar("_T")
_MOST_POOLED = 25_000
_LARGEST = 9 * 10**18

Name = Annotated[str, Meta(min_length=1)]
WrittenQuantity = Annotated[
    Annotated[str, Meta(pattern=PATTERN)]
    | Annotated[int, Meta(ge=-_LARGEST, le=_LARGEST)]
    | Annotated[float, Meta(ge=-_LARGEST, le=_LARGEST)],
    Meta(title="quantity"),
]
WrittenResources = dict[str, WrittenQuantity]
HPA_ANNOTATION = "autoscaling.alpha.kubernetes.io/"
# An object that was read from text says so itself, and so still does after `get -o yaml` or `redact`.
PASTED, PRINTED_TOTALS = "kubesnap.local/pasted", "kubesnap.local/totals"


class Annotations(ApiValue, frozen=True):
    """The few that change what an object means. No other is ever held in memory."""

    mirror: str | None = field(default=None, name="kubernetes.io/config.mirror")
    metrics: str = field(default="", name=HPA_ANNOTATION + "metrics")
    current_metrics: str = field(default="", name=HPA_ANNOTATION + "current-metrics")
    conditions: str = field(default="", name=HPA_ANNOTATION + "conditions")
    behavior: str = field(default="", name=HPA_ANNOTATION + "behavior")
    recorded_deletion: str | None = field(default=None, name="crust-gather.io/deleted")
    bind_completed: str | None = field(default=None, name="pv.kubernetes.io/bind-completed")
    selected_node: str = field(default="", name="volume.kubernetes.io/selected-node")
    storage_class: str = field(default="", name="volume.beta.kubernetes.io/storage-class")
    pasted: Pasted | None = field(default=None, name=PASTED)
    printed_totals: str = field(default="", name=PRINTED_TOTALS)


class AnyMetadata(ApiValue, frozen=True, kw_only=True):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    labels: dict[str, str] = {}
    annotations: Annotations = Annotations()
    owner_references: tuple[Owner, ...] = ()
    creation_timestamp: Time | None = None
    deletion_timestamp: Time | None = None
    deletion_grace_period_seconds: Int | None = None


class Metadata(AnyMetadata, frozen=True, kw_only=True):
    name: Name


class ObjectFields(TypedDict):
    """The fields of `Object`."""

    namespace: str
    name: str
    uid: str
    resource_version: str
    labels: Labels
    owner: Owner | None
    created: datetime | None
    deleted: datetime | None
    file: str
    line: int
    location: int
    pasted: Pasted | None


class Pool:
    """Lets equal values share one instance. Replicas are nearly equal, so this keeps a large cluster small."""

    def __init__(self) -> None:
        self._values: dict[Callable[..., Any], dict[bytes, Any]] = {}
        self._encode = msgpack.Encoder().encode

    def get(self, make: Callable[..., _T], *arguments: object) -> _T:
        """`make(*arguments)`, called once for equal arguments."""
        made: dict[bytes, _T] = self._values.setdefault(make, {})
        key = self._encode(arguments)
        if key not in made:
            if len(made) >= _MOST_POOLED:  # where no two pods are alike, the keys would outweigh the values
                made.clear()
            made[key] = make(*arguments)
        return made[key]


class Context:
    """Where the object that is being converted comes from, and what was noticed about it."""

    def __init__(self, pool: Pool, file: str) -> None:
        self.pool = pool
        self.file = file
        self.line = 0
        self.location = NOT_STORED
        self.warnings: list[tuple[tuple[str | int, ...], str]] = []

    def warn(self, path: tuple[str | int, ...], message: str) -> None:
        self.warnings.append((path, message))

    def object_fields(self, metadata: AnyMetadata, namespaced: bool = True) -> ObjectFields:
        labels, owner = self.pool.get(_labels_and_owner, metadata.labels, metadata.owner_references)
        return {
            "namespace": sys.intern(metadata.namespace) if namespaced else "",
            "name": metadata.name,
            "uid": metadata.uid,
            "resource_version": metadata.resource_version,
            "labels": labels,
            "owner": owner,
            "created": metadata.creation_timestamp,
            "deleted": metadata.deletion_timestamp,
            "file": self.file,
            "line": self.line,
            "location": self.location,
            "pasted": metadata.annotations.pasted,
        }


def _labels_and_owner(labels: Labels, owners: tuple[Owner, ...]) -> tuple[Labels, Owner | None]:
    owner = next((owner for owner in owners if owner.controller), None)
    return labels, owner and _shared(owner)


@lru_cache(maxsize=1024)
def _shared(owner: Owner) -> Owner:
    """The pods of a StatefulSet each have labels of their own, but one owner."""
    return owner


class ApiObject(ApiValue, frozen=True, kw_only=True, tag_field="kind"):
    """The name of a subclass is the kind that it reads."""

    api_version: str = ""
    metadata: Metadata

    def to_model(self, context: Context) -> Object:
        raise NotImplementedError


def quantities(written: Mapping[str, str | int | float]) -> dict[str, Quantity]:
    return {name: parse_quantity(quantity) for name, quantity in written.items()}


def unmasked(written: WrittenResources) -> dict[str, Quantity]:
    return {name: quantity for name, quantity in quantities(written).items() if not quantity.masked}


def optional_quantity(written: str | int | float | None) -> Quantity | None:
    return None if written is None else parse_quantity(written)
