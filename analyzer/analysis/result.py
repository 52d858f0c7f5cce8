"""What every result says about the snapshot behind it."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Literal, TypeVar

from analyzer.model.base import Value
from analyzer.model.coverage import Collected, Extent
from analyzer.model.errors import Problem, Severity
from analyzer.model.kinds import KINDS
from analyzer.model.snapshot import Snapshot

_T = TypeVar("_T")
MAIN_KINDS = ("Node", "Pod", "HorizontalPodAutoscaler")
LOWER_BOUND = (
    "Not every pod was collected: requests, limits and pod counts are lower bounds, and free room may be less."
)
NO_PODS = "No pods were collected: requests, limits and pod counts are unknown."


class Missing(Value, frozen=True, kw_only=True):
    """A kind that was not collected, or not all of it."""

    kind: str
    extent: Extent
    reasons: list[str]
    command: str
    """Collects it."""


class SnapshotSummary(Value, frozen=True, kw_only=True):
    inputs: list[str]
    layouts: list[str]
    kubernetes_version: str | None
    version_source: Literal["server", "kubelet"] | None
    captured_at: datetime | None
    captured_at_source: str | None
    now: datetime | None
    counts: dict[str, int]
    skipped: dict[str, int]
    """Objects of kinds that are not read."""
    coverage: dict[str, Extent]
    namespaces: dict[str, dict[str, Collected]]
    """For each kind that is partial or failed, what became of each namespace."""
    missing: list[Missing]


class Result(Value, frozen=True, kw_only=True):
    schema_version: Literal[1] = 1
    snapshot: SnapshotSummary
    caveats: list[str] = []
    problems: list[Problem]

    @property
    def damaged(self) -> bool:
        return any(problem.severity is Severity.ERROR for problem in self.problems)


class Validation(Result, frozen=True, kw_only=True):
    """What was read, what is invalid and what is missing."""

    counts: dict[str, int]


def validate(snapshot: Snapshot) -> Validation:
    """List what was read, what is invalid and what is missing."""
    summary = summarize(snapshot)
    return Validation(snapshot=summary, counts=summary.counts, problems=list(snapshot.problems))


def once(compute: Callable[[Snapshot], _T]) -> Callable[[Snapshot], _T]:
    """Compute something once for each snapshot, however many analyses need it."""

    @wraps(compute)
    def remembered(snapshot: Snapshot) -> _T:
        if compute not in snapshot.derived:
            snapshot.derived[compute] = compute(snapshot)
        value: _T = snapshot.derived[compute]
        return value

    return remembered


@once
def summarize(snapshot: Snapshot) -> SnapshotSummary:
    kubelet = max((node.system.kubelet_version for node in snapshot.nodes), key=version_numbers, default="")
    coverage = {KINDS[kind].key: each for kind, each in snapshot.coverage.items()}
    return SnapshotSummary(
        inputs=list(snapshot.inputs),
        layouts=list(snapshot.layouts),
        kubernetes_version=snapshot.version or kubelet or None,
        version_source="server" if snapshot.version else "kubelet" if kubelet else None,
        captured_at=snapshot.captured_at and snapshot.captured_at.replace(microsecond=0),
        captured_at_source=snapshot.captured_from,
        now=snapshot.now and snapshot.now.replace(microsecond=0),
        counts={about.key: len(snapshot.objects.get(kind, ())) for kind, about in KINDS.items()},
        skipped=dict(snapshot.skipped),
        coverage={key: each.extent for key, each in coverage.items()},
        namespaces={key: dict(each.namespaces) for key, each in coverage.items() if each.reasons and each.namespaces},
        missing=[
            Missing(kind=KINDS[kind].key, extent=c.extent, reasons=list(c.reasons), command=KINDS[kind].collect_command)
            for kind, c in snapshot.coverage.items()
            if c.extent is not Extent.COMPLETE
        ],
    )


def total_caveats(snapshot: Snapshot) -> list[str]:
    """What must be said beside any number that adds up nodes and pods."""
    pods, nodes = snapshot.coverage["Pod"], snapshot.coverage["Node"]
    said = {
        NO_PODS: pods.absent,
        LOWER_BOUND: pods.partial,
        "No nodes were collected: what is allocatable is unknown.": nodes.absent,
        "Not every node was collected: totals cover those that were.": nodes.partial,
    }
    return [text for text, holds in said.items() if holds]


def version_numbers(version: str) -> tuple[int, ...]:
    """Major, minor and patch, as far as they can be read."""
    numbers = []
    for part in version.removeprefix("v").replace("+", "-").partition("-")[0].split(".")[:3]:
        if not (part.isascii() and part.isdigit() and len(part) < 9):
            break
        numbers.append(int(part))
    return tuple(numbers)
