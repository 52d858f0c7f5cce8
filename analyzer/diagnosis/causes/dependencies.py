"""A container fails because it cannot reach something else."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from analyzer.analysis.health.addresses import Address, address_fault, addresses_in, addresses_of, resolve, service_path
from analyzer.analysis.health.probes import probe_failures
from analyzer.analysis.health.services import (
    Service,
    has_ready_endpoints,
    port_faults,
    selected_pods,
    selected_workloads,
    services,
)
from analyzer.analysis.health.specs import spec_of
from analyzer.diagnosis.cause import Answer, Because, Found, cause, from_event
from analyzer.diagnosis.failure import Failure
from analyzer.diagnosis.log_lines import FAILED_CONNECTION, FAILED_LOOKUP, TURNED_AWAY
from analyzer.model.event import Event
from analyzer.model.incident import Evidence
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot

_DNS_SERVICES = ("kube-system/kube-dns", "kube-system/coredns", "openshift-dns/dns-default")
_SERVERS = ("mysql", "mariadb", "postgres", "redis", "mongo", "kafka", "rabbitmq", "elasticsearch", "nats", "etcd")
_HOST_IN_WORDS = re.compile(
    r"""(?:lookup|ENOTFOUND|EAI_AGAIN|UnknownHostException:|bad address|waiting for|resolve|host(?: name)?|server at)"""
    r"""[ =:]{1,2}['"]?([a-z0-9][\w.-]*\w)(?:[^\n]{0,40}?port[ =](\d{2,5}))?""",
)
_LAST_LINES = 5


def complaints(failure: Failure) -> list[str]:
    """Its lines about a peer that it cannot reach, if that is what it last complained of."""
    last = failure.telling[:1] if failure.has_ended else [*failure.telling[:1], *failure.lines[-_LAST_LINES:]]
    if failure.has_ended and not any(map(_is_complaint, last)):
        last = failure.telling
    if not any(map(_is_complaint, last)):
        return []
    found = [line for line in (*last, *reversed(failure.lines)) if _is_complaint(line)]
    # An error may name no address, while the line that announced the attempt does.
    found += [line for line in reversed(failure.lines) if "connecting to" in line.lower()][:1]
    return list(dict.fromkeys(line.strip() for line in found))[:8]


def _is_complaint(line: str) -> bool:
    return bool(FAILED_CONNECTION.search(line) or FAILED_LOOKUP.search(line) or TURNED_AWAY.search(line))


def _named(failure: Failure) -> Iterator[tuple[Address, str]]:
    for line in complaints(failure):
        # The address after `on` is that of the name server.
        text = re.sub(r" on [\d.]+:53|[\d.]+:\d+->[\d.]+:53", "", line).replace("/<unresolved>", "")
        text = re.sub(r"(?<=[a-z])/[\d.]{7,15}(?=:)", "", text)
        for host, port in _HOST_IN_WORDS.findall(text):
            if not re.search(re.escape(host) + r":\d", text):
                yield Address(host, int(port) if port else None, "its log"), line
        yield from ((address, line) for address in addresses_in(text, "its log"))


def is_unwell(snapshot: Snapshot, service: Service) -> bool:
    if not service.selects_pods:
        return False
    return has_ready_endpoints(snapshot, service) is False or any(port_faults(snapshot, service))


@cause(
    "dns-misconfigured",
    "Remove its dnsPolicy and dnsConfig, or use ClusterFirst (ClusterFirstWithHostNet on the host's network).",
)
def dns_misconfigured(snapshot: Snapshot, failure: Failure) -> Answer:
    """A failing pod's dnsPolicy or dnsConfig bypasses the cluster's DNS."""
    spec = spec_of(snapshot, failure.pod).fields
    policy, servers = str(spec["dnsPolicy"]) or "ClusterFirst", spec["dnsConfig"]["nameservers"].strings
    dns = next(filter(None, map(services(snapshot).get, _DNS_SERVICES)), None)
    is_bypassed = policy == "Default" or (policy == "ClusterFirst" and spec["hostNetwork"].value is True)
    if not is_bypassed and not (policy == "None" and not (dns and dns.cluster_ip in servers)):
        return None
    lookups = [line for line in complaints(failure) if FAILED_LOOKUP.search(line)]
    # Only a name inside the cluster needs its DNS, and system pods do without it on purpose.
    is_inside = any(resolve(snapshot, each.host, failure.pod.namespace) for each, _ in _named(failure))
    if not (lookups and (is_inside or policy == "None")) and not (
        policy == "None" and (complaints(failure) or not failure.lines)
    ):
        return None
    setting = f"dnsPolicy {policy}" + (f" with the name server {', '.join(servers)}" if servers else "")
    setting += " on the host's network" if policy == "ClusterFirst" else ""
    evidence = [failure.quote(line) for line in (lookups or complaints(failure))[:1]]
    message = f"has {setting}, so it {'cannot' if lookups else 'probably cannot'} look up the cluster's Services"
    return Found(failure.workload, message, evidence, certain=bool(lookups), pod=failure.pod)


