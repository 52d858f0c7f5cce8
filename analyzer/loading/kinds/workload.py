"""Controllers of pods, and disruption budgets."""

from analyzer.loading.kinds.common import AnyMetadata, ApiObject, Context
from analyzer.loading.kinds.pod_spec import PodSpec
from analyzer.model import workload as model
from analyzer.model.base import NOT_STORED, ApiValue, Condition, Int, Owner, Ref
from analyzer.model.demand import Demand, PodResources, pod_demand
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector


class PodTemplate(ApiValue, frozen=True):
    metadata: AnyMetadata = AnyMetadata()
    spec: PodSpec | None = None

    def to_model(self, owner: Ref, context: Context) -> Pod | None:
        if self.spec is None:
            return None
        spec = self.spec
        controller = Owner(owner.kind, owner.name, controller=True)
        metadata = AnyMetadata(
            name=owner.name,
            namespace=owner.namespace,
            labels=self.metadata.labels,
            owner_references=(controller,),
        )
        sizes = PodSpec(spec.containers, spec.init_containers, spec.overhead, spec.resources)
        resources, demand = context.pool.get(_admitted, sizes)
        constraints = spec.to_constraints(context.pool)
        fields = context.object_fields(metadata)
        fields["location"] = NOT_STORED
        return Pod(**fields, resources=resources, demand=demand, constraints=constraints)


def _admitted(spec: PodSpec) -> tuple[PodResources, Demand]:
    resources = spec.to_resources(as_template=True)
    return resources, pod_demand(resources)


class WorkloadSpec(ApiValue, frozen=True):
    replicas: Int | None = None
    selector: Selector | None = None
    template: PodTemplate = PodTemplate()


class WorkloadStatus(ApiValue, frozen=True):
    replicas: Int | None = None
    current_number_scheduled: Int | None = None
    unavailable_replicas: Int = 0
    conditions: tuple[Condition, ...] = ()
    observed_generation: Int | None = None
    ready_replicas: Int | None = None
    desired_number_scheduled: Int = 0
    number_ready: Int | None = None

    @property
    def stated_ready(self) -> int | None:
        return self.number_ready if self.ready_replicas is None else self.ready_replicas

    @property
    def ready(self) -> int | None:
        """A controller leaves out a count of zero."""
        is_written = self.observed_generation or self.conditions or self.unavailable_replicas
        return 0 if self.stated_ready is None and is_written else self.stated_ready


class _Controller(ApiObject, frozen=True, kw_only=True):
    spec: WorkloadSpec = WorkloadSpec()
    status: WorkloadStatus = WorkloadStatus()

    def to_model(self, context: Context) -> model.Workload:
        return _workload(self, self.spec, self.status, context)


class Deployment(_Controller, frozen=True):
    pass


class StatefulSet(_Controller, frozen=True):
    pass


class DaemonSet(_Controller, frozen=True):
    pass


class ReplicaSet(_Controller, frozen=True):
    pass


class Job(_Controller, frozen=True):
    pass


class CronJob(ApiObject, frozen=True, kw_only=True):
    def to_model(self, context: Context) -> model.Workload:
        return _workload(self, WorkloadSpec(), WorkloadStatus(), context)


class ReplicationControllerSpec(ApiValue, frozen=True):
    replicas: Int | None = None
    selector: dict[str, str] = {}
    template: PodTemplate = PodTemplate()


class ReplicationController(ApiObject, frozen=True, kw_only=True):
    spec: ReplicationControllerSpec = ReplicationControllerSpec()
    status: WorkloadStatus = WorkloadStatus()

    def to_model(self, context: Context) -> model.Workload:
        selector = Selector(self.spec.selector) if self.spec.selector else None
        return _workload(self, WorkloadSpec(self.spec.replicas, selector, self.spec.template), self.status, context)


def _workload(source: ApiObject, spec: WorkloadSpec, status: WorkloadStatus, context: Context) -> model.Workload:
    ref = Ref(type(source).__name__, source.metadata.namespace, source.metadata.name)
    return model.Workload(
        **context.object_fields(source.metadata),
        workload_kind=ref.kind,
        replicas=spec.replicas,
        status_replicas=status.current_number_scheduled if status.replicas is None else status.replicas,
        unavailable_replicas=status.unavailable_replicas,
        failure=next((c.message or c.reason for c in status.conditions if c.type == "ReplicaFailure" and c.holds), ""),
        selector=spec.selector,
        template=spec.template.to_model(ref, context),
        wanted=spec.replicas or status.desired_number_scheduled,
        ready_replicas=status.stated_ready if source.metadata.annotations.pasted else status.ready,
        conditions=status.conditions,
    )


class BudgetSpec(ApiValue, frozen=True):
    selector: Selector | None = None
    min_available: Int | str | None = None
    max_unavailable: Int | str | None = None
    unhealthy_pod_eviction_policy: str = ""


class BudgetStatus(ApiValue, frozen=True):
    disruptions_allowed: Int | None = None
    expected_pods: Int = 0
    current_healthy: Int | None = None
    desired_healthy: Int | None = None


class PodDisruptionBudget(ApiObject, frozen=True, kw_only=True):
    spec: BudgetSpec = BudgetSpec()
    status: BudgetStatus = BudgetStatus()

    def to_model(self, context: Context) -> model.DisruptionBudget:
        spec = self.spec
        # An empty selector selects every pod in policy/v1, and none in policy/v1beta1.
        selects_none = spec.selector is None or (spec.selector.empty and self.api_version == "policy/v1beta1")
        return model.DisruptionBudget(
            **context.object_fields(self.metadata),
            selector=None if selects_none else spec.selector,
            min_available=spec.min_available,
            max_unavailable=spec.max_unavailable,
            disruptions_allowed=self.status.disruptions_allowed,
            expected_pods=self.status.expected_pods,
            evicts_unhealthy=spec.unhealthy_pod_eviction_policy == "AlwaysAllow",
            current_healthy=self.status.current_healthy,
            desired_healthy=self.status.desired_healthy,
        )
