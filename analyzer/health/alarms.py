"""An etcd that refuses writes freezes every status, so only a log can show it."""

from collections.abc import Iterator

from analyzer.context import Context
from analyzer.health.symptoms import Failure, Symptom
from analyzer.masking.text import quoted
from analyzer.relations.edges import servers
from analyzer.store.logs import last_lines, logs_of

_LAST_LINES = 10


def alarms(context: Context) -> Iterator[Symptom]:
    snapshot = context.snapshot
    for pod in servers(context, "etcd") if snapshot.logs and context.reads_logs else ():
        logs = [log for log in logs_of(snapshot, pod.namespace, pod.name) if not log.previous]
        for line in (line for log in logs for line in reversed(last_lines(snapshot, log)[-_LAST_LINES:])):
            if context.packs.is_alarm(line):
                yield Symptom(Failure.OBJECT_NOT_READY, pod, f"its log says: {quoted(line)}", words=line)
                break
