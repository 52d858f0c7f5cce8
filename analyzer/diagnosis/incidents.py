"""Gather the symptoms that have one cause into an incident, and order the incidents by harm."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from shlex import quote

from msgspec import structs

from analyzer.context import Context
from analyzer.diagnosis.bundle_evidence import alert_evidence, node_log_evidence
from analyzer.diagnosis.changes import rollout_evidence
from analyzer.diagnosis.engine import Engine, Trace
from analyzer.diagnosis.harm import autoscalers, harm_of
from analyzer.diagnosis.proposals import UNEXPLAINED, Candidate, Detail, Grounds, rank
from analyzer.health.symptoms import Failure, Symptom, SymptomKey
from analyzer.model.base import Object, Pasted, Ref
from analyzer.model.commands import runnable
from analyzer.model.incident import Cause, Effect, Incident
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, likewise
from analyzer.relations.owners import owner_advice
from analyzer.relations.services import selected_pods, services_of

_POD_STATES = {
    Failure.UNSCHEDULABLE: "pending",
    Failure.NOT_SCHEDULED: "pending",
    Failure.CANNOT_START: "unable to start",
    Failure.ON_LOST_NODE: "on a node that is not ready",
}
_OF_REPLICAS = (Failure.UNAVAILABLE, Failure.WITHOUT_PODS)
_FOLDED = (UNEXPLAINED, "readiness-probe-failing")
_MOST_LINK_EVIDENCE = 2


class _Draft:
    """The symptoms that lead to one cause, those nearest to it first."""

    def __init__(self, snapshot: Snapshot, traced: Sequence[tuple[Symptom, Trace]]) -> None:
        self.traced = sorted(traced, key=lambda pair: pair[1].depth)
        self.by_owner: dict[Ref, list[Symptom]] = defaultdict(list)
        for symptom, _ in self.traced:
            self.by_owner[symptom.owner(snapshot)].append(symptom)
        self.trace = min((trace for _, trace in traced), key=lambda trace: _precedence(snapshot, trace))
        self.cause = self.trace.cause


def _precedence(snapshot: Snapshot, trace: Trace) -> tuple[object, ...]:
    """Of the causes that are one incident, the best founded stands for all; else the first to fail."""
    cause, seconds = trace.cause, snapshot.seconds_since(trace.root.since) or 0
    return cause.code == UNEXPLAINED, rank(cause), -len(cause.evidence), -seconds


def diagnose(context: Context, symptoms: Sequence[Symptom]) -> list[tuple[Incident, Sequence[Symptom]]]:
    """Returns each incident with its symptoms, the most harmful first."""
    snapshot, engine = context.snapshot, Engine(context, symptoms)
    groups: dict[Hashable, list[tuple[Symptom, Trace]]] = defaultdict(list)
    left, seen = list(reversed(symptoms)), set[SymptomKey]()
    while left:
        if (symptom := left.pop()).key not in seen:
            seen.add(symptom.key)
            trace = engine.trace(symptom)
            groups[trace.cause.code, trace.cause.group or trace.cause.subject].append((symptom, trace))
            left += [trace.link.symptom] if trace.link else []
    _fold_lesser(snapshot, groups)
    ranked = []
    for draft in (_Draft(snapshot, traced) for traced in groups.values()):
        cause = draft.cause
        harm = min(harm_of(snapshot, cause, owner, own) for owner, own in draft.by_owner.items())
        incident = _incident(context, draft, harm.text)
        order = harm.level, cause.code == UNEXPLAINED, -len(incident.effects), harm.surplus, rank(cause), cause.code
        ranked.append((order, incident, [symptom for symptom, _ in draft.traced]))
    return [(incident, found) for _, incident, found in sorted(ranked, key=lambda each: each[0])]


def _fold_lesser(snapshot: Snapshot, groups: dict[Hashable, list[tuple[Symptom, Trace]]]) -> None:
    """An object that fails for a known cause has no second incident that names none, or only where it showed.

    Another revision of a workload may well have a fault of its own.
    """
    best: dict[Hashable, tuple[tuple[bool, Detail], Hashable]] = {}
    for key, traced in groups.items():
        for symptom, trace in traced:
            for part in _parts(snapshot, symptom, trace.cause):
                if part not in best or _vagueness(trace.cause) < best[part][0]:
                    best[part] = _vagueness(trace.cause), key
    for key, ((_, trace), *_) in list(groups.items()):
        cause = trace.cause
        _, owner, revision = _parts(snapshot, trace.root, cause)
        is_by_revision = trace.root.container or (isinstance(trace.root.subject, Record) and best[owner][1] == key)
        vagueness, other = best[revision if is_by_revision else owner]
        is_lesser = cause.code in _FOLDED and vagueness < _vagueness(cause)
        if is_lesser and not trace.tied and other in groups:
            groups[other] += groups.pop(key)


def _parts(snapshot: Snapshot, symptom: Symptom, cause: Candidate) -> tuple[Hashable, ...]:
    """Returns the object at fault, the one that fails, and that one's revision, or its like, as backups are."""
    pod, owner = symptom.subject, symptom.owner(snapshot)
    if isinstance(pod, Record):
        return cause.subject, owner, (pod.kind, pod.namespace, symptom.message.partition(": ")[0])
    return cause.subject, owner, (owner, pod.owner) if isinstance(pod, Pod) else owner


