"""A container is killed for memory, or a node runs out of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from analyzer.context import Context
from analyzer.diagnosis.case import Case, explains, from_event, node_evidence
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.messages import messages
from analyzer.diagnosis.proposals import Candidate, Detail, Grounds, Proposals
from analyzer.health.health import all_symptoms, symptoms_of
from analyzer.health.memory import has_memory_limit, hogs_on, memory_hogs
from analyzer.health.pod_causes import memory_limit
from analyzer.health.symptoms import Failure
from analyzer.masking.text import quoted
from analyzer.model.base import Pasted
from analyzer.model.event import Event
from analyzer.model.incident import Evidence
from analyzer.model.node import Node
from analyzer.model.object_events import age, events_of
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.quantity import parse_quantity
from analyzer.model.resources import MEMORY
from analyzer.model.words import counted
from analyzer.relations.edges import image_name

_USING = re.compile(r"was using (\d{1,15}(?:[KMG]i)?)")
_VICTIM = re.compile(r"victim process: ([^,\s]+)")
_HEAP = re.compile(r"-Xmx\d+[kKmMgG]?|-XX:MaxRAMPercentage=[\d.]+|--max[-_]old[-_]space[-_]size=\d+")
_CLOSE_SECONDS = 900
_LEAST_MEMORY = 2**20


@explains(of=FailingContainer)
def killed_for_memory(case: Case, container: FailingContainer) -> Proposals:
    """The kernel reports a kill for the node's lack of memory in the same words as one at a limit."""
    pod, end, restarted = container.pod, container.end, container.status.restarts
    if not end or (end.reason != "OOMKilled" and "OOM-killed" not in container.end_message):
        return
    limit = memory_limit(pod, container.status.name)
    if (restarted < 3 or not limit) and (exhausted := _exhausted(case, pod.node_name)):
        yield exhausted
    elif pod.pasted is Pasted.FRAGMENT:
        message = f"runs out of memory, probably at its limit: {container.name} is killed"
        yield case.blame("memory-limit-too-low", message, container.restart_evidence, grounds=Grounds.INFERRED)
    elif limit:
        message = f"runs out of memory: {container.name} is killed at its limit of {limit}"
        heap = _heap_settings(container)
        advice = f"Keep the heap well below the limit of {limit}, or raise the limit." if heap else ""
        yield case.blame("memory-limit-too-low", message, *heap, container.restart_evidence, advice=advice)
    elif restarted > 1:  # one kill may hit a bystander
        message = (
            f"has no memory limit, and probably exhausts node {pod.node_name}: {container.name} keeps being killed"
        )
        yield case.blame("node-memory-exhausted", message, container.restart_evidence, grounds=Grounds.INFERRED)


def _heap_settings(container: FailingContainer) -> list[Evidence]:
    settings = [*container.spec.env.values(), *container.spec.words] if container.spec else []
    return [Evidence("spec", f"it is started with {each}") for each in _HEAP.findall(" ".join(settings))[:1]]


@explains(of=FailingContainer)
def killed_without_a_word(case: Case, container: FailingContainer) -> Proposals:
    """A runtime may miss that a kill was for memory, as when it hit a child process."""
    end, limit = container.end, memory_limit(container.pod, container.status.name)
    has_probe = container.spec is not None and bool(container.spec.probes.keys() - {"readiness"})
    if end and limit and end.exit_code == 137 and end.reason == "Error" and container.pod.live and not has_probe:
        message = f"probably runs out of memory: {container.name} is killed, and has a limit of {limit}"
        evidence = [*_heap_settings(container), container.restart_evidence]
        yield case.blame("memory-limit-too-low", message, *evidence, detail=Detail.DEFAULT, grounds=Grounds.INFERRED)


@explains(Failure.POD_NOT_READY, Failure.CANNOT_START, Failure.CRASH_LOOPING, of=Pod)
def limit_without_unit(case: Case, pod: Pod) -> Proposals:
    for container in pod.resources.running if pod.node_name else ():
        if (limit := container.limits.get(MEMORY)) and 0 < limit.value < _LEAST_MEMORY:
            message = f"has a memory limit of {limit}, which is {counted(limit.value, 'byte')}: too little to start"
            advice = f"Write the memory limit of container {container.name} with Mi. The suffix m means thousandths."
            evidence = [each for one in islice(messages(case), 1) for each in one.evidence]
            yield case.blame("memory-limit-too-low", message, *evidence, detail=Detail.UNDERLYING, advice=advice)


