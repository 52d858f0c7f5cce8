"""Rules on an HPA's maxReplicas."""

from analyzer.checks.rule import AMOUNT_SLACK, Hit, Hits, Size, rule
from analyzer.health.autoscalers import NO_HPA_TARGET
from analyzer.health.hpa_advice import setting
from analyzer.health.symptoms import Unknown
from analyzer.kubernetes.admission.policies import Policies
from analyzer.kubernetes.admission.quota import Quotas
from analyzer.kubernetes.autoscaling.decision import targets
from analyzer.kubernetes.autoscaling.target import Target, newest
from analyzer.kubernetes.scheduling.cluster import Cluster, cluster_of
from analyzer.kubernetes.scheduling.verdict import open_to
from analyzer.kubernetes.serverless import gets_own_node
from analyzer.model.errors import Severity
from analyzer.model.hpa import Hpa
from analyzer.model.pod import Pod
from analyzer.model.resources import PODS
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.model.words import counted


@rule(
    "hpa-max-does-not-fit",
    Severity.WARNING,
    needs=(Hpa.KIND, "Node", "Pod"),
    advice="Add nodes or lower maxReplicas. If a cluster autoscaler adds nodes in time, ignore this rule.",
    command="kubesnap whatif --hpa-max -n {namespace}",
    sizes=(Size("needed", "pods without room", minus="room", slack=AMOUNT_SLACK),),
)
def hpa_max_does_not_fit(snapshot: Snapshot, _: Thresholds) -> Hits:
    """The nodes or the namespace's quota have no room for an autoscaler at its maximum.

    Each autoscaler is checked alone, against quotas, LimitRanges and the free capacity of the nodes that its pods'
    selectors and tolerations allow. `whatif --hpa-max` schedules all of them together, with every scheduler filter.
    """
    if snapshot.coverage["Node"].partial:
        yield Unknown("only some nodes were collected")
        return
    policies = Policies(snapshot)
    quotas = Quotas(policies)
    for hpa in snapshot.hpas:
        target = targets(snapshot)[hpa.path]
        pod = newest(target.live_pods) or target.template
        if target.exists is False or (pod and gets_own_node(snapshot, pod)):
            continue
        if pod is None or not any(node.allocatable for node in snapshot.nodes):
            yield Unknown("allocatable resources are not known" if pod else NO_HPA_TARGET)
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
    from analyzer.kubernetes.rollouts.blueprint import live_blueprint  # it loads all of admission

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
