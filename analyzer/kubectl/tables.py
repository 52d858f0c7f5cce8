"""The tables of `get`."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from analyzer.analysis.pod_status import pod_status
from analyzer.kubectl.api_resources import kind_of
from analyzer.kubectl.common import NONE, UNKNOWN, UNSET, age
from analyzer.kubectl.describe.hpa import targets_cell
from analyzer.kubectl.tabwriter import align
from analyzer.model.base import Object, Value
from analyzer.model.event import Event
from analyzer.model.hpa import Hpa
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import minor_version

_LINE_BREAK = re.compile(r"[\f\n\r].*", re.DOTALL)


class TableOptions(Value, frozen=True, kw_only=True):
    wide: bool = False
    with_namespace: bool = False
    with_kind: bool = False
    headers: bool = True
    show_labels: bool = False
    label_columns: Sequence[str] = ()


def _node(snapshot: Snapshot, node: Node) -> list[str]:
    addresses, system = {each.type: each.address for each in reversed(node.addresses)}, node.system
    versions = (system.os_image, system.kernel_version, system.container_runtime_version)
    return [
        *(node.name, node.status, ",".join(node.roles) or NONE, age(snapshot, node.created), system.kubelet_version),
        *(addresses.get("InternalIP", NONE), addresses.get("ExternalIP", NONE)),
        *(version or UNKNOWN for version in versions),
    ]


def _pod(snapshot: Snapshot, pod: Pod) -> list[str]:
    passed = sum(bool((condition := pod.condition(gate)) and condition.holds) for gate in pod.readiness_gates)
    state = pod_status(pod, minor_version(snapshot))
    ago = f" ({age(snapshot, state.last_restart)} ago)" if state.restarts and state.last_restart else ""
    return [
        *(pod.name, state.ready, state.status, f"{state.restarts}{ago}", age(snapshot, pod.created)),
        *(pod.ip or NONE, pod.node_name or NONE, pod.nominated_node or NONE),
        f"{passed}/{len(pod.readiness_gates)}" if pod.readiness_gates else NONE,
    ]


def _hpa(snapshot: Snapshot, hpa: Hpa) -> list[str]:
    return [
        *(hpa.name, hpa.reference, targets_cell(hpa)),
        UNSET if hpa.min_replicas is None else str(hpa.min_replicas),
        *(str(hpa.max_replicas), str(hpa.current_replicas or 0), age(snapshot, hpa.created)),
    ]


def _event(snapshot: Snapshot, event: Event) -> list[str]:
    first, subject = event.first_timestamp or event.event_time, event.subject
    last = event.series.last_observed_time if event.series else event.last_timestamp or first
    instance = event.source.host or event.reporter.host
    return [
        *(age(snapshot, last), event.type, event.reason),
        *(subject.kind.lower() + (f"/{subject.name}" if subject.name else ""), subject.field_path),
        (event.source.component or event.reporter.component) + (f", {instance}" if instance else ""),
        *(event.message.strip(), age(snapshot, first)),
        *(str(event.series.count if event.series else event.count or 1), event.name),
    ]


# A column that starts with + is shown only with -o wide.
_TABLES: dict[str, tuple[str, Callable[[Snapshot, Any], list[str]]]] = {
    Node.KIND: (
        "NAME,STATUS,ROLES,AGE,VERSION,+INTERNAL-IP,+EXTERNAL-IP,+OS-IMAGE,+KERNEL-VERSION,+CONTAINER-RUNTIME", _node,
    ),
    Pod.KIND: ("NAME,READY,STATUS,RESTARTS,AGE,+IP,+NODE,+NOMINATED NODE,+READINESS GATES", _pod),
    Hpa.KIND: ("NAME,REFERENCE,TARGETS,MINPODS,MAXPODS,REPLICAS,AGE", _hpa),
    Event.KIND: ("LAST SEEN,TYPE,REASON,OBJECT,+SUBOBJECT,+SOURCE,MESSAGE,+FIRST SEEN,+COUNT,+NAME", _event),
}  # fmt: skip
_NAME_AND_AGE = ("NAME,AGE", lambda snapshot, obj: [obj.name, age(snapshot, obj.created)])


def qualified_name(obj: Object) -> str:
    """As `-o name` prints it."""
    group = kind_of(obj).group
    return f"{obj.kind.lower()}{'.' + group if group else ''}/{obj.name}"


def table(snapshot: Snapshot, objects: Sequence[Object], options: TableOptions) -> str:
    """For objects of one kind."""
    declared, make_row = (
        _NAME_AND_AGE if isinstance(objects[0], Record) else _TABLES.get(objects[0].kind, _NAME_AND_AGE)
    )
    titles = [title.lstrip("+") for title in declared.split(",")]
    shown = [index for index, title in enumerate(declared.split(",")) if options.wide or title[0] != "+"]
    with_namespace = options.with_namespace and any(obj.namespace for obj in objects)
    header = ["NAMESPACE"] if with_namespace else []
    header += [titles[index] for index in shown]
    header += [key.rpartition("/")[2].upper() for key in options.label_columns]
    if options.show_labels:
        header.append("LABELS")
    lines = ["\t".join(header)] if options.headers else []
    for obj in objects:
        cells = make_row(snapshot, obj)
        if options.with_kind:
            cells[titles.index("NAME")] = qualified_name(obj)
        row = [obj.namespace] if with_namespace else []
        row += [cells[index] for index in shown]
        row += [obj.labels.get(key, "") for key in options.label_columns]
        if options.show_labels:
            row.append(",".join(sorted(f"{key}={value}" for key, value in obj.labels.items())) or NONE)
        line = "\t".join(row)
        lines.append("\t".join(_LINE_BREAK.sub("...", cell) for cell in row) if _LINE_BREAK.search(line) else line)
    return align("\n".join(lines) + "\n", padding=3, min_width=6)
