"""A Job gives up or does not end, and what waits for it fails too."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from analyzer.context import Context
from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.proposals import Because, Detail, Grounds, Proposals
from analyzer.health.health import cluster_health
from analyzer.health.jobs import job_failure
from analyzer.health.pods import failure_of
from analyzer.health.symptoms import Failure, Symptom
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.once import once
from analyzer.model.workload import Workload
from analyzer.relations.owners import BATCH_KINDS, pods_of

_OF_SCHEMA = re.compile(
    r"migrat|schema|(?:relation|column|table) \S+ (?:of \S+ \S+ )?does(?: not|n't) exist|no such (?:table|column)",
    re.IGNORECASE,
)


@explains(Failure.JOB_FAILED, of=Workload)
def job_gives_up(case: Case, workload: Workload) -> Proposals:
    failed = job_failure(case.snapshot, workload)
    tries = (
        [pod for pod in pods_of(case.snapshot, failed.job) if pod.phase == "Failed"] if failed and failed.job else []
    )
    if last := min(tries, key=lambda pod: case.snapshot.seconds_since(pod.created) or 0, default=None):
        yield Because(failure_of(case.context, last), is_structural=True)
    advice = "Collect the log of its last pod to see why it failed, then run it again."
    if "DeadlineExceeded" in case.symptom.words:
        advice = "Raise its activeDeadlineSeconds, or find out why it takes so long."
    message = f"has failed: {quoted(case.symptom.words).partition(': ')[0]}".removesuffix(": ")
    yield case.blame("job-failed", message, case.recorded, detail=Detail.DEFAULT, advice=advice)


@explains(Failure.JOB_STUCK)
def job_does_not_end(case: Case, _: object) -> Proposals:
    advice = case.symptom.advice or ""
    yield case.blame(
        "job-stuck",
        f"is stuck: {case.symptom.message}",
        advice=advice,
        grounds=Grounds.DERIVED if advice else Grounds.INFERRED,
    )


@explains(of=FailingContainer)
def waits_for_job(case: Case, container: FailingContainer) -> Proposals:
    """It names a Job that fails; or it misses a schema, and only one Job in its namespace fails."""
    if case.owner.kind in BATCH_KINDS or not (jobs := _failing_jobs(case.context).get(case.owner.namespace)):
        return
    said = " ".join([*container.lines[-5:], *(container.spec.words if container.spec else ())])
    named = [ref for ref in jobs if re.search(rf"(?<![\w-]){re.escape(ref.name)}(?![\w-])", said)]
    if not named and len(jobs) == 1 and _OF_SCHEMA.search(f"{said} {container.status.name}"):
        named = list(jobs)
    for symptom in (each for ref in named for each in jobs[ref]):
        yield Because(symptom, next(iter(container.log_evidence), None), Grounds.LOGGED)


@once
def _failing_jobs(context: Context) -> Mapping[str, Mapping[Ref, Sequence[Symptom]]]:
    found: dict[str, dict[Ref, list[Symptom]]] = defaultdict(lambda: defaultdict(list))
    for symptom in (
        each
        for own in cluster_health(context).symptoms.values()
        for each in own
        if each.is_current or each.severity is None
    ):
        if (owner := symptom.owner(context.snapshot)).kind == "Job":
            found[owner.namespace][owner].append(symptom)
    return found
