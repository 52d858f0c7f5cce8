"""A pod has a node, and something other than the pod keeps its containers from being created."""

import re

from msgspec import structs

from analyzer.diagnosis.case import Case, explains, from_event
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.meanings import blame_complaint
from analyzer.diagnosis.messages import facts, messages, setup_events
from analyzer.diagnosis.proposals import Candidate, Detail, Grounds, Proposals
from analyzer.health.nodes import is_lost, is_on_lost_node
from analyzer.health.starting import SANDBOX_EVENTS, is_being_set_up
from analyzer.health.symptoms import Failure
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.filters.claims import claims_of
from analyzer.kubernetes.scheduling.filters.taints import untolerated
from analyzer.kubernetes.scheduling.filters.volume_limits import provisioner_of_class
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.fields import Fields
from analyzer.model.incident import Evidence
from analyzer.model.likeness import NEARLY, driver_words, similarity
from analyzer.model.node import Node
from analyzer.model.object_events import events_of
from analyzer.model.pod import Pod
from analyzer.packs.format import Role
from analyzer.relations.edges import makers, servers

_NOT_SYNCED = re.compile(r"failed to sync (secret|configmap) cache")
_UNREGISTERED = re.compile(r"driver name (\S+) not found in the list|does not contain driver (\S+)")


@explains(Failure.POD_NOT_READY, of=Pod)
def agent_of_node_fails(case: Case, pod: Pod) -> Proposals:
    for event in setup_events(case.snapshot, pod)[:3]:
        role: Role = "network" if event.reason in SANDBOX_EVENTS else "storage"
        is_named = ("network" if role == "network" else "csi") in event.message.lower()
        for agent in servers(case.context, role, pod.node_name) if is_named else ():
            if agent is not pod and not agent.ready:
                yield from case.follow(agent.ref, from_event(event))
            for complaint in complaints_of(case.context, [agent])[:1]:
                for cause in blame_complaint(case, complaint, from_event(event)):
                    # The kubelet knows only that the agent gave nothing. A refusal in its log says why.
                    is_refused = isinstance(cause, Candidate) and cause.code in (
                        "access-denied",
                        "credentials-rejected",
                    )
                    yield structs.replace(cause, detail=Detail.UNDERLYING) if is_refused else cause


@explains(Failure.POD_NOT_READY, of=Pod)
def named_agent_fails(case: Case, pod: Pod) -> Proposals:
    """A failing DaemonSet pod on its node, of which the event or the volume's driver has a word."""
    snapshot = case.snapshot
    for event in setup_events(snapshot, pod)[:2]:
        claims = claims_of(pod, cluster_of(snapshot)) if "Volume" in event.message else ()
        drivers = [provisioner_of_class(snapshot, each.storage_class) for each in claims]
        words = driver_words(" ".join([event.message, *drivers]))
        for agent in snapshot.pods_by_node.get(pod.node_name, ()):
            if agent.tied_to_node and not agent.ready and snapshot.workload_of(agent).name.partition("-")[0] in words:
                links = case.follow(agent.ref, from_event(event), Grounds.INFERRED)
                yield from (link for link in links if link.symptom.container)


@explains(Failure.POD_NOT_READY, of=Pod)
def api_server_gives_no_object(case: Case, pod: Pod) -> Proposals:
    for event in (each for each in setup_events(case.snapshot, pod) if _NOT_SYNCED.search(each.message)):
        for complaint in complaints_of(case.context, servers(case.context, "api-server"))[:1]:
            if re.search("secret|configmap", complaint.line, re.IGNORECASE):
                message, evidence = "cannot give the kubelets what pods mount", (complaint.evidence, from_event(event))
                yield case.blame(
                    "control-plane-unavailable", message, *evidence, subject=complaint.pod.ref, grounds=Grounds.INFERRED
                )


@explains(Failure.POD_NOT_READY, of=Pod)
def driver_is_not_on_node(case: Case, pod: Pod) -> Proposals:
    snapshot, node = case.snapshot, case.snapshot.index(Node).get(pod.node_name)
    for event in setup_events(snapshot, pod)[:3]:
        if not (node and (named := _UNREGISTERED.search(event.message))):
            continue
        words = driver_words(named[1] or named[2])
        agents = [each for each in servers(case.context, "storage") if each.tied_to_node]
        agents = [each for each in agents if words & set(each.name.split("-"))]
        if not agents or any(each.node_name == node.name for each in agents):
            continue
        evidence, subject = [from_event(event)], snapshot.workload_of(agents[0])
        if taints := list(untolerated(agents[0].constraints, node.taints)):
            evidence.append(Evidence("spec", f"it does not tolerate the node's taint {taints[0]}"))
        yield case.blame(
            "volume-attach-failed",
            f"has no pod on node {node.name}, so its volumes cannot be mounted there",
            *evidence,
            subject=subject,
            grounds=Grounds.DERIVED,
            advice="Let it run on that node: give it the toleration, or widen its selector.",
        )
        return


