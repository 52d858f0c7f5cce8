"""A pod has a node, but its containers cannot be created."""

import re
from typing import NamedTuple

from analyzer.analysis.health.events import age, events_of
from analyzer.analysis.health.pods import CONFIG_REASONS, IMAGE_REASONS, is_being_set_up
from analyzer.analysis.health.specs import spec_of
from analyzer.analysis.masking import quoted
from analyzer.diagnosis.cause import Answer, Because, Found, cause, from_event
from analyzer.diagnosis.causes.nodes import NETWORK_AGENTS, failing_agent
from analyzer.model.base import Ref
from analyzer.model.event import Event
from analyzer.model.incident import Evidence
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

_UNREACHABLE = re.compile(
    r"no such host|lookup \S+ on|i/o timeout|connection (?:refused|reset)|no route to host|network is unreachable"
    r"|dial tcp|TLS handshake|x509|deadline exceeded|server misbehaving|: 50[234] |HTTP response to HTTPS"
    r"|Client\.Timeout"
)
_NOT_FOUND = re.compile(r"not found|NotFound|manifest unknown|name unknown|: 404 ", re.IGNORECASE)
_NO_PLATFORM = re.compile("no match for platform|no image found in (?:image index|manifest list)|no matching manifest")
_DENIED = re.compile(
    r"unauthorized|authoriz|authentication|denied|no basic auth|invalid username|: 40[13]\b", re.IGNORECASE
)
_MISSING_CONFIG = re.compile(
    r'(secret|configmap)s? "([^"]+)" not found|find key (\S+) in (\w+) (\S+)|non-existent (\w+) key: (\S+)',
    re.IGNORECASE,
)
_SANDBOX_EVENTS = ("FailedCreatePodSandBox", "NetworkNotReady")
_LIMIT_TOO_LOW = re.compile(r"OOM-killed|memory limit (?:\d+ )?too low|[Mm]inimum memory limit")
_STALE_SECONDS = 900


class Pull(NamedTuple):
    pod: Pod
    image: str
    reason: str
    error: str
    evidence: list[Evidence]

    @property
    def registry(self) -> str:
        first, slash, _ = self.image.partition("/")
        return first if slash and ("." in first or ":" in first or first == "localhost") else "docker.io"


def failing_pull(snapshot: Snapshot, pod: Pod) -> Pull | None:
    for status in pod.all_statuses:
        if status.state.waiting and status.state.waiting.reason in IMAGE_REASONS:
            spec = spec_of(snapshot, pod).container(status.name)
            image, waiting = spec.image if spec else "", status.state.waiting
            # In back-off, an older kubelet keeps the error only in its event.
            events = [
                each for each in events_of(snapshot, pod, "Failed") if "pull" in each.message and image in each.message
            ]
            if events:
                error, evidence = events[0].message, from_event(snapshot, events[0])
            else:
                error, evidence = (
                    waiting.message,
                    Evidence("status", quoted(snapshot, pod, waiting.message or waiting.reason)),
                )
            return Pull(pod, image, waiting.reason, _without_image(error, image), [evidence])
    return None


def _without_image(error: str, image: str) -> str:
    """A name such as `x509-exporter` must not pass for the error's own words. URLs repeat it, escaped or not."""
    if not image:
        return error
    name = re.split("[:@]", image.rpartition("/")[2])[0]
    return re.sub(rf"(?:/|%2F){re.escape(name)}(?=[/%: ])", "", error.replace(image, ""))


def _is_over(snapshot: Snapshot, pod: Pod, event: Event) -> bool:
    """The kubelet mounts a pod's volumes, makes its sandbox, then pulls. A later step shows that this one passed."""
    later = ["Pulling", "Pulled"]
    if event.reason not in _SANDBOX_EVENTS:
        later.append("FailedCreatePodSandBox")
    return any(age(snapshot, each) < age(snapshot, event) for each in events_of(snapshot, pod, *later))


def _setup_events(snapshot: Snapshot, pod: Pod, *reasons: str) -> list[Event]:
    """Those that still hold the pod up."""
    events = events_of(snapshot, pod, *reasons) if is_being_set_up(pod) else []
    return [each for each in events if not _is_over(snapshot, pod, each)]


def has_mounted(snapshot: Snapshot, pod: Pod) -> bool:
    """Its volumes failed at first, and it has got past them since."""
    events = events_of(snapshot, pod, "FailedAttachVolume", "FailedMount", "FailedMapVolume")
    return bool(events) and _is_over(snapshot, pod, events[0])


