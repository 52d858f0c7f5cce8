"""What `whatif` answers."""

from analyzer.analysis.ledger import ResourceFigures
from analyzer.analysis.obstacles import NearestMiss
from analyzer.analysis.result import Result
from analyzer.analysis.whatif.plan import Origin
from analyzer.model.base import Value


class MovedPod(Value, frozen=True, kw_only=True):
    namespace: str
    name: str
    workload: str
    from_node: str | None


class PlacedPod(MovedPod, frozen=True, kw_only=True):
    origin: Origin
    node: str


class UnplacedPod(MovedPod, frozen=True, kw_only=True):
    origin: Origin
    message: str
    """The scheduler's words, with every other pod in place."""
    nearest_miss: NearestMiss | None


class Undecided(Value, frozen=True, kw_only=True):
    """A workload whose pods pass the filters, and may be refused all the same."""

    namespace: str
    workload: str
    reason: str


class BudgetConflict(Value, frozen=True, kw_only=True):
    """A disruption budget that allows fewer evictions at once than the drain needs."""

    namespace: str
    name: str
    disruptions_allowed: int
    evictions: int
    overlaps: bool
    """Another budget guards one of its pods too, and the API evicts no such pod."""
    blocks: bool
    """False where the drain only has to wait for replacements to become ready."""


class Load(Value, frozen=True, kw_only=True):
    nodes: int
    pods: int | None
    resources: dict[str, ResourceFigures]


class NodeChange(Value, frozen=True, kw_only=True):
    name: str
    before: Load | None
    after: Load | None


class NodesNeeded(Value, frozen=True, kw_only=True):
    like: str
    more: int
    """Beyond those that were added."""
    total: int
    still_unplaced: int
    """Pods that no number of such nodes would hold."""


class WhatIf(Result, frozen=True, kw_only=True):
    changes: list[str]
    fits: bool | None
    """None where every pod was placed, but some workload is `undecided`."""
    placed: list[PlacedPod]
    """In the order of placing."""
    unplaced: list[UnplacedPod]
    lost: list[MovedPod]
    """Evicted pods that no controller would bring back."""
    budgets: list[BudgetConflict]
    nodes_needed: list[NodesNeeded]
    before: Load
    after: Load
    nodes: list[NodeChange]
    """Those whose load changes."""
    undecided: list[Undecided] = []
    lower_bound: bool = False
    """Not every pod was collected, so the nodes may be fuller."""