@explains(Failure.POD_NOT_READY, of=Pod)
def storage_controller_fails(case: Case, pod: Pod) -> Proposals:
    controllers = [
        each
        for each in servers(case.context, "storage")
        if not each.tied_to_node and not each.ready and each is not pod
    ]
    for event in setup_events(case.snapshot, pod)[:3]:
        if event.reason == "FailedAttachVolume" and "Multi-Attach" not in event.message:
            yield from (
                link for each in controllers for link in case.follow(each.ref, from_event(event), Grounds.INFERRED)
            )


@explains(Failure.POD_NOT_READY, of=Pod)
def attachment_is_stuck(case: Case, pod: Pod) -> Proposals:
    for event in (each for each in setup_events(case.snapshot, pod) if "Multi-Attach" in each.message):
        for attachment in case.snapshot.records_of("VolumeAttachment").values():
            spec, error = Fields.of(case.snapshot, attachment)["spec"], Fields(attachment.status)["detachError"]
            if f'"{spec["source"]["persistentVolumeName"]}"' in event.message and error:
                yield from case.follow(attachment.ref, from_event(event))
                message = f"has a volume that cannot be detached from node {spec['nodeName']}"
                said = Evidence("status", quoted(str(error["message"])))
                yield case.blame("volume-attach-failed", message, from_event(event), said)


@explains(Failure.POD_NOT_READY, of=Pod)
def volume_on_lost_node(case: Case, pod: Pod) -> Proposals:
    snapshot = case.snapshot
    for event in (each for each in setup_events(snapshot, pod) if "Multi-Attach" in each.message):
        lost = {each.node_name for each in snapshot.pods_by_workload[case.owner] if is_on_lost_node(snapshot, each)}
        if not lost and "used by pod" not in event.message:
            lost = {node.name for node in snapshot.nodes if is_lost(snapshot, node)}
        if len(lost) == 1:
            yield from case.follow(Ref(Node.KIND, "", lost.pop()), from_event(event))


@explains(Failure.POD_NOT_READY, of=Pod)
def config_volume_absent(case: Case, pod: Pod) -> Proposals:
    """Without events, the spec tells, if all objects of that kind were collected."""
    snapshot = case.snapshot
    if not is_being_set_up(pod) or events_of(snapshot, pod, "FailedMount", "Pulling", "Pulled"):
        return
    for volume in spec_of(snapshot, pod).fields["volumes"].items:
        for kind, source, key in (("ConfigMap", "configMap", "name"), ("Secret", "secret", "secretName")):
            ref = Ref(kind, pod.namespace, str(volume[source][key]))
            is_needed = ref.name and volume[source]["optional"].value is not True
            if is_needed and snapshot.has_all(kind, pod.namespace) and not snapshot.find_record(ref):
                evidence = Evidence("spec", f"its volume {volume['name']} names it, and is not optional")
                if maker := makers(case.context).get(ref):
                    yield from case.follow(maker, evidence, Grounds.DERIVED)
                message = f"needs the {kind} {ref.name}, which does not seem to exist"
                yield case.blame("config-missing", message, evidence, grounds=Grounds.INFERRED, group=ref)
                return


@explains(Failure.IMAGE_PULL, of=Pod)
def repository_absent(case: Case, _: Pod) -> Proposals:
    """A registry may answer for a repository that does not exist as it does for a private one."""
    image = facts(case)["image"]
    repository = image.rpartition(":")[0] or image
    running = {
        each.image.rpartition(":")[0]
        for other in case.snapshot.pods_by_workload[case.owner]
        if other.ready
        for each in other.resources.containers
    }
    if "/" not in image.removeprefix("docker.io/").removeprefix("library/"):
        reason = "official images need no credentials"
    elif near := [each for each in running if each != repository and similarity(each, repository) >= NEARLY]:
        reason = f"its working pods run {near[0]}"
    else:
        return
    for message in messages(case):
        if re.search(
            "repository does not exist|(HEAD request|manifests).*403|requested access to the resource is denied",
            message.text,
        ):
            text = f"names the image {image}, which probably does not exist: {reason}"
            yield case.blame("image-not-found", text, *message.evidence, grounds=Grounds.INFERRED)
