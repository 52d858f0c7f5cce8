"""Ingresses, webhooks and APIServices: what the cluster sends to a Service."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.model.base import Ref
from analyzer.model.fields import Fields
from analyzer.model.once import once
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.relations.services import has_ready_endpoints, services

WEBHOOK_KINDS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
_ROUTE_GROUPS = ("gateway.networking.k8s.io", "route.openshift.io")


class Route(NamedTuple):
    ingress: Record
    place: str
    """Its host and path."""
    service: Ref
    port: str


class Webhook(NamedTuple):
    configuration: Record
    name: str
    service: Ref | None
    fails_closed: bool


@once
def routes(snapshot: Snapshot) -> Sequence[Route]:
    return [route for record in snapshot.records_of("Ingress").values() for route in routes_of(snapshot, record)]


def routes_of(snapshot: Snapshot, ingress: Record) -> Iterator[Route]:
    spec = Fields.of(snapshot, ingress)["spec"]
    backends = [("the default backend", spec["defaultBackend"] or spec["backend"])]
    for rule in spec["rules"].items:
        backends += [(f"{rule['host']}{path['path']}" or "/", path["backend"]) for path in rule["http"]["paths"].items]
    for place, backend in backends:
        name = str(backend["service"]["name"] or backend["serviceName"])
        port = backend["service"]["port"]
        wanted = str(port["name"] or port["number"] or backend["servicePort"])
        # The AWS load balancer controller takes such a backend from an annotation.
        if name and wanted != "use-annotation":
            yield Route(ingress, place, Ref("Service", ingress.namespace, name), wanted)


def tls_secret_names(ingress: Fields) -> list[str]:
    return [str(each["secretName"]) for each in ingress["spec"]["tls"].items if each["secretName"]]


@once
def gateway_routes(snapshot: Snapshot) -> Sequence[Route]:
    """Those of the Gateway API and of OpenShift."""
    found = []
    for kind, records in snapshot.records.items():
        for record in records.values() if kind.group in _ROUTE_GROUPS and kind.kind.endswith("Route") else ():
            spec = Fields.of(snapshot, record)["spec"]
            targets = [each for rule in spec["rules"].items for each in rule["backendRefs"].items]
            for each in (*targets, spec["to"], *spec["alternateBackends"].items):
                if each["name"] and str(each["kind"]) in ("", "Service") and each["weight"].value != 0:
                    service = Ref("Service", str(each["namespace"]) or record.namespace, str(each["name"]))
                    found.append(Route(record, "a rule", service, str(each["port"])))
    return found


def route_fault(snapshot: Snapshot, route: Route) -> str | None:
    service = services(snapshot).get(route.service.path)
    if service is None:
        is_known = snapshot.has_all("Service", route.service.namespace)
        return f"{route.place} goes to Service {route.service.name}, which does not exist" if is_known else None
    if (
        service.external_name
        or not route.port
        or any(route.port in (port.name, str(port.number)) for port in service.ports)
    ):
        return None
    has = listing(f"{port.number} ({port.name})" if port.name else str(port.number) for port in service.ports)
    return f"{route.place} goes to port {route.port} of Service {route.service.name}, which has only {has}"


@once
def webhooks(snapshot: Snapshot) -> Sequence[Webhook]:
    records = (record for kind in WEBHOOK_KINDS for record in snapshot.records_of(kind).values())
    return [hook for record in records for hook in webhooks_of(snapshot, record)]


def webhooks_of(snapshot: Snapshot, record: Record) -> list[Webhook]:
    return [
        Webhook(record, str(each["name"]), _service_ref(each["clientConfig"]), str(each["failurePolicy"]) != "Ignore")
        for each in Fields.of(snapshot, record)["webhooks"].items
    ]


def api_service_backend(snapshot: Snapshot, api_service: Record) -> Ref | None:
    return _service_ref(Fields.of(snapshot, api_service)["spec"])


def _service_ref(holder: Fields) -> Ref | None:
    service = holder["service"]
    return Ref("Service", str(service["namespace"]), str(service["name"])) if service else None


def backend_fault(snapshot: Snapshot, ref: Ref) -> str | None:
    service = services(snapshot).get(ref.path)
    if service is None:
        return f"Service {ref.path} does not exist" if snapshot.has_all("Service", ref.namespace) else None
    if service.selects_pods and has_ready_endpoints(snapshot, service) is False:
        return f"Service {ref.path} has no ready endpoint"
    return None
