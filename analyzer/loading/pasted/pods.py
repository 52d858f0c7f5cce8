"""A pod, from its description or from a row of `get pods`."""

import re
from collections.abc import Mapping

from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.pod_spec import pod_spec
from analyzer.loading.pasted.values import (
    AGE,
    Ago,
    Tree,
    UnreadableError,
    age,
    controller,
    date,
    integer,
    shown,
    unknown_resources,
)
from analyzer.model.pod import UNKNOWN_EXIT_CODE, UNKNOWN_NODE, UNNAMED

_TERMINATING = re.compile(rf"Terminating(?: \((?:lasts ({AGE})|expires (.*))\))?")
_RESTARTS = re.compile(rf"([0-9]{{1,9}})(?: \(({AGE}) ago\))?")
_ENDS = {"Completed": 0, "OOMKilled": 137}
_OTHER_ENDS = re.compile("Error|StartError|ContainerCannotRun|ContainerStatusUnknown|Unknown|(?:ExitCode|Signal):.*")
_POD_FAILURES = re.compile(
    "Failed|Evicted|OutOf.*|Preempting|(Node)?Shutdown|Terminated|NodeAffinity|DeadlineExceeded"
    "|.*(Admission|Affinity)Error"
)
_MOST_CONTAINERS = 100


def described_pod(description: Section) -> Tree:
    spec, status = pod_spec(description), _status(description)
    has_started = any("state" in each for each in status["containerStatuses"])
    node, _, address = description["Node"].value.partition("/")
    if description["Node"]:
        spec["nodeName"], status["hostIP"] = shown(node), shown(address)
    elif has_started:
        spec["nodeName"] = UNKNOWN_NODE
    spec["readinessGates"] = [{"conditionType": row[0]} for row in description["Readiness Gates"].rows] or None
    _mark_sidecars(spec, status)
    owner = description["Controlled By"] or description["Controllers"] or description["Created By"]
    metadata = description.metadata() | {"ownerReferences": controller(owner.value)}
    if terminating := _TERMINATING.fullmatch(description["Status"].value):
        metadata["deletionTimestamp"] = age(terminating[1] or "0s") or date(terminating[2] or "") or Ago(0)
        grace = description["Termination Grace Period"].value.removesuffix("s")
        metadata["deletionGracePeriodSeconds"] = integer(grace)
        status["phase"] = ""
    status["phase"] = status["phase"] or _phase_by(status["containerStatuses"], bool(terminating))
    return {"metadata": metadata, "spec": spec, "status": status}


def _status(description: Section) -> Tree:
    statuses = [_container_status(each) for each in description["Containers"].sections if each["State"]]
    conditions = [{"type": row[0], "status": row[-1]} for row in map(_words, description["Conditions"].rows)]
    if statuses and not conditions:
        conditions = [{"type": "Ready", "status": str(all(each["ready"] for each in statuses))}]
    return {
        "phase": description["Status"].value,
        "reason": shown(description["Reason"].value),
        "message": shown(description["Message"].text),
        "startTime": date(description["Start Time"].value),
        "podIP": shown(description["IP"].value),
        "nominatedNodeName": shown(description["NominatedNodeName"].value),
        "qosClass": (description["QoS Class"] or description["QoS Tier"]).value or "<unknown>",
        "conditions": conditions,
        "containerStatuses": statuses,
        "initContainerStatuses": [
            _container_status(each) for each in description["Init Containers"].sections if each["State"]
        ],
    }


def _words(row: list[str]) -> list[str]:
    return " ".join(row).split()


def _phase_by(statuses: list[Tree], is_terminating: bool) -> str:
    """For a description that does not give the phase."""
    if any(each["restartCount"] or "waiting" not in each["state"] for each in statuses):
        return "Running"
    return "Pending" if statuses or is_terminating else ""


def _container_status(section: Section) -> Tree:
    is_ready = section["Ready"].value == "True"
    return {
        "name": section.title,
        "ready": is_ready,
        "started": is_ready,
        "restartCount": integer(section["Restart Count"].value) or 0,
        "state": _state(section["State"]),
        "lastState": _state(section["Last State"]) if section["Last State"] else None,
    }


def _state(section: Section) -> Tree:
    started, reason = date(section["Started"].value), shown(section["Reason"].value)
    if section.value == "Running":
        return {"running": {"startedAt": started}}
    if section.value != "Terminated":
        return {"waiting": {"reason": reason}}
    code = integer(section["Exit Code"].value)
    return {
        "terminated": {
            "reason": reason,
            "message": shown(section["Message"].value),
            "exitCode": UNKNOWN_EXIT_CODE if code is None else code,
            "signal": integer(section["Signal"].value),
            "startedAt": started,
            "finishedAt": date(section["Finished"].value),
        }
    }


