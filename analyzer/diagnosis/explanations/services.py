"""A Service, or what sends traffic to one, leads nowhere."""

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.symptoms import Failure
from analyzer.model.incident import Evidence
from analyzer.model.record import Record
from analyzer.model.selector import Selector
from analyzer.relations.backends import backend_fault, webhooks_of
from analyzer.relations.edges import servers
from analyzer.relations.owners import manager_of
from analyzer.relations.services import (
    nearly_selected,
    port_faults,
    selected_pods,
    selected_workloads,
    services,
    services_of,
)


@explains(Failure.NO_ENDPOINTS, of=Record)
def selects_nothing(case: Case, record: Record) -> Proposals:
    snapshot, service = case.snapshot, services(case.snapshot)[record.path]
    behind = selected_workloads(snapshot, service)
    if selected_pods(snapshot, service) or any(workload.wanted for workload in behind):
        return
    if near := nearly_selected(snapshot, service):
        message = f"selects no pod: those of {snapshot.workload_of(near.pod)} have {near.difference}"
        evidence = Evidence("spec", f"its selector is {service.selector}")
        yield case.blame("service-selector-mismatch", message, evidence, grounds=Grounds.DERIVED)
    elif not behind and not record.pasted:
        message = f"selects no pod: none has {service.selector}"
        keys = service.selector.match_labels.keys()
        has_unserved = any(
            keys & pod.labels.keys() and not services_of(snapshot, pod) and pod.ready
            for pod in snapshot.select_pods(record.namespace, Selector())
        )
        yield case.blame(
            "service-selector-mismatch" if has_unserved else "dependency-down",
            message,
            detail=Detail.DEFAULT,
            advice="Correct its selector, or deploy what it is meant for.",
        )
    if behind and not any(manager_of(snapshot, workload) for workload in behind):
        events = case.events(behind[0], "ScalingReplicaSet", "SuccessfulDelete")[:1]
        message = f"is scaled to zero, perhaps by mistake: Service {record.name} still selects it"
        zero = Evidence("spec", "replicas is 0")
        yield case.blame("scaled-to-zero", message, zero, *events, subject=behind[0].ref, grounds=Grounds.INFERRED)


@explains(Failure.PORT_MISMATCH, of=Record)
def wrong_port(case: Case, record: Record) -> Proposals:
    faults = list(port_faults(case.snapshot, services(case.snapshot)[record.path]))
    verb, grounds = ("sends", Grounds.DERIVED) if faults[0].is_certain else ("seems to send", Grounds.INFERRED)
    message, evidence = (
        f"{verb} its traffic where its pods do not listen",
        [Evidence("spec", each.text) for each in faults],
    )
    yield case.blame("service-port-mismatch", message, *evidence, grounds=grounds)


@explains(Failure.BACKEND_MISSING)
def missing_backend(case: Case, _: object) -> Proposals:
    yield case.blame("ingress-backend-missing", f"has a route to a missing backend: {case.symptom.message}")


@explains(Failure.WEBHOOK_UNAVAILABLE, of=Record)
def webhook_without_backend(case: Case, record: Record) -> Proposals:
    for hook in webhooks_of(case.snapshot, record):
        if hook.service and (fault := backend_fault(case.snapshot, hook.service)):
            message = f"has the webhook {hook.name}, which cannot be called: {fault}"
            yield case.blame("webhook-unavailable", message, group=hook.service)
            return


@explains(Failure.API_UNAVAILABLE)
def metrics_api_down(case: Case, _: object) -> Proposals:
    if "metrics.k8s.io" in case.owner.name:
        message = "is not available, so autoscalers get no metrics"
        yield case.blame("metrics-unavailable", message, case.recorded, detail=Detail.GENERAL)


@explains(Failure.LOAD_BALANCER_PENDING)
def load_balancer_pending(case: Case, _: object) -> Proposals:
    controllers = servers(case.context, "load-balancer")
    if not any(pod.ready for pod in controllers):
        yield from (link for pod in controllers for link in case.follow(pod.ref, case.recorded, Grounds.INFERRED))
    said = [each.evidence for each in complaints_of(case.context, controllers) if case.owner.name in each.line]
    silence = "" if case.symptom.words or said else ", and no controller has said why"
    group = None if case.symptom.words else "no controller"
    yield case.blame(
        "load-balancer-pending", case.symptom.message + silence, *said[:1], detail=Detail.DEFAULT, group=group
    )
