"""Everything in a snapshot that carries a time, in one order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal

from analyzer.analysis.masking import event_text
from analyzer.analysis.result import Result, summarize
from analyzer.analysis.symptoms import ending
from analyzer.model.base import Ref, Value
from analyzer.model.hpa import Hpa
from analyzer.model.kinds import find_kind
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.scope import make_scope
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import in_utc

EntrySource = Literal["event", "node", "pod", "container", "hpa", "workload"]
_BURST_SECONDS = 600
"""Repeats that follow each other within this time are one entry."""
_VARYING = re.compile(r"\d+")


class Entry(Value, frozen=True, kw_only=True):
    time: datetime
    last_time: datetime
    count: int
    warning: bool
    source: EntrySource
    kind: str
    namespace: str | None
    name: str
    """The workload, where the entry is about its pods."""
    objects: list[str]
    reason: str
    message: str


class Timeline(Result, frozen=True, kw_only=True):
    entries: list[Entry]
    """The oldest first."""


class _Moment(Value, frozen=True):
    time: datetime
    source: EntrySource
    subject: Ref
    owner: Ref
    reason: str
    message: str
    warning: bool = False
    last_time: datetime | None = None
    count: int = 1


def timeline(
    snapshot: Snapshot,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    namespaces: Sequence[str] = (),
    objects: Sequence[str] = (),
    warnings_only: bool = False,
) -> Timeline:
    """Order events, condition changes, terminations, creations, deletions and rescales.

    `objects` are `KIND/NAME` or `NAME`; a workload brings its pods along.
    """
    scope, wanted = make_scope(namespaces, ""), [_parse_object(written) for written in objects]
    moments = (
        moment
        for moment in _moments(snapshot)
        if (moment.warning or not warnings_only)
        and (since is None or (moment.last_time or moment.time) >= since)
        and (until is None or moment.time <= until)
        and (not scope.namespaces or moment.subject.namespace in scope.namespaces)
        and (not wanted or any(_is_about(moment, kind, name) for kind, name in wanted))
    )
    caveats = []
    if not snapshot.events:
        caveats.append("No events are in the snapshot: this is what the objects themselves remember.")
    if not snapshot.coverage["Pod"].covers(""):
        caveats.append("Not every pod was collected, so some of what happened is missing.")
    return Timeline(
        snapshot=summarize(snapshot), problems=list(snapshot.problems), caveats=caveats, entries=_fold(moments)
    )


def _parse_object(written: str) -> tuple[str, str]:
    word, _, name = written.rpartition("/")
    return (kind.kind if (kind := find_kind(word)) else word).lower(), name


def _is_about(moment: _Moment, kind: str, name: str) -> bool:
    refs = (moment.subject, moment.owner)
    return any(ref.name == name and kind in ("", ref.kind.lower(), ref.namespace) for ref in refs)


def _moments(snapshot: Snapshot) -> Iterator[_Moment]:
    for node in snapshot.nodes:
        yield from _of_node(node)
    for pod in snapshot.pods:
        yield from _of_pod(pod, snapshot.workload_of(pod))
    for hpa in snapshot.hpas:
        yield from _of_hpa(snapshot, hpa)
    for workload in snapshot.workloads:
        if workload.kind == "ReplicaSet" and workload.created and workload.owner and workload.template:
            owner = Ref(workload.owner.kind, workload.namespace, workload.owner.name)
            message = f"new revision {workload.name}: {_images(workload.template)}"
            yield _Moment(workload.created, "workload", workload.ref, owner, "Rollout", message)
    yield from _of_events(snapshot)


def _of_node(node: Node) -> Iterator[_Moment]:
    if node.created:
        yield _Moment(node.created, "node", node.ref, node.ref, "NodeCreated", "joined the cluster")
    for condition in node.conditions:
        time = condition.last_transition_time
        is_bad = condition.status != ("True" if condition.type == "Ready" else "False")
        # A new node sets all its conditions, which tells nothing more than that it joined.
        is_routine = time and node.created and not is_bad and (time - node.created).total_seconds() < _BURST_SECONDS
        # When a kubelet falls silent, all its conditions turn Unknown with Ready.
        is_echo = condition.status == "Unknown" and condition.type != "Ready" and node.ready is False
        if time and not is_routine and not is_echo:
            message = ": ".join(filter(None, (condition.reason, condition.message)))
            yield _Moment(time, "node", node.ref, node.ref, f"{condition.type}={condition.status}", message, is_bad)


def _of_pod(pod: Pod, owner: Ref) -> Iterator[_Moment]:
    ref = pod.ref
    if pod.created:
        yield _Moment(pod.created, "pod", ref, owner, "PodCreated", _images(pod))
    if pod.deleted:
        # The timestamp is the end of the grace period, not the moment of the deletion.
        grace = timedelta(seconds=min(max(pod.grace_seconds or 0, 0), 10**7) if pod.deleted.year > 1 else 0)
        yield _Moment(pod.deleted - grace, "pod", ref, owner, "PodDeleted", "told to stop")
    for condition in pod.conditions:
        unschedulable = condition.type == "PodScheduled" and condition.reason == "Unschedulable"
        if condition.last_transition_time and (
            unschedulable or (condition.type == "DisruptionTarget" and condition.holds)
        ):
            reason = pod.reason or condition.reason
            yield _Moment(condition.last_transition_time, "pod", ref, owner, reason, condition.message, True)
    for status in pod.all_statuses:
        for end in (status.previous, status.state.terminated):
            if end and end.finished_at and end.finished_at.year > 1970 and (end.exit_code or status in pod.statuses):
                message = f"container {status.name} ended: {ending(pod, status.name, end)}"
                yield _Moment(
                    end.finished_at, "container", ref, owner, end.reason or "Ended", message, end.exit_code != 0
                )


def _of_hpa(snapshot: Snapshot, hpa: Hpa) -> Iterator[_Moment]:
    told = {e.last_seen for e in snapshot.events_by_subject.get(hpa.ref, ()) if e.reason == "SuccessfulRescale"}
    if hpa.last_scaled and hpa.last_scaled not in told:
        message = f"last rescaled {hpa.reference}; now wants {hpa.desired_replicas}"
        yield _Moment(hpa.last_scaled, "hpa", hpa.ref, hpa.ref, "Rescaled", message)
    for condition in hpa.conditions:
        is_bad = condition.reason == "TooManyReplicas" if condition.type == "ScalingLimited" else not condition.holds
        if is_bad and condition.last_transition_time:
            time, reason = condition.last_transition_time, condition.reason
            yield _Moment(time, "hpa", hpa.ref, hpa.ref, reason, condition.message, reason != "ScalingDisabled")


def _of_events(snapshot: Snapshot) -> Iterator[_Moment]:
    # The pod of an event may be gone, but its name still starts with that of its controller.
    owners = {(ref.namespace, ref.name): ref for ref in snapshot.pods_by_workload if ref.kind != "Pod"}
    for event in snapshot.events:
        subject = event.subject.ref if event.subject.name else Ref("Namespace", event.namespace, event.namespace)
        owner, found = subject, snapshot.find(subject)
        if isinstance(found, Pod):
            owner = snapshot.workload_of(found)
        elif subject.kind in ("Pod", "ReplicaSet", "Job"):
            stems = (subject.name.rsplit("-", cuts)[0] for cuts in (1, 2))
            owner = next(filter(None, (owners.get((subject.namespace, stem)) for stem in stems)), subject)
        if event.first_seen:
            yield _Moment(
                event.first_seen,
                "event",
                subject,
                owner,
                event.reason,
                event_text(snapshot, event),
                event.type == "Warning",
                event.last_seen,
                event.occurrences,
            )


def _images(pod: Pod) -> str:
    return ", ".join([container.image or container.name for container in pod.resources.containers])


def _fold(moments: Iterable[_Moment]) -> list[Entry]:
    alike = defaultdict(list)
    for moment in moments:
        # Events of replicas differ in names and numbers; those of one object are kept apart by their words.
        varies = moment.source == "event" and moment.subject.kind == "Pod" and moment.subject != moment.owner
        words = _VARYING.sub("", moment.message.replace(moment.subject.name, "")) if varies else moment.message
        routine = varies and not moment.warning
        alike[moment.owner, moment.source, moment.reason, "" if routine else words].append(moment)
    entries = [_entry(burst) for same in alike.values() for burst in _bursts(same)]
    return sorted(entries, key=lambda entry: (entry.time, entry.source == "event", entry.warning))


def _bursts(moments: list[_Moment]) -> Iterator[list[_Moment]]:
    moments.sort(key=lambda moment: moment.time)
    burst, end = [moments[0]], moments[0].last_time or moments[0].time
    for moment in moments[1:]:
        if (moment.time - end).total_seconds() > _BURST_SECONDS:
            yield burst
            burst = []
        burst.append(moment)
        end = max(end, moment.last_time or moment.time)
    yield burst


def _entry(burst: list[_Moment]) -> Entry:
    first, latest = burst[0], max(burst, key=lambda moment: moment.last_time or moment.time)
    return Entry(
        time=in_utc(first.time),
        last_time=in_utc(latest.last_time or latest.time),
        count=sum(moment.count for moment in burst),
        warning=first.warning,
        source=first.source,
        kind=first.owner.kind,
        namespace=first.owner.namespace or None,
        name=first.owner.name,
        objects=list(dict.fromkeys(moment.subject.name for moment in burst)),
        reason=first.reason,
        message=latest.message,
    )
