"""Controllers of pods, and the budgets that guard them."""

from analyzer.model.base import Object
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector

WORKLOAD_KINDS = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job", "CronJob")


class Workload(Object, frozen=True):
    workload_kind: str
    replicas: int | None = None
    status_replicas: int | None = None
    unavailable_replicas: int = 0
    failure: str = ""
    """Why its controller cannot create pods."""
    selector: Selector | None = None
    template: Pod | None = None
    claim_templates: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.workload_kind


class DisruptionBudget(Object, frozen=True):
    KIND = "PodDisruptionBudget"

    selector: Selector | None = None
    min_available: int | str | None = None
    max_unavailable: int | str | None = None
    disruptions_allowed: int | None = None
    """None where the budget has no status."""
    expected_pods: int = 0
    evicts_unhealthy: bool = False

    @property
    def rule(self) -> str:
        if self.max_unavailable is not None:
            return f"maxUnavailable {self.max_unavailable}"
        return f"minAvailable {self.min_available or 0}"
