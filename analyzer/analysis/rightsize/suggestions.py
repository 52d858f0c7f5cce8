"""Set each container's requests against its peak, and suggest new ones."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fractions import Fraction

from msgspec import structs

from analyzer.analysis.rightsize.patches import can_patch, hpa_patch, workload_patch
from analyzer.analysis.rightsize.results import ContainerSizing, HpaEffect, Patch, Rightsizing, Sizing
from analyzer.analysis.rightsize.samples import (
    RESOURCES,
    ContainerSample,
    HpaSample,
    Samples,
    WorkloadSample,
    samples_of,
)
from analyzer.analysis.series import Gap, Series
from analyzer.model.base import Ref
from analyzer.model.errors import KubesnapError, Unreadable
from analyzer.model.kinds import KINDS
from analyzer.model.resources import BYTES_A_MILLICORE, CPU, MEMORY
from analyzer.model.scope import make_scope
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import PodUsage
from analyzer.model.words import amount, counted, listing

DEFAULT_MARGIN = 20
ONE_SAMPLE = "One sample is no basis for lowering anything: it misses every peak. Give snapshots of a week or more."
_MOST_MARGIN = 1000
_STEPS = {CPU: 5, MEMORY: 2**20}
_LEAST = {CPU: 10, MEMORY: 16 * 2**20}
_WORTH_LOWERING = 0.9
"""A request is left alone unless it would fall to this share of itself."""


@dataclass
class _Usage:
    peak: dict[str, int] = field(default_factory=dict)
    samples: int = 0
    readings: int = 0
    first: datetime | None = None
    last: datetime | None = None
    was_oom_killed: bool = False

    def add(self, sample: ContainerSample, captured: datetime | None) -> None:
        for name, used in sample.peak.items():
            self.peak[name] = max(self.peak.get(name, 0), used)
        time = max(filter(None, (sample.measured, captured)), default=None)
        # The same dump, given twice, is no second sample.
        if sample.peak and (time is None or time != self.last):
            self.samples, self.readings = self.samples + 1, self.readings + sample.readings
            self.first, self.last = self.first or time, time


def rightsize(
    snapshots: Snapshot | Iterable[Snapshot | Unreadable],
    *,
    margin: float = DEFAULT_MARGIN,
    namespaces: Sequence[str] = (),
) -> Rightsizing:
    """Suggest the peak plus `margin` percent. The requests are those of the latest snapshot that has the workload."""
    if not 0 <= margin <= _MOST_MARGIN:
        raise KubesnapError(f"the margin is a percentage from 0 to {_MOST_MARGIN:,}")
    chosen = list(make_scope(namespaces, "").namespaces)
    series = Series(
        [snapshots] if isinstance(snapshots, Snapshot) else snapshots, lambda s: samples_of(s, chosen), Samples
    )
    workloads, usage, left_out = _gathered(series)
    if not any(each.samples for each in usage.values()):
        place = f" of {listing(chosen)}" if chosen else ""
        raise KubesnapError(f"no snapshot has metrics of the pods{place}. Add: {KINDS[PodUsage.KIND].collect_command}")
    effects: list[HpaEffect] = []
    containers, patches, unmeasured = [], [], 0
    patched: list[WorkloadSample] = []
    by_hand: list[str] = []
    for workload in workloads.values():
        measured = [each for each in workload.containers if usage[workload.ref, each.name].samples]
        unmeasured += len(workload.containers) - len(measured)
        sizings = [_sizing(workload, each, usage[workload.ref, each.name], margin) for each in measured]
        containers += sizings
        manifests = []
        if manifest := workload_patch(workload, sizings):
            manifests.append(manifest)
            patched.append(workload)
        for hpa in workload.hpas or ():
            moved = dict(_hpa_effects(workload, hpa, sizings))
            effects += moved.values()
            targets = {position: each.suggested_target_percent for position, each in moved.items()}
            if not (manifest and targets):
                continue
            if can_patch(hpa, targets):
                manifests.append(hpa_patch(workload.ref.namespace, hpa, targets))
            else:
                by_hand.append(f"{workload.ref.namespace}/{hpa.name}")
        patches += [Patch(manifest=each, samples=min(sizing.samples for sizing in sizings)) for each in manifests]
    containers.sort(key=lambda each: (-_saving(each), each.namespace, each.workload, each.container))
    changes = {name: [_change(each, name) for each in containers] for name in RESOURCES}
    return Rightsizing(
        snapshots=[entry.capture for entry in series.entries],
        caveats=[
            *_caveats(containers, unmeasured, left_out, series.lower_bound),
            *series.caveats,
            *_patch_caveats(patched, by_hand),
        ],
        margin_percent=margin,
        containers=containers,
        hpas=effects,
        saving={name: -sum(size for size in changes[name] if size < 0) for name in RESOURCES},
        increase={name: sum(size for size in changes[name] if size > 0) for name in RESOURCES},
        patches=patches,
    )


def _gathered(series: Series[Samples]) -> tuple[dict[Ref, WorkloadSample], dict[tuple[Ref, str], _Usage], set[Ref]]:
    """A reading is true even in a damaged or partial snapshot. Only a whole one shows that a workload is gone."""
    workloads: dict[Ref, WorkloadSample] = {}
    usage: dict[tuple[Ref, str], _Usage] = defaultdict(_Usage)
    left_out: set[Ref] = set()
    for entry in series.entries:
        if entry.gap in (Gap.UNREADABLE, Gap.OTHER_CLUSTER) or (entry.gap is Gap.MIXED and len(series.entries) > 1):
            continue
        samples = series.summary(entry)
        hpas = {ref: each.hpas for ref, each in workloads.items()}
        if entry.gap is None:  # a CronJob has no pod between its runs
            workloads, left_out = {ref: each for ref, each in workloads.items() if ref.kind == "CronJob"}, set()
        left_out.update(samples.left_out)
        for ref, name in samples.oom_killed:
            usage[ref, name].was_oom_killed = True
        for workload in samples.workloads:
            workloads[workload.ref] = workload
            if workload.hpas is None:
                workloads[workload.ref] = structs.replace(workload, hpas=hpas.get(workload.ref))
            for container in workload.containers:
                usage[workload.ref, container.name].add(container, entry.time)
    return workloads, usage, left_out


def _sizing(workload: WorkloadSample, container: ContainerSample, usage: _Usage, margin: float) -> ContainerSizing:
    sizes, notes = {}, []
    for name in RESOURCES:
        requests, peak, limit = container.requests.get(name, 0), usage.peak.get(name), container.limits.get(name)
        suggested = requests if peak is None else _suggested(name, requests, peak, margin)
        if name == MEMORY and usage.was_oom_killed:
            suggested = max(suggested, requests)
            notes.append("it was OOM-killed, so it needs more memory than any sample shows")
        if limit and suggested > limit:
            # The limit moves only where it was lowered to below an earlier peak of memory.
            suggested = limit
            if name == MEMORY and peak and peak > limit:
                suggested = _rounded_up(name, peak)
            notes.append(f"its {name} limit of {amount(name, limit)} leaves no margin: raise that too")
        sizes[name] = Sizing(requests=requests, peak=peak, suggested=suggested)
    if workload.is_guaranteed and any(each.suggested < each.requests for each in sizes.values()):
        notes.append("it stays Guaranteed only if its limits fall too")
    if not container.is_in_template:
        notes.append("it is injected, so it gets no patch")
    return ContainerSizing(
        namespace=workload.ref.namespace,
        workload=workload.ref.argument,
        container=container.name,
        replicas=workload.replicas,
        samples=usage.samples,
        readings=usage.readings,
        first_sample=usage.first,
        last_sample=usage.last,
        cpu=sizes[CPU],
        memory=sizes[MEMORY],
        uses_more_than_requested=any(each.is_exceeded for each in sizes.values()),
        oom_killed=usage.was_oom_killed,
        notes=notes,
    )


def _suggested(resource: str, requests: int, peak: int, margin: float) -> int:
    with_margin = peak * (100 + Fraction(str(margin))) / 100
    wanted = max(_LEAST[resource], _rounded_up(resource, with_margin))
    return wanted if peak > requests or wanted <= requests * _WORTH_LOWERING else requests


def _rounded_up(resource: str, size: Fraction | int) -> int:
    step = _STEPS[resource]
    return math.ceil(Fraction(size) / step) * step


def _hpa_effects(
    workload: WorkloadSample, hpa: HpaSample, sizings: Sequence[ContainerSizing]
) -> Iterator[tuple[int, HpaEffect]]:
    """By the metric's position. It goes by the containers that get a patch."""
    for target in hpa.targets:
        measured = [each for each in workload.containers if target.container in ("", each.name)]
        patched = {each.name for each in measured if each.is_in_template}
        before = sum(each.requests.get(target.resource, 0) for each in measured)
        sizes = (each.cpu if target.resource == CPU else each.memory for each in sizings if each.container in patched)
        after = before + sum(each.suggested - each.requests for each in sizes)
        if before and after != before and target.resource in RESOURCES:
            effect = HpaEffect(
                namespace=workload.ref.namespace,
                name=hpa.name,
                workload=workload.ref.argument,
                resource=target.resource,
                target_percent=target.percent,
                scales_at=before * target.percent // 100,
                would_scale_at=after * target.percent // 100,
                suggested_target_percent=max(1, round(target.percent * before / after)),
            )
            yield target.position, effect


