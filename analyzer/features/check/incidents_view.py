"""Incidents: the top of a report, of `check` and of `why`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from analyzer.checks.finding import Finding, by_workload
from analyzer.features.common import view as common
from analyzer.masking.text import without_middle
from analyzer.model.incident import Evidence, Incident
from analyzer.model.words import counted, in_utc, is_undated, timestamp
from analyzer.render.document import Badge, Block, Box, CauseMap, Entries, Entry, Link, Section, Tone

_MOST, _MOST_DETAILED = 10, 100
_MOST_EFFECTS, _MOST_EFFECTS_DETAILED = 8, 50
_DRAWN_EFFECTS = (6, 2, 2)
"""Of the worst incident, and of the next ones."""
_DRAWN_TEXT, _LONG_QUOTE, _DEEPEST = 130, 60, 5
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
        address, cause = f"incident/{number}", incident.cause
        boxes = [
            Box(Link(box.link.text, [*box.link.anchors, address]), without_middle(box.text, _DRAWN_TEXT), box.depth)
            for box in _effect_tree(incident, room)
        ]
        root = Box(
            Link(str(cause.ref), [common.anchor(cause.ref), address]), without_middle(cause.message, 2 * _DRAWN_TEXT)
        )
        maps.append(
            CauseMap(Link(_badge(incident).text, [address]), root, boxes or [Box(Link(incident.summary, [address]))])
        )
    return maps


def _effect_tree(incident: Incident, most: int) -> list[Box]:
    """Each effect after the one that it follows from. If there are too many, DaemonSets are left out first."""
    effects = incident.effects
    order = sorted(range(len(effects)), key=lambda place: effects[place].kind == "DaemonSet")
    chosen = set(order if len(effects) <= most else order[: most - 1])
    left_out = [place for place in order if place not in chosen]
    below = defaultdict(list)
    for place in (*sorted(chosen), *left_out[:1]):
        above = effects[place].follows
        while above is not None and above not in chosen:
            above = effects[above].follows
        below[above].append(place)

    def branch(above: int | None, depth: int) -> Iterator[Box]:
        for place in below[above]:
            if place in chosen:
                yield Box(common.link(effects[place].ref), _without_repeat(effects[place].message, incident), depth)
                yield from branch(place, min(depth + 1, _DEEPEST))
            else:
                yield Box(Link(f"and {len(left_out):,} more", []), depth=depth)

    return list(branch(None, 0))


def _without_repeat(text: str, incident: Incident) -> str:
    """A controller's message is passed up from object to object, and is quoted only with the cause."""
    quote = incident.cause.message.partition(": ")[2].partition(" (likewise")[0]
    return text.replace(quote, "(as quoted above)") if len(quote) >= _LONG_QUOTE else text


def _badge(incident: Incident) -> Badge:
    if incident.cause.code == "unexplained":
        return Badge("cause unknown", Tone.WARNING)
    return Badge("cause" if incident.cause.confidence == "certain" else "likely cause", Tone.ERROR)


def incidents_section(
    incidents: Sequence[Incident],
    findings: Sequence[Finding],
    now: datetime | None,
    detailed: bool,
    for_gate: bool = False,
) -> Iterator[Section]:
    """An incident stands for its findings, and names their rules."""
    if not incidents:
        return
    shown, rest = common.first(
        incidents, _MOST_DETAILED if detailed else _MOST, "incidents, the worst", "kubesnap check -o json"
    )
    rules: list[Counter[str]] = [Counter() for _ in shown]
    for first, *_ in by_workload(each for each in findings if each.incident is not None and each.incident < len(shown)):
        label = f"{first.severity} {first.rule}{first.baseline_remark}" if for_gate else first.rule
        rules[first.incident or 0][label] += 1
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
    candidates = [f"Possible cause: {each.ref} {each.message} ({each.code})" for each in incident.candidates]
    evidence = [_without_repeat(_evidence_line(each, now), incident) for each in incident.evidence]
    counts = [rule if count == 1 else f"{rule} ({count:,})" for rule, count in (rules or {}).items()]
    return Entry(
        badge=_badge(incident),
        subject=common.link(cause.ref, f"{cause.ref} {cause.message}"),
        lines=candidates + evidence,
        items=_effect_tree(incident, most),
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
