"""The kinds that an OpenShift ticket starts with, for a snapshot that lacks their definitions."""

from analyzer.kubectl.common import age
from analyzer.kubectl.tables.column import NAME, Cell, Column, Row, Table, text
from analyzer.model.record import GroupKind


def _condition(type_: str, key: str = "status") -> Cell:
    return lambda row: str(row.condition(type_)[key])


def _since(type_: str) -> Cell:
    return lambda row: age(row.snapshot, row.condition(type_)["lastTransitionTime"].time)


def _first(path: str, key: str, value: str) -> Cell:
    """The version in the first entry whose key has this value."""
    return lambda row: next((str(each["version"]) for each in row[path].items if str(each[key]) == value), "")


def _route_services(row: Row) -> str:
    return ",".join(str(backend["name"]) for backend in (row["spec.to"], *row["spec.alternateBackends"].items))


def _termination(row: Row) -> str:
    tls = row["spec.tls"]
    return "/".join(filter(None, (str(tls["termination"]), str(tls["insecureEdgeTerminationPolicy"]))))


TABLES: dict[GroupKind, Table] = {
    GroupKind("config.openshift.io", "ClusterOperator"): (
        NAME,
        Column("VERSION", _first("status.versions", "name", "operator")),
        Column("AVAILABLE", _condition("Available")),
        Column("PROGRESSING", _condition("Progressing")),
        Column("DEGRADED", _condition("Degraded")),
        Column("SINCE", _since("Available")),
    ),
    GroupKind("config.openshift.io", "ClusterVersion"): (
        NAME,
        Column("VERSION", _first("status.history", "state", "Completed")),
        Column("AVAILABLE", _condition("Available")),
        Column("PROGRESSING", _condition("Progressing")),
        Column("SINCE", _since("Progressing")),
        Column("STATUS", _condition("Progressing", "message")),
    ),
    GroupKind("route.openshift.io", "Route"): (
        NAME,
        Column("HOST/PORT", text("spec.host")),
        Column("PATH", text("spec.path")),
        Column("SERVICES", _route_services),
        Column("PORT", text("spec.port.targetPort", "<all>")),
        Column("TERMINATION", _termination),
        Column("WILDCARD", text("spec.wildcardPolicy")),
    ),
}
