"""`describe` of Services, Endpoints and Ingresses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, Lines, optional
from analyzer.kubectl.describe import parts
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot

_MOST_ADDRESSES = 3


def service(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec = fields["spec"]
    yield from parts.heading(obj, fields)
    yield f"Selector:\t{parts.joined_pairs(spec['selector'].mapping)}"
    yield f"Type:\t{spec['type']}"
    yield from optional("IP Family Policy", spec["ipFamilyPolicy"])
    yield f"IP Families:\t{','.join(spec['ipFamilies'].strings) or NONE}"
    yield f"IP:\t{spec['clusterIP']}"
    yield f"IPs:\t{','.join(spec['clusterIPs'].strings) or NONE}"
    yield from optional("External IPs", ",".join(spec["externalIPs"].strings))
    yield from optional("Desired LoadBalancer IP", spec["loadBalancerIP"])
    yield from optional("External Name", spec["externalName"])
    balancers = fields["status"]["loadBalancer"]["ingress"].items
    yield from optional("LoadBalancer Ingress", ", ".join(map(_load_balancer, balancers)))
    for port in spec["ports"].items:
        name, protocol = parts.or_unset(port["name"]), port["protocol"]
        yield f"Port:\t{name}\t{port['port'].number}/{protocol}"
        yield f"TargetPort:\t{port['targetPort'].number}/{protocol}"
        if port["nodePort"].integer:
            yield f"NodePort:\t{name}\t{port['nodePort']}/{protocol}"
        yield f"Endpoints:\t{_addresses(snapshot, obj, str(port['name']))}"
    yield f"Session Affinity:\t{spec['sessionAffinity']}"
    yield from optional("External Traffic Policy", spec["externalTrafficPolicy"])
    yield from optional("Internal Traffic Policy", spec["internalTrafficPolicy"])
    yield from optional("HealthCheck NodePort", spec["healthCheckNodePort"].integer or "")
    yield from optional("LoadBalancer Source Ranges", ",".join(spec["loadBalancerSourceRanges"].strings))
    yield from optional("Traffic Distribution", spec["trafficDistribution"])


def endpoints(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    yield from parts.heading(obj, fields)
    yield "Subsets:"
    for subset in fields["subsets"].items:
        for title, key in (("Addresses", "addresses"), ("NotReadyAddresses", "notReadyAddresses")):
            yield f"  {title}:\t{','.join(str(address['ip']) for address in subset[key].items) or NONE}"
        if ports := subset["ports"].items:
            rows = ((parts.or_unset(port["name"]), port["port"].number, port["protocol"]) for port in ports)
            yield "  Ports:"
            yield from common.indented(2, parts.table(("Name", "Port", "Protocol"), rows))
        yield ""


def ingress(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec, balancers = fields["spec"], fields["status"]["loadBalancer"]["ingress"].items
    default = spec["defaultBackend"] or spec["backend"]
    default_text = _backend(snapshot, obj.namespace, default) if default else "<default>"
    yield f"Name:\t{obj.name}"
    yield from common.labels("Labels", obj.labels)
    yield f"Namespace:\t{obj.namespace}"
    yield f"Address:\t{','.join(sorted({str(each['ip']) or str(each['hostname']) for each in balancers} - {''}))}"
    yield f"Ingress Class:\t{str(spec['ingressClassName']) or NONE}"
    yield f"Default backend:\t{default_text}"
    if spec["tls"].items:
        yield "TLS:"
    for entry in spec["tls"].items:
        action = f"{entry['secretName']} terminates" if str(entry["secretName"]) else "SNI routes"
        yield f"  {action} {','.join(entry['hosts'].strings)}"
    yield from ("Rules:", "  Host\tPath\tBackends", "  ----\t----\t--------")
    rules = [rule for rule in spec["rules"].items if rule["http"]]
    for rule in rules:
        yield f"  {str(rule['host']) or '*'}\t"
        for path in rule["http"]["paths"].items:
            yield f"    \t{path['path']} \t{_backend(snapshot, obj.namespace, path['backend'])}"
    if not rules:
        yield f"  *\t*\t{default_text}"
    yield from common.annotations(fields["metadata"]["annotations"].mapping)


def address_kind(snapshot: Snapshot) -> str:
    """kubectl reads slices only. Many collectors take only the older Endpoints, which hold the same addresses."""
    if snapshot.records_of("Endpoints") and not snapshot.records_of("EndpointSlice"):
        return "Endpoints"
    return "EndpointSlice"


def _load_balancer(entry: Fields) -> str:
    if not str(entry["ip"]):
        return str(entry["hostname"])
    return f"{entry['ip']} ({entry['ipMode']})" if entry["ipMode"] else str(entry["ip"])


def _backend(snapshot: Snapshot, namespace: str, backend: Fields) -> str:
    if resource := backend["resource"]:
        return f"APIGroup: {str(resource['apiGroup']) or NONE}, Kind: {resource['kind']}, Name: {resource['name']}"
    name, written = backend["service"]["name"] or backend["serviceName"], backend["service"]["port"]
    port = str(written["number"].integer or written["name"] or backend["servicePort"])
    found = snapshot.records_of("Service").get(f"{namespace}/{name}")
    if found is None:
        is_gone = snapshot.has_all("Service", namespace)
        return f'{name}:{port} (<error: services "{name}" not found>)' if is_gone else f"{name}:{port} (<unknown>)"
    ports = Fields.of(snapshot, found)["spec"]["ports"].items
    port_name = next((str(each["name"]) for each in ports if port in (str(each["port"]), str(each["name"]))), "")
    return f"{name}:{port} ({_addresses(snapshot, found, port_name)})"


def _addresses(snapshot: Snapshot, service_: Object, port_name: str) -> str:
    if address_kind(snapshot) == "Endpoints":
        record = snapshot.records_of("Endpoints").get(service_.path)
        sources = Fields.of(snapshot, record)["subsets"].items if record else []
        addresses = [address for subset in sources for address in _in_subset(subset, port_name)]
    else:
        slices = _slices_by_service(snapshot).get((service_.namespace, service_.name), ())
        sources = [Fields.of(snapshot, each) for each in slices]
        addresses = [address for each in sources for address in _in_slice(each, port_name)]
    if not sources:
        return NONE
    more = len(addresses) - _MOST_ADDRESSES
    return ",".join(addresses[:_MOST_ADDRESSES]) + (f" + {more} more..." if more > 0 else "")


def _in_slice(slice_: Fields, port_name: str) -> Iterator[str]:
    ready = (each for each in slice_["endpoints"].items if str(each["conditions"]["ready"]) != "false")
    return _with_port([ip for each in ready for ip in each["addresses"].strings[:1]], slice_["ports"], port_name)


def _in_subset(subset: Fields, port_name: str) -> Iterator[str]:
    return _with_port([str(each["ip"]) for each in subset["addresses"].items], subset["ports"], port_name)


def _with_port(ips: Sequence[str], ports: Fields, port_name: str) -> Iterator[str]:
    if not ports.items:
        yield from ips
    for port in ports.items:
        if str(port["name"]) == port_name:
            yield from (f"[{ip}]:{port['port']}" if ":" in ip else f"{ip}:{port['port']}" for ip in ips)


@once
def _slices_by_service(snapshot: Snapshot) -> Mapping[tuple[str, str], Sequence[Object]]:
    found = defaultdict(list)
    for each in snapshot.records_of("EndpointSlice").values():
        found[each.namespace, each.labels.get("kubernetes.io/service-name", "")].append(each)
    return found
