"""Workloads whose pods the API server refuses."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from analyzer.model.base import Object, Ref, Value
from analyzer.model.fields import Fields
from analyzer.model.object_events import age, events_of
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot
from analyzer.model.workload import WORKLOAD_KINDS, Workload
from analyzer.relations.owners import BATCH_KINDS, children, pods_of

# A controller retries a pod that it could not create at least every 17 minutes.
_RETRY_SECONDS = 1200


class CreateFailure(Value, frozen=True):
    """Why the API server does not take a workload's pods."""

    text: str
    since: datetime | None


def create_failure(snapshot: Snapshot, workload: Workload) -> CreateFailure | None:
    """An event counts only while pods are still missing, and none has been created since."""
    family = [workload, *children(snapshot).get(workload.ref, ())]
    for each in family:
        if each.failure and (each.wanted or each.kind in BATCH_KINDS):
            condition = each.condition("ReplicaFailure")
            return CreateFailure(each.failure, condition.last_transition_time if condition else None)
    for each in family:
        events = events_of(snapshot, each, "FailedCreate")
        if not events or not _lacks_pods(snapshot, each) or age(snapshot, events[0]) > _RETRY_SECONDS:
            continue
        made = children(snapshot).get(each.ref, ()) if each.kind == "CronJob" else pods_of(snapshot, each)
        if not _created_since(events[0].last_seen, made, events[0].message):
            return CreateFailure(events[0].message, events[0].first_seen)
    return None


@once
def refused_elsewhere(snapshot: Snapshot) -> Mapping[Ref, CreateFailure]:
    """The workloads of which only the events say that they cannot create pods."""
    found = {}
    for event in snapshot.events:
        ref = event.subject.ref
        if event.reason != "FailedCreate" or ref.kind not in WORKLOAD_KINDS or age(snapshot, event) > _RETRY_SECONDS:
            continue
        if snapshot.has_all(ref.kind, ref.namespace) or snapshot.find(ref):
            continue
        if ref.kind == "ReplicaSet":
            ref = Ref("Deployment", ref.namespace, ref.name.rpartition("-")[0] or ref.name)
        pods = snapshot.pods_by_workload.get(ref, ())
        workload = snapshot.workload(ref)
        if (not workload or _is_rolling_out(snapshot, workload)) and not _created_since(event.last_seen, pods, ""):
            found[ref] = CreateFailure(event.message, event.first_seen)
    return found


def _is_rolling_out(snapshot: Snapshot, workload: Workload) -> bool:
    """Of a Deployment whose own status does not tell of the refusal, and whose ReplicaSet was not collected."""
    status = Fields.of(snapshot, workload)["status"]
    is_behind = bool(status) and status["updatedReplicas"].integer < workload.wanted
    return is_behind and bool(workload.status_replicas) and not create_failure(snapshot, workload)


def _lacks_pods(snapshot: Snapshot, workload: Workload) -> bool:
    if workload.kind == "CronJob":
        return True
    if workload.kind == "Job":
        has_ended = any(each.holds and each.type in ("Complete", "Failed", "Suspended") for each in workload.conditions)
        return not has_ended and not any(pod.live for pod in pods_of(snapshot, workload))
    return (workload.status_replicas or 0) < workload.wanted


def _created_since(moment: datetime | None, objects: Sequence[Object], message: str) -> bool:
    """A quota may admit some pods of a batch and refuse the rest in the same second."""
    margin = 5 if "quota" in message else -1
    return moment is not None and any(
        each.created and (each.created - moment).total_seconds() > margin for each in objects
    )
