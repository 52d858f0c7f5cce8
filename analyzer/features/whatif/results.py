"""What `whatif` answers."""

from enum import StrEnum
from typing import Literal

from msgspec import structs

from analyzer.features.whatif.consolidation_results import Consolidation
from analyzer.features.whatif.plan import Origin
from analyzer.kubernetes.ledger import ResourceFigures
from analyzer.kubernetes.rollouts.change import Action
from analyzer.kubernetes.scheduling.obstacles import NearestMiss, Preemption
from analyzer.model.base import Object, Ref, Value
from analyzer.model.doubt import Answer, Doubt
from analyzer.model.result import Result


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
    preemption: Preemption | None = None
    """Whom it could evict, once the pods before it have. None where that was not evaluated."""


class Undecided(Value, frozen=True, kw_only=True):
    """A workload whose pods may be refused, for a reason that the snapshot does not let us evaluate."""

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


class DrainBlocker(Value, frozen=True, kw_only=True):
    """An object for which `kubectl drain` would not finish."""

    kind: str
    namespace: str | None
    name: str
    message: str

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace or "", self.name)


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


class Check(StrEnum):
    ADMISSION = "admission"
    REFERENCES = "references"
    STEADY_STATE = "steady-state"
    ROLLOUT = "rollout"
    HPA_MAX = "hpa-max"
    DRAIN = "drain"
    AFTERWARDS = "afterwards"
    UPGRADE = "upgrade"


class Breakage(Value, frozen=True, kw_only=True):
    """Something that the manifests make worse, or that is in the way of an upgrade."""

    check: Check
    rule: str
    kind: str
    namespace: str | None
    name: str
    message: str
    advice: str
    fails: bool
    """False for a risk, which leaves the verdict as it is."""
    file: str | None
    line: int | None

    @classmethod
    def afterwards(cls, rule: str, obj: Object, message: str, advice: str, fails: bool = True) -> "Breakage":
        return cls(
            check=Check.AFTERWARDS,
            rule=rule,
            kind=obj.kind,
            namespace=obj.namespace or None,
            name=obj.name,
            message=message,
            advice=advice,
            fails=fails,
            file=obj.file,
            line=obj.line,
        )

    @classmethod
    def of_upgrade(cls, rule: str, obj: Object, message: str, advice: str) -> "Breakage":
        return structs.replace(cls.afterwards(rule, obj, message, advice), check=Check.UPGRADE)

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace or "", self.name)

    @property
    def sentence(self) -> str:
        starts_with_a_word = self.message.partition(" ")[0].isalpha()
        first = self.message[:1].upper() if starts_with_a_word else self.message[:1]
        return f"{first}{self.message[1:].removesuffix('.')}."


class Verdict(Value, frozen=True, kw_only=True):
    check: Check
    passed: bool | None
    """None where the snapshot cannot tell."""
    message: str
    fix: str = ""
    """A change that was found to make it pass."""


class Cost(Value, frozen=True, kw_only=True):
    """Of all of a workload's pods, whether or not they find a place."""

    pods: int
    requests: dict[str, int]
    limits: dict[str, int]


class WorkloadOutcome(Value, frozen=True, kw_only=True):
    """The counts are for when all has settled. If its rollout stalls, they are of its new pods at that point."""

    kind: str
    namespace: str
    name: str
    file: str | None
    line: int | None
    """Of its manifest; without one, of the live object."""
    applied: bool
    change: Action
    differences: list[str]
    """Between its pod template and the live one."""
    wanted: int
    admitted: int
    placed: int
    requests: dict[str, int] | None
    """Of one pod. None if none is admitted."""
    refusal: str | None
    """The API server's answer to the first pod too many."""
    rollout: Literal["completes", "stalls"] | None
    missing: list[str]
    verdicts: list[Verdict]
    notes: list[str]
    before: Cost
    after: Cost

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace, self.name)

    @property
    def fails(self) -> bool:
        return any(verdict.passed is False for verdict in self.verdicts)


class RefusedObject(Value, frozen=True, kw_only=True):
    """A manifest that the API server would not take. A workload that is valid in itself has a verdict instead."""

    kind: str
    namespace: str | None
    name: str
    file: str
    line: int
    field: str | None = None
    """The first one at fault, if the refusal lies in a field. `line` is then that field's."""
    message: str


class QuotaChange(Value, frozen=True, kw_only=True):
    namespace: str
    name: str
    resource: str
    hard: int | None
    hard_before: int | None
    """None for a new quota."""
    before: int | None
    after: int | None
    """With all the pods that are wanted, so it can be above `hard`."""


class WhatIf(Result, frozen=True, kw_only=True):
    changes: list[str]
    verdict: Answer
    fits: bool | None
    """The same as true, false or null."""
    doubts: list[Doubt]
    taken_as_none: list[str]
    """The kinds that bear on the change, and of which the snapshot has no object."""
    placed: list[PlacedPod]
    """In the order of placing."""
    unplaced: list[UnplacedPod]
    lost: list[MovedPod]
    """Evicted pods that no controller would bring back."""
    budgets: list[BudgetConflict]
    drain_blockers: list[DrainBlocker]
    nodes_needed: list[NodesNeeded]
    before: Load
    after: Load
    nodes: list[NodeChange]
    """Those whose load changes."""
    undecided: list[Undecided]
    lower_bound: bool
    """Not every pod was collected, so the nodes may be fuller."""
    workloads: list[WorkloadOutcome]
    """Those that are applied or scaled."""
    refused: list[RefusedObject]
    quotas: list[QuotaChange]
    """The lines that change."""
    breaks: list[Breakage]
    upgrade: str | None
    """The version that --upgrade names."""
    removable: list[str]
    """With --consolidate, the nodes that could go together. The rest of the answer is for a drain of them."""
    consolidation: Consolidation | None


FITS: dict[Answer, bool | None] = {"yes": True, "no": False, "unknown": None}
