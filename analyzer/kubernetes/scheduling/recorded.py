"""The scheduler's verdict as the cluster recorded it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analyzer.kubernetes.scheduling.filters.claims import IN_USE
from analyzer.kubernetes.scheduling.filters.declared_features import LACKS_FEATURES
from analyzer.kubernetes.scheduling.filters.gates import GATED
from analyzer.kubernetes.scheduling.filters.volume_limits import TOO_MANY_VOLUMES, knows_volume_limits
from analyzer.kubernetes.scheduling.node_set import NodeSet, union
from analyzer.kubernetes.scheduling.refusal import Reporting
from analyzer.kubernetes.scheduling.verdict import Verdict
from analyzer.model.base import Pasted
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot

_TAINT = re.compile(r"taint \{[^}]*\}(, that the pod didn't tolerate)?")
_NODE_COUNT = re.compile(r"0/([0-9]{1,8}) ")
_RULED_OUT = "node(s) didn't satisfy plugin(s)"
_ANY_AFFINITY = "node(s) didn't match pod affinity/anti-affinity"
"""Old schedulers give this beside the exact reason."""
_FAR_VOLUME = "node(s) didn't match PersistentVolume's node affinity"
_REWORDED = {
    "node(s) had volume node affinity conflict": _FAR_VOLUME,
    "node(s) didn't match node selector": "node(s) didn't match Pod's node affinity/selector",
    "node(s) didn't match Pod's node affinity": "node(s) didn't match Pod's node affinity/selector",
    "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode": IN_USE,
    "Insufficient pods": "Too many pods",
}
# The reasons that the filters evaluate: those that depend on other pods, and those that do not.
_OF_PODS = re.compile(
    r"Insufficient [^ ]+$|Too many pods|.*ReadWriteOncePod|node\(s\) didn't (have free ports|satisfy existing pods"
    r"|match pod (affinity|anti-affinity|topology spread constraints$))"
)
_OF_NODES_AND_VOLUMES = re.compile(
    r"node\(s\) (were unschedulable|had untolerated taint|had no available volume zone|didn't find available persistent"
    r"|didn't match (Pod's node affinity|PersistentVolume's node affinity|pod topology spread))"
    r'|persistentvolume(claim)? "|pod has unbound immediate|waiting for ephemeral volume|pod affinity terms conflict'
)


class Tally(NamedTuple):
    """A scheduler's message, apart from its wording."""

    head: str
    counts: Mapping[str, int]


def recorded_verdict(snapshot: Snapshot, pod: Pod) -> str | None:
    condition = pod.condition("PodScheduled")
    if condition and condition.status == "False" and (condition.message or condition.reason):
        return condition.message or condition.reason
    events = [
        event
        for event in snapshot.events_by_subject.get(pod.ref, ())
        if event.reason == "FailedScheduling" and event.subject.uid in ("", pod.uid)
    ]
    return min(events, key=lambda event: snapshot.seconds_since(event.last_seen) or 0).message if events else None


def lack_of_text(snapshot: Snapshot, pod: Pod) -> str | None:
    """Why the filters cannot be run for a pod or on nodes that were read from text."""
    if not (pod.pasted or (snapshot.nodes and snapshot.nodes[0].pasted)):
        return None
    if Pasted.FRAGMENT in (pod.pasted, *(node.pasted for node in snapshot.nodes)):
        return "the text does not describe the pod and every node"
    counted = _NODE_COUNT.match(recorded_verdict(snapshot, pod) or "")
    has_all = snapshot.has_all("Node") or (counted is not None and int(counted[1]) == len(snapshot.nodes))
    return None if has_all else "the text may not show every node"


def tallies(verdict: Verdict) -> list[Tally]:
    """The verdict as the schedulers of different versions count it."""
    found = [_tally(verdict.message)]
    if any(refusal.reporting is Reporting.ALONE for refusal in verdict.refusals):
        return found
    every = (1 << verdict.node_count) - 1
    named = every & ~union(refusal.nodes for refusal in verdict.refusals if refusal.reason.startswith(_RULED_OUT))
    near_volumes = named & ~union(refusal.nodes for refusal in verdict.refusals if refusal.reason == _FAR_VOLUME)
    # Older ones leave out the nodes that a name or a local volume rules out, and 1.24 counts every failing filter.
    for nodes, every_filter in ((named, False), (near_volumes, False), (named, True)):
        by_reason: dict[str, NodeSet] = defaultdict(int)
        for refusal, first in zip(verdict.refusals, verdict.first_nodes, strict=True):
            by_reason[_current_words(refusal.reason)] |= nodes & (refusal.nodes if every_filter else first)
        counts = {reason: refused.bit_count() for reason, refused in by_reason.items() if refused}
        found.append(Tally(found[0].head, counts))
    return found


def differs(schedulable: bool | None, message: str, computed: Sequence[Tally], recorded: str | None) -> bool | None:
    if schedulable is None or recorded is None:
        return None
    if schedulable or GATED in (message, recorded):
        return message != recorded
    return _tally(recorded) not in computed


def unexplained_refusal(snapshot: Snapshot, pod: Pod) -> str | None:
    """Why the refusal that the cluster recorded may still hold, even if the filters find a node for the pod."""
    recorded = recorded_verdict(snapshot, pod)
    if recorded is None or recorded in (GATED, "SchedulingGated", "no nodes available to schedule pods"):
        return None
    reasons = list(_tally(recorded).counts) or [recorded]
    for reason in reasons:
        is_evaluated = bool(_OF_PODS.match(reason) or _OF_NODES_AND_VOLUMES.match(reason))
        if reason == LACKS_FEATURES:
            is_evaluated = bool(pod.constraints.features)
        elif reason == TOO_MANY_VOLUMES:
            is_evaluated = knows_volume_limits(snapshot)
        if not is_evaluated:
            return f"the cluster recorded a refusal that is not evaluated: {reason.removesuffix('.')}"
    if snapshot.coverage[Pod.KIND].partial and (reason := next(filter(_OF_PODS.match, reasons), "")):
        return f"the cluster recorded a refusal that pods which were not collected may explain: {reason}"
    return None


def _tally(message: str) -> Tally:
    """Older schedulers name each taint, and all append what preemption found."""
    head, _, rest = _TAINT.sub("taint(s)", message).partition(": ")
    if not head.endswith("nodes are available"):
        return Tally(head, {})
    first_sentence = re.split(r"\.+(?: |$)", rest)[0]
    counts: dict[str, int] = defaultdict(int)
    for entry in first_sentence.split(", "):
        count, _, reason = entry.partition(" ")
        if not (count.isascii() and count.isdigit() and len(count) < 9):
            # A verdict on the whole pod, which 1.24 counts once for each node.
            total = _NODE_COUNT.match(head)
            count, reason = total[1] if total else "0", entry
        if reason and not reason.startswith((_RULED_OUT, _ANY_AFFINITY)):
            counts[_current_words(reason)] += int(count)
    return Tally(head, dict(counts))


def _current_words(reason: str) -> str:
    return "node(s) had untolerated taint(s)" if "taint" in reason.partition('"')[0] else _REWORDED.get(reason, reason)
