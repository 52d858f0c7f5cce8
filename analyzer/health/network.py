"""The health of Services, and of what sends traffic to them."""

from collections.abc import Iterator

from analyzer.context import Context
from analyzer.health.certificates import expired
from analyzer.health.conventions import conditions_of
from analyzer.health.standby import is_standby
from analyzer.health.starting import is_starting
from analyzer.health.symptoms import Failure, Observations, State, Symptom, Unknown, is_recent, lasting
from analyzer.health.warnings import warned_of
from analyzer.health.workloads import is_settling
from analyzer.masking.text import quoted
from analyzer.model.base import Pasted, find_condition
from analyzer.model.errors import Severity
from analyzer.model.fields import Fields
from analyzer.model.object_events import events_of
from analyzer.model.once import once
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing
from analyzer.relations import backends
from analyzer.relations.addresses import clients
from analyzer.relations.owners import manager_of
from analyzer.relations.services import (
    Service,
    has_ready_endpoints,
    nearly_selected,
    port_faults,
    selected_pods,
    selected_workloads,
    services,
)


def service_health(context: Context, record: Record) -> Observations:
    snapshot = context.snapshot
    service = services(snapshot)[record.path]
    if not service.is_headless and (faults := list(port_faults(snapshot, service))):
        yield Symptom(Failure.PORT_MISMATCH, record, "; ".join(fault.text for fault in faults))
    if service.is_load_balancer and service.cluster_ip and not record.deleted:
        yield from _load_balancer(context, record)
    if record.pasted is Pasted.FRAGMENT and not service.selects_pods and not service.external_name:
        yield from _by_endpoints_alone(snapshot, service)
    if not service.selects_pods or record.deleted:
        return
    is_served = has_ready_endpoints(snapshot, service)
    if is_served is None:
        yield Unknown("neither the pods nor the endpoints of a Service were collected", Failure.NO_ENDPOINTS)
    else:
        yield State.HEALTHY if is_served else _unserved(context, service)


def _by_endpoints_alone(snapshot: Snapshot, service: Service) -> Observations:
    """A row of `get services` shows no selector."""
    record, is_served = service.record, has_ready_endpoints(snapshot, service)
    if is_served:
        yield State.HEALTHY
    elif is_served is False:
        yield _without_endpoints(snapshot, record)


def _without_endpoints(snapshot: Snapshot, record: Record) -> Symptom:
    """Pasted text shows none of its pods. A workload of the same name shows that it is meant to serve."""
    refs = (*snapshot.pods_by_workload, *(each.ref for each in snapshot.workloads if each.wanted))
    severity = None if any(ref.path == record.path for ref in refs) else Severity.INFO
    advice = "Compare its selector with the pods' labels (kubectl describe service, and get pods --show-labels)."
    return Symptom(Failure.NO_ENDPOINTS, record, "no ready endpoint", {}, severity, advice, is_current=False)


def _load_balancer(context: Context, record: Record) -> Iterator[Symptom]:
    snapshot, warnings = context.snapshot, list(warned_of(context.snapshot, record))
    if (
        Fields(record.status)["loadBalancer"]["ingress"].items
        or Fields.of(snapshot, record)["spec"]["externalIPs"].items
    ):
        yield from warnings
    elif warnings or not is_recent(snapshot, record.created, context.thresholds.not_ready_seconds):
        words = next(
            (
                each.message
                for each in events_of(snapshot, record)
                if each.type == "Warning" and "IPNotAlloc" not in each.reason
            ),
            "",
        )
        message = f"has had no address{lasting(snapshot, record.created)}: {quoted(words)}".removesuffix(": ")
        yield Symptom(Failure.LOAD_BALANCER_PENDING, record, message, words=words, since=record.created)


