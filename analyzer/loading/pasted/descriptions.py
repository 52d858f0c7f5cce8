"""Tell what a description is of, and read it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from analyzer.loading.parsing.pasted_text import Part
from analyzer.loading.pasted import autoscalers, nodes, other_kinds, pods, workloads
from analyzer.loading.pasted.events import described_events, pod_named_in
from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.values import Sketch, Tree, UnreadableError
from analyzer.model.base import Pasted
from analyzer.model.built_in_kinds import KNOWN_KINDS


class _Reader(NamedTuple):
    signs: tuple[str, ...]
    """Titles that no kind before it in the table has."""
    read: Callable[[Section], Tree]
    ends: tuple[str, ...]
    """Without one of these titles it is cut short."""
    beside: Callable[[Section, str], Iterator[Sketch]] | None = None


_TEMPLATE = ("Pod Template",)
_NESTED = ("Containers", "Addresses", "Metrics", "Metadata")
_READERS = {
    "Node": _Reader(
        ("Roles", "Role", "Allocatable", "Allocated resources"),
        nodes.described_node,
        ("Allocated resources",),
        nodes.beside_node,
    ),
    "HorizontalPodAutoscaler": _Reader(("Reference",), autoscalers.described_hpa, ("Max replicas",)),
    "Pod": _Reader(("Node", "Containers"), pods.described_pod, ("Tolerations", "QoS Tier")),
    "Deployment": _Reader(("StrategyType",), workloads.described_deployment, _TEMPLATE),
    "StatefulSet": _Reader(("Update Strategy", "Volume Claims"), workloads.described_replicas, _TEMPLATE),
    "DaemonSet": _Reader(("Desired Number of Nodes Scheduled",), workloads.described_daemon_set, _TEMPLATE),
    "CronJob": _Reader(("Schedule",), workloads.described_cron_job, _TEMPLATE),
    "Job": _Reader(("Pods Statuses",), workloads.described_job, _TEMPLATE),
    "ReplicaSet": _Reader(("Pods Status",), workloads.described_replicas, _TEMPLATE),
    "ReplicationController": _Reader((), workloads.described_controller, _TEMPLATE),
    "Service": _Reader(
        ("Session Affinity", "IP Families"),
        other_kinds.described_service,
        ("Session Affinity",),
        other_kinds.beside_service,
    ),
    "PersistentVolumeClaim": _Reader(("Volume",), other_kinds.described_claim, ("Finalizers",)),
}
_CUSTOM = _Reader((), other_kinds.described_custom_object, ("Metadata",))


def read_description(part: Part, warn: Callable[[int, str], None]) -> Iterator[Sketch]:
    """A part may start anywhere in the description, if its command names the object."""
    lines = Section.of(part.lines).lines
    events_at = next((at for at, line in enumerate(lines) if _starts_events(line.text)), len(lines))
    description, first_line = Section("", "", lines[:events_at]), lines[0].number
    word, name = part.command.target if part.command.verb == "describe" else ("", "")
    kind, name = _kind_of(description, word), description["Name"].value or name
    namespace = description["Namespace"].value or part.command.namespace
    if not name and (named := pod_named_in(lines[events_at:])):
        kind, (namespace, name) = "Pod", named
    if not name:
        raise UnreadableError("it is part of a description, without the name of its object")
    yield from described_events(lines[events_at:], kind, namespace, name) if kind else ()
    reader = _CUSTOM if description["API Version"] else _READERS.get(kind)
    if reader is None:
        raise UnreadableError(f"it describes the {kind or 'object'} {name}, and kubesnap cannot read that kind's text")
    if not description.sections:
        return
    if any(description[title] for title in _NESTED) and not any(line.indent for line in lines):
        raise UnreadableError(f"the description of {name} has lost its indentation")
    is_whole = description["Name"] and any(map(description.__getitem__, reader.ends)) and not description.has_elision
    if not is_whole:
        warn(first_line, f"only part of the description of {name} is there; the rest is unknown")
    pasted = Pasted.DESCRIPTION if is_whole else Pasted.FRAGMENT
    yield Sketch(
        kind, namespace, name, reader.read(description), pasted, first_line, _own_text(part, events_at < len(lines))
    )
    yield from reader.beside(description, name) if reader.beside else ()


def _starts_events(text: str) -> bool:
    return text.startswith(("Events:", "No events.")) or text.split() == ["Type", "Reason", "Age", "From", "Message"]


def _kind_of(description: Section, word: str) -> str:
    if description["API Version"]:
        return description["Kind"].value
    typed = next((each.kind for each in KNOWN_KINDS.values() if each.is_called(word)), "")
    shown = next((kind for kind, reader in _READERS.items() if any(map(description.__getitem__, reader.signs))), "")
    return typed if typed == "ReplicationController" or not shown else shown


def _own_text(part: Part, has_events: bool) -> str:
    """Without the prose that follows it."""
    lines = part.lines
    last = max(at for at, line in enumerate(lines) if not at or line.indent or line.text.startswith("Events:"))
    return "".join(f"{line.text}\n" for line in (lines[: last + 1] if has_events else lines)).rstrip("\n") + "\n"
