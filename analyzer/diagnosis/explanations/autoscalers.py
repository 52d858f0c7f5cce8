"""An autoscaler cannot do its job."""

import re

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.meanings import blame_complaint
from analyzer.diagnosis.proposals import Because, Detail, Grounds, Proposals
from analyzer.health.health import all_symptoms, symptoms_of
from analyzer.health.symptoms import Failure
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.hpa import Hpa
from analyzer.model.incident import Evidence
from analyzer.model.pod import Pod
from analyzer.relations.addresses import addresses_in, resolve
from analyzer.relations.backends import api_service_backend
from analyzer.relations.edges import servers
from analyzer.relations.services import selected_pods, services

_METRICS_APIS = {
    "external.metrics.k8s.io": r"FailedGetExternalMetric|external[ .]metric",
    "custom.metrics.k8s.io": r"FailedGet(?:Pods|Object)Metric|custom[ .]metric",
}
_NOT_SERVED = re.compile("could not find the requested resource|unable to handle the request|no known available metric")


def _conditions(hpa: Hpa) -> list[Evidence]:
    return [
        Evidence("status", f"hpa {hpa.name}: {each.reason}: {quoted(each.message)}", each.last_transition_time)
        for each in hpa.conditions
        if each.holds == (each.type == "ScalingLimited") and each.type != "ScaledToZero"
    ]


@explains(Failure.HPA_WITHOUT_REQUESTS, Failure.HPA_WITHOUT_METRICS, of=Hpa)
def request_missing(case: Case, hpa: Hpa) -> Proposals:
    """The controller stops at its first error, so a request that is missing may not be what it trips over."""
    lacking = symptoms_of(case.context, hpa.ref, Failure.HPA_WITHOUT_REQUESTS)
    is_recorded = hpa.metric_failure is not None and "missing request for" in hpa.metric_failure.message
    if not is_recorded and case.symptom.words:
        return
    stops = symptoms_of(case.context, hpa.ref, Failure.HPA_WITHOUT_METRICS, Failure.HPA_NOT_SCALING)
    yield from (Because(each) for each in stops if each.words and not is_recorded)
    if lacking or is_recorded:
        pods = case.snapshot.pods_by_workload.get(hpa.target, ())
        yield case.blame(
            "hpa-requests-missing",
            f"breaks its HPA's metric: {lacking[0].message if lacking else 'a container has no request'}",
            *_conditions(hpa),
            subject=hpa.target,
            pod=min(pods, key=lambda pod: case.snapshot.seconds_since(pod.created) or 0, default=None),
        )


@explains(Failure.HPA_TARGET_MISSING, Failure.HPA_NOT_SCALING, of=Hpa)
def misconfigured(case: Case, hpa: Hpa) -> Proposals:
    group = hpa.namespace if hpa.halt and hpa.halt.reason == "AmbiguousSelector" else None
    message = f"does not scale: {case.symptom.words or case.symptom.message}"
    advice = "Correct its scaleTargetRef, or delete it." if case.symptom.failure is Failure.HPA_TARGET_MISSING else ""
    yield case.blame("hpa-misconfigured", message, advice=case.symptom.advice or advice, group=group)


@explains(Failure.HPA_WITHOUT_METRICS, of=Hpa)
def no_metrics(case: Case, hpa: Hpa) -> Proposals:
    evidence, said = _conditions(hpa), case.symptom.words
    if "missing request for" in said:
        return
    group = next((group for group, words in _METRICS_APIS.items() if re.search(words, said)), "metrics.k8s.io")
    apis = [
        each.ref for each in case.snapshot.records_of("APIService").values() if each.name.partition(".")[2] == group
    ]
    pods = servers(case.context, "metrics") if group == "metrics.k8s.io" else []
    pods = pods or [pod for api in apis for pod in _behind(case, api)]
    for ref in apis + ([] if any(pod.ready for pod in pods) else [pod.ref for pod in pods]):
        yield from case.follow(ref, next(iter(evidence), None))
    if not any(pod.ready for pod in case.snapshot.pods_by_workload.get(hpa.target, ())):
        yield from case.follow(hpa.target, grounds=Grounds.DERIVED)
    for other in all_symptoms(case.context, Failure.OBJECT_NOT_READY) if group != "metrics.k8s.io" else ():
        if other.ref.kind in ("ServiceMonitor", "PodMonitor") and other.ref.namespace == hpa.namespace:
            yield Because(other, next(iter(evidence), None), Grounds.INFERRED)
    if hpa.owner:
        yield from case.follow(Ref(hpa.owner.kind, hpa.namespace, hpa.owner.name), next(iter(evidence), None))
    for complaint in complaints_of(case.context, pods)[:1]:
        yield from blame_complaint(case, complaint, *evidence[:1])
        if complaint.meaning and complaint.meaning.is_failed_call and group != "metrics.k8s.io":
            for address in addresses_in(complaint.line, "its log"):
                if source := resolve(case.snapshot, address.host, complaint.pod.namespace):
                    yield from case.follow(source.record.ref, complaint.evidence, Grounds.LOGGED)
            message, subject = "cannot reach the source of its metrics", case.snapshot.workload_of(complaint.pod)
            found = (complaint.evidence, *evidence)
            yield case.blame("metrics-unavailable", message, *found, subject=subject, grounds=Grounds.LOGGED)
    if _NOT_SERVED.search(said):
        subject = apis[0] if apis else Ref("APIService", "", f"v1beta1.{group}")
        yield case.blame(
            "metrics-unavailable", "does not answer, so autoscalers get no metrics", *evidence, subject=subject
        )
    else:
        yield case.blame("metrics-unavailable", "gets no metrics", *evidence, detail=Detail.DEFAULT)


def _behind(case: Case, api: Ref) -> list[Pod]:
    record = case.snapshot.find_record(api)
    backend = api_service_backend(case.snapshot, record) if record else None
    service = services(case.snapshot).get(backend.path) if backend else None
    return selected_pods(case.snapshot, service) if service else []


@explains(Failure.HPA_AT_MAXIMUM, of=Hpa)
def at_maximum(case: Case, hpa: Hpa) -> Proposals:
    yield case.blame("hpa-at-maximum", f"is {case.symptom.message}", *_conditions(hpa), detail=Detail.GENERAL)