def _mark_sidecars(spec: Tree, status: Tree) -> None:
    """An init container that has not completed, though the pod has gone on past it, is one that keeps running."""
    statuses = {each["name"]: each for each in status["initContainerStatuses"]}
    has_gone_on = {"type": "Initialized", "status": "True"} in status["conditions"]
    for container in reversed(spec["initContainers"] or ()):
        if own := statuses.get(container["name"]):
            is_over = "terminated" in own["state"] and status["phase"] != "Running"
            if has_gone_on and not is_over and own["state"].get("terminated", {}).get("exitCode") != 0:
                container["restartPolicy"], own["started"] = "Always", "running" in own["state"]
            has_gone_on = has_gone_on or "waiting" not in own["state"]


def listed_pod(row: Mapping[str, str]) -> Tree:
    """A row tells of one container that is not ready, and of the restarts of all together."""
    ready, restarts = re.fullmatch(r"([0-9]{1,3})/([0-9]{1,3})", row["READY"]), _RESTARTS.fullmatch(row["RESTARTS"])
    if not ready or not restarts or int(ready[2]) > _MOST_CONTAINERS:
        raise UnreadableError("it is no row of a pod")
    word, ready_count, count = row["STATUS"], int(ready[1]), max(1, int(ready[2]))
    names = [UNNAMED, *(f"{UNNAMED}{number}" for number in range(2, count + 1))]
    spec: Tree = {"containers": [{"name": name, "resources": unknown_resources()} for name in names]}
    is_placed = word not in ("Pending", "SchedulingGated")
    spec["nodeName"] = shown(row["NODE"]) if "NODE" in row else UNKNOWN_NODE if is_placed else None
    spec["schedulingGates"] = [{"name": UNNAMED}] if word == "SchedulingGated" else None
    is_ready = ready_count == count
    status: Tree = {"podIP": shown(row.get("IP", "")), "qosClass": "<unknown>"}
    status["conditions"] = [{"type": "Ready", "status": str(is_ready)}] if is_placed else []
    if not is_placed:
        status["phase"] = "Pending"
        if spec["schedulingGates"]:
            status["conditions"] = [{"type": "PodScheduled", "status": "False", "reason": word}]
    elif word == "Succeeded":
        status["phase"] = word
    elif _POD_FAILURES.fullmatch(word):
        status |= {"phase": "Failed", "reason": word}
    elif word.startswith("Init:"):
        spec["initContainers"] = [{"name": f"{UNNAMED}0"}]
        state = "Running" if re.fullmatch(r"Init:\d+/\d+", word) else word.removeprefix("Init:")
        status |= {"phase": "Pending", "initContainerStatuses": [_listed_status(f"{UNNAMED}0", state, False, restarts)]}
    else:
        first = _listed_status(UNNAMED, "Running" if word in ("Terminating", "NotReady") else word, is_ready, restarts)
        others = [
            {"name": name, "ready": position < ready_count, "state": {"running": {}}}
            for position, name in enumerate(names[1:])
        ]
        status |= {"phase": _listed_phase(first, ready_count), "containerStatuses": [first, *others]}
    # How long it has been terminating is not shown.
    metadata = {"deletionTimestamp": Ago(0) if word == "Terminating" else None}
    return {"metadata": metadata, "spec": spec, "status": status}


def _listed_status(name: str, word: str, is_ready: bool, restarts: re.Match[str]) -> Tree:
    status: Tree = {"name": name, "ready": is_ready, "started": is_ready, "restartCount": int(restarts[1])}
    if word == "Running":
        status["state"] = {"running": {}}
    elif word in _ENDS or _OTHER_ENDS.fullmatch(word):
        code = (
            integer(word.removeprefix("ExitCode:"))
            if word.startswith("ExitCode:")
            else _ENDS.get(word, UNKNOWN_EXIT_CODE)
        )
        status["state"] = {"terminated": {"reason": word, "exitCode": code}}
    else:
        status["state"] = {"waiting": {"reason": word}}
    if restarts[2]:
        status["lastState"] = {"terminated": {"exitCode": UNKNOWN_EXIT_CODE, "finishedAt": age(restarts[2])}}
    return status


def _listed_phase(first: Tree, ready_count: int) -> str:
    end = first["state"].get("terminated")
    if first["restartCount"] or ready_count or "running" in first["state"]:
        return "Running"
    if end is None:
        return "Pending"
    return "Failed" if end["exitCode"] else "Succeeded"
