"""The scheduler's verdict as the cluster recorded it."""

import re
from collections import defaultdict

from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.scheduling.filters.gates import GATED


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


def differs(schedulable: bool | None, message: str, recorded: str | None) -> bool | None:
    """Older schedulers name each taint, and all append what preemption found."""
    if schedulable is None or recorded is None:
        return None
    if schedulable or GATED in (message, recorded):
        return message != recorded
    return _reason_counts(message) != _reason_counts(recorded)


def _reason_counts(message: str) -> dict[str, int]:
    head, _, rest = re.sub(r"taint \{[^}]*\}(, that the pod didn't tolerate)?", "taint(s)", message).partition(": ")
    counts = defaultdict(int, {head: 1})
    for entry in re.split(r"\.(?: |$)", rest)[0].split(", "):
        count, _, reason = entry.partition(" ")
        if count.isascii() and count.isdigit() and len(count) < 9:
            counts["taints" if "taint" in reason else reason] += int(count)
        else:
            counts[entry] = 1
    return counts