def _change(container: ContainerSizing, resource: str) -> int:
    sizing = container.cpu if resource == CPU else container.memory
    return (sizing.suggested - sizing.requests) * container.replicas


def _saving(container: ContainerSizing) -> float:
    return -(_change(container, CPU) * BYTES_A_MILLICORE + _change(container, MEMORY))


def _patch_caveats(patched: Sequence[WorkloadSample], by_hand: Sequence[str]) -> Iterator[str]:
    if any(each.hpas is None and each.ref.kind in ("Deployment", "StatefulSet") for each in patched):
        yield "HPAs may be missing from the snapshots. A new request changes when an HPA scales on utilization."
    if by_hand:
        yield f"Set the new targets of these HPAs by hand, since they get no patch: {listing(by_hand, len(by_hand))}."
    if any(not each.has_template and len(each.containers) > 1 for each in patched):
        yield "Some workloads were not collected, only their pods: take any injected container out of their patches."


def _caveats(
    containers: Sequence[ContainerSizing], unmeasured: int, left_out: set[Ref], is_partial: bool
) -> Iterator[str]:
    single = sum(each.samples == 1 for each in containers)
    if single == len(containers):
        yield ONE_SAMPLE
    elif single:
        yield f"Measured only once: {counted(single, 'container')}. {ONE_SAMPLE}"
    if unmeasured:
        yield f"Left out for lack of metrics: {counted(unmeasured, 'container')}."
    if left_out:
        names = listing(map(str, sorted(left_out)))
        yield f"Left out, since their requests are masked or set for the whole pod: {names}."
    if is_partial:
        yield "Not every pod was collected, so a replica that uses more may be missing."
