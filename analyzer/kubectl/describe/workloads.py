"""`describe` of the workloads that keep pods running."""

from collections import Counter
from typing import Any

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, Lines, optional
from analyzer.kubectl.describe import parts
from analyzer.kubectl.describe.related import controlled
from analyzer.kubectl.describe.template import pod_template
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector
from analyzer.model.snapshot import Snapshot


def deployment(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec, status = fields["spec"], fields["status"]
    yield from parts.identity(obj)
    yield f"CreationTimestamp:\t{common.date(obj.created)}"
    yield from parts.labels_and_annotations(obj, fields)
    yield f"Selector:\t{_selector(obj, spec)}"
    yield (
        f"Replicas:\t{_desired(spec)} desired | {status['updatedReplicas'].number} updated | "
        f"{status['replicas'].number} total | {status['availableReplicas'].number} available | "
        f"{status['unavailableReplicas'].number} unavailable"
    )
    yield f"StrategyType:\t{spec['strategy']['type']}"
    yield f"MinReadySeconds:\t{spec['minReadySeconds'].number}"
    if rolling := spec["strategy"]["rollingUpdate"]:
        unavailable, surge = str(rolling["maxUnavailable"]) or "<nil>", str(rolling["maxSurge"]) or "<nil>"
        yield f"RollingUpdateStrategy:\t{unavailable} max unavailable, {surge} max surge"
    yield from pod_template(spec["template"])
    yield from _conditions(status)
    yield from _replica_sets(snapshot, obj, spec)


def replica_set(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    """Also a ReplicationController."""
    spec, status = fields["spec"], fields["status"]
    yield from parts.identity(obj)
    if obj.kind == "ReplicaSet":
        yield f"Selector:\t{str(_selector(obj, spec)) or NONE}"
    else:
        yield f"Selector:\t{parts.joined_pairs(spec['selector'].mapping)}"
    yield from parts.labels_and_annotations(obj, fields)
    if obj.kind == "ReplicaSet":
        yield from parts.controlled_by(obj)
    yield f"Replicas:\t{status['replicas'].number} current / {_desired(spec)} desired"
    yield _pods_status(snapshot, obj, spec)
    yield from pod_template(spec["template"])
    yield from _conditions(status)


def stateful_set(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec = fields["spec"]
    yield from parts.identity(obj)
    yield f"CreationTimestamp:\t{common.date(obj.created)}"
    yield f"Selector:\t{_selector(obj, spec)}"
    yield from parts.labels_and_annotations(obj, fields)
    yield f"Replicas:\t{_desired(spec)} desired | {fields['status']['replicas'].number} total"
    yield f"Update Strategy:\t{spec['updateStrategy']['type']}"
    rolling = spec["updateStrategy"]["rollingUpdate"]
    if rolling["partition"]:
        yield f"  Partition:\t{rolling['partition']}"
        yield from optional("  MaxUnavailable", rolling["maxUnavailable"])
    yield _pods_status(snapshot, obj, spec)
    yield from pod_template(spec["template"])
    claims = spec["volumeClaimTemplates"].items
    yield "Volume Claims:" if claims else f"Volume Claims:\t{NONE}"
    for claim in claims:
        yield from common.indented(1, _claim_template(claim))


def daemon_set(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec, status = fields["spec"], fields["status"]
    yield from parts.identity(obj)
    yield f"Selector:\t{_selector(obj, spec)}"
    yield f"Node-Selector:\t{parts.joined_pairs(spec['template']['spec']['nodeSelector'].mapping)}"
    yield from parts.labels_and_annotations(obj, fields)
    yield f"Desired Number of Nodes Scheduled: {status['desiredNumberScheduled'].number}"
    yield f"Current Number of Nodes Scheduled: {status['currentNumberScheduled'].number}"
    yield f"Number of Nodes Scheduled with Up-to-date Pods: {status['updatedNumberScheduled'].number}"
    yield f"Number of Nodes Scheduled with Available Pods: {status['numberAvailable'].number}"
    yield f"Number of Nodes Misscheduled: {status['numberMisscheduled'].number}"
    yield _pods_status(snapshot, obj, spec)
    yield from pod_template(spec["template"])


def _selector(obj: Object, spec: Fields) -> Selector:
    if obj.kind == "ReplicationController":
        return Selector(spec["selector"].mapping)
    return parts.label_selector(spec["selector"])


def _desired(spec: Fields) -> str:
    return str(spec["replicas"]) or "1"


def _conditions(status: Fields) -> Lines:
    if conditions := status["conditions"].items:
        yield "Conditions:"
        rows = ((f"{each['type']} ", each["status"], each["reason"]) for each in conditions)
        yield from common.indented(1, parts.table(("Type", "Status", "Reason"), rows))


def _pods_status(snapshot: Snapshot, obj: Object, spec: Fields) -> str:
    selector = _selector(obj, spec)
    pods = (pod for pod in controlled(snapshot, obj, Pod.KIND) if selector.matches(pod.labels))
    phases = Counter(pod.phase for pod in pods if isinstance(pod, Pod))
    return (
        f"Pods Status:\t{phases['Running']} Running / {phases['Pending']} Waiting / "
        f"{phases['Succeeded']} Succeeded / {phases['Failed']} Failed"
    )


def _claim_template(claim: Fields) -> Lines:
    metadata, spec = claim["metadata"], claim["spec"]
    storage = spec["resources"]["requests"]["storage"]
    yield f"Name:\t{metadata['name']}"
    yield f"StorageClass:\t{parts.storage_class(claim)}"
    yield from common.labels("Labels", metadata["labels"].mapping)
    yield from common.labels("Annotations", metadata["annotations"].mapping)
    yield f"Capacity:\t{storage.quantity if storage else '<default>'}"
    yield f"Access Modes:\t{parts.go_list(spec['accessModes'])}"


def _replica_sets(snapshot: Snapshot, obj: Object, spec: Fields) -> Lines:
    """The new one is the oldest that has the deployment's template: after a rollback, that is not the newest."""
    selector, wanted = _selector(obj, spec), _comparable_template(spec["template"])
    owned = [each for each in controlled(snapshot, obj, "ReplicaSet") if selector.matches(each.labels)]
    if not owned:
        return
    new, old = "", []
    for each in sorted(owned, key=lambda each: each.created.timestamp() if each.created else 0):
        fields = Fields.of(snapshot, each)
        text = f"{each.name} ({fields['status']['replicas'].number}/{_desired(fields['spec'])} replicas created)"
        if not new and _comparable_template(fields["spec"]["template"]) == wanted:
            new = text
        else:
            old.append(text)
    yield f"OldReplicaSets:\t{', '.join(old) or NONE}"
    yield f"NewReplicaSet:\t{new or NONE}"


def _comparable_template(template: Fields) -> object:
    labels = template["metadata"]["labels"].mapping
    labels.pop("pod-template-hash", None)
    return labels, template["metadata"]["annotations"].mapping, _comparable(template["spec"].value)


def _comparable(value: Any, key: str = "") -> object:
    """An empty field equals an absent one, and `1Gi` equals `1073741824`."""
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    if not isinstance(value, dict):
        return value
    if key in ("limits", "requests"):
        return {name: Fields(amount).quantity.nanos for name, amount in value.items()}
    members = {name: _comparable(member, name) for name, member in value.items()}
    return {name: member for name, member in members.items() if member not in (None, [], {})}
