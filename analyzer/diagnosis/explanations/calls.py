"""A container fails because something that it calls does."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.calls import possible_hosts
from analyzer.diagnosis.logs.container import FailingContainer, called_services
from analyzer.diagnosis.logs.lines import tells_of_failure
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.probes import probe_failures
from analyzer.health.symptoms import is_recent
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.model.incident import Evidence
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.relations.addresses import Address, configured_addresses, pods_by_ip, resolve
from analyzer.relations.edges import Relation, failing_agents, image_name, related
from analyzer.relations.services import Service, selected_pods

_OF_A_CALL = re.compile(r"connect|\bhost\b|upstream|unavailable|deadline|time(?:d )?out|\b50[234]\b", re.IGNORECASE)
_OWN_POD = re.compile(r"localhost|127\.0\.0\.1|\[::1\]")
_BACK_OFF_SECONDS = 600
_COMMON_PORTS = (80, 443, 8080)


def _named(container: FailingContainer) -> list[tuple[Address, str]]:
    return [(address, call.line) for call in container.failed_calls for address in call.addresses]


def _names_service(case: Case, container: FailingContainer) -> bool:
    return any(resolve(case.snapshot, address.host, container.pod.namespace) for address, _ in _named(container))


def _server(case: Case, pod: Pod, host: str) -> Service | None:
    """Returns the Service with that name or address, unless it leads back to the client."""
    service = resolve(case.snapshot, host, pod.namespace)
    return None if service is None or service.selects(pod) else service


@explains(of=FailingContainer)
def peer_in_log_fails(case: Case, container: FailingContainer) -> Proposals:
    hosts = [(address.host, line) for address, line in _named(container)]
    if not _names_service(case, container):
        lines = [call.line for call in container.failed_calls[:1]]
        if container.has_ended and not lines and tells_of_failure(container.telling[:1]):
            is_known = case.context.packs.meaning(container.telling[0], "log")
            lines = [line for line in container.telling[:1] if _OF_A_CALL.search(line) and not is_known]
        hosts += [(host, line) for line in lines for host in possible_hosts(line)]
    for host, line in hosts:
        service, peer = _server(case, container.pod, host), pods_by_ip(case.snapshot).get(host)
        if service:
            yield from case.follow(service.record.ref, container.quote(line), Grounds.LOGGED)
        elif peer and peer is not container.pod:
            yield from case.follow(peer.ref, container.quote(line), Grounds.LOGGED)


@explains(of=FailingContainer)
def other_container_fails(case: Case, container: FailingContainer) -> Proposals:
    if line := next((call.line for call in container.failed_calls if _OWN_POD.search(call.line)), None):
        links = case.follow(container.pod.ref, container.quote(line), Grounds.LOGGED)
        yield from (link for link in links if link.symptom.container not in ("", container.status.name))


@explains(of=FailingContainer)
def peer_in_spec_fails(case: Case, container: FailingContainer) -> Proposals:
    """Its log names no Service. A log that tells of something else, or a revision that works, rules this out."""
    snapshot, pod, calls = case.snapshot, container.pod, container.failed_calls
    readiness = probe_failures(snapshot, pod, "readiness")
    has_other_sign = (
        (container.has_ended and container.lines)
        or (readiness and "statuscode: 5" not in readiness.events[0].message)
        or any(each.ready and each.owner != pod.owner for each in snapshot.pods_by_workload[case.owner])
    )
    if _names_service(case, container) or (has_other_sign and not calls):
        return
    for address in configured_addresses(snapshot, pod):
        service = _server(case, pod, address.host)
        if service and (calls or related(case.context, service.record, Relation.SELECTS)):
            text = f"{case.owner} names {service.record.ref} in {address.source}, and probably needs it"
            evidence = container.quote(calls[0].line) if calls else Evidence("spec", text)
            yield from case.follow(service.record.ref, evidence, Grounds.LOGGED if calls else Grounds.INFERRED)


@explains(of=FailingContainer)
def server_of_that_kind_fails(case: Case, container: FailingContainer) -> Proposals:
    """Its address is in a Secret, but its log has the program or the port of one server that fails."""
    calls, failing = container.failed_calls, []
    if not calls or _names_service(case, container):
        return
    text = " ".join([*(call.line for call in calls), *container.telling]).lower()
    for pod in _unready_pods(case.snapshot).get(container.pod.namespace, ()):
        names = {name for each in pod.resources.containers for name in (each.name, image_name(each.image))}
        names |= {str(port.number) for port in spec_of(case.snapshot, pod).ports if port.number not in _COMMON_PORTS}
        # A client's word for `postgresql` or `mongodb` starts alike.
        if case.snapshot.workload_of(pod) != case.owner and any(len(name) > 3 and name[:5] in text for name in names):
            failing.append(pod)
    if len(failing) == 1:
        yield from case.follow(failing[0].ref, container.quote(calls[0].line), Grounds.INFERRED)


@explains(of=FailingContainer)
def sound_service_does_not_answer(case: Case, container: FailingContainer) -> Proposals:
    snapshot, pod = case.snapshot, container.pod
    for service, line in called_services(snapshot, container):
        for other in _in_the_way(case, pod, service):
            yield from case.follow(other.ref, container.quote(line), Grounds.INFERRED)
        # A ready server that serves a ready pod of the same workload is not what is wrong.
        has_ready_sibling = any(each.ready for each in snapshot.pods_by_workload[case.owner])
        is_lookup = all(call.blames == "lookup" for call in container.failed_calls)
        if not pod.pasted and (not service.selects_pods or not (has_ready_sibling or is_lookup)):
            message = "does not seem to answer its clients" + (
                f" on port {service.ports[0].number}" if len(service.ports) == 1 else ""
            )
            message += f"; it points to {service.external_name}" if service.external_name else ""
            ref, evidence = service.record.ref, [container.quote(line)]
            evidence += [each.evidence for each in complaints_of(case.context, selected_pods(snapshot, service))[:2]]
            yield case.blame(
                "dependency-down", message, *evidence, subject=ref, detail=Detail.GENERAL, grounds=Grounds.LOGGED
            )
            return


def _in_the_way(case: Case, client: Pod, service: Service) -> list[Pod]:
    """Returns servers that were caught between two crashes, and the proxy and network agent of the client's node."""
    pods = [pod for pod in selected_pods(case.snapshot, service) if pod.live]
    ends = [[each.last_end.finished_at for each in pod.statuses if each.last_end] for pod in pods]
    have_crashed = all(any(is_recent(case.snapshot, end, _BACK_OFF_SECONDS) for end in of_pod) for of_pod in ends)
    return (pods if have_crashed else []) + ([] if service.external_name else failing_agents(case.context, client))


@once
def _unready_pods(snapshot: Snapshot) -> Mapping[str, Sequence[Pod]]:
    """By namespace, one of each workload."""
    found: dict[str, list[Pod]] = defaultdict(list)
    for workload, pods in snapshot.pods_by_workload.items():
        found[workload.namespace] += [pod for pod in pods if pod.live and not pod.ready][:1]
    return found
