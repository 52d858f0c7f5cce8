"""Nodes, and the leases that are their heartbeats."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import field

from analyzer.model.base import ApiValue, Condition, Object, Time, Value, find_condition
from analyzer.model.constraints import Taint
from analyzer.model.resources import ResourceList

HOSTNAME = "kubernetes.io/hostname"
ZONE_LABELS = ("topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone")
_INSTANCE_TYPE_LABELS = ("node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type")
_POOL_LABELS = (
    "karpenter.sh/nodepool",
    "karpenter.sh/provisioner-name",
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "hypershift.openshift.io/nodePool",
    "machine.openshift.io/cluster-api-machineset",
    "machine.openshift.io/cluster-api-machine-role",
    "kops.k8s.io/instancegroup",
    "doks.digitalocean.com/node-pool",
)
_POOL_WORDS = ("pool", "nodepool", "node-pool")
_ROLE_PREFIX = "node-role.kubernetes.io/"
_FARGATE_LABEL = "eks.amazonaws.com/compute-type"
_VIRTUAL_LABELS = (
    ("type", "virtual-kubelet"),
    ("kubernetes.io/role", "virtual-kubelet"),
    ("virtualization", "virtualnode2"),
    ("liqo.io/type", "virtual-node"),
    ("node.kubernetes.io/instance-type", "eklet"),
)


class NodeCondition(Condition, frozen=True):
    last_heartbeat_time: Time | None = None


class NodeAddress(ApiValue, frozen=True):
    type: str = ""
    address: str = ""


class SystemInfo(ApiValue, frozen=True):
    machine_id: str = field(default="", name="machineID")
    system_uuid: str = field(default="", name="systemUUID")
    boot_id: str = field(default="", name="bootID")
    kernel_version: str = ""
    os_image: str = ""
    operating_system: str = ""
    architecture: str = ""
    container_runtime_version: str = ""
    kubelet_version: str = ""
    kube_proxy_version: str = ""


class Totals(Value, frozen=True):
    """What `describe node` printed as allocated. A resource that is not listed is unknown."""

    requests: ResourceList
    limits: ResourceList
    pods: int | None


class Node(Object, frozen=True):
    KIND = "Node"

    capacity: ResourceList = {}
    recorded_allocatable: ResourceList = {}
    unschedulable: bool = False
    taints: tuple[Taint, ...] = ()
    conditions: tuple[NodeCondition, ...] = ()
    addresses: tuple[NodeAddress, ...] = ()
    system: SystemInfo = SystemInfo()
    features: tuple[str, ...] = ()
    """Those that its kubelet declares."""
    totals: Totals | None = None

    @property
    def has_status(self) -> bool:
        return bool(self.allocatable or self.conditions)

    @property
    def allocatable(self) -> ResourceList:
        return self.recorded_allocatable or self.capacity

    @property
    def ready(self) -> bool | None:
        """None where the node has no Ready condition."""
        condition = find_condition(self.conditions, "Ready")
        return None if condition is None else condition.holds

    @property
    def is_control_plane(self) -> bool:
        return not {"master", "control-plane"}.isdisjoint(self.roles)

    @property
    def is_fargate(self) -> bool:
        """Made for one pod, and removed with it."""
        return self.labels.get(_FARGATE_LABEL) == "fargate"

    @property
    def is_serverless(self) -> bool:
        """A provider makes room for each pod, so what the node calls allocatable is no room to fill or to lose."""
        if self.is_fargate or _ROLE_PREFIX + "virtual-node" in self.labels or "-vk-" in self.system.kubelet_version:
            return True
        if any(self.labels.get(key) == value for key, value in _VIRTUAL_LABELS):
            return True
        return any(taint.key.startswith("virtual-kubelet.io/") for taint in self.taints)

    @property
    def takes_pods(self) -> bool:
        return self.ready is not False and not self.unschedulable

    @property
    def status(self) -> str:
        """The STATUS column of `kubectl get nodes`."""
        readiness = {True: "Ready", False: "NotReady", None: "Unknown"}[self.ready]
        return f"{readiness},SchedulingDisabled" if self.unschedulable else readiness

    @property
    def roles(self) -> list[str]:
        roles = {key.removeprefix(_ROLE_PREFIX) for key in self.labels if key.startswith(_ROLE_PREFIX)}
        return sorted((roles | {self.labels.get("kubernetes.io/role", "")}) - {""})

    @property
    def zone(self) -> str | None:
        return self._first_label(ZONE_LABELS)

    @property
    def instance_type(self) -> str | None:
        return self._first_label(_INSTANCE_TYPE_LABELS)

    @property
    def pool(self) -> str | None:
        """By a provider's label, else a label named like a pool, else by role, as OpenShift's pools go."""
        own = (key for key in sorted(self.labels) if key.rpartition("/")[2] in _POOL_WORDS)
        return self._first_label(_POOL_LABELS) or self._first_label(own) or ",".join(self.roles) or None

    @property
    def heartbeat(self) -> datetime | None:
        return max(filter(None, (condition.last_heartbeat_time for condition in self.conditions)), default=None)

    def _first_label(self, keys: Iterable[str]) -> str | None:
        return next(filter(None, map(self.labels.get, keys)), None)

    def past_times(self) -> Iterable[datetime | None]:
        return (self.created, self.heartbeat, *(condition.last_transition_time for condition in self.conditions))


class Lease(Object, frozen=True):
    KIND = "Lease"

    holder: str | None = None
    acquired: datetime | None = None
    renewed: datetime | None = None

    def past_times(self) -> Iterable[datetime | None]:
        return (self.created, self.renewed)
