"""NodeResourcesFit."""

from functools import partial

from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, PODS, in_bytes
from analyzer.model.words import amount, exact_amount
from analyzer.scheduling.cluster import Cluster, NodeInfo
from analyzer.scheduling.refusal import Answers, Doubt, Obstacle, Refusal, Tally

_MIB = 2**20


def resources(pod: Pod, cluster: Cluster) -> Answers:
    yield Refusal("Too many pods", cluster.lacking(PODS, 1), _explain_slots, Tally.JOINT)
    for resource, needed in pod.demand.requested.items():
        # A request of zero fits even a node that is overcommitted.
        if needed > 0 and resource != PODS:
            explain = partial(_explain_shortage, resource, needed)
            yield Refusal(f"Insufficient {resource}", cluster.lacking(resource, needed), explain, Tally.JOINT)
        if pod.demand.requests[resource].masked or resource in cluster.masked_resources:
            yield Doubt(f"some {resource} quantities are masked, so the room for it is not known")


def _explain_slots(info: NodeInfo) -> Obstacle:
    detail = f"runs {info.used[PODS]} of {info.allocatable.get(PODS, 0)} pods"
    return Obstacle(detail, f"free a pod slot on {info.node.name}", 0.5)


def _explain_shortage(resource: str, needed: int, info: NodeInfo) -> Obstacle:
    free, name = info.free(resource), info.node.name
    if not info.allocatable.get(resource):
        return Obstacle(f"needs {amount(resource, needed)} {resource}, has none", f"add {resource} to {name}", 3)
    shown = exact_amount if amount(resource, needed) == amount(resource, free) else amount
    detail = f"needs {shown(resource, needed)} {resource}, {shown(resource, max(free, 0))} free"
    # Both figures are rounded to the safe side, so that the change works as it is written.
    step = _MIB if in_bytes(resource) and needed > _MIB else 1
    fitting, missing = free // step * step, -((free - needed) // step) * step
    changes = [f"lower the {resource} request to {exact_amount(resource, fitting)}"] if fitting > 0 else []
    if needed <= info.allocatable[resource] or not changes:
        changes.append(f"free {exact_amount(resource, missing)} {resource} on {name}")
    share = min(1, (needed - free) / needed)
    return Obstacle(detail, ", or ".join(changes), share if resource == CPU or in_bytes(resource) else 1)
