"""The nodes of a report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analyzer.features.capacity.node_accounts import NodeAccount
from analyzer.features.common import view as common
from analyzer.features.common.view import NUMBER, TEXT
from analyzer.features.report.details_view import Details
from analyzer.kubernetes.serverless import serverless_caveats
from analyzer.model.base import Ref
from analyzer.model.node import Node
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import amount, amount_of
from analyzer.render.document import (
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

_MOST, _MOST_DETAILED = 100, 500
_BASIC = (CPU, MEMORY)
_USAGE_COLUMNS = [Column("CPU used", NUMBER), Column("Memory used", NUMBER)]


def nodes_section(
    snapshot: Snapshot, accounts: Sequence[NodeAccount], flagged: set[str], details: Details | None, most: int = _MOST
) -> Section:
    """`flagged` nodes have findings, and are shown even if they are not among the fullest. A page has `details`."""
    worst = sorted(accounts, key=lambda account: (account.status == "Ready", account.name not in flagged))
    kept, rest = common.first(worst, _MOST_DETAILED if details else most, "nodes, the worst", "kubesnap capacity")
    # The worst come first, since the room for details may run out.
    opened = {account.name: list(_details(snapshot, account, details)) if details else [] for account in kept}
    shown = [account for account in accounts if account.name in opened]
    has_usage = any(account.resources[CPU].usage is not None for account in accounts)
    measured = has_usage and details is not None  # a terminal has no room for two more columns
    columns = [Column("Node"), Column("Status"), Column("Pods", NUMBER), *common.load_columns(_BASIC)]
    columns += _USAGE_COLUMNS if measured else []
    columns += [Column("Overcommitted", TEXT), Column("Also requested", TEXT)]
    rows = [
        Row(
            _cells(account, measured),
            common.anchor(Ref("Node", "", account.name)),
            opened[account.name],
            matters=account.status != "Ready" or account.name in flagged,
            keywords=" ".join(filter(None, (account.pool, account.zone, account.instance_type))),
        )
        for account in shown
    ]
    blocks: list[Block] = [_map(accounts), Table(columns, rows), *rest]
    blocks += [Note(caveat, Tone.INFO) for caveat in serverless_caveats(snapshot)]
    if any(account.overcommitted for account in shown):
        blocks.append(common.OVERCOMMIT)
    if has_usage and not details:
        used = [Row([a.name, *(common.usage(r, a.resources[r]) for r in _BASIC)]) for a in shown]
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


def _details(snapshot: Snapshot, account: NodeAccount, details: Details) -> Iterator[Block]:
    node = snapshot.index(Node)[account.name]
    figures = account.resources.items()
    used = [amount_of(name, each.usage) for name, each in figures if each.usage is not None]
    facts = {
        "Allocatable": ", ".join(amount_of(name, each.allocatable) for name, each in figures if each.allocatable),
        "Requested": ", ".join(
            amount_of(name, each.requests) for name, each in figures if each.requests and name != PODS
        ),
        "Used": ", ".join(used) or "unknown: no metrics were collected for it",
        "Pool": account.pool,
        "Zone": account.zone,
        "Instance type": account.instance_type,
        "Kubelet": node.system.kubelet_version,
        "Taints": ", ".join(map(str, node.taints)),
    }
    yield from details.findings(node.ref)
    yield Facts([Fact(label, value) for label, value in facts.items() if value])
    if node.conditions:
        columns = [Column("Condition"), Column("Status"), Column("Since"), Column("Message", TEXT)]
        yield Table(columns, [Row([c.type, c.status, c.last_transition_time, c.message]) for c in node.conditions])
    yield from details.events(node.ref)
    yield from details.of_node_pods(node.name)
