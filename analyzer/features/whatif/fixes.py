"""What to do about a no or a doubt, in a few lines under the verdict."""

from collections import Counter
from collections.abc import Iterator

from analyzer.features.whatif.results import Check, WhatIf
from analyzer.render.document import Fact

_MOST = 3
_FOR_A_CHECK = {
    Check.ADMISSION: "correct the manifest, add what it lacks, or change the quota or policy",
    Check.REFERENCES: "add the ConfigMap, Secret or claim that it needs, or correct the name",
    Check.STEADY_STATE: "lower its requests or replicas, or add nodes",
    Check.ROLLOUT: "make room for its new pods",
    Check.HPA_MAX: "lower its HPA's maxReplicas, raise the quota or add nodes",
}


def fix_facts(result: WhatIf) -> Iterator[Fact]:
    if result.verdict == "unknown":
        label, lines = "To find out", list(dict.fromkeys(each.settle for each in result.doubts if not each.accepted))
    else:
        by_subject: dict[str, str] = {}
        for subject, fix in _fixes(result) if result.verdict == "no" else ():
            by_subject.setdefault(subject, fix.removesuffix("."))
        label, lines = "Fix", [f"{subject}: {fix[:1].lower()}{fix[1:]}" for subject, fix in by_subject.items()]
    for number, line in enumerate(lines[:_MOST], 1):
        others = len(lines) - _MOST if number == _MOST else 0
        yield Fact(label, line, f"{others:,} more below" if others > 0 else "")


def _fixes(result: WhatIf) -> Iterator[tuple[str, str]]:
    """Each with its object. The first for an object is the most exact."""
    for each in result.refused:
        yield f"{each.kind.lower()} {each.name}", f"correct what the API server refuses, at {each.file}:{each.line}"
    waiting = Counter((pod.namespace, pod.workload) for pod in result.unplaced)
    for pod in result.unplaced:
        kind, _, name = pod.workload.partition("/")
        miss, fix = pod.nearest_miss, "add nodes that it can run on, or run fewer replicas"
        if miss and miss.changes and miss.helps >= waiting[pod.namespace, pod.workload]:
            fix = "; and ".join(miss.changes)
        yield f"{kind} {pod.namespace}/{name}", fix
    for workload in result.workloads:
        for verdict in workload.verdicts:
            if verdict.passed is False and verdict.check in _FOR_A_CHECK:
                yield str(workload.ref), verdict.fix or _FOR_A_CHECK[verdict.check]
    yield from ((str(each.ref), each.advice) for each in result.breaks if each.fails)
    for budget in (each for each in result.budgets if each.overlaps):
        yield (
            f"poddisruptionbudget {budget.namespace}/{budget.name}",
            "change the selectors so that a pod has one budget",
        )
    for blocker in result.drain_blockers:
        is_budget = blocker.kind == "PodDisruptionBudget"
        yield str(blocker.ref), "add a replica, or loosen the budget" if is_budget else "deal with it before the drain"
