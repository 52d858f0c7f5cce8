"""What a bundle already knows of an incident: the alerts that fire, and what the nodes' own logs say."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta

from analyzer.context import Context
from analyzer.health.node_log_faults import BOOTED, OOM_KILL, LoggedFault, logged_faults
from analyzer.health.symptoms import Symptom
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.incident import Evidence
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.relations.alerts import alerts_by_subject

_MOST_ALERTS, _MOST_LINES = 3, 3
_BEFORE_A_NODE_FAILS = timedelta(minutes=15)
_AROUND_A_KILL = timedelta(seconds=30)


def alert_evidence(snapshot: Snapshot, involved: Collection[Ref]) -> list[Evidence]:
    """One for each name of an alert, those on the first objects first."""
    by_subject, found = alerts_by_subject(snapshot), dict[str, Evidence]()
    for alert in (alert for ref in involved for alert in by_subject.get(ref, ())):
        text = f"Alert {alert.name} fires: {quoted(alert.message)}".removesuffix(": ")
        found.setdefault(alert.name, Evidence("alert", text, alert.since))
    return list(found.values())[:_MOST_ALERTS]


def node_log_evidence(context: Context, symptoms: Sequence[Symptom]) -> list[Evidence]:
    """The first line of each sort."""
    found: dict[str, Evidence] = {}
    for symptom in symptoms if context.reads_logs and context.snapshot.other_logs else ():
        for fault in _faults_behind(context.snapshot, symptom):
            source = f"{fault.unit} on {fault.node}: {fault.text}"
            found.setdefault(fault.reason, Evidence("log", f"Log of {source}" if fault.time else source, fault.time))
    return list(found.values())[:_MOST_LINES]


def _faults_behind(snapshot: Snapshot, symptom: Symptom) -> Iterator[LoggedFault]:
    subject = symptom.subject
    if isinstance(subject, Node):
        start = symptom.since and symptom.since - _BEFORE_A_NODE_FAILS
        for fault in logged_faults(snapshot).get(subject.name, ()):
            is_recent = fault.time >= start if fault.time and start else fault.reason != BOOTED
            if is_recent:
                yield fault
    elif isinstance(subject, Pod) and (kills := _kills(subject)):
        for fault in logged_faults(snapshot).get(subject.node_name, ()):
            if fault.reason == OOM_KILL and fault.time and any(abs(fault.time - at) <= _AROUND_A_KILL for at in kills):
                yield fault


def _kills(pod: Pod) -> list[datetime]:
    ends = (end for status in pod.all_statuses for end in (status.previous, status.state.terminated) if end)
    return [end.finished_at for end in ends if end.finished_at and (end.reason == "OOMKilled" or end.exit_code == 137)]
