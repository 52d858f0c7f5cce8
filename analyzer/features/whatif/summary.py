"""The answer in one sentence."""

from collections.abc import Iterator

from analyzer.features.whatif.consolidation_summary import consolidation_line
from analyzer.features.whatif.results import Check, WhatIf, WorkloadOutcome
from analyzer.model.doubt import cannot_tell
from analyzer.model.words import counted, listing

CHECK_TITLES = {
    Check.ADMISSION: "Admission",
    Check.REFERENCES: "References",
    Check.STEADY_STATE: "Steady state",
    Check.ROLLOUT: "Rollout",
    Check.HPA_MAX: "HPA at its maximum",
    Check.DRAIN: "Drain",
    Check.AFTERWARDS: "Afterwards",
    Check.UPGRADE: "Upgrade",
}


def verdict_line(result: WhatIf) -> str:
    return consolidation_line(result, _fit_line(result))


def _fit_line(result: WhatIf) -> str:
    count = len(result.placed) + len(result.unplaced)
    if result.verdict == "no":
        failures = _failures(result, count)
        failed = {each.check for workload in result.workloads for each in workload.verdicts if each.passed is False}
        opening = "It does not fit" if result.unplaced or failed - {Check.REFERENCES} else "No"
        return f"{opening}: {'; '.join([*failures, *_obstacles(result)])}."
    if result.verdict == "unknown":
        return cannot_tell(result.doubts)
    lost = f", but {counted(len(result.lost), 'pod')} would be lost" if result.lost else ""
    if result.upgrade and not count:
        return f"Nothing in the snapshot is in the way of the upgrade to {result.upgrade}."
    placed = f"{counted(len(result.placed), 'pod')} placed{lost}" if count or lost else "no pod needs a node"
    risks = f", with {counted(len(result.breaks), 'risk')}" if result.breaks else ""
    return f"It fits: {placed}{risks}."


def _obstacles(result: WhatIf) -> Iterator[str]:
    for check, words in (
        (Check.AFTERWARDS, "something would fail afterwards, see"),
        (Check.UPGRADE, "the upgrade is held up by"),
    ):
        if broken := dict.fromkeys(str(each.ref) for each in result.breaks if each.check is check and each.fails):
            yield f"{words} {listing(broken, 3)}"
    if result.drain_blockers:
        blockers = listing((str(each.ref) for each in result.drain_blockers), 3)
        yield f"{'a' if result.upgrade else 'the'} drain would not finish, because of {blockers}"


def _failures(result: WhatIf, count: int) -> list[str]:
    def failing(check: Check) -> list[WorkloadOutcome]:
        return [w for w in result.workloads if any(v.check is check and v.passed is False for v in w.verdicts)]

    def which(workloads: list[WorkloadOutcome]) -> str:
        return str(workloads[0].ref) if len(workloads) == 1 else counted(len(workloads), "workload")

    failures = []
    refused = failing(Check.ADMISSION) + [w for w in failing(Check.HPA_MAX) if w.refusal and w.rollout != "stalls"]
    refused = list({workload.ref: workload for workload in refused}.values())
    if len(refused) == 1 and refused[0].admitted < refused[0].wanted and refused[0].rollout != "stalls":
        failures.append(
            f"{refused[0].admitted:,} of {counted(refused[0].wanted, 'pod')} of {which(refused)} are admitted"
        )
    elif refused:
        failures.append(f"admission refuses {which(refused)}")
    if result.refused:
        failures.append(f"the API server refuses {counted(len(result.refused), 'manifest')}")
    if lacking := failing(Check.REFERENCES):
        failures.append(f"something is missing for {which(lacking)}")
    if result.unplaced:
        evicting = sum(bool(pod.preemption and pod.preemption.possible) for pod in result.unplaced)
        unless = f", though {evicting:,} could evict others" if evicting else ""
        failures.append(f"{len(result.unplaced):,} of {counted(count, 'pod')} cannot be placed{unless}")
    if stalled := failing(Check.ROLLOUT):
        failures.append(f"the rollout of {which(stalled)} stalls")
    if not failures and (capped := failing(Check.HPA_MAX)):
        failures.append(f"{which(capped)} cannot reach the HPA's maximum")
    return failures
