"""Nodes, events, namespaces and what else describes the cluster."""

from analyzer.kubectl.common import NONE, UNKNOWN, age
from analyzer.kubectl.tables.column import (
    AGE,
    CREATED_AT,
    NAME,
    Cell,
    Column,
    Row,
    Table,
    count,
    number,
    quantity_text,
    text,
    wide,
)
from analyzer.model.event import Event
from analyzer.model.resources import CPU, MEMORY, add


def _address(type_: str) -> Cell:
    return lambda row: next((each.address for each in row.obj.addresses if each.type == type_), NONE)


def _first_seen(row: Row) -> str:
    return age(row.snapshot, row.obj.first_timestamp or row.obj.event_time)


def _last_seen(row: Row) -> str:
    event: Event = row.obj
    if event.series:
        return age(row.snapshot, event.series.last_observed_time)
    return age(row.snapshot, event.last_timestamp) if event.last_timestamp else _first_seen(row)


def _subject(row: Row) -> str:
    event: Event = row.obj
    return event.subject.kind.lower() + (f"/{event.subject.name}" if event.subject.name else "")


def _source(row: Row) -> str:
    event: Event = row.obj
    instance = event.source.host or event.reporter.host
    return (event.source.component or event.reporter.component) + (f", {instance}" if instance else "")


def _quota(limits: bool) -> Cell:
    def cell(row: Row) -> str:
        hard, used = row["status.hard"], row["status.used"]
        names = [name for name in sorted(hard.mapping) if name.startswith("limits.") == limits]
        return ", ".join(f"{name}: {quantity_text(used[name])}/{quantity_text(hard[name])}" for name in names)

    return cell


def _health(row: Row) -> str:
    status = _healthy("status")(row)
    return {"True": "Healthy", "": "Unknown"}.get(status, "Unhealthy")


def _healthy(key: str) -> Cell:
    return lambda row: next((str(each[key]) for each in row["conditions"].items if str(each["type"]) == "Healthy"), "")


def _claim_state(row: Row) -> str:
    states = ["deleted"] if row.obj.deleted else []
    if row["status.allocation"]:
        states.append("allocated")
        if row["status.reservedFor"].items:
            states.append("reserved")
    return ",".join(states) or "pending"


def _node_usage(resource: str) -> Cell:
    return lambda row: str(row.obj.usage.get(resource, UNKNOWN))


def _pod_usage(resource: str) -> Cell:
    return lambda row: str(add(row.obj.containers.values()).get(resource, UNKNOWN))


_WINDOW = Column("WINDOW", text("window", UNKNOWN))

TABLES: dict[str, Table] = {
    "Node": (
        NAME,
        Column("STATUS", lambda row: row.obj.status),
        Column("ROLES", lambda row: ",".join(row.obj.roles) or NONE),
        AGE,
        Column("VERSION", lambda row: row.obj.system.kubelet_version),
        wide("INTERNAL-IP", _address("InternalIP")),
        wide("EXTERNAL-IP", _address("ExternalIP")),
        wide("OS-IMAGE", lambda row: row.obj.system.os_image or UNKNOWN),
        wide("KERNEL-VERSION", lambda row: row.obj.system.kernel_version or UNKNOWN),
        wide("CONTAINER-RUNTIME", lambda row: row.obj.system.container_runtime_version or UNKNOWN),
    ),
    "Event": (
        Column("LAST SEEN", _last_seen),
        Column("TYPE", lambda row: row.obj.type),
        Column("REASON", lambda row: row.obj.reason),
        Column("OBJECT", _subject),
        wide("SUBOBJECT", lambda row: row.obj.subject.field_path),
        wide("SOURCE", _source),
        Column("MESSAGE", lambda row: row.obj.message.strip()),
        wide("FIRST SEEN", _first_seen),
        wide("COUNT", lambda row: str(row.obj.series.count if row.obj.series else row.obj.count or 1)),
        wide("NAME", NAME.cell),
    ),
    "Namespace": (NAME, Column("STATUS", text("status.phase")), AGE),
    "ConfigMap": (NAME, Column("DATA", count("data", "binaryData")), AGE),
    "Secret": (NAME, Column("TYPE", text("type", "Opaque")), Column("DATA", count("data")), AGE),
    "ResourceQuota": (NAME, Column("REQUEST", _quota(limits=False)), Column("LIMIT", _quota(limits=True)), AGE),
    "LimitRange": (NAME, CREATED_AT),
    "Lease": (NAME, Column("HOLDER", text("spec.holderIdentity")), AGE),
    "PriorityClass": (
        NAME,
        Column("VALUE", number("value")),
        Column("GLOBAL-DEFAULT", text("globalDefault", "false")),
        AGE,
        Column("PREEMPTIONPOLICY", text("preemptionPolicy")),
    ),
    "RuntimeClass": (NAME, Column("HANDLER", text("handler")), AGE),
    "ComponentStatus": (
        NAME,
        Column("STATUS", _health),
        Column("MESSAGE", _healthy("message")),
        Column("ERROR", _healthy("error")),
    ),
    "ResourceClaim": (NAME, Column("STATE", _claim_state), AGE),
    "ResourceSlice": (
        NAME,
        Column("NODE", text("spec.nodeName")),
        Column("DRIVER", text("spec.driver")),
        Column("POOL", text("spec.pool.name")),
        AGE,
    ),
    "NodeMetrics": (NAME, Column("CPU", _node_usage(CPU)), Column("MEMORY", _node_usage(MEMORY)), _WINDOW),
    "PodMetrics": (NAME, Column("CPU", _pod_usage(CPU)), Column("MEMORY", _pod_usage(MEMORY)), _WINDOW),
}
