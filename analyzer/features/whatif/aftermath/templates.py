"""Faults in a pod template that the API server accepts, and that keep its pods from running."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from analyzer.features.whatif.results import Breakage
from analyzer.health.memory import most_memory_used
from analyzer.kubernetes.rollouts.change import Change
from analyzer.kubernetes.specs.pod_spec import Spec, spec_of
from analyzer.model.node import HOSTNAME
from analyzer.model.pod import Pod
from analyzer.model.resources import MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim
from analyzer.model.words import amount

_MIB = 2**20
_FAR_ABOVE = 1.5
"""Measured usage includes file cache, which gives way under a limit."""
# What a template leaves of an unset value, and capitals, which only a host or a tag may have.
_INVALID_IMAGE = re.compile(r"[:@/]$|^[:@/]|\$\{|\{\{|<no value>|<nil>|/[^:@]*[A-Z]")


class _Fault(NamedTuple):
    rule: str
    message: str
    advice: str
    fails: bool = True


def template_faults(before: Snapshot, after: Snapshot, changes: Sequence[Change]) -> Iterator[Breakage]:
    """Those that its live pods do not have already."""
    for change in changes:
        new = after.find_any(change.ref) if change.manifest and change.blueprint else None
        if new is None or change.blueprint is None:
            continue
        pod, known = change.blueprint.pod, set[_Fault]()
        for old in {each.owner: each for each in change.live_pods}.values():
            known.update(_in_spec(spec_of(before, old)), _in_bytes(old))
            known.update(_shared_volume(before, old, len(change.live_pods)))
        faults = [*_in_spec(spec_of(after, new)), *_in_bytes(pod), *_below_usage(before, pod, change.live_pods)]
        faults += _shared_volume(after, pod, change.wanted)
        for fault in faults:
            if fault not in known:
                breakage = Breakage.afterwards(fault.rule, new, fault.message, fault.advice)
                yield structs.replace(breakage, fails=fault.fails)


def _in_spec(spec: Spec) -> Iterator[_Fault]:
    of_pod = spec.fields["securityContext"]
    written = spec.fields["initContainers"].items + spec.fields["containers"].items
    for container, fields in zip(spec.containers, written, strict=True):
        name, own = f"container {container.name}", fields["securityContext"]
        if _INVALID_IMAGE.search(container.image):
            yield _Fault("pod-image-pull-failing", f"{name} has an invalid image name", "Correct its name and tag.")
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
