"""What a workload's last rollout changed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from analyzer.kubernetes.specs.normal_form import replica_values
from analyzer.kubernetes.specs.revision import RESTARTED, is_restart, template_differences
from analyzer.kubernetes.specs.template_changes import spec_changes
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.object_events import events_of
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing
from analyzer.relations.owners import children

_REVISION = "deployment.kubernetes.io/revision"
_HASH = "controller-revision-hash"
_RECENT_SECONDS = 86_400
_MOST_CHANGES = 5


class _Revision(NamedTuple):
    name: str
    template: Fields
    ready: int
    created: datetime | None
    number: int = 0
    pods: Sequence[Pod] = ()
    was_complete: bool = False
    """Its workload records it as the last one that all replicas ran."""


def rollout_evidence(snapshot: Snapshot, pod: Pod) -> Iterator[Evidence]:
    """Set the failing pod's revision against the last one that worked."""
    # Text does not show which revisions worked, nor every field in which they differ.
    history = [] if pod.pasted else _replica_sets(snapshot, pod) or _controller_revisions(snapshot, pod)
    history.sort(key=lambda each: -each.number)
    new = next((each for each in history if any(other is pod for other in each.pods)), None)
    old = _last_working(history, new) if new else None
    if new and old:
        yield from _compared(snapshot, pod, history, new, old)
    elif not pod.pasted and (pair := _pods(snapshot, pod)):
        yield from _compared(snapshot, pod, pair, *pair)
    elif workload := snapshot.workload(snapshot.workload_of(pod)):
        for event in events_of(snapshot, workload, "ScalingReplicaSet")[:1]:
            yield Evidence("change", event.message, event.first_seen)


def _last_working(history: Sequence[_Revision], new: _Revision) -> _Revision | None:
    """Else the one before. A rollback gives the one that worked the highest number, so that may be a newer one."""
    older = history[history.index(new) + 1 :]
    restored = [each for each in history if each.number > new.number and _is_before(each.created, new.created)]
    working = (each for each in (*older, *restored) if each.ready or each.was_complete)
    return next(working, older[0] if older else None)


def _compared(
    snapshot: Snapshot, pod: Pod, history: Sequence[_Revision], new: _Revision, old: _Revision
) -> Iterator[Evidence]:
    # A rollback takes up an old revision again, so only the pods tell when it was.
    is_rollback = any(each.number < new.number and _is_before(new.created, each.created) for each in history)
    began = min((each.created for each in new.pods if each.created), default=None) if is_rollback else new.created
    if not old.ready and (snapshot.seconds_since(began) or 0) > _RECENT_SECONDS:
        return
    is_apart = any(old.number < each.number < new.number for each in history) or old.number > new.number
    action = "was rolled out as a rollback" if is_rollback else "was rolled out"
    verb = f"differs from {old.name} in" if is_apart else "changed"
    yield Evidence("change", f"{new.name} {action}, and {verb} {_changes(old.template, new.template)}", began)
    if old.ready:
        yield Evidence("change", f"{old.name} still serves, with {counted(old.ready, 'ready pod')}")
    else:
        role = "the last that was rolled out in full" if old.was_complete else "the one before"
        yield Evidence("change", f"{old.name}, {role}, no longer serves")
    if history[0].number > new.number:
        yield Evidence("change", f"{history[0].name} is the current revision, but {pod.name} still runs {new.name}")


def _is_before(first: datetime | None, second: datetime | None) -> bool:
    return first is not None and second is not None and first < second


def _changes(old: Fields, new: Fields) -> str:
    is_pod = bool(new["metadata"]["ownerReferences"])
    changes = spec_changes(replica_values(old), replica_values(new)) if is_pod else template_differences(old, new)
    if edits := [change for change in changes if change != RESTARTED]:
        return quoted(listing(edits, _MOST_CHANGES))
    return f"nothing but {RESTARTED}" if is_restart(old, new) else "nothing in its pods' spec"


def _replica_sets(snapshot: Snapshot, pod: Pod) -> list[_Revision]:
    found = []
    workload = snapshot.workload_of(pod)
    for each in children(snapshot).get(workload, ()):
        if each.kind == "ReplicaSet":
            fields = Fields.of(snapshot, each)
            number = str(fields["metadata"]["annotations"][_REVISION])
            is_number = number.isdecimal() and len(number) < 10
            own = [one for one in snapshot.pods_by_workload[workload] if one.owner and one.owner.name == each.name]
            revision = _Revision(
                name=f"revision {number}" if is_number else f"ReplicaSet {each.name}",
                template=fields["spec"]["template"],
                ready=each.ready_replicas or 0,
                created=each.created,
                number=int(number) if is_number else 0,
                pods=own,
            )
            found.append(revision)
    return found


def _controller_revisions(snapshot: Snapshot, pod: Pod) -> list[_Revision]:
    found = []
    ref = snapshot.workload_of(pod)
    workload = snapshot.workload(ref)
    complete = str(Fields.of(snapshot, workload)["status"]["currentRevision"]) if workload else ""
    for record in _revisions_by_owner(snapshot).get(ref, ()):
        fields = Fields.of(snapshot, record)
        # A StatefulSet's pods carry the revision's name, and a DaemonSet's only its hash.
        labels = (record.name, record.name.rpartition("-")[2])
        own = [each for each in snapshot.pods_by_workload[ref] if each.labels.get(_HASH) in labels]
        revision = _Revision(
            name=f"revision {fields['revision'].integer}",
            template=fields["data"]["spec"]["template"],
            ready=sum(each.ready and each.live for each in own),
            created=record.created,
            number=fields["revision"].integer,
            pods=own,
            was_complete=record.name == complete,
        )
        found.append(revision)
    return found


@once
def _revisions_by_owner(snapshot: Snapshot) -> Mapping[Ref, Sequence[Record]]:
    found = defaultdict(list)
    for record in snapshot.records_of("ControllerRevision").values():
        if record.owner:
            found[Ref(record.owner.kind, record.namespace, record.owner.name)].append(record)
    return found


def _pods(snapshot: Snapshot, pod: Pod) -> tuple[_Revision, _Revision] | None:
    """Where only pods were collected."""
    siblings = snapshot.pods_by_workload[snapshot.workload_of(pod)]
    older = [
        each
        for each in siblings
        if each.ready
        and each.live
        and (each.owner, each.labels.get(_HASH)) != (pod.owner, pod.labels.get(_HASH))
        and _is_before(each.created, pod.created)
    ]
    if not older:
        return None
    new = _Revision("a new revision", Fields.of(snapshot, pod), 0, pod.created)
    return new, _Revision("the old revision", Fields.of(snapshot, older[0]), len(older), None)
