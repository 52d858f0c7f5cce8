"""The messages that bear on a symptom: in a status, in events and in a log."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.diagnosis.case import Case, from_event
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.logs.lines import complaints, last_words
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.health.health import symptoms_of
from analyzer.health.starting import SANDBOX_EVENTS, VOLUME_EVENTS, is_being_set_up
from analyzer.health.symptoms import Failure
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.masking.text import quoted
from analyzer.model.event import Event
from analyzer.model.incident import Evidence
from analyzer.model.object_events import age, events_of
from analyzer.model.pod import Pod, container_called
from analyzer.model.record import Record
from analyzer.model.resources import MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.packs.format import Place
from analyzer.relations.edges import controllers_of, image_name

_MOST_EVENTS = 3
_NOT_STARTED = ("StartError", "ContainerCannotRun")
_PLACES: dict[Failure, Place] = {
    Failure.WITHOUT_PODS: "create",
    Failure.NODE_NOT_READY: "node",
    **dict.fromkeys((Failure.EVICTED, Failure.REJECTED, Failure.POD_FAILED), "kubelet"),
    **dict.fromkeys((Failure.OBJECT_NOT_READY, Failure.CLAIM_NOT_BOUND, Failure.CRONJOB_NOT_RUNNING), "status"),
    **dict.fromkeys((Failure.API_UNAVAILABLE, Failure.HPA_NOT_SCALING, Failure.LOAD_BALANCER_PENDING), "status"),
}


class Message(NamedTuple):
    place: Place
    text: str
    evidence: Sequence[Evidence]


def messages(case: Case) -> Iterator[Message]:
    """Yields the most telling first."""
    symptom, pod, container = case.symptom, case.pod, case.container
    if symptom.words and symptom.failure in _PLACES:
        evidence = Evidence("status", f"{symptom.ref.name}: {quoted(symptom.words)}", symptom.since)
        yield Message(_PLACES[symptom.failure], symptom.words, [evidence])
    if isinstance(symptom.subject, Record) and symptom.failure is Failure.OBJECT_NOT_READY:
        yield from _of_controller(case, symptom.subject)
    if pod is None:
        return
    status = pod.status_of(symptom.container)
    waiting = status.state.waiting if status else None
    if waiting and symptom.failure is Failure.IMAGE_PULL:
        yield from _of_pull(case, pod, f"{waiting.reason}: {waiting.message}".removesuffix(": "))
    elif waiting and symptom.failure is Failure.CANNOT_START:
        yield Message(
            "start",
            f"{waiting.reason}: {waiting.message}",
            [Evidence("status", quoted(waiting.message or waiting.reason))],
        )
    elif container and container.end and container.end.reason in _NOT_STARTED:
        words = Evidence("status", quoted(container.end_message or str(container.end)))
        yield Message("start", f"StartError: {container.end_message}", [words, container.restart_evidence])
    elif container:
        yield from _of_program(case, container)
    elif symptom.failure is Failure.POD_STUCK_TERMINATING:
        yield from (
            Message("sandbox", each.message, [from_event(each)])
            for each in events_of(case.snapshot, pod, "FailedKillPod")
        )
    elif symptom.failure is Failure.POD_NOT_READY:
        for event in setup_events(case.snapshot, pod):
            yield Message("sandbox" if event.reason in SANDBOX_EVENTS else "mount", event.message, [from_event(event)])


def _of_program(case: Case, container: FailingContainer) -> Iterator[Message]:
    ending = [container.restart_evidence] if container.has_ended else []
    errors = complaints(container.lines, with_warnings=not container.has_exited)
    lines = [*container.telling[:1], *errors, *last_words(container.lines)] if container.has_exited else errors
    for line in dict.fromkeys(lines):
        yield Message("log", line, [*container.log_evidence, container.quote(line), *ending])
    for event in events_of(case.snapshot, container.pod, "Unhealthy")[:2]:
        yield Message("probe", event.message, [from_event(event), *container.log_evidence[:1], *ending])
    # An operator may know why its pod fails.
    for of_owner in symptoms_of(case.context, case.owner, Failure.OBJECT_NOT_READY):
        yield Message("status", of_owner.message, [Evidence("status", of_owner.message), *container.log_evidence])


def _of_controller(case: Case, record: Record) -> Iterator[Message]:
    """A status often says only that something failed, and an event or the controller's log says what."""
    warnings = {each.message: each for each in reversed(events_of(case.snapshot, record)) if each.type == "Warning"}
    for event in sorted(warnings.values(), key=lambda each: age(case.snapshot, each))[:_MOST_EVENTS]:
        yield Message("status", event.message, [from_event(event)])
    said = complaints_of(case.context, controllers_of(case.context, record))
    about = [each for each in said if record.name in each.line]
    about += complaints_of(case.context, case.snapshot.pods_by_workload.get(record.ref, ()))
    yield from (Message("status", each.line, [each.evidence]) for each in about[:2])


