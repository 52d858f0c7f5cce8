"""Make one object of all that the text shows of it, in descriptions, rows and events."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from analyzer.loading.pasted.values import Sketch, Tree
from analyzer.model.base import Pasted, Ref
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.pod import UNKNOWN_NODE, UNNAMED

_RANDOM = "[bcdfghjklmnpqrstvwxz2-9]"
_OF_REPLICA_SET = re.compile(rf"(.+-({_RANDOM}{{8,10}}))-{_RANDOM}{{5}}")
_OF_SCHEDULED_JOB = re.compile(rf"(.+-\d{{8,10}})-{_RANDOM}{{5}}")
_CONTAINER = re.compile(r"failed container ([\w-]+) in pod|^Container ([\w-]+) failed|ed container:? ([\w-]+)$")
_IMAGE = re.compile(r'(?i)(?:pull(?:ing|ed)?|container) image "([^"]+)"')
_JOB_FAILURES = ("BackoffLimitExceeded", "DeadlineExceeded")
# By the reason for which a container waits: the event that has the message, which a description leaves out.
_WAITING_MESSAGES = {
    "ErrImagePull": re.compile(r'(?s)Failed to pull image "[^"]*": (.*)'),
    "ImagePullBackOff": re.compile(r"(Back-off pulling image.*)"),
    "InvalidImageName": re.compile(r"(Failed to apply default image tag.*)"),
    "ErrImageNeverPull": re.compile(r"(Container image .* is not present.*)"),
    **dict.fromkeys(
        ("CreateContainerConfigError", "CreateContainerError", "RunContainerError"),
        re.compile(r"(?s)Error: (?!\w+$)(.*)"),
    ),
}


def ref_of(sketch: Sketch) -> Ref:
    """Of an event, that of its subject."""
    kind = sketch.fields["involvedObject"]["kind"] if sketch.kind == "Event" else sketch.kind
    return Ref(kind, sketch.namespace, sketch.name)


def place_in_namespaces(sketches: Sequence[Sketch]) -> None:
    """Where the command has no -n: that of its namesake, else the only one that the text names, else `default`."""
    by_name = {each.name: each.namespace for each in sketches if each.namespace and each.kind != "Lease"}
    unplaced = [each for each in sketches if not each.namespace]
    usual = Counter(by_name[each.name] for each in unplaced if each.name in by_name).most_common(1)
    described = {each.namespace for each in sketches if each.namespace and each.pasted is Pasted.DESCRIPTION}
    fallback = usual[0][0] if usual else described.pop() if len(described) == 1 else "default"
    for sketch in sketches:
        kind = KNOWN_KINDS.get(ref_of(sketch).kind)
        if kind and not kind.namespaced and "apiVersion" not in sketch.fields:
            sketch.namespace = ""
        elif not sketch.namespace and kind:
            sketch.namespace = by_name.get(sketch.name, fallback)


def joined(sketches: Sequence[Sketch], logged_containers: Mapping[str, str]) -> list[Sketch]:
    """`logged_containers` gives, by the name of a pod, a container whose log was pasted."""
    alike: dict[tuple[Ref, object], list[Sketch]] = defaultdict(list)
    events: dict[Ref, dict[tuple[str, str], Sketch]] = defaultdict(dict)
    for sketch in sorted(sketches, key=_precedence):
        if sketch.kind == "Event":
            events[ref_of(sketch)][sketch.fields["reason"], sketch.fields["message"]] = sketch
        else:
            alike[ref_of(sketch), sketch.fields.get("apiVersion")].append(sketch)
    objects = [_merged(*reversed(views)) for views in alike.values()]
    by_ref = {ref_of(each): each for each in objects}
    for ref, sketch in by_ref.items():
        said = sorted((each.fields for each in events.get(ref, {}).values()), key=_age)
        if ref.kind == "Pod":
            _name_container(sketch.fields, said, logged_containers.get(ref.name, ""))
            _add_waiting_messages(sketch.fields, said)
            if sketch.pasted is Pasted.FRAGMENT:
                _add_eviction(sketch.fields, said)
        elif ref.kind == "PodMetrics":
            _name_measured_container(sketch, by_ref.get(ref._replace(kind="Pod")))
        elif ref.kind == "Job":
            _add_failure(sketch.fields, said)
        if ref.kind in ("Pod", "ReplicaSet", "Job") and sketch.pasted is Pasted.FRAGMENT:
            _add_owner(sketch, by_ref)
    _add_refusals(objects, events)
    _add_claims(by_ref)
    return [*objects, *_services_of_empty_endpoints(by_ref), *_named_events(events)]


def _precedence(sketch: Sketch) -> tuple[bool, bool, int, int]:
    """The last wins: a description before a row, a row with a status before one without, then the newer."""
    has_status = bool(sketch.fields.get("status", {}) and sketch.fields["status"].get("phase"))
    return sketch.pasted is Pasted.DESCRIPTION, has_status, sketch.fields.get("count", 0), -sketch.depth


def _age(event: Tree) -> int:
    return int(event["lastTimestamp"].seconds) if event["lastTimestamp"] else 0


def _merged(best: Sketch, *others: Sketch) -> Sketch:
    for other in others:
        if not best.metadata.get("creationTimestamp"):
            best.metadata["creationTimestamp"] = other.metadata.get("creationTimestamp")
        if best.kind == "PodMetrics":
            named = {each["name"]: each for each in (*other.fields["containers"], *best.fields["containers"])}
            best.fields["containers"] = [each for name, each in named.items() if name != UNNAMED or len(named) == 1]
        elif best.kind == "Pod" and best.pasted is Pasted.FRAGMENT:
            spec, more = best.fields["spec"], other.fields["spec"]
            if spec.get("nodeName") == UNKNOWN_NODE:
                spec["nodeName"] = more.get("nodeName") or UNKNOWN_NODE
            if more.get("resources") and not spec.get("resources"):  # a node's table has the sums of its containers
                spec["resources"] = more["resources"]
                for container in (*spec["containers"], *(spec.get("initContainers") or ())):
                    container["resources"] = {}
                spec["containers"][0]["resources"] = more["containers"][0]["resources"]
        elif best.kind == "StatefulSet" and best.fields["status"].get("readyReplicas") is None:
            best.fields["status"]["readyReplicas"] = other.fields["status"].get("readyReplicas")
    return best


def _name_container(pod: Tree, events: Sequence[Tree], logged: str) -> None:
    """Of the one that a row tells of, events and a log's command may give the name and the image."""
    container = (pod["spec"].get("initContainers") or pod["spec"]["containers"])[0]
    statuses = pod["status"].get("initContainerStatuses") or pod["status"].get("containerStatuses")
    if not statuses or not container["name"].startswith(UNNAMED):
        return
    warnings = [each["message"] for each in events if each["type"] == "Warning" or each["reason"] == "BackOff"]
    is_only_one = len(pod["spec"]["containers"]) == 1 and not pod["spec"].get("initContainers")
    messages = [each["message"] for each in events] if is_only_one else warnings
    names = [match[match.lastindex or 0] for text in messages if (match := _CONTAINER.search(text))]
    container["name"] = statuses[0]["name"] = next(iter(names), logged) or container["name"]
    container["image"] = next((match[1] for text in messages if (match := _IMAGE.search(text))), None)


