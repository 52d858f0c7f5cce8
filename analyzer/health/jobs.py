"""Jobs and CronJobs that failed, and have not succeeded since."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime

from analyzer.context import Context
from analyzer.health.symptoms import Failure, Observations, State, Symptom, is_recent, seconds_since
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.masking.text import quoted
from analyzer.model.base import Pasted, Ref, Value
from analyzer.model.errors import Severity
from analyzer.model.fields import Fields
from analyzer.model.object_events import age, events_of, occurrences
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration, listing, timestamp
from analyzer.model.workload import Workload
from analyzer.relations.owners import children, pods_of


class FailedJob(Value, frozen=True):
    job: Workload | None
    text: str
    time: datetime | None


_HOUR, _DAY = 3600, 86_400
_WIND_DOWN_SECONDS = 60
_SKIPPED_RUNS = 3
_SIDECAR = re.compile("proxy|sidecar|agent|envoy|linkerd|daprd|fluent|beat|log|exporter|collector|tunnel")
_MISSED_RUNS = ("MissSchedule", "FailedNeedsStart", "UnparseableSchedule", "InvalidSchedule", "UnknownTimeZone")


def job_health(context: Context, workload: Workload) -> Observations:
    snapshot = context.snapshot
    if workload.kind == "CronJob" or _has_ended(workload):
        yield State.HEALTHY
    elif pods_of(snapshot, workload):
        yield State.PROGRESSING
    if failed := job_failure(snapshot, workload):
        seconds, message = seconds_since(snapshot, failed.time) or 0, failed.text
        if failed.job:
            who = "" if failed.job is workload else f"its last Job, {failed.job.name}, "
            when = f" {duration(seconds)} ago" if seconds > 0 else ""
            message = f"{who}failed{when}: {quoted(failed.text)}".removesuffix(": ")
        is_old = workload.kind == "Job" and seconds > 7 * _DAY
        severity = Severity.INFO if is_old else None
        yield Symptom(
            Failure.JOB_FAILED,
            workload,
            message,
            {},
            severity,
            words=failed.text,
            since=failed.time,
            is_current=workload.kind == "CronJob" or (seconds <= _DAY and not _was_redone(snapshot, workload)),
        )
    if stuck := _stuck(snapshot, workload) or _unfinished_row(snapshot, workload):
        yield stuck
        return
    events = events_of(snapshot, workload, *_MISSED_RUNS, "SuccessfulCreate") if workload.kind == "CronJob" else []
    if events and events[0].reason in _MISSED_RUNS and age(snapshot, events[0]) <= _DAY:
        words = f"{events[0].reason}: {quoted(events[0].message)}"
        yield Symptom(Failure.CRONJOB_NOT_RUNNING, workload, words, words=words, since=events[0].first_seen)


def _was_redone(snapshot: Snapshot, job: Workload) -> bool:
    """A later Job with nearly its name and the same containers has completed."""

    def stem(each: Workload) -> tuple[str, str, list[str]]:
        return each.namespace, each.name.partition("-")[0], [one.name for one in spec_of(snapshot, each).containers]

    later = (
        each
        for each in _completed_jobs(snapshot).get(job.namespace, ())
        if each.created and job.created and each.created > job.created
    )
    return any(stem(each) == stem(job) for each in later)


@once
def _completed_jobs(snapshot: Snapshot) -> Mapping[str, Sequence[Workload]]:
    found = defaultdict(list)
    for each in snapshot.workloads:
        if each.kind == "Job" and (complete := each.condition("Complete")) and complete.holds:
            found[each.namespace].append(each)
    return found


def lingering_sidecars(snapshot: Snapshot, pod: Pod) -> list[str]:
    """Returns the containers that keep a Job's pod running after its work is done."""
    if pod.phase != "Running" or pod.owner is None or pod.owner.kind != "Job":
        return []
    ends = {each.name: each.state.terminated for each in pod.statuses if each.state.terminated}
    running = [each.name for each in pod.statuses if each.state.running]
    if not ends or any(
        end.exit_code or is_recent(snapshot, end.finished_at, _WIND_DOWN_SECONDS) for end in ends.values()
    ):
        return []
    is_main_done = pod.resources.containers[0].name in ends
    return running if is_main_done or all(map(_SIDECAR.search, running)) else []


