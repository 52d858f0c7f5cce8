"""Requests against peak usage."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum

from analyzer.features.common import view as common
from analyzer.features.common.series import Gap
from analyzer.features.common.series_view import gaps_section, span_of
from analyzer.features.common.view import NUMBER
from analyzer.features.rightsize.evidence import LEAST_SAMPLES
from analyzer.features.rightsize.results import ContainerSizing, HpaEffect, Rightsizing, Sizing
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import amount, amount_of, counted, duration, number
from analyzer.render.document import (
    Amount,
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Fact,
    Headline,
    Note,
    Row,
    Section,
    Table,
    Tone,
)

_MOST, _MOST_DETAILED = 25, 2000
_COLUMNS = [
    Column("Container"),
    Column("Pods", NUMBER),
    *(Column(f"{name} {what}", NUMBER) for name in ("CPU", "Memory") for what in ("peak", "request")),
    Column("Samples", NUMBER),
]


class _Group(Enum):
    """The sections come in this order, with these titles."""

    SAVINGS = "Request more than they use"
    SHORT = "Use more than they request"
    UNWELL = "Crash, spike or leak"
    KILLED = "Were OOM-killed"
    UNDECIDED = "Too few samples"
    FINE = "Leave as they are"


def rightsize_view(result: Rightsizing, detailed: bool) -> Document:
    most = _MOST_DETAILED if detailed else _MOST
    blocks: list[Block] = [_headline(result), *common.warnings((), result.caveats)]
    for group in _Group:
        if members := [container for container in result.containers if _group(container) is group]:
            if group is _Group.SHORT:
                members.reverse()
            blocks.append(Section(group.name.lower(), group.value, list(_containers(members, most))))
    if result.hpas:
        shown, rest = common.first(result.hpas, most, "HPAs")
        blocks.append(Section("autoscalers", "What that does to autoscalers", [Bullets(list(map(_hpa, shown))), *rest]))
    if result.patches:
        blocks.append(Note("With -o yaml, these are patches for your manifests."))
    unused = [
        each for each in result.snapshots if each.gap in (Gap.UNREADABLE, Gap.OTHER_CLUSTER, Gap.MIXED, Gap.DAMAGED)
    ]
    blocks += gaps_section("Snapshots that were left out, whole or in part", unused, most)
    return Document("Requests against usage", span_of(result.snapshots), blocks)


def _group(container: ContainerSizing) -> _Group:
    if container.crashes or container.cpu.runaway or container.memory.runaway:
        return _Group.UNWELL
    if container.uses_more_than_requested:
        return _Group.SHORT
    if container.is_changed:
        return _Group.SAVINGS
    if container.oom_killed:
        return _Group.KILLED
    return _Group.FINE if container.enough_samples else _Group.UNDECIDED


def evidence_line(result: Rightsizing) -> str:
    """The line says what was seen, and what more it takes."""
    lacking = [container for container in result.containers if not container.enough_samples]
    best = max(result.containers, key=lambda container: container.samples, default=None)
    seen = "no sample of a steady pod"
    if best and best.samples:
        seen = f"up to {counted(best.samples, 'sample')}{_span(best)} per container"
    if best and not lacking:
        return seen
    needed = f"the {LEAST_SAMPLES} over a day that are needed"
    if len(lacking) == len(result.containers):
        return f"{seen}, short of {needed}"
    return f"{seen}, but {len(lacking):,} of {len(result.containers):,} are short of {needed}"


def _headline(result: Rightsizing) -> Headline:
    def total(sizes: dict[str, int]) -> str:
        return " and ".join(amount_of(name, size) for name, size in sizes.items() if size)

    groups = Counter(map(_group, result.containers))
    saving, is_enough = total(result.saving), any(container.enough_samples for container in result.containers)
    result_line = f"lower requests would give back {saving}" if saving else "no request can safely be lowered"
    facts = [Fact("Result", result_line if is_enough else "no suggestion; below is the usage so far")]
    if result.patches:
        margin = number(result.margin_percent)
        facts.append(Fact("Suggested", f"the highest usage of any replica in any sample, plus {margin}%"))
    if groups[_Group.SHORT]:
        added = f"the patches add {total(result.increase)}" if total(result.increase) else ""
        facts.append(Fact("Too low", counted(groups[_Group.SHORT], "container"), added))
    killed = sum(container.oom_killed for container in result.containers)
    if killed:
        facts.append(Fact("OOM-killed", counted(killed, "container"), "their memory is not lowered"))
    if not is_enough:
        return Headline(f"Too little data to suggest requests: {evidence_line(result)}.", Tone.WARNING, facts)
    text = f"Based on {evidence_line(result)}. A spike between two samples is not seen."
    if killed or result.caveats or groups.keys() - {_Group.SAVINGS, _Group.FINE}:
        return Headline(text, Tone.WARNING, facts)
    return Headline(text, Tone.INFO if saving else Tone.GOOD, facts)


def note_lines(containers: Sequence[ContainerSizing]) -> list[str]:
    return [f"{_name(container)}: {'; '.join(container.notes)}." for container in containers if container.notes]


def _containers(containers: Sequence[ContainerSizing], most: int) -> Iterator[Block]:
    shown, rest = common.first(containers, most, "containers")
    rows = [
        Row([_name(each), each.replicas, *_cells(CPU, each.cpu), *_cells(MEMORY, each.memory), _samples(each)])
        for each in shown
    ]
    yield Table(_COLUMNS, rows)
    if notes := note_lines(shown):
        yield Bullets(notes)
    yield from rest


def _name(container: ContainerSizing) -> str:
    """A container that is named after its workload needs no second name."""
    name = f"{container.namespace}/{container.workload}"
    return name if name.endswith(f"/{container.container}") else f"{name} {container.container}"


def _cells(resource: str, sizing: Sizing) -> list[Cell]:
    now = amount(resource, sizing.requests) if sizing.requests else "none"
    request = now if sizing.suggested == sizing.requests else f"{now} -> {amount(resource, sizing.suggested)}"
    return [Amount(resource, sizing.peak, tone=Tone.WARNING if sizing.is_exceeded else Tone.PLAIN), request]


def _samples(container: ContainerSizing) -> str:
    return f"{container.samples:,}{_span(container)}"


def _span(container: ContainerSizing) -> str:
    if container.samples == 1 or not (container.first_sample and container.last_sample):
        return ""
    return f" in {duration((container.last_sample - container.first_sample).total_seconds())}"


def _hpa(effect: HpaEffect) -> str:
    when = "sooner" if effect.would_scale_at < effect.scales_at else "later"
    return (
        f"hpa {effect.namespace}/{effect.name} scales at {effect.target_percent}% of requests, which is "
        f"{amount_of(effect.resource, effect.scales_at)} a pod. It would scale {when}, at "
        f"{amount(effect.resource, effect.would_scale_at)}. "
        f"A target of {effect.suggested_target_percent}% keeps its behaviour."
    )
