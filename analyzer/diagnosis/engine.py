"""Ask every explanation about each symptom, choose among the proposals, and follow the links to a cause."""

import pkgutil
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from graphlib import CycleError, TopologicalSorter
from heapq import nsmallest
from importlib import import_module
from itertools import pairwise
from typing import NamedTuple

from analyzer.context import Context
from analyzer.diagnosis import explanations
from analyzer.diagnosis.case import Case, Explanation, from_event
from analyzer.diagnosis.proposals import UNEXPLAINED, Because, Candidate, Detail, Grounds, rank
from analyzer.health.symptoms import Failure, Symptom, SymptomKey
from analyzer.kubernetes.scheduling.verdict import shape
from analyzer.model.base import Object
from analyzer.model.incident import Evidence
from analyzer.model.object_events import events_of
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.store.logs import logs_of

_MOST_ASKED = 3
"""Of replicas that fail alike, so many stand for all."""
_RESTART_SECONDS = 600
"""The longest back-off and a short run. A crashing pod may be ready for a moment at each restart."""


class Trace(NamedTuple):
    """Where a symptom leads."""

    cause: Candidate
    tied: Sequence[Candidate]
    """The candidates between which nothing decides. The cause is then `unexplained`."""
    root: Symptom
    link: Because | None = None
    """The next step, unless the symptom is the root."""
    depth: int = 0


@cache
def _explanations() -> Sequence[Explanation]:
    names = [module.name for module in pkgutil.iter_modules(explanations.__path__, f"{explanations.__name__}.")]
    return [each for name in names for each in vars(import_module(name)).values() if isinstance(each, Explanation)]


class Engine:
    def __init__(self, context: Context, symptoms: Iterable[Symptom]) -> None:
        self._context = context
        self._keys: dict[SymptomKey, Hashable] = {}
        self._alike: dict[Hashable, list[Symptom]] = defaultdict(list)
        self._candidates: dict[Hashable, list[Candidate]] = {}
        self._links: dict[Hashable, dict[Hashable, Because]] = {}
        self._traces: dict[Hashable, Trace] = {}
        left = [self._key(symptom) for symptom in symptoms]
        while left:
            if (key := left.pop()) not in self._links:
                self._ask(key)
                left += self._links[key]
        for key in self._causes_first():
            self._traces[key] = self._choose(key)

    def trace(self, symptom: Symptom) -> Trace:
        return self._traces[self._key(symptom)]

    def _key(self, symptom: Symptom) -> Hashable:
        if symptom.key not in self._keys:
            self._keys[symptom.key] = _likeness(symptom)
            self._alike[self._keys[symptom.key]].append(symptom)
        return self._keys[symptom.key]

    def _ask(self, key: Hashable) -> None:
        snapshot = self._context.snapshot
        asked = nsmallest(_MOST_ASKED, self._alike[key], key=lambda symptom: _lacks_evidence(snapshot, symptom))
        cases = [Case(self._context, symptom) for symptom in asked]
        proposals = sorted((each for case in cases for one in _explanations() for each in one.propose(case)), key=rank)
        candidates = (each for each in proposals if isinstance(each, Candidate))
        self._candidates[key] = sorted(candidates, key=lambda each: (rank(each), -len(each.evidence)))
        self._links[key] = {}
        for link in (each for each in proposals if isinstance(each, Because)):
            could_win = not self._candidates[key] or rank(link) < rank(self._candidates[key][0])
            if could_win and self._key(link.symptom) != key:
                self._links[key].setdefault(self._key(link.symptom), link)

    def _causes_first(self) -> Sequence[Hashable]:
        """Where objects wait for each other, the weakest link goes; of equal ones, that from the first to fail."""
        while True:
            try:
                return list(TopologicalSorter(self._links).static_order())
            except CycleError as error:
                target, key = max(pairwise(error.args[1]), key=lambda pair: self._weakness(*pair))
                del self._links[key][target]

    def _weakness(self, target: Hashable, key: Hashable) -> tuple[Grounds, bool, int, float]:
        link, symptom = self._links[key][target], self._alike[key][0]
        own = min((candidate.detail for candidate in self._candidates[key]), default=Detail.DEFAULT + 1)
        return link.grounds, not link.is_structural, -own, self._context.snapshot.seconds_since(symptom.since) or 0

    def _choose(self, key: Hashable) -> Trace:
        symptom, candidates = self._alike[key][0], self._candidates[key]
        followed = []
        for target, link in self._links[key].items():
            trace = self._traces[target]
            is_too_late = link.grounds is Grounds.INFERRED and _is_older(symptom, trace.root)
            adds_nothing = candidates and link.is_structural and trace.cause.code == UNEXPLAINED
            if not is_too_late and not adds_nothing:
                followed.append((link, trace))
        if followed:
            link, trace = min(followed, key=lambda pair: self._preference(*pair))
            return trace._replace(link=link, depth=trace.depth + 1)
        best: dict[Hashable, Candidate] = {}
        for candidate in candidates:
            if rank(candidate) == rank(candidates[0]):
                best.setdefault((candidate.code, candidate.group or candidate.subject), candidate)
        if len(best) == 1:
            return Trace(candidates[0], (), symptom)
        tied = sorted(best.values(), key=lambda each: (each.code, each.subject))
        return Trace(_unexplained(Case(self._context, symptom), tied), tied, symptom)

    def _preference(self, link: Because, trace: Trace) -> tuple[object, ...]:
        """Of several links, the one to the best cause; else the one that shows most of the way."""
        cause, seconds = trace.cause, self._context.snapshot.seconds_since(trace.root.since) or 0
        return cause.code == UNEXPLAINED, rank(link), rank(cause), -trace.depth, -seconds, cause.code


