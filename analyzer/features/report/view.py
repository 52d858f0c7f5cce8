"""The report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from analyzer.checks.finding import INPUT_KIND, Finding, by_workload
from analyzer.features.capacity import view as capacity
from analyzer.features.capacity.group_keys import NONE
from analyzer.features.capacity.groups import Group
from analyzer.features.capacity.quotas_view import quota_section
from analyzer.features.changes.timeline.outline import cited, outline
from analyzer.features.changes.timeline.timeline import timeline, warnings_and_changes
from analyzer.features.changes.timeline.view import outline_blocks
from analyzer.features.check import view as findings
from analyzer.features.check.incidents_view import incidents_section
from analyzer.features.check.inputs_view import input_sections
from analyzer.features.check.missing_view import missing_section, other_caveats
from analyzer.features.common import view as common
from analyzer.features.common.view import TEXT
from analyzer.features.report.details_view import Details
from analyzer.features.report.nodes_view import nodes_section
from analyzer.features.report.report import Report, top_consumers
from analyzer.features.report.search import left_out, search_entries
from analyzer.features.report.workloads_view import all_workloads, workloads_section
from analyzer.features.why.autoscalers_view import autoscaler_table
from analyzer.features.why.pods_view import pending_entries
from analyzer.masking.results import masked
from analyzer.model.base import CLUSTER
from analyzer.model.commands import runnable
from analyzer.model.errors import Severity
from analyzer.model.hpa import Hpa
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.scope import make_scope
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import amount, counted
from analyzer.render.document import Block, Bullets, Column, Document, Fact, Note, Row, Section, Table, Tone

_MOST_GROUPS, _MOST_OBJECTS, _MOST_WARNINGS, _MOST_QUOTAS = 20, 1500, 60, 8
_SMALL_CLUSTER, _BRIEF_ROWS, _BRIEF_CONSUMERS, _MOST_CONSUMERS = 8, 3, 3, 400
_RECENT = timedelta(hours=6)


def report_view(report: Report, snapshot: Snapshot, detailed: bool, selector: str = "", logs: bool = True) -> Document:
    """`selector` and `logs` are those that the report was made with."""
    if detailed:
        # A page quotes events and logs beyond the result. What masking derives from its copy is freed at once.
        return masked(_page(report, snapshot, selector, logs), replace(snapshot))
    # With nothing failing, the text should fit two screens.
    brief = not report.incidents and all(each.severity is not Severity.ERROR for each in report.findings)
    blocks: list[Block] = [findings.headline(report, []), *_trouble(report, snapshot, False, brief), *_totals(report)]
    flagged = _flagged_nodes(report)
    if brief and len(report.nodes) > _SMALL_CLUSTER:
        blocks.append(nodes_section(snapshot, report.nodes, flagged, None, _BRIEF_ROWS))
    elif report.nodes:
        blocks += [nodes_section(snapshot, report.nodes, flagged, None), *_places(report)]
    tops = [(report.top_namespaces, report.omitted_namespaces), (report.top_workloads, report.omitted_workloads)]
    blocks += _consumers(report, tops, _BRIEF_CONSUMERS if brief else None)
    blocks += quota_section(report.quotas, _BRIEF_ROWS if brief else _MOST_QUOTAS)
    blocks += _autoscalers(report, None, _BRIEF_ROWS if brief else None)
    if not brief or report.problems:
        blocks += input_sections(report, 20)
    return Document("Cluster report", common.provenance(report.snapshot), blocks)


def _page(report: Report, snapshot: Snapshot, selector: str, logs: bool) -> Document:
    details, every = Details(snapshot, report.findings, logs), all_workloads(snapshot)
    scope = make_scope(report.namespaces, selector)
    workloads = list(workloads_section(snapshot, report, every, scope, details))
    nodes = [nodes_section(snapshot, report.nodes, _flagged_nodes(report), details)] if report.nodes else []
    blocks: list[Block] = list(left_out(snapshot, every, details.shown))
    blocks.append(findings.headline(report, list(_load_facts(report))))
    blocks += [*_trouble(report, snapshot, True), *_totals(report), *nodes, *_places(report), *workloads]
    tops = [(each.groups, each.omitted) for each in top_consumers(snapshot, scope, _MOST_CONSUMERS)]
    blocks += [*_consumers(report, tops), *quota_section(report.quotas, _MOST_OBJECTS), *_autoscalers(report, details)]
    blocks += _other_objects([each for each in report.findings if each.ref not in details.shown])
    blocks += [*_recent(snapshot, report, logs), *input_sections(report, 200)]
    snapshot.derived.clear()  # on the largest clusters, the search needs the room
    search = search_entries(snapshot, every, report.findings)
    command = runnable("kubesnap describe OBJECT", snapshot.inputs)
    return Document("Cluster report", common.provenance(report.snapshot), blocks, search, command)


def _trouble(report: Report, snapshot: Snapshot, detailed: bool, brief: bool = False) -> Iterator[Block]:
    yield from common.warnings(report.problems, other_caveats(report))
    yield from incidents_section(report.incidents, report.findings, report.snapshot.now, detailed)
    yield from findings.findings_section(report, detailed, brief=brief)
    if report.pending:
        yield Section("pending", "Pending pods", pending_entries(snapshot, report.pending, detailed))
    yield from missing_section(report)


def _flagged_nodes(report: Report) -> set[str]:
    return {finding.name for finding in report.findings if finding.kind == "Node"}


def _load_facts(report: Report) -> Iterator[Fact]:
    for name in (CPU, MEMORY):
        figures = report.total.resources[name]
        room = f"of {amount(name, figures.allocatable)} allocatable" if figures.allocatable else ""
        yield Fact(f"{common.resource_title(name)} requested", common.requests(name, figures, report.lower_bound), room)


def _totals(report: Report) -> Iterator[Section]:
    if not report.nodes and report.total.resources[CPU].requests is None:
        return
    blocks: list[Block] = [
        *capacity.bounds_note(report.total, report.lower_bound),
        capacity.gauges(report.total, report.lower_bound),
        capacity.totals_table(report.total, report.lower_bound),
    ]
    hidden = [
        *capacity.outside(report.unscheduled, report.on_missing_nodes),
        *capacity.unavailable(report.total, report.lower_bound),
        *capacity.headroom(report.largest_pods, report.stranded),
    ]
    if hidden:
        blocks.append(Bullets(hidden))
    yield Section("totals", "Cluster totals", blocks)


def _places(report: Report) -> Iterator[Section]:
    places: list[Block] = []
    for title, groups in (("Pool", report.pools), ("Zone", report.zones)):
        if any(group.name != NONE for group in groups):
            shown, rest = common.first(
                groups, _MOST_GROUPS, f"{title.lower()}s", f"kubesnap capacity --by {title.lower()}"
            )
            places += [capacity.groups_table(title, shown, report.lower_bound), *rest]
    if places:
        yield Section("places", "Pools and zones", places)


def _consumers(
    report: Report, tops: Sequence[tuple[Sequence[Group], int]], most: int | None = None
) -> Iterator[Section]:
    """`tops` are the largest namespaces and workloads, each with the number of the others."""
    if not report.top_namespaces or not any(group.resources[CPU].requests is not None for group in tops[0][0]):
        return
    blocks: list[Block] = []
    counts = []
    for title, (groups, omitted) in zip(("Namespace", "Workload"), tops, strict=True):
        shown, count = _largest(groups, most) if most else groups, len(groups) + omitted
        blocks.append(capacity.groups_table(title, shown, report.lower_bound))
        counts += [f"{len(shown):,} of {counted(count, title.lower())}"] if len(shown) < count else []
    text = f"These are the largest {' and '.join(counts)}. " if counts else ""
    command = "kubesnap capacity --by namespace,workload" if counts else ""
    yield Section(
        "consumers", "Top consumers", [*blocks, Note(f"{text}Percentages are of the cluster.", Tone.PLAIN, command)]
    )


def _largest(groups: Sequence[Group], most: int) -> list[Group]:
    """The groups come in the order of their CPU requests. The one that requests the most memory is kept too."""
    in_memory = max(groups, key=lambda group: group.resources[MEMORY].requests or 0)
    return list(groups[:most]) if in_memory in groups[:most] else [*groups[: most - 1], in_memory]


def _autoscalers(report: Report, details: Details | None, most: int | None = None) -> Iterator[Section]:
    if report.hpas:
        table = autoscaler_table(report.hpas, details is not None, most, details.findings if details else None)
        yield Section("autoscalers", "Autoscalers", table)


def _other_objects(found: Sequence[Finding]) -> Iterator[Section]:
    """A place for each finding to link to, where no other section lists its object."""
    groups = by_workload(each for each in found if each.kind not in ("Node", Hpa.KIND, CLUSTER.kind, INPUT_KIND))
    by_object = defaultdict(list)
    for group in groups:  # one pod stands for its workload
        by_object[group[0].ref].append(group[0])
    refs, rest = common.first(list(by_object), _MOST_OBJECTS, "objects with findings", "kubesnap check -o json")
    rows = [
        Row([str(ref), "; ".join(f"{each.rule}: {each.message}" for each in by_object[ref])], common.anchor(ref))
        for ref in refs
    ]
    if rows:
        yield Section("objects", "Other objects", [Table([Column("Object"), Column("Findings", TEXT)], rows), *rest])


def _recent(snapshot: Snapshot, report: Report, logs: bool) -> Iterator[Section]:
    if not snapshot.captured_at or snapshot.captured_at.year == 1:
        return
    period, since = "The last six hours", snapshot.captured_at - _RECENT
    entries = timeline(snapshot, since=since, namespaces=report.namespaces, logs=logs).entries
    if any(each.time and each.time < since for incident in report.incidents for each in incident.evidence):
        before = warnings_and_changes(snapshot, since, report.namespaces, logs)
        if older := [before[index] for index in sorted(cited(before, report.incidents)) if before[index].time < since]:
            period, entries = "The last six hours, and the incidents' earlier evidence", older + entries
    if entries:
        chosen = outline(entries, _MOST_WARNINGS, report.incidents, every_change=True)
        yield Section(
            "timeline",
            "Timeline",
            [Note(f"{period}."), *outline_blocks(chosen, report.snapshot, "kubesnap timeline --all")],
        )