def cluster_dns_down(snapshot: Snapshot, failure: Failure) -> Answer:
    line = next((line for line in complaints(failure) if FAILED_LOOKUP.search(line)), None)
    if line is None:
        return None
    for path in _DNS_SERVICES:
        service = services(snapshot).get(path)
        if service and is_unwell(snapshot, service) and failure.pod not in selected_pods(snapshot, service):
            return Because(service.record.ref, failure.quote(line))
    pods = _dns_pods(snapshot)
    if pods and not any(pod.ready for pod in pods) and failure.pod not in pods:
        return Because(pods[0].ref, failure.quote(line))
    return None


@once
def _dns_pods(snapshot: Snapshot) -> Sequence[Pod]:
    return [pod for pod in snapshot.pods if pod.labels.get("k8s-app") == "kube-dns" and pod.live]


def failing_dependency(snapshot: Snapshot, failure: Failure) -> Answer:
    """Its log, or else its spec, names a Service that fails."""
    pod = failure.pod
    for address, line in _named(failure):
        service = resolve(snapshot, address.host, pod.namespace)
        if service and is_unwell(snapshot, service) and pod not in selected_pods(snapshot, service):
            return Because(service.record.ref, failure.quote(line))
        if (peer := _pods_by_ip(snapshot).get(address.host)) and peer is not pod and not peer.ready:
            return Because(peer.ref, failure.quote(line))
    said = complaints(failure)
    if any(resolve(snapshot, each.host, pod.namespace) for each, _ in _named(failure)):
        return None
    # Without such a complaint, a log that tells of something else, or a probe that is set up wrong, rules it out.
    readiness = probe_failures(snapshot, pod, "readiness")
    if not said and (
        (failure.has_ended and failure.lines) or (readiness and "statuscode: 5" not in readiness.events[0].message)
    ):
        return None
    for address in addresses_of(snapshot, pod):
        service = resolve(snapshot, address.host, pod.namespace)
        if not (service and is_unwell(snapshot, service)) or pod in selected_pods(snapshot, service):
            continue
        if said:
            return Because(service.record.ref, failure.quote(said[0]))
        if _failed_first(snapshot, service, failure):
            text = f"{failure.workload} names {service.record.ref} in {address.source}, and probably needs it"
            return Because(service.record.ref, Evidence("spec", text))
    return _failing_server(snapshot, failure, said)


def _failed_first(snapshot: Snapshot, service: Service, failure: Failure) -> bool:
    """Without a log, only a client that worked until its Service failed is taken for its victim."""
    others = snapshot.pods_by_workload[failure.workload]
    has_pods = bool(selected_pods(snapshot, service) or selected_workloads(snapshot, service))
    return has_pods and not any(each.ready and each.owner != failure.pod.owner for each in others)


def _failing_server(snapshot: Snapshot, failure: Failure, said: Sequence[str]) -> Answer:
    """Its address is in a Secret, but its log names the kind of server, and one of that kind fails in its namespace."""
    text = " ".join((*said, *failure.telling)).lower()
    for name in _SERVERS if said else ():
        if name in text:
            failing = {
                snapshot.workload_of(pod): pod
                for pod in _unready_pods(snapshot).get(failure.pod.namespace, ())
                if any(name in each.image.rpartition("/")[2] or name == each.name for each in pod.resources.containers)
            }
            if len(failing) == 1 and failure.workload not in failing:
                return Because(next(iter(failing.values())).ref, failure.quote(said[0]))
    return None


