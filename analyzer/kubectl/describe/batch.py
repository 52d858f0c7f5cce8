"""`describe job` and `describe cronjob`."""

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, UNSET, Lines, optional
from analyzer.kubectl.describe import parts
from analyzer.kubectl.describe.template import pod_template
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration

_LONGEST_INDEXES = 50


def job(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec, status = fields["spec"], fields["status"]
    yield from parts.identity(obj)
    yield f"Selector:\t{parts.label_selector(spec['selector'])}"
    yield from parts.labels_and_annotations(obj, fields)
    yield from parts.controlled_by(obj)
    yield from optional("Parallelism", spec["parallelism"])
    yield f"Completions:\t{parts.or_unset(spec['completions'])}"
    yield from optional("Completion Mode", spec["completionMode"])
    yield from optional("Suspend", spec["suspend"])
    yield from optional("Backoff Limit", spec["backoffLimit"])
    yield from optional("TTL Seconds After Finished", spec["ttlSecondsAfterFinished"])
    started, completed = status["startTime"].time, status["completionTime"].time
    if started:
        yield f"Start Time:\t{common.date(started)}"
    if completed:
        yield f"Completed At:\t{common.date(completed)}"
    if started and completed:
        yield f"Duration:\t{duration((completed - started).total_seconds())}"
    yield from optional("Active Deadline Seconds", _seconds(spec["activeDeadlineSeconds"]))
    ready = f" ({status['ready']} Ready)" if status["ready"] else ""
    yield (
        f"Pods Statuses:\t{status['active'].number} Active{ready} / "
        f"{status['succeeded'].number} Succeeded / {status['failed'].number} Failed"
    )
    if str(spec["completionMode"]) == "Indexed":
        yield f"Completed Indexes:\t{_cut_at_comma(str(status['completedIndexes'])) or NONE}"
    yield from pod_template(spec["template"])


def cron_job(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    spec, status = fields["spec"], fields["status"]
    job_spec = spec["jobTemplate"]["spec"]
    yield from parts.heading(obj, fields)
    yield f"Schedule:\t{spec['schedule']}"
    yield f"Concurrency Policy:\t{spec['concurrencyPolicy']}"
    yield f"Suspend:\t{str(spec['suspend']).capitalize() or UNSET}"
    yield f"Successful Job History Limit:\t{parts.or_unset(spec['successfulJobsHistoryLimit'])}"
    yield f"Failed Job History Limit:\t{parts.or_unset(spec['failedJobsHistoryLimit'])}"
    yield f"Starting Deadline Seconds:\t{_seconds(spec['startingDeadlineSeconds']) or UNSET}"
    yield f"Selector:\t{parts.label_selector(job_spec['selector']) if job_spec['selector'] else UNSET}"
    yield f"Parallelism:\t{parts.or_unset(job_spec['parallelism'])}"
    yield f"Completions:\t{parts.or_unset(job_spec['completions'])}"
    yield from optional("Active Deadline Seconds", _seconds(job_spec["activeDeadlineSeconds"]))
    yield from pod_template(job_spec["template"])
    scheduled = status["lastScheduleTime"].time
    yield f"Last Schedule Time:\t{common.date(scheduled) if scheduled else UNSET}"
    yield f"Active Jobs:\t{', '.join(str(each['name']) for each in status['active'].items) or NONE}"


def _seconds(field: Fields) -> str:
    return f"{field}s" if field else ""


def _cut_at_comma(indexes: str) -> str:
    comma = indexes.find(",", _LONGEST_INDEXES)
    return indexes if comma < 0 else f"{indexes[:comma]},..."
