"""Everything in a snapshot that carries a time, one occurrence at a time."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal

from analyzer.health.node_log_faults import logged_faults
from analyzer.health.pod_causes import ending
from analyzer.masking.text import quoted
from analyzer.model.base import Ref, Value
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import Pod, container_called
from analyzer.model.snapshot import Snapshot
from analyzer.relations.alerts import alerts_by_subject

EntrySource = Literal["event", "node", "pod", "container", "hpa", "workload", "config", "alert", "log"]
_SETTLING = timedelta(minutes=10)
"""What happens this soon after a node or a first pod appears is part of setting it up."""
_CONFIG_KINDS = (
    "ConfigMap",
    "Secret",
    "Service",
    "Ingress",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "MutatingWebhookConfiguration",
    "ValidatingWebhookConfiguration",
)
_NOT_CONFIG = {"f:metadata", "f:status"}
_NAMED_AFTER = {"ReplicaSet": ("Deployment", "Rollout"), "Job": ("CronJob",)}


class Moment(Value, frozen=True):
    time: datetime
    source: EntrySource
    subject: Ref
    owner: Ref
    reason: str
    message: str
    warning: bool = False
    last_time: datetime | None = None
    count: int = 1
    earlier: int = 0
    node: str = ""
    """Where its pod runs."""
    version: int = 0
    """An event's resourceVersion, which tells the order within a second."""

    @property
    def end(self) -> datetime:
        return max(self.time, self.last_time or self.time)


@once
def moments(snapshot: Snapshot) -> Sequence[Moment]:
    found: list[Moment] = []
    for node in snapshot.nodes:
        found += _of_node(node)
    for pod in snapshot.pods:
        found += _of_pod(pod, snapshot.workload_of(pod))
    for hpa in snapshot.hpas:
        found += _of_hpa(snapshot, hpa)
    for more in (_rollouts, _config_changes, _of_events, _of_alerts):
        found += more(snapshot)
    return found


def _of_alerts(snapshot: Snapshot) -> Iterator[Moment]:
    for subject, alerts in alerts_by_subject(snapshot).items():
        found = snapshot.find(subject)
        owner = snapshot.workload_of(found) if isinstance(found, Pod) else subject
        for alert in alerts:
            if alert.since:
                message, is_warning = f"alert: {quoted(alert.message)}", alert.severity not in ("info", "none")
                yield Moment(alert.since, "alert", subject, owner, alert.name, message.removesuffix(": "), is_warning)


def logged_moments(snapshot: Snapshot) -> Iterator[Moment]:
    """A new node logs errors until its network is set up."""
    for name, faults in logged_faults(snapshot).items():
        ref, node = Ref(Node.KIND, "", name), snapshot.index(Node).get(name)
        for fault in faults:
            is_setting_up = fault.time and node and node.created and fault.time - node.created < _SETTLING
            if fault.time and not is_setting_up:
                yield Moment(fault.time, "log", ref, ref, fault.reason, f"{fault.unit}: {fault.text}", True)


def _rollouts(snapshot: Snapshot) -> Iterator[Moment]:
    for workload in snapshot.workloads:
        if workload.kind == "ReplicaSet" and workload.created and workload.owner and workload.template:
            owner = Ref(workload.owner.kind, workload.namespace, workload.owner.name)
            message = f"new revision {workload.name}: {_images(workload.template)}"
            yield Moment(workload.created, "workload", workload.ref, owner, "Rollout", message)
    for revision in snapshot.records_of("ControllerRevision").values():
        if revision.created and revision.owner:
            owner = Ref(revision.owner.kind, revision.namespace, revision.owner.name)
            containers = Fields.of(snapshot, revision)["data"]["spec"]["template"]["spec"]["containers"].items
            images = ", ".join(str(container["image"]) for container in containers)
            message = f"new revision {revision.name}: {images}".removesuffix(": ")
            yield Moment(revision.created, "workload", revision.ref, owner, "Rollout", message)


def _config_changes(snapshot: Snapshot) -> Iterator[Moment]:
    """What was added beside running pods, and the writes that `managedFields` dates."""
    first_pod: dict[str, datetime] = {}
    for pod in snapshot.pods:
        for namespace in (pod.namespace, ""):
            if pod.created:
                first_pod[namespace] = min(pod.created, first_pod.get(namespace, pod.created))
    for kind in _CONFIG_KINDS:
        for record in snapshot.records_of(kind).values():
            ref, created = record.ref, record.created
            if created and created - first_pod.get(record.namespace, created) > _SETTLING:
                yield Moment(created, "config", ref, ref, "ConfigCreated", "created")
            for write in Fields.of(snapshot, record)["metadata"]["managedFields"].items:
                time, parts = write["time"].time, write["fieldsV1"].mapping.keys() - _NOT_CONFIG
                if time and parts and (created is None or time > created):
                    message = f"written by {str(write['manager']) or 'an unnamed client'}"
                    yield Moment(time, "config", ref, ref, "ConfigChanged", message)


