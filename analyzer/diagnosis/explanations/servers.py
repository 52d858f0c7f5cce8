"""A server looks ready, and still fails its clients."""

import re

from msgspec import structs

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.calls import FailedCall
from analyzer.diagnosis.logs.container import FailingContainer, called_services
from analyzer.diagnosis.logs.running import complaints_of, current_lines, listeners
from analyzer.diagnosis.meanings import blame_complaint, candidate_for, known_message
from analyzer.diagnosis.proposals import Candidate, Grounds, Proposals
from analyzer.health.symptoms import Failure
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.masking.text import quoted
from analyzer.model.incident import Evidence
from analyzer.model.object_events import events_of
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector
from analyzer.model.words import listing
from analyzer.model.workload import WORKLOAD_KINDS
from analyzer.packs.format import Signature
from analyzer.packs.packs import search
from analyzer.relations.addresses import configured_addresses, resolve
from analyzer.relations.edges import image_name
from analyzer.relations.services import Service, selected_pods, services_of

_MOST_READ = 10
_OF_ITS_VOLUME = ("permission-denied", "volume-full")


@explains(of=FailingContainer)
def server_refuses(case: Case, container: FailingContainer) -> Proposals:
    """The client's log quotes a fault of its server."""
    known = known_message(case)
    if known is None or known.meaning.signature.blames != "server":
        return
    # The line that announced the call may be the one with the address.
    lines = [known.message.text, *reversed(container.lines[-_MOST_READ:])]
    found = next(filter(None, (_services_in(case, line) for line in lines)), [])
    named = list({each.record.ref: each for each in found if not each.selects(container.pod)}.values())
    pods = [pod for service in named for pod in selected_pods(case.snapshot, service)]
    pods = pods if named else _possible_servers(case, container.pod, known.meaning.signature)
    owners = {case.snapshot.workload_of(pod) for pod in pods}
    if len(owners) != 1:
        candidate = candidate_for(case, known, named[0].record.ref if named else case.owner)
        message = candidate.message if named else f"has a server that {candidate.message}"
        yield structs.replace(candidate, message=message, group=None if named else (case.owner.namespace, message))
        return
    links = (link for pod in pods[:3] for link in case.follow(pod.ref, known.message.evidence[0], Grounds.LOGGED))
    yield from (link for link in links if link.symptom.failure is not Failure.POD_NOT_READY)
    # The server's own log may say why it refuses.
    said = complaints_of(case.context, pods)[:3]
    behind = [each for each in said if each.meaning and each.meaning.signature.code in _OF_ITS_VOLUME]
    causes = [cause for each in behind[:1] for cause in blame_complaint(case, each, *known.message.evidence)]
    yield from causes or [candidate_for(case, known, owners.pop())]


def _services_in(case: Case, line: str) -> list[Service]:
    hosts = (address.host for address in FailedCall(line, "server").addresses)
    return [service for host in hosts if (service := resolve(case.snapshot, host, case.owner.namespace))]


def _possible_servers(case: Case, client: Pod, signature: Signature) -> list[Pod]:
    """Returns the pod itself if it is the server; else those that it is set up to call; else those near it."""
    snapshot = case.snapshot

    def is_of_kind(pod: Pod) -> bool:
        names = (f"{each.name} {image_name(each.image)}" for each in pod.resources.containers)
        serves = services_of(snapshot, pod) or (pod.pasted and spec_of(snapshot, pod).ports)
        return any(search(signature.server or ".", name) for name in names) and bool(serves)

    def says_the_same(pod: Pod) -> bool:
        said = [event.message for event in events_of(snapshot, pod, "Unhealthy")]
        said += [each.line for each in complaints_of(case.context, [pod])]
        return any(search(signature.expression, text) for text in said)

    if signature.server and is_of_kind(client):
        return [client]
    configured = (resolve(snapshot, each.host, client.namespace) for each in configured_addresses(snapshot, client))
    called = [pod for service in configured if service for pod in selected_pods(snapshot, service)]
    near = (
        pod for pod in snapshot.select_pods(client.namespace, Selector()) if snapshot.workload_of(pod) != case.owner
    )
    if not signature.server:
        warned = (
            each
            for each in snapshot.events
            if each.subject.kind in WORKLOAD_KINDS and search(signature.expression, each.message)
        )
        return [pod for event in warned for pod in snapshot.pods_by_workload.get(event.subject.ref, ())] or called
    pods = list(filter(is_of_kind, called)) or list(filter(is_of_kind, near)) or called
    return list(filter(says_the_same, pods[:_MOST_READ])) or pods


@explains(of=FailingContainer)
def ready_server_says_why(case: Case, container: FailingContainer) -> Proposals:
    for service, line in called_services(case.snapshot, container):
        pods = [pod for pod in selected_pods(case.snapshot, service) if pod.ready]
        for complaint in complaints_of(case.context, pods)[:1]:
            if complaint.meaning and complaint.meaning.signature.code in ("volume-full", "dependency-down"):
                yield from blame_complaint(case, complaint, container.quote(line))
            else:  # a ready server logs many errors that harm nobody
                proposals = blame_complaint(case, complaint, container.quote(line))
                yield from (
                    structs.replace(each, grounds=Grounds.INFERRED)
                    for each in proposals
                    if isinstance(each, Candidate) and each.code == "config-invalid"
                )
        yield from _selects_strangers(case, service, container.quote(line))
        for pod in pods[:1] if re.search("refused|ECONNREFUSED", line, re.IGNORECASE) else ():
            yield from _listens_elsewhere(case, service, pod, container.quote(line))


def _selects_strangers(case: Case, service: Service, failed: Evidence) -> Proposals:
    """Of the workloads that it selects, only some declare its target port."""
    targets = {port.target for port in service.ports}
    declares = {
        case.snapshot.workload_of(pod): any(
            {port.name, str(port.number)} & targets for port in spec_of(case.snapshot, pod).ports
        )
        for pod in selected_pods(case.snapshot, service)
    }
    if any(declares.values()) and (others := [str(ref) for ref, has_port in declares.items() if not has_port]):
        message = f"also selects the pods of {listing(others)}, which do not serve its port"
        evidence = Evidence("spec", f"its selector is {service.selector}")
        yield case.blame(
            "service-selector-mismatch", message, evidence, failed, subject=service.record.ref, grounds=Grounds.INFERRED
        )


def _listens_elsewhere(case: Case, service: Service, pod: Pod, refused: Evidence) -> Proposals:
    heard = [each for lines in current_lines(case.context, pod) for each in listeners(lines)]
    targets = {int(port.target) for port in service.ports if port.target.isdecimal()}
    on_target = [each for each in heard if each.port in targets]
    evidence = [Evidence("log", f"{pod.name}: {quoted(each.line)}") for each in (on_target or heard)[:1]] + [refused]
    if on_target and all(each.is_local for each in on_target):
        message, advice = "listens only on its loopback address", "Make it listen on 0.0.0.0."
        yield case.blame(
            "config-invalid",
            message,
            *evidence,
            subject=case.snapshot.workload_of(pod),
            grounds=Grounds.LOGGED,
            advice=advice,
            pod=pod,
        )
    elif heard and targets and not on_target:
        message = (
            f"sends its traffic to port {listing(map(str, sorted(targets)))}, and its pods listen on {heard[0].port}"
        )
        yield case.blame(
            "service-port-mismatch",
            message,
            *evidence,
            subject=service.record.ref,
            grounds=Grounds.LOGGED,
            advice=f"Set its targetPort to {heard[0].port}.",
        )
