"""How many evictions a disruption budget allows."""

import math
import re

from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.workload import DisruptionBudget


def guarded_pods(snapshot: Snapshot, budget: DisruptionBudget) -> list[Pod]:
    pods = snapshot.select_pods(budget.namespace, budget.selector) if budget.selector else []
    return [pod for pod in pods if not pod.finished]


def disruptions_allowed(snapshot: Snapshot, budget: DisruptionBudget) -> int | None:
    """As its status says; for a budget without one, from its pods."""
    if budget.disruptions_allowed is not None:
        return budget.disruptions_allowed
    if not snapshot.coverage["Pod"].covers(budget.namespace):
        return None
    pods = [pod for pod in guarded_pods(snapshot, budget) if not pod.deleted]
    if budget.max_unavailable is not None:
        spare = _count(budget.max_unavailable, len(pods))
        needed = None if spare is None else len(pods) - spare
    else:
        needed = _count(budget.min_available or 0, len(pods))
    return None if needed is None else max(0, sum(pod.ready for pod in pods) - max(0, needed))


def _count(value: int | str, of: int) -> int | None:
    if isinstance(value, int):
        return value
    share = re.fullmatch(r"([0-9]{1,3})%", value)
    return math.ceil(int(share[1]) * of / 100) if share else None
