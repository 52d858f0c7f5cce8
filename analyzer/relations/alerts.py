"""What each alert is about."""

from collections.abc import Mapping, Sequence

from analyzer.model.alert import Alert
from analyzer.model.base import CLUSTER, Ref
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot

_LABELS = {
    "deployment": "Deployment",
    "statefulset": "StatefulSet",
    "daemonset": "DaemonSet",
    "job_name": "Job",
    "cronjob": "CronJob",
    "persistentvolumeclaim": "PersistentVolumeClaim",
    "horizontalpodautoscaler": "HorizontalPodAutoscaler",
    "poddisruptionbudget": "PodDisruptionBudget",
    "resourcequota": "ResourceQuota",
    "exported_pod": "Pod",
}
_JUDGING_KINDS = ("ClusterOperator", "ClusterServiceVersion", "Subscription", "MachineConfigPool", "APIService")
_EXPORTERS = ("node-exporter", "kube-state-metrics", "machine-config-daemon")


@once
def alerts_by_subject(snapshot: Snapshot) -> Mapping[Ref, Sequence[Alert]]:
    found: dict[Ref, list[Alert]] = {}
    for alert in snapshot.alerts:
        found.setdefault(_subject(snapshot, alert.labels), []).append(alert)
    return found


def _subject(snapshot: Snapshot, labels: Mapping[str, str]) -> Ref:
    """`pod` and `namespace` often name only the exporter that was scraped, so they come last."""
    namespace = labels.get("exported_namespace") or labels.get("namespace", "")
    for label, kind in _LABELS.items():
        if label in labels:
            return Ref(kind, namespace, labels[label])
    named = (Ref(kind, place, labels.get("name", "")) for kind in _JUDGING_KINDS for place in (namespace, ""))
    if ref := next(filter(snapshot.find_record, named), None):
        return ref
    pod = labels.get("pod", "")
    if pod and not pod.startswith(_EXPORTERS) and "exported_namespace" not in labels:
        return Ref("Pod", namespace, pod)
    if "node" in labels or labels.get("instance") in snapshot.index(Node):
        return Ref(Node.KIND, "", labels.get("node") or labels["instance"])
    return Ref("Namespace", namespace, namespace) if namespace else CLUSTER
