"""Everything that matters about one snapshot."""

from collections.abc import Sequence

from msgspec import structs

from analyzer.checks.config import Config
from analyzer.checks.finding import Findings
from analyzer.features.capacity import headroom
from analyzer.features.capacity.group_keys import parse_key
from analyzer.features.capacity.groups import Group, Grouper, cluster_resources
from analyzer.features.capacity.node_accounts import NodeAccount, node_accounts
from analyzer.features.capacity.quotas import QuotaUse, quota_uses
from analyzer.features.check.check import unmasked_check
from analyzer.features.why.pods import PendingGroup, pending_groups
from analyzer.health.pending import waiting_pods
from analyzer.kubernetes.autoscaling.decision import HpaDecision, decisions
from analyzer.masking.results import masks_its_result
from analyzer.model.scope import Scope, make_scope
from analyzer.model.snapshot import Snapshot

TOP = 10


class Report(Findings, frozen=True, kw_only=True):
    namespaces: list[str]
    """Those that were chosen; empty for all."""
    total: Group
    """Of the nodes in the snapshot and the pods on them."""
    unscheduled: Group
    on_missing_nodes: Group
    lower_bound: bool
    largest_pods: list[headroom.LargestPod]
    stranded: list[headroom.Stranded]
    nodes: list[NodeAccount]
    """The fullest first."""
    pools: list[Group]
    zones: list[Group]
    top_namespaces: list[Group]
    """The ten largest, among them the leader in pods and in each request and limit."""
    top_workloads: list[Group]
    pending: list[PendingGroup]
    hpas: list[HpaDecision]
    quotas: list[QuotaUse]
    omitted_namespaces: int
    """Those with pods on nodes that are not among `top_namespaces`."""
    omitted_workloads: int


@masks_its_result
def report(
    snapshot: Snapshot,
    config: Config | None = None,
    *,
    namespaces: Sequence[str] = (),
    selector: str = "",
    logs: bool = True,
) -> Report:
    """Incidents, findings, totals, nodes, the largest consumers, pending pods and autoscalers.

    `namespaces` and `selector` choose the pods, workloads and autoscalers that are listed, not what nodes count.
    """
    scope, resources = make_scope(namespaces, selector), cluster_resources(snapshot)
    checked = unmasked_check(snapshot, config, namespaces=namespaces, selector=selector, logs=logs)
    unfiltered = Grouper(snapshot, Scope(), resources)
    pending = (pod for pod in snapshot.pods_by_node.get("", ()) if pod.has_status and scope.has(pod))
    waiting = [waiting_pods(snapshot)[pod.path] for pod in pending]

    def grouped(key: str) -> list[Group]:
        return unfiltered.of_cluster(snapshot.nodes, [parse_key(key)]).groups if snapshot.nodes else []

    by_namespace, by_workload = top_consumers(snapshot, scope, TOP)
    return Report(
        **{name: value for name, value in structs.asdict(checked).items() if name in Findings.__struct_fields__},
        namespaces=list(scope.namespaces),
        total=unfiltered.of_cluster(snapshot.nodes, ()),
        unscheduled=unfiltered.unscheduled(),
        on_missing_nodes=unfiltered.on_missing_nodes(),
        lower_bound=snapshot.has_lower_bounds,
        largest_pods=headroom.largest_pods(snapshot, snapshot.nodes),
        stranded=headroom.stranded(snapshot, snapshot.nodes),
        nodes=list(node_accounts(snapshot)),
        pools=grouped("pool"),
        zones=grouped("zone"),
        top_namespaces=by_namespace.groups,
        omitted_namespaces=by_namespace.omitted,
        top_workloads=by_workload.groups,
        omitted_workloads=by_workload.omitted,
        pending=pending_groups(waiting),
        hpas=[decisions(snapshot)[hpa.path] for hpa in snapshot.hpas if scope.has(hpa)],
        quotas=quota_uses(snapshot, scope.namespaces),
    )


def top_consumers(snapshot: Snapshot, scope: Scope, most: int) -> list[Group]:
    """By namespace, and by workload. Each has the largest in pods and in every request and limit."""
    grouper = Grouper(snapshot, scope, cluster_resources(snapshot), top=most, keeps_leaders=True)
    return [grouper.of_cluster(snapshot.nodes, [parse_key(key)]) for key in ("namespace", "workload")]
