"""`describe node`."""

from collections.abc import Sequence

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, UNKNOWN, UNSET, EventIndex, Lines
from analyzer.model.fields import Fields
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.quantity import ZERO
from analyzer.model.resources import CPU, MEMORY, PODS, STORAGE, ResourceList, add, is_hugepages
from analyzer.model.snapshot import Snapshot


def describe_node(snapshot: Snapshot, node: Node, events: EventIndex | None) -> str:
    # The kubelet puts the node's name where the uid belongs.
    found = events.about(node, node.uid, node.KIND) + events.about(node, node.name, node.KIND) if events else None
    return common.finish(_lines(snapshot, node), snapshot, found)


def _lines(snapshot: Snapshot, node: Node) -> Lines:
    fields = Fields.of(snapshot, node)
    yield f"Name:\t{node.name}"
    yield f"Roles:\t{','.join(node.roles) or NONE}"
    yield from common.labels("Labels", node.labels)
    yield from common.annotations(fields["metadata"]["annotations"].mapping)
    yield f"CreationTimestamp:\t{common.date(node.created)}"
    yield from common.listed("Taints", map(str, sorted(node.taints, key=lambda taint: f"{taint.effect},{taint.key}")))
    yield f"Unschedulable:\t{str(node.unschedulable).lower()}"
    yield from _lease(snapshot, node)
    yield from _conditions(node)
    yield "Addresses:"
    yield from (f"  {address.type}:\t{address.address}" for address in node.addresses)
    yield from common.resource_list("Capacity", node.capacity)
    yield from common.resource_list("Allocatable", node.recorded_allocatable)
    yield from _system(node)
    yield from common.optional("PodCIDR", fields["spec"]["podCIDR"])
    yield from common.optional("PodCIDRs", ",".join(fields["spec"]["podCIDRs"].strings))
    yield from common.optional("ProviderID", fields["spec"]["providerID"])
    pods = snapshot.pods_by_node.get(node.name, ())
    yield from _pods(snapshot, node, pods)
    yield from _allocated(node, pods)


def _lease(snapshot: Snapshot, node: Node) -> Lines:
    lease = snapshot.lease(node)
    if lease is None:
        yield f'Lease:\tFailed to get lease: leases.coordination.k8s.io "{node.name}" not found'
        return
    yield "Lease:"
    yield f"  HolderIdentity:\t{UNSET if lease.holder is None else lease.holder}"
    yield f"  AcquireTime:\t{common.date(lease.acquired) if lease.acquired else UNSET}"
    yield f"  RenewTime:\t{common.date(lease.renewed) if lease.renewed else UNSET}"


def _conditions(node: Node) -> Lines:
    if node.conditions:
        yield "Conditions:"
        yield "  Type\tStatus\tLastHeartbeatTime\tLastTransitionTime\tReason\tMessage"
        yield "  ----\t------\t-----------------\t------------------\t------\t-------"
    for each in node.conditions:
        times = common.date(each.last_heartbeat_time), common.date(each.last_transition_time)
        yield "  " + " \t".join((each.type, each.status, *times, each.reason, each.message))


def _system(node: Node) -> Lines:
    system = node.system
    yield "System Info:"
    yield f"  Machine ID:\t{system.machine_id}"
    yield f"  System UUID:\t{system.system_uuid}"
    yield f"  Boot ID:\t{system.boot_id}"
    yield f"  Kernel Version:\t{system.kernel_version}"
    yield f"  OS Image:\t{system.os_image}"
    yield f"  Operating System:\t{system.operating_system}"
    yield f"  Architecture:\t{system.architecture}"
    yield f"  Container Runtime Version:\t{system.container_runtime_version}"
    yield f"  Kubelet Version:\t{system.kubelet_version}"
    yield f"  Kube-Proxy Version:\t{system.kube_proxy_version}"


def _pods(snapshot: Snapshot, node: Node, pods: Sequence[Pod]) -> Lines:
    yield f"Non-terminated Pods:\t({len(pods)} in total)"
    yield "  Namespace\tName\t\tCPU Requests\tCPU Limits\tMemory Requests\tMemory Limits\tAge"
    yield "  ---------\t----\t\t------------\t----------\t---------------\t-------------\t---"
    for pod in pods:
        sides = (pod.demand.requests, pod.demand.limits)
        shares = "\t".join([_share(name, side, node) for name in (CPU, MEMORY) for side in sides])
        yield f"  {pod.namespace}\t{pod.name}\t\t{shares}\t{common.age(snapshot, pod.created)}"


def _allocated(node: Node, pods: Sequence[Pod]) -> Lines:
    requests, limits = add(pod.demand.requests for pod in pods), add(pod.demand.limits for pod in pods)
    yield "Allocated resources:"
    yield "  (Total limits may be over 100 percent, i.e., overcommitted.)"
    yield "  Resource\tRequests\tLimits"
    yield "  --------\t--------\t------"
    standard = [CPU, MEMORY, STORAGE, *sorted(filter(is_hugepages, node.allocatable))]
    for name in standard:
        yield f"  {name}\t{_share(name, requests, node)}\t{_share(name, limits, node)}"
    for name in sorted(node.allocatable.keys() - {*standard, PODS}):
        yield f"  {name}\t{requests.get(name, ZERO)}\t{limits.get(name, ZERO)}"


def _share(name: str, resources: ResourceList, node: Node) -> str:
    used, room = resources.get(name, ZERO), node.allocatable.get(name, ZERO)
    if used.masked or room.masked:
        return UNKNOWN if used.masked else f"{used} ({UNKNOWN})"
    part, total = (used.milli, room.milli) if name == CPU else (used.value, room.value)
    # In floats and in this order, as kubectl has it: 29 of 100 is 28%.
    return f"{used} ({int(float(part) / float(total) * 100) if total else 0}%)"
