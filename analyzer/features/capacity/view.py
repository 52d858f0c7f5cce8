"""Capacity: the command, and the totals and groups of a report."""

from collections.abc import Iterator, Sequence

from analyzer.features.capacity.capacity import Capacity
from analyzer.features.capacity.groups import Group
from analyzer.features.capacity.headroom import InitDriven, LargestPod, Stranded
from analyzer.features.capacity.quotas_view import quota_section
from analyzer.features.common import view as common
from analyzer.features.common.view import NUMBER, TEXT
from analyzer.model.resources import CPU, MEMORY, PODS, is_extended
from analyzer.model.words import amount, amount_of, counted, listing
from analyzer.render.document import (
    Amount,
    Badge,
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Gauge,
    Gauges,
    Link,
    Note,
    Row,
    Section,
    Table,
    Tone,
)

_MOST_DETAILED_ROWS, _MOST_INIT = 3000, 10


def capacity_view(result: Capacity, detailed: bool) -> Document:
    flat: Sequence[tuple[tuple[str, ...], Group]] = list(flatten(result.groups))
    flat, rest = common.first(
        flat, _MOST_DETAILED_ROWS if detailed else len(flat), "groups", "kubesnap capacity -o csv"
    )
    resources = [name for name in result.total.resources if name != PODS] or [PODS]
    blocks: list[Block] = [*bounds_note(result.total, result.lower_bound), gauges(result.total, result.lower_bound)]
    # A table for each resource: all in one would fit no screen.
    for resource in resources:
        if resource != resources[0] and not any(_involves(group, resource) for _, group in flat):
            continue
        table = _resource_table(result, resource, flat, with_counts=resource == resources[0])
        blocks.append(Section(f"resource/{resource}", common.resource_title(resource), [table]))
    blocks += rest
    if omitted := result.omitted + sum(group.omitted for _, group in flat):
        blocks.append(Note(f"--top left out {counted(omitted, 'group')}; the total counts them."))
    if any((each.limits_percent or 0) > 100 for _, group in flat for each in group.resources.values()):
        blocks.append(common.OVERCOMMIT)
    blocks += quota_section(result.quotas, _MOST_DETAILED_ROWS)
    hidden = [
        *outside(result.unscheduled, result.on_missing_nodes),
        *unavailable(result.total, result.lower_bound),
        *headroom(result.largest_pods, result.stranded),
        *_init_lines(result.init_driven),
    ]
    if hidden:
        blocks.append(Section("hidden", "Headroom", [Bullets(hidden)]))
    return common.document(f"Capacity by {', '.join(result.by)}", result, blocks)


def bounds_note(total: Group, lower_bound: bool) -> Iterator[Note]:
    """If pods are missing, a caveat has already said what the sign means."""
    if total.usage_is_partial and not lower_bound and total.resources.get(CPU) and total.resources[CPU].usage:
        yield Note("\u2265 means at least: some nodes or pods have no metrics, so their usage is not in the sum.")


def flatten(groups: Sequence[Group], above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Group]]:
    for group in groups:
        yield (*above, group.name), group
        yield from flatten(group.groups, (*above, group.name))


def _involves(group: Group, resource: str) -> bool:
    figures = group.resources[resource]
    return resource in (CPU, MEMORY) or bool(figures.allocatable or figures.requests or figures.limits)


