"""The other objects that a description or a history draws on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from analyzer.model.base import Object, Ref
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot

_CONTROLLED_KINDS = ("Pod", "ReplicaSet", "ControllerRevision")


def controlled(snapshot: Snapshot, owner: Object, kind: str) -> list[Object]:
    """What an earlier owner of the same name left behind is not among them."""
    candidates = _by_controller(snapshot).get((kind, owner.ref), ())
    return [obj for obj in candidates if not owner.uid or _controller_uid(snapshot, obj) in ("", owner.uid)]


@once
def _by_controller(snapshot: Snapshot) -> Mapping[tuple[str, Ref], Sequence[Object]]:
    found = defaultdict(list)
    for kind in _CONTROLLED_KINDS:
        for obj in snapshot.of_kind(KNOWN_KINDS[kind]).values():
            if obj.owner:
                found[kind, Ref(obj.owner.kind, obj.namespace, obj.owner.name)].append(obj)
    return found


def _controller_uid(snapshot: Snapshot, obj: Object) -> str:
    owners = Fields.of(snapshot, obj)["metadata"]["ownerReferences"].items
    return next((str(owner["uid"]) for owner in owners if owner["controller"].flag == "true"), "")