@cause("node-pressure")
def no_room_for_image(snapshot: Snapshot, pull: Pull) -> Answer:
    if "no space left on device" not in pull.error:
        return None
    return Found(Ref("Node", "", pull.pod.node_name), "has no disk space left for images", pull.evidence)


@cause("registry-unreachable", "Check the registry's name, its health, and the nodes' DNS, proxy and certificates.")
def registry_unreachable(snapshot: Snapshot, pull: Pull) -> Answer:
    """A node cannot reach an image's registry. Workloads that share the registry are one incident."""
    if not _UNREACHABLE.search(pull.error):
        return None
    message = f"cannot pull {pull.image}: the node cannot reach the registry {pull.registry}"
    return Found(snapshot.workload_of(pull.pod), message, pull.evidence, group=pull.registry, pod=pull.pod)


@cause("registry-rate-limited", "Pull with an account, or through a mirror.")
def registry_rate_limited(snapshot: Snapshot, pull: Pull) -> Answer:
    """A registry refuses pulls because there were too many."""
    if not re.search("toomanyrequests|429 Too Many", pull.error):
        return None
    message = f"cannot pull {pull.image}: {pull.registry} limits the rate of pulls"
    return Found(snapshot.workload_of(pull.pod), message, pull.evidence, group=pull.registry, pod=pull.pod)


@cause("image-not-found", "Correct the image's name or tag, or push the image.")
def image_not_found(snapshot: Snapshot, pull: Pull) -> Answer:
    """An image's name or tag does not exist. A registry that answers "forbidden" without asking for credentials
    probably hides that."""
    workload = snapshot.workload_of(pull.pod)
    if _NO_PLATFORM.search(pull.error):
        message = f"names the image {pull.image}, which does not exist for the node's platform"
        advice = "Build the image for that platform, or keep the pods on nodes of another."
        return Found(workload, message, pull.evidence, advice=advice, pod=pull.pod)
    if pull.reason in ("InvalidImageName", "ErrImageNeverPull") or _NOT_FOUND.search(pull.error):
        return Found(workload, f"names the image {pull.image}, which does not exist", pull.evidence, pod=pull.pod)
    is_hidden = re.search(r"HEAD request.*403|manifests.*403", pull.error) and "authoriz" not in pull.error
    is_public = pull.registry == "docker.io" and "/" not in pull.image.removeprefix("docker.io/").removeprefix(
        "library/"
    )
    if is_public and (is_hidden or "repository does not exist" in pull.error):
        message = f"names the image {pull.image}, which probably does not exist: official images need no credentials"
        return Found(workload, message, pull.evidence, certain=False, pod=pull.pod)
    return None


@cause("image-pull-denied", "Give it a pull secret that is valid for that registry, and check the repository's name.")
def image_pull_denied(snapshot: Snapshot, pull: Pull) -> Answer:
    """A registry refuses the node's credentials, or asks for some."""
    is_denied = bool(_DENIED.search(pull.error))
    lacking = events_of(snapshot, pull.pod, "FailedToRetrieveImagePullSecret")[:1]
    if not (is_denied or lacking):
        return None
    secrets = [str(each["name"]) for each in spec_of(snapshot, pull.pod).fields["imagePullSecrets"].items]
    evidence = [*pull.evidence, Evidence("spec", f"its pull secrets: {listing(secrets) or 'none'}")]
    evidence += [from_event(snapshot, each) for each in lacking]
    message = f"is {'not' if is_denied else 'probably not'} allowed to pull {pull.image}"
    group = (pull.registry, pull.pod.namespace, *secrets) if secrets else None
    return Found(snapshot.workload_of(pull.pod), message, evidence, is_denied, group=group, pod=pull.pod)


@cause("config-missing", "Create it, correct the reference, or mark the reference optional.")
def config_missing(snapshot: Snapshot, pod: Pod) -> Answer:
    """A Secret, a ConfigMap or a key that a pod needs, in its env or as a volume, does not exist."""
    waiting = [each.state.waiting for each in pod.all_statuses if each.state.waiting]
    said = [
        Evidence("status", quoted(snapshot, pod, each.message)) for each in waiting if each.reason in CONFIG_REASONS
    ]
    said += [from_event(snapshot, event) for event in _setup_events(snapshot, pod, "FailedMount")]
    for evidence in said:
        if match := _MISSING_CONFIG.search(evidence.text):
            if match[1]:
                kind = "Secret" if match[1].lower() == "secret" else "ConfigMap"
                if evidence.source == "event" and f"{pod.namespace}/{match[2]}" in snapshot.records_of(kind):
                    continue
                what = f"the {kind} {match[2]}"
            else:
                what = f"the key {match[3]} of {match[4]} {match[5]}" if match[3] else f"the {match[6]} key {match[7]}"
            message = f"needs {what}, which does not exist"
            return Found(snapshot.workload_of(pod), message, [evidence], group=(pod.namespace, what), pod=pod)
    return None


