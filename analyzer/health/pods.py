"""The health of a pod."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from analyzer.context import Context
from analyzer.health.containers import container_failure, has_just_crashed
from analyzer.health.jobs import kept_running, lingering_sidecars
from analyzer.health.nodes import is_on_lost_node
from analyzer.health.pending import waiting_pods
from analyzer.health.pod_causes import container_symptom, ending, pod_causes, restarts
from analyzer.health.standby import is_standby
from analyzer.health.starting import SCHEDULING_SECONDS, failure_event, is_overlooked, waits_by_design
from analyzer.health.symptoms import (
    RECENT_SECONDS,
    Failure,
    Observations,
    State,
    Symptom,
    Unknown,
    is_recent,
    lasting,
    seconds_since,
)
from analyzer.masking.text import quoted
from analyzer.model.base import Owner, Ref
from analyzer.model.errors import Severity
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import ContainerStatus, Pod, container_called
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration
from analyzer.relations.owners import BATCH_KINDS

_MAY_RUN = {Failure.OOM_KILLED, Failure.RESTARTING}
_JUST_NOW_SECONDS = 600
_MOST_COMPARED = 50
_MANY_REJECTED = 3
_REJECTIONS = (
    "UnexpectedAdmissionError",
    "NodeAffinity",
    "NodePorts",
    "TopologyAffinityError",
    "SMTAlignmentError",
    "SysctlForbidden",
    "AppArmor",
    "PodOSNotSupported",
)


def is_plainly_well(pod: Pod) -> bool:
    """Most pods are, and this is all that they cost."""
    if not pod.ready or pod.deleted or pod.phase != "Running" or not pod.node_name:
        return False
    for status in pod.statuses:
        if status.previous or not status.state.running:
            return False
    return not any(status.restarts for status in pod.init_statuses)


def pod_health(context: Context, pod: Pod) -> Observations:
    snapshot = context.snapshot
    if pod.deleted and not is_recent(snapshot, pod.deleted, context.thresholds.terminating_seconds):
        yield _stuck_terminating(snapshot, pod)
    if not pod.has_status:
        return
    yield State.HEALTHY if pod.ready or pod.finished else State.PROGRESSING
    if pod.phase == "Succeeded":
        return
    of_containers = [symptom for status in pod.all_statuses for symptom in _of_container(context, pod, status)]
    yield from of_containers
    if pod.phase == "Failed":
        yield from _failed(context, pod)
    elif not pod.node_name:
        yield from _pending(snapshot, pod)
    elif is_on_lost_node(snapshot, pod):
        yield Symptom(Failure.ON_LOST_NODE, pod, f"its node {pod.node_name} is not ready", is_current=False)
    elif is_standby(snapshot, pod) or lingering_sidecars(snapshot, pod):
        if pod.pasted and not snapshot.workload(owner := snapshot.workload_of(pod)):
            yield from filter(None, [kept_running(snapshot, pod, owner, "")])
    elif pod.live and not pod.ready and {each.failure for each in of_containers} <= _MAY_RUN:
        yield from _not_ready(context, pod)


def _unready_since(pod: Pod) -> datetime | None:
    ready = pod.condition("Ready")
    return None if pod.ready else (ready and ready.last_transition_time) or pod.started or pod.created


def _of_container(context: Context, pod: Pod, status: ContainerStatus) -> Iterator[Symptom]:
    snapshot, end = context.snapshot, status.last_end
    if failure := container_failure(snapshot, pod, status, context.thresholds):
        has_run = failure in (Failure.CRASH_LOOPING, Failure.RESTARTING)
        message = restarts(snapshot, pod, status) if has_run else container_symptom(snapshot, pod, status) or ""
        yield Symptom(
            failure, pod, message, {"restarts": status.restarts}, since=_unready_since(pod), container=status.name
        )
    if end is None or end.reason != "OOMKilled" or _was_retried(snapshot, pod):
        return
    if is_recent(snapshot, end.finished_at, context.thresholds.oom_window_seconds):
        seconds = seconds_since(snapshot, end.finished_at)
        has_recovered = status.ready and status.restarts == 1
        when = "" if seconds is None or seconds < 0 else f", {duration(seconds)} ago"
        yield Symptom(
            Failure.OOM_KILLED,
            pod,
            f"{container_called(status.name)} was {ending(pod, status.name, end)}{when}",
            {"restarts": status.restarts, "seconds_ago": seconds},
            since=_unready_since(pod) or end.finished_at,
            container=status.name,
            is_current=is_recent(snapshot, end.finished_at, _JUST_NOW_SECONDS if has_recovered else RECENT_SECONDS),
        )


def _failed(context: Context, pod: Pod) -> Iterator[Symptom]:
    snapshot, owner = context.snapshot, context.snapshot.workload_of(pod)
    ended, words = max(filter(None, pod.past_times()), default=None), f"{pod.reason}: {pod.message.strip()}"
    # One pod that has since been replaced is soon history.
    is_lone = sum(each.phase == "Failed" for each in snapshot.pods_by_workload[owner][:_MOST_COMPARED]) == 1
    is_current = is_recent(
        snapshot, ended, _JUST_NOW_SECONDS if is_lone and _is_served(snapshot, owner) else RECENT_SECONDS
    )
    if pod.reason == "Evicted":
        if not _was_retried(snapshot, pod):
            message = f"evicted from {pod.node_name or 'its node'}: {pod.message.strip()}".removesuffix(": ")
            yield Symptom(Failure.EVICTED, pod, message, words=words, since=ended, is_current=is_current)
        return
    if _was_rejected(pod) and _rejections(snapshot)[owner] >= _MANY_REJECTED:
        message = f"rejected by {pod.node_name}: {words}".removesuffix(": ")
        yield Symptom(Failure.REJECTED, pod, message, words=words, since=ended, is_current=is_current)
    if not pod.deleted and not _is_served(snapshot, owner):
        yield failure_of(context, pod)


def failure_of(context: Context, pod: Pod) -> Symptom:
    """Describes a pod that has failed. One that was to run once is history, unless its Job has given up."""
    owner = context.snapshot.workload_of(pod)
    is_one_off = owner.kind in (*BATCH_KINDS, "Pod") or (pod.owner is not None and pod.owner.kind == "Job")
    if pod.pasted and not context.snapshot.workload(owner):  # no Job is there to tell whether it matters
        is_one_off = owner.kind == "Pod" and not is_recent(
            context.snapshot, max(filter(None, pod.past_times()), default=None)
        )
    return Symptom(
        Failure.POD_FAILED,
        pod,
        f"failed: {pod_causes(context.snapshot, pod)[0]}",
        severity=Severity.INFO if is_one_off else None,
        words=f"{pod.reason}: {pod.message.strip()}".strip(": "),
        since=max(filter(None, pod.past_times()), default=None),
        container=_failing_container(context, pod),
        is_current=not is_one_off,
    )


def _was_rejected(pod: Pod) -> bool:
    is_refusal = (
        pod.reason.startswith("OutOf") or pod.reason in _REJECTIONS or pod.message.startswith("Pod was rejected")
    )
    return pod.phase == "Failed" and is_refusal and pod.reason != "Evicted"


@once
def _rejections(snapshot: Snapshot) -> Counter[Ref]:
    return Counter(snapshot.workload_of(pod) for pod in snapshot.pods if _was_rejected(pod))


@once
def _served(_: Snapshot) -> dict[Ref, bool]:
    return {}


def _is_served(snapshot: Snapshot, owner: Ref) -> bool:
    if owner not in _served(snapshot):
        _served(snapshot)[owner] = any(
            pod.ready or pod.phase == "Succeeded" for pod in snapshot.pods_by_workload[owner]
        )
    return _served(snapshot)[owner]


def _was_retried(snapshot: Snapshot, pod: Pod) -> bool:
    return pod.finished and (pod.namespace, pod.owner) in _succeeded_jobs(snapshot)


@once
def _succeeded_jobs(snapshot: Snapshot) -> set[tuple[str, Owner | None]]:
    succeeded = (pod for pod in snapshot.pods if pod.phase == "Succeeded")
    return {(pod.namespace, pod.owner) for pod in succeeded if pod.owner and pod.owner.kind == "Job"}


def _pending(snapshot: Snapshot, pod: Pod) -> Iterator[Symptom | Unknown]:
    if pod.constraints.gates or pod.deleted:
        return
    why, numbers = waiting_pods(snapshot)[pod.path], {"seconds": seconds_since(snapshot, pod.created)}
    words = (why.recorded or "").partition(" preemption: ")[0]
    if why.schedulable is False:
        is_current = not waits_by_design(snapshot, pod)
        yield Symptom(
            Failure.UNSCHEDULABLE, pod, why.message, numbers, words=words, since=pod.created, is_current=is_current
        )
    elif words:
        now = "; in this snapshot it would fit" if why.schedulable and not why.caveats else ""
        message = f"the cluster recorded: {words.removesuffix('.')}{now}"
        is_current = not waits_by_design(snapshot, pod)
        yield Symptom(
            Failure.UNSCHEDULABLE, pod, message, numbers, words=words, since=pod.created, is_current=is_current
        )
    elif pod.pasted and pod.condition("PodScheduled"):
        message = "has no node, and no event says why: it may wait behind a scheduling gate"
        yield Symptom(Failure.UNSCHEDULABLE, pod, message, numbers, Severity.WARNING, is_current=False)
    elif pod.pasted and not is_recent(snapshot, pod.created, SCHEDULING_SECONDS):
        yield Symptom(Failure.UNSCHEDULABLE, pod, "has no node, and the text does not say why", numbers)
    elif why.schedulable is None:
        yield Unknown(why.caveats[0] if why.caveats else why.message, Failure.UNSCHEDULABLE)
    if why.schedulable is not False and is_overlooked(snapshot, pod):
        message = f"pending{lasting(snapshot, pod.created)}, with no scheduling attempt by {pod.constraints.scheduler}"
        yield Symptom(Failure.NOT_SCHEDULED, pod, message, numbers, since=pod.created)


def _not_ready(context: Context, pod: Pod) -> Iterator[Symptom]:
    snapshot, since = context.snapshot, _unready_since(pod)
    node = snapshot.index(Node).get(pod.node_name)
    if (pod.condition("Ready") is None and pod.phase != "Pending") or (node and node.ready is False):
        return
    seconds, event = seconds_since(snapshot, since), failure_event(context, pod)
    if event or seconds is None or seconds > context.thresholds.not_ready_seconds:
        message = (
            f"not ready{lasting(snapshot, since)}: {quoted(event.message) if event else pod_causes(snapshot, pod)[0]}"
        )
        yield Symptom(
            Failure.POD_NOT_READY,
            pod,
            message,
            {"seconds": seconds},
            since=since,
            container=_failing_container(context, pod),
        )


def _failing_container(context: Context, pod: Pod) -> str:
    """One that crashed goes before one that runs and is not ready."""
    crashed = [each for each in pod.all_statuses if has_just_crashed(context.snapshot, pod, each, context.thresholds)]
    unready = [each for each in pod.all_statuses if each.state.running and not each.ready]
    return next((status.name for status in (*crashed, *unready)), "")


def _stuck_terminating(snapshot: Snapshot, pod: Pod) -> Symptom:
    overdue, node = seconds_since(snapshot, pod.deleted) or 0, snapshot.index(Node).get(pod.node_name)
    cause = f"; its node {node.name} is not ready" if node and node.ready is False else ""
    message = f"its grace period ended {duration(overdue)} ago{cause}"
    return Symptom(Failure.POD_STUCK_TERMINATING, pod, message, {"seconds": overdue}, since=pod.deleted)
