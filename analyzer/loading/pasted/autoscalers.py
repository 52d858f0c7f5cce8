"""An HPA, from its description or from a row of `get hpa`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.values import Tree, UnreadableError, counts, date, integer, quantity, shown
from analyzer.model.pod import UNNAMED

_READING = r":\s+(?P<current>\S+)(?: \((?P<average>\S+)\))? ?/ ?(?P<target>\S+)"
_RESOURCE = re.compile(
    rf'resource (?P<name>\S+)(?: of container "(?P<container>.*)")? on pods(?P<share> +\(as a .*\))?{_READING}'
)
_OTHER = re.compile(rf'"(?P<name>.*)"(?: on (?P<object>\S+))?(?: \(target (?P<is_average>average )?value\))?{_READING}')
_CELL = re.compile(r"(?:(?P<name>\S+): )?(?P<current>\S+?) ?/ ?(?P<target>\S+)(?P<is_average> \(avg\))?")
_POLICY = re.compile(r"- Type: (\w*)\s+Value: (-?\d{1,9})\s+Period: (-?\d{1,9}) seconds")
_CONDITION = re.compile(r"\s+(\S+)\s+(True|False|Unknown)(?:\s+(\w+)(?:\s+|$))?\s*(.*)")


class _Metric(NamedTuple):
    spec: Tree
    reading: Tree
    """It has no type where the metric could not be read."""


def described_hpa(description: Section) -> Tree:
    metrics = [_described_metric(line.text.strip()) for line in description["Metrics"].lines if line.indent]
    if target := description["Target CPU utilization"].value:  # of autoscaling/v1
        current = description["Current CPU utilization"].value
        metrics = [_resource_metric({"name": "cpu"}, current, None, target)]
    pods = counts(next((each.value for each in description.sections if each.title.endswith(" pods")), ""))
    conditions = filter(None, (_CONDITION.fullmatch(line.text) for line in description["Conditions"].lines))
    behavior = {"scaleUp": description["Behavior"]["Scale Up"], "scaleDown": description["Behavior"]["Scale Down"]}
    hpa = _hpa(
        description["Reference"].value, description["Min replicas"].value, description["Max replicas"].value, metrics
    )
    hpa["metadata"] = description.metadata() | {"creationTimestamp": date(description["CreationTimestamp"].value)}
    hpa["spec"]["behavior"] = {key: _rules(rules) for key, rules in behavior.items() if rules} or None
    hpa["status"] |= {
        "currentReplicas": pods.get("current"),
        "desiredReplicas": pods.get("desired"),
        "conditions": [
            {"type": each[1], "status": each[2], "reason": each[3], "message": each[4]} for each in conditions
        ],
    }
    if not description["Conditions"] and pods == {"current": 0, "desired": 0} and not hpa["status"]["currentMetrics"]:
        hpa["status"] = {}  # kubectl prints zeros for a status that nothing has written
    return hpa


def listed_hpa(row: Mapping[str, str]) -> Tree:
    """Of more than two metrics not all are shown, and any of the others may decide."""
    targets, plus, _ = row["TARGETS"].partition(" + ")
    metrics = [_listed_metric(match) for cell in targets.split(", ") if (match := _CELL.fullmatch(cell))]
    hpa = _hpa(row["REFERENCE"], row["MINPODS"], row["MAXPODS"], metrics)
    readings = None if plus else [each.reading for each in metrics]
    hpa["status"] = {"currentReplicas": integer(row.get("REPLICAS", "")), "currentMetrics": readings}
    return hpa


def _hpa(reference: str, least: str, most: str, metrics: list[_Metric]) -> Tree:
    kind, slash, name = reference.removesuffix("/scale").partition("/")
    if not slash or not most:
        raise UnreadableError("it lacks its target or its maximum")
    spec = {"scaleTargetRef": {"kind": kind, "name": name}, "minReplicas": integer(least), "maxReplicas": integer(most)}
    readings = [each.reading for each in metrics] if any(each.reading["type"] for each in metrics) else None
    return {"spec": spec | {"metrics": [each.spec for each in metrics]}, "status": {"currentMetrics": readings}}


def _described_metric(text: str) -> _Metric:
    if match := _RESOURCE.fullmatch(text):
        identity = {"name": match["name"], "container": match["container"]}
        return _resource_metric(identity, match["current"], match["average"], match["target"])
    if not (match := _OTHER.fullmatch(text)):
        return _Metric({"type": text.partition('"')[2].partition('"')[0]}, {"type": ""})
    identity, place = {"metric": {"name": match["name"]}}, match["object"]
    if place == "pods":
        return _metric("Pods", identity, "averageValue", match["current"], match["target"])
    if place:
        identity["describedObject"] = dict(zip(("kind", "name"), place.split("/", 1), strict=False))
    key = "averageValue" if match["is_average"] else "value"
    return _metric("Object" if place else "External", identity, key, match["current"], match["target"])


def _listed_metric(match: re.Match[str]) -> _Metric:
    """Before 1.30 the table does not name a resource, and it never names another metric."""
    if match["name"]:
        return _resource_metric({"name": match["name"]}, match["current"], None, match["target"])
    name = f"{UNNAMED}, in percent" if "%" in match["target"] else UNNAMED
    key = "averageValue" if match["is_average"] else "value"
    return _metric("External", {"metric": {"name": name}}, key, match["current"], match["target"])


def _resource_metric(identity: Tree, current: str, average: str | None, target: str) -> _Metric:
    type_ = "ContainerResource" if identity.get("container") else "Resource"
    is_share = target.endswith("%") or target == "<auto>"
    metric = _metric(type_, identity, "averageUtilization" if is_share else "averageValue", current, target)
    if metric.reading["type"] and shown(average or ""):
        metric.reading[_key(type_)]["current"]["averageValue"] = quantity(average or "")
    return metric


def _metric(type_: str, identity: Tree, key: str, current: str, target: str) -> _Metric:
    def amount(text: str) -> Tree:
        number = text.removesuffix("%")
        if text == "<auto>" or not shown(text):
            return {}
        return {key: integer(number) if key == "averageUtilization" else quantity(number)}

    target_type = {"averageUtilization": "Utilization", "averageValue": "AverageValue", "value": "Value"}[key]
    spec = {"type": type_, _key(type_): identity | {"target": {"type": target_type, **amount(target)}}}
    reading = {"type": type_, _key(type_): identity | {"current": amount(current)}} if shown(current) else {"type": ""}
    return _Metric(spec, reading)


def _key(type_: str) -> str:
    return type_[0].lower() + type_[1:]


def _rules(section: Section) -> Tree:
    policies = filter(None, (_POLICY.search(line.text) for line in section.lines))
    return {
        "stabilizationWindowSeconds": counts(section["Stabilization Window"].value).get("seconds"),
        "selectPolicy": shown(section["Select Policy"].value),
        "policies": [{"type": each[1], "value": int(each[2]), "periodSeconds": int(each[3])} for each in policies],
    }