def kept_running(snapshot: Snapshot, pod: Pod, job: Workload | Ref, remark: str) -> Symptom | None:
    if not (sidecars := lingering_sidecars(snapshot, pod)):
        return None
    message = f"the work of pod {pod.name} is done, and its container {listing(sidecars)} runs on{remark}"
    advice = f"Move {listing(sidecars)} to initContainers with restartPolicy: Always, and delete the stuck run."
    return Symptom(Failure.JOB_STUCK, job, message, advice=advice, since=pod.created)


def _stuck(snapshot: Snapshot, workload: Workload) -> Symptom | None:
    blocked = events_of(snapshot, workload, "JobAlreadyActive")[:1]
    blocking = "".join(f"; it blocks the next run: {quoted(event.message)}" for event in blocked)
    for pod in pods_of(snapshot, workload):
        if symptom := kept_running(snapshot, pod, workload, blocking):
            return symptom
    runs = children(snapshot).get(workload.ref, ())
    if not runs or _has_ended(runs[0]) or occurrences(blocked) < _SKIPPED_RUNS:
        return None
    seconds, usual = snapshot.seconds_since(runs[0].created) or 0, 0.0
    for run in runs[1:]:
        if (complete := run.condition("Complete")) and complete.last_transition_time and run.created:
            usual = max(usual, (complete.last_transition_time - run.created).total_seconds())
    if seconds <= _SKIPPED_RUNS * usual or not all(pod.ready for pod in pods_of(snapshot, runs[0]) if pod.live):
        return None
    message = f"its Job {runs[0].name} has run for {duration(seconds)}{blocking}"
    return Symptom(Failure.JOB_STUCK, workload, message, since=runs[0].created)


def _unfinished_row(snapshot: Snapshot, workload: Workload) -> Symptom | None:
    """Before 1.30, `get jobs` shows a failed Job as it does one that runs."""
    runs = children(snapshot).get(workload.ref, ()) if workload.kind == "CronJob" else [workload]
    if not runs or runs[0].pasted is not Pasted.FRAGMENT or runs[0].conditions or pods_of(snapshot, runs[0]):
        return None
    seconds = snapshot.seconds_since(runs[0].created) or 0
    if seconds <= _HOUR or Fields.of(snapshot, runs[0])["status"]["active"]:
        return None
    who = "" if runs[0] is workload else f"its last Job, {runs[0].name}, "
    message = f"{who}has not completed in {duration(seconds)}: it has failed, or still runs"
    advice = "Ask for `kubectl describe job`, and for the logs of its pods."
    return Symptom(Failure.JOB_STUCK, workload, message, advice=advice, is_current=False)


def job_failure(snapshot: Snapshot, workload: Workload) -> FailedJob | None:
    if workload.kind == "CronJob":
        return _last_run(snapshot, workload)
    if workload.owner and workload.owner.kind == "CronJob":
        siblings = children(snapshot)[workload.ref._replace(kind="CronJob", name=workload.owner.name)]
        if next(filter(_has_ended, siblings), None) is not workload:
            return None
    return _failure(workload)


def _has_ended(job: Workload) -> bool:
    return any(each.holds and each.type in ("Complete", "Failed") for each in job.conditions)


def _failure(job: Workload) -> FailedJob | None:
    condition = job.condition("Failed")
    if not (condition and condition.holds):
        return None
    text = ": ".join(filter(None, (condition.reason, condition.message)))
    return FailedJob(job, text, condition.last_transition_time)


def _last_run(snapshot: Snapshot, cron_job: Workload) -> FailedJob | None:
    fields = Fields.of(snapshot, cron_job)
    if fields["spec"]["suspend"].value is True:
        return None
    status = fields["status"]
    scheduled, succeeded = status["lastScheduleTime"].time, status["lastSuccessfulTime"].time
    if last := next(filter(_has_ended, children(snapshot).get(cron_job.ref, ())), None):
        # With a history limit of zero, the Jobs that succeeded are gone.
        has_succeeded_since = succeeded and last.created and succeeded > last.created
        if not has_succeeded_since and (failed := _failure(last)):
            return failed
    if scheduled and succeeded and succeeded < scheduled and not status["active"].items:
        text = (
            f"the run of {timestamp(scheduled)} did not succeed; the last successful run ended {timestamp(succeeded)}"
        )
        return FailedJob(None, text, scheduled)
    return None
