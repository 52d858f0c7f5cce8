"""Services, claims, custom resources and measured usage, from descriptions and rows."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.values import (
    UNKNOWN_QUANTITY,
    Ago,
    Sketch,
    Tree,
    UnreadableError,
    age,
    date,
    integer,
    pairs,
    quantity,
    shown,
)
from analyzer.model.pod import UNNAMED
from analyzer.model.resources import CPU, MEMORY

_PORT = re.compile(r"(?:(\S+)\s+)?([\w-]+)/(\w*)")
_ADDRESS = re.compile(r"\[?([\da-f.:]+?)\]?(?::(\d{1,5}))?(?: \+ \d+ more\.\.\.)?")
_DEEPEST = 20


def described_service(description: Section) -> Tree:
    ports: list[Tree] = []
    for each in description.sections:
        port = _PORT.fullmatch(each.value)
        if port and each.title == "Port" and port[2].isdecimal():
            ports.append({"name": shown(port[1] or ""), "port": int(port[2]), "protocol": port[3]})
        elif port and each.title == "TargetPort" and ports:
            ports[-1]["targetPort"] = int(port[2]) if port[2].isdecimal() else port[2]
    spec = {
        "type": description["Type"].value,
        "selector": pairs([description["Selector"].value]),
        "clusterIP": shown(description["IP"].value),
        "externalName": shown(description["External Name"].value),
        "externalIPs": description["External IPs"].entries or None,
        "ports": ports,
    }
    balancers = [{"hostname": each} for each in description["LoadBalancer Ingress"].entries]
    return {"metadata": description.metadata(), "spec": spec, "status": {"loadBalancer": {"ingress": balancers}}}


def beside_service(description: Section, name: str) -> Iterator[Sketch]:
    """Its ready endpoints."""
    subsets, port = [], None
    for each in description.sections:
        if each.title == "Port":
            port = _PORT.fullmatch(each.value)
        elif each.title == "Endpoints":
            subsets.append(_subset(each.value, shown(port[1] or "") if port else None))
    if subsets:
        yield Sketch("Endpoints", description["Namespace"].value, name, {"subsets": subsets})


def _subset(text: str, port_name: str | None) -> Tree:
    found = [match for each in text.split(",") if (match := _ADDRESS.fullmatch(each))]
    ports = [{"name": port_name, "port": int(match[2])} for match in found[:1] if match[2]]
    return {"addresses": [{"ip": match[1]} for match in found], "ports": ports}


def listed_service(row: Mapping[str, str]) -> Tree:
    """Its selector is left out, since the target ports that go with it are not shown."""
    ports = re.findall(r"(\d{1,5})(?::\d+)?/(\w+)", row["PORT(S)"])
    outside, type_ = row["EXTERNAL-IP"], row.get("TYPE")
    spec = {
        "type": type_,
        "clusterIP": shown(row["CLUSTER-IP"]),
        "externalName": outside if type_ == "ExternalName" else None,
        "ports": [{"port": int(number), "protocol": protocol} for number, protocol in ports],
    }
    balancers = [] if outside.startswith("<") else [{"hostname": outside}]
    return {"spec": spec, "status": {"loadBalancer": {"ingress": balancers}}}


def listed_endpoints(row: Mapping[str, str]) -> Tree:
    return {"subsets": [_subset(row["ENDPOINTS"], None)]}


def described_claim(description: Section) -> Tree:
    claim = _claim(description["Status"].value, description["Volume"].value, description["StorageClass"].value)
    claim["metadata"] |= description.metadata() | {"finalizers": description["Finalizers"].value.strip("[]").split()}
    return claim


def listed_claim(row: Mapping[str, str]) -> Tree:
    return _claim(row["STATUS"], row["VOLUME"], row.get("STORAGECLASS", ""))


def _claim(status: str, volume: str, storage_class: str) -> Tree:
    phase, deleted = status, None
    if status.startswith("Terminating"):
        lasts = re.search(r"lasts (\S+)\)", status)
        phase, deleted = "Bound" if volume else "Pending", (lasts and age(lasts[1])) or Ago(0)
    if phase not in ("Bound", "Pending", "Lost"):
        raise UnreadableError(f'"{status[:40]}" is not the status of a claim')
    spec = {"volumeName": volume, "storageClassName": shown(storage_class)}
    return {"metadata": {"deletionTimestamp": deleted}, "spec": spec, "status": {"phase": phase}}


def listed_usage(row: Mapping[str, str]) -> Tree:
    """A row of `top nodes`, `top pods` or `top pods --containers`."""
    usage = {CPU: quantity(row["CPU(cores)"]), MEMORY: quantity(row["MEMORY(bytes)"])}
    if UNKNOWN_QUANTITY in usage.values() and row["CPU(cores)"] != "<unknown>":
        raise UnreadableError("it is no row of usage")
    if "CPU%" in row or "CPU(%)" in row:
        shares = {name: row.get(f"{name.upper()}%") or row.get(f"{name.upper()}(%)", "") for name in usage}
        return {"usage": usage, "percent": {name: integer(share.removesuffix("%")) for name, share in shares.items()}}
    return {"containers": [{"name": row["NAME"] if "POD" in row else UNNAMED, "usage": usage}]}


def described_custom_object(description: Section) -> Tree:
    """kubectl prints every field, with its name turned into words."""
    inner = description["Metadata"]
    metadata = description.metadata() | {
        "creationTimestamp": date(inner["Creation Timestamp"].value),
        "deletionTimestamp": date(inner["Deletion Timestamp"].value),
        "finalizers": inner["Finalizers"].entries or None,
        "generation": _fields(inner["Generation"], 0),
        "ownerReferences": _fields(inner["Owner References"], 0),
    }
    spec, status = _fields(description["Spec"], 0), _fields(description["Status"], 0)
    return {"apiVersion": description["API Version"].value, "metadata": metadata, "spec": spec, "status": status}


def _fields(section: Section, depth: int) -> Any:
    """A list's items follow each other without a mark. Their keys are sorted, so one that goes back starts the next."""
    if section.value:
        plain = {"true": True, "false": False, "<nil>": None}
        return (
            int(section.value) if re.fullmatch("[0-9]{1,18}", section.value) else plain.get(section.value, section.text)
        )
    if not section.sections or depth > _DEEPEST:
        return section.entries or None
    items: list[Tree] = [{}]
    for each in section.sections:
        first, *others = each.title.split(" ")
        key = first.lower() + "".join(others)
        if items[-1] and key.lower() <= max(map(str.lower, items[-1])):
            items.append({})
        items[-1][key] = _fields(each, depth + 1)
    return items if len(items) > 1 or section.title in ("Conditions", "Owner References") else items[0]
