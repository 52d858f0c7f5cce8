"""Rules on horizontal pod autoscalers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

from analyzer.admission.policies import Policies
from analyzer.admission.quota import Quotas
from analyzer.analysis.autoscalers import is_division_by_zero, recorded_words, target_type
from analyzer.analysis.hpa.decision import decisions, targets
from analyzer.analysis.hpa.limits import TOO_MANY
from analyzer.analysis.hpa.target import Target, newest, other_pods, request_of
from analyzer.analysis.pending import cluster_of
from analyzer.analysis.serverless import gets_own_node
from analyzer.analysis.whatif.blueprint import live_blueprint
from analyzer.checks.config import Thresholds
from analyzer.checks.rule import Hit, Hits, Unknown, rule
from analyzer.checks.rules.autoscaler_advice import manager, setting
from analyzer.model.errors import Severity
from analyzer.model.hpa import Hpa, MetricId
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.resources import PODS
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing
from analyzer.scheduling.cluster import Cluster
from analyzer.scheduling.verdict import open_to

_WHY = "kubesnap why hpa {name} -n {namespace}"
_HPAS = (Hpa.KIND,)
_NO_TARGET = "neither the target of an HPA nor a pod of it was collected"
_ADVICE_BY_REASON = {
    "AmbiguousSelector": "Make the workloads' selectors match different pods, or keep only one of the HPAs.",
    "InvalidSelector": "Set labelSelectorPath in the target's CRD, so that its scale subresource has a selector.",
    "FailedGetScale": "Check the apiVersion and kind of its target, and that the controller may read its scale.",
    "FailedUpdateScale": "Find the webhook, policy or missing permission that blocks the replica update.",
}


@rule(
    "hpa-target-missing",
    Severity.ERROR,
    needs=_HPAS,
    advice="Correct its scaleTargetRef, or delete the HPA.",
    command=_WHY,
)
def hpa_target_missing(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler's target does not exist.

    Either the controller reports it, or the target's kind was collected and the target is missing. If the kind was
    not collected, the target's pods count as proof that it exists.
    """
    for hpa in snapshot.hpas:
        exists = targets(snapshot)[hpa.path].exists
        if exists is None:
            yield Unknown(_NO_TARGET)
        elif not exists:
            advice = f"Correct the target in {manager(hpa)}, or delete that object." if manager(hpa) else None
            yield Hit(hpa, f"{hpa.reference} does not exist", advice=advice)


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
    for hpa in snapshot.hpas:
        rivals = _rivals(snapshot)[hpa.path]
        if len(rivals) > 1:
            message = f"{hpa.reference} is also scaled by {listing(each.name for each in rivals if each is not hpa)}"
            if hpa.halt:
                message += f"; {recorded_words(hpa.halt)}"
            advice = None
            if managed := next(filter(manager, rivals), None):
                advice = f"Keep only {managed.name}, and add what is missing to the {setting(managed, 'metrics')}."
            yield Hit(hpa, message, {"autoscalers": len(rivals)}, advice=advice)


@once
def _rivals(snapshot: Snapshot) -> Mapping[str, Sequence[Hpa]]:
    """For each autoscaler, all that have its target."""
    by_target = defaultdict(list)
    for hpa in snapshot.hpas:
        by_target[hpa.custom_group, hpa.target].append(hpa)
    return {hpa.path: by_target[hpa.custom_group, hpa.target] for hpa in snapshot.hpas}