def _unserved(context: Context, service: Service) -> Symptom | State:
    snapshot, record = context.snapshot, service.record

    def symptom(message: str, advice: str | None = None, is_missed: bool = True) -> Symptom:
        return Symptom(
            Failure.NO_ENDPOINTS,
            record,
            message,
            {},
            None if is_missed else Severity.INFO,
            advice,
            is_current=is_missed,
        )

    pods, behind = selected_pods(snapshot, service), selected_workloads(snapshot, service)
    running, live = [workload for workload in behind if workload.wanted], [pod for pod in pods if pod.live]
    is_new = running and all(not workload.ready_replicas and is_settling(context, workload) for workload in running)
    if is_new or any(is_starting(context, pod) for pod in live):
        return State.PROGRESSING
    if live and all(is_standby(snapshot, pod) for pod in live):
        return State.HEALTHY
    if record.pasted and not nearly_selected(snapshot, service) and not (behind and not running):
        return symptom("no ready endpoint") if live or running else _without_endpoints(snapshot, record)
    if live:
        return symptom(f"no ready endpoint: it selects {counted(len(live), 'pod')}, none of them ready")
    if running or (pods and not behind):
        return symptom(
            f"no ready endpoint: {running[0].ref if running else snapshot.workload_of(pods[0])} has no ready pod"
        )
    is_routed_to = any(route.service == record.ref for route in backends.routes(snapshot))
    if behind:
        if any(workload.kind == "DaemonSet" or manager_of(snapshot, workload) for workload in behind):
            return State.HEALTHY
        is_called = record.path in clients(snapshot) or any(
            hook.service == record.ref for hook in backends.webhooks(snapshot)
        )
        was_just_scaled = bool(events_of(snapshot, behind[0], "ScalingReplicaSet", "SuccessfulDelete"))
        advice = "Scale the workload up, or delete the Service if it is no longer needed."
        return symptom(
            f"no ready endpoint: {behind[0].ref} is scaled to zero",
            advice,
            is_routed_to or is_called or was_just_scaled,
        )
    if near := nearly_selected(snapshot, service):
        message = f"its selector matches no pod; those of {snapshot.workload_of(near.pod)} have {near.difference}"
        return symptom(message, "Correct its selector, or the pods' labels.")
    advice = "Correct its selector, or delete it if it is no longer needed."
    return symptom(f"its selector {service.selector} matches no pod", advice, is_routed_to)


def ingress_health(context: Context, ingress: Record) -> Observations:
    snapshot = context.snapshot
    if faults := [
        fault for route in backends.routes_of(snapshot, ingress) if (fault := backends.route_fault(snapshot, route))
    ]:
        yield Symptom(Failure.BACKEND_MISSING, ingress, "; ".join(faults[:3]), {"routes": len(faults)})
        return
    yield from warned_of(snapshot, ingress)
    name, classes = str(Fields.of(snapshot, ingress)["spec"]["ingressClassName"]), snapshot.records_of("IngressClass")
    is_new = is_recent(snapshot, ingress.created, context.thresholds.not_ready_seconds)
    if name and classes and name not in classes and not _has_address(ingress):
        words = f"its IngressClass {name} does not exist (there are {listing(classes)}), and it has no address"
        yield Symptom(Failure.OBJECT_NOT_READY, ingress, words, words=words, since=ingress.created)
    elif name in _classes_with_addresses(snapshot) and not (_has_address(ingress) or is_new):
        words = f"it has no address, though other Ingresses of the class {name} have one"
        yield Symptom(Failure.OBJECT_NOT_READY, ingress, words, words=words, since=ingress.created)
    if snapshot.has_all("Service", ingress.namespace):
        yield State.HEALTHY


def _has_address(ingress: Record) -> bool:
    return bool(Fields(ingress.status)["loadBalancer"]["ingress"].items)


@once
def _classes_with_addresses(snapshot: Snapshot) -> set[str]:
    served = filter(_has_address, snapshot.records_of("Ingress").values())
    return {str(Fields.of(snapshot, each)["spec"]["ingressClassName"]) for each in served} - {""}


def api_service_health(context: Context, api: Record) -> Observations:
    available = find_condition(conditions_of(Fields(api.status)), "Available")
    if available and available.status == "False":
        words, since = f"{available.reason}: {available.message}".strip(": "), available.last_transition_time
        message = f"not available{lasting(context.snapshot, since)}: {quoted(words)}"
        yield Symptom(Failure.API_UNAVAILABLE, api, message, words=words, since=since)
    elif available and available.holds:
        yield State.HEALTHY


def webhook_health(context: Context, configuration: Record) -> Observations:
    snapshot = context.snapshot
    hooks = backends.webhooks_of(snapshot, configuration)
    for hook in sorted(hooks, key=lambda hook: not hook.fails_closed):
        if hook.service and (fault := backends.backend_fault(snapshot, hook.service)):
            effect = "the requests that it matches are refused" if hook.fails_closed else "requests skip it"
            message = f"webhook {hook.name} cannot be called, so {effect}: {fault}"
            yield Symptom(
                Failure.WEBHOOK_UNAVAILABLE, configuration, message, {}, None if hook.fails_closed else Severity.WARNING
            )
            return
    if words := expired(snapshot, configuration):
        yield Symptom(Failure.CERTIFICATE_EXPIRED, configuration, words)
    if all(hook.service and hook.service.path in services(snapshot) for hook in hooks):
        yield State.HEALTHY
