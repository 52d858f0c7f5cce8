"""Clusters of shapes that punish a scan: ten times the pods must cost at most 15 times the CPU time."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Manifest = dict[str, Any]

_HOST = "kubernetes.io/hostname"
_ZONE = "topology.kubernetes.io/zone"
_PODS_PER_NODE = 20
_REPLICAS = 4
_CREATED = "2026-01-01T00:00:00Z"
_READY = {"type": "Ready", "status": "True", "lastTransitionTime": _CREATED}


@dataclass(frozen=True)
class Shape:
    command: tuple[str, ...]
    """The CLI's arguments, without the input."""
    objects: Callable[[int], Iterator[Manifest]]
    """All but the nodes, for a number of pods."""
    sizes: tuple[int, int] = (1_000, 10_000)
    has_outage: bool = False
    """Every second node has stopped answering."""

    def write(self, pods: int, path: Path) -> None:
        nodes = [_node(number) for number in range(_node_count(pods))]
        for node in nodes[::2] if self.has_outage else ():
            node["status"]["conditions"] = [_READY | {"status": "Unknown"}]
            node["spec"] = {"taints": [{"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}]}
        # Without a pod in kube-system, the dump would be taken for that of some namespaces only.
        dns = make_pod("dns", 0, pods, namespace="kube-system")
        items = [*nodes, dns, *self.objects(pods)]
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}), encoding="utf-8")


def _helm(pods: int) -> Iterator[Manifest]:
    """Anti-affinity on a chart's labels, of which only the middle one tells the releases apart."""
    for number in range(pods):
        release = f"release{number // _REPLICAS}"
        labels = {
            "app.kubernetes.io/component": "api",
            "app.kubernetes.io/instance": release,
            "app.kubernetes.io/name": "chart",
        }
        pod = make_pod(release, number, pods)
        pod["metadata"]["labels"] |= labels
        pod["spec"]["affinity"] = _one_per_node(labelSelector={"matchLabels": labels})
        yield pod


def _outage(pods: int) -> Iterator[Manifest]:
    """The pods of the lost nodes are stuck terminating, and their replacements find no room."""
    for number in range(pods):
        app = f"app{number // _REPLICAS}"
        pod = make_pod(app, number, pods)
        if number % _node_count(pods) % 2 == 0:
            pod["metadata"]["deletionTimestamp"] = "2025-12-31T23:00:00Z"
            pod["status"]["conditions"] = [_READY | {"status": "False"}]
            replacement = make_pod(app, pods + number, pods)
            del replacement["spec"]["nodeName"]
            replacement["spec"]["containers"][0]["resources"]["requests"]["cpu"] = "12"
            yield replacement | {"status": {"phase": "Pending"}}
        yield pod


def _namespace_selector(pods: int) -> Iterator[Manifest]:
    """A namespace for each workload, and anti-affinity over all of them."""
    for number in range(pods):
        app = f"app{number // _REPLICAS}"
        pod = make_pod(app, number, pods, namespace=app)
        pod["spec"]["affinity"] = _one_per_node(labelSelector={"matchLabels": {"app": app}}, namespaceSelector={})
        yield pod


def _big_spread(pods: int) -> Iterator[Manifest]:
    """One workload has 30% of the pods, spreads over nodes and zones, and may double."""
    replicas = pods * 3 // 10
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "front"}
    yield make_object(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        {"name": "front", "namespace": "default"},
        spec={"scaleTargetRef": target, "minReplicas": 1, "maxReplicas": 2 * replicas},
        status={"currentReplicas": replicas, "desiredReplicas": replicas},
    )
    rule = {"whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": "front"}}}
    for number in range(replicas):
        pod = make_pod("front", number, pods)
        pod["spec"]["topologySpreadConstraints"] = [
            rule | {"topologyKey": _HOST, "maxSkew": 1},
            rule | {"topologyKey": _ZONE, "maxSkew": 50},
        ]
        yield pod
    for number in range(replicas, pods):
        yield make_pod(f"app{number // _REPLICAS}", number, pods)