@cause("config-missing")
def config_volume_absent(snapshot: Snapshot, pod: Pod) -> Answer:
    """Without events, the spec tells, if all objects of that kind were collected."""
    if not is_being_set_up(pod) or events_of(snapshot, pod, "FailedMount", "Pulling", "Pulled"):
        return None
    for volume in spec_of(snapshot, pod).fields["volumes"].items:
        for kind, source, key in (("ConfigMap", "configMap", "name"), ("Secret", "secret", "secretName")):
            name = str(volume[source][key])
            if not name or volume[source]["optional"].value is True or not snapshot.has_all(kind, pod.namespace):
                continue
            if f"{pod.namespace}/{name}" not in snapshot.records_of(kind):
                what = f"the {kind} {name}"
                evidence = [Evidence("spec", f"its volume {volume['name']} names it, and is not optional")]
                message = f"needs {what}, which does not seem to exist"
                return Found(snapshot.workload_of(pod), message, evidence, False, group=(pod.namespace, what), pod=pod)
    return None


@cause("command-invalid")
def cannot_be_created(snapshot: Snapshot, pod: Pod) -> Answer:
    for status in pod.all_statuses:
        waiting = status.state.waiting
        if waiting and re.search(
            "runAsNonRoot|no command specified|executable file|exec: |unable to find user", waiting.message
        ):
            evidence = [Evidence("status", quoted(snapshot, pod, waiting.message))]
            message = f"has a command or a user with which container {status.name} cannot start"
            return Found(snapshot.workload_of(pod), message, evidence, pod=pod)
    return None


@cause("memory-limit-too-low")
def init_killed(snapshot: Snapshot, pod: Pod) -> Answer:
    events = events_of(snapshot, pod, "FailedCreatePodSandBox", "Failed") if not pod.ready else []
    said = [
        from_event(snapshot, each)
        for each in events
        if _LIMIT_TOO_LOW.search(each.message) and not _has_run_since(pod, each)
    ]
    for status in pod.all_statuses:
        if status.state.waiting and _LIMIT_TOO_LOW.search(status.state.waiting.message):
            said.append(Evidence("status", quoted(snapshot, pod, status.state.waiting.message)))
    if not said:
        return None
    limits = listing(str(each.limits["memory"]) for each in pod.resources.running if "memory" in each.limits)
    message = f"has a memory limit of {limits or 'so little'}, too low even to start its container"
    return Found(snapshot.workload_of(pod), message, said[:1], pod=pod)


def _has_run_since(pod: Pod, event: Event) -> bool:
    """Well after the event, a container got as far as to exit by itself."""
    for end in (status.last_end for status in pod.all_statuses):
        is_own_exit = end and end.reason in ("Error", "Completed") and end.exit_code < 128
        if is_own_exit and end and end.started_at and event.last_seen:
            return (end.started_at - event.last_seen).total_seconds() > _STALE_SECONDS
    return False


@cause("sandbox-failed", "Look at the network plugin and the container runtime on that node.")
def sandbox_failed(snapshot: Snapshot, pod: Pod) -> Answer:
    """A pod gets no sandbox, mostly for lack of a network. It is the node's fault where several workloads share it."""
    events = _setup_events(snapshot, pod, *_SANDBOX_EVENTS)
    if not events:
        return None
    evidence, workload = from_event(snapshot, events[0]), snapshot.workload_of(pod)
    agent = failing_agent(snapshot, pod.node_name, NETWORK_AGENTS)
    if agent and agent is not pod and "network" in events[0].message.lower():
        return Because(agent.ref, evidence)
    is_shared = any(
        _setup_events(snapshot, other, *_SANDBOX_EVENTS) and snapshot.workload_of(other) != workload
        for other in snapshot.pods_by_node[pod.node_name]
    )
    if is_shared:
        return Found(Ref("Node", "", pod.node_name), "cannot create sandboxes for its new pods", [evidence])
    return Found(workload, f"gets no sandbox on node {pod.node_name}", [evidence], pod=pod)


PULL = (no_room_for_image, registry_rate_limited, registry_unreachable, image_not_found, image_pull_denied)
SETUP = (config_missing, cannot_be_created, init_killed, sandbox_failed, config_volume_absent)
