"""A symptom that is to be explained, and the way to declare an explanation."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypedDict, Unpack

from analyzer.context import Context
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.proposals import Because, Candidate, Detail, Grounds, Proposals
from analyzer.health.health import symptoms_of
from analyzer.health.symptoms import Failure, Symptom
from analyzer.masking.text import quoted
from analyzer.model.base import Condition, Object, Ref, find_condition
from analyzer.model.event import Event
from analyzer.model.incident import Evidence
from analyzer.model.node import Lease, Node
from analyzer.model.object_events import events_of
from analyzer.model.pod import Pod

_Explain = Callable[["Case", Any], Proposals]


class _Options(TypedDict, total=False):
    subject: Ref
    detail: Detail
    grounds: Grounds
    advice: str
    group: Hashable
    pod: Pod | None


class Case:
    def __init__(self, context: Context, symptom: Symptom) -> None:
        self.context = context
        self.snapshot = context.snapshot
        self.symptom = symptom
        self.pod = symptom.subject if isinstance(symptom.subject, Pod) else None
        self.owner = symptom.owner(context.snapshot)

    @cached_property
    def container(self) -> FailingContainer | None:
        """The container that the symptom is about, if it has run."""
        if self.pod is None or self.symptom.failure in (Failure.IMAGE_PULL, Failure.CANNOT_START):
            return None
        status = self.pod.status_of(self.symptom.container)
        return FailingContainer(self.context, self.pod, status) if status else None

    @property
    def recorded(self) -> Evidence:
        """The symptom itself, as evidence."""
        return Evidence("status", quoted(self.symptom.words or self.symptom.message), self.symptom.since)

    def blame(self, code: str, message: str, *evidence: Evidence, **options: Unpack[_Options]) -> Candidate:
        """Proposes a cause. Unless another subject is given, it lies with the failing object, or the pod's workload."""
        chosen: _Options = {"subject": self.owner, "pod": self.pod, **options}
        return Candidate(code=code, message=message, evidence=evidence, **chosen)

    def follow(self, ref: Ref, evidence: Evidence | None = None, grounds: Grounds = Grounds.RECORDED) -> list[Because]:
        """Proposes that the fault lies with another object. There is no link to one that does not fail."""
        return [Because(each, evidence, grounds) for each in present_symptoms(self.context, ref)]

    def events(self, obj: Object, *reasons: str) -> list[Evidence]:
        return [from_event(event) for event in events_of(self.snapshot, obj, *reasons)]


def present_symptoms(context: Context, ref: Ref) -> list[Symptom]:
    """Returns all but those that are history."""
    standing = (Failure.ON_LOST_NODE, Failure.NO_ENDPOINTS)
    return [each for each in symptoms_of(context, ref) if each.is_current or each.failure in standing]


def from_event(event: Event) -> Evidence:
    times = f" ({event.occurrences:,} times)" if event.occurrences > 1 else ""
    place = f"{event.subject.name}: " if event.subject.kind == "Node" else ""
    return Evidence("event", f"{place}{event.reason}: {quoted(event.message)}{times}", event.first_seen)


def lease_evidence(lease: Lease) -> Evidence:
    return Evidence("status", f"the lease was last renewed, by {lease.holder}", lease.renewed)


def node_evidence(node: Node, type_: str) -> Evidence:
    condition = find_condition(node.conditions, type_) or Condition(type_)
    text = f"{node.name}: {type_} is {condition.status}: {quoted(condition.message or condition.reason)}"
    return Evidence("status", text.removesuffix(": "), condition.last_transition_time)


class Explanation(NamedTuple):
    explain: _Explain
    failures: Sequence[Failure]
    of: type

    def propose(self, case: Case) -> Proposals:
        if not self.failures or case.symptom.failure in self.failures:
            subject = case.container if self.of is FailingContainer else case.symptom.subject
            if isinstance(subject, self.of):
                yield from self.explain(case, subject)


def explains(*failures: Failure, of: type = object) -> Callable[[_Explain], Explanation]:
    """Declares an explanation of these symptoms, or of all. It is asked only about a subject of the type `of`."""
    return lambda explain: Explanation(explain, failures, of)
