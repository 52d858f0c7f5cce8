"""The report."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from analyzer.analysis.group_keys import NONE
from analyzer.analysis.outline import cited, outline
from analyzer.analysis.pod_status import pod_status
from analyzer.analysis.timeline import timeline
from analyzer.checks.finding import INPUT_KIND, Finding, by_workload
from analyzer.checks.rule import CLUSTER
from analyzer.document import Block, Bullets, Cell, Column, Document, Fact, Note, Row, Section, Table, Tone
from analyzer.model.hpa import Hpa
from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import minor_version
from analyzer.model.words import amount
from analyzer.reporting.report import Report
from analyzer.views import capacity, common, findings
from analyzer.views.autoscalers import autoscaler_table
from analyzer.views.common import NUMBER, TEXT
from analyzer.views.incidents import incidents_section
from analyzer.views.inputs import input_sections
from analyzer.views.nodes import nodes_section
from analyzer.views.pending import pending_entries
from analyzer.views.quotas import quota_section
from analyzer.views.timeline import outline_blocks

_MOST_GROUPS, _MOST_OBJECTS, _MOST_WARNINGS, _MOST_QUOTAS = 20, 1500, 60, 8
_RECENT = timedelta(hours=6)


def report_view(report: Report, snapshot: Snapshot, detailed: bool) -> Document:
    flagged = {finding.name for finding in report.findings if finding.kind == "Node"}
    blocks: list[Block] = [findings.headline(report, list(_load_facts(report)) if detailed else [])]
    blocks += common.warnings(report.problems, report.caveats)
    blocks += incidents_section(report.incidents, report.findings, report.snapshot.now, detailed)
    blocks += findings.findings_section(report, detailed)
    blocks += [_totals(report), nodes_section(snapshot, report.nodes, flagged, detailed), *_groups(report)]
    blocks += quota_section(report.quotas, _MOST_OBJECTS if detailed else _MOST_QUOTAS)
    if report.pending:
        blocks.append(Section("pending", "Pods on no node", pending_entries(report.pending, detailed)))
    blocks.append(Section("autoscalers", "Autoscalers", _autoscalers(report, detailed)))
    if detailed:
        blocks += [*_flagged_objects(report.findings, snapshot), *_recent(snapshot, report)]
    blocks += input_sections(report, 200 if detailed else 20)
    return Document("Cluster report", common.provenance(report.snapshot), blocks)


def _load_facts(report: Report) -> Iterator[Fact]:
    for name in (CPU, MEMORY):
        figures = report.total.resources[name]
        room = f"of {amount(name, figures.allocatable)} allocatable" if figures.allocatable else ""
        yield Fact(f"{common.resource_title(name)} requested", common.requests(name, figures, report.lower_bound), room)


def _totals(report: Report) -> Section:
    blocks: list[Block] = [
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
    return Section("totals", "Cluster totals", blocks)


def _groups(report: Report) -> Iterator[Section]:
    places: list[Block] = []
    for title, groups in (("Pool", report.pools), ("Zone", report.zones)):
        if any(group.name != NONE for group in groups):
            shown, rest = common.first(
                groups, _MOST_GROUPS, f"{title.lower()}s", f"kubesnap capacity --by {title.lower()}"
            )
            places += [capacity.groups_table(title, shown, report.lower_bound), *rest]
    if places:
        yield Section("places", "Pools and zones", places)
    if report.top_namespaces:
        tops = (("Namespace", report.top_namespaces), ("Workload", report.top_workloads))
        tables = [capacity.groups_table(title, groups, report.lower_bound) for title, groups in tops]
        more = Note("The largest, as shares of the cluster.", Tone.PLAIN, "kubesnap capacity --by namespace,workload")
        yield Section("consumers", "Who takes the room", [*tables, more])


def _autoscalers(report: Report, detailed: bool) -> list[Block]:
    if report.hpas:
        return autoscaler_table(report.hpas, detailed)
    if report.snapshot.coverage["hpas"] == "absent":
        return [Note("Not collected, or the cluster has none.", Tone.PLAIN, "kubectl get hpa -A -o yaml")]
    return [Note("None in what was collected.")]


def _flagged_objects(found: Sequence[Finding], snapshot: Snapshot) -> Iterator[Section]:
    """A place for each finding to link to, where no other section lists its object."""
    groups = by_workload(each for each in found if each.kind not in ("Node", Hpa.KIND, CLUSTER.kind, INPUT_KIND))
    rules = defaultdict(list)
    for position in range(20):  # the first pod of every workload comes before the second of any
        for finding in (group[position] for group in groups if position < len(group)):
            rules[finding.ref].append(finding)
    refs, rest = common.first(list(rules), _MOST_OBJECTS, "objects", "kubesnap check -o json")
    rows = []
    for ref in sorted(refs, key=lambda ref: (rules[ref][0].severity.rank, ref)):
        pod = snapshot.find(ref)
        state: list[Cell] = ["", "", ""]
        if isinstance(pod, Pod):
            status = pod_status(pod, minor_version(snapshot))
            state = [status.status, status.restarts, common.node_link(pod.node_name) if pod.node_name else ""]
        details = [Bullets([f"{each.rule}: {each.message}" for each in rules[ref]])]
        rows.append(Row([str(ref), *state, ", ".join(each.rule for each in rules[ref])], common.anchor(ref), details))
    if rows:
        columns = [
            Column("Object"),
            Column("Status"),
            Column("Restarts", NUMBER),
            Column("Node"),
            Column("Findings", TEXT),
        ]
        yield Section("objects", "Objects with findings", [Table(columns, rows), *rest])


def _recent(snapshot: Snapshot, report: Report) -> Iterator[Section]:
    if not snapshot.captured_at or snapshot.captured_at.year == 1:
        return
    title, since = "The last six hours", snapshot.captured_at - _RECENT
    entries = timeline(snapshot, since=since, namespaces=report.namespaces).entries
    if any(each.time and each.time < since for incident in report.incidents for each in incident.evidence):
        before = timeline(snapshot, until=since, namespaces=report.namespaces).entries
        if older := [before[index] for index in sorted(cited(before, report.incidents)) if before[index].time < since]:
            title, entries = "The last six hours, and the incidents' earlier evidence", older + entries
    if entries:
        chosen = outline(entries, _MOST_WARNINGS, report.incidents, every_change=True)
        yield Section("timeline", title, outline_blocks(chosen, "kubesnap timeline --all"))
