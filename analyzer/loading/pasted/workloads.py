"""A workload, from its description or from a row of `get`."""

import re
from collections.abc import Mapping

from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.pod_spec import pod_spec
from analyzer.loading.pasted.values import Tree, UnreadableError, controller, counts, date, integer, pairs, selector

_MOST_REPLICAS = 2**31
"""Some versions of kubectl print a StatefulSet's desired count as the address of that number."""


def described_deployment(description: Section) -> Tree:
    """Ready replicas are not shown. They differ from the available ones only for minReadySeconds."""
    numbers = counts(description["Replicas"].value)
    status = {
        "replicas": numbers.get("total"),
        "updatedReplicas": numbers.get("updated"),
        "availableReplicas": numbers.get("available"),
        "readyReplicas": numbers.get("available"),
        "unavailableReplicas": numbers.get("unavailable"),
    }
    is_written = any(status.values()) or description["Conditions"]  # kubectl prints zeros for one that is not
    return _workload(description, numbers.get("desired"), status if is_written else {})


def described_replicas(description: Section) -> Tree:
    """A StatefulSet, a ReplicaSet or a ReplicationController. None is ready if none runs."""
    numbers, desired = counts(description["Replicas"].value), counts(description["Replicas"].value).get("desired")
    status = {
        "replicas": numbers.get("total", numbers.get("current")),
        "readyReplicas": 0 if counts(description["Pods Status"].value).get("running") == 0 else None,
    }
    return _workload(description, desired if (desired or 0) < _MOST_REPLICAS else None, status)


def described_controller(description: Section) -> Tree:
    workload = described_replicas(description)
    workload["spec"]["selector"] = pairs([description["Selector"].value])
    return workload


def described_daemon_set(description: Section) -> Tree:
    available = integer(description["Number of Nodes Scheduled with Available Pods"].value)
    status = {
        "desiredNumberScheduled": integer(description["Desired Number of Nodes Scheduled"].value),
        "currentNumberScheduled": integer(description["Current Number of Nodes Scheduled"].value),
        "updatedNumberScheduled": integer(description["Number of Nodes Scheduled with Up-to-date Pods"].value),
        "numberAvailable": available,
        "numberReady": available,
    }
    return _workload(description, None, status)


def described_job(description: Section) -> Tree:
    """That a Job has failed shows only in its events."""
    numbers, completed = counts(description["Pods Statuses"].value), date(description["Completed At"].value)
    status: Tree = {key: numbers.get(key) for key in ("active", "succeeded", "failed")}
    status |= {"startTime": date(description["Start Time"].value), "completionTime": completed}
    if completed:
        status["conditions"] = [{"type": "Complete", "status": "True", "lastTransitionTime": completed}]
    return _workload(description, None, status)


def described_cron_job(description: Section) -> Tree:
    spec = {
        "schedule": description["Schedule"].value,
        "suspend": description["Suspend"].value == "True",
        "jobTemplate": {"spec": {"template": _template(description["Pod Template"])}},
    }
    status = {"lastScheduleTime": date(description["Last Schedule Time"].value)}
    return {"metadata": description.metadata(), "spec": spec, "status": status}


def _workload(description: Section, replicas: int | None, status: Tree) -> Tree:
    metadata = description.metadata() | {
        "creationTimestamp": date((description["CreationTimestamp"] or description["Start Time"]).value),
        "ownerReferences": controller(description["Controlled By"].value),
    }
    spec = {
        "replicas": replicas,
        "selector": selector(description["Selector"].value),
        "template": _template(description["Pod Template"]),
    }
    rows = (" ".join(row).split() for row in description["Conditions"].rows)
    conditions = [dict(zip(("type", "status", "reason"), row, strict=False)) for row in rows]
    return {"metadata": metadata, "spec": spec, "status": {"conditions": conditions} | status}


def _template(section: Section) -> Tree | None:
    return {"metadata": section.metadata(), "spec": pod_spec(section)} if section["Containers"].sections else None


def listed_workload(row: Mapping[str, str]) -> Tree:
    """Of a Deployment only the pods of its newest revision are counted, so it has at least as many."""
    if fraction := re.fullmatch(r"(\d+)/(\d+)", row.get("READY", "")):
        ready, wanted = integer(fraction[1]), integer(fraction[2])
    elif "DESIRED" in row:
        ready, wanted = integer(row.get("READY") or row.get("AVAILABLE", "")), integer(row["DESIRED"])
    else:
        raise UnreadableError("it is no row of a workload")
    updated, available = integer(row.get("UP-TO-DATE", "")), integer(row.get("AVAILABLE", ""))
    current = integer(row["CURRENT"]) if "CURRENT" in row else None if updated is None else max(updated, ready or 0)
    status = {"replicas": current, "readyReplicas": ready, "updatedReplicas": updated, "availableReplicas": available}
    return {"spec": {"replicas": wanted}, "status": status}


def listed_daemon_set(row: Mapping[str, str]) -> Tree:
    titles = {
        "desiredNumberScheduled": "DESIRED",
        "currentNumberScheduled": "CURRENT",
        "numberReady": "READY",
        "updatedNumberScheduled": "UP-TO-DATE",
        "numberAvailable": "AVAILABLE",
    }
    return {"status": {key: integer(row.get(title, "")) for key, title in titles.items()}}


def listed_job(row: Mapping[str, str]) -> Tree:
    """Before 1.30 the table has no STATUS."""
    if not (done := re.match(r"(\d{1,9})/(\d{1,9})", row["COMPLETIONS"])):
        raise UnreadableError("it is no row of a Job")
    state = row.get("STATUS") or ("Complete" if done[1] == done[2] else "")
    conditions = [{"type": state, "status": "True"}] if state in ("Complete", "Failed", "Suspended") else []
    status = {"succeeded": int(done[1]), "active": 1 if state == "Running" else None, "conditions": conditions}
    return {"spec": {"completions": int(done[2])}, "status": status}


def listed_cron_job(row: Mapping[str, str]) -> Tree:
    return {"spec": {"schedule": row["SCHEDULE"], "suspend": row["SUSPEND"] == "True"}}
