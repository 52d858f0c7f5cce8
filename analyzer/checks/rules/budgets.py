"""Rules on disruption budgets."""

from shlex import quote

from analyzer.analysis.budgets import disruptions_allowed, guarded_pods
from analyzer.checks.config import Thresholds
from analyzer.checks.rule import Hit, Hits, Unknown, rule
from analyzer.model.errors import Severity
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted
from analyzer.model.workload import DisruptionBudget


@rule(
    "pdb-blocks-drain",
    Severity.WARNING,
    needs=("PodDisruptionBudget",),
    advice="Add a replica, mend the pods that are not ready, or loosen the budget.",
    command="kubesnap whatif --drain NODE",
)
def pdb_blocks_drain(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A PodDisruptionBudget allows no eviction.

    Draining any node that has one of its pods hangs, and so do upgrades and scale-downs. A budget that guards no
    pod blocks nothing.
    """
    for budget in snapshot.index(DisruptionBudget).values():
        allowed = disruptions_allowed(snapshot, budget)
        pods = [pod for pod in guarded_pods(snapshot, budget) if pod.node_name]
        count = len(pods) if snapshot.coverage["Pod"].covers(budget.namespace) else budget.expected_pods or len(pods)
        if allowed is None:
            yield Unknown("a budget has no status, and its pods were not collected")
        elif allowed <= 0 and count:
            ready = f", {sum(pod.ready for pod in pods)} of them ready" if len(pods) == count else ""
            message = f"allows no eviction: {budget.rule}, with {counted(count, 'pod')}{ready}"
            drain = f"kubesnap whatif --drain {quote(pods[0].node_name)}" if pods else None
            yield Hit(budget, message, {"disruptions_allowed": allowed, "pods": count}, command=drain)