def setup_events(snapshot: Snapshot, pod: Pod) -> list[Event]:
    """Returns those that still hold the pod up. The kubelet mounts the volumes, makes the sandbox, and then pulls."""
    if not is_being_set_up(pod):
        return _since_last_run(snapshot, pod, events_of(snapshot, pod, *SANDBOX_EVENTS))
    steps = (("Pulling", "Pulled"), SANDBOX_EVENTS, VOLUME_EVENTS)
    by_step = filter(None, (events_of(snapshot, pod, *reasons) for reasons in steps))
    latest = min(by_step, key=lambda events: age(snapshot, events[0]), default=[])
    return [event for event in latest if event.reason not in ("Pulling", "Pulled")]


def _since_last_run(snapshot: Snapshot, pod: Pod, events: Sequence[Event]) -> list[Event]:
    """A pod that has run needs a new sandbox if its node restarts."""
    if not events or any(each.state.running for each in pod.all_statuses):
        return []
    ends = (snapshot.seconds_since(each.last_end.finished_at) for each in pod.all_statuses if each.last_end)
    idle = min((seconds for seconds in ends if seconds is not None), default=0)
    return [each for each in events if age(snapshot, each) < idle]


def _of_pull(case: Case, pod: Pod, waiting: str) -> Iterator[Message]:
    """In back-off, an older kubelet keeps the error only in its event."""
    image = facts(case)["image"]
    events = [
        each
        for each in events_of(case.snapshot, pod, "Failed")
        if "pull" in each.message.lower() and image in each.message
    ]
    lacking = events_of(case.snapshot, pod, "FailedToRetrieveImagePullSecret")[:1]
    said = [(each.message, from_event(each)) for each in events[:3]] + [(waiting, Evidence("status", quoted(waiting)))]
    for text, evidence in said + [(each.message, from_event(each)) for each in lacking]:
        # A name such as `x509-exporter` must not pass for the error's own words. URLs repeat it, escaped or not.
        bare = re.sub(rf"(?:/|%2F){re.escape(image_name(image))}(?=[/%: ])", "", text.replace(image, ""))
        yield Message("pull", bare, [evidence, *map(from_event, lacking)])


def facts(case: Case) -> dict[str, str]:
    """Returns what a signature's texts may name besides its groups."""
    if case.pod is None:
        return {"namespace": case.owner.namespace}
    pod, spec = case.pod, spec_of(case.snapshot, case.pod)
    container = spec.container(case.symptom.container)
    image = container.image if container else ""
    host, slash, _ = image.partition("/")
    return {
        "namespace": pod.namespace,
        "node": pod.node_name,
        "container": container_called(container.name) if container else "its container",
        "image": image,
        "registry": host if slash and re.search("[.:]|^localhost$", host) else "docker.io",
        "pull_secrets": listing(str(each["name"]) for each in spec.fields["imagePullSecrets"].items)
        or ("unknown" if pod.pasted else "none"),
        "memory_limit": listing(str(each.limits[MEMORY]) for each in pod.resources.running if MEMORY in each.limits),
    }
