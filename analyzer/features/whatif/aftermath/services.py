"""Services and routes that work now, and would not after a change."""

from collections.abc import Iterator, Sequence

from analyzer.checks.doubts import gap_in
from analyzer.features.whatif.results import Breakage
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.model.base import Ref
from analyzer.model.doubt import Doubt
from analyzer.model.fields import Fields
from analyzer.model.manifest import Manifest
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.relations.addresses import resolve, workload_addresses
from analyzer.relations.backends import gateway_routes, route_fault
from analyzer.relations.services import Service, names_port, selected_pods, selected_workloads, services


def _pairs(before: Snapshot, after: Snapshot) -> Iterator[tuple[Service, Service]]:
    for path, old in services(before).items():
        if (new := services(after)[path]).selects_pods and old.selects_pods:
            yield old, new


def lost_endpoints(before: Snapshot, after: Snapshot) -> Iterator[Breakage]:
    """A workload that is scaled to zero is left to the rules, which ask whether anything still calls it."""
    for old, new in _pairs(before, after):
        had, has = _live_pods(before, old), _live_pods(after, new)
        if had and not has and not selected_workloads(after, new):
            if after.coverage[Pod.KIND].covers(new.record.namespace):
                owner = before.workload_of(had[0])
                message = f"it loses every endpoint: its selector {new.selector} no longer matches {owner}"
                advice = "Correct its selector, or the pods' labels."
                yield Breakage.afterwards("service-without-endpoints", new.record, message, advice)
        elif has and (old != new or had != has):
            served = {port.number for port in old.ports if _reaches(before, had, port.target)}
            for port in new.ports:
                if port.number in served and not _reaches(after, has, port.target):
                    message = f"port {port.number} loses every endpoint: no container has a port named {port.target}"
                    advice = "Correct its targetPort, or the name of the container's port."
                    yield Breakage.afterwards("service-port-mismatch", new.record, message, advice)


def endpoint_doubts(before: Snapshot, after: Snapshot) -> Iterator[tuple[Ref, Doubt]]:
    for old, new in _pairs(before, after):
        is_in_question = old.selector != new.selector and not _live_pods(after, new)
        if is_in_question and (gap := gap_in(before, Pod.KIND, new.record.namespace)):
            yield new.record.ref, gap
        had, has = _live_pods(before, old), _live_pods(after, new)
        if not has or (old == new and had == has):
            continue
        declared = {port.number for port in old.ports if _is_declared(before, had, port.target)}
        for port in new.ports:
            if port.number in declared and _seems_closed(after, has, port.target):
                message = f"port {port.number} would go to port {port.target}, and its pods declare only others"
                settle = f"Correct its targetPort, or declare port {port.target} in the container"
                yield new.record.ref, Doubt("undeclared-port", message, settle)


def _live_pods(snapshot: Snapshot, service: Service) -> list[Pod]:
    return [pod for pod in selected_pods(snapshot, service) if pod.live]


def _reaches(snapshot: Snapshot, pods: list[Pod], target: str) -> bool:
    """A number needs no declaration."""
    return target.isdecimal() or _is_declared(snapshot, pods, target)


def _is_declared(snapshot: Snapshot, pods: list[Pod], target: str) -> bool:
    return any(target in (port.name, str(port.number)) for pod in pods for port in spec_of(snapshot, pod).ports)


def _seems_closed(snapshot: Snapshot, pods: list[Pod], target: str) -> bool:
    """A program may listen on a port that it does not declare, but then a probe or a setting tends to name it."""
    if not target.isdecimal() or _is_declared(snapshot, pods, target):
        return False
    specs = [spec_of(snapshot, pod) for pod in pods]
    return any(spec.ports for spec in specs) and not names_port(specs, int(target))


def lost_backends(before: Snapshot, after: Snapshot) -> Iterator[Breakage]:
    """The rules cover Ingresses. Other routes are judged by their status, which a manifest does not have."""
    known = {
        (each.ingress.ref, each.service, each.port) for each in gateway_routes(before) if route_fault(before, each)
    }
    for route in gateway_routes(after):
        if (route.ingress.ref, route.service, route.port) not in known and (fault := route_fault(after, route)):
            advice = "Correct the route's backend, or add the Service."
            yield Breakage.afterwards("ingress-backend-missing", route.ingress, fault, advice)


def lost_ports(before: Snapshot, after: Snapshot) -> Iterator[Breakage]:
    """Ports that the change takes from a Service, and that a workload's settings name."""
    taken = {
        (old.record.path, port.number)
        for old, new in _pairs(before, after)
        for port in old.ports
        if not new.is_headless and port.number not in {each.number for each in new.ports}
    }
    for workload, address in workload_addresses(after) if taken else ():
        service = resolve(after, address.host, workload.namespace)
        if service and (service.record.path, address.port) in taken:
            message = f"{address.source} names port {address.port}, which Service {service.record.path} would lose"
            advice = "Keep the port, or change the address in the same release."
            yield Breakage.afterwards("workload-address-unknown", workload, message, advice)


def lost_ingress_classes(before: Snapshot, after: Snapshot, manifests: Sequence[Manifest]) -> Iterator[Breakage]:
    """Some controllers answer to a name without an IngressClass, so for a new Ingress this is only a risk."""
    classes = after.records_of("IngressClass")
    for manifest in manifests if before.records_of("IngressClass") else ():
        ingress, name = manifest.object, str(manifest.fields["spec"]["ingressClassName"])
        if ingress.kind != "Ingress" or not name or name in classes:
            continue
        live = before.find_any(ingress.ref)
        old_name = str(Fields.of(before, live)["spec"]["ingressClassName"]) if live else ""
        if old_name != name:
            message = f"its IngressClass {name} does not exist (there is {listing(classes)})"
            advice = "Correct its ingressClassName."
            yield Breakage.afterwards("object-not-ready", ingress, message, advice, fails=old_name in classes)
