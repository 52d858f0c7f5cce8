"""`--field-selector`, with the fields that an API server supports."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from analyzer.model.base import Object
from analyzer.model.errors import KubesnapError, did_you_mean
from analyzer.model.fields import Fields
from analyzer.model.kinds import Kind
from analyzer.model.snapshot import Snapshot

_Getter = Callable[[Any], str]
_COMMON: dict[str, _Getter] = {"metadata.name": lambda o: o.name, "metadata.namespace": lambda o: o.namespace}
_STORED_FIELDS: dict[str, dict[str, Callable[[Fields], str]]] = {
    "Pod": {
        "spec.restartPolicy": lambda pod: str(pod["spec"]["restartPolicy"]),
        "spec.serviceAccountName": lambda pod: str(pod["spec"]["serviceAccountName"]),
        "spec.hostNetwork": lambda pod: pod["spec"]["hostNetwork"].flag,
    },
    "Namespace": {"status.phase": lambda namespace: str(namespace["status"]["phase"])},
    "Secret": {"type": lambda secret: str(secret["type"])},
    "Service": {
        "spec.clusterIP": lambda service: str(service["spec"]["clusterIP"]),
        "spec.type": lambda service: str(service["spec"]["type"]),
    },
    "Job": {"status.successful": lambda job: job["status"]["succeeded"].number},
    "ReplicaSet": {"status.replicas": lambda replicas: replicas["status"]["replicas"].number},
    "ReplicationController": {"status.replicas": lambda replicas: replicas["status"]["replicas"].number},
}
_FIELDS: dict[str, dict[str, _Getter]] = {
    "Node": {"spec.unschedulable": lambda node: str(node.unschedulable).lower()},
    "Pod": {
        "spec.nodeName": lambda pod: pod.node_name,
        "spec.schedulerName": lambda pod: pod.constraints.scheduler,
        "status.phase": lambda pod: pod.phase,
        "status.podIP": lambda pod: pod.ip,
        "status.podIPs": lambda pod: "",
        "status.nominatedNodeName": lambda pod: pod.nominated_node,
    },
    "Event": {
        "involvedObject.kind": lambda event: event.subject.kind,
        "involvedObject.namespace": lambda event: event.subject.namespace,
        "involvedObject.name": lambda event: event.subject.name,
        "involvedObject.uid": lambda event: event.subject.uid,
        "involvedObject.apiVersion": lambda event: event.subject.api_version,
        "involvedObject.resourceVersion": lambda event: event.subject.resource_version,
        "involvedObject.fieldPath": lambda event: event.subject.field_path,
        "reason": lambda event: event.reason,
        "reportingComponent": lambda event: event.reporter.component,
        "source": lambda event: event.source.component or event.reporter.component,
        "type": lambda event: event.type,
    },
}


def parse_field_selector(snapshot: Snapshot, text: str, kind: Kind) -> Callable[[Object], bool]:
    known = dict(_COMMON)
    if "." not in kind.group:  # not a custom kind of the same name
        known |= _FIELDS.get(kind.kind, {})
        for path, get in _STORED_FIELDS.get(kind.kind, {}).items():
            known[path] = partial(_stored_value, snapshot, get)
    terms = []
    for term in filter(None, re.split(r"(?<!\\),", text)):
        match = re.fullmatch(r"\s*([\w.]+)\s*(!=|==|=)(.*)", term)
        if match is None:
            raise KubesnapError(f'cannot read the field selector at "{term}": expected field=value or field!=value')
        if match[1] not in known:
            hint = did_you_mean(match[1], known)
            raise KubesnapError(f"field label not supported: {match[1]}{hint}; a {kind.kind} has {', '.join(known)}")
        terms.append((known[match[1]], re.sub(r"\\(.)", r"\1", match[3]), match[2] != "!="))
    return lambda obj: all((get(obj) == value) == wanted for get, value, wanted in terms)


def _stored_value(snapshot: Snapshot, get: Callable[[Fields], str], obj: Object) -> str:
    return get(Fields.of(snapshot, obj))
