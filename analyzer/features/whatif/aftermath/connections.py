"""Connections that the specs show, and that a NetworkPolicy would cut."""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.features.whatif.results import Breakage
from analyzer.kubernetes.network_policy import Connection, End, decide, is_allowed
from analyzer.model.base import Ref
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.relations.addresses import configured_addresses, resolve
from analyzer.relations.backends import routes
from analyzer.relations.services import Service, selected_pods, services

_DNS_SERVICES = ("kube-system/kube-dns", "openshift-dns/dns-default")
_RELEASE_LABELS = ("app.kubernetes.io/name", "app.kubernetes.io/instance")


class _Call(NamedTuple):
    client: Pod
    service: Service
    port: str
    """The number or name of the Service's port. Empty if any will do."""
    grounds: str
    protocol: str = ""
    """Empty if any will do."""


def cut_connections(before: Snapshot, after: Snapshot) -> Iterator[Breakage]:
    blocked = _blocked(after)
    known = _blocked(before) if blocked else {}
    yield from (breakage for key, breakage in blocked.items() if key not in known)


def _blocked(snapshot: Snapshot) -> dict[tuple[Ref, str], Breakage]:
    """By client and Service."""
    found = {}
    for call in _calls(snapshot) if snapshot.records_of("NetworkPolicy") else ():
        connections = list(_connections(snapshot, call))
        answers = [decide(snapshot, connection) for connection in connections]
        if answers and all(is_allowed(decisions) is False for decisions in answers):
            decision = next(each for each in answers[0] if each.allowed is False)
            client, target = snapshot.workload_of(call.client), call.service.record
            policy = next((each for each in decision.policies if each.is_manifest), decision.policies[0])
            names = listing(each.name for each in decision.policies)
            message = f"{client} is cut off from Service {target.path} ({call.grounds}): "
            message += f"no {decision.direction.lower()} rule of {names} allows it"
            port = f"{connections[0].port}/{connections[0].protocol}"
            advice = f"Add a rule for it to spec.{decision.direction.lower()}, with the target pods' port {port}."
            found[client, target.path] = Breakage.afterwards("network-policy-blocks", policy, message, advice)
    return found


def _calls(snapshot: Snapshot) -> Iterator[_Call]:
    dns = next((services(snapshot)[path] for path in _DNS_SERVICES if path in services(snapshot)), None)
    for pods in snapshot.pods_by_workload.values():
        if (client := next((pod for pod in pods if pod.live), None)) is None:
            continue
        for address in configured_addresses(snapshot, client):
            service = resolve(snapshot, address.host, client.namespace)
            if service and not service.selects(client):
                yield _Call(client, service, str(address.port or ""), f"{address.source} names it")
                if dns and not address.host.replace(".", "").isdecimal():
                    yield _Call(client, dns, "53", f"it looks up the name in {address.source}", "UDP")
    controllers = _ingress_controllers(snapshot)
    for route in routes(snapshot) if len(controllers) == 1 else ():
        if service := services(snapshot).get(route.service.path):
            yield _Call(controllers[0], service, route.port, f"Ingress {route.ingress.name} routes to it")


def _ingress_controllers(snapshot: Snapshot) -> list[Pod]:
    """A chart gives its IngressClass and its controller's pods the same labels."""
    found = []
    for class_ in snapshot.records_of("IngressClass").values():
        labels = {key: class_.labels.get(key, "") for key in _RELEASE_LABELS}.items()
        found += [pod for pod in snapshot.pods if pod.live and labels <= pod.labels.items()][:1]
    return found


def _connections(snapshot: Snapshot, call: _Call) -> Iterator[Connection]:
    source = End.of(snapshot, call.client)
    servers = {snapshot.workload_of(pod): pod for pod in selected_pods(snapshot, call.service) if pod.live}
    ports = [port for port in call.service.ports if call.port in ("", port.name, str(port.number))]
    ports = [port for port in ports if call.protocol in ("", port.protocol)]
    for target in (End.of(snapshot, pod) for pod in servers.values()) if source.namespace else ():
        for port in ports:
            if number := port.number_on(target.ports):
                yield Connection(source, target, number, port.protocol)
