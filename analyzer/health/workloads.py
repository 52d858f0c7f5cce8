"""Whether a workload runs what it wants."""

from collections.abc import Iterator

from analyzer.context import Context
from analyzer.health.creation import create_failure, refused_elsewhere
from analyzer.health.jobs import job_health
from analyzer.health.nodes import comes_or_goes
from analyzer.health.standby import is_standby
from analyzer.health.starting import SCHEDULING_SECONDS, is_starting
from analyzer.health.symptoms import Failure, Observations, State, Symptom, is_recent, lasting, seconds_since
from analyzer.masking.text import quoted
from analyzer.model.base import Condition
from analyzer.model.errors import Severity
from analyzer.model.node import Node
from analyzer.model.object_events import events_of
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted
from analyzer.model.workload import Workload
from analyzer.relations.addresses import address_faults
from analyzer.relations.owners import (
    BATCH_KINDS,
    children,
    pods_of,
    top_owner,
)

_DAY = 86_400


def workload_health(context: Context, workload: Workload) -> Observations:
    snapshot = context.snapshot
    if top_owner(snapshot, workload) is not workload:
        return
    without_pods = _without_pods(context, workload)
    if without_pods:
        yield without_pods
    if workload.kind in BATCH_KINDS:
        yield from job_health(context, workload)
        return
    if workload.deleted:
        return
    ready = ready_replicas(snapshot, workload)
    if ready is not None:
        yield State.HEALTHY if ready >= workload.wanted else State.PROGRESSING
        if ready < workload.wanted and not without_pods and not is_settling(context, workload):
            yield _unavailable(snapshot, workload, ready)
    has_standby = any(is_standby(snapshot, pod) for pod in pods_of(snapshot, workload)) if _stall(workload) else False
    if workload.wanted and (stall := _stall(workload)) and not has_standby:
        since, words = stall.last_transition_time, stall.message or stall.reason
        message = f"its rollout has stalled{lasting(snapshot, since)}: {words}"
        yield Symptom(
            Failure.ROLLOUT_STALLED, workload, message, {"seconds": seconds_since(snapshot, since)}, since=since
        )
    if faults := address_faults(snapshot).get(workload.ref):
        # A workload that has run well for a day does not need that address.
        pods = [pod for pod in pods_of(snapshot, workload) if pod.live]
        is_leftover = bool(pods) and all(pod.ready and not is_recent(snapshot, pod.created, _DAY) for pod in pods)
        yield Symptom(Failure.ADDRESS_UNKNOWN, workload, "; ".join(faults), is_current=not is_leftover)


def uncollected_workload_symptoms(snapshot: Snapshot) -> Iterator[Symptom]:
    for ref, failure in refused_elsewhere(snapshot).items():
        workload = snapshot.workload(ref)
        has_pods = any(pod.ready for pod in snapshot.pods_by_workload.get(ref, ())) or (
            workload and workload.ready_replicas
        )
        message, severity = f"cannot create pods: {quoted(failure.text)}", Severity.WARNING if has_pods else None
        yield Symptom(Failure.WITHOUT_PODS, ref, message, {}, severity, words=failure.text, since=failure.since)


def _without_pods(context: Context, workload: Workload) -> Symptom | None:
    wanted, has = workload.wanted, workload.status_replicas or 0
    failure = create_failure(context.snapshot, workload)
    if failure is None:
        is_counted = not workload.pasted or workload.status_replicas is not None
        is_empty = (
            wanted
            and is_counted
            and not has
            and workload.ready_replicas == 0
            and not pods_of(context.snapshot, workload)
        )
        if not is_empty or workload.deleted or is_settling(context, workload):
            return None
    state = f"has {has} of {counted(wanted, 'pod')}" if has < wanted else "cannot create the pods of its rollout"
    numbers, severity = {"missing": max(0, wanted - has), "replicas": wanted}, Severity.WARNING if has else None
    if workload.kind in BATCH_KINDS:
        state, numbers, severity = "cannot run", {}, Severity.WARNING
    words, since = (failure.text, failure.since) if failure else ("", None)
    message = f"{state}: {quoted(words)}".removesuffix(": ")
    return Symptom(Failure.WITHOUT_PODS, workload, message, numbers, severity, words=words, since=since)


def _unavailable(snapshot: Snapshot, workload: Workload, ready: int) -> Symptom:
    available = workload.condition("Available")
    since = available.last_transition_time if available and available.status == "False" else None
    message = f"has {ready} of {counted(workload.wanted, 'replica')} ready"
    if since:
        message += f", and is not available{lasting(snapshot, since)}"
    numbers = {"missing": workload.wanted - ready, "replicas": workload.wanted}
    return Symptom(Failure.UNAVAILABLE, workload, message, numbers, Severity.WARNING if ready else None, since=since)


def ready_replicas(snapshot: Snapshot, workload: Workload) -> int | None:
    """By its status, which a bundle may have collected a moment before or after its pods. None if neither tells."""
    if workload.ready_replicas is not None and workload.ready_replicas >= workload.wanted:
        return workload.ready_replicas
    pods = pods_of(snapshot, workload)
    ready = sum(pod.live and (pod.ready or is_standby(snapshot, pod)) for pod in pods)
    if workload.ready_replicas is not None:
        return max(ready, workload.ready_replicas)
    is_failing = any(pod.phase and pod.live and not pod.ready for pod in pods)
    return ready if is_failing and snapshot.coverage[Pod.KIND].covers(workload.namespace) else None


def is_settling(context: Context, workload: Workload) -> bool:
    """Whether all that it lacks is on its way, as in a rollout or after a scale-up."""
    snapshot, patience = context.snapshot, context.thresholds.not_ready_seconds
    if create_failure(snapshot, workload) or _stall(workload):
        return False
    pods = [pod for pod in pods_of(snapshot, workload) if not pod.finished]
    unready = [pod for pod in pods if pod.live and not pod.ready]
    if unready:
        return all(pod.constraints.gates or _is_on_its_way(context, pod) for pod in unready)
    if any(pod.deleted and (snapshot.seconds_since(pod.deleted) or 0) <= SCHEDULING_SECONDS for pod in pods):
        return True
    has_pods = snapshot.coverage[Pod.KIND].covers(workload.namespace)
    changes = [workload.created, *(each.created for each in children(snapshot).get(workload.ref, ()))]
    changes += [event.last_seen for event in events_of(snapshot, workload, "ScalingReplicaSet", "SuccessfulCreate")]
    changes += [condition.last_transition_time for condition in workload.conditions if not has_pods]
    ages = [seconds for seconds in map(snapshot.seconds_since, changes) if seconds is not None]
    return bool(ages) and min(ages) <= (SCHEDULING_SECONDS // 2 if has_pods else patience)


def _is_on_its_way(context: Context, pod: Pod) -> bool:
    node = context.snapshot.index(Node).get(pod.node_name)
    return bool(node and comes_or_goes(context.snapshot, node)) or is_starting(context, pod)


def _stall(workload: Workload) -> Condition | None:
    condition = workload.condition("Progressing")
    return (
        condition
        if condition and condition.status == "False" and condition.reason == "ProgressDeadlineExceeded"
        else None
    )