def _of_node(node: Node) -> Iterator[Moment]:
    if node.created:
        yield Moment(node.created, "node", node.ref, node.ref, "NodeCreated", "joined the cluster")
    for condition in node.conditions:
        time = condition.last_transition_time
        is_bad = condition.status != ("True" if condition.type == "Ready" else "False")
        # A new node sets all its conditions, which tells nothing more than that it joined.
        is_routine = time and node.created and not is_bad and time - node.created < _SETTLING
        # When a kubelet falls silent, all its conditions turn Unknown with Ready.
        is_echo = condition.status == "Unknown" and condition.type != "Ready" and node.ready is False
        if time and not is_routine and not is_echo:
            message = ": ".join(filter(None, (condition.reason, condition.message)))
            yield Moment(time, "node", node.ref, node.ref, f"{condition.type}={condition.status}", message, is_bad)


def _of_pod(pod: Pod, owner: Ref) -> Iterator[Moment]:
    ref, node = pod.ref, pod.node_name
    if pod.created:
        yield Moment(pod.created, "pod", ref, owner, "PodCreated", _images(pod), node=node)
    if pod.deleted:
        # The timestamp is the end of the grace period, not the moment of the deletion.
        grace = timedelta(seconds=min(max(pod.grace_seconds or 0, 0), 10**7) if pod.deleted.year > 1 else 0)
        yield Moment(pod.deleted - grace, "pod", ref, owner, "PodDeleted", "deletion requested", node=node)
    for condition in pod.conditions:
        unschedulable = condition.type == "PodScheduled" and condition.reason == "Unschedulable"
        if condition.last_transition_time and (
            unschedulable or (condition.type == "DisruptionTarget" and condition.holds)
        ):
            reason = pod.reason or condition.reason
            yield Moment(condition.last_transition_time, "pod", ref, owner, reason, condition.message, True, node=node)
    for status in pod.all_statuses:
        for end in (status.previous, status.state.terminated):
            if end and end.finished_at and end.finished_at.year > 1970 and (end.exit_code or status in pod.statuses):
                message = f"{container_called(status.name)} ended: {ending(pod, status.name, end)}"
                yield Moment(
                    end.finished_at,
                    "container",
                    ref,
                    owner,
                    end.reason or "Ended",
                    message,
                    end.exit_code != 0,
                    node=node,
                )


def _of_hpa(snapshot: Snapshot, hpa: Hpa) -> Iterator[Moment]:
    told = {e.last_seen for e in snapshot.events_by_subject.get(hpa.ref, ()) if e.reason == "SuccessfulRescale"}
    if hpa.last_scaled and hpa.last_scaled not in told:
        message = f"last rescaled {hpa.reference}; now wants {hpa.desired_replicas}"
        yield Moment(hpa.last_scaled, "hpa", hpa.ref, hpa.ref, "Rescaled", message)
    for condition in hpa.conditions:
        is_bad = condition.reason == "TooManyReplicas" if condition.type == "ScalingLimited" else not condition.holds
        if is_bad and condition.last_transition_time:
            time, reason = condition.last_transition_time, condition.reason
            yield Moment(time, "hpa", hpa.ref, hpa.ref, reason, condition.message, reason != "ScalingDisabled")


def _of_events(snapshot: Snapshot) -> Iterator[Moment]:
    owners = {(ref.namespace, ref.name): ref for ref in snapshot.pods_by_workload if ref.kind != "Pod"}
    for event in snapshot.events:
        subject = event.subject.ref if event.subject.name else Ref("Namespace", event.namespace, event.namespace)
        owner, found = subject, snapshot.find(subject)
        if isinstance(found, Pod):
            owner = snapshot.workload_of(found)
        elif found and subject.kind in _NAMED_AFTER and found.owner and found.owner.kind in _NAMED_AFTER[subject.kind]:
            owner = Ref(found.owner.kind, subject.namespace, found.owner.name)
        elif subject.kind == "Pod" or subject.kind in _NAMED_AFTER:
            owner = _owner_by_name(subject, owners)
        if event.first_seen:
            version = event.resource_version
            yield Moment(
                event.first_seen,
                "event",
                subject,
                owner,
                event.reason,
                event.message.strip(),
                event.type == "Warning",
                event.last_seen,
                event.occurrences,
                node=found.node_name if isinstance(found, Pod) else event.source.host,
                version=int(version) if version.isdecimal() and len(version) < 20 else 0,
            )


def _owner_by_name(subject: Ref, owners: Mapping[tuple[str, str], Ref]) -> Ref:
    """The subject of an event may be gone, but its name still starts with that of its controller."""
    for cuts in (1, 2):
        owner = owners.get((subject.namespace, subject.name.rsplit("-", cuts)[0]))
        if owner and (subject.kind == "Pod" or (cuts == 1 and owner.kind in _NAMED_AFTER[subject.kind])):
            return owner
    return subject


def _images(pod: Pod) -> str:
    return ", ".join([container.image or container.name for container in pod.resources.containers])
