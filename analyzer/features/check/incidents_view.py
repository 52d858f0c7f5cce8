"""Incidents: the top of a report, of `check` and of `why`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from analyzer.checks.finding import Finding, by_workload
from analyzer.features.common import view as common
from analyzer.model.incident import Evidence, Incident
from analyzer.model.words import counted, in_utc, is_undated, timestamp
from analyzer.render.document import Badge, Block, Box, CauseMap, Entries, Entry, Link, Section, Tone

_MOST, _MOST_DETAILED = 10, 100
_MOST_EFFECTS, _MOST_EFFECTS_DETAILED = 8, 50
_DRAWN_EFFECTS = (6, 2, 2)
"""Of the worst incident, and of the next ones."""
_LABELS = {
    "log": "Log of ",
    "spec": "Spec: ",
    "status": "Status: ",
    "event": "Event ",
    "usage": "",
    "alert": "",
}


def incident_summary(incidents: Sequence[Incident]) -> str:
    return (
        f"{counted(len(incidents), 'incident')}{':' if len(incidents) == 1 else '. The worst:'} {incidents[0].summary}."
    )


def cause_maps(incidents: Sequence[Incident]) -> list[CauseMap]:
    """An object that has no place of its own in the page leads to its incident."""
    maps = []
    for number, (incident, room) in enumerate(zip(incidents, _DRAWN_EFFECTS, strict=False), 1):
        address, effects = f"incident/{number}", incident.effects
        drawn = (
            effects if len(effects) <= room else sorted(effects, key=lambda each: each.kind == "DaemonSet")[: room - 1]
        )
        cause, *boxes = (
            Box(Link(str(each.ref), [common.anchor(each.ref), address]), each.message)
            for each in (incident.cause, *drawn)
        )
        if len(drawn) < len(effects):
            boxes.append(Box(Link(f"{len(effects) - len(drawn):,} more effects", [address])))
        if not effects:
            boxes.append(Box(Link(incident.summary, [address])))
        maps.append(CauseMap(Link(_badge(incident).text, [address]), cause, boxes))
    return maps


def _badge(incident: Incident) -> Badge:
    if incident.cause.code == "unexplained":
        return Badge("cause unknown", Tone.WARNING)
    return Badge("cause" if incident.cause.confidence == "certain" else "likely cause", Tone.ERROR)


def incidents_section(
    incidents: Sequence[Incident], findings: Sequence[Finding], now: datetime | None, detailed: bool
) -> Iterator[Section]:
    if not incidents:
        return
    shown, rest = common.first(
        incidents, _MOST_DETAILED if detailed else _MOST, "incidents, the worst", "kubesnap check -o json"
    )
    rules: list[Counter[str]] = [Counter() for _ in shown]
    for group in by_workload(each for each in findings if each.incident is not None and each.incident < len(shown)):
        rules[group[0].incident or 0][group[0].rule] += 1
    entries = [incident_entry(each, now, detailed, rules[number], number) for number, each in enumerate(shown)]
    blocks: list[Block] = [Entries(entries), *rest]
    yield Section("incidents", "Incidents", blocks)


def incident_entry(
    incident: Incident,
    now: datetime | None,
    detailed: bool,
    rules: Counter[str] | None = None,
    number: int | None = None,
) -> Entry:
    cause, most = incident.cause, _MOST_EFFECTS_DETAILED if detailed else _MOST_EFFECTS
    items = [(common.link(each.ref), each.message) for each in incident.effects[:most]]
    if len(incident.effects) > most:
        items.append((Link(f"and {len(incident.effects) - most:,} more", []), ""))
    counts = [rule if count == 1 else f"{rule} ({count:,})" for rule, count in (rules or {}).items()]
    return Entry(
        badge=_badge(incident),
        subject=common.link(cause.ref, f"{cause.ref} {cause.message}"),
        lines=[_evidence_line(each, now) for each in incident.evidence],
        items=items,
        items_label="Effects",
        footnote=f"Code: {cause.code}" + (f". Findings: {', '.join(counts)}" if counts else ""),
        advice=incident.advice,
        command=incident.command,
        anchor="" if number is None else f"incident/{number + 1}",
    )


def _evidence_line(evidence: Evidence, now: datetime | None) -> str:
    if evidence.time is None and evidence.source == "change":
        return evidence.text[:1].upper() + evidence.text[1:]
    if evidence.time is None:
        return _LABELS[evidence.source] + evidence.text
    moment = in_utc(evidence.time)
    if is_undated(moment):
        return f"{timestamp(moment)}  {evidence.text}"
    is_today = now is not None and in_utc(now).date() == moment.date()
    return f"{moment:%H:%M}  {evidence.text}" if is_today else f"{moment:%Y-%m-%d %H:%M}  {evidence.text}"
