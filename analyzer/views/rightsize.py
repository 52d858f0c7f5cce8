"""Requests against peak usage."""

from collections.abc import Iterator, Sequence

from analyzer.analysis.rightsize.results import ContainerSizing, HpaEffect, Rightsizing, Sizing
from analyzer.analysis.series import Gap
from analyzer.document import (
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
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import amount, amount_of, counted, duration, number
from analyzer.views import common
from analyzer.views.common import NUMBER
from analyzer.views.series import gaps_section, span_of

_MOST, _MOST_DETAILED = 25, 2000
_COLUMNS = [
    Column("Container"),
    Column("Pods", NUMBER),
    *(Column(f"{name} {what}", NUMBER) for name in ("CPU", "Memory") for what in ("peak", "request")),
    Column("Samples", NUMBER),
]


def rightsize_view(result: Rightsizing, detailed: bool) -> Document:
    most = _MOST_DETAILED if detailed else _MOST
    over = [each for each in reversed(result.containers) if each.uses_more_than_requested]
    others = [each for each in result.containers if not each.uses_more_than_requested]
    under = [each for each in others if _is_lowered(each)]
    killed = [each for each in others if not _is_lowered(each) and each.oom_killed]
    fine = [each for each in others if not _is_lowered(each) and not each.oom_killed]
    blocks: list[Block] = [_headline(result, len(under), len(over)), *common.warnings((), result.caveats)]
    sections = (
        ("savings", "Request more than they use", under),
        ("short", "Use more than they request", over),
        ("killed", "Were OOM-killed", killed),
        ("fine", "Leave as they are", fine),
    )
    blocks += [Section(anchor, title, list(_containers(some, most))) for anchor, title, some in sections if some]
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


def _is_lowered(container: ContainerSizing) -> bool:
    return any(each.suggested < each.requests for each in (container.cpu, container.memory))


def _headline(result: Rightsizing, lowered: int, raised: int) -> Headline:
    def total(sizes: dict[str, int]) -> str:
        return " and ".join(amount_of(name, size) for name, size in sizes.items() if size)

    facts = [
        Fact("Suggested", f"the highest usage of any replica in any sample, plus {number(result.margin_percent)}%")
    ]
    if raised:
        facts.append(Fact("Too low", counted(raised, "container"), f"they need {total(result.increase) or 'no'} more"))
    killed = sum(each.oom_killed for each in result.containers)
    if killed:
        facts.append(Fact("OOM-killed", counted(killed, "container"), "their memory is not lowered"))
    saving = total(result.saving)
    text = f"Lower requests would give back {saving}." if saving else "No request is worth lowering."
    if raised or killed or result.caveats:
        return Headline(text, Tone.WARNING, facts)
    return Headline(text, Tone.INFO if lowered else Tone.GOOD, facts)


def _containers(containers: Sequence[ContainerSizing], most: int) -> Iterator[Block]:
    shown, rest = common.first(containers, most, "containers")
    rows = [
        Row([_name(each), each.replicas, *_cells(CPU, each.cpu), *_cells(MEMORY, each.memory), _samples(each)])
        for each in shown
    ]
    yield Table(_COLUMNS, rows)
    if notes := [f"{_name(each)}: {'; '.join(each.notes)}." for each in shown if each.notes]:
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
    if container.samples == 1 or not (container.first_sample and container.last_sample):
        return f"{container.samples:,}"
    return f"{container.samples:,} in {duration((container.last_sample - container.first_sample).total_seconds())}"


def _hpa(effect: HpaEffect) -> str:
    when = "sooner" if effect.would_scale_at < effect.scales_at else "later"
    return (
        f"hpa {effect.namespace}/{effect.name} scales at {effect.target_percent}% of requests, which is "
        f"{amount_of(effect.resource, effect.scales_at)} a pod. It would scale {when}, at "
        f"{amount(effect.resource, effect.would_scale_at)}. "
        f"A target of {effect.suggested_target_percent}% keeps its behaviour."
    )
