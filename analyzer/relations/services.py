"""Services, and the pods behind them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from analyzer.kubernetes.specs.pod_spec import Port, Spec, spec_of
from analyzer.model.base import Pasted, Value
from analyzer.model.fields import Fields
from analyzer.model.likeness import NEARLY, similarity
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.selector import Selector
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.model.workload import Workload
from analyzer.relations.owners import serving_workloads

_AUXILIARY = re.compile("metric|health|admin|prom|debug|manage|probe|export|monitor")


class ServicePort(NamedTuple):
    number: int
    name: str
    protocol: str
    target: str

    def number_on(self, ports: Sequence[Port]) -> int | None:
        """Of its target, on a pod that declares these ports."""
        if self.target.isdecimal():
            return int(self.target)
        return next((each.number for each in ports if each.name == self.target), None)


class Service(Value, frozen=True):
    record: Record
    selector: Selector
    ports: list[ServicePort]
    cluster_ip: str
    external_name: str
    publishes_unready: bool
    is_load_balancer: bool

    @property
    def is_headless(self) -> bool:
        return self.cluster_ip == "None"

    @property
    def selects_pods(self) -> bool:
        return not self.selector.empty and not self.external_name

    def selects(self, pod: Pod) -> bool:
        return self.selects_pods and pod.namespace == self.record.namespace and self.selector.matches(pod.labels)


@once
def services(snapshot: Snapshot) -> Mapping[str, Service]:
    return {path: _service(snapshot, record) for path, record in snapshot.records_of("Service").items()}


def _service(snapshot: Snapshot, record: Record) -> Service:
    spec = Fields.of(snapshot, record)["spec"]
    ports = [
        ServicePort(
            each["port"].integer,
            str(each["name"]),
            str(each["protocol"]) or "TCP",
            str(each["targetPort"] if each["targetPort"].value else each["port"]),
        )
        for each in spec["ports"].items
    ]
    return Service(
        record=record,
        selector=Selector(spec["selector"].mapping),
        ports=ports,
        cluster_ip=str(spec["clusterIP"]),
        external_name=str(spec["externalName"]),
        is_load_balancer=str(spec["type"]) == "LoadBalancer",
        publishes_unready=spec["publishNotReadyAddresses"].value is True,
    )


def selected_pods(snapshot: Snapshot, service: Service) -> list[Pod]:
    if not service.selects_pods:
        return []
    return [pod for pod in snapshot.select_pods(service.record.namespace, service.selector) if not pod.finished]


def services_of(snapshot: Snapshot, pod: Pod) -> list[Service]:
    near = (
        each for label in pod.labels.items() for each in _services_by_label(snapshot).get((pod.namespace, *label), ())
    )
    return [service for service in near if service.selects(pod)]


@once
def _services_by_label(snapshot: Snapshot) -> Mapping[tuple[str, str, str], Sequence[Service]]:
    """By the label of its selector that fewest Services ask for."""
    selecting = [each for each in services(snapshot).values() if each.selects_pods]
    counts = Counter(label for each in selecting for label in each.selector.match_labels.items())
    found = defaultdict(list)
    for service in selecting:
        key, value = min(service.selector.match_labels.items(), key=counts.__getitem__)
        found[service.record.namespace, key, value].append(service)
    return found


def selected_workloads(snapshot: Snapshot, service: Service) -> list[Workload]:
    """Those whose pods it would select, whether they have any or not."""
    if not service.selects_pods:
        return []
    buckets = [
        _workloads_by_label(snapshot).get((service.record.namespace, *pair), ())
        for pair in service.selector.match_labels.items()
    ]
    return [each for each in min(buckets, key=len) if each.template and service.selector.matches(each.template.labels)]


@once
def _workloads_by_label(snapshot: Snapshot) -> Mapping[tuple[str, str, str], Sequence[Workload]]:
    found = defaultdict(list)
    for workload in serving_workloads(snapshot):
        if workload.template:
            for key, value in workload.template.labels.items():
                found[workload.namespace, key, value].append(workload)
    return found


def has_ready_endpoints(snapshot: Snapshot, service: Service) -> bool | None:
    """By its pods where they were collected, else by its endpoints. None if neither was."""
    pods = selected_pods(snapshot, service)
    if any(pod.live and (pod.ready or (service.publishes_unready and pod.ip)) for pod in pods):
        return True
    if any(pod.phase for pod in pods) and snapshot.coverage[Pod.KIND].covers(service.record.namespace):
        return False
    if records := _endpoints(snapshot).get(service.record.path):
        return any(_lists_ready_address(Fields.of(snapshot, record)) for record in records)
    is_live = bool(service.cluster_ip) and not pods
    return False if is_live and snapshot.coverage[Pod.KIND].covers(service.record.namespace) else None


@once
def _endpoints(snapshot: Snapshot) -> Mapping[str, Sequence[Record]]:
    found = defaultdict(list)
    for path, record in snapshot.records_of("Endpoints").items():
        found[path].append(record)
    for record in snapshot.records_of("EndpointSlice").values():
        found[f"{record.namespace}/{record.labels.get('kubernetes.io/service-name')}"].append(record)
    return found


def _lists_ready_address(fields: Fields) -> bool:
    if any(subset["addresses"].items for subset in fields["subsets"].items):
        return True
    return any(each["conditions"]["ready"].value is not False for each in fields["endpoints"].items)


class NearMiss(NamedTuple):
    pod: Pod
    difference: str


def nearly_selected(snapshot: Snapshot, service: Service) -> NearMiss | None:
    """A pod that the Service is evidently meant for, though one label differs."""
    namespace, wanted = service.record.namespace, service.selector.match_labels
    best: tuple[float, NearMiss] | None = None
    for name, pod in _unserved(snapshot).get(namespace, {}).items():
        wrong = [(key, value) for key, value in wanted.items() if pod.labels.get(key) != value]
        if len(wrong) != 1:
            continue
        key, value = wrong[0]
        has = pod.labels.get(key)
        likeness = max(similarity(name, service.record.name), similarity(value, has or ""))
        if has is None and value in pod.labels.values():
            likeness = max(likeness, NEARLY)
        if likeness >= NEARLY and (best is None or likeness > best[0]):
            found = f"no label {key}" if has is None else f"{key}={has}"
            best = likeness, NearMiss(pod, f"{found}, not {key}={value}")
    return best[1] if best else None


@once
def _unserved(snapshot: Snapshot) -> Mapping[str, Mapping[str, Pod]]:
    """By namespace and name, a ready pod of each workload that a Service without pods could be meant for."""
    served = set()
    for service in services(snapshot).values():
        pods = [] if service.is_headless else selected_pods(snapshot, service)
        served |= {snapshot.workload_of(pod) for pod in pods}
    found: dict[str, dict[str, Pod]] = defaultdict(dict)
    for ref, of_workload in snapshot.pods_by_workload.items():
        is_free = ref not in served or _lacks_own_service(snapshot, ref.path)
        known = (pod for pod in of_workload if pod.pasted is not Pasted.FRAGMENT)
        if is_free and (pod := next((pod for pod in known if pod.ready and pod.live), None)):
            found[ref.namespace][ref.name] = pod
    return found


def _lacks_own_service(snapshot: Snapshot, path: str) -> bool:
    namesake = services(snapshot).get(path)
    return namesake is not None and not selected_pods(snapshot, namesake)


class PortFault(NamedTuple):
    text: str
    is_certain: bool


def port_faults(snapshot: Snapshot, service: Service) -> Iterator[PortFault]:
    """Containers need not declare their ports, so a number is wrong only where the pod shows its real one."""
    pods = {
        pod.owner or pod.ref: pod
        for pod in selected_pods(snapshot, service)
        if pod.live and pod.pasted is not Pasted.FRAGMENT
    }
    specs = [spec_of(snapshot, pod) for pod in pods.values()]
    declared = {port for spec in specs for port in spec.ports}
    targets = {port.target for port in service.ports}
    spare = sorted(port for port in declared if not {str(port.number), port.name} & targets)
    has = listing(
        f"{port.number}/{port.protocol}" + (f" ({port.name})" if port.name else "") for port in sorted(declared)
    )
    is_pasted = any(pod.pasted for pod in pods.values())
    # An older kubectl describes ports without their names.
    if not specs or (is_pasted and not any(port.name for port in declared) and not all(map(str.isdecimal, targets))):
        return
    for port in service.ports:
        same = [each for each in declared if port.target in (each.name, str(each.number))]
        if any(each.protocol == port.protocol for each in same) or _is_resolved(snapshot, service, port):
            continue
        sends = f"port {port.number} goes to target port {port.target}"
        if same and not any(each.target == port.target and each.protocol != port.protocol for each in service.ports):
            yield PortFault(
                f"{sends} by protocol {port.protocol}, but its pods serve {has}", not port.target.isdecimal()
            )
        elif not same and not port.target.isdecimal():
            # A chart often gives its Service a port for an exporter that is switched off.
            if len(service.ports) == 1 or (spare and not _AUXILIARY.search(port.target)):
                yield PortFault(f"{sends}, a name that no container declares; its pods have {has or 'no port'}", True)
        elif not same and len(service.ports) == 1:
            is_main = any(_is_main_port(each, port, _probed_ports(specs)) for each in spare)
            if is_main and not names_port(specs, int(port.target)):
                yield PortFault(f"{sends}, but its pods declare {has}", False)


def names_port(specs: Sequence[Spec], number: int) -> bool:
    """Whether a probe, an env value or an argument has it."""
    return number in _probed_ports(specs) or is_in_settings(specs, number)


def is_in_settings(specs: Sequence[Spec], number: int) -> bool:
    return any(str(number) in text for spec in specs for text in _settings(spec))


def _probed_ports(specs: Sequence[Spec]) -> set[int | None]:
    containers = (container for spec in specs for container in spec.containers)
    return {each.port_number(probe.port) for each in containers for probe in each.probes.values()}


def _is_resolved(snapshot: Snapshot, service: Service, port: ServicePort) -> bool:
    """Whether the endpoints controller found a number for a named target port."""
    if port.target.isdecimal():
        return False
    for record in _endpoints(snapshot).get(service.record.path, ()):
        fields = Fields.of(snapshot, record)
        for holder in (fields, *fields["subsets"].items):
            if any(str(each["name"]) == port.name and each["port"] for each in holder["ports"].items):
                return True
    return False


def _settings(spec: Spec) -> Iterator[str]:
    for container in spec.containers:
        yield from container.env.values()
        yield from container.words


def _is_main_port(declared: Port, port: ServicePort, probed: set[int | None]) -> bool:
    """Whether the Service was evidently meant to reach this port, rather than one that is not declared."""
    if _AUXILIARY.search(declared.name):
        return False
    return declared.number == port.number or declared.number in probed or (declared.name == port.name != "")
