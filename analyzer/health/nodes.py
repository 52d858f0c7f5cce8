"""The health of a node."""

import re

from analyzer.context import Context
from analyzer.health.symptoms import Failure, Observations, State, Symptom, Unknown, is_recent, lasting, seconds_since
from analyzer.kubernetes.ledger import node_tallies
from analyzer.model.base import Condition, find_condition
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted

PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable")
_JOINING_SECONDS = 300
_LEAVING_TAINTS = ("ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted", "karpenter.sh/disruption")
_FAULT = re.compile(
    "Problem|Deadlock|Read[Oo]nly|Corrupt|Frequent|Unhealthy|Unavailable|NotReady|Pressure|Fail|Error|Degraded|Down$"
    "|Shutdown|Hung|Full$|Exhaust|Unreachable|Broken|Fault|Lost|Missing|Offline|Terminat|Preempt|Scheduled$|OutOf"
)
_WELL = re.compile("(Ready|Healthy|Available|OK|Ok)$")


def node_health(context: Context, node: Node) -> Observations:
    snapshot, ready = context.snapshot, find_condition(node.conditions, "Ready")
    if ready is None:
        yield Unknown("a node has no Ready condition", Failure.NODE_NOT_READY)
    elif is_lost(snapshot, node):
        yield _not_ready(snapshot, node, ready)
    else:
        yield State.HEALTHY if ready.holds else State.PROGRESSING
    if not node.conditions or (node.pasted and len(node.conditions) == 1):
        yield Unknown("a node has no conditions", Failure.NODE_PRESSURE)
    pressures = [condition for condition in node.conditions if condition.type in PRESSURES and condition.holds]
    if any(each.type != "NetworkUnavailable" or not has_just_joined(snapshot, node) for each in pressures):
        parts = [f"{c.type}{lasting(snapshot, c.last_transition_time)}: {c.message or c.reason}" for c in pressures]
        message, since = "; ".join(part.removesuffix(": ") for part in parts), pressures[0].last_transition_time
        yield Symptom(Failure.NODE_PRESSURE, node, message, {"seconds": seconds_since(snapshot, since)}, since=since)


def _not_ready(snapshot: Snapshot, node: Node, ready: Condition) -> Symptom:
    pods = node_tallies(snapshot)[node.name].pods
    words, since = ready.message or ready.reason, ready.last_transition_time
    message = f"Ready is {ready.status}{lasting(snapshot, since)}: {words.removesuffix('.')}".removesuffix(": ")
    if pods:
        message += f"; it has {counted(pods, 'pod')}"
    numbers = {"seconds": seconds_since(snapshot, since), "pods": pods}
    return Symptom(Failure.NODE_NOT_READY, node, message, numbers, words=words, since=since)


@once
def lost_nodes(snapshot: Snapshot) -> set[str]:
    return {node.name for node in snapshot.nodes if is_lost(snapshot, node)}


def is_on_lost_node(snapshot: Snapshot, pod: Pod) -> bool:
    return pod.node_name in lost_nodes(snapshot)


def is_lost(snapshot: Snapshot, node: Node) -> bool:
    return node.ready is False and not has_just_joined(snapshot, node) and not _is_leaving(snapshot, node)


def _is_leaving(snapshot: Snapshot, node: Node) -> bool:
    """An autoscaler has emptied it, and has just shut it down."""
    ready = find_condition(node.conditions, "Ready")
    is_marked = node.deleted is not None or any(taint.key in _LEAVING_TAINTS for taint in node.taints)
    is_empty = all(pod.tied_to_node for pod in snapshot.pods_by_node.get(node.name, ()))
    return (
        is_marked
        and is_empty
        and ready is not None
        and is_recent(snapshot, ready.last_transition_time, _JOINING_SECONDS)
    )


def comes_or_goes(snapshot: Snapshot, node: Node) -> bool:
    return has_just_joined(snapshot, node) or (node.ready is False and _is_leaving(snapshot, node))


def has_just_joined(snapshot: Snapshot, node: Node) -> bool:
    """A new node is not ready until its network plugin runs."""
    seconds = snapshot.seconds_since(node.created)
    is_silent = any(each.type == "Ready" and each.status == "Unknown" for each in node.conditions)
    return seconds is not None and seconds < _JOINING_SECONDS and not is_silent


def reported_faults(node: Node) -> list[Condition]:
    """Returns the conditions by which a problem detector or a provider reports a fault."""
    return [each for each in node.conditions if each.type not in ("Ready", *PRESSURES) and _reports_fault(each)]


def _reports_fault(condition: Condition) -> bool:
    if _FAULT.search(condition.type):
        return condition.holds
    if _WELL.search(condition.type):
        return condition.status == "False"
    return condition.holds and bool(_FAULT.search(condition.reason)) and not condition.reason.startswith("No")
