"""What a pod requests. Every total in kubesnap comes from `pod_demand`."""

from collections.abc import Mapping, Sequence

from analyzer.model.base import Value
from analyzer.model.quantity import ZERO, Quantity
from analyzer.model.resources import CPU, MEMORY, Amounts, ResourceList, add, amounts, is_hugepages, largest, unit


class Container(Value, frozen=True):
    name: str
    image: str
    requests: ResourceList
    limits: ResourceList
    sidecar: bool = False
    """An init container that keeps running."""


class PodResources(Value, frozen=True):
    """The part of a pod's spec that decides what it asks of a node."""

    containers: tuple[Container, ...]
    init_containers: tuple[Container, ...] = ()
    overhead: ResourceList = {}
    pod_requests: ResourceList = {}
    pod_limits: ResourceList = {}

    @property
    def running(self) -> tuple[Container, ...]:
        """The containers that run for as long as the pod does."""
        if not self.init_containers:
            return self.containers
        return (*self.containers, *(container for container in self.init_containers if container.sidecar))


class Demand(Value, frozen=True):
    """What one pod holds on its node. Replicas share one instance."""

    requests: ResourceList
    limits: ResourceList
    requested: Amounts
    limited: Amounts
    plain: bool
    """Whether the amounts say it all: no quantity is masked, and none was rounded."""
    resized: Mapping[str, ResourceList] | None
    """What the containers hold whose status differs from their spec."""
    set_by_init: Mapping[str, str] | None
    """The init container that decides a resource's request, where one asks for more than the app."""

    def held_by(self, container: Container) -> ResourceList:
        return (self.resized or {}).get(container.name, container.requests)


def pod_demand(spec: PodResources, granted: Mapping[str, Sequence[ResourceList]], infeasible: bool = False) -> Demand:
    """Charge a pod as the scheduler does.

    `granted` holds what each container's status reports. During a resize the node must have room for
    the old size and the new, unless the kubelet has turned the new one down as `infeasible`.
    """
    resized: dict[str, ResourceList] = {}
    for container in spec.running:
        reported = granted.get(container.name)
        if reported is not None:
            held = largest(reported if infeasible else (container.requests, *reported))
            if held != container.requests:
                resized[container.name] = held

    requests, set_by_init = _peak(spec, [resized.get(c.name, c.requests) for c in _all(spec)])
    limits, _ = _peak(spec, [container.limits for container in _all(spec)])
    for name, quantity in spec.pod_requests.items():
        if _settable_per_pod(name):
            requests[name] = quantity
            set_by_init.pop(name, None)
    limits.update((name, quantity) for name, quantity in spec.pod_limits.items() if _settable_per_pod(name))
    for name, quantity in spec.overhead.items():
        requests[name] = requests.get(name, ZERO) + quantity
        # No limit plus overhead is still no limit.
        if limits.get(name, ZERO).nanos:
            limits[name] += quantity

    plain = not any(q.nanos % unit(name) or q.masked for side in (requests, limits) for name, q in side.items())
    return Demand(requests, limits, amounts(requests), amounts(limits), plain, resized or None, set_by_init or None)


def _all(spec: PodResources) -> tuple[Container, ...]:
    return spec.containers + spec.init_containers


def _peak(spec: PodResources, asked: list[ResourceList]) -> tuple[dict[str, Quantity], dict[str, str]]:
    """The most that is needed at one time: by the app and its sidecars, or while one init container runs."""
    count = len(spec.containers)
    sidecars: list[ResourceList] = []
    starting: list[tuple[Container, ResourceList]] = []
    for container, resources in zip(spec.init_containers, asked[count:], strict=True):
        if container.sidecar:
            sidecars.append(resources)
        else:
            starting.append((container, add((resources, *sidecars))))
    peak = add((*asked[:count], *sidecars))
    deciders = {}
    for container, resources in starting:
        for name, quantity in resources.items():
            if quantity.nanos > peak.get(name, ZERO).nanos:
                deciders[name] = container.name
            peak[name] = peak[name].max(quantity) if name in peak else quantity
    return peak, deciders


def _settable_per_pod(resource: str) -> bool:
    return resource in (CPU, MEMORY) or is_hugepages(resource)
