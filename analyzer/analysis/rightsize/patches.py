"""Suggested requests as patches to manifests."""

import copy
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from analyzer.analysis.rightsize.results import ContainerSizing
from analyzer.analysis.rightsize.samples import ContainerSample, HpaSample, WorkloadSample
from analyzer.model.kinds import KINDS
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import exact_amount

PATCHABLE = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "CronJob")


def workload_patch(workload: WorkloadSample, sizings: Sequence[ContainerSizing]) -> dict[str, Any] | None:
    own = {each.name: each for each in workload.containers if each.is_in_template}
    pod: dict[str, list[Any]] = {}
    for sizing in (each for each in sizings if each.container in own):
        container = own[sizing.container]
        if resources := _resources(container, sizing):
            field = "initContainers" if container.is_sidecar else "containers"
            pod.setdefault(field, []).append({"name": container.name, "resources": resources})
    kind, namespace, name = workload.ref
    if not pod or kind not in PATCHABLE:
        return None
    spec: dict[str, Any] = {"template": {"spec": pod}}
    return _manifest(
        KINDS[kind].api_version, kind, namespace, name, {"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec
    )


def _resources(container: ContainerSample, sizing: ContainerSizing) -> dict[str, dict[str, str]]:
    resources: dict[str, dict[str, str]] = {}
    for name, size in ((CPU, sizing.cpu), (MEMORY, sizing.memory)):
        if size.suggested == size.requests:
            continue
        resources.setdefault("requests", {})[name] = exact_amount(name, size.suggested)
        limit = container.limits.get(name)
        if limit and size.suggested > limit:  # the API server refuses a request above the limit
            resources.setdefault("limits", {})[name] = exact_amount(name, size.suggested)
    return resources


def hpa_patch(namespace: str, hpa: HpaSample, targets: Mapping[int, int]) -> dict[str, Any]:
    """`targets` are by the metric's position. A patch replaces the whole list, so it repeats the other metrics."""
    spec: dict[str, Any]
    if hpa.metrics:
        metrics = copy.deepcopy(hpa.metrics)
        for position, percent in targets.items():
            source = metrics[position].get("resource") or metrics[position]["containerResource"]
            if "targetAverageUtilization" in source:  # autoscaling/v2beta1
                source["targetAverageUtilization"] = percent
            else:
                source["target"] = {"type": "Utilization", "averageUtilization": percent}
        spec = {"metrics": metrics}
    else:
        (percent,) = targets.values()
        spec = {"targetCPUUtilizationPercentage": percent}
    api_version = (hpa.api_version or "autoscaling/v2") if hpa.metrics else "autoscaling/v1"
    return _manifest(api_version, "HorizontalPodAutoscaler", namespace, hpa.name, spec)


def can_patch(hpa: HpaSample, positions: Collection[int]) -> bool:
    """In autoscaling/v1, every metric but the pod's cpu is in an annotation."""
    if hpa.metrics:
        return max(positions) < len(hpa.metrics)
    moved = [(each.resource, each.container) for each in hpa.targets if each.position in positions]
    return moved == [(CPU, "")]


def _manifest(api_version: str, kind: str, namespace: str, name: str, spec: Mapping[str, Any]) -> dict[str, Any]:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}