def _likeness(symptom: Symptom) -> Hashable:
    """Returns a key that is equal for replicas that fail alike, so that a thousand cost no more than three."""
    pod = symptom.subject
    if not isinstance(pod, Pod) or pod.owner is None or pod.is_static:
        return symptom.key
    if not pod.node_name:
        return pod.owner, symptom.failure, shape(pod)
    status = pod.status_of(symptom.container)
    end = status.last_end if status else None
    is_of_program = status is not None and (end.reason in ("Error", "Completed") if end else bool(status.state.running))
    place = "" if is_of_program and not pod.tied_to_node else pod.node_name
    revision = pod.namespace, pod.owner, pod.labels.get("controller-revision-hash"), pod.constraints.claims
    return revision, symptom.failure, symptom.container, end and end.exit_code, pod.reason, place


def _lacks_evidence(snapshot: Snapshot, symptom: Symptom) -> tuple[bool, bool, float]:
    ref = symptom.ref
    has_log = bool(symptom.container) and bool(logs_of(snapshot, ref.namespace, ref.name))
    return not has_log, ref not in snapshot.events_by_subject, -(snapshot.seconds_since(symptom.since) or 0)


def _is_older(effect: Symptom, cause: Symptom) -> bool:
    """Whether the effect began while the cause was still well. A younger pod may have replaced one that failed too."""
    if effect.since is None or cause.since is None:
        return False
    margin = 0
    if isinstance(pod := cause.subject, Pod):
        if pod.created is None or pod.created > effect.since:
            return False
        margin = _RESTART_SECONDS * (1 + max((status.restarts for status in pod.all_statuses), default=0))
    return (cause.since - effect.since).total_seconds() > margin


def _unexplained(case: Case, tied: Sequence[Candidate]) -> Candidate:
    subject = case.symptom.subject
    events = events_of(case.snapshot, subject) if isinstance(subject, Object) else []
    events = [event for event in events if event.type == "Warning" or event.reason == "Pulling"]
    evidence = [Evidence("status", case.symptom.message), *map(from_event, events[:2])]
    evidence += case.container.log_evidence if case.container else []
    evidence += [each for candidate in tied for each in candidate.evidence]
    message = "is failing, for one of several reasons" if tied else "is failing, and the snapshot does not show why"
    advice = "Collect its events and its controller's log, and look again." if isinstance(subject, Record) else ""
    if case.container and case.container.calls_the_unseen:
        message = "cannot reach a server, and the pasted text does not show why"
        advice = "Ask for a bundle (kubesnap collect), which has that server and the policies on the way."
    if case.symptom.failure is Failure.IMAGE_PULL and not tied:
        message = "cannot pull its image, and the snapshot does not show why"
        advice = "Collect the pod's events (kubectl describe pod): they have the registry's answer."
    return case.blame(UNEXPLAINED, message, *evidence, detail=Detail.DEFAULT, grounds=Grounds.INFERRED, advice=advice)
