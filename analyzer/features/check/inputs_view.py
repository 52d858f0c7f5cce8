"""What was read, what is missing and what is invalid: `validate`, and the end of a report."""

from collections.abc import Iterator, Sequence

from analyzer.checks.finding import Findings
from analyzer.features.check.validation import Validation
from analyzer.features.common import view as common
from analyzer.features.common.view import TEXT
from analyzer.model.coverage import Collected, Extent
from analyzer.model.errors import Problem, ProblemCode, Severity
from analyzer.model.result import Missing, Result, SnapshotSummary
from analyzer.model.words import UNDATED, counted, listing, timestamp
from analyzer.render.document import (
    Badge,
    Block,
    Bullets,
    Column,
    Document,
    Fact,
    Facts,
    Headline,
    Note,
    Row,
    Section,
    Table,
    Tone,
)

# The kinds whose absence is worth a line, and what it costs.
_WITHOUT = {
    "nodes": "allocatable capacity is unknown",
    "pods": "requests and limits are unknown",
    "hpas": "autoscalers cannot be judged",
    "events": "the timeline has gaps",
    "pdbs": "what blocks a drain is unknown",
    "nodemetrics": "what nodes really use is unknown",
    "podmetrics": "what pods really use is unknown",
}
_MAIN = ("nodes", "pods", "hpas")


def validation_view(result: Validation, detailed: bool) -> Document:
    errors = sum(problem.severity is Severity.ERROR for problem in result.problems)
    others = counted(len(result.problems) - errors, "warning")
    if errors:
        outcome = "What has an error was left out." if _has_losses(result) else "It holds more than one cluster."
        headline = Headline(f"Invalid: {counted(errors, 'error')} and {others}. {outcome}", Tone.ERROR)
    else:
        headline = Headline(f"Valid, with {others}." if result.problems else "Valid.", Tone.GOOD)
    problems = [Section("problems", "Problems", [Bullets(_problem_lines(result.problems))])] if result.problems else []
    return Document("Validation", "", [headline, *problems, Section("input", "Input", list(_input(result.snapshot)))])


def input_sections(result: Result, most_problems: int) -> Iterator[Section]:
    yield Section("input", "Input", [_facts(result.snapshot)])
    if result.problems:
        shown, rest = common.first(result.problems, most_problems, "problems", "kubesnap validate")
        left_out = [Note("What has an error was left out of every number here.")] if _has_losses(result) else []
        yield Section("problems", "Problems", [*left_out, Bullets(_problem_lines(shown)), *rest])


def evidence(result: Findings) -> Fact:
    """How far the snapshot can be trusted, in a word."""
    summary, codes = result.snapshot, {problem.code for problem in result.problems}
    if result.damaged:
        badge = Badge("damaged", Tone.ERROR)
    elif ProblemCode.TWO_MOMENTS in codes:
        badge = Badge("mixed", Tone.WARNING)
    elif ProblemCode.LINK_SKIPPED in codes or any(summary.coverage[key] is not Extent.COMPLETE for key in _MAIN[:2]):
        badge = Badge("partial", Tone.WARNING)
    elif any(outcome.status in ("partial", "not_evaluated") for outcome in result.rules):
        badge = Badge("all nodes and pods", Tone.INFO)
    else:
        badge = Badge("complete", Tone.GOOD)
    held = [
        counted(summary.counts[key], noun)
        for key, noun in zip(_MAIN, ("node", "pod", "HPA"), strict=True)
        if summary.counts[key]
    ]
    return Fact("Evidence", badge, ", ".join(held))


def _has_losses(result: Result) -> bool:
    return any(
        each.severity is Severity.ERROR and each.code is not ProblemCode.TWO_CLUSTERS for each in result.problems
    )


def _problem_lines(problems: Sequence[Problem]) -> list[str]:
    return [f"{problem.severity}: {problem}" for problem in problems]


def _facts(summary: SnapshotSummary) -> Facts:
    version = {"server": "from the API server", "kubelet": "from the newest kubelet", None: ""}[summary.version_source]
    facts = [
        Fact("Source", listing(summary.inputs, 10)),
        Fact("Layout", ", ".join(summary.layouts) or None),
        Fact("Kubernetes", summary.kubernetes_version, version),
        Fact("Captured", summary.captured_at, f"from {summary.captured_at_source}" if summary.captured_at else ""),
        Fact("Read", ", ".join(f"{key} {count:,}" for key, count in summary.counts.items() if count) or "nothing"),
    ]
    if summary.now and summary.now not in (summary.captured_at, UNDATED):
        facts.append(Fact("Ages from", timestamp(summary.now)))
    if summary.skipped:
        facts.append(Fact("Other kinds", listing((f"{kind} {count:,}" for kind, count in summary.skipped.items()), 12)))
    return Facts(facts)


def _input(summary: SnapshotSummary) -> Iterator[Block]:
    yield _facts(summary)
    if missing := [each for each in summary.missing if each.kind in _WITHOUT]:
        columns = [Column("Missing"), Column("Extent"), Column("What it means", TEXT), Column("Collect with")]
        yield Table(columns, [_missing_row(each, summary) for each in missing])


def _missing_row(missing: Missing, summary: SnapshotSummary) -> Row:
    absent = missing.extent is Extent.ABSENT
    tone = Tone.WARNING if missing.kind in _MAIN[:2] else Tone.PLAIN
    parts = [*missing.reasons, _WITHOUT[missing.kind]] if absent else list(missing.reasons)
    have = [name for name, state in summary.namespaces.get(missing.kind, {}).items() if state is Collected.YES]
    if missing.kind == "pods" and have:
        parts.append(f"collected from {listing(have)}")
    return Row([missing.kind, Badge(missing.extent.value, tone), "; ".join(parts), missing.command])
