"""`describe` of budgets, quotas and limit ranges, and of the namespaces that the last two apply to."""

from analyzer.kubectl import common
from analyzer.kubectl.common import Lines, optional
from analyzer.kubectl.describe import parts
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.quantity import Quantity
from analyzer.model.snapshot import Snapshot

_SCOPES = {
    "Terminating": "Matches all pods that have an active deadline. These pods have a limited lifespan on a node before "
    "being actively terminated by the system.",
    "NotTerminating": "Matches all pods that do not have an active deadline. These pods usually include long running "
    "pods whose container command is not expected to terminate.",
    "BestEffort": "Matches all pods that do not have resource requirements set. These pods have a best effort quality "
    "of service.",
    "NotBestEffort": "Matches all pods that have at least one resource requirement set. These pods have a burstable or "
    "guaranteed quality of service.",
}
_LIMIT_KEYS = ("min", "max", "defaultRequest", "default", "maxLimitRequestRatio")
_LIMIT_HEADER = (
    "Type\tResource\tMin\tMax\tDefault Request\tDefault Limit\tMax Limit/Request Ratio",
    "----\t--------\t---\t---\t---------------\t-------------\t-----------------------",
)


def budget(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec, status = fields["spec"], fields["status"]
    yield from parts.identity(obj)
    yield from optional("Min available", spec["minAvailable"])
    yield from optional("Max unavailable", spec["maxUnavailable"])
    yield f"Selector:\t{parts.selector_text(spec['selector'])}"
    yield "Status:"
    yield f"    Allowed disruptions:\t{status['disruptionsAllowed'].number}"
    yield f"    Current:\t{status['currentHealthy'].number}"
    yield f"    Desired:\t{status['desiredHealthy'].number}"
    yield f"    Total:\t{status['expectedPods'].number}"


def quota(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    yield from parts.identity(obj)
    yield from _scopes(fields, bullet=" *")
    rows = []
    for name, used, hard in _usage(fields):
        in_units_of_hard = used if used.masked or hard.masked else Quantity(used.nanos, hard.format)
        rows.append((name, in_units_of_hard, hard))
    yield from parts.table(("Resource", "Used", "Hard"), rows)


def limit_range(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    yield from parts.identity(obj)
    yield from _LIMIT_HEADER
    yield from _limits(fields)


def namespace(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    yield f"Name:\t{obj.name}"
    yield from parts.labels_and_annotations(obj, fields)
    yield f"Status:\t{fields['status']['phase']}"
    if conditions := fields["status"]["conditions"].items:
        rows = (
            (
                each["type"],
                each["status"],
                common.date(each["lastTransitionTime"].time),
                each["reason"],
                each["message"],
            )
            for each in conditions
        )
        yield "Conditions:"
        yield from common.indented(1, parts.table(("Type", "Status", "LastTransitionTime", "Reason", "Message"), rows))
    yield ""
    yield from _quotas_in(snapshot, obj.name)
    yield ""
    yield from _limit_ranges_in(snapshot, obj.name)


def _quotas_in(snapshot: Snapshot, name: str) -> Lines:
    quotas = [each for each in snapshot.records_of("ResourceQuota").values() if each.namespace == name]
    yield "Resource Quotas" if quotas else "No resource quota."
    for each in quotas:
        fields = Fields.of(snapshot, each)
        yield f"  Name:\t{each.name}"
        yield from common.indented(1, _scopes(fields, bullet="*"))
        yield "  Resource\tUsed\tHard"
        yield "  --------\t---\t---"
        yield from (f"  {resource}\t{used}\t{hard}" for resource, used, hard in _usage(fields))


def _limit_ranges_in(snapshot: Snapshot, name: str) -> Lines:
    ranges = [each for each in snapshot.records_of("LimitRange").values() if each.namespace == name]
    if not ranges:
        yield "No LimitRange resource."
        return
    yield "Resource Limits"
    yield from (f" {line}" for line in _LIMIT_HEADER)
    yield from (f" {line}" for each in ranges for line in _limits(Fields.of(snapshot, each)))


def _scopes(fields: Fields, bullet: str) -> Lines:
    scopes = sorted(fields["spec"]["scopes"].strings)
    yield from optional("Scopes", ", ".join(scopes))
    yield from (f"{bullet} {_SCOPES[scope]}" for scope in scopes if scope in _SCOPES)


def _usage(fields: Fields) -> list[tuple[str, Quantity, Quantity]]:
    used, hard = fields["status"]["used"], fields["status"]["hard"]
    return [(name, used[name].quantity, hard[name].quantity) for name in sorted(hard.mapping)]


def _limits(fields: Fields) -> Lines:
    for item in fields["spec"]["limits"].items:
        for name in sorted({name for key in _LIMIT_KEYS for name in item[key].mapping}):
            amounts = (str(item[key][name].quantity) if item[key][name] else "-" for key in _LIMIT_KEYS)
            yield "\t".join((str(item["type"]), name, *amounts))
