"""Memory that was meant in MiB, and is written in bytes or in thousandths of one."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from analyzer.features.whatif.results import Breakage
from analyzer.kubernetes.rollouts.change import Change
from analyzer.model.pod import Pod
from analyzer.model.resources import MEMORY

_MIB = 2**20


def slips_in_memory(changes: Sequence[Change]) -> Iterator[Breakage]:
    """The API server takes `128m`. No container starts under such a limit, and such a request reserves nothing."""
    for change in changes:
        if change.manifest and change.blueprint:
            known = {slip for pod in change.live_pods for slip in _slips(pod)}
            for container, side, written in sorted(_slips(change.blueprint.pod) - known):
                message = f"container {container} has a memory {side} of {written}, which is less than 1Mi"
                rule = "pod-oom-killed" if side == "limit" else "pod-without-requests"
                advice = "Write it in Mi: a bare number is bytes, and m means thousandths."
                found = Breakage.afterwards(rule, change.manifest.object, message, advice)
                yield structs.replace(found, fails=side == "limit")


def _slips(pod: Pod) -> set[tuple[str, str, str]]:
    return {
        (container.name, side, str(sizes[MEMORY]))
        for container in pod.resources.containers + pod.resources.init_containers
        for side, sizes in (("request", container.requests), ("limit", container.limits))
        if MEMORY in sizes and 0 < sizes[MEMORY].value < _MIB
    }
