"""Whether the parts of a snapshot show one moment."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice

from analyzer.loading.assembly.capture import Capture, Moment
from analyzer.model.errors import Problem, ProblemCode, Severity
from analyzer.model.pod import Pod
from analyzer.model.words import duration, timestamp

_SAME_TIME_SECONDS = 3600
_SAME_PODS_SECONDS = 600
"""Heartbeats tell the time to within five minutes."""
_MOST_COMPARED = 200


def two_moments(captures: Sequence[Capture]) -> Problem | None:
    """The first sign that the same pods were collected twice. Those that were replaced meanwhile count double."""
    for earlier, later in islice(_overlapping(captures), _MOST_COMPARED):
        if earlier.time and later.time and later.time < earlier.time:
            earlier, later = later, earlier
        sign = _sign_of_two_moments(earlier, later)
        if sign and not _completes(earlier, later):
            message = f"{_both(earlier.label, later.label)} hold the same pods at different times: {sign}"
            message += ". `history` and `diff` keep snapshots apart"
            return Problem(severity=Severity.WARNING, file=earlier.label, message=message, code=ProblemCode.TWO_MOMENTS)
    return None


def far_apart(captures: Sequence[Capture]) -> Problem | None:
    """Parts that complete each other, but were not taken together."""
    clocks = [Moment(each.clock, each.label) for each in captures if each.clock] if len(captures) > 1 else []
    if not clocks:
        return None
    first, last = min(clocks), max(Moment(each.time, each.label) for each in captures if each.time)
    if (last.time - first.time).total_seconds() <= _SAME_TIME_SECONDS:
        return None
    message = f"{_both(first.source, last.source)} were captured at different times: {_apart(first.time, last.time)}"
    return Problem(severity=Severity.WARNING, file=first.source, message=message)


def _overlapping(captures: Sequence[Capture]) -> Iterator[tuple[Capture, Capture]]:
    """Pairs that both hold pods, and have a pod or a node in common."""
    if len(captures) < 2:
        return
    first_with: dict[str, int] = {}
    for position, capture in enumerate(captures):
        if capture.pods:
            holders = {first_with.setdefault(path, position) for path in (*capture.pods, *capture.nodes)}
            for holder in sorted(holders - {position}):
                yield captures[holder], capture


def _sign_of_two_moments(earlier: Capture, later: Capture) -> str | None:
    if _namespaces(earlier).isdisjoint(_namespaces(later)):
        return None
    if earlier.clock and later.clock and (later.clock - earlier.clock).total_seconds() > _SAME_PODS_SECONDS:
        return _apart(earlier.clock, later.clock)
    copies = [(pod, later.pods[path]) for path, pod in earlier.pods.items() if path in later.pods]
    for old, new in copies:
        if _has_changed(old, new):
            return f"{old.ref} is not the same in both"
    rewritten = any(_was_rewritten(old, new) for old, new in copies)
    if rewritten and earlier.time and later.time and (later.time - earlier.time).total_seconds() > _SAME_TIME_SECONDS:
        return _apart(earlier.time, later.time)
    # Both asked for nodes too, or what they share was written to: they are not two selections from one moment.
    if rewritten or (earlier.nodes and later.nodes and earlier.time != later.time):
        gone = _only_in(earlier, later)
        if gone and _only_in(later, earlier):
            return f"{gone[0].ref} is in only one of them"
    return None


def _was_rewritten(old: Pod, new: Pod) -> bool:
    return bool(old.resource_version and new.resource_version) and old.resource_version != new.resource_version


def _has_changed(old: Pod, new: Pod) -> bool:
    if not (old.phase and new.phase) or "***" in old.name:  # a manifest is of no moment
        return False
    if bool(old.resource_version) != bool(new.resource_version):  # a kubelet's own list has other uids for static pods
        return False
    if old.uid and new.uid and old.uid != new.uid:
        return True
    return _was_rewritten(old, new) and (old.phase, old.ready, old.statuses) != (new.phase, new.ready, new.statuses)


def _completes(earlier: Capture, later: Capture) -> bool:
    """A dump may be added to a bundle that lacks some pods, or whose pods are all still there."""
    if bool(earlier.layout) == bool(later.layout):
        return False
    bundle = earlier if earlier.layout else later
    namespaces = _namespaces(bundle)
    lacks_pods = bool(bundle.layout and bundle.layout.partial) or "kube-system" not in namespaces
    if lacks_pods:
        return True
    return bundle is earlier and (namespaces < _namespaces(later) or not _only_in(earlier, later))


def _only_in(one: Capture, other: Capture) -> list[Pod]:
    namespaces = _namespaces(other)
    return [pod for path, pod in one.pods.items() if pod.namespace in namespaces and path not in other.pods]


def _namespaces(capture: Capture) -> set[str]:
    return {pod.namespace for pod in capture.pods.values()}


def _both(this: str, other: str) -> str:
    return "parts of it" if this == other else f"this and {other}"


def _apart(first: datetime, last: datetime) -> str:
    return f"{timestamp(first)} against {timestamp(last)}, {duration((last - first).total_seconds())} apart"