def _resource_table(
    result: Capacity, resource: str, groups: Sequence[tuple[tuple[str, ...], Group]], with_counts: bool
) -> Table:
    labels = list(result.groups[0].labels) if result.groups and with_counts else []
    has_room = any(group.nodes is not None for _, group in groups)
    measured = result.total.resources[resource].usage is not None
    titles = ["Pods"] if with_counts else []
    titles += ["Allocatable", "Requests", "Limits", "Free"] if has_room else ["Requests", "Limits"]
    if measured:
        titles += ["Used", "Idle"]
    columns = [Column(" > ".join(result.by).capitalize()), *(Column(key.rpartition("/")[2]) for key in labels)]
    columns += [Column(title, NUMBER) for title in titles]
    has_closed = has_room and bool(result.total.not_ready_nodes or result.total.cordoned_nodes)
    if has_closed:
        columns.append(Column("Unavailable", TEXT, narrow=True))

    def row(group: Group, depth: int = 0, anchor: str = "") -> Row:
        figures, partial = group.resources[resource], result.lower_bound
        cells: list[Cell] = [group.name, *(group.labels.get(key) or "" for key in labels)]
        if with_counts:
            cells.append(common.pod_count(group.pods, partial))
        load = common.load_cells([resource], group.resources, partial)
        if not has_room:
            cells += load
        elif group.nodes is None:
            cells += ["", *load, ""]
        else:
            cells += [Amount(resource, figures.allocatable), *load, Amount(resource, figures.free, at_most=partial)]
        if measured:
            cells += [common.usage(resource, figures, group.usage_is_partial), Amount(resource, figures.idle)]
        if has_closed:
            cells.append(_closed_cell(group, resource, partial))
        return Row(cells, anchor, depth=depth)

    rows = []
    for path, group in _involved(result.groups, resource, {path for path, _ in groups}):
        if isinstance(group, Group):
            rows.append(row(group, len(path) - 1, "/".join((resource, *path))))
        elif with_counts:  # so that the pods add up to the total
            pods = None if result.total.pods is None else sum(each.pods or 0 for each in group)
            cells: list[Cell] = [f"{len(group):,} without it", *[""] * len(labels)]
            cells.append(common.pod_count(pods, result.lower_bound))
            rows.append(Row([*cells, *[""] * (len(columns) - len(cells))], depth=len(path)))
    return Table(columns, rows, row(result.total))


def _involved(
    groups: Sequence[Group], resource: str, listed: set[tuple[str, ...]], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], Group | list[Group]]]:
    """Each listed group that has or requests the resource. The others of a level follow as one list."""
    for group in groups:
        path = (*above, group.name)
        if path in listed and _involves(group, resource):
            yield path, group
            yield from _involved(group.groups, resource, listed, path)
    if others := [group for group in groups if not _involves(group, resource)]:
        yield above, others


def _closed_cell(group: Group, resource: str, lower_bound: bool) -> Cell:
    """How much of the group's free room takes no pod, and why."""
    counts = {"not ready": group.not_ready_nodes, "cordoned": group.cordoned_nodes}
    states = [state if group.nodes == 1 else f"{count} {state}" for state, count in counts.items() if count]
    if not states:
        return ""
    text = ", ".join(states)
    if free := group.unavailable.get(resource):
        bound = "\u2264" if lower_bound else ""
        text = f"{bound}{amount(resource, free)} ({text})"
    return Badge(text, Tone.WARNING)


def totals_table(total: Group, lower_bound: bool) -> Table:
    measured = any(figures.usage is not None for figures in total.resources.values())
    titles = ["Allocatable", "Requests", "Limits", "Free"]
    if measured:
        titles.append("Used")
    rows = []
    for name, figures in total.resources.items():
        cells: list[Cell] = [name, Amount(name, figures.allocatable), common.requests(name, figures, lower_bound)]
        cells += [
            "" if name == PODS else common.limits(name, figures, lower_bound),
            Amount(name, figures.free, at_most=lower_bound),
        ]
        if measured:
            cells.append(common.usage(name, figures, total.usage_is_partial) if name in (CPU, MEMORY) else "")
        rows.append(Row(cells))
    return Table([Column("Resource"), *(Column(title, NUMBER) for title in titles)], rows)


def gauges(total: Group, lower_bound: bool) -> Gauges:
    found = []
    for name, figures in total.resources.items():
        if (
            figures.allocatable
            and figures.requests_percent is not None
            and name != PODS
            and (figures.requests or name in (CPU, MEMORY))
        ):
            bars = [
                ("requests", common.requests(name, figures, lower_bound)),
                ("limits", common.limits(name, figures, lower_bound)),
            ]
            if figures.usage is not None:
                bars.append(("used", common.usage(name, figures, total.usage_is_partial)))
            found.append(Gauge(f"{common.resource_title(name)}: {amount(name, figures.allocatable)} allocatable", bars))
    return Gauges(found)


