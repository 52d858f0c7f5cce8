"""The kinds that kubesnap reads, and the names that they go by."""

from analyzer.model.base import Value
from analyzer.model.errors import KubesnapError, did_you_mean


class Kind(Value, frozen=True):
    kind: str
    plural: str
    api_version: str
    namespaced: bool = True
    short: str = ""
    other_groups: tuple[str, ...] = ()

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def key(self) -> str:
        """Its name in coverage and in messages."""
        return {"hpa": "hpas", "pdb": "pdbs"}.get(self.short, self.plural)

    @property
    def resource(self) -> str:
        """Its name in an API server's messages."""
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def collect_command(self) -> str:
        name = self.resource if self.group == "metrics.k8s.io" else self.short if self.key != self.plural else self.key
        return f"kubectl get {name}{' -A' if self.namespaced else ''} -o yaml"


KINDS = {
    kind.kind: kind
    for kind in (
        Kind("Node", "nodes", "v1", False, "no"),
        Kind("Pod", "pods", "v1", True, "po"),
        Kind("HorizontalPodAutoscaler", "horizontalpodautoscalers", "autoscaling/v2", True, "hpa"),
        Kind("Event", "events", "v1", True, "ev", ("events.k8s.io",)),
        Kind("Lease", "leases", "coordination.k8s.io/v1"),
        Kind("Namespace", "namespaces", "v1", False, "ns"),
        Kind("PodDisruptionBudget", "poddisruptionbudgets", "policy/v1", True, "pdb"),
        Kind("Deployment", "deployments", "apps/v1", True, "deploy", ("extensions",)),
        Kind("StatefulSet", "statefulsets", "apps/v1", True, "sts"),
        Kind("DaemonSet", "daemonsets", "apps/v1", True, "ds", ("extensions",)),
        Kind("ReplicaSet", "replicasets", "apps/v1", True, "rs", ("extensions",)),
        Kind("ReplicationController", "replicationcontrollers", "v1", True, "rc"),
        Kind("Job", "jobs", "batch/v1"),
        Kind("CronJob", "cronjobs", "batch/v1", True, "cj"),
        Kind("PersistentVolumeClaim", "persistentvolumeclaims", "v1", True, "pvc"),
        Kind("PersistentVolume", "persistentvolumes", "v1", False, "pv"),
        Kind("StorageClass", "storageclasses", "storage.k8s.io/v1", False, "sc"),
        Kind("NodeMetrics", "nodemetrics", "metrics.k8s.io/v1beta1", False),
        Kind("PodMetrics", "podmetrics", "metrics.k8s.io/v1beta1"),
    )
}

_NAMES = {name: kind for kind in KINDS.values() for name in (kind.kind.lower(), kind.plural, kind.key, kind.short)}
del _NAMES[""]


def find_kind(word: str) -> Kind | None:
    """The kind that kubectl would take this word for: `po`, `Pod`, `deployments.apps`, `hpa.v2.autoscaling`."""
    name, _, qualifier = word.lower().partition(".")
    kind = _NAMES.get(name)
    if kind is None or not qualifier:
        return kind
    groups = (kind.group, *kind.other_groups)
    return kind if qualifier in groups or (qualifier[0] == "v" and qualifier.partition(".")[2] in groups) else None


def parse_kind(word: str, allowed: tuple[str, ...] = tuple(KINDS)) -> Kind:
    kind = find_kind(word)
    if kind is None or kind.kind not in allowed:
        names = [KINDS[name].key for name in allowed]
        hint = "" if kind else did_you_mean(word, names)
        raise KubesnapError(f'"{word}" is not a resource type that works here{hint}: use {", ".join(names)}')
    return kind
