"""The other objects that a description or a history draws on, and what to say if they were not collected."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from analyzer.model.base import Object, Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.kinds import KINDS, Kind
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

_CONTROLLED_KINDS = ("Pod", "ReplicaSet", "ControllerRevision")


class Need(NamedTuple):
    kind: str
    consequence: str
    """What its absence does to the text."""


def missing(snapshot: Snapshot, need: Need, namespaces: Sequence[str]) -> Iterator[str]:
    """A warning, unless the snapshot has all objects of the kind in these namespaces."""
    lacking = sorted({namespace for namespace in namespaces if not snapshot.has_all(need.kind, namespace)})
    if not lacking:
        return
    kind = _kind(need.kind)
    has_none = snapshot.coverage_of(kind).absent
    state = f"has no {kind.key}" if has_none else f"may lack {kind.key} of {listing(lacking)}"
    yield f"the snapshot {state}, so {need.consequence}. Collect them with: {kind.collect_command}"


def controlled(snapshot: Snapshot, owner: Object, kind: str) -> list[Object]:
    """What an earlier owner of the same name left behind is not among them."""
    candidates = _by_controller(snapshot).get((kind, owner.ref), ())
    return [obj for obj in candidates if not owner.uid or _controller_uid(snapshot, obj) in ("", owner.uid)]


def _kind(name: str) -> Kind:
    return KINDS.get(name) or BUILT_IN_KINDS[name]


@once
def _by_controller(snapshot: Snapshot) -> Mapping[tuple[str, Ref], Sequence[Object]]:
    found = defaultdict(list)
    for kind in _CONTROLLED_KINDS:
        for obj in snapshot.of_kind(_kind(kind)).values():
            if obj.owner:
                found[kind, Ref(obj.owner.kind, obj.namespace, obj.owner.name)].append(obj)
    return found


def _controller_uid(snapshot: Snapshot, obj: Object) -> str:
    owners = Fields.of(snapshot, obj)["metadata"]["ownerReferences"].items
    return next((str(owner["uid"]) for owner in owners if owner["controller"].flag == "true"), "")
