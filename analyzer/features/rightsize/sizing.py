"""Suggest the requests of one workload's containers."""

from fractions import Fraction

from analyzer.features.rightsize import guards
from analyzer.features.rightsize.autoscalers import VpaControl
from analyzer.features.rightsize.evidence import ContainerEvidence, Evidence
from analyzer.features.rightsize.patches import PATCHABLE
from analyzer.features.rightsize.proposal import Proposal, rounded_up, starting_request
from analyzer.features.rightsize.readings import RESOURCES
from analyzer.features.rightsize.results import ContainerSizing, Sizing
from analyzer.features.rightsize.runaways import runaway
from analyzer.features.rightsize.samples import ContainerSample, WorkloadSample
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import amount_of

_LEAST = {CPU: 10, MEMORY: 16 * 2**20}
_WORTH_LOWERING = Fraction(9, 10)
"""A request is left alone unless it would fall to this share of itself."""


def propose(
    workload: WorkloadSample, evidence: Evidence, headroom: Fraction, capacity: guards.Capacity
) -> dict[str, Proposal]:
    """There is one proposal for each resource. `headroom` is the factor by which a request exceeds the peak."""
    proposals = {resource: _from_usage(resource, workload, evidence, headroom) for resource in RESOURCES}
    for proposal in proposals.values():
        guards.keep_what_hpas_cannot_follow(proposal, workload)
        guards.allow_for_unseen_hpas(proposal, workload, evidence)
        guards.stay_within_limits(proposal, workload)
        guards.stay_below_maxima(proposal, workload)
        capacity.guard(proposal, workload)
        # The floors come last, since they count on the raised requests that are left.
        guards.stay_above_minima(proposal, workload)
        guards.stay_above_init_containers(proposal, workload)
        guards.leave_room_for_hpas(proposal, workload, headroom)
        _drop_small_savings(proposal)
        guards.keep_what_hpas_would_round(proposal, workload)
    guards.keep_qos_class(list(proposals.values()), workload)
    for proposal in proposals.values():
        capacity.take(proposal, workload)
    return proposals


def _from_usage(resource: str, workload: WorkloadSample, evidence: Evidence, headroom: Fraction) -> Proposal:
    proposal, of_workload = Proposal(resource, workload.containers), _workload_obstacle(workload, evidence)
    for container in workload.containers:
        name, seen = container.name, evidence.containers[container.name]
        obstacle = _container_obstacle(resource, container, workload, seen)
        proposal.notes[name] += filter(None, (of_workload, obstacle))
        if of_workload or obstacle:
            continue
        if seen.is_enough:
            proposal.suggested[name] = _wanted(resource, proposal.current[name], seen, headroom)
        elif note := _init_container_note(proposal, workload):
            proposal.notes[name].append(note)
    _drop_small_savings(proposal)
    return proposal


def _wanted(resource: str, request: int, seen: ContainerEvidence, headroom: Fraction) -> int:
    """Only a steady pod's usage raises a request, and no request falls below what any pod has used."""
    need = max(sample.highest[resource] for sample in seen.samples)
    if need > request:
        return max(_LEAST[resource], rounded_up(resource, need * headroom))
    if resource == MEMORY and seen.was_oom_killed:
        return request
    return min(request, max(_LEAST[resource], rounded_up(resource, seen.peak[resource] * headroom)))


def _drop_small_savings(proposal: Proposal) -> None:
    for name in proposal.lowered:
        if proposal.suggested[name] > proposal.current[name] * _WORTH_LOWERING:
            proposal.suggested[name] = proposal.current[name]


def _workload_obstacle(workload: WorkloadSample, evidence: Evidence) -> str | None:
    """The answer says why none of its requests may change."""
    if evidence.keeps_crashing:
        return "its pods crash or are evicted, so their usage does not show what they need"
    if workload.ref.kind not in PATCHABLE:
        return f"a {workload.ref.kind} gets no patch"
    if not workload.has_template:
        return f"its {workload.ref.kind} was not collected, so its template is unknown"
    if workload.owner:
        return f"{workload.owner} owns it, and would undo a patch"
    if workload.limit_ranges and workload.limit_ranges.obstacle:
        return workload.limit_ranges.obstacle
    return _qos_obstacle(workload)


def _qos_obstacle(workload: WorkloadSample) -> str | None:
    sizes = [(container.requests, container.limits) for container in workload.containers]
    sizes += [(init.requests, init.limits) for init in workload.init_containers]
    pairs = [(requests.get(name, 0), limits.get(name, 0)) for requests, limits in sizes for name in RESOURCES]
    if not any(request or limit for request, limit in pairs):
        return "it is BestEffort, and a request would change its QoS class"
    if all(0 < request == limit for request, limit in pairs):
        return "it is Guaranteed, so its limits would have to move too, and samples cannot show that they may"
    return None


def _container_obstacle(
    resource: str, container: ContainerSample, workload: WorkloadSample, seen: ContainerEvidence
) -> str | None:
    """The answer says why this one request may not change."""
    request = container.requests.get(resource, 0)
    controlled = [name for name in RESOURCES if VpaControl(container.name, name) in (workload.vpa or ())]
    if resource in controlled:
        return f"a VPA sets its requests of {' and '.join(controlled)}"
    if workload.has_template and not container.is_in_template:
        return "it is injected, so it gets no patch"
    if container.live_requests.get(resource, 0) != request:
        live = amount_of(resource, container.live_requests.get(resource, 0))
        return f"its newest pod requests {live}, unlike its template: a VPA, a resize or a rollout is at work"
    if found := runaway(resource, seen.samples, request):
        return f"{found}, so the request is not sized to that"
    return None


def _init_container_note(proposal: Proposal, workload: WorkloadSample) -> str | None:
    """More samples would not help where an init container decides."""
    for init in workload.init_containers:
        floor = starting_request(init, proposal.resource, proposal.current)
        if init.requests.get(proposal.resource) and floor >= sum(proposal.current.values()):
            return guards.init_container_note(init, proposal.resource, floor)
    return None


def container_sizing(
    workload: WorkloadSample, name: str, evidence: Evidence, proposals: dict[str, Proposal]
) -> ContainerSizing:
    seen = evidence.containers[name]
    samples = seen.samples
    sizes = {
        resource: Sizing(
            requests=proposal.current[name],
            peak=seen.peak.get(resource),
            suggested=proposal.suggested[name],
            runaway=runaway(resource, samples, proposal.current[name]) is not None,
        )
        for resource, proposal in proposals.items()
    }
    notes = [note for proposal in proposals.values() for note in proposal.notes[name]]
    if seen.was_oom_killed:
        notes.append("it was OOM-killed, so its memory is not lowered")
    return ContainerSizing(
        namespace=workload.ref.namespace,
        workload=workload.ref.argument,
        container=name,
        replicas=workload.replicas,
        samples=len(samples),
        readings=sum(sample.readings for sample in samples),
        first_sample=samples[0].time if samples else None,
        last_sample=samples[-1].time if samples else None,
        enough_samples=seen.is_enough,
        cpu=sizes[CPU],
        memory=sizes[MEMORY],
        uses_more_than_requested=any(size.is_exceeded for size in sizes.values()),
        oom_killed=seen.was_oom_killed,
        crashes=evidence.keeps_crashing,
        notes=list(dict.fromkeys(notes)),
    )
