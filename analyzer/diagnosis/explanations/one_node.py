"""Containers fail together, and what they share is their node."""

from collections import defaultdict
from collections.abc import Mapping

from analyzer.context import Context
from analyzer.diagnosis.case import Case, explains, node_evidence
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.health import cluster_health
from analyzer.health.nodes import reported_faults
from analyzer.model.base import Ref
from analyzer.model.incident import Evidence
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import UNKNOWN_NODE, Pod
from analyzer.relations.edges import failing_agents

_AT_ONCE_SECONDS = 10
_MANY = 3


@explains(of=FailingContainer)
def node_restarted(case: Case, container: FailingContainer) -> Proposals:
    """A runtime that comes back finds its containers gone, and gives them the exit code 255."""
    node, end = case.snapshot.index(Node).get(container.pod.node_name), container.end
    if node is None or end is None or end.finished_at is None or end.exit_code != 255:
        return
    together = {
        case.snapshot.workload_of(pod)
        for pod in case.snapshot.pods_by_node.get(node.name, ())
        for other in (status.last_end for status in pod.statuses)
        if other and other.finished_at and other.exit_code == 255
        if abs((other.finished_at - end.finished_at).total_seconds()) <= _AT_ONCE_SECONDS
    }
    if len(together) >= _MANY or (len(together) > 1 and end.reason == "Unknown"):
        ended = Evidence(
            "status", f"the containers of {len(together)} workloads ended together, with exit code 255", end.finished_at
        )
        evidence = [ended, *case.events(node, "Rebooted", "Starting")[:1]]
        message = "has restarted, or its runtime has"
        yield case.blame(
            "node-restarted", message, *evidence, subject=node.ref, detail=Detail.UNDERLYING, grounds=Grounds.INFERRED
        )


@explains(of=FailingContainer)
def fails_only_here(case: Case, container: FailingContainer) -> Proposals:
    """Several workloads fail on this node, and the same revisions work on the others."""
    name = container.pod.node_name
    if case.owner in (here := _failing_only_on(case.context).get(name, ())) and len(here) > 1:
        if agents := failing_agents(case.context, container.pod):
            yield from (link for each in agents for link in case.follow(each.ref, grounds=Grounds.INFERRED))
            return
        code = "network-plugin-down" if container.failed_calls else "runtime-error"
        # A failed call or a kill has explanations that know more.
        is_own_exit = (
            container.has_exited and not container.failed_calls and container.end and container.end.reason == "Error"
        )
        detail = Detail.UNDERLYING if is_own_exit else Detail.GENERAL
        message = f"is where {len(here)} workloads fail, which work on other nodes"
        evidence = [*container.log_evidence, *case.events(container.pod, "Unhealthy")[:1]]
        yield case.blame(
            code, message, *evidence, subject=Ref(Node.KIND, "", name), detail=detail, grounds=Grounds.INFERRED
        )


@explains(of=FailingContainer)
def node_reports_a_fault(case: Case, container: FailingContainer) -> Proposals:
    """A problem detector has found one, and the same revision works on the other nodes."""
    node = case.snapshot.index(Node).get(container.pod.node_name)
    faults = reported_faults(node) if node else []
    if node is None or not faults or case.owner not in _failing_only_on(case.context).get(node.name, ()):
        return
    said = " ".join(container.telling).lower()
    same = [each for each in faults if "readonly" in each.type.lower() and "read-only file system" in said]
    fault = (same or faults)[0]
    yield case.blame(
        "runtime-error",
        f"reports {fault.type}, and {case.owner} fails only there",
        node_evidence(node, fault.type),
        *container.log_evidence,
        subject=node.ref,
        detail=Detail.UNDERLYING if same else Detail.DEFAULT,
        grounds=Grounds.INFERRED,
        advice="Drain the node, and repair or replace it.",
    )


@once
def _failing_only_on(context: Context) -> Mapping[str, set[Ref]]:
    snapshot, nodes = context.snapshot, defaultdict(set)
    for symptom in (each for own in cluster_health(context).symptoms.values() for each in own):
        if symptom.container and symptom.is_current and isinstance(pod := symptom.subject, Pod):
            nodes[symptom.owner(snapshot), pod.owner].add(pod.node_name)
    found = defaultdict(set)
    for (workload, owner), names in nodes.items():
        working = {pod.node_name for pod in snapshot.pods_by_workload[workload] if pod.ready and pod.owner == owner}
        if len(names) == 1 and working and not working & names and UNKNOWN_NODE not in working | names:
            found[names.pop()].add(workload)
    return found
