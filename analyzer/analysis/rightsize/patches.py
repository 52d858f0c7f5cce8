"""Suggested requests as patches to manifests."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from analyzer.analysis.rightsize.results import ContainerSizing
from analyzer.analysis.rightsize.samples import HpaSample, WorkloadSample
from analyzer.model.kinds import KINDS
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import exact_amount

PATCHABLE = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "CronJob")


def workload_patch(workload: WorkloadSample, sizings: Sequence[ContainerSizing]) -> dict[str, Any] | None:
    own = {each.name: each for each in workload.containers if each.is_in_template}
    pod: dict[str, list[Any]] = {}
    for sizing in (each for each in sizings if each.container in own):
        sizes = {CPU: sizing.cpu, MEMORY: sizing.memory}
        requests = {
            name: exact_amount(name, each.suggested) for name, each in sizes.items() if each.suggested != each.requests
        }
        if requests:
            field = "initContainers" if own[sizing.container].is_sidecar else "containers"
            pod.setdefault(field, []).append({"name": sizing.container, "resources": {"requests": requests}})
    kind, namespace, name = workload.ref
    if not pod or kind not in PATCHABLE:
        return None
    spec: dict[str, Any] = {"template": {"spec": pod}}
    return _manifest(
        KINDS[kind].api_version, kind, namespace, name, {"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec
    )


def hpa_patch(namespace: str, hpa: HpaSample, targets: Mapping[int, int]) -> dict[str, Any] | None:
    """`targets` are by the metric's position. A patch replaces the whole list, so it repeats the other metrics."""
    kind = "HorizontalPodAutoscaler"
    if hpa.metrics is None:
        only = hpa.targets[0]
        is_plain = len(hpa.targets) == 1 and (only.resource, only.container) == (CPU, "")
        spec = {"targetCPUUtilizationPercentage": targets[only.position]} if is_plain else None
        return spec and _manifest("autoscaling/v1", kind, namespace, hpa.name, spec)
    metrics = copy.deepcopy(hpa.metrics)
    for position, percent in targets.items():
        source = metrics[position].get("resource") or metrics[position]["containerResource"]
        source["target"] = {"type": "Utilization", "averageUtilization": percent}
    return _manifest("autoscaling/v2", kind, namespace, hpa.name, {"metrics": metrics})


def _manifest(api_version: str, kind: str, namespace: str, name: str, spec: Mapping[str, Any]) -> dict[str, Any]:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}