def _add_waiting_messages(pod: Tree, events: Sequence[Tree]) -> None:
    containers = [*(pod["spec"].get("initContainers") or ()), *pod["spec"]["containers"]]
    images = {each["name"]: each.get("image") or "" for each in containers}
    for status in (*pod["status"].get("initContainerStatuses", ()), *pod["status"].get("containerStatuses", ())):
        waiting = status["state"].get("waiting")
        if pattern := waiting and _WAITING_MESSAGES.get(waiting["reason"]):
            image = images.get(status["name"], "") if "Image" in waiting["reason"] else ""
            matches = (pattern.fullmatch(each["message"]) for each in events if image in each["message"])
            waiting["message"] = next((match[1] for match in matches if match), None)


def _add_eviction(pod: Tree, events: Sequence[Tree]) -> None:
    """A row has no message, and shows an evicted pod by the state in which its container was left."""
    event = next((each for each in events if each["reason"] == "Evicted"), None)
    statuses = pod["status"].get("containerStatuses", ())
    if event and all("terminated" in each["state"] for each in statuses[:1]):
        pod["status"] |= {"phase": "Failed", "reason": "Evicted", "message": event["message"]}


def _add_claims(objects: Mapping[Ref, Sketch]) -> None:
    """A row shows no volumes, but a StatefulSet's claim is named after its template and its pod."""
    for claim in (ref for ref in objects if ref.kind == "PersistentVolumeClaim" and ref.name[-1:].isdecimal()):
        for dash in re.finditer("-", claim.name):
            pod = objects.get(Ref("Pod", claim.namespace, claim.name[dash.end() :]))
            if pod and pod.pasted is Pasted.FRAGMENT:
                volume = {"name": claim.name[: dash.start()], "persistentVolumeClaim": {"claimName": claim.name}}
                pod.fields["spec"]["volumes"] = [*(pod.fields["spec"].get("volumes") or ()), volume]
                break


