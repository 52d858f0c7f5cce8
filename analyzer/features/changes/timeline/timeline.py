"""What happened, in one order, with repeats folded."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain

from msgspec import structs

from analyzer.features.changes.timeline.moments import EntrySource, Moment, logged_moments, moments
from analyzer.masking.results import masks_its_result
from analyzer.model.base import Ref, Value
from analyzer.model.caveats import uncollected_caveats
from analyzer.model.kinds import KINDS, find_kind
from analyzer.model.result import Result, summarize
from analyzer.model.scope import make_scope
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import in_utc

BURST_SECONDS = 600
"""Repeats that follow each other within this time are one entry."""
_VARYING = re.compile(r"\d+")
_SCALINGS = {"ScalingReplicaSet", "SuccessfulRescale", "Rescaled"}
# OpenShift's operators record these.
_CONFIG_UPDATES = {"ConfigMapUpdated", "SecretUpdated", "DeploymentUpdated", "DaemonSetUpdated"}
_NODE_CHANGES = {
    "NodeCreated",
    "NodeNotReady",
    "NodeReady",
    "NodeNotSchedulable",
    "NodeSchedulable",
    "Rebooted",
    "RemovingNode",
    "DeletingNode",
    "ScaleDown",
    "DisruptionTerminating",
}
_ANY_OTHER = "*"
_STAGES = (
    "SuccessfulRescale Rescaled",
    "TooManyReplicas",
    "Rollout",
    "ScalingReplicaSet",
    "NodeNotReady",
    "TaintManagerEviction Preempted Evicted PreemptionByScheduler DeletionByTaintManager EvictionByEvictionAPI",
    "SuccessfulDelete",
    "PodDeleted",
    "SuccessfulCreate FailedCreate",
    "PodCreated",
    "FailedScheduling Unschedulable",
    "Scheduled",
    "SuccessfulAttachVolume FailedAttachVolume",
    "FailedMount",
    "AddedInterface FailedCreatePodSandBox",
    "Pulling",
    "Pulled",
    "Created",
    "Started",
    "Failed ProbeError Unhealthy",
    "Killing",
    "Error OOMKilled Completed",
    "BackOff",
    _ANY_OTHER,
)
"""Reasons in the order in which one leads to the next. Kubernetes' times are whole seconds, so many are equal."""
_STAGE_OF = {reason: stage for stage, reasons in enumerate(_STAGES) for reason in reasons.split()}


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
    earlier: int = 0
    """Further repeats of what began before `since`. Events date only their first and their last."""

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace or "", self.name)


class Timeline(Result, frozen=True, kw_only=True):
    entries: list[Entry]
    """The oldest first."""


@masks_its_result
def timeline(
    snapshot: Snapshot,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    namespaces: Sequence[str] = (),
    objects: Sequence[str] = (),
    warnings_only: bool = False,
    logs: bool = True,
) -> Timeline:
    """Order events, condition changes, terminations, creations, deletions, rescales, config changes and alerts.

    `objects` are `KIND/NAME` or `NAME`; a workload brings its pods along. With `logs=False`, the faults that the
    nodes' own logs tell of are left out.
    """
    scope, wanted = make_scope(namespaces, ""), [_parse_object(written) for written in objects]
    chosen = (
        _within(moment, since, until)
        for moment in chain(moments(snapshot), logged_moments(snapshot) if logs else ())
        if (moment.warning or not warnings_only)
        and (since is None or moment.end >= since)
        and (until is None or moment.time <= until)
        and (not scope.namespaces or moment.subject.namespace in scope.namespaces)
        and (not wanted or any(_is_about(moment, kind, name) for kind, name in wanted))
    )
    caveats = []
    if not snapshot.events:
        caveats.append("No events are in the snapshot: this timeline comes from the objects' own timestamps.")
    else:
        caveats += uncollected_caveats(snapshot, KINDS["Event"], scope.namespaces, "all that happened")
    if not snapshot.coverage["Pod"].covers(""):
        caveats.append("Not every pod was collected, so some of what happened is missing.")
    entries = _fold(chosen, _Causes(snapshot))
    return Timeline(snapshot=summarize(snapshot), problems=list(snapshot.problems), caveats=caveats, entries=entries)


@masks_its_result
def warnings_and_changes(snapshot: Snapshot, until: datetime, namespaces: Sequence[str], logs: bool) -> list[Entry]:
    """Without the routine, which on a large cluster is an entry for every pod."""
    chosen = (
        moment
        for moment in chain(moments(snapshot), logged_moments(snapshot) if logs else ())
        if (moment.warning or is_change(moment))
        and moment.time <= until
        and (not namespaces or moment.subject.namespace in namespaces)
    )
    return _fold(chosen, _Causes(snapshot))


def is_change(entry: Entry | Moment) -> bool:
    """A rollout, a scaling, or a change to a node or to configuration."""
    if entry.source in ("workload", "config", "node"):
        return True
    return entry.reason in _SCALINGS or entry.reason in _CONFIG_UPDATES or entry.reason in _NODE_CHANGES


