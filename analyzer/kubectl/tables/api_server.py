"""Who may use the API, and what extends, admits and queues its requests."""

from analyzer.kubectl.common import NONE, UNSET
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
    selector,
    text,
    wide,
)
from analyzer.model.words import duration

_QUEUING = "spec.limited.limitResponse.queuing"


def _subjects(kind: str) -> Cell:
    def cell(row: Row) -> str:
        subjects = [each for each in row["subjects"].items if str(each["kind"]) == kind]
        if kind == "ServiceAccount":
            return ", ".join(f"{each['namespace']}/{each['name']}" for each in subjects)
        return ", ".join(str(each["name"]) for each in subjects)

    return cell


def _requested_duration(row: Row) -> str:
    seconds = row["spec.expirationSeconds"]
    return duration(seconds.integer) if seconds else NONE


def _signing_state(row: Row) -> str:
    states = [next((type_ for type_ in ("Denied", "Approved") if row.condition(type_)), "Pending")]
    if row.condition("Failed"):
        states.append("Failed")
    if str(row["status.certificate"]):
        states.append("Issued")
    return ",".join(states)


def _backend(row: Row) -> str:
    service = row["spec.service"]
    return f"{service['namespace']}/{service['name']}" if service else "Local"


def _available(row: Row) -> str:
    condition = row.condition("Available")
    status, reason = str(condition["status"]) or "Unknown", str(condition["reason"])
    return f"{status} ({reason})" if reason and status != "True" else status


def _parameter_kind(row: Row) -> str:
    kind = row["spec.paramKind"]
    return f"{kind['apiVersion']}/{kind['kind']}" if kind else UNSET


def _parameter_reference(row: Row) -> str:
    reference = row["spec.paramRef"]
    if str(reference["name"]):
        return f"{str(reference['namespace']) or '*'}/{reference['name']}"
    return selector("spec.paramRef.selector")(row) if reference["selector"] else UNSET


def _concurrency_shares(row: Row) -> str:
    limited = row["spec.limited"]
    return str(limited["nominalConcurrencyShares"] or limited["assuredConcurrencyShares"]) or NONE


_BINDING = (
    NAME,
    Column("ROLE", lambda row: f"{row['roleRef.kind']}/{row['roleRef.name']}"),
    AGE,
    wide("USERS", _subjects("User")),
    wide("GROUPS", _subjects("Group")),
    wide("SERVICEACCOUNTS", _subjects("ServiceAccount")),
)
_WEBHOOKS = (NAME, Column("WEBHOOKS", count("webhooks")), AGE)

TABLES: dict[str, Table] = {
    "ServiceAccount": (NAME, Column("SECRETS", count("secrets")), AGE),
    "Role": (NAME, CREATED_AT),
    "ClusterRole": (NAME, CREATED_AT),
    "RoleBinding": _BINDING,
    "ClusterRoleBinding": _BINDING,
    "CertificateSigningRequest": (
        NAME,
        AGE,
        Column("SIGNERNAME", text("spec.signerName", NONE)),
        Column("REQUESTOR", text("spec.username")),
        Column("REQUESTEDDURATION", _requested_duration),
        Column("CONDITION", _signing_state),
    ),
    "CustomResourceDefinition": (NAME, CREATED_AT),
    "APIService": (NAME, Column("SERVICE", _backend), Column("AVAILABLE", _available), AGE),
    "MutatingWebhookConfiguration": _WEBHOOKS,
    "ValidatingWebhookConfiguration": _WEBHOOKS,
    "ValidatingAdmissionPolicy": (
        NAME,
        Column("VALIDATIONS", count("spec.validations")),
        Column("PARAMKIND", _parameter_kind),
        AGE,
    ),
    "ValidatingAdmissionPolicyBinding": (
        NAME,
        Column("POLICYNAME", text("spec.policyName")),
        Column("PARAMREF", _parameter_reference),
        AGE,
    ),
    "FlowSchema": (
        NAME,
        Column("PRIORITYLEVEL", text("spec.priorityLevelConfiguration.name")),
        Column("MATCHINGPRECEDENCE", number("spec.matchingPrecedence")),
        Column("DISTINGUISHERMETHOD", text("spec.distinguisherMethod.type", NONE)),
        AGE,
        Column("MISSINGPL", lambda row: str(row.condition("Dangling")["status"]) or "?"),
    ),
    "PriorityLevelConfiguration": (
        NAME,
        Column("TYPE", text("spec.type")),
        Column("NOMINALCONCURRENCYSHARES", _concurrency_shares),
        Column("QUEUES", text(f"{_QUEUING}.queues", NONE)),
        Column("HANDSIZE", text(f"{_QUEUING}.handSize", NONE)),
        Column("QUEUELENGTHLIMIT", text(f"{_QUEUING}.queueLengthLimit", NONE)),
        AGE,
    ),
}