@cause("readiness-probe-failing")
def server_turns_away(snapshot: Snapshot, failure: Failure) -> Answer:
    """The server may pass its probe at the moment, but the probe has been turned away in the same words."""
    match = next(filter(None, map(TURNED_AWAY.search, failure.telling)), None)
    events = [each for each in _turned_away_probes(snapshot) if match and match[0].lower() in each.message.lower()]
    servers = {
        snapshot.workload_of(pod): each for each in events if (pod := snapshot.index(Pod).get(each.subject.ref.path))
    }
    if match is None or len(servers) != 1 or failure.workload in servers:
        return None
    ((server, event),) = servers.items()
    evidence = [from_event(snapshot, event), failure.quote(match.string)]
    message = f"turns its readiness probe away, and probably its clients too: {match[0].lower()}"
    return Found(
        server, message, evidence, certain=False, advice="Raise its limit on connections, or find who holds them."
    )


@once
def _turned_away_probes(snapshot: Snapshot) -> Sequence[Event]:
    return [each for each in snapshot.events if each.reason == "Unhealthy" and TURNED_AWAY.search(each.message)]


@once
def _unready_pods(snapshot: Snapshot) -> Mapping[str, Sequence[Pod]]:
    found = defaultdict(list)
    for pod in snapshot.pods:
        if pod.live and not pod.ready:
            found[pod.namespace].append(pod)
    return found


@once
def _pods_by_ip(snapshot: Snapshot) -> Mapping[str, Pod]:
    """Pods on the host's network share an address, which then names none of them."""
    counts = Counter(pod.ip for pod in snapshot.pods if not pod.finished)
    return {pod.ip: pod for pod in snapshot.pods if not pod.finished and counts[pod.ip] == 1}


@cause("address-unknown")
def wrong_address(snapshot: Snapshot, failure: Failure) -> Answer:
    namespace = failure.pod.namespace
    for address, line in _named(failure):
        own = [each for each in addresses_of(snapshot, failure.pod) if each.host == address.host]
        fault = address_fault(snapshot, address._replace(source=own[0].source) if own else address, namespace)
        path = service_path(address.host, namespace)
        is_absent = path and snapshot.has_all("Service", namespace) and not resolve(snapshot, address.host, namespace)
        if (
            not fault
            and own
            and is_absent
            and FAILED_LOOKUP.search(line)
            and ("." not in address.host or ".svc" in address.host)
        ):
            fault = f"{own[0].source} names a host that is no Service"
        if fault:
            return Found(
                failure.workload,
                f"probably calls a wrong address: {fault}",
                [failure.quote(line)],
                False,
                pod=failure.pod,
            )
    said = complaints(failure)
    for address in addresses_of(snapshot, failure.pod) if said else ():
        if fault := address_fault(snapshot, address, namespace):
            return Found(
                failure.workload,
                f"probably calls a wrong address: {fault}",
                [failure.quote(said[0])],
                False,
                pod=failure.pod,
            )
    return None


@cause("dependency-down", "Look at that server, and at the network and the policies between it and its clients.")
def dependency_down(snapshot: Snapshot, failure: Failure) -> Answer:
    """Clients fail on a Service's address, and the snapshot shows no fault of its own, as for a server outside."""
    named = list(_named(failure))
    # A log may give only the IP address that the name led to.
    ports = {address.port: line for address, line in named if address.port}
    named += [(each, ports[each.port]) for each in addresses_of(snapshot, failure.pod) if each.port in ports]
    for address, line in named:
        service = resolve(snapshot, address.host, failure.pod.namespace)
        if service is None or failure.pod in selected_pods(snapshot, service):
            continue
        # A ready server that serves a ready pod of the same workload is not what is wrong.
        if service.selects_pods and (
            not failure.has_ended or any(each.ready for each in snapshot.pods_by_workload[failure.workload])
        ):
            continue
        port = f" on port {address.port}" if address.port else ""
        place = f"; it stands for {service.external_name}" if service.external_name else ""
        return Found(
            service.record.ref, f"does not seem to answer its clients{port}{place}", [failure.quote(line)], False
        )
    return None