def _failed_job(pods: int) -> Iterator[Manifest]:
    """One Job, all of whose pods were evicted."""
    for number in range(pods):
        pod = make_pod("batch", number, pods)
        pod["metadata"]["ownerReferences"] = [_controller("batch/v1", "Job", "batch")]
        pod["status"] = {"phase": "Failed", "reason": "Evicted", "message": "The node had condition: [DiskPressure]."}
        yield pod


def _local_volumes(pods: int) -> Iterator[Manifest]:
    """Each pod has a claim on a local volume. For every tenth there is none, so it is pending."""
    yield make_object(
        "storage.k8s.io/v1",
        "StorageClass",
        {"name": "local"},
        provisioner="kubernetes.io/no-provisioner",
        volumeBindingMode="WaitForFirstConsumer",
    )
    for number in range(pods):
        name = f"data-{number}"
        pod = make_pod(f"db{number // _REPLICAS}", number, pods)
        pod["spec"]["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]
        metadata = {"name": name, "namespace": "default"}
        claim = make_object("v1", "PersistentVolumeClaim", metadata, spec={"storageClassName": "local"})
        if number % 10 == 0:
            del pod["spec"]["nodeName"]
            pod["status"] = {"phase": "Pending"}
            claim["status"] = {"phase": "Pending"}
        else:
            claim["metadata"]["annotations"] = {"pv.kubernetes.io/bind-completed": "yes"}
            claim["spec"]["volumeName"] = name
            claim["status"] = {"phase": "Bound"}
            yield _bound_volume(name, pod["spec"]["nodeName"])
        yield claim
        yield pod


def _bound_volume(name: str, node: str) -> Manifest:
    on_node = {"matchExpressions": [{"key": _HOST, "operator": "In", "values": [node]}]}
    spec = {
        "storageClassName": "local",
        "claimRef": {"namespace": "default", "name": name},
        "nodeAffinity": {"required": {"nodeSelectorTerms": [on_node]}},
    }
    return make_object("v1", "PersistentVolume", {"name": name}, spec=spec, status={"phase": "Bound"})


def _one_per_node(**term: object) -> Manifest:
    return {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": _HOST, **term}]}}


def _node_count(pods: int) -> int:
    return max(1, pods // _PODS_PER_NODE)


def _node(number: int) -> Manifest:
    name = f"node-{number}"
    metadata = {"name": name, "labels": {_HOST: name, _ZONE: "abc"[number % 3]}}
    allocatable = {"cpu": "16", "memory": "64Gi", "pods": "110"}
    return make_object("v1", "Node", metadata, status={"allocatable": allocatable, "conditions": [_READY]})


def make_pod(app: str, number: int, pods: int, namespace: str = "default") -> Manifest:
    """A running pod of a Deployment. Consecutive numbers go to consecutive nodes."""
    metadata = {
        "name": f"{app}-{number}",
        "namespace": namespace,
        "labels": {"app": app, "pod-template-hash": "5c8d9"},
        "ownerReferences": [_controller("apps/v1", "ReplicaSet", f"{app}-5c8d9")],
    }
    container = {"name": "main", "image": "main:1", "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}}}
    spec = {"nodeName": f"node-{number % _node_count(pods)}", "containers": [container]}
    return make_object("v1", "Pod", metadata, spec=spec, status={"phase": "Running", "conditions": [_READY]})


def _controller(api_version: str, kind: str, name: str) -> Manifest:
    return {"apiVersion": api_version, "kind": kind, "name": name, "controller": True}


def make_object(api_version: str, kind: str, metadata: Manifest, **body: object) -> Manifest:
    return {"apiVersion": api_version, "kind": kind, "metadata": {**metadata, "creationTimestamp": _CREATED}, **body}


_DRAIN_ZONE = ("whatif", "--drain", f"{_ZONE}=a")
SHAPES: dict[str, Shape] = {
    "helm": Shape(_DRAIN_ZONE, _helm),
    "nssel": Shape(_DRAIN_ZONE, _namespace_selector),
    "bigspread": Shape(("whatif", "--hpa-max"), _big_spread),
    "jobfail": Shape(("check",), _failed_job, sizes=(2_000, 20_000)),
    "localpv": Shape(("report",), _local_volumes),
    "outage": Shape(("report",), _outage, sizes=(5_000, 50_000), has_outage=True),
}
