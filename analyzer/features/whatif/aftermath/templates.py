"""Faults in a pod template that the API server accepts, and that keep its pods from running."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.features.whatif.results import Breakage
from analyzer.health.memory import most_memory_used
from analyzer.kubernetes.rollouts.change import Change
from analyzer.kubernetes.rollouts.rollout import pace_of
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.filters.node_affinity import eligible, selected
from analyzer.kubernetes.specs.pod_spec import ContainerSpec, Spec, spec_of
from analyzer.model.fields import Fields
from analyzer.model.node import HOSTNAME
from analyzer.model.pod import Pod
from analyzer.model.resources import MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim, Volume
from analyzer.model.words import amount

_MIB = 2**20
_FAR_ABOVE = 1.5
"""Measured usage includes file cache, which gives way under a limit."""
# What a template leaves of an unset value, and capitals, which only a host or a tag may have.
_INVALID_IMAGE = re.compile(r"[:@/]$|^[:@/]|\$\{|\{\{|<no value>|<nil>|/[^:@]*[A-Z]")
_HEAP = re.compile(r"-Xm[sx](\d{1,12})([kKmMgG]?)\b")
_VARIABLE = re.compile(r"(?<!\$)\$\(([\w.-]+)\)")


class _Fault(NamedTuple):
    rule: str
    message: str
    advice: str
    fails: bool = True


def template_faults(before: Snapshot, after: Snapshot, changes: Sequence[Change]) -> Iterator[Breakage]:
    """Those that its live pods do not have already."""
    for change in changes:
        new = after.find_any(change.ref) if change.manifest else None
        if new is None or change.blueprint is None:
            continue
        pod, known = change.blueprint.pod, set[_Fault]()
        for old in {each.owner: each for each in change.live_pods}.values():
            known.update(_in_spec(spec_of(before, old)), _in_bytes(old))
            known.update(_shared_volume(before, old, len(change.live_pods)))
        faults = [*_in_spec(spec_of(after, new)), *_in_bytes(pod), *_below_usage(before, pod, change.live_pods)]
        faults += _shared_volume(after, pod, change.wanted)
        faults += _held_volume(before, pod, change)
        for fault in faults:
            if fault not in known:
                yield Breakage.afterwards(fault.rule, new, fault.message, fault.advice, fault.fails)


def _in_spec(spec: Spec) -> Iterator[_Fault]:
    running = {str(each["name"]) for each in spec.fields["containers"].items}
    owners: dict[tuple[int, str], str] = {}
    for container in (each for each in spec.containers if each.name in running):
        for port in container.ports:
            if (first := owners.setdefault((port.number, port.protocol), container.name)) != container.name:
                message = f"containers {first} and {container.name} both declare port {port.number}"
                yield _Fault("pod-crash-looping", message, "Give each its own port: they share one network.", False)
    of_pod = spec.fields["securityContext"]
    written = spec.fields["initContainers"].items + spec.fields["containers"].items
    for container, fields in zip(spec.containers, written, strict=True):
        name, own = f"container {container.name}", fields["securityContext"]
        if _INVALID_IMAGE.search(container.image):
            yield _Fault("pod-image-pull-failing", f"{name} has an invalid image name", "Correct its name and tag.")
        yield from _early_variables(name, fields)
        yield from _heap_over_limit(container, fields)
        non_root, user = (
            of_pod[key].value if own[key].value is None else own[key].value for key in ("runAsNonRoot", "runAsUser")
        )
        if non_root is True and user == 0:
            message = f"{name} has runAsNonRoot and runAsUser: 0, so the kubelet does not start it"
            yield _Fault("pod-config-error", message, "Run it as another user.")
        for probe in container.probes.values():
            if probe.port and container.port_number(probe.port) is None:
                message = f"{name} has a {probe.kind} probe on the port {probe.port}, which it does not declare"
                # The kubelet ignores a probe that it cannot run. That leaves a container alive, but never ready.
                yield _Fault("pod-not-ready", message, "Correct the port's name.", probe.kind != "liveness")


def _early_variables(name: str, container: Fields) -> Iterator[_Fault]:
    """The kubelet expands only those that come earlier in the list, or from envFrom."""
    variables = container["env"].items
    names = [str(each["name"]) for each in variables]
    for position, variable in enumerate(variables):
        for used in _VARIABLE.findall(str(variable["value"])):
            if used in names[position + 1 :] and used not in names[: position + 1]:
                message = f"{name} gets $({used}) unexpanded in {names[position]}, since it is defined later"
                yield _Fault("pod-config-error", message, f"Move {used} up in env.", not container["envFrom"].items)


def _heap_over_limit(container: ContainerSpec, fields: Fields) -> Iterator[_Fault]:
    """A JVM takes its heap only as it needs it, unless it is told to touch it all at its start."""
    settings = " ".join([*container.env.values(), *container.words])
    limit = fields["resources"]["limits"][MEMORY].quantity
    sizes = {each[0]: int(each[1]) * 1024 ** " kmg".index(each[2].lower() or " ") for each in _HEAP.finditer(settings)}
    if over := [flag for flag, size in sizes.items() if 0 < limit.value < size]:
        fails = "+AlwaysPreTouch" in settings and any(flag.startswith("-Xms") for flag in over)
        message = f"container {container.name} has {over[0]}, which is more than its memory limit of {limit}"
        yield _Fault("pod-oom-killed", message, "Raise the limit, or lower the heap.", fails)


def _in_bytes(pod: Pod) -> Iterator[_Fault]:
    """No container starts under a limit of `128m`, and such a request reserves nothing."""
    advice = "Write it in Mi: a bare number is bytes, and m means thousandths."
    for container in pod.resources.containers + pod.resources.init_containers:
        for side, sizes in (("request", container.requests), ("limit", container.limits)):
            if MEMORY in sizes and 0 < sizes[MEMORY].value < _MIB:
                message = f"container {container.name} has a memory {side} of {sizes[MEMORY]}, which is less than 1Mi"
                rule = "pod-oom-killed" if side == "limit" else "pod-without-requests"
                yield _Fault(rule, message, advice, side == "limit")


def _below_usage(snapshot: Snapshot, pod: Pod, live_pods: Sequence[Pod]) -> Iterator[_Fault]:
    """Another image may well need less."""
    for container in pod.resources.running:
        used = most_memory_used(snapshot, live_pods, container.name)
        limit = container.limits.get(MEMORY)
        olds = [each for old in live_pods for each in old.resources.running if each.name == container.name]
        if limit and _MIB <= limit.value < used and all(each.limits.get(MEMORY) != limit for each in olds):
            message = f"container {container.name} gets a memory limit of {limit}, and uses {amount(MEMORY, used)} now"
            fails = used > _FAR_ABOVE * limit.value and all(each.image == container.image for each in olds)
            yield _Fault("pod-oom-killed", message, "Raise the limit above what it uses.", fails)


def _shared_volume(snapshot: Snapshot, pod: Pod, replicas: int) -> Iterator[_Fault]:
    """Some drivers do not enforce the access mode, so this is certain only where the pods must be apart."""
    if replicas < 2 or (pod.owner and pod.owner.kind == "StatefulSet"):
        return
    must_be_apart = any(
        term.topology_key == HOSTNAME and term.label_selector and term.label_selector.matches(pod.labels)
        for term in pod.constraints.pod_anti_affinity
    )
    for use in pod.constraints.claims:
        claim = None if use.ephemeral else snapshot.index(Claim).get(f"{pod.namespace}/{use.name}")
        if claim and claim.access_modes == ("ReadWriteOnce",):
            message = f"its replicas share the claim {claim.name}, which only one node can mount"
            advice = "Run one replica, use a ReadWriteMany claim, or make it a StatefulSet with a claim for each."
            yield _Fault("pod-not-ready", message, advice, must_be_apart)


def _held_volume(snapshot: Snapshot, pod: Pod, change: Change) -> Iterator[_Fault]:
    """The old pod goes only once the new one is ready, which on another node waits for the old one's volume."""
    is_rolled = change.ref.kind == "Deployment" and change.replaces_pods and change.wanted == 1
    if not is_rolled or pace_of(change).unavailable or len(change.live_pods) != 1:
        return
    old, cluster = change.live_pods[0], cluster_of(snapshot)
    for use in (each for each in pod.constraints.claims if each in old.constraints.claims and not each.ephemeral):
        claim = snapshot.index(Claim).get(f"{pod.namespace}/{use.name}")
        if not (old.node_name and claim and claim.access_modes == ("ReadWriteOnce",)):
            continue
        nodes, volume = eligible(pod.constraints, cluster), snapshot.index(Volume).get(claim.volume_name)
        if volume and volume.node_affinity:
            nodes &= selected(volume.node_affinity, cluster)
        names = {info.node.name for info in cluster.members(nodes)}
        if names - {old.node_name}:
            message = f"its rollout hangs on any node but {old.node_name}, where the old pod holds the claim {use.name}"
            yield _Fault("pod-not-ready", message, "Set strategy: Recreate.", old.node_name not in names)
