"""Clients lose the API server, or the controllers stop."""

from datetime import timedelta

from analyzer.context import Context
from analyzer.diagnosis.case import Case, explains, lease_evidence
from analyzer.diagnosis.explanations import schedulers
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.meanings import blame_complaint
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.control_plane import CONTROLLER_MANAGER_LEASE, SCHEDULER_LEASE
from analyzer.health.health import all_symptoms
from analyzer.health.symptoms import Failure
from analyzer.model.base import CLUSTER, Ref
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.node import Lease
from analyzer.model.once import once
from analyzer.model.workload import Workload
from analyzer.relations.edges import servers

_ETCD_PORT = 2379
_TOGETHER = timedelta(minutes=5)


@explains(of=FailingContainer)
def api_server_is_lost(case: Case, container: FailingContainer) -> Proposals:
    """One client that loses its lease may be slow itself. Several that do point to the server."""
    etcd, api_servers = servers(case.context, "etcd"), servers(case.context, "api-server")
    is_api_server = container.pod in api_servers
    evidence = _loss(case, container) or (is_api_server and _call_to_etcd(container))
    if not evidence or container.pod in etcd:
        return
    for pod in etcd if is_api_server else (*etcd, *api_servers):
        yield from case.follow(pod.ref, evidence, Grounds.LOGGED)
    for complaint in complaints_of(case.context, etcd)[:1]:
        yield from blame_complaint(case, complaint, evidence)
    if len(losers := _losers(case.context)) > 1:
        subject = api_servers[0].ref if api_servers else CLUSTER
        message = f"did not answer its clients: {len(losers)} workloads lost their leases or connections"
        yield case.blame(
            "control-plane-unavailable",
            message,
            evidence,
            subject=subject,
            grounds=Grounds.INFERRED,
        )


def _loss(case: Case, container: FailingContainer) -> Evidence | None:
    for line in container.telling:
        if any(each.signature.blames == "control-plane" for each in case.context.packs.meanings(line, "log")):
            return container.quote(line)
    return None


def _call_to_etcd(container: FailingContainer) -> Evidence | None:
    return next((container.quote(line) for line in reversed(container.lines) if f":{_ETCD_PORT}" in line), None)


@once
def _losers(context: Context) -> set[Ref]:
    cases = (
        Case(context, each)
        for failure in (Failure.CRASH_LOOPING, Failure.RESTARTING)
        for each in all_symptoms(context, failure)
    )
    one_each = {case.owner: case for case in cases}
    return {owner for owner, case in one_each.items() if case.container and _loss(case, case.container)}


@explains(Failure.OBJECT_NOT_READY, of=Lease)
def controller_manager_is_down(case: Case, lease: Lease) -> Proposals:
    """If the scheduler stopped with it, one fault has stopped both."""
    if lease.path != CONTROLLER_MANAGER_LEASE:
        return
    evidence = lease_evidence(lease)
    for pod in case.snapshot.pods:
        if pod.name.startswith(lease.name):
            yield from case.follow(pod.ref, evidence, Grounds.DERIVED)
    other = case.snapshot.index(Lease).get(SCHEDULER_LEASE)
    if other and other.renewed and lease.renewed and abs(other.renewed - lease.renewed) < _TOGETHER:
        waiting = (Case(case.context, each) for each in all_symptoms(case.context, Failure.NOT_SCHEDULED)[:1])
        if shared := [proposal for each in waiting for proposal in schedulers.scheduler_down.propose(each)]:
            yield from shared
            return
    advice = case.symptom.advice or ""
    yield case.blame("control-plane-unavailable", case.symptom.message, evidence, detail=Detail.GENERAL, advice=advice)


@explains(of=Workload)
def change_is_not_observed(case: Case, workload: Workload) -> Proposals:
    if lease := case.snapshot.index(Lease).get(CONTROLLER_MANAGER_LEASE):
        fields = Fields.of(case.snapshot, workload)
        if (generation := fields["metadata"]["generation"].integer) > fields["status"]["observedGeneration"].integer:
            evidence = Evidence("status", f"no controller has seen generation {generation} of {workload.name}")
            yield from case.follow(lease.ref, evidence, Grounds.DERIVED)
