"""Whether the parts of a snapshot come from one cluster."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from analyzer.loading.assembly.capture import Capture
from analyzer.model.base import Object, Ref
from analyzer.model.errors import Problem, ProblemCode, Severity

_Family = list[Capture]
"""Captures that have something in common, directly or through others."""


class _Sign(NamedTuple):
    one: str
    other: str
    text: str
    severity: Severity = Severity.ERROR


def two_clusters(captures: Sequence[Capture]) -> Problem | None:
    """The first sign of a second cluster."""
    sign = next(_signs([each for each in captures if each.objects]), None)
    if sign is None:
        return None
    subject = "parts of it" if sign.one == sign.other else f"this and {sign.one}"
    message = f"{subject} look like different clusters: {sign.text}"
    return Problem(severity=sign.severity, file=sign.other, message=message, code=ProblemCode.TWO_CLUSTERS)


def _signs(captures: Sequence[Capture]) -> Iterator[_Sign]:
    yield from _other_kube_system(captures)
    if len(captures) < 2:
        return
    by_uids = _families(captures, _uids)
    if len(by_uids) < 2:
        return
    for ref, one, other in _namesakes(by_uids):
        if ref.kind == "Node":
            yield _Sign(one.label, other.label, "nodes of the same name have different uids")
    strangers = _families(captures, lambda each: [*_uids(each), *each.node_names])
    yield from _no_common_node(strangers)
    for ref, one, other in _namesakes(strangers):
        # An object that was saved alone, before and after it was made anew, has another uid too.
        if len(one.objects) > 1 and len(other.objects) > 1:
            yield _Sign(one.label, other.label, f"they share no object, and each has a {ref} with a uid of its own")


def _other_kube_system(captures: Sequence[Capture]) -> Iterator[_Sign]:
    holders = {}
    for capture in captures:
        for obj in capture.objects:
            if obj.name == "kube-system" and obj.kind == "Namespace" and _has_uid(obj):
                holders[obj.uid] = capture.label
    if len(holders) > 1:
        one, other, *_ = holders.values()
        yield _Sign(one, other, "their kube-system namespaces have different uids")


def _no_common_node(families: Sequence[_Family]) -> Iterator[_Sign]:
    placed = [family for family in families if _node_names(family)]
    main = max(filter(_lists_nodes, placed), key=_has_pods, default=None)
    if main is None or _is_cut_by_node(placed):
        return
    for family in placed:
        if family is main:
            continue
        # A file of one idle node, or of the pods on a node that is gone, shares no node with the rest either.
        is_leftover = len(_node_names(family)) == 1 and (_has_pods(main) or not _has_pods(family))
        if is_leftover and not _lists_nodes(family):
            continue
        # Lists of nodes alone may be the pools of one cluster.
        severity = Severity.ERROR if _has_pods(main) or _has_pods(family) else Severity.WARNING
        yield _Sign(main[0].label, family[0].label, "they have no node in common", severity)


def _is_cut_by_node(families: Sequence[_Family]) -> bool:
    """A file for each node, with its pods."""
    kinds = {obj.kind for family in families for capture in family for obj in capture.objects}
    return len(families) > 2 and kinds <= {"Node", "Pod"} and all(len(_node_names(each)) == 1 for each in families)


def _namesakes(families: Sequence[_Family]) -> Iterator[tuple[Ref, Capture, Capture]]:
    """Objects of one name in two families."""
    if len(families) < 2:
        return
    first: dict[Ref, tuple[_Family, Capture]] = {}
    for family in families:
        for capture in family:
            for obj in capture.objects:
                if _has_uid(obj) and "***" not in obj.name:
                    its_family, holder = first.setdefault(obj.ref, (family, capture))
                    if its_family is not family:
                        yield obj.ref, holder, capture


def _families(captures: Sequence[Capture], keys_of: Callable[[Capture], Iterable[str]]) -> list[_Family]:
    leaders = list(range(len(captures)))

    def leader_of(position: int) -> int:
        while leaders[position] != position:
            leaders[position] = leaders[leaders[position]]
            position = leaders[position]
        return position

    first_with: dict[str, int] = {}
    for position, capture in enumerate(captures):
        for earlier in {first_with.setdefault(key, position) for key in keys_of(capture)}:
            leaders[leader_of(position)] = leader_of(earlier)
    families = defaultdict(list)
    for position, capture in enumerate(captures):
        families[leader_of(position)].append(capture)
    return list(families.values())


def _has_uid(obj: Object) -> bool:
    return bool(obj.uid) and "***" not in obj.uid


def _uids(capture: Capture) -> list[str]:
    return [obj.uid for obj in capture.objects if _has_uid(obj)]


def _node_names(family: _Family) -> set[str]:
    return set().union(*(capture.node_names for capture in family))


def _lists_nodes(family: _Family) -> bool:
    return any(capture.nodes and len(capture.objects) > 1 for capture in family)


def _has_pods(family: _Family) -> bool:
    return any(capture.pods for capture in family)
