"""Pods, and what makes and scales them."""

from analyzer.kubectl.common import NONE, UNKNOWN, UNSET, age
from analyzer.kubectl.describe.hpa import targets_cell
from analyzer.kubectl.tables.column import (
    AGE,
    NAME,
    Cell,
    Column,
    Row,
    Table,
    count,
    joined,
    labels,
    number,
    selector,
    since,
    text,
    wide,
)
from analyzer.model.pod import Pod
from analyzer.model.words import duration

_TEMPLATE = "spec.template"
_JOB_TEMPLATE = "spec.jobTemplate.spec"


def _restarts(row: Row) -> str:
    status = row.pod_status
    if status.restarts and status.last_restart:
        return f"{status.restarts} ({age(row.snapshot, status.last_restart)} ago)"
    return str(status.restarts)


def _readiness_gates(row: Row) -> str:
    pod: Pod = row.obj
    passed = sum(bool((condition := pod.condition(gate)) and condition.holds) for gate in pod.readiness_gates)
    return f"{passed}/{len(pod.readiness_gates)}" if pod.readiness_gates else NONE


def _containers(template: str) -> Table:
    path = f"{template}.spec.containers"
    return wide("CONTAINERS", joined(path, "name")), wide("IMAGES", joined(path, "image"))


_desired = text("spec.replicas", "1")


def _ready(row: Row) -> str:
    return f"{row['status.readyReplicas'].number}/{_desired(row)}"


def _job_status(row: Row) -> str:
    def first_that_holds(*types: str) -> str | None:
        return next((type_ for type_ in types if str(row.condition(type_)["status"]) == "True"), None)

    if finished := first_that_holds("Complete", "Failed"):
        return finished
    if row.obj.deleted:
        return "Terminating"
    return first_that_holds("Suspended", "FailureTarget", "SuccessCriteriaMet") or "Running"


def _completions(row: Row) -> str:
    succeeded, parallelism = row["status.succeeded"].number, row["spec.parallelism"].integer
    if row["spec.completions"]:
        return f"{succeeded}/{row['spec.completions']}"
    return f"{succeeded}/1 of {parallelism}" if parallelism > 1 else f"{succeeded}/1"


def _job_duration(row: Row) -> str:
    start, end = row["status.startTime"].time, row["status.completionTime"].time or row.snapshot.now
    if start is None:
        return ""
    return duration((end - start).total_seconds()) if end else UNKNOWN


def _controller(row: Row) -> str:
    for owner in row["metadata.ownerReferences"].items:
        if owner["controller"].flag == "true":
            group = str(owner["apiVersion"]).rpartition("/")[0]
            return f"{str(owner['kind']).lower()}{'.' + group if group else ''}/{owner['name']}"
    return NONE


def _capitalized(cell: Cell) -> Cell:
    return lambda row: cell(row).capitalize()


_REPLICAS = (
    Column("DESIRED", _desired),
    Column("CURRENT", number("status.replicas")),
    Column("READY", number("status.readyReplicas")),
)

TABLES: dict[str, Table] = {
    "Pod": (
        NAME,
        Column("READY", lambda row: row.pod_status.ready),
        Column("STATUS", lambda row: row.pod_status.status),
        Column("RESTARTS", _restarts),
        AGE,
        wide("IP", lambda row: row.obj.ip or NONE),
        wide("NODE", lambda row: row.obj.node_name or NONE),
        wide("NOMINATED NODE", lambda row: row.obj.nominated_node or NONE),
        wide("READINESS GATES", _readiness_gates),
    ),
    "PodTemplate": (
        NAME,
        Column("CONTAINERS", joined("template.spec.containers", "name")),
        Column("IMAGES", joined("template.spec.containers", "image")),
        Column("POD LABELS", labels("template.metadata.labels")),
    ),
    "Deployment": (
        NAME,
        Column("READY", _ready),
        Column("UP-TO-DATE", number("status.updatedReplicas")),
        Column("AVAILABLE", number("status.availableReplicas")),
        AGE,
        *_containers(_TEMPLATE),
        wide("SELECTOR", selector("spec.selector", default="")),
    ),
    "ReplicaSet": (NAME, *_REPLICAS, AGE, *_containers(_TEMPLATE), wide("SELECTOR", selector("spec.selector"))),
    "ReplicationController": (
        NAME,
        *_REPLICAS,
        AGE,
        *_containers(_TEMPLATE),
        wide("SELECTOR", labels("spec.selector")),
    ),
    "StatefulSet": (NAME, Column("READY", _ready), AGE, *_containers(_TEMPLATE)),
    "DaemonSet": (
        NAME,
        Column("DESIRED", number("status.desiredNumberScheduled")),
        Column("CURRENT", number("status.currentNumberScheduled")),
        Column("READY", number("status.numberReady")),
        Column("UP-TO-DATE", number("status.updatedNumberScheduled")),
        Column("AVAILABLE", number("status.numberAvailable")),
        Column("NODE SELECTOR", labels("spec.template.spec.nodeSelector")),
        AGE,
        *_containers(_TEMPLATE),
        wide("SELECTOR", selector("spec.selector")),
    ),
    "ControllerRevision": (NAME, Column("CONTROLLER", _controller), Column("REVISION", number("revision")), AGE),
    "Job": (
        NAME,
        Column("STATUS", _job_status),
        Column("COMPLETIONS", _completions),
        Column("DURATION", _job_duration),
        AGE,
        *_containers(_TEMPLATE),
        wide("SELECTOR", selector("spec.selector")),
    ),
    "CronJob": (
        NAME,
        Column("SCHEDULE", text("spec.schedule")),
        Column("TIMEZONE", text("spec.timeZone", NONE)),
        Column("SUSPEND", _capitalized(text("spec.suspend", "false"))),
        Column("ACTIVE", count("status.active")),
        Column("LAST SCHEDULE", since("status.lastScheduleTime", NONE)),
        AGE,
        *_containers(f"{_JOB_TEMPLATE}.template"),
        wide("SELECTOR", selector(f"{_JOB_TEMPLATE}.selector")),
    ),
    "HorizontalPodAutoscaler": (
        NAME,
        Column("REFERENCE", lambda row: row.obj.reference),
        Column("TARGETS", lambda row: targets_cell(row.obj)),
        Column("MINPODS", lambda row: UNSET if row.obj.min_replicas is None else str(row.obj.min_replicas)),
        Column("MAXPODS", lambda row: str(row.obj.max_replicas)),
        Column("REPLICAS", lambda row: str(row.obj.current_replicas or 0)),
        AGE,
    ),
    "PodDisruptionBudget": (
        NAME,
        Column("MIN AVAILABLE", text("spec.minAvailable", "N/A")),
        Column("MAX UNAVAILABLE", text("spec.maxUnavailable", "N/A")),
        Column("ALLOWED DISRUPTIONS", number("status.disruptionsAllowed")),
        AGE,
    ),
}
