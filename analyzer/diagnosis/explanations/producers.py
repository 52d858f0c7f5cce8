"""From a consumer to what should have produced its Secret or its volume."""

from msgspec import structs

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.meanings import blame_complaint, known_message
from analyzer.diagnosis.messages import messages, setup_events
from analyzer.diagnosis.proposals import Because, Candidate, Detail, Grounds, Proposals
from analyzer.health.health import all_symptoms
from analyzer.health.starting import VOLUME_EVENTS
from analyzer.health.symptoms import Failure
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.filters.claims import claims_of
from analyzer.kubernetes.scheduling.filters.volume_limits import provisioner_of_class
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.model.base import Object, Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.incident import Evidence
from analyzer.model.likeness import driver_words
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.storage import Claim
from analyzer.relations.addresses import resolve
from analyzer.relations.edges import controllers_of, makers

_OF_SECRETS = ("credentials-rejected", "certificate-invalid", "image-pull-denied", "config-missing")


@explains(of=Pod)
def secret_is_stale(case: Case, pod: Pod) -> Proposals:
    known = known_message(case)
    if known is None or known.meaning.signature.code not in _OF_SECRETS or known.meaning.signature.missing:
        return
    spec = spec_of(case.snapshot, pod)
    pull_secrets = [Ref("Secret", pod.namespace, str(each["name"])) for each in spec.fields["imagePullSecrets"].items]
    for ref in pull_secrets if known.message.place == "pull" else spec.sources(pod.namespace):
        if maker := makers(case.context).get(ref):
            yield from case.follow(maker, known.message.evidence[0])


@explains(Failure.CLAIM_NOT_BOUND, Failure.POD_NOT_READY, of=Object)
def storage_system_fails(case: Case, obj: Object) -> Proposals:
    """Its objects' API group shares a word with the provisioner's name, as `ceph.rook.io` does."""
    snapshot = case.snapshot
    claims = [obj] if isinstance(obj, Claim) else []
    if isinstance(obj, Pod) and any(each.reason in VOLUME_EVENTS for each in setup_events(snapshot, obj)):
        claims += claims_of(obj, cluster_of(snapshot))
    for claim in claims:
        words = _provisioner_words(case, claim)
        evidence = next((each.evidence[0] for each in messages(case)), None)
        for symptom in all_symptoms(case.context, Failure.OBJECT_NOT_READY):
            is_of_system = isinstance(record := symptom.subject, Record) and words & set(
                record.group_kind.group.split(".")
            )
            is_of_other_volume = "pvc-" in symptom.ref.name and claim.volume_name not in symptom.ref.name
            if is_of_system and symptom.is_current and not is_of_other_volume:
                yield Because(symptom, evidence, Grounds.INFERRED, is_structural=True)


def _provisioner_words(case: Case, claim: Claim) -> set[str]:
    return driver_words(provisioner_of_class(case.snapshot, claim.storage_class))


@explains(Failure.CLAIM_NOT_BOUND, of=Claim)
def provisioner_has_no_pods(case: Case, claim: Claim) -> Proposals:
    words = _provisioner_words(case, claim)
    for symptom in all_symptoms(case.context, Failure.WITHOUT_PODS):
        if words & set(symptom.ref.name.split("-")) and "storage" in case.context.packs.roles([symptom.ref.name]):
            yield Because(symptom, case.recorded, Grounds.INFERRED)


@explains(of=FailingContainer)
def operator_has_not_made_the_service(case: Case, container: FailingContainer) -> Proposals:
    """An operator names a Service after the custom object that it is for."""
    snapshot, namespace = case.snapshot, container.pod.namespace
    for call in (each for each in container.failed_calls[:2] if each.blames == "lookup"):
        hosts = [each.host for each in call.addresses if not resolve(snapshot, each.host, namespace)]
        names = [f"-{host.partition('.')[0]}-" for host in hosts]
        custom = (index for kind, index in snapshot.records.items() if kind.kind not in BUILT_IN_KINDS)
        for record in (each for index in custom for each in index.values() if each.namespace == namespace):
            if any(f"-{record.name}-" in name for name in names):
                yield from _from_its_operator(case, record, container.quote(call.line))


def _from_its_operator(case: Case, record: Record, evidence: Evidence) -> Proposals:
    yield from case.follow(record.ref, evidence, Grounds.LOGGED)
    controllers = [] if record.status else controllers_of(case.context, record)
    yield from (link for pod in controllers for link in case.follow(pod.ref, evidence, Grounds.LOGGED))
    for complaint in complaints_of(case.context, controllers)[:1]:
        causes = blame_complaint(case, complaint, evidence, Evidence("status", f"{record.ref} has no status"))
        yield from (structs.replace(each, detail=Detail.UNDERLYING) for each in causes if isinstance(each, Candidate))
