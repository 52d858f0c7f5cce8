"""Pods."""

import sys
from typing import NamedTuple

from msgspec import field, structs

from analyzer.loading.kinds.common import (
    ApiObject,
    Context,
    Pool,
    WrittenQuantity,
    WrittenResources,
    quantities,
    unmasked,
)
from analyzer.loading.kinds.pod_spec import PodSpec, faults
from analyzer.model import pod as model
from analyzer.model.base import ApiValue, Condition, Int, Time
from analyzer.model.demand import Demand, Grant, Granted, PodResources, pod_demand
from analyzer.model.resources import ResourceList, add

# True for every pod that runs, and read by nothing: a large cluster is a fifth smaller without them.
_ROUTINE_CONDITIONS = frozenset(("ContainersReady", "PodReadyToStartContainers", "PodScheduled"))
_NO_STATE = model.ContainerState()


class GrantedResources(ApiValue, frozen=True):
    requests: WrittenResources = {}


class ContainerStatus(ApiValue, frozen=True):
    name: str = ""
    ready: bool = False
    started: bool = False
    restart_count: Int = 0
    state: model.ContainerState = model.ContainerState()
    last_state: model.ContainerState = model.ContainerState()
    resources: GrantedResources | None = None
    allocated_resources: WrittenResources = {}


class PodIP(ApiValue, frozen=True):
    ip: str = ""


class ClaimedAmount(ApiValue, frozen=True):
    name: str = ""
    quantity: WrittenQuantity = 0
    per_pod: WrittenQuantity = 0
    per_container: WrittenQuantity = 0


class NodeResourceClaim(ApiValue, frozen=True):
    """What a DRA claim takes of the node's cpu and memory. 1.36 has `resources`, later versions the two lists."""

    containers: tuple[str, ...] = ()
    resources: WrittenResources = {}
    mapping: tuple[ClaimedAmount, ...] = ()
    overhead: tuple[ClaimedAmount, ...] = ()

    def to_model(self) -> ResourceList:
        parts = [self.resources, *({each.name: each.quantity} for each in self.mapping)]
        for each in self.overhead:
            parts.append({each.name: each.per_pod})
            parts += [{each.name: each.per_container}] * len(self.containers)
        return add(map(quantities, parts))


class RequestMapping(ApiValue, frozen=True):
    resource_name: str = ""


class ExtendedResourceClaim(ApiValue, frozen=True):
    request_mappings: tuple[RequestMapping, ...] = ()


class PodStatus(ApiValue, frozen=True):
    phase: str = ""
    reason: str = ""
    message: str = ""
    conditions: tuple[Condition, ...] = ()
    container_statuses: tuple[ContainerStatus, ...] = ()
    init_container_statuses: tuple[ContainerStatus, ...] = ()
    start_time: Time | None = None
    pod_ip: str = field(default="", name="podIP")
    pod_ips: tuple[PodIP, ...] = field(default=(), name="podIPs")
    nominated_node_name: str = ""
    qos_class: str = ""
    resize: str = ""
    resources: GrantedResources | None = None
    allocated_resources: WrittenResources = {}
    node_allocatable_resource_claim_statuses: tuple[NodeResourceClaim, ...] = ()
    extended_resource_claim_status: ExtendedResourceClaim | None = None


_Reported = tuple[GrantedResources | None, WrittenResources]


class _Shape(NamedTuple):
    """All that replicas have in common."""

    resources: PodResources
    demand: Demand
    faults: tuple[tuple[tuple[str | int, ...], str], ...]


