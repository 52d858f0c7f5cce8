"""What a workload's last rollout changed."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from analyzer.analysis.health.events import events_of
from analyzer.analysis.health.specs import pod_spec_fields
from analyzer.analysis.health.workloads import children
from analyzer.analysis.masking import quoted
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing

_REVISION = "deployment.kubernetes.io/revision"
_HASH = "controller-revision-hash"
_RECENT_SECONDS = 86_400
# What differs between any two pods.
_OF_ONE_POD = ("nodeName", "hostname", "kube-api-access", "matchFields", "claimName", "-token-")
_HIDDEN = ("env", "httpHeaders", "exec")
_MOST_CHANGES = 5


class _Revision(NamedTuple):
    name: str
    spec: Fields
    ready: int
    created: datetime | None
    source: Object


def rollout_evidence(snapshot: Snapshot, pod: Pod) -> Iterator[Evidence]:
    """Set the failing pod's revision against the last one that worked."""
    pair = _replica_sets(snapshot, pod) or _controller_revisions(snapshot, pod) or _pods(snapshot, pod)
    if pair is None:
        workload = snapshot.workload(snapshot.workload_of(pod))
        for event in events_of(snapshot, workload, "ScalingReplicaSet")[:1] if workload else ():
            yield Evidence("change", event.message, event.first_seen)
        return
    new, old = pair
    if not old.ready and (snapshot.seconds_since(new.created) or 0) > _RECENT_SECONDS:
        return
    changes = listing(_differences(_flat(old.spec), _flat(new.spec)), _MOST_CHANGES) or "only labels or annotations"
    changes = quoted(snapshot, old.source, quoted(snapshot, pod, changes))
    yield Evidence("change", f"{new.name} was rolled out, and changed {changes}", new.created)
    if old.ready:
        yield Evidence("change", f"{old.name} still serves, with {counted(old.ready, 'ready pod')}")
    else:
        yield Evidence("change", f"{old.name}, the one before, no longer serves")


def _replica_sets(snapshot: Snapshot, pod: Pod) -> tuple[_Revision, _Revision] | None:
    numbered = []
    for each in children(snapshot).get(snapshot.workload_of(pod), ()):
        if each.kind == "ReplicaSet":
            fields = Fields.of(snapshot, each)
            number = str(fields["metadata"]["annotations"][_REVISION])
            name = f"revision {number}" if number else f"ReplicaSet {each.name}"
            revision = _Revision(name, pod_spec_fields(fields), each.ready_replicas or 0, each.created, each)
            numbered.append((int(number) if number.isdecimal() and len(number) < 10 else 0, revision))
    ordered = [revision for _, revision in sorted(numbered, key=lambda each: -each[0])]
    return _pair(ordered, pod.owner.name if pod.owner else "")


def _controller_revisions(snapshot: Snapshot, pod: Pod) -> tuple[_Revision, _Revision] | None:
    if _HASH not in pod.labels or pod.owner is None:
        return None
    numbered, own = [], ""
    siblings = snapshot.pods_by_workload[snapshot.workload_of(pod)]
    for record in snapshot.records_of("ControllerRevision").values():
        if (record.namespace, record.owner) == (pod.namespace, pod.owner):
            fields = Fields.of(snapshot, record)
            ready = sum(each.ready for each in siblings if record.name.endswith(each.labels.get(_HASH, "?")))
            name = f"revision {fields['revision']}"
            numbered.append(
                (
                    fields["revision"].integer,
                    _Revision(name, pod_spec_fields(fields["data"]), ready, record.created, pod),
                )
            )
            own = name if record.name.endswith(pod.labels[_HASH]) else own
    return _pair([revision for _, revision in sorted(numbered, key=lambda each: -each[0])], own)


def _pair(newest_first: list[_Revision], own: str) -> tuple[_Revision, _Revision] | None:
    for position, revision in enumerate(newest_first):
        if own in (revision.name, revision.source.name) and (older := newest_first[position + 1 :]):
            return revision, next((each for each in older if each.ready), older[0])
    return None


def _pods(snapshot: Snapshot, pod: Pod) -> tuple[_Revision, _Revision] | None:
    """Where only pods were collected."""
    siblings = snapshot.pods_by_workload[snapshot.workload_of(pod)]
    older = [
        each
        for each in siblings
        if each.ready
        and (each.owner, each.labels.get(_HASH)) != (pod.owner, pod.labels.get(_HASH))
        and (snapshot.seconds_since(each.created) or 0) > (snapshot.seconds_since(pod.created) or 0)
    ]
    if not older:
        return None
    new = _Revision("a new revision", Fields.of(snapshot, pod)["spec"], 0, pod.created, pod)
    return new, _Revision("the old revision", Fields.of(snapshot, older[0])["spec"], len(older), None, older[0])


def _flat(fields: Fields, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], str]:
    """Each value by its path. The items of a list go by their names, where they have any."""
    if len(path) > 12 or any(word in part for part in path[-1:] for word in _OF_ONE_POD):
        return {}
    if isinstance(fields.value, dict):
        parts = [(key, fields[key]) for key in fields.value]
    elif any(isinstance(each.value, dict) for each in fields.items):
        parts = [(str(each["name"]) or str(position), each) for position, each in enumerate(fields.items)]
    else:
        return {path: " ".join(fields.strings) or str(fields)}
    return {key: value for name, part in parts for key, value in _flat(part, (*path, name)).items()}


def _differences(old: Mapping[tuple[str, ...], str], new: Mapping[tuple[str, ...], str]) -> list[str]:
    found = {}
    known = [{path[:2] for path in side} for side in (old, new)]
    for path in dict.fromkeys([*new, *old]):
        before, after = old.get(path), new.get(path)
        if (before or None) == (after or None):
            continue
        is_container = path[0] in ("containers", "initContainers")
        if (is_container or path[0] == "volumes") and not all(path[:2] in side for side in known):
            found[path[:2]] = f"{path[0].removesuffix('s')} {path[1]} ({'added' if after else 'removed'})"
            continue
        field, owner = (path[2:], f" of {path[1]}") if is_container else (path, "")
        if any(part in _HIDDEN for part in field):
            hidden_field = field[: 2 if field[0] == "env" else 1]
            found[(*path[:2], *hidden_field)] = " ".join(hidden_field) + owner
        else:
            found[path] = f"{'.'.join(field)}{owner} ({before or 'none'} -> {after or 'none'})"
    return list(found.values())
