"""What one snapshot tells about each workload's containers."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from analyzer.analysis.hpa.target import newest
from analyzer.model.base import Ref, Value
from analyzer.model.demand import Container
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.manifest import pod_template
from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, MEMORY, Amounts, amounts
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import PodUsage

RESOURCES = (CPU, MEMORY)
_USUALLY_INJECTED = ("istio-proxy", "linkerd-proxy", "vault-agent", "daprd", "consul-dataplane", "kuma-sidecar")


class ContainerSample(Value, frozen=True, kw_only=True):
    name: str
    is_sidecar: bool
    is_in_template: bool
    requests: Amounts
    limits: Amounts
    peak: Amounts
    """Over the replicas. Empty without metrics."""
    readings: int
    measured: datetime | None


class UtilizationTarget(Value, frozen=True):
    position: int
    """Among the HPA's metrics."""
    resource: str
    container: str
    percent: int


class HpaSample(Value, frozen=True):
    name: str
    targets: list[UtilizationTarget]
    api_version: str
    metrics: list[Any]
    """As they are written. Empty in autoscaling/v1."""


class WorkloadSample(Value, frozen=True, kw_only=True):
    ref: Ref
    replicas: int
    is_guaranteed: bool
    containers: list[ContainerSample]
    has_template: bool
    hpas: list[HpaSample] | None
    """None if they were not collected."""


class Samples(Value, frozen=True):
    workloads: list[WorkloadSample]
    left_out: list[Ref]
    """Those whose containers' requests do not say what they hold: masked ones, and those set for the whole pod."""
    oom_killed: set[tuple[Ref, str]]
    """Workloads and containers, those without a running pod too."""


def samples_of(snapshot: Snapshot, namespaces: Sequence[str]) -> Samples:
    hpas: dict[Ref, list[HpaSample]] = {}
    for hpa in snapshot.hpas:
        hpas.setdefault(hpa.target, []).append(_hpa(snapshot, hpa))
    workloads, left_out = [], []
    oom_killed: set[tuple[Ref, str]] = set()
    for ref, pods in snapshot.pods_by_workload.items():
        oom_killed.update((ref, name) for name in _oom_killed(pods))
        live = [pod for pod in pods if pod.live]
        latest = newest(live)
        if latest is None or (namespaces and ref.namespace not in namespaces):
            continue
        if latest.resources.pod_requests or any(each.masked for each in latest.demand.requests.values()):
            left_out.append(ref)
            continue
        running, in_template = latest.resources.running, _template_containers(snapshot, ref)
        own = in_template or {each.name for each in running}.difference(_USUALLY_INJECTED)
        sample = WorkloadSample(
            ref=ref,
            replicas=len(live),
            is_guaranteed=latest.qos == "Guaranteed",
            containers=[_container(snapshot, each, pods, each.name in own) for each in running],
            has_template=bool(in_template),
            hpas=hpas.get(ref, [] if snapshot.has_all(Hpa.KIND, ref.namespace) else None),
        )
        workloads.append(sample)
    return Samples(workloads, left_out, oom_killed)


def _template_containers(snapshot: Snapshot, ref: Ref) -> set[str]:
    """Empty if the workload was not collected."""
    workload = snapshot.workload(ref)
    if workload is None:
        return set()
    if workload.template:
        return {each.name for each in workload.template.resources.running}
    spec = pod_template(Fields.of(snapshot, workload))["spec"]
    return {str(each["name"]) for each in spec["containers"].items + spec["initContainers"].items}


def _oom_killed(pods: Sequence[Pod]) -> Iterator[str]:
    for pod in pods:
        for status in pod.all_statuses:
            if any(end and end.reason == "OOMKilled" for end in (status.state.terminated, status.previous)):
                yield status.name


def _container(snapshot: Snapshot, container: Container, pods: Sequence[Pod], is_in_template: bool) -> ContainerSample:
    metrics = (snapshot.index(PodUsage).get(pod.path) for pod in pods)
    found = [each for each in metrics if each and container.name in each.containers]
    peak: dict[str, int] = {}
    for each in found:
        for name, used in amounts({r: q for r, q in each.containers[container.name].items() if not q.masked}).items():
            peak[name] = max(peak.get(name, 0), used)
    return ContainerSample(
        name=container.name,
        is_sidecar=container.sidecar,
        is_in_template=is_in_template,
        requests=amounts(container.requests),
        limits=amounts(container.limits),
        peak=peak,
        readings=len(found),
        measured=max((each.measured for each in found if each.measured), default=None),
    )


def _hpa(snapshot: Snapshot, hpa: Hpa) -> HpaSample:
    targets = [
        UtilizationTarget(position, metric.id.name, metric.id.container, metric.utilization)
        for position, metric in enumerate(hpa.metrics)
        if metric.id.is_resource and metric.utilization
    ]
    fields = Fields.of(snapshot, hpa) if targets else Fields(None)
    written = [each.value for each in fields["spec"]["metrics"].items]
    return HpaSample(hpa.name, targets, str(fields["apiVersion"]), written)
