"""A pod's spec, which pods and workload templates share."""

import sys
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, field

from analyzer.loading.kinds.common import Pool, WrittenResources, quantities
from analyzer.model import demand
from analyzer.model.base import ApiValue, Int
from analyzer.model.constraints import Affinity, ClaimUse, Constraints, HostPort, SpreadConstraint, Toleration
from analyzer.model.quantity import Quantity
from analyzer.model.resources import ResourceList


class Resources(ApiValue, frozen=True):
    requests: WrittenResources = {}
    limits: WrittenResources = {}


class Port(ApiValue, frozen=True):
    container_port: Int = 0
    host_port: Int = 0
    host_ip: str = field(default="", name="hostIP")
    protocol: str = "TCP"


class RestartRule(ApiValue, frozen=True):
    action: str = ""


class Container(ApiValue, frozen=True):
    name: str
    image: str = ""
    resources: Resources = Resources()
    restart_policy: str = ""
    ports: tuple[Port, ...] = ()
    restart_policy_rules: tuple[RestartRule, ...] = ()


class ClaimSource(ApiValue, frozen=True):
    claim_name: str = ""


class EphemeralSource(ApiValue, frozen=True):
    pass


class Volume(ApiValue, frozen=True):
    name: str = ""
    persistent_volume_claim: ClaimSource | None = None
    ephemeral: EphemeralSource | None = None


class Named(ApiValue, frozen=True):
    name: str = ""


class ReadinessGate(ApiValue, frozen=True):
    condition_type: str = ""


class SchedulingGroup(ApiValue, frozen=True):
    pod_group_name: str = ""


class PodSpec(ApiValue, frozen=True):
    containers: Annotated[tuple[Container, ...], Meta(min_length=1)]
    init_containers: tuple[Container, ...] = ()
    overhead: WrittenResources = {}
    resources: Resources = Resources()
    node_name: str = ""
    node_selector: dict[str, str] = {}
    affinity: Affinity = Affinity()
    tolerations: tuple[Toleration, ...] = ()
    topology_spread_constraints: tuple[SpreadConstraint, ...] = ()
    volumes: tuple[Volume, ...] = ()
    scheduling_gates: tuple[Named, ...] = ()
    resource_claims: tuple[Named, ...] = ()
    readiness_gates: tuple[ReadinessGate, ...] = ()
    scheduler_name: str = ""
    priority: Int = 0
    preemption_policy: str = ""
    host_network: bool = False
    host_users: bool = True
    scheduling_group: SchedulingGroup = SchedulingGroup()
    workload_ref: Named = Named()

    def to_resources(self, as_template: bool = False) -> demand.PodResources:
        """On admission, a pod made from a template gets a limit that has no request as its request."""

        def convert(container: Container, sidecar: bool = False) -> demand.Container:
            requests, limits = quantities(container.resources.requests), quantities(container.resources.limits)
            requests = limits | requests if as_template else requests
            return demand.Container(sys.intern(container.name), sys.intern(container.image), requests, limits, sidecar)

        return demand.PodResources(
            tuple(map(convert, self.containers)),
            tuple(convert(container, container.restart_policy == "Always") for container in self.init_containers),
            quantities(self.overhead) or _NONE,
            quantities(self.resources.requests) or _NONE,
            quantities(self.resources.limits) or _NONE,
        )

    def to_constraints(self, pool: Pool) -> Constraints:
        affinity = self.affinity
        return pool.get(
            Constraints,
            self.node_selector,
            affinity.node_affinity.required,
            affinity.pod_affinity.required,
            affinity.pod_anti_affinity.required,
            self.tolerations,
            tuple(rule for rule in self.topology_spread_constraints if rule.when_unsatisfiable == "DoNotSchedule"),
            tuple(self._host_ports()),
            tuple(self._claims()),
            tuple(gate.name for gate in self.scheduling_gates),
            tuple(claim.name for claim in self.resource_claims),
            self.scheduler_name or "default-scheduler",
            self.priority,
            self.scheduling_group.pod_group_name or self.workload_ref.name,
            self._features(),
            self.preemption_policy != "Never",
        )

    def _features(self) -> tuple[str, ...]:
        features = ("UserNamespacesHostNetworkSupport",) if self.host_network and not self.host_users else ()
        for container in self.containers + self.init_containers:
            for rule in container.restart_policy_rules:
                if rule.action == "RestartAllContainers":
                    return (*features, "RestartAllContainersOnContainerExits")
        return features

    def _host_ports(self) -> Iterator[HostPort]:
        sidecars = [container for container in self.init_containers if container.restart_policy == "Always"]
        for container in (*sidecars, *self.containers):
            for port in container.ports:
                number = port.host_port or (port.container_port if self.host_network else 0)
                if number > 0:
                    yield HostPort(number, port.protocol or "TCP", "" if port.host_ip == "0.0.0.0" else port.host_ip)

    def _claims(self) -> Iterator[ClaimUse]:
        for volume in self.volumes:
            if volume.persistent_volume_claim:
                yield ClaimUse(volume.persistent_volume_claim.claim_name)
            elif volume.ephemeral:
                yield ClaimUse(volume.name, ephemeral=True)


_NONE = quantities({})


def faults(spec: demand.PodResources) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Quantities that are masked, or that an API server would reject."""
    places: list[tuple[tuple[str | int, ...], ResourceList, ResourceList]] = [((), spec.pod_requests, spec.pod_limits)]
    for key, containers in (("containers", spec.containers), ("initContainers", spec.init_containers)):
        places += [((key, index), each.requests, each.limits) for index, each in enumerate(containers)]
    for path, requests, limits in places:
        for side, listed in (("requests", requests), ("limits", limits)):
            for name, quantity in listed.items():
                if fault := _fault(quantity, limits.get(name, quantity)):
                    yield ("spec", *path, "resources", side, name), fault


def _fault(quantity: Quantity, limit: Quantity) -> str | None:
    if quantity.masked:
        return "is masked, so the totals that it is part of are unknown"
    if quantity.nanos < 0:
        return f"{quantity} is negative"
    if quantity.nanos > limit.nanos and not limit.masked:
        return f"{quantity} is above the limit of {limit}"
    return None
