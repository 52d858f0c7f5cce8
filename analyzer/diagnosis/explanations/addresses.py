"""A workload calls an address that leads nowhere."""

import re

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.proposals import Because, Detail, Grounds, Proposals
from analyzer.health.health import all_symptoms
from analyzer.health.quotas import refused_service
from analyzer.health.symptoms import Failure
from analyzer.model.base import Namespace, Object, Ref
from analyzer.model.incident import Evidence
from analyzer.model.snapshot import Snapshot
from analyzer.relations.addresses import (
    Address,
    address_fault,
    configured_addresses,
    resolve,
    service_path,
)
from analyzer.relations.services import services

_NO_ANSWER = re.compile("time(d )?out|Temporary failure|EAI_AGAIN|refused|misbehaving", re.IGNORECASE)


@explains(Failure.ADDRESS_UNKNOWN)
def wrong_address_in_spec(case: Case, _: object) -> Proposals:
    pods = case.snapshot.pods_by_workload.get(case.owner, ())
    newest = min(pods, key=lambda pod: case.snapshot.seconds_since(pod.created) or 0, default=None)
    message = f"probably calls a wrong address: {case.symptom.message}"
    yield case.blame("address-unknown", message, grounds=Grounds.INFERRED, pod=newest)


@explains(of=FailingContainer)
def wrong_address_in_log(case: Case, container: FailingContainer) -> Proposals:
    snapshot, calls, namespace = case.snapshot, container.failed_calls, container.pod.namespace
    in_spec = {address.host: address for address in configured_addresses(snapshot, container.pod)} if calls else {}
    faults = []
    for call in calls:
        for address in call.addresses:
            own, is_lookup = in_spec.get(address.host), call.blames == "lookup"
            named = address._replace(source=own.source) if own else address
            # `waiting for postgres` need not name a host.
            fault = address_fault(snapshot, named, namespace) if own or address.port or is_lookup else None
            if not fault and is_lookup:
                fault = _absent_service(snapshot, named, namespace, is_in_spec=bool(own))
                yield from _refused_by_quota(case, address, container.quote(call.line))
            faults.append((fault, call.line, Grounds.LOGGED))
    faults += [(address_fault(snapshot, each, namespace), calls[0].line, Grounds.INFERRED) for each in in_spec.values()]
    for fault, line, grounds in faults:
        if fault:
            message = f"probably calls a wrong address: {fault}"
            yield case.blame("address-unknown", message, container.quote(line), grounds=grounds)


def _absent_service(snapshot: Snapshot, address: Address, namespace: str, is_in_spec: bool) -> str | None:
    """It cannot look up a name that only a Service can have."""
    host, path = address.host, service_path(address.host, namespace)
    if path is None or not snapshot.has_all("Service", namespace) or resolve(snapshot, host, namespace):
        return None
    home, _, name = path.partition("/")
    if "." in host and ".svc" not in host and home not in snapshot.index(Namespace):
        return None
    fault = f"{address.source} names a host that is not a Service"
    if namesake := next((each for each in services(snapshot) if each.partition("/")[2] == name), None):
        return f"{fault} in namespace {home}, but there is Service {namesake}"
    if server := snapshot.find(Ref("Deployment", home, name)) or snapshot.find(Ref("StatefulSet", home, name)):
        return f"{fault}, though there is {server.ref}"
    return fault if is_in_spec or ".svc" in host else None


def _refused_by_quota(case: Case, address: Address, evidence: Evidence) -> Proposals:
    for symptom in all_symptoms(case.context, Failure.QUOTA_FULL):
        refused = refused_service(case.snapshot, symptom.subject) if isinstance(symptom.subject, Object) else None
        if refused and refused.path == service_path(address.host, case.owner.namespace):
            yield Because(symptom, evidence, Grounds.LOGGED)


@explains(of=FailingContainer)
def name_does_not_exist(case: Case, container: FailingContainer) -> Proposals:
    """A name is not found, or an init container waits for one, and no Service has it."""
    snapshot, namespace = case.snapshot, container.pod.namespace
    command = (
        " ".join(container.spec.words) if container.spec and container.status in container.pod.init_statuses else ""
    )
    for call in container.failed_calls[:2]:
        hosts = [each.host for each in call.addresses if not each.host[0].isdigit()]
        is_looked_up = call.blames == "lookup" and not _NO_ANSWER.search(call.line)
        is_awaited = any(
            re.search(rf"(?:nslookup|-h|-z\w*|//) ?{re.escape(host)}\b", command) and service_path(host, namespace)
            for host in hosts
        )
        is_known = snapshot.has_all("Service", namespace) or not any(service_path(host, namespace) for host in hosts)
        is_known |= is_looked_up and bool(container.pod.pasted)  # text never lists all Services, so the log must do
        if (is_looked_up or is_awaited) and is_known and not any(resolve(snapshot, host, namespace) for host in hosts):
            message = f"calls {hosts[0] if hosts else 'a host'}, which does not seem to exist"
            yield case.blame(
                "address-unknown", message, container.quote(call.line), detail=Detail.GENERAL, grounds=Grounds.INFERRED
            )
