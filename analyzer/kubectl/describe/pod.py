"""`describe pod`."""

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, EventIndex, Lines, optional
from analyzer.kubectl.describe.containers import containers, resources, seccomp
from analyzer.kubectl.describe.parts import controlled_by, identity, labels_and_annotations
from analyzer.kubectl.describe.placement import spread_constraints, tolerations
from analyzer.kubectl.describe.volumes import volumes
from analyzer.model.fields import Fields
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot

_CONTAINER_LISTS = (
    ("Init Containers", "initContainers", "initContainerStatuses"),
    ("Containers", "containers", "containerStatuses"),
    ("Ephemeral Containers", "ephemeralContainers", "ephemeralContainerStatuses"),
)


def describe_pod(snapshot: Snapshot, pod: Pod, events: EventIndex | None) -> str:
    uid = pod.uid if pod.mirror_uid is None else pod.mirror_uid
    return common.finish(_lines(snapshot, pod), snapshot, events.about(pod, uid, None) if events else None)


def _lines(snapshot: Snapshot, pod: Pod) -> Lines:
    fields = Fields.of(snapshot, pod)
    spec, status = fields["spec"], fields["status"]
    yield from _identity(pod, fields)
    yield from _state(snapshot, pod, spec, status)
    if spec["resources"]:
        yield "Resources:"
        yield from common.indented(1, resources(spec["resources"]))
    for title, key, status_key in _CONTAINER_LISTS:
        if spec[key].items:
            yield f"{title}:"
            yield from containers(pod, spec[key].items, status[status_key].items)
    conditions = [(str(each["type"]), str(each["status"])) for each in status["conditions"].items]
    first = dict(reversed(conditions))
    yield from _type_table("Readiness Gates", [(gate, first.get(gate, NONE)) for gate in pod.readiness_gates])
    yield from _type_table("Conditions", conditions)
    yield from volumes(spec["volumes"].items)
    yield f"QoS Class:\t{pod.qos}"
    yield from common.labels("Node-Selectors", pod.constraints.node_selector)
    yield from tolerations("Tolerations", spec)
    yield from spread_constraints(spec)


def _identity(pod: Pod, fields: Fields) -> Lines:
    spec = fields["spec"]
    yield from identity(pod)
    yield from optional("Priority", spec["priority"])
    yield from optional("Priority Class Name", spec["priorityClassName"])
    yield from optional("Runtime Class Name", spec["runtimeClassName"])
    yield from optional("Service Account", spec["serviceAccountName"])
    yield f"Node:\t{pod.node_name}/{fields['status']['hostIP']}" if pod.node_name else f"Node:\t{NONE}"
    yield from optional("Start Time", common.date(pod.started) if pod.started else "")
    yield from labels_and_annotations(pod, fields)


def _state(snapshot: Snapshot, pod: Pod, spec: Fields, status: Fields) -> Lines:
    if pod.deleted and not pod.finished:
        yield f"Status:\tTerminating (lasts {common.age(snapshot, pod.deleted)})"
        yield f"Termination Grace Period:\t{pod.grace_seconds or 0}s"
    else:
        yield f"Status:\t{pod.phase}"
    yield from optional("Reason", pod.reason)
    yield from optional("Message", pod.message)
    yield from seccomp(spec, "")
    yield f"IP:\t{status['podIP']}"
    addresses = status["podIPs"].items
    yield "IPs:" if addresses else f"IPs:\t{NONE}"
    yield from (f"  IP:\t{address['ip']}" for address in addresses)
    yield from controlled_by(pod)
    yield from optional("NominatedNodeName", pod.nominated_node)


def _type_table(title: str, rows: list[tuple[str, str]]) -> Lines:
    if rows:
        yield f"{title}:"
        yield "  Type\tStatus"
        yield from (f"  {type_} \t{status} " for type_, status in rows)
