"""Services, their endpoints, and the ways in."""

from collections.abc import Sequence

from analyzer.kubectl.common import NONE, UNKNOWN, UNSET
from analyzer.kubectl.tables.column import AGE, NAME, Column, Row, Table, labels, selector, text, wide

_MOST_LISTED = 3


def _first_few(entries: Sequence[str]) -> str:
    more = len(entries) - _MOST_LISTED
    return ",".join(entries[:_MOST_LISTED]) + (f" + {more} more..." if more > 0 else "")


def _load_balancers(row: Row) -> list[str]:
    return sorted(
        {str(each["ip"]) or str(each["hostname"]) for each in row["status.loadBalancer.ingress"].items} - {""}
    )


_service_type = text("spec.type", "ClusterIP")


def _external_ip(row: Row) -> str:
    external = row["spec.externalIPs"].strings
    match _service_type(row):
        case "ClusterIP" | "NodePort":
            return ",".join(external) or NONE
        case "LoadBalancer":
            return ",".join(_load_balancers(row) + external) or "<pending>"
        case "ExternalName":
            return str(row["spec.externalName"])
    return UNKNOWN


def _service_ports(row: Row) -> str:
    ports = []
    for port in row["spec.ports"].items:
        node_port = f":{port['nodePort']}" if port["nodePort"].integer else ""
        ports.append(f"{port['port'].number}{node_port}/{str(port['protocol']) or 'TCP'}")
    return ",".join(ports) or NONE


def _endpoints(row: Row) -> str:
    subsets = row["subsets"].items
    entries = []
    for subset in subsets:
        addresses = [str(address["ip"]) for address in subset["addresses"].items]
        hosts = [f"[{address}]" if ":" in address else address for address in addresses]
        ports = subset["ports"].items
        entries += [f"{host}:{port['port']}" for port in ports for host in hosts] if ports else addresses
    return _first_few(entries) if subsets else NONE


def _slice_ports(row: Row) -> str:
    return _first_few([str(port["port"]) or str(port["name"]) or "*" for port in row["ports"].items]) or UNSET


def _slice_endpoints(row: Row) -> str:
    return _first_few([address for each in row["endpoints"].items for address in each["addresses"].strings]) or UNSET


def _ingress_hosts(row: Row) -> str:
    """kubectl counts the rules that it did not show, with a host or without."""
    rules = [str(rule["host"]) for rule in row["spec.rules"].items]
    hosts = [host for host in rules if host]
    positions = [position for position, host in enumerate(rules) if host]
    is_cut = len(hosts) >= _MOST_LISTED and positions[_MOST_LISTED - 1] < len(rules) - 1
    more = f" + {len(rules) - _MOST_LISTED} more..." if is_cut else ""
    return ",".join(hosts[:_MOST_LISTED]) + more or "*"


def _class_parameters(row: Row) -> str:
    parameters = row["spec.parameters"]
    group = f".{parameters['apiGroup']}" if parameters["apiGroup"] else ""
    return f"{parameters['kind']}{group}/{parameters['name']}" if parameters else NONE


TABLES: dict[str, Table] = {
    "Service": (
        NAME,
        Column("TYPE", _service_type),
        Column("CLUSTER-IP", text("spec.clusterIP", NONE)),
        Column("EXTERNAL-IP", _external_ip),
        Column("PORT(S)", _service_ports),
        AGE,
        wide("SELECTOR", labels("spec.selector")),
    ),
    "Endpoints": (NAME, Column("ENDPOINTS", _endpoints), AGE),
    "EndpointSlice": (
        NAME,
        Column("ADDRESSTYPE", text("addressType")),
        Column("PORTS", _slice_ports),
        Column("ENDPOINTS", _slice_endpoints),
        AGE,
    ),
    "Ingress": (
        NAME,
        Column("CLASS", text("spec.ingressClassName", NONE)),
        Column("HOSTS", _ingress_hosts),
        Column("ADDRESS", lambda row: ",".join(_load_balancers(row))),
        Column("PORTS", lambda row: "80, 443" if row["spec.tls"].items else "80"),
        AGE,
    ),
    "IngressClass": (NAME, Column("CONTROLLER", text("spec.controller")), Column("PARAMETERS", _class_parameters), AGE),
    "NetworkPolicy": (NAME, Column("POD-SELECTOR", selector("spec.podSelector")), AGE),
    "ServiceCIDR": (NAME, Column("CIDRS", lambda row: ",".join(row["spec.cidrs"].strings)), AGE),
}
