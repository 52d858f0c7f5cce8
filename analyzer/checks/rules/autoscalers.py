"""Rules on horizontal pod autoscalers."""

from collections import defaultdict
from itertools import product

from analyzer.analysis.autoscalers import target_type
from analyzer.analysis.hpa.decision import decisions, targets
from analyzer.analysis.hpa.limits import TOO_MANY
from analyzer.analysis.hpa.target import newest, request_of
from analyzer.analysis.pending import cluster_of
from analyzer.checks.config import Thresholds
from analyzer.checks.rule import Hit, Hits, Unknown, rule
from analyzer.model.errors import Severity
from analyzer.model.hpa import Hpa
from analyzer.model.pod import Pod
from analyzer.model.resources import PODS
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing
from analyzer.scheduling.cluster import Cluster
from analyzer.scheduling.verdict import open_to

_WHY = "kubesnap why hpa {name} -n {namespace}"
_HPAS = (Hpa.KIND,)
_NO_TARGET = "neither the target of an HPA nor a pod of it was collected"


@rule(
    "hpa-target-missing",
    Severity.ERROR,
    needs=_HPAS,
    advice="Correct its scaleTargetRef, or delete the HPA.",
    command=_WHY,
)
def hpa_target_missing(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler's target does not exist.

    The controller says so, or the target's kind was collected and the target is not there. Where it was not
    collected, its pods show that it exists.
    """
    for hpa in snapshot.hpas:
        exists = targets(snapshot)[hpa.path].exists
        if exists is None:
            yield Unknown(_NO_TARGET)
        elif not exists:
            yield Hit(hpa, f"{hpa.reference} does not exist")


@rule(
    "hpa-duplicate-target",
    Severity.ERROR,
    needs=_HPAS,
    advice="Keep one HPA, and give it all the metrics.",
    command="kubesnap get hpa -n {namespace}",
)
def hpa_duplicate_target(snapshot: Snapshot, _: Thresholds) -> Hits:
    """Several autoscalers have the same target.

    The controller refuses to act on them, or they undo each other's work.
    """
    by_target = defaultdict(list)
    for hpa in snapshot.hpas:
        by_target[hpa.target].append(hpa)
    for hpa in snapshot.hpas:
        if others := [other.name for other in by_target[hpa.target] if other is not hpa]:
            message = f"{hpa.reference} is also scaled by {listing(others)}"
            yield Hit(hpa, message, {"autoscalers": len(others) + 1})


@rule(
    "hpa-target-without-requests",
    Severity.ERROR,
    needs=_HPAS,
    advice="Give every container that request, sidecars too, or use a ContainerResource or AverageValue metric.",
    command=_WHY,
)
def hpa_target_without_requests(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler aims at a share of a request that its pods do not make.

    One container without the request is enough to fail the metric.
    """
    for hpa in snapshot.hpas:
        target = targets(snapshot)[hpa.path]
        metrics = [metric.id for metric in hpa.metrics if target_type(metric) == "Utilization"]
        pods = {id(p.resources): p for p in target.live_pods or ([target.template] if target.template else [])}.values()
        if metrics and not pods and target.exists is not False:
            yield Unknown(_NO_TARGET)
        for metric, pod in product(metrics, pods):
            container = request_of(pod, metric)
            if isinstance(container, str):
                yield Hit(
                    hpa, f"container {container} has no {metric.name} request, so its utilization cannot be computed"
                )
                break


@rule(
    "hpa-metrics-unavailable",
    Severity.ERROR,
    needs=_HPAS,
    advice="Check metrics-server or the metrics adapter, and the metric's name and selector.",
    command=_WHY,
)
def hpa_metrics_unavailable(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler cannot read a metric.

    With none it does not scale at all. With some it still scales up but never down, which is a warning.
    """
    for hpa in snapshot.hpas:
        active, decision = hpa.condition("ScalingActive"), decisions(snapshot)[hpa.path]
        unread = [metric.label for metric in decision.metrics if metric.current is None]
        evidence = {"unread": len(unread), "metrics": len(decision.metrics)}
        if active and not active.holds and active.reason.startswith(("FailedGet", "FailedCompute", "InvalidMetric")):
            yield Hit(hpa, f"{active.reason}: {active.message}".removesuffix(": "), evidence)
        elif not (active or hpa.readings) and targets(snapshot)[hpa.path].exists is not False:
            yield Unknown("an HPA has no status")
        elif unread and hpa.readings and decision.proposals:
            severity = Severity.WARNING if len(unread) < len(decision.metrics) else None
            yield Hit(hpa, f"no current value for {listing(unread)}", evidence, severity)


@rule(
    "hpa-at-max-replicas",
    Severity.WARNING,
    needs=_HPAS,
    advice="Raise maxReplicas if the load is real and the cluster has room; otherwise find what drives the metric.",
    command=_WHY,
)
def hpa_at_max_replicas(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler wants more replicas than maxReplicas allows.

    Running at the maximum may be just right; being held there is the problem. The controller's own condition
    decides, and where there is none, its arithmetic.
    """
    for hpa in snapshot.hpas:
        limited, decision = hpa.condition("ScalingLimited"), decisions(snapshot)[hpa.path]
        if limited is None and decision.computed_replicas is None and targets(snapshot)[hpa.path].exists is not False:
            yield Unknown("an HPA has no usable status")
        if (limited.holds and limited.reason == TOO_MANY) if limited else decision.limited_reason == TOO_MANY:
            wanted = decision.unbounded_replicas if (decision.unbounded_replicas or 0) > hpa.max_replicas else None
            readings = [
                f"{m.label} {m.current_text} against {m.target_text}" for m in decision.metrics if m.current_text
            ]
            message = f"held at maxReplicas ({hpa.max_replicas})" + (f", wants {wanted}" if wanted else "")
            yield Hit(hpa, "; ".join((message, *readings)), {"max_replicas": hpa.max_replicas, "wanted": wanted})


@rule(
    "hpa-max-does-not-fit",
    Severity.WARNING,
    needs=(Hpa.KIND, "Node", "Pod"),
    advice="Add nodes or lower maxReplicas. If a cluster autoscaler adds nodes in time, ignore this rule.",
    command="kubesnap whatif --hpa-max -n {namespace}",
)
def hpa_max_does_not_fit(snapshot: Snapshot, _: Thresholds) -> Hits:
    """The nodes have no room for an autoscaler at its maximum.

    This counts the replicas that fit into the free room of the nodes that their selectors and tolerations allow,
    for each autoscaler alone. `whatif --hpa-max` places them all together, with every filter.
    """
    for hpa in snapshot.hpas:
        target = targets(snapshot)[hpa.path]
        pod = newest(target.live_pods) or target.template
        if target.exists is False:
            continue
        if pod is None or not any(node.allocatable for node in snapshot.nodes):
            yield Unknown("what is allocatable is not known" if pod else _NO_TARGET)
            continue
        placed = sum(bool(each.node_name) for each in target.live_pods) if target.pods else target.replicas or 0
        needed = hpa.max_replicas - placed
        if needed > 0 and (room := _room_for(pod, needed, cluster_of(snapshot))) < needed:
            message = f"its maximum of {hpa.max_replicas} is {counted(needed, 'more pod')}; there is room for {room}"
            yield Hit(hpa, message, {"max_replicas": hpa.max_replicas, "needed": needed, "room": room})


def _room_for(pod: Pod, enough: int, cluster: Cluster) -> int:
    sizes = {name: size for name, size in pod.demand.requested.items() if size > 0} | {PODS: 1}
    nodes = open_to(pod, cluster)
    for name, size in sizes.items():
        nodes &= ~cluster.lacking(name, size)
    if nodes.bit_count() >= enough:
        return enough
    fitting = (
        [info.free(r) // size for r, size in sizes.items() if r not in info.masked] for info in cluster.members(nodes)
    )
    return sum(min(each, default=enough) for each in fitting)
