"""No scheduler looks at a pod."""

from analyzer.diagnosis.case import Case, explains, lease_evidence
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.meanings import blame_complaint
from analyzer.diagnosis.proposals import Candidate, Grounds, Proposals
from analyzer.health.control_plane import SCHEDULER_LEASE
from analyzer.health.health import all_symptoms
from analyzer.health.nodes import is_on_lost_node
from analyzer.health.starting import SCHEDULING_SECONDS
from analyzer.health.symptoms import Failure
from analyzer.model.base import CLUSTER, Ref
from analyzer.model.incident import Evidence
from analyzer.model.node import Lease, Node
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration
from analyzer.relations.edges import servers

_DEFAULT = "default-scheduler"
_NOT_READY = "is not ready, so no pod is scheduled"


@explains(Failure.NOT_SCHEDULED, of=Pod)
def scheduler_down(case: Case, pod: Pod) -> Proposals:
    snapshot, name = case.snapshot, pod.constraints.scheduler
    evidence = [Evidence("status", f"pod {pod.path} has been {case.symptom.message}", pod.created)]
    if name != _DEFAULT:
        message = f"asks for the scheduler {name}, which does not seem to run"
        advice = "Start that scheduler, or correct schedulerName."
        yield case.blame("scheduler-down", message, *evidence, grounds=Grounds.INFERRED, advice=advice, group=name)
        return
    lease, pods = snapshot.index(Lease).get(SCHEDULER_LEASE), servers(case.context, "scheduler")
    if pods and all(is_on_lost_node(snapshot, each) for each in pods):
        yield from case.follow(Ref(Node.KIND, "", pods[0].node_name))
    said = complaints_of(case.context, pods)
    causes = [cause for complaint in said[:1] for cause in blame_complaint(case, complaint, *evidence)]
    if causes and not any(isinstance(each, Candidate) and each.code == "dependency-down" for each in causes):
        yield from causes
        return
    evidence = [*(each.evidence for each in said[:2]), *evidence]
    if lease and (silence := snapshot.seconds_since(lease.renewed) or 0) > SCHEDULING_SECONDS:
        evidence.append(lease_evidence(lease))
        message = f"has not been renewed for {duration(silence)}: no scheduler runs"
        if pods:
            message = f"has not renewed its lease for {duration(silence)}, so no pod is scheduled"
        yield case.blame("scheduler-down", message, *evidence, subject=(pods[0] if pods else lease).ref, group=name)
    elif pods and not any(each.ready for each in pods):
        yield case.blame("scheduler-down", _NOT_READY, *evidence, subject=pods[0].ref, group=name)
    elif (snapshot.seconds_since(pod.created) or 0) - _newest_placed(snapshot) <= SCHEDULING_SECONDS:
        message = "seems to have no scheduler running: new pods stay pending"
        yield case.blame("scheduler-down", message, *evidence, subject=CLUSTER, grounds=Grounds.INFERRED, group=name)


@explains(of=FailingContainer)
def scheduler_crashes(case: Case, container: FailingContainer) -> Proposals:
    """Its crash and the pods that wait for it are one incident."""
    if container.pod in servers(case.context, "scheduler") and all_symptoms(case.context, Failure.NOT_SCHEDULED):
        evidence = [*container.log_evidence, container.restart_evidence]
        yield case.blame("scheduler-down", _NOT_READY, *evidence, group=_DEFAULT)


@once
def _newest_placed(snapshot: Snapshot) -> float:
    """Returns the age of the newest pod that has a node."""
    ages = (snapshot.seconds_since(pod.created) for pod in snapshot.pods if pod.node_name and not pod.is_static)
    return min((age for age in ages if age is not None), default=float("inf"))