class Pod(ApiObject, frozen=True, kw_only=True):
    spec: PodSpec
    status: PodStatus = PodStatus()

    def to_model(self, context: Context) -> model.Pod:
        spec, status, metadata = self.spec, self.status, self.metadata
        shape = self._shape(context.pool)
        context.warnings += shape.faults
        gates = tuple([gate.condition_type for gate in spec.readiness_gates])
        pod = model.Pod(
            **context.object_fields(metadata),
            resources=shape.resources,
            demand=shape.demand,
            constraints=spec.to_constraints(context.pool),
            node_name=sys.intern(spec.node_name),
            phase=sys.intern(status.phase),
            reason=status.reason,
            message=status.message,
            conditions=tuple(
                [c for c in status.conditions if gates or c.type not in _ROUTINE_CONDITIONS or c.status != "True"]
            ),
            statuses=_statuses(status.container_statuses),
            init_statuses=_statuses(status.init_container_statuses),
            readiness_gates=gates,
            started=status.start_time,
            grace_seconds=metadata.deletion_grace_period_seconds,
            ip=status.pod_ip or (status.pod_ips[0].ip if status.pod_ips else ""),
            nominated_node=status.nominated_node_name,
            recorded_qos=sys.intern(status.qos_class),
            resize=status.resize,
            mirror_uid=metadata.annotations.mirror,
        )
        share_words(pod)
        return pod

    def without_own_fields(self) -> "Pod":
        """Without what `to_model` only copies into the fields that `decoding/replicas.py` fills, or does not read."""
        spec, status, replace = self.spec, self.status, structs.replace

        def stateless(statuses: tuple[ContainerStatus, ...]) -> tuple[ContainerStatus, ...]:
            return tuple(
                replace(each, state=_NO_STATE, last_state=replace(each.last_state, terminated=None))
                for each in statuses
            )

        claims = tuple(volume for volume in spec.volumes if volume.persistent_volume_claim or volume.ephemeral)
        return Pod(
            metadata=replace(self.metadata, name="", uid="", resource_version="", creation_timestamp=None),
            spec=replace(spec, node_name="", volumes=claims),
            status=replace(
                status,
                conditions=tuple(replace(each, last_transition_time=None) for each in status.conditions),
                container_statuses=stateless(status.container_statuses),
                init_container_statuses=stateless(status.init_container_statuses),
                start_time=None,
                pod_ip="",
                pod_ips=(),
            ),
        )

    def _shape(self, pool: Pool) -> _Shape:
        spec, status = self.spec, self.status
        containers = {
            each.name: (each.resources, each.allocated_resources)
            for each in status.container_statuses + status.init_container_statuses
            if each.resources is not None or each.allocated_resources
        }
        whole = (status.resources, status.allocated_resources) if spec.resources.requests else None
        infeasible = bool(containers or whole) and (
            status.resize == "Infeasible"
            or any(c.reason == "Infeasible" and c.type == "PodResizePending" for c in status.conditions)
        )
        if not (infeasible or whole) and _are_as_written(containers, spec):
            containers = {}
        sizes = PodSpec(spec.containers, spec.init_containers, spec.overhead, spec.resources)
        claims, devices = status.node_allocatable_resource_claim_statuses, status.extended_resource_claim_status
        return pool.get(_make_shape, sizes, containers, whole, infeasible, claims, devices)


def _are_as_written(containers: dict[str, _Reported], spec: PodSpec) -> bool:
    """Whether the statuses only repeat the requests of the spec, as they do unless a pod is being resized."""
    for container in spec.containers + spec.init_containers:
        actual, allocated = containers.get(container.name, (None, {}))
        asked = container.resources.requests
        if (actual and actual.requests != asked) or (allocated and allocated != asked):
            return False
    return True


def share_words(pod: model.Pod) -> None:
    """The decoder makes a new string of each "Ready" and "True", and these are a fifth of a replica's memory."""
    for condition in pod.conditions:
        structs.force_setattr(condition, "type", sys.intern(condition.type))
        structs.force_setattr(condition, "status", sys.intern(condition.status))
    for status in pod.all_statuses:
        structs.force_setattr(status, "name", sys.intern(status.name))


def _make_shape(
    spec: PodSpec,
    containers: dict[str, _Reported],
    whole: _Reported | None,
    infeasible: bool,
    claims: tuple[NodeResourceClaim, ...],
    devices: ExtendedResourceClaim | None,
) -> _Shape:
    resources = spec.to_resources()
    granted = Granted(
        containers={name: _grant(*reported) for name, reported in containers.items()},
        pod=_grant(*whole) if whole else None,
        infeasible=infeasible,
        claimed=add(claim.to_model() for claim in claims),
        from_devices=tuple(each.resource_name for each in devices.request_mappings) if devices else (),
    )
    return _Shape(resources, pod_demand(resources, granted), tuple(faults(resources)))


def _grant(actual: GrantedResources | None, allocated: WrittenResources) -> Grant:
    """A redactor that hides a request in the status alone hides nothing that the spec does not tell."""
    return Grant(None if actual is None else unmasked(actual.requests), unmasked(allocated))


def _statuses(statuses: tuple[ContainerStatus, ...]) -> tuple[model.ContainerStatus, ...]:
    return tuple(
        [
            model.ContainerStatus(s.name, s.ready, s.started, s.restart_count, s.state, s.last_state.terminated)
            for s in statuses
        ]
    )
