"""What if."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from analyzer.analysis.whatif.results import Load, NodeChange, PlacedPod, UnplacedPod, WhatIf
from analyzer.document import (
    Badge,
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Entries,
    Entry,
    Fact,
    Headline,
    Link,
    Note,
    Row,
    Section,
    Table,
    Tone,
)
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import counted, listing
from analyzer.views import common
from analyzer.views.common import NUMBER, TEXT
from analyzer.views.pending import miss_lines

_MOST, _MOST_DETAILED = 40, 500


def whatif_view(result: WhatIf, detailed: bool) -> Document:
    most, partial = _MOST_DETAILED if detailed else _MOST, result.snapshot.coverage["pods"] != "complete"
    blocks: list[Block] = [_headline(result, partial), *common.warnings(result.problems, result.caveats)]
    if result.unplaced:
        blocks.append(Section("unplaced", "Pods that do not fit", list(_unplaced(result.unplaced, most))))
    if result.undecided:
        shown, rest = common.first(result.undecided, most, "workloads")
        lines = [f"{each.namespace}/{each.workload}: {each.reason}." for each in shown]
        blocks.append(Section("undecided", "Pods that may be refused", [Bullets(lines), *rest]))
    if obstacles := list(_obstacles(result)):
        blocks.append(Section("drain", "In the way of the drain", [Bullets(obstacles)]))
    if result.placed:
        blocks.append(
            Section(
                "placed",
                "Pods that pass the filters" if result.undecided else "Pods that fit",
                list(_placed(result.placed, most)),
            )
        )
    blocks.append(
        Section("load", "Requests before and after", [_totals(result, partial), *_nodes(result.nodes, most, partial)])
    )
    return Document("What if", common.provenance(result.snapshot), blocks)


def _headline(result: WhatIf, partial: bool) -> Headline:
    count = len(result.placed) + len(result.unplaced)
    facts = [Fact("Changes", listing(result.changes, 6) or "none that alters anything")]
    for need in result.nodes_needed:
        text = (
            f"{counted(need.more, 'more node')} like {need.like}, {need.total} in all"
            if need.more
            else f"no node like {need.like} helps"
        )
        rest = (
            f"{counted(need.still_unplaced, 'pod')} would fit on no such node"
            if need.still_unplaced
            else "then all fit"
        )
        facts.append(Fact("Needed", text, rest))
    if result.unplaced:
        return Headline(
            f"It does not fit: no node takes {len(result.unplaced):,} of {counted(count, 'pod')}.", Tone.ERROR, facts
        )
    blocking = sum(budget.blocks for budget in result.budgets)
    drawbacks = []
    if result.lost:
        drawbacks.append(f"{counted(len(result.lost), 'pod')} would be lost")
    if blocking:
        drawbacks.append(f"{counted(blocking, 'disruption budget')} would block the drain")
    if result.undecided:
        drawbacks.insert(0, f"those of {counted(len(result.undecided), 'workload')} may be refused")
    verdict = "Cannot tell" if result.undecided else "It fits"
    text = f"{verdict}: {counted(count, 'pod')} placed" + (f", but {' and '.join(drawbacks)}." if drawbacks else ".")
    return Headline(text, Tone.WARNING if drawbacks or partial else Tone.GOOD, facts)


def _unplaced(pods: Sequence[UnplacedPod], most: int) -> Iterator[Block]:
    groups = defaultdict(list)
    for pod in pods:
        groups[pod.namespace, pod.workload, pod.origin, pod.message].append(pod)
    shown, rest = common.first(sorted(groups.values(), key=len, reverse=True), most, "groups")
    yield Entries(
        [
            Entry(
                badge=Badge(group[0].origin.value, Tone.ERROR),
                subject=Link(f"{group[0].namespace}/{group[0].workload} ({counted(len(group), 'pod')})", ()),
                lines=[group[0].message, *miss_lines(group[0].nearest_miss, len(group))],
                members=[Link(pod.name, ()) for pod in group[:5]],
                more_members=max(0, len(group) - 5),
            )
            for group in shown
        ]
    )
    yield from rest


def _obstacles(result: WhatIf) -> Iterator[str]:
    for budget in result.budgets:
        outcome = "blocks the drain" if budget.blocks else "slows the drain, which must wait for replacements"
        sizes = f"it allows {counted(budget.disruptions_allowed, 'eviction')} at a time, of {budget.evictions} needed"
        sizes = "it shares a pod with another budget, which forbids its eviction" if budget.overlaps else sizes
        yield f"PodDisruptionBudget {budget.namespace}/{budget.name} {outcome}: {sizes}."
    if result.lost:
        yield f"Lost, having no controller: {listing((f'{pod.namespace}/{pod.name}' for pod in result.lost), 20)}."


def _placed(pods: Sequence[PlacedPod], most: int) -> Iterator[Block]:
    groups: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for pod in pods:
        groups[f"{pod.namespace}/{pod.workload}", pod.origin.value][pod.node] += 1
    shown, rest = common.first(sorted(groups, key=lambda key: (-groups[key].total(), key)), most, "workloads")
    rows = [
        Row([*key, groups[key].total(), listing(f"{n} ({c})" if c > 1 else n for n, c in sorted(groups[key].items()))])
        for key in shown
    ]
    yield Table([Column("Workload"), Column("Why"), Column("Pods", NUMBER), Column("Placed on", TEXT)], rows)
    yield from rest
    yield Note("This is a placement that exists. The real scheduler may choose another.")


def _totals(result: WhatIf, partial: bool) -> Table:
    rows = [Row(["nodes", result.before.nodes, result.after.nodes])]
    for name in result.before.resources:
        if result.before.resources[name].requests or result.after.resources[name].requests:
            rows.append(
                Row(
                    [
                        name,
                        *(
                            common.requests(name, side.resources[name], partial)
                            for side in (result.before, result.after)
                        ),
                    ]
                )
            )
    return Table([Column("Cluster"), Column("Before", NUMBER), Column("After", NUMBER)], rows)


def _nodes(changes: Sequence[NodeChange], most: int, partial: bool) -> Iterator[Block]:
    def cell(load: Load | None, name: str, absent: str) -> Cell:
        return absent if load is None else common.requests(name, load.resources[name], partial)

    def fullness(change: NodeChange) -> float:
        return max(each.requests_percent or 0 for each in change.after.resources.values()) if change.after else 0

    shown, rest = common.first(sorted(changes, key=fullness, reverse=True), most, "changed nodes, the fullest")
    titles = [f"{common.resource_title(name)} {when}" for name in (CPU, MEMORY) for when in ("before", "after")]
    rows = [
        Row(
            [
                c.name,
                *(x for name in (CPU, MEMORY) for x in (cell(c.before, name, "new"), cell(c.after, name, "drained"))),
            ],
            f"node/{c.name}",
        )
        for c in shown
    ]
    if rows:
        yield Table([Column("Node"), *(Column(title, NUMBER) for title in titles)], rows)
    yield from rest
