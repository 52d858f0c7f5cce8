"""A node, from its description or from a row of `get nodes`."""

import re
from collections.abc import Iterator, Mapping

import msgspec

from analyzer.loading.kinds.common import PRINTED_TOTALS
from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.values import (
    UNKNOWN_QUANTITY,
    Sketch,
    Tree,
    UnreadableError,
    age,
    counts,
    date,
    quantity,
    shown,
)
from analyzer.model.pod import UNNAMED
from analyzer.model.resources import CPU, MEMORY

_DATE = r"\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}"
_CONDITION = re.compile(rf"\s+(\S+)\s+(?:(\S+)\s+)?({_DATE})\s+({_DATE})(?:\s+(\w+)(?:\s{{2,}}|$))?\s*(.*)")
_SHARE = r"(\S+) \(-?\d+%\)"
_SHARES = rf"{_SHARE}\s+{_SHARE}\s+{_SHARE}\s+{_SHARE}"
_POD = re.compile(rf"\s+(\S+)\s+(\S+)\s+{_SHARES}(?:\s+(\S+))?")
_TOTAL = re.compile(r"\s+([a-z]\S*)\s+(\S+)(?: \(-?\d+%\))?\s+(\S+)(?: \(-?\d+%\))?")
_TAINT = re.compile(r"([^=:]+)(?:=([^:]*))?(?::(\w+))?")
_SYSTEM = {
    "Kernel Version": "kernelVersion",
    "OS Image": "osImage",
    "Operating System": "operatingSystem",
    "Architecture": "architecture",
    "Container Runtime Version": "containerRuntimeVersion",
    "Kubelet Version": "kubeletVersion",
}


def described_node(description: Section) -> Tree:
    metadata: Tree = description.metadata() | {"creationTimestamp": date(description["CreationTimestamp"].value)}
    if totals := _totals(description):
        metadata["annotations"][PRINTED_TOTALS] = msgspec.json.encode(totals).decode()
    taints = filter(None, map(_TAINT.fullmatch, description["Taints"].entries))
    conditions = filter(None, (_CONDITION.fullmatch(line.text) for line in description["Conditions"].lines))
    return {
        "metadata": metadata,
        "spec": {
            "unschedulable": description["Unschedulable"].value == "true",
            "taints": [{"key": each[1], "value": each[2], "effect": each[3]} for each in taints],
            "providerID": shown(description["ProviderID"].value),
        },
        "status": {
            "conditions": [_condition(each) for each in conditions],
            "addresses": [{"type": each.title, "address": each.value} for each in description["Addresses"].sections],
            "capacity": {each.title: quantity(each.value) for each in description["Capacity"].sections},
            "allocatable": _allocatable(description),
            "nodeInfo": {key: description["System Info"][title].value for title, key in _SYSTEM.items()},
        },
    }


def _allocatable(description: Section) -> Tree:
    """Where that part is cut off, the capacity must not stand in for it."""
    printed = {each.title: quantity(each.value) for each in description["Allocatable"].sections}
    if description["System Info"] and not description.has_elision:
        return printed
    return {each.title: UNKNOWN_QUANTITY for each in description["Capacity"].sections} | printed


def _condition(match: re.Match[str]) -> Tree:
    type_, status, heartbeat, transition, reason, message = match.groups("")
    times = {"lastHeartbeatTime": date(heartbeat), "lastTransitionTime": date(transition)}
    return {"type": type_, "status": status, "reason": reason, "message": message, **times}


def _totals(description: Section) -> Tree | None:
    """Up to 1.10 they are one row of four shares."""
    texts = [line.text for line in description["Allocated resources"].lines]
    totals = [match.groups() for text in texts if (match := _TOTAL.fullmatch(text))]
    for old in filter(None, (re.fullmatch(rf"\s+{_SHARES}", text) for text in texts)):
        totals = [(CPU, old[1], old[2]), (MEMORY, old[3], old[4])]
    if not totals:
        return None
    return {
        "requests": {name: quantity(requests) for name, requests, _ in totals},
        "limits": {name: quantity(limits) for name, _, limits in totals},
        "pods": counts(description["Non-terminated Pods"].value).get("in"),
    }


def beside_node(description: Section, name: str) -> Iterator[Sketch]:
    """Its lease, and its pods. What a pod takes of other resources than cpu and memory is not shown."""
    if renewed := date(description["Lease"]["RenewTime"].value):
        spec = {"holderIdentity": shown(description["Lease"]["HolderIdentity"].value), "renewTime": renewed}
        yield Sketch("Lease", "kube-node-lease", name, {"spec": spec})
    totals = _totals(description) or {"requests": {}, "limits": {}}
    others = {
        side: {key: UNKNOWN_QUANTITY for key, size in totals[side].items() if size != "0" and key not in (CPU, MEMORY)}
        for side in ("requests", "limits")
    }
    for line in description["Non-terminated Pods"].lines:
        if row := _POD.fullmatch(line.text):
            sizes = {"requests": {CPU: row[3], MEMORY: row[5]}, "limits": {CPU: row[4], MEMORY: row[6]}}
            resources = {
                side: {key: quantity(size) for key, size in written.items() if size != "0"}
                for side, written in sizes.items()
            }
            fields = {
                "metadata": {"creationTimestamp": age(row[7] or "<unknown>")},
                "spec": {
                    "nodeName": name,
                    "resources": resources,
                    "containers": [{"name": UNNAMED, "resources": others}],
                },
                "status": {"qosClass": "<unknown>"},
            }
            yield Sketch("Pod", row[1], row[2], fields, line=line.number, text=f"{line.text.strip()}\n")


def listed_node(row: Mapping[str, str]) -> Tree:
    """`NotReady` stands for both False and Unknown."""
    words = row["STATUS"].split(",")
    if words[0] not in ("Ready", "NotReady", "Unknown"):
        raise UnreadableError("it is no row of a node")
    status = "True" if words[0] == "Ready" else "not True"
    roles = (shown(row.get("ROLES", "")) or "").split(",")
    address = shown(row.get("INTERNAL-IP", ""))
    return {
        "metadata": {"labels": {f"node-role.kubernetes.io/{role}": "" for role in roles if role}},
        "spec": {"unschedulable": "SchedulingDisabled" in words},
        "status": {
            "conditions": [] if words[0] == "Unknown" else [{"type": "Ready", "status": status}],
            "addresses": [{"type": "InternalIP", "address": address}] if address else [],
            "nodeInfo": {"kubeletVersion": row["VERSION"], "osImage": shown(row.get("OS-IMAGE", ""))},
        },
    }