def _services_of_empty_endpoints(objects: Mapping[Ref, Sketch]) -> Iterator[Sketch]:
    """Endpoints are those of a Service, except for the locks that older control planes keep in kube-system."""
    for ref, sketch in objects.items():
        is_alone = ref.kind == "Endpoints" and ref._replace(kind="Service") not in objects
        if (
            is_alone
            and ref.namespace != "kube-system"
            and not any(each["addresses"] for each in sketch.fields["subsets"])
        ):
            yield replace(sketch, kind="Service", fields={"spec": {}}, text="")


def _name_measured_container(sample: Sketch, pod: Sketch | None) -> None:
    measured, containers = sample.fields["containers"], pod.fields["spec"]["containers"] if pod else []
    if len(containers) == 1 and measured[0]["name"] == UNNAMED and pod and not pod.fields["spec"].get("initContainers"):
        measured[0]["name"] = containers[0]["name"]


def _add_failure(job: Tree, events: Sequence[Tree]) -> None:
    if event := next((each for each in events if each["reason"] in _JOB_FAILURES), None):
        words = {"reason": event["reason"], "message": event["message"], "lastTransitionTime": event["lastTimestamp"]}
        job["status"]["conditions"] = [{"type": "Failed", "status": "True", **words}]


def _add_owner(sketch: Sketch, objects: Mapping[Ref, Sketch]) -> None:
    """A row does not show it, but controllers name what they make after themselves."""
    if sketch.metadata.get("ownerReferences"):
        return
    stem = sketch.name.rpartition("-")[0]
    kinds = {
        "Pod": ("StatefulSet", "DaemonSet", "Job", "ReplicaSet"),
        "ReplicaSet": ("Deployment",),
        "Job": ("CronJob",),
    }
    kind = next((kind for kind in kinds[sketch.kind] if Ref(kind, sketch.namespace, stem) in objects), "")
    if sketch.kind == "Pod" and not kind and _OF_SCHEDULED_JOB.fullmatch(sketch.name):
        kind = "Job"
    elif sketch.kind == "Pod" and kind in ("", "ReplicaSet") and (match := _OF_REPLICA_SET.fullmatch(sketch.name)):
        kind = "ReplicaSet"
        sketch.metadata.setdefault("labels", {})["pod-template-hash"] = match[2]
    elif sketch.kind == "ReplicaSet" and re.fullmatch(rf".+-{_RANDOM}{{8,10}}", sketch.name):
        kind = "Deployment"
    if kind:
        sketch.metadata["ownerReferences"] = [{"kind": kind, "name": stem, "controller": True}]


def _add_refusals(objects: Sequence[Sketch], events: Mapping[Ref, Mapping[tuple[str, str], Sketch]]) -> None:
    """A workload's condition says that it cannot create pods, and only its ReplicaSet's event says why."""
    refusals = {}
    for ref, of_subject in events.items():
        for reason, message in of_subject:
            if reason == "FailedCreate":
                refusals[ref.namespace, ref.name] = refusals[ref.namespace, ref.name.rpartition("-")[0]] = message
    for sketch in (each for each in objects if each.kind in ("Deployment", "ReplicaSet", "ReplicationController")):
        for condition in sketch.fields["status"].get("conditions", ()):
            if condition["type"] == "ReplicaFailure":
                condition["message"] = refusals.get((sketch.namespace, sketch.name))


def _named_events(events: Mapping[Ref, Mapping[tuple[str, str], Sketch]]) -> Iterator[Sketch]:
    for ref, of_subject in events.items():
        for number, event in enumerate(of_subject.values(), 1):
            event.fields["involvedObject"]["namespace"] = ref.namespace or None
            event.name, event.namespace = f"{ref.name}.{ref.kind.lower()}-{number:03}", ref.namespace or "default"
            yield event