@explains(Failure.NODE_NOT_READY, Failure.NODE_PRESSURE, Failure.EVICTED)
def node_runs_out(case: Case, _: object) -> Proposals:
    if exhausted := _exhausted(case, case.pod.node_name if case.pod else case.owner.name):
        yield exhausted


def _exhausted(case: Case, name: str) -> Candidate | None:
    snapshot, node = case.snapshot, case.snapshot.index(Node).get(name)
    if node is None:
        return None
    lost = symptoms_of(case.context, node.ref, Failure.NODE_NOT_READY)
    lost_for = snapshot.seconds_since(lost[0].since) if lost else None
    events = [
        event
        for event in events_of(snapshot, node, "SystemOOM", "EvictionThresholdMet")
        if event.reason == "SystemOOM" or "memory" in event.message
        if lost_for is None or abs(age(snapshot, event) - lost_for) <= _CLOSE_SECONDS
    ]
    pressure = [each for each in node.conditions if each.type == "MemoryPressure" and each.holds]
    has_signs = events or pressure or (not lost and _evicted(case.context).get(name))
    culprit = _culprit(case.context, node, events) if has_signs else None
    if culprit is None:
        return None
    workload = snapshot.workload_of(culprit)
    evidence = [*map(from_event, events[:3]), *(node_evidence(node, each.type) for each in pressure)]
    evidence += [node_evidence(node, "Ready")] if lost else []
    if culprit.reason == "Evicted":
        evidence.append(Evidence("status", f"{culprit.name} was evicted: {quoted(culprit.message)}"))
    hogs = [hog for hog in memory_hogs(snapshot) if snapshot.workload_of(hog.pod) == workload]
    evidence += [Evidence("usage", f"Still ongoing: {hog.pod.name} {hog}") for hog in hogs[:1]]
    lack = "uses far more memory than it requests" if has_memory_limit(culprit) else "has no memory limit"
    message = f"{lack}, and probably exhausted node {name}"
    return case.blame(
        "node-memory-exhausted", message, *evidence, subject=workload, grounds=Grounds.INFERRED, pod=culprit
    )


def _culprit(context: Context, node: Node, events: Sequence[Event]) -> Pod | None:
    snapshot, room = context.snapshot, node.allocatable[MEMORY].value if MEMORY in node.allocatable else 0
    excesses = [(hog.used - hog.requested, hog.pod) for hog in hogs_on(snapshot, node)]
    for pod in _evicted(context).get(node.name, ()):
        used = sum(parse_quantity(each).value for each in _USING.findall(pod.message))
        requested = pod.demand.requested.get(MEMORY, 0)
        if used >= 2 * requested and used - requested >= room / 10:
            excesses.append((used - requested, pod))
    if excesses:
        return max(excesses, key=lambda each: each[0])[1]
    victims = {name for event in events for name in _VICTIM.findall(event.message)}
    named = {}
    for pod in snapshot.pods_by_node.get(node.name, ()):
        names = [name for each in pod.resources.running for name in (each.name, image_name(each.image))]
        # The kernel keeps 15 characters of a process's name.
        if not has_memory_limit(pod) and victims & {name[:15] for name in (*names, snapshot.workload_of(pod).name)}:
            named[snapshot.workload_of(pod)] = pod
    return next(iter(named.values())) if len(named) == 1 else None


@once
def _evicted(context: Context) -> Mapping[str, Sequence[Pod]]:
    """By node, the pods that were just evicted for lack of memory."""
    found = defaultdict(list)
    for symptom in all_symptoms(context, Failure.EVICTED):
        if symptom.is_current and "resource: memory" in symptom.words and isinstance(symptom.subject, Pod):
            found[symptom.subject.node_name].append(symptom.subject)
    return found
