"""A pod waits for a node or a device that should have come."""

import re

from msgspec import structs

from analyzer.context import Context
from analyzer.diagnosis.blockers import Stage, blocked, could_hold
from analyzer.diagnosis.case import Case, explains, from_event
from analyzer.diagnosis.logs.running import complaints_of, current_lines
from analyzer.diagnosis.meanings import Known, blame_complaint, candidate_for
from analyzer.diagnosis.messages import Message
from analyzer.diagnosis.proposals import Because, Grounds, Proposals
from analyzer.health.health import all_symptoms
from analyzer.health.status import Status
from analyzer.health.symptoms import Failure, is_recent
from analyzer.kubernetes.scheduling.cluster import NodeInfo, cluster_of
from analyzer.kubernetes.scheduling.filters.node_affinity import node_affinity
from analyzer.kubernetes.scheduling.filters.taints import CONDITION_PREFIX, untolerated
from analyzer.kubernetes.scheduling.verdict import feasible_nodes
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.object_events import events_of
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.quantity import ZERO
from analyzer.packs.format import Role
from analyzer.relations.edges import servers

_NEW_NODE_HELPS = (Stage.ROOM, Stage.LABELS, Stage.ANTI_AFFINITY, Stage.SPREAD, Stage.TAINTS, Stage.ZONE)
_MOST_NODES = 20
_POOLS = ("NodePool", "Provisioner")
_NODE_MAKERS = ("NodePool", "NodeClaim", "Provisioner", "Machine", "MachineSet", "MachineDeployment", "MachinePool")
_OF_AUTOSCALER = ("NotTriggerScaleUp", "FailedScaleUp", "FailedScheduling", "NoCompatibleInstanceTypes")


@explains(Failure.UNSCHEDULABLE, of=Pod)
def no_node_is_added(case: Case, pod: Pod) -> Proposals:
    context, stage = case.context, blocked(case.context, pod, case.symptom.words).stage
    if stage in (Stage.CLAIMS, Stage.CORDON):
        return
    yield from _failing_autoscaler(case, pod) if stage in _NEW_NODE_HELPS else ()
    failures = case.events(pod, "FailedScaleUp")[:1] or _failed_scale_ups(case)
    for event in events_of(case.snapshot, pod, *_OF_AUTOSCALER):
        if meaning := context.packs.meaning(event.message, "scale-up"):
            known = Known(Message("scale-up", event.message, [case.recorded, from_event(event), *failures]), meaning)
            candidate = candidate_for(case, known, _pool(case, event.message) or case.owner)
            yield structs.replace(candidate, grounds=Grounds.INFERRED)
            return


def _failed_scale_ups(case: Case) -> list[Evidence]:
    """The pod's event says only that the autoscaler backs off. Its own status says why."""
    status = case.snapshot.records_of("ConfigMap").get("kube-system/cluster-autoscaler-status")
    if status is None:
        return []
    errors = re.findall(r"errorMessage: (.+)", str(Fields.of(case.snapshot, status)["data"]["status"]))
    return case.events(status, "ScaleUpFailed")[:1] + [Evidence("status", quoted(each)) for each in errors[:1]]


@explains(Failure.UNSCHEDULABLE, of=Pod)
def promised_node_does_not_join(case: Case, pod: Pod) -> Proposals:
    """A claim for a node looks young, since it is replaced when it times out. The pod shows how long this goes on."""
    promises = (re.search(r"nodeclaim/([\w.-]+)", each.message) for each in events_of(case.snapshot, pod, "Nominated"))
    for claim in filter(None, (case.snapshot.find_record(Ref("NodeClaim", "", each[1])) for each in promises if each)):
        if open_steps := [each for each in Status(claim.status).conditions if not each.holds and each.message]:
            evidence = [Evidence("status", f"{each.type}: {quoted(each.message)}") for each in open_steps[:3]]
            message = "does not become a node, so pods wait"
            yield case.blame(
                "node-provisioning-failed",
                message,
                *evidence,
                case.recorded,
                subject=claim.ref,
                grounds=Grounds.INFERRED,
            )
            return


def _pool(case: Case, message: str) -> Ref | None:
    """Returns the pool that the message names, or else the only one."""
    pools = [
        each.ref for kind, index in case.snapshot.records.items() if kind.kind in _POOLS for each in index.values()
    ]
    named = [ref for ref in pools if ref.name in re.findall(r"[\w.-]+", message)] or pools
    return named[0] if len(named) == 1 else None