@rule(
    "hpa-not-scaling",
    Severity.ERROR,
    needs=_HPAS,
    advice="Fix the error in the controller's message. Until then the replica count does not change.",
    command=_WHY,
)
def hpa_not_scaling(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler's conditions say that it is not scaling.

    A missing target, a duplicate HPA and a failing metric have their own rules; this one covers every other reason.
    A target that was scaled to zero is reported as info, or not at all if KEDA or another owner manages the
    scaling.
    """
    for hpa in snapshot.hpas:
        target, halt = targets(snapshot)[hpa.path], hpa.halt
        if target.exists is False:
            continue
        if halt:
            if halt.reason != "AmbiguousSelector" or len(_rivals(snapshot)[hpa.path]) == 1:
                advice = _ADVICE_BY_REASON.get(halt.reason)
                if advice and manager(hpa):
                    advice += f" The HPA is managed by {manager(hpa)}, so make any change there."
                yield Hit(hpa, f"does not scale: {recorded_words(halt)}", advice=advice)
        elif hpa.is_disabled and not target.replicas and not manager(hpa):
            advice = "If it is not meant to be idle, scale the target to one replica: the HPA then takes over."
            message = f"is off while {hpa.reference} is scaled to zero (ScalingDisabled)"
            yield Hit(hpa, message, severity=Severity.INFO, advice=advice)
        elif not (hpa.conditions or hpa.readings):
            yield Unknown("an HPA has no status")


@rule(
    "hpa-selects-other-pods",
    Severity.WARNING,
    needs=(Hpa.KIND, "Pod"),
    advice="Relabel the other pods, or recreate the target with a selector that matches only its own pods.",
    command=_WHY,
)
def hpa_selects_other_pods(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler counts pods that are not its target's.

    The controller finds pods by the target's selector, not by owner, so the other pods' usage and requests skew its
    average. Completed pods count as missing metrics, which only slows scaling, and are reported as info. An HPA
    with only Object or External AverageValue metrics reads no pods and is not reported.
    """
    for hpa in snapshot.hpas:
        target = targets(snapshot)[hpa.path]
        totals = [m for m in hpa.metrics if m.id.type in ("Object", "External") and target_type(m) == "AverageValue"]
        if target.exists is False or (totals and len(totals) == len(hpa.metrics)):
            continue
        if target.workload is None:
            yield Unknown("the selector of an HPA's target was not collected")
        elif pods := [pod for pod in other_pods(snapshot, target) if not pod.deleted and pod.phase != "Failed"]:
            owners = listing(dict.fromkeys(snapshot.workload_of(pod).argument for pod in pods))
            message = f"its selector {target.workload.selector} also counts {counted(len(pods), 'pod')} of {owners}"
            severity = None if any(pod.live for pod in pods) else Severity.INFO
            yield Hit(hpa, message, {"pods": len(pods)}, severity)


@rule(
    "hpa-target-without-requests",
    Severity.ERROR,
    needs=_HPAS,
    advice="Give every container that request, sidecars too, or use a ContainerResource or AverageValue metric.",
    command=_WHY,
)
def hpa_target_without_requests(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler targets utilization of a resource that its pods do not request.

    One container without the request is enough to fail the metric, even in a finished pod of another workload
    that the target's selector selects.
    """
    for hpa in snapshot.hpas:
        target = targets(snapshot)[hpa.path]
        if _shares_of_requests(hpa) and target.template is None and target.exists is not False:
            yield Unknown(_NO_TARGET)
        if hit := _missing_request(snapshot, hpa):
            yield hit


def _shares_of_requests(hpa: Hpa) -> list[MetricId]:
    return [metric.id for metric in hpa.metrics if target_type(metric) == "Utilization"]


def _missing_request(snapshot: Snapshot, hpa: Hpa) -> Hit | None:
    target, active = targets(snapshot)[hpa.path], hpa.condition("ScalingActive")
    others = {pod.path: pod for pod in other_pods(snapshot, target)}
    own = [pod for pod in target.live_pods if pod.path not in others] or ([target.template] if target.template else [])
    pods = [*own, *others.values(), *(pod for pod in target.pods or () if not pod.live)]
    if active and active.holds:
        pods = [pod for pod in pods if pod.live]  # the controller's word counts for more than a pod that is over
    distinct = {(id(pod.resources), pod.path in others): pod for pod in pods}.values()
    for metric, pod in product(_shares_of_requests(hpa), distinct):
        container = request_of(pod, metric)
        if not isinstance(container, str):
            continue
        lack = f"has no {metric.name} request, so its utilization cannot be computed"
        if pod.path in others:
            owner = snapshot.workload_of(pod).argument
            message = f"its selector also selects pod {pod.name} of {owner}, whose container {container} {lack}"
            advice = f"Remove the target's labels from the pods of {owner}, or give them that request."
            return Hit(hpa, message, advice=advice + (f" Delete {pod.name}." if pod.finished else ""))
        if not pod.live:
            message = f"container {container} of pod {pod.name}, which has ended but still counts, {lack}"
            return Hit(hpa, message, advice=f"Delete {pod.name}.")
        if manager(hpa):
            advice = f"Give every container that request, sidecars too, or change the {setting(hpa, 'metrics')}."
            return Hit(hpa, f"container {container} {lack}", advice=advice)
        return Hit(hpa, f"container {container} {lack}")
    return None


@rule(
    "hpa-metrics-unavailable",
    Severity.ERROR,
    needs=_HPAS,
    advice="Check metrics-server or the metrics adapter, and the metric's name and selector.",
    command=_WHY,
)
def hpa_metrics_unavailable(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler cannot read a metric.

    If every metric fails, it does not scale at all. If only some fail, it scales up but never down, which is a warning.
    """
    for hpa in snapshot.hpas:
        decision, target = decisions(snapshot)[hpa.path], targets(snapshot)[hpa.path]
        if (hpa.halt and not decision.proposals) or decision.active_reason == "ScalingDisabled":
            continue  # it reads no metric, and its status keeps what it last said of them
        unread = [
            status.label
            for metric, status in zip(hpa.metrics, decision.metrics, strict=True)
            if status.current is None and not is_division_by_zero(hpa.reading(metric))
        ]
        evidence = {"unread": len(unread), "metrics": len(decision.metrics)}
        if hpa.metric_failure:
            yield Hit(hpa, recorded_words(hpa.metric_failure), evidence, advice=_metrics_advice(snapshot, hpa))
        elif not (hpa.condition("ScalingActive") or hpa.readings) and target.exists is not False:
            yield Unknown("an HPA has no status")
        elif unread and hpa.readings and decision.proposals:
            severity = Severity.WARNING if len(unread) < len(decision.metrics) else None
            message = f"no current value for {listing(unread)}"
            yield Hit(hpa, message, evidence, severity, advice=_metrics_advice(snapshot, hpa))


def _metrics_advice(snapshot: Snapshot, hpa: Hpa) -> str | None:
    failure, pods = hpa.metric_failure, targets(snapshot)[hpa.path].pods
    is_of_resources = failure is None or "Resource" in failure.reason
    if is_of_resources and (hit := _missing_request(snapshot, hpa)):
        return hit.advice or "Give every container the request that is missing, sidecars too."
    if failure and "missing request for" in failure.message:
        return "Give that request to every container of the pods that the target's selector selects."
    if failure and is_of_resources and pods and not any(pod.ready for pod in pods):
        return "Get the target's pods ready first: the controller has none to measure."
    if manager(hpa):
        return f"Check the {setting(hpa, 'metrics')}, and that their source can be reached."
    return None


@rule(
    "hpa-at-max-replicas",
    Severity.WARNING,
    needs=_HPAS,
    advice="Raise maxReplicas if the load is real and the cluster has room; otherwise find what drives the metric.",
    command=_WHY,
)
def hpa_at_max_replicas(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An autoscaler wants more replicas than maxReplicas allows.

    Running at the maximum is fine; needing more is the problem. The ScalingLimited condition decides; without it,
    kubesnap redoes the controller's calculation. An HPA whose minReplicas equals its maxReplicas is not reported,
    nor is one that has stopped scaling, since its conditions are stale.
    """
    for hpa in snapshot.hpas:
        limited, decision = hpa.condition("ScalingLimited"), decisions(snapshot)[hpa.path]
        is_off = hpa.halt or hpa.metric_failure or hpa.is_disabled or targets(snapshot)[hpa.path].replicas == 0
        if is_off or hpa.minimum == hpa.max_replicas:
            continue
        if limited is None and decision.computed_replicas is None and targets(snapshot)[hpa.path].exists is not False:
            yield Unknown("an HPA has no usable status")
        if (limited.holds and limited.reason == TOO_MANY) if limited else decision.limited_reason == TOO_MANY:
            wanted = decision.unbounded_replicas if (decision.unbounded_replicas or 0) > hpa.max_replicas else None
            readings = [
                f"{m.label} {m.current_text} against {m.target_text}" for m in decision.metrics if m.current_text
            ]
            message = f"held at maxReplicas ({hpa.max_replicas})" + (f", wants {wanted}" if wanted else "")
            evidence = {"max_replicas": hpa.max_replicas, "wanted": wanted}
            yield Hit(hpa, "; ".join((message, *readings)), evidence, advice=_at_max_advice(snapshot, hpa))


def _at_max_advice(snapshot: Snapshot, hpa: Hpa) -> str:
    maximum, target = setting(hpa, "maxReplicas"), targets(snapshot)[hpa.path]
    if any(pod.waits_for_node for pod in target.live_pods):
        return f"Get its pending pods scheduled first. Until then a higher {maximum} would not help."
    return f"Raise {maximum} if the load is real and the cluster has room; otherwise find what drives the metric."


@rule(
    "hpa-max-does-not-fit",
    Severity.WARNING,
    needs=(Hpa.KIND, "Node", "Pod"),
    advice="Add nodes or lower maxReplicas. If a cluster autoscaler adds nodes in time, ignore this rule.",
    command="kubesnap whatif --hpa-max -n {namespace}",
)
def hpa_max_does_not_fit(snapshot: Snapshot, _: Thresholds) -> Hits:
    """The nodes or the namespace's quota have no room for an autoscaler at its maximum.

    Each autoscaler is checked alone, against quotas, LimitRanges and the free capacity of the nodes that its pods'
    selectors and tolerations allow. `whatif --hpa-max` schedules all of them together, with every scheduler filter.
    """
    policies = Policies(snapshot)
    quotas = Quotas(policies)
    for hpa in snapshot.hpas:
        target = targets(snapshot)[hpa.path]
        pod = newest(target.live_pods) or target.template
        if target.exists is False or (pod and gets_own_node(snapshot, pod)):
            continue
        if pod is None or not any(node.allocatable for node in snapshot.nodes):
            yield Unknown("allocatable resources are not known" if pod else _NO_TARGET)
            continue
        placed = sum(bool(each.node_name) for each in target.live_pods) if target.pods else target.replicas or 0
        needed = hpa.max_replicas - placed
        room = _room_for(pod, needed, cluster_of(snapshot)) if needed > 0 else needed
        existing = len(target.live_pods) if target.pods else placed
        admitted, refusal = _admissible(hpa, target, hpa.max_replicas - existing, policies, quotas)
        if refusal and existing + admitted <= placed + room:
            message = f"admission allows only {existing + admitted} of its {hpa.max_replicas} replicas: {refusal}"
            evidence = {"max_replicas": hpa.max_replicas, "needed": needed, "room": existing - placed + admitted}
            yield Hit(
                hpa, message, evidence, advice=f"Raise the quota or LimitRange, or lower {setting(hpa, 'maxReplicas')}."
            )
        elif room < needed:
            fitting = f"at most {room}" if room and snapshot.coverage["Pod"].partial else room
            message = (
                f"its maximum of {hpa.max_replicas} needs {counted(needed, 'more pod')}; there is room for {fitting}"
            )
            evidence = {"max_replicas": hpa.max_replicas, "needed": needed, "room": room}
            yield Hit(hpa, message, evidence, advice=_room_advice(hpa))


def _admissible(hpa: Hpa, target: Target, more: int, policies: Policies, quotas: Quotas) -> tuple[int, str | None]:
    """How many more pods the namespace's quotas and LimitRanges admit, and why not all."""
    is_governed = quotas.of(hpa.namespace) or policies.every("LimitRange", hpa.namespace)
    if more <= 0 or not is_governed or not (target.workload or target.live_pods):
        return more, None
    blueprint = live_blueprint(policies, hpa.target, target.live_pods)
    if blueprint.refusal:
        return 0, blueprint.refusal
    admitted, refusal = quotas.take(blueprint.charge, more)
    quotas.add(blueprint.charge, -admitted)
    return admitted, refusal


def _room_advice(hpa: Hpa) -> str:
    if (hpa.desired_replicas or 0) >= hpa.max_replicas:
        return "Add nodes: it already asks for its maximum."
    lower = f"lower {setting(hpa, 'maxReplicas')}"
    return f"Add nodes or {lower}. If a cluster autoscaler adds nodes in time, ignore this rule."


def _room_for(pod: Pod, enough: int, cluster: Cluster) -> int:
    sizes = {name: size for name, size in pod.demand.requested.items() if size > 0} | {PODS: 1}
    nodes = open_to(pod, cluster)
    for name, size in sizes.items():
        nodes &= ~cluster.lacking(name, size)
    if nodes.bit_count() >= enough:
        return enough
    room = 0
    for info in cluster.members(nodes):
        room += min((info.free(r) // size for r, size in sizes.items() if cluster.knows_room(info, r)), default=enough)
    return room
