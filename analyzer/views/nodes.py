"""The nodes of a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from shlex import quote

from analyzer.analysis.accounting import NodeAccount
from analyzer.analysis.pod_status import pod_status
from analyzer.analysis.serverless import serverless_caveats
from analyzer.document import (
    Amount,
    Badge,
    Block,
    Cell,
    Column,
    Fact,
    Facts,
    MapCell,
    NodeMap,
    Note,
    Row,
    Section,
    Table,
    Tone,
)
from analyzer.model.base import Ref
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import minor_version
from analyzer.model.words import amount, amount_of, counted
from analyzer.views import common
from analyzer.views.common import NUMBER, TEXT

_MOST, _MOST_DETAILED, _MOST_PODS = 100, 500, 6000
_BASIC = (CPU, MEMORY)
_USAGE_COLUMNS = [Column("CPU used", NUMBER), Column("Memory used", NUMBER)]


def nodes_section(snapshot: Snapshot, accounts: Sequence[NodeAccount], flagged: set[str], detailed: bool) -> Section:
    """`flagged` nodes have findings, and are shown even if they are not among the fullest."""
    if not accounts:
        return Section("nodes", "Nodes", [Note("No nodes were collected.", Tone.WARNING, "kubectl get nodes -o yaml")])
    worst = sorted(accounts, key=lambda account: (account.status == "Ready", account.name not in flagged))
    kept, rest = common.first(worst, _MOST_DETAILED if detailed else _MOST, "nodes, the worst", "kubesnap capacity")
    openable, budget = set(), _MOST_PODS
    for account in kept if detailed else ():
        budget -= account.pods or 0
        openable |= {account.name} if budget >= 0 else set()
    names = {account.name for account in kept}
    has_usage = any(account.resources[CPU].usage is not None for account in accounts)
    measured = has_usage and detailed  # a terminal has no room for two more columns
    columns = [Column("Node"), Column("Status"), Column("Pods", NUMBER), *common.load_columns(_BASIC)]
    columns += _USAGE_COLUMNS * measured + [Column("Overcommitted", TEXT), Column("Also requested", TEXT)]
    rows = [
        Row(
            _cells(account, measured),
            common.anchor(Ref("Node", "", account.name)),
            list(_details(snapshot, account, account.name in openable)) if detailed else (),
        )
        for account in accounts
        if account.name in names
    ]
    blocks: list[Block] = [_map(accounts), Table(columns, rows), *rest]
    blocks += [Note(caveat, Tone.INFO) for caveat in serverless_caveats(snapshot)]
    if any(account.overcommitted for account in accounts):
        blocks.append(common.OVERCOMMIT)
    if has_usage and not detailed:
        used = [Row([a.name, *(common.usage(r, a.resources[r]) for r in _BASIC)]) for a in accounts if a.name in names]
        blocks.append(Table([Column("Node"), *_USAGE_COLUMNS], used))
    return Section("nodes", "Nodes", blocks)


def _cells(account: NodeAccount, measured: bool) -> list[Cell]:
    status = account.status.replace("SchedulingDisabled", "cordoned")
    tone = Tone.WARNING
    if account.not_ready:
        tone = Tone.ERROR
    elif account.status == "Ready":
        tone = Tone.GOOD
    return [
        account.name,
        Badge(f"{status},serverless" if account.serverless else status, tone),
        common.pod_count(account.pods, account.lower_bound),
        *common.load_cells(_BASIC, account.resources, account.lower_bound),
        *(common.usage(name, account.resources[name]) for name in _BASIC if measured),
        ", ".join(account.overcommitted),
        ", ".join(_other_requests(account)),
    ]


def _other_requests(account: NodeAccount) -> Iterator[str]:
    for name, figures in account.resources.items():
        if figures.requests and name not in (*_BASIC, PODS):
            yield f"{name} {amount(name, figures.requests)}/{amount(name, figures.allocatable or 0)}"


def _map(accounts: Sequence[NodeAccount]) -> NodeMap:
    by_pool = len({account.pool for account in accounts}) > 1 or not any(account.zone for account in accounts)
    groups = defaultdict(list)
    for account in accounts:
        name = f"pool {account.pool or '<none>'}" if by_pool else f"zone {account.zone or '<none>'}"
        trouble = "" if account.status == "Ready" else account.status
        groups[name].append(MapCell(common.node_link(account.name), account.fullness_percent, trouble))
    return NodeMap(sorted(groups.items(), key=lambda group: group[0]), accounts[0].lower_bound)


def _details(snapshot: Snapshot, account: NodeAccount, with_pods: bool) -> Iterator[Block]:
    node = snapshot.index(Node)[account.name]
    room = [amount_of(name, each.allocatable) for name, each in account.resources.items() if each.allocatable]
    asked = [
        amount_of(name, each.requests) for name, each in account.resources.items() if each.requests and name != PODS
    ]
    facts = {
        "Allocatable": ", ".join(room),
        "Requested": ", ".join(asked),
        "Place": ", ".join(filter(None, (account.pool, account.zone, account.instance_type))),
        "Kubelet": node.system.kubelet_version,
        "Taints": ", ".join(map(str, node.taints)),
    }
    yield Facts([Fact(label, value) for label, value in facts.items() if value])
    if node.conditions:
        columns = [Column("Condition"), Column("Status"), Column("Since"), Column("Message", TEXT)]
        yield Table(columns, [Row([c.type, c.status, c.last_transition_time, c.message]) for c in node.conditions])
    pods = snapshot.pods_by_node.get(node.name, ())
    if pods and with_pods:
        columns = [Column("Pod"), Column("Status"), Column("Restarts", NUMBER), *common.load_columns(_BASIC)]
        yield Table(columns, [_pod_row(snapshot, pod) for pod in pods])
    elif pods:
        yield Note(
            f"Its {counted(len(pods), 'pod')} are left out, to keep this page small.",
            Tone.PLAIN,
            f"kubesnap describe node {quote(node.name)}",
        )


def _pod_row(snapshot: Snapshot, pod: Pod) -> Row:
    row, demand = pod_status(pod, minor_version(snapshot)), pod.demand
    sizes: list[Cell] = []
    for name in _BASIC:
        for quantities, totals in ((demand.requests, demand.requested), (demand.limits, demand.limited)):
            if name in totals:
                sizes.append(Amount(name, None if quantities[name].masked else totals[name]))
            else:
                sizes.append("")
    return Row([pod.path, row.status, row.restarts, *sizes], common.anchor(pod.ref))
