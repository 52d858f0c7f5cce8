"""What if."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from analyzer.features.common import view as common
from analyzer.features.common.doubts_view import doubts_section
from analyzer.features.common.view import NUMBER, TEXT
from analyzer.features.whatif.breaks_view import break_sections
from analyzer.features.whatif.consolidation.view import consolidation_sections
from analyzer.features.whatif.fixes import fix_facts
from analyzer.features.whatif.results import Load, NodeChange, PlacedPod, UnplacedPod, WhatIf
from analyzer.features.whatif.summary import verdict_line
from analyzer.features.whatif.workloads_view import cost_blocks, verdict_sections
from analyzer.features.why.pods_view import miss_lines
from analyzer.model.resources import CPU, MEMORY, PODS
from analyzer.model.words import counted, listing
from analyzer.render.document import (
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

_MOST, _MOST_DETAILED = 40, 500


def whatif_view(result: WhatIf, detailed: bool) -> Document:
    most, partial = _MOST_DETAILED if detailed else _MOST, result.snapshot.coverage["pods"] != "complete"
    is_applied = bool(result.upgrade) or any(workload.applied for workload in result.workloads)
    blocks: list[Block] = [
        _headline(result, partial),
        *common.warnings(result.problems, () if is_applied else result.caveats),
    ]
    blocks += consolidation_sections(result, most)
    blocks += verdict_sections(result, most)
    blocks += break_sections(result, most)
    if result.unplaced:
        blocks.append(Section("unplaced", "Pods that do not fit", list(_unplaced(result.unplaced, most))))
    blocks += doubts_section(result.doubts, most)
    if obstacles := list(_obstacles(result)):
        blocks.append(Section("drain", "In the way of the drain", [Bullets(obstacles)]))
    # A pull request's comment needs the verdicts, and not the list of nodes.
    with_nodes = detailed or not is_applied
    if result.placed and with_nodes:
        title = "Pods that pass the filters" if result.verdict == "unknown" else "Pods that fit"
        blocks.append(Section("placed", title, list(_placed(result.placed, most))))
    load = [
        *cost_blocks(result, most),
        _totals(result, partial),
        *_nodes(result.nodes if with_nodes else [], most, partial),
    ]
    blocks.append(Section("load", "Before and after", load))
    if is_applied and result.caveats:
        blocks.append(Section("caveats", "Limits of this answer", [Bullets(result.caveats)]))
    return Document("What if", common.provenance(result.snapshot), blocks)


def _headline(result: WhatIf, partial: bool) -> Headline:
    facts = list(fix_facts(result))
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
    facts.append(Fact("Changes", listing(result.changes, 6) or "none"))
    if result.taken_as_none:
        facts.append(Fact("Not checked", ", ".join(result.taken_as_none), "the snapshot has none"))
    has_drawbacks = result.verdict == "unknown" or result.lost
    tone = Tone.WARNING if has_drawbacks or partial else Tone.GOOD
    return Headline(verdict_line(result), Tone.ERROR if result.fits is False else tone, facts)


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
                lines=[group[0].message, *miss_lines(group[0].nearest_miss, len(group)), *_evictions(group)],
                members=[Link(pod.name, ()) for pod in group[:5]],
                more_members=max(0, len(group) - 5),
            )
            for group in shown
        ]
    )
    yield from rest


def _evictions(pods: Sequence[UnplacedPod]) -> Iterator[str]:
    if evicting := [pod.preemption for pod in pods if pod.preemption and pod.preemption.possible]:
        victims = listing(victim for each in evicting for victim in each.victims) or "the same pods"
        yield f"{len(evicting):,} of them would fit only by evicting {victims}."


def _obstacles(result: WhatIf) -> Iterator[str]:
    for blocker in result.drain_blockers:
        yield f"{blocker.kind} {blocker.ref.path} blocks the drain: {blocker.message}."
    for budget in (each for each in result.budgets if not each.blocks):
        yield (
            f"PodDisruptionBudget {budget.namespace}/{budget.name} slows the drain, which must wait for replacements: "
            f"it allows {counted(budget.disruptions_allowed, 'eviction')} at a time, of {budget.evictions} needed."
        )
    if result.lost and not result.drain_blockers:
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
    yield Note("This is one way in which they fit. The real scheduler may choose another.")


def _totals(result: WhatIf, partial: bool) -> Table:
    rows = [Row(["nodes", result.before.nodes, result.after.nodes])]
    for name, before in result.before.resources.items():
        after = result.after.resources[name]
        if before.requests or after.requests:
            label = name if name == PODS else f"{name} requests"
            rows.append(Row([label, common.requests(name, before, partial), common.requests(name, after, partial)]))
        if name in (CPU, MEMORY):
            rows.append(
                Row([f"{name} limits", common.limits(name, before, partial), common.limits(name, after, partial)])
            )
    return Table([Column("On the nodes"), Column("Before", NUMBER), Column("After", NUMBER)], rows)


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
