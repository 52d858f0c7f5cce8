"""What one snapshot tells about each workload's containers."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from analyzer.analysis.hpa.target import newest
from analyzer.model.base import Ref, Value
from analyzer.model.demand import Container
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, MEMORY, Amounts, amounts
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import PodUsage

RESOURCES = (CPU, MEMORY)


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
    was_oom_killed: bool


class UtilizationTarget(Value, frozen=True):
    position: int
    """Among the HPA's metrics."""
    resource: str
    container: str
    percent: int


class HpaSample(Value, frozen=True):
    name: str
    targets: list[UtilizationTarget]
    metrics: list[Any] | None
    """As they are written, where it was collected in autoscaling/v2."""


class WorkloadSample(Value, frozen=True, kw_only=True):
    ref: Ref
    replicas: int
    is_guaranteed: bool
    containers: list[ContainerSample]
    hpas: list[HpaSample]


class Samples(Value, frozen=True):
    workloads: list[WorkloadSample]
    left_out: list[Ref]
    """Those whose containers' requests do not say what they hold: masked ones, and those set for the whole pod."""


def samples_of(snapshot: Snapshot, namespaces: Sequence[str]) -> Samples:
    hpas: dict[Ref, list[HpaSample]] = {}
    for hpa in snapshot.hpas:
        hpas.setdefault(hpa.target, []).append(_hpa(snapshot, hpa))
    workloads, left_out = [], []
    for ref, pods in snapshot.pods_by_workload.items():
        live = [pod for pod in pods if pod.live]
        latest = newest(live)
        if latest is None or (namespaces and ref.namespace not in namespaces):
            continue
        if latest.resources.pod_requests or any(each.masked for each in latest.demand.requests.values()):
            left_out.append(ref)
            continue
        workload = snapshot.workload(ref)
        own = workload.template.resources if workload and workload.template else latest.resources
        in_template = {each.name for each in own.running}
        containers = [_container(snapshot, each, pods, each.name in in_template) for each in latest.resources.running]
        is_guaranteed = latest.qos == "Guaranteed"
        workloads.append(
            WorkloadSample(
                ref=ref, replicas=len(live), is_guaranteed=is_guaranteed, containers=containers, hpas=hpas.get(ref, [])
            )
        )
    return Samples(workloads, left_out)


def _container(snapshot: Snapshot, container: Container, pods: Sequence[Pod], is_in_template: bool) -> ContainerSample:
    metrics = (snapshot.index(PodUsage).get(pod.path) for pod in pods)
    found = [each for each in metrics if each and container.name in each.containers]
    peak: dict[str, int] = {}
    for each in found:
        for name, used in amounts({r: q for r, q in each.containers[container.name].items() if not q.masked}).items():
            peak[name] = max(peak.get(name, 0), used)
    statuses = (status for pod in pods for status in pod.all_statuses if status.name == container.name)
    ends = (end for status in statuses for end in (status.state.terminated, status.previous) if end)
    return ContainerSample(
        name=container.name,
        is_sidecar=container.sidecar,
        is_in_template=is_in_template,
        requests=amounts(container.requests),
        limits=amounts(container.limits),
        peak=peak,
        readings=len(found),
        measured=max((each.measured for each in found if each.measured), default=None),
        was_oom_killed=any(end.reason == "OOMKilled" for end in ends),
    )


def _hpa(snapshot: Snapshot, hpa: Hpa) -> HpaSample:
    targets = [
        UtilizationTarget(position, metric.id.name, metric.id.container, metric.utilization)
        for position, metric in enumerate(hpa.metrics)
        if metric.id.is_resource and metric.utilization
    ]
    fields = Fields.of(snapshot, hpa) if targets else Fields(None)
    written = [each.value for each in fields["spec"]["metrics"].items]
    is_current = str(fields["apiVersion"]) != "autoscaling/v2beta1" and len(written) == len(hpa.metrics)
    return HpaSample(hpa.name, targets, written if is_current else None)
