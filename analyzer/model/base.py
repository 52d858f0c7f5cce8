"""What all Kubernetes objects share."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from enum import StrEnum
from typing import Annotated, ClassVar, NamedTuple, Self

from msgspec import Meta, Struct, json, structs

Time = Annotated[datetime, Meta(tz=True)]
Int = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Labels = Mapping[str, str]
NOT_STORED = -1


class Value(Struct, frozen=True, gc=False):
    """An immutable record that is part of no reference cycle."""


def key_of(*values: object) -> bytes:
    """Returns a dictionary key for values that cannot be one themselves, since they hold mappings."""
    return json.encode(values)


class ApiValue(Value, frozen=True, rename="camel", omit_defaults=True):
    """A value with the shape that it has in the Kubernetes API, so that it is decoded directly."""


class Ref(NamedTuple):
    """What identifies an object. The namespace of a cluster-scoped one is empty."""

    kind: str
    namespace: str
    name: str

    @property
    def path(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @property
    def noun(self) -> str:
        return "hpa" if self.kind == "HorizontalPodAutoscaler" else self.kind.lower()

    @property
    def argument(self) -> str:
        """As a command line names it: `deployment/web`."""
        return f"{self.noun}/{self.name}"

    def __str__(self) -> str:
        return "the cluster" if self == CLUSTER else f"{self.noun} {self.path}"


CLUSTER = Ref("Cluster", "", "cluster")


class Pasted(StrEnum):
    """How much kubectl's text shows of an object. What it leaves out is unknown, though it reads as absent."""

    DESCRIPTION = "description"
    """Of a pod, all but its affinity, scheduler, security context, hooks, finalizers and settings for DNS."""
    FRAGMENT = "fragment"
    """A row of a table, or part of a description."""


PASTED_TEXT = "kubesnap.local/text"
"""The annotation in which an object keeps the text that it was read from."""


class Owner(ApiValue, frozen=True):
    kind: str = ""
    name: str = ""
    controller: bool = False


class Condition(ApiValue, frozen=True):
    type: str = ""
    status: str = ""
    reason: str = ""
    message: str = ""
    last_transition_time: Time | None = None

    @property
    def holds(self) -> bool:
        return self.status == "True"


def find_condition(conditions: Iterable[Condition], type_: str) -> Condition | None:
    for condition in conditions:
        if condition.type == type_:
            return condition
    return None


class Object(Value, frozen=True):
    """An object's metadata, and where it was read. Annotations are left out: secrets hide there."""

    KIND: ClassVar[str] = ""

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
    """Where the store keeps all of its fields. `NOT_STORED` for one that was made from part of another object."""
    pasted: Pasted | None
    """None for an object that was collected whole."""

    def __hash__(self) -> int:
        """An object can be a key, though its labels cannot. Equality still goes by every field."""
        return hash((self.namespace, self.name))

    @property
    def kind(self) -> str:
        return self.KIND

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace, self.name)

    @property
    def path(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    @property
    def is_manifest(self) -> bool:
        """It has nothing of what an API server adds."""
        return not (self.uid or self.resource_version or self.created or self.pasted)

    def moved_to(self, namespace: str) -> Self:
        return structs.replace(self, namespace=namespace)

    def equals_apart_from_place(self, other: "Object") -> bool:
        return structs.replace(self, file=other.file, line=other.line, location=other.location) == other

    def past_times(self) -> Iterable[datetime | None]:
        """When things happened to this object: the snapshot cannot be older than any of them."""
        return (self.created,)


class Namespace(Object, frozen=True):
    KIND = "Namespace"
