"""What a pod requests. Every total in kubesnap comes from `pod_demand`."""

from collections.abc import Mapping

from msgspec import structs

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


class Grant(Value, frozen=True):
    """The requests that a status reports for a container or a pod."""

    actual: ResourceList | None
    allocated: ResourceList


class Granted(Value, frozen=True):
    """The part of a pod's status that decides what it holds on its node."""

    containers: Mapping[str, Grant] = {}
    pod: Grant | None = None
    infeasible: bool = False
    """The kubelet has turned the size in the spec down."""
    claimed: ResourceList = {}
    """The node's own cpu and memory that it got through DRA claims."""
    from_devices: tuple[str, ...] = ()
    """The extended resources that it got through DRA."""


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
    in_spec: ResourceList | None = None
    """What the spec alone requests, where that is not what the pod holds."""
    from_devices: tuple[str, ...] = ()
    since_1_37: "Demand | None" = None
    """Where Kubernetes 1.37 charges the pod otherwise. Loading puts it in place once the version is known."""

    def held_by(self, container: Container) -> ResourceList:
        return (self.resized or {}).get(container.name, container.requests)


_NOTHING_GRANTED = Granted()


def pod_demand(spec: PodResources, granted: Granted = _NOTHING_GRANTED) -> Demand:
    """Charge a pod as the scheduler does.

    During a resize the node must have room for the old size and the new, unless the new one is infeasible.
    """
    asked = [container.requests for container in _all(spec)]
    of_spec = _demand(spec, _NOTHING_GRANTED, [asked], {})
    if _is_as_asked(spec, granted):
        return of_spec

    # Up to 1.36 each running container holds its largest size, and those are added up.
    resized: dict[str, ResourceList] = {}
    for container in spec.running:
        held = _largest_size(container.requests, granted.containers.get(container.name), granted.infeasible)
        if held != container.requests:
            resized[container.name] = held
    older = _demand(spec, granted, [[resized.get(c.name, c.requests) for c in _all(spec)]], resized)
    newer = _demand(spec, granted, _moments(spec, granted), resized)

    def beside_spec(demand: Demand) -> Demand:
        return demand if demand.requests == of_spec.requests else structs.replace(demand, in_spec=of_spec.requests)

    if newer.requests == older.requests:
        return beside_spec(older)
    # No container has a share of its own in the largest of several sums.
    return structs.replace(beside_spec(older), since_1_37=structs.replace(beside_spec(newer), resized=None))


def _is_as_asked(spec: PodResources, granted: Granted) -> bool:
    """True of nearly every pod, which spares it the other sums."""
    if granted.pod or granted.infeasible or granted.claimed or granted.from_devices:
        return False
    for container in _all(spec):
        grant = granted.containers.get(container.name)
        if grant and any(size and size != container.requests for size in (grant.actual, grant.allocated)):
            return False
    return True


def _largest_size(asked: ResourceList, grant: Grant | None, infeasible: bool) -> ResourceList:
    if grant is None or grant.actual is None:
        return asked
    return largest((grant.actual, grant.allocated) if infeasible else (asked, grant.actual, grant.allocated))


def _moments(spec: PodResources, granted: Granted) -> list[list[ResourceList]]:
    """The sizes of all containers as asked for, as allocated and as running. From 1.37 the largest sum counts."""
    asked, allocated, actual = [], [], []
    for container in _all(spec):
        grant = granted.containers.get(container.name, Grant(None, {}))
        asked.append(container.requests)
        allocated.append(grant.allocated or grant.actual or container.requests)
        actual.append(grant.actual or allocated[-1])
    return [allocated, actual] if granted.infeasible else [asked, allocated, actual]


def _demand(
    spec: PodResources, granted: Granted, moments: list[list[ResourceList]], resized: Mapping[str, ResourceList]
) -> Demand:
    peaks = [_peak(spec, sizes) for sizes in moments]
    requests = add((largest(peak for peak, _ in peaks), granted.claimed))
    _, set_by_init = peaks[0]
    limits, _ = _peak(spec, [container.limits for container in _all(spec)])
    held_by_pod = _largest_size(spec.pod_requests, granted.pod, granted.infeasible)
    for name, quantity in spec.pod_requests.items():
        if _settable_per_pod(name):
            requests[name] = held_by_pod.get(name, quantity)
            set_by_init.pop(name, None)
    limits.update((name, quantity) for name, quantity in spec.pod_limits.items() if _settable_per_pod(name))
    for name, quantity in spec.overhead.items():
        requests[name] = requests.get(name, ZERO) + quantity
        # No limit plus overhead is still no limit.
        if limits.get(name, ZERO).nanos:
            limits[name] += quantity

    plain = not any(q.nanos % unit(name) or q.masked for side in (requests, limits) for name, q in side.items())
    first, requested = spec.containers[0], amounts(requests)
    return Demand(
        # Most pods have one container. Where no two are alike, a second copy of its lists is a tenth of the memory.
        first.requests if requests == first.requests else requests,
        first.limits if limits == first.limits else limits,
        requested,
        requested if limits == requests else amounts(limits),
        plain,
        resized or None,
        set_by_init or None,
        from_devices=granted.from_devices,
    )


def _all(spec: PodResources) -> tuple[Container, ...]:
    return spec.containers + spec.init_containers


def _peak(spec: PodResources, asked: list[ResourceList]) -> tuple[dict[str, Quantity], dict[str, str]]:
    """The most that is needed at one time: by the app and its sidecars, or while one init container runs."""
    if not spec.init_containers:
        return add(asked), {}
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