def _failing_autoscaler(case: Case, pod: Pod) -> Proposals:
    context = case.context
    failing = [
        each
        for each in all_symptoms(context, Failure.OBJECT_NOT_READY)
        if each.ref.kind in _NODE_MAKERS and each.is_current
    ]
    yield from (Because(each, case.recorded, Grounds.LOGGED) for each in failing)
    autoscalers = servers(context, "autoscaler")
    if not any(each.ready for each in autoscalers):
        yield from (link for each in autoscalers for link in case.follow(each.ref, case.recorded, Grounds.LOGGED))
    lines = [
        line for each in autoscalers[:2] for log in current_lines(context, each) for line in log if pod.name in line
    ]
    for line in [line for line in lines if context.packs.meaning(line, "scale-up")][-1:]:
        evidence = [case.recorded, Evidence("log", f"{autoscalers[0].name}: {quoted(line)}")]
        message, subject = "needs a node that the autoscaler does not add", _pool(case, line) or case.owner
        yield case.blame("node-provisioning-failed", message, *evidence, subject=subject, grounds=Grounds.INFERRED)
    for complaint in complaints_of(context, autoscalers)[:1]:
        if complaint.meaning and complaint.meaning.signature.code in ("access-denied", "api-removed"):
            yield from blame_complaint(case, complaint, case.recorded)
        elif complaint.meaning and not complaint.meaning.signature.general and not complaint.meaning.is_failed_call:
            message, subject = "adds no node, so pods wait", case.snapshot.workload_of(complaint.pod)
            yield case.blame(
                "node-provisioning-failed",
                message,
                complaint.evidence,
                case.recorded,
                subject=subject,
                grounds=Grounds.LOGGED,
            )


@explains(Failure.UNSCHEDULABLE, of=Pod)
def device_is_not_offered(case: Case, pod: Pod) -> Proposals:
    for name in (name for name in pod.demand.requested if "/" in name and f"Insufficient {name}" in case.recorded.text):
        lacking = [
            node
            for node in case.snapshot.nodes
            if name in node.capacity and node.allocatable.get(name, ZERO).value < max(1, node.capacity[name].value)
        ]
        if not lacking and (pod.pasted or any(name in node.allocatable for node in case.snapshot.nodes)):
            continue
        plugins = servers(case.context, "device")
        yield from (link for each in plugins for link in case.follow(each.ref, case.recorded, Grounds.LOGGED))
        for complaint in complaints_of(case.context, plugins)[:1]:
            yield from blame_complaint(case, complaint, case.recorded)
            subject = case.snapshot.workload_of(complaint.pod)
            yield case.blame(
                "device-unavailable",
                f"offers no {name}",
                complaint.evidence,
                case.recorded,
                subject=subject,
                grounds=Grounds.INFERRED,
            )
            return
        for node in lacking[:1]:
            message = f"offers {node.allocatable.get(name, ZERO).value} of its {node.capacity[name].value} {name}"
            yield case.blame("device-unavailable", message, case.recorded, subject=node.ref, grounds=Grounds.INFERRED)


@explains(Failure.UNSCHEDULABLE, of=Pod)
def startup_taint_stays(case: Case, pod: Pod) -> Proposals:
    """A cloud controller, a network plugin or a driver takes its own taint off a new node."""
    context, patience = case.context, case.context.thresholds.not_ready_seconds
    for info, key in _starting_nodes(context):
        is_in_the_way = any(taint.key == key for taint in untolerated(pod.constraints, info.node.taints))
        is_meant = info in blocked(context, pod, case.symptom.words).nodes or (
            could_hold(info, pod) and feasible_nodes(pod, cluster_of(case.snapshot), (node_affinity,)) >> info.index & 1
        )
        if not (is_in_the_way and is_meant) or is_recent(case.snapshot, info.node.created, patience):
            continue
        role: Role = "load-balancer" if "cloudprovider" in key else "storage" if "csi" in key else "network"
        pods = [each for each in servers(context, role) if each.owner != pod.owner]
        yield from (link for each in pods for link in case.follow(each.ref, case.recorded, Grounds.LOGGED))
        said = complaints_of(context, pods)[:1]
        for complaint in said:
            yield from blame_complaint(case, complaint, case.recorded)
        yield case.blame(
            "taint-not-tolerated",
            f"has not been initialized, and keeps pods off with the taint {key}",
            case.recorded,
            *(each.evidence for each in said),
            subject=info.node.ref,
            grounds=Grounds.INFERRED,
            advice="Read the log of the component that should take this taint off.",
            group=key,
        )
        return


@once
def _starting_nodes(context: Context) -> list[tuple[NodeInfo, str]]:
    """A few of them, each with the key of its taint."""
    return [
        (info, taint.key)
        for info in cluster_of(context.snapshot).nodes
        for taint in info.node.taints
        if re.search("uninitialized|not-?ready", taint.key) and not taint.key.startswith(CONDITION_PREFIX)
    ][:_MOST_NODES]
