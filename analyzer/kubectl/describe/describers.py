"""Which function describes which kind, and what else it reads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from analyzer.kubectl import common
from analyzer.kubectl.api_resources import built_in_kind
from analyzer.kubectl.common import EventIndex, Lines
from analyzer.kubectl.coverage import Need, missing
from analyzer.kubectl.describe import batch, configuration, network, policy, storage, workloads
from analyzer.kubectl.describe.generic import generic
from analyzer.kubectl.describe.hpa import describe_hpa
from analyzer.kubectl.describe.network_policy import network_policy
from analyzer.kubectl.describe.node import describe_node
from analyzer.kubectl.describe.pod import describe_pod
from analyzer.kubectl.request import Found, Request
from analyzer.model.base import PASTED_TEXT, Namespace, Object
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.record import group_kind
from analyzer.model.snapshot import Snapshot


class Describer(NamedTuple):
    lines: Callable[[Snapshot, Object, Fields], Lines]
    needs: tuple[Need, ...] = ()
    """Every other kind that it reads, but for events. With none, an excerpt of the index is enough."""
    has_events: bool = True


_EVENTS = Need("Event", '"Events" may leave some out')
_PODS = Need("Pod", '"Pods Status" may count too few')
_REPLICA_SETS = Need("ReplicaSet", '"OldReplicaSets" and "NewReplicaSet" may be missing or leave some out')
_SLICES = Need("EndpointSlice", "a Service may have endpoints that are not shown")
_SERVICES = Need("Service", "a backend's endpoints may be unknown")
_CLAIM_USERS = Need("Pod", '"Used By" may leave some out')
_SECRETS = Need("Secret", "there may be tokens that are not shown, and a Secret that is listed may not exist")
_QUOTAS = Need("ResourceQuota", "a quota may apply that is not shown")
_LIMIT_RANGES = Need("LimitRange", "limits may apply that are not shown")

_GENERIC = Describer(generic)
_DESCRIBERS = {
    ("apps", "Deployment"): Describer(workloads.deployment, (_REPLICA_SETS,)),
    ("apps", "ReplicaSet"): Describer(workloads.replica_set, (_PODS,)),
    ("", "ReplicationController"): Describer(workloads.replica_set, (_PODS,)),
    ("apps", "StatefulSet"): Describer(workloads.stateful_set, (_PODS,)),
    ("apps", "DaemonSet"): Describer(workloads.daemon_set, (_PODS,)),
    ("batch", "Job"): Describer(batch.job),
    ("batch", "CronJob"): Describer(batch.cron_job),
    ("", "Service"): Describer(network.service, (_SLICES,)),
    ("", "Endpoints"): Describer(network.endpoints),
    ("networking.k8s.io", "Ingress"): Describer(network.ingress, (_SERVICES, _SLICES)),
    ("networking.k8s.io", "NetworkPolicy"): Describer(network_policy, has_events=False),
    ("", "PersistentVolumeClaim"): Describer(storage.claim, (_CLAIM_USERS,)),
    ("", "PersistentVolume"): Describer(storage.volume),
    ("storage.k8s.io", "StorageClass"): Describer(storage.storage_class),
    ("policy", "PodDisruptionBudget"): Describer(policy.budget),
    ("", "ResourceQuota"): Describer(policy.quota, has_events=False),
    ("", "LimitRange"): Describer(policy.limit_range, has_events=False),
    ("", "Namespace"): Describer(policy.namespace, (_QUOTAS, _LIMIT_RANGES), has_events=False),
    ("", "ConfigMap"): Describer(configuration.config_map),
    ("", "Secret"): Describer(configuration.secret, has_events=False),
    ("", "ServiceAccount"): Describer(configuration.service_account, (_SECRETS,)),
}


def needs_whole_snapshot(request: Request) -> bool:
    kinds = (built_in_kind(target.type) for target in request.targets)
    return any(_DESCRIBERS.get((kind.group, kind.kind), _GENERIC).needs for kind in kinds if kind)


def descriptions(snapshot: Snapshot, found: Found, show_events: bool) -> Iterator[str]:
    events = EventIndex(snapshot) if show_events else None
    for index, obj in enumerate(found.objects):
        text = _description(snapshot, obj, events)
        if found.by_prefix:
            yield f"{text}\n"
        else:
            yield f"\n\n{text}" if index else text


def gap_warnings(snapshot: Snapshot, objects: Sequence[Object], show_events: bool) -> Iterator[str]:
    """Where the text reads as if there were none of something that was not collected."""
    namespaces = defaultdict(list)
    if any(obj.pasted for obj in objects):
        yield "this is the text as it was pasted"
    for obj in (each for each in objects if not each.pasted):
        describer = _describer_of(obj)
        for need in describer.needs:
            namespaces[need].append(obj.name if isinstance(obj, Namespace) else obj.namespace)
        if show_events and describer.has_events:
            # That is where the events of cluster-scoped objects are.
            namespaces[_EVENTS].append(obj.namespace or "default")
    for need, names in namespaces.items():
        kind = network.address_kind(snapshot) if need is _SLICES else need.kind
        yield from missing(snapshot, Need(kind, need.consequence), names)


def _describer_of(obj: Object) -> Describer:
    return _DESCRIBERS.get(group_kind(obj), _GENERIC)


def _description(snapshot: Snapshot, obj: Object, events: EventIndex | None) -> str:
    if obj.pasted:
        return str(Fields.of(snapshot, obj)["metadata"]["annotations"][PASTED_TEXT]) or f"Name:  {obj.name}\n"
    # These three find their events each in its own way.
    if isinstance(obj, Node):
        return describe_node(snapshot, obj, events)
    if isinstance(obj, Pod):
        return describe_pod(snapshot, obj, events)
    if isinstance(obj, Hpa):
        return describe_hpa(snapshot, obj, events)
    describer = _describer_of(obj)
    its_events = events.about(obj, obj.uid, obj.kind) if events and describer.has_events else None
    return common.finish(describer.lines(snapshot, obj, Fields.of(snapshot, obj)), snapshot, its_events)
