"""Every typed kind, by kind."""

import operator
from functools import cache, reduce
from typing import Any

import msgspec

from analyzer.loading.kinds import event, hpa, node, pod, storage, usage, workload
from analyzer.loading.kinds.common import ApiObject
from analyzer.model.kinds import KINDS

API_TYPES: dict[str, type[ApiObject]] = {
    type_.__name__: type_
    for type_ in (
        node.Node,
        node.Lease,
        node.Namespace,
        pod.Pod,
        hpa.HorizontalPodAutoscaler,
        event.Event,
        workload.Deployment,
        workload.StatefulSet,
        workload.DaemonSet,
        workload.ReplicaSet,
        workload.ReplicationController,
        workload.Job,
        workload.CronJob,
        workload.PodDisruptionBudget,
        storage.PersistentVolumeClaim,
        storage.PersistentVolume,
        storage.StorageClass,
        usage.NodeMetrics,
        usage.PodMetrics,
    )
}
_ANY: Any = reduce(operator.or_, API_TYPES.values())

ONE: msgspec.json.Decoder[ApiObject] = msgspec.json.Decoder(_ANY)
MANY: msgspec.json.Decoder[list[ApiObject]] = msgspec.json.Decoder(list[_ANY])


@cache
def is_typed(kind: str, api_version: str) -> bool:
    """Longhorn has Nodes and Volcano has Jobs too, so the group must match."""
    known = KINDS.get(kind)
    if known is None or not api_version:
        return known is not None
    return api_version.rpartition("/")[0] in (known.group, *known.other_groups)
