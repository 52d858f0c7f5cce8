"""Tell a pod that fails from one that is still starting."""

from analyzer.context import Context
from analyzer.health.containers import container_failure
from analyzer.health.nodes import is_on_lost_node
from analyzer.health.probes import probe_failures, probe_kills
from analyzer.health.symptoms import is_recent
from analyzer.kubernetes.scheduling.recorded import recorded_verdict
from analyzer.model.event import Event
from analyzer.model.object_events import events_of, occurrences
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot

SANDBOX_EVENTS = ("FailedCreatePodSandBox", "NetworkNotReady")
VOLUME_EVENTS = ("FailedMount", "FailedAttachVolume", "FailedMapVolume")
SCHEDULING_SECONDS = 60
"""A scheduler that runs gives its verdict on a pod well within this time."""
_REPEATED = 3
_SLOW_START_FAILURES = 12
_DETACH_SECONDS = 120
_SCALE_UP_SECONDS = 600


def is_starting(context: Context, pod: Pod) -> bool:
    """It is not ready yet, but is young, and nothing shows that it will not be."""
    snapshot = context.snapshot
    seconds = snapshot.seconds_since(pod.created)
    if not pod.node_name and waits_by_design(snapshot, pod):
        return True
    if seconds is None or seconds > context.thresholds.not_ready_seconds:
        return False
    if not pod.node_name:
        return seconds <= SCHEDULING_SECONDS and not recorded_verdict(snapshot, pod)
    if any(container_failure(snapshot, pod, status, context.thresholds) for status in pod.all_statuses):
        return False
    return not is_on_lost_node(snapshot, pod) and failure_event(context, pod) is None


def waits_by_design(snapshot: Snapshot, pod: Pod) -> bool:
    """A node is on its way for it, or it is a placeholder, or it takes only the room that others leave."""
    if pod.constraints.priority < 0:
        siblings = snapshot.pods_by_workload[snapshot.workload_of(pod)]
        is_filler = any(each.ready and each.owner == pod.owner for each in siblings)
        if is_filler or all("pause" in each.image for each in pod.resources.containers):
            return True
    is_expected = events_of(snapshot, pod, "TriggeredScaleUp", "Nominated") and not events_of(
        snapshot, pod, "FailedScaleUp"
    )
    return bool(is_expected) and is_recent(snapshot, pod.created, _SCALE_UP_SECONDS)


def failure_event(context: Context, pod: Pod) -> Event | None:
    """Finds an event that a sound pod does not get while it starts."""
    snapshot = context.snapshot
    for reason in (*SANDBOX_EVENTS, *VOLUME_EVENTS) if is_being_set_up(pod) else ():
        events = events_of(snapshot, pod, reason)
        # A volume takes a moment to leave the node that had it before.
        is_overdue = reason == "FailedAttachVolume" and not is_recent(snapshot, pod.created, _DETACH_SECONDS)
        if events and (occurrences(events) >= _REPEATED or is_overdue):
            return events[0]
    for status in (status for status in pod.statuses if pod.phase != "Pending" and not status.ready):
        if occurrences(kills := probe_kills(snapshot, pod, status.name)) >= 2:
            return kills[0]
        failures = probe_failures(snapshot, pod, "readiness", status.name)
        if failures and failures.count >= _REPEATED:
            # A general signature is what a probe also meets while a sound program starts.
            meaning = context.packs.meaning(failures.events[0].message, "probe")
            is_odd = failures.asks_undeclared_port or not (meaning and meaning.signature.general)
            if is_odd or failures.count >= _SLOW_START_FAILURES:
                return failures.events[0]
    return None


def is_being_set_up(pod: Pod) -> bool:
    """None of its containers has run, so its volumes or its sandbox may still be missing."""
    return pod.phase == "Pending" and not any(each.state.running or each.last_end for each in pod.all_statuses)


def is_overlooked(snapshot: Snapshot, pod: Pod) -> bool:
    """The API server took it long enough ago, and no scheduler has looked at it."""
    if pod.node_name or pod.phase != "Pending" or pod.constraints.gates or pod.deleted or pod.pasted:
        return False
    return not is_recent(snapshot, pod.created, SCHEDULING_SECONDS) and not recorded_verdict(snapshot, pod)