def _within(moment: Moment, since: datetime | None, until: datetime | None) -> Moment:
    """Of a repeat that began before `since`, only the last is known to have happened since."""
    if since is None or moment.time >= since:
        return moment
    goes_on = until is not None and moment.end > until
    time = since if goes_on else moment.end
    return structs.replace(moment, time=time, last_time=time, count=1, earlier=moment.count - 1)


def _parse_object(written: str) -> tuple[str, str]:
    word, _, name = written.rpartition("/")
    return (kind.kind if (kind := find_kind(word)) else word).lower(), name


def _is_about(moment: Moment, kind: str, name: str) -> bool:
    refs = (moment.subject, moment.owner)
    return any(ref.name == name and kind in ("", ref.kind.lower(), ref.namespace) for ref in refs)


class _Causes:
    """When something happened that may explain what follows it. No entry is folded across such a time."""

    def __init__(self, snapshot: Snapshot) -> None:
        targets = {hpa.ref: hpa.target for hpa in snapshot.hpas}
        times: dict[Ref, set[datetime]] = defaultdict(set)
        for moment in moments(snapshot):
            owner = moment.owner
            if moment.source == "config":
                owner = Ref("Namespace", "", owner.namespace)
            is_node_trouble = owner.kind == "Node" and moment.warning
            if (is_change(moment) or is_node_trouble) and moment.reason != "NodeCreated":
                # The end of a node's repeated warning is nothing new.
                dated = (moment.time, moment.end) if is_change(moment) else (moment.time,)
                times[targets.get(owner, owner)].update(time.replace(microsecond=0) for time in dated)
        self._times = {ref: sorted(each) for ref, each in times.items()}

    def between(self, moment: Moment, start: datetime, end: datetime) -> bool:
        """Whether its workload, its node or its namespace's configuration changed after `start`, up to `end`."""
        for ref in (moment.owner, Ref("Node", "", moment.node), Ref("Namespace", "", moment.owner.namespace)):
            times = self._times.get(ref)
            if times and bisect_right(times, start) < bisect_right(times, end):
                return True
        return False


def _fold(chosen: Iterable[Moment], causes: _Causes) -> list[Entry]:
    alike: dict[tuple[Ref, str, str, str], list[Moment]] = defaultdict(list)
    for moment in chosen:
        # Events of replicas differ in names and numbers; those of one object are kept apart by their words.
        varies = moment.source == "event" and moment.subject.kind == "Pod" and moment.subject != moment.owner
        words = _VARYING.sub("", moment.message.replace(moment.subject.name, "")) if varies else moment.message
        routine = moment.source == "log" or (varies and not moment.warning)
        alike[moment.owner, moment.source, moment.reason, "" if routine else words] += _split(moment, causes)
    bursts = [burst for same in alike.values() for burst in _bursts(same, causes)]
    return [_entry(burst) for burst in sorted(bursts, key=lambda burst: _position(burst[0]))]


def _split(moment: Moment, causes: _Causes) -> list[Moment]:
    """The last of a repeated event stands apart if it is a change, or follows one that the first did not."""
    if moment.count < 2 or moment.end == moment.time:
        return [moment]
    if not is_change(moment) and not causes.between(moment, moment.time, moment.end):
        return [moment]
    first = structs.replace(moment, count=moment.count - 1, last_time=moment.time if moment.count == 2 else moment.end)
    return [first, structs.replace(moment, time=moment.end, count=1)]


def _bursts(alike: list[Moment], causes: _Causes) -> Iterator[list[Moment]]:
    alike.sort(key=lambda moment: moment.time)
    burst, end = [alike[0]], alike[0].end
    for moment in alike[1:]:
        start = burst[0].time
        is_apart = (moment.time - end).total_seconds() > BURST_SECONDS
        if is_apart or (is_change(moment) and moment.time > start) or causes.between(moment, start, moment.time):
            yield burst
            burst, end = [], moment.end
        burst.append(moment)
        end = max(end, moment.end)
    yield burst


def _position(moment: Moment) -> tuple[datetime, int, int, int]:
    """Within one second: configuration, then nodes, then the life of a pod."""
    second = moment.time.replace(microsecond=0)
    if moment.source == "config" or moment.reason in _CONFIG_UPDATES:
        return second, 0, 0, moment.version
    if moment.owner.kind == "Node":
        # It joins, something goes wrong, a condition turns, and an event reports that.
        steps = (moment.reason == "NodeCreated", moment.source == "event" and moment.warning, moment.source == "node")
        return second, 1, (*steps, True).index(True), moment.version
    reason = "Error" if moment.source == "container" else moment.reason
    return second, 2, _STAGE_OF.get(reason, _STAGE_OF[_ANY_OTHER]), moment.version


def _entry(burst: list[Moment]) -> Entry:
    first, latest = burst[0], max(burst, key=lambda moment: moment.end)
    return Entry(
        time=in_utc(first.time),
        last_time=in_utc(latest.end),
        count=sum(moment.count for moment in burst),
        warning=first.warning,
        source=first.source,
        kind=first.owner.kind,
        namespace=first.owner.namespace or None,
        name=first.owner.name,
        objects=list(dict.fromkeys(moment.subject.name for moment in burst)),
        reason=first.reason,
        message=latest.message,
        earlier=sum(moment.earlier for moment in burst),
    )
