"""A container ends by itself."""

from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.logs.container import FailingContainer
from analyzer.diagnosis.logs.lines import tells_of_failure
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.health import symptoms_of
from analyzer.health.symptoms import Failure
from analyzer.model.pod import UNKNOWN_EXIT_CODE
from analyzer.relations.owners import BATCH_KINDS

_DISTINCT_CHARACTERS = 60


@explains(of=FailingContainer)
def program_exits(case: Case, container: FailingContainer) -> Proposals:
    end, evidence = container.end, [*container.log_evidence, container.restart_evidence]
    if (
        not end
        or end.exit_code == 137
        or end.reason in ("Unknown", "ContainerStatusUnknown")
        or container.calls_the_unseen
    ):
        return
    if end.exit_code == UNKNOWN_EXIT_CODE and not container.lines:  # it may as well have been killed
        return
    if end.exit_code in (126, 127):
        message = f"cannot start {container.name}: its command cannot be run"
        yield case.blame("command-invalid", message, *evidence, detail=Detail.GENERAL, grounds=Grounds.DERIVED)
    exits = "exits" if end.exit_code == UNKNOWN_EXIT_CODE else f"exits with code {end.code}"
    code, message = "application-error", f"crashes: {container.name} {exits}"
    grounds = Grounds.INFERRED
    if not end.exit_code:
        message = f"does not keep running: {container.name} exits with code 0, and is restarted"
    if container.pod.pasted and case.owner.kind in BATCH_KINDS:
        code = "job-failed"
    for failed in symptoms_of(case.context, case.owner, Failure.JOB_FAILED):
        code, message = "job-failed", f"has failed: {container.name} {exits}"
        evidence.append(Case(case.context, failed).recorded)
        grounds = Grounds.RECORDED
    advice = "" if container.lines else "Read its previous log (logs --previous), or roll back."
    if case.context.reads_logs and not container.lines:
        advice = "Collect its previous log (kubectl logs --previous): the snapshot does not have it."
    if container.failed_calls:
        advice = "It fails on a call to a server. Check that address, the server, and the network between them."
    if not end.exit_code:
        advice = "Keep its process in the foreground, or run it as a Job if it is meant to end."
    # Workloads that fail on the same peer, or with the same long message, are one incident.
    is_telling = tells_of_failure(container.telling[:1]) and len(container.telling[0]) > _DISTINCT_CHARACTERS
    group = (container.pod.namespace, container.telling[0]) if container.failed_calls or is_telling else None
    yield case.blame(code, message, *evidence, detail=Detail.DEFAULT, grounds=grounds, advice=advice, group=group)