def _vagueness(cause: Candidate) -> tuple[bool, Detail]:
    return cause.code == UNEXPLAINED, cause.detail


def _incident(context: Context, draft: _Draft, summary: str) -> Incident:
    snapshot, cause = context.snapshot, draft.cause
    evidence = list(cause.evidence)
    if cause.pod and snapshot.workload_of(cause.pod) == cause.subject:
        evidence += rollout_evidence(snapshot, cause.pod)
    of_links = dict.fromkeys(trace.link.evidence for _, trace in draft.traced if trace.link and trace.link.evidence)
    evidence = list(dict.fromkeys([*evidence, *list(of_links)[:_MOST_LINK_EVIDENCE]]))
    began = [each.time for each in evidence if each.time and each.source != "change"]
    symptoms = [symptom for symptom, _ in draft.traced]
    evidence += node_log_evidence(context, symptoms)
    evidence += alert_evidence(snapshot, [cause.subject, *draft.by_owner, *(each.ref for each in symptoms)])
    timed = sorted((each for each in evidence if each.time), key=lambda each: each.time or 0)
    others = len({trace.cause.subject for _, trace in draft.traced if trace.cause.code == cause.code}) - 1
    root = draft.trace.root.subject
    if isinstance(root, Object) and root.pasted is Pasted.FRAGMENT:
        cause = structs.replace(cause, grounds=Grounds.INFERRED)
    return Incident(
        summary=summary,
        cause=_cause(cause, likewise(others)),
        candidates=[_cause(each) for each in draft.trace.tied],
        evidence=timed + [each for each in evidence if not each.time],
        effects=_effects(snapshot, draft),
        since=min(began, default=draft.trace.root.since),
        advice=(cause.advice or context.packs.causes[cause.code].advice) + owner_advice(snapshot, cause.subject),
        command=runnable(_command(snapshot, cause), snapshot.inputs),
    )


def _cause(candidate: Candidate, remark: str = "") -> Cause:
    kind, namespace, name = candidate.subject
    return Cause(
        code=candidate.code,
        kind=kind,
        namespace=namespace or None,
        name=name,
        message=candidate.message + remark,
        confidence="certain" if candidate.is_certain else "likely",
    )


def _effects(snapshot: Snapshot, draft: _Draft) -> list[Effect]:
    """An object follows from the one that its symptom nearest to the cause is linked to."""
    effects: list[Effect] = []
    places: dict[Ref | None, int | None] = {draft.cause.subject: None}

    def add(ref: Ref, message: str, after: Ref | None) -> None:
        if ref not in places:
            kind, namespace, name = ref
            effects.append(
                Effect(kind=kind, namespace=namespace or None, name=name, message=message, follows=places.get(after))
            )
            places[ref] = len(effects) - 1

    for symptom, trace in draft.traced:
        if (owner := symptom.owner(snapshot)) not in places:
            add(owner, _state(owner, draft.by_owner[owner]), trace.link.symptom.owner(snapshot) if trace.link else None)
    for owner, own in draft.by_owner.items():
        for service in _services_that_flap(snapshot, owner, own):
            add(service, "is left without a working pod", owner)
        if (hpa := autoscalers(snapshot).get(owner)) and any(each.failure in _OF_REPLICAS for each in own):
            add(hpa.ref, f"asks for {counted(hpa.desired_replicas or 0, 'replica')}, and does not get them", owner)
    return effects


def _services_that_flap(snapshot: Snapshot, owner: Ref, symptoms: Sequence[Symptom]) -> list[Ref]:
    """A pod that keeps being killed, or whose node is lost, may look ready at the moment of the snapshot."""
    failing = {each.ref for each in symptoms}
    pods = [pod for pod in snapshot.pods_by_workload.get(owner, ()) if pod.live]
    is_replaced = len(pods) == 1 and any(each.failure is Failure.EVICTED for each in symptoms)
    if not pods or pods[0].pasted or not (is_replaced or all(pod.ref in failing for pod in pods)):
        return []
    return [
        each.record.ref
        for each in services_of(snapshot, pods[0])
        if len(selected_pods(snapshot, each)) == len(pods) and not each.publishes_unready
    ]


def _state(owner: Ref, symptoms: Sequence[Symptom]) -> str:
    own = sorted((each for each in symptoms if each.ref == owner), key=lambda each: each.failure not in _OF_REPLICAS)
    seen = {(each.ref, each.failure) for each in symptoms if each.ref != owner}
    # That a pod on a lost node does not terminate is no second fact.
    seen -= {(ref, Failure.POD_STUCK_TERMINATING) for ref, failure in seen if failure is Failure.ON_LOST_NODE}
    pods = Counter(failure for _, failure in seen)
    states = [
        f"{counted(count, 'pod')} {_POD_STATES.get(failure, failure.removeprefix('pod-').replace('-', ' '))}"
        for failure, count in sorted(pods.items())
    ]
    return "; ".join([each.message for each in own[:1]] + states)


def _command(snapshot: Snapshot, cause: Candidate) -> str:
    ref = cause.pod.ref if cause.pod and snapshot.workload_of(cause.pod) == cause.subject else cause.subject
    if not snapshot.find_any(ref):
        return "kubesnap timeline"
    target = f"{quote(ref.noun)} {quote(ref.name)}" + (f" -n {quote(ref.namespace)}" if ref.namespace else "")
    return f"kubesnap describe {target}" if ref.kind in ("Pod", "Node") else f"kubesnap get {target} -o yaml"