def groups_table(title: str, groups: Sequence[Group], lower_bound: bool) -> Table:
    with_nodes = groups[0].nodes is not None
    counted_columns = ("Nodes", "Pods") if with_nodes else ("Pods",)
    columns = [Column(title), *(Column(name, NUMBER) for name in counted_columns)]
    extended = [name for name in groups[0].resources if is_extended(name)]
    extended = [name for name in extended if any(group.resources[name].requests for group in groups)]
    rows = []
    for group in groups:
        counts: list[Cell] = [group.nodes] if with_nodes else []
        counts.append(common.pod_count(group.pods, lower_bound))
        cells = [
            _group_name(title, group.name),
            *counts,
            *common.load_cells((CPU, MEMORY), group.resources, lower_bound),
        ]
        cells += [common.requests(name, group.resources[name], lower_bound) for name in extended]
        rows.append(Row(cells, "" if title == "Workload" else f"{title.lower()}/{group.name}"))
    columns += common.load_columns((CPU, MEMORY))
    columns += [Column(f"{name} requests", NUMBER) for name in extended]
    return Table(columns, rows)


def _group_name(title: str, name: str) -> Cell:
    return Link(name, [workload_anchor(name)]) if title == "Workload" else name


def workload_anchor(group_name: str) -> str:
    namespace, _, rest = group_name.partition("/")
    kind, _, workload = rest.partition("/")
    return f"{kind}/{namespace}/{workload}"


def outside(unscheduled: Group, on_missing_nodes: Group) -> Iterator[str]:
    for group, place in ((unscheduled, "pending"), (on_missing_nodes, "on nodes that were not collected")):
        if group.pods:
            asked = [
                amount_of(name, each.requests)
                for name, each in group.resources.items()
                if each.requests and name != PODS
            ]
            requests = f", requesting {', '.join(asked)}" if asked else ""
            yield f"Outside the total: {counted(group.pods, 'pod')} {place}{requests}."


def unavailable(total: Group, lower_bound: bool) -> Iterator[str]:
    free = [
        amount_of(name, size)
        for name, size in total.unavailable.items()
        if size and (name in (CPU, MEMORY) or is_extended(name))
    ]
    if free:
        bound = "at most " if lower_bound else ""
        nodes = counted(total.not_ready_nodes + total.cordoned_nodes, "node")
        yield f"Of what is free, {bound}{' and '.join(free)} is on {nodes} not ready or cordoned."


def headroom(largest: Sequence[LargestPod], stranded: Sequence[Stranded]) -> Iterator[str]:
    fits = "may still fit: at most" if any(pod.at_most for pod in largest) else "still fits:"
    if sizes := dict.fromkeys(_size(pod) for pod in largest if not pod.extended):
        yield f"The largest pod that {fits} {', or '.join(sizes)}."
    for pod in (each for each in largest if each.extended):
        if count := pod.extended[pod.most]:
            yield f"The largest pod with {pod.most} that {fits} {amount(pod.most, count)} of it and {_size(pod)}."
        else:
            yield f"No pod with {pod.most} fits: none is free on a node that takes pods."
    for each in stranded:
        gone = " or ".join("pod slots" if name == PODS else name for name in each.exhausted)
        where = f"{counted(len(each.nodes), 'node')} with no {gone} left ({listing(each.nodes, 3)})"
        bound = "at most " if each.at_most else ""
        yield f"Stranded: {bound}{amount_of(each.resource, each.amount)} is free on {where}."


def _size(pod: LargestPod) -> str:
    return f"{amount_of(CPU, pod.cpu)} with {amount_of(MEMORY, pod.memory)} (on {pod.node})"


def _init_lines(found: Sequence[InitDriven]) -> Iterator[str]:
    for each in found[:_MOST_INIT]:
        yield (
            f"In {each.namespace}/{each.workload} ({counted(each.pods, 'pod')}) the init container "
            f"{each.container} decides the request: {amount_of(each.resource, each.request)}, "
            f"where the app asks for {amount(each.resource, each.app_request)}."
        )
    if len(found) > _MOST_INIT:
        yield f"Init containers decide {len(found) - _MOST_INIT:,} more requests; -o json lists them all."
