"""Show requests, limits, usage and free capacity by node, namespace, workload or label."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from analyzer.features.capacity import headroom
from analyzer.features.capacity.group_keys import UNKNOWN, GroupKey, namespace_label, parse_key
from analyzer.features.capacity.groups import Group, Grouper, cluster_resources
from analyzer.features.capacity.quotas import QuotaUse, quota_uses
from analyzer.kubernetes.ledger import charges_by_node
from analyzer.kubernetes.serverless import serverless_caveats
from analyzer.masking.results import masks_its_result
from analyzer.model.caveats import total_caveats
from analyzer.model.errors import KubesnapError, did_you_mean
from analyzer.model.result import Result, summarize
from analyzer.model.scope import Scope, make_scope
from analyzer.model.selector import parse_selector
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, listing, split_commas


class Capacity(Result, frozen=True, kw_only=True):
    by: list[str]
    groups: list[Group]
    omitted: int
    total: Group
    """Of all groups, also those that were left out."""
    unscheduled: Group
    """Pods on no node: outside the groups and the total."""
    on_missing_nodes: Group
    """Pods on nodes that the snapshot lacks while it has others: outside the groups and the total."""
    lower_bound: bool
    largest_pods: list[headroom.LargestPod]
    stranded: list[headroom.Stranded]
    init_driven: list[headroom.InitDriven]
    quotas: list[QuotaUse]
    """Where it groups by namespace."""


@masks_its_result
def capacity(
    snapshot: Snapshot,
    by: str | Sequence[str] = "node",
    *,
    resources: Sequence[str] = (),
    namespaces: Sequence[str] = (),
    selector: str = "",
    node_selector: str = "",
    sort: str = "",
    top: int | None = None,
    label_columns: Sequence[str] = (),
) -> Capacity:
    """Group the cluster's capacity by one key, or by several nested in that order.

    `namespaces` and `selector` choose pods. A group of nodes is listed if it runs one of them, and keeps
    its whole totals. `sort` is `name`, `pods` or `RESOURCE[.FIELD]`; by default the largest share is first.
    """
    keys = [parse_key(word.strip()) for word in split_commas(by)]
    if not keys:
        raise KubesnapError("nothing to group by: give a key such as node")
    scope, charges = make_scope(namespaces, selector), charges_by_node(snapshot)
    wanted_nodes = parse_selector(node_selector)
    nodes = [node for node in snapshot.nodes if wanted_nodes.matches(node.labels)]
    grouper = Grouper(snapshot, scope, _resource_names(snapshot, resources), label_columns, sort, top)
    if snapshot.nodes and keys[0].of_node and not scope.everything:
        nodes = [node for node in nodes if grouper.chosen(charges.get(node.name, ()))]
    total = grouper.of_cluster(nodes, keys)
    caveats = total_caveats(snapshot) + serverless_caveats(snapshot) + _scope_caveats(scope, keys)
    caveats += _namespace_caveats(snapshot, scope, keys)
    caveats += _label_caveats(snapshot, total)
    return Capacity(
        snapshot=summarize(snapshot),
        problems=list(snapshot.problems),
        caveats=caveats,
        by=[key.name for key in keys],
        groups=total.groups,
        omitted=total.omitted,
        total=structs.replace(total, groups=[], omitted=0, labels={}),
        unscheduled=grouper.unscheduled(),
        on_missing_nodes=grouper.on_missing_nodes(),
        lower_bound=snapshot.has_lower_bounds,
        largest_pods=headroom.largest_pods(snapshot, nodes),
        stranded=headroom.stranded(snapshot, nodes),
        init_driven=headroom.init_driven(
            snapshot, grouper.chosen(grouper.charges_on(nodes if snapshot.nodes else None))
        ),
        quotas=quota_uses(snapshot, scope.namespaces) if any(key.name == "namespace" for key in keys) else [],
    )


def _scope_caveats(scope: Scope, keys: Sequence[GroupKey]) -> list[str]:
    if scope.everything or not keys[0].of_node:
        return []
    return ["Only nodes that run a matching pod are listed. Their totals count every pod on them."]


def _namespace_caveats(snapshot: Snapshot, scope: Scope, keys: Sequence[GroupKey]) -> Iterator[str]:
    for label in (key.namespace_label for key in keys if key.namespace_label):
        names = {pod.namespace for pod in snapshot.pods if not pod.finished and scope.has(pod)}
        values = {name: namespace_label(snapshot, name, label) for name in sorted(names)}
        if missing := [name for name, value in values.items() if value == UNKNOWN]:
            yield (
                f"The labels of {counted(len(missing), 'namespace')} were not collected ({listing(missing, 3)}), "
                f"so the pods there are under {UNKNOWN}. Add the output of: kubectl get namespaces -o yaml"
            )
        elif values and all(value is None for value in values.values()):
            known = {key for name in names for key in snapshot.namespace_labels(name)}
            yield f'No namespace of these pods has the label "{label}"{did_you_mean(label, sorted(known))}.'


def _label_caveats(snapshot: Snapshot, total: Group) -> Iterator[str]:
    for label in total.labels:
        if not _has_label(total.groups, label):
            known = {key for each in (*snapshot.nodes, *snapshot.pods) for key in each.labels}
            hint = "" if label in known else did_you_mean(label, sorted(known))
            yield f'-L matches nothing: no group that is listed has the label "{label}"{hint}.'


def _has_label(groups: Sequence[Group], label: str) -> bool:
    return any(group.labels[label] is not None or _has_label(group.groups, label) for group in groups)


def _resource_names(snapshot: Snapshot, asked: Sequence[str]) -> list[str]:
    present = cluster_resources(snapshot)
    names = [name.strip() for name in split_commas(asked)]
    for name in names:
        if name not in present and not any(name in node.allocatable for node in snapshot.nodes):
            raise KubesnapError(f'the cluster has no "{name}": it has {", ".join(present)}')
    return list(dict.fromkeys(names)) or present
