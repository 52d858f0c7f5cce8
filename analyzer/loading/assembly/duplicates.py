"""Each object once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import chain
from typing import TypeVar

from msgspec import structs

from analyzer.model.base import Object
from analyzer.model.errors import Problem, ProblemCode, Severity
from analyzer.model.node import Node
from analyzer.model.pod import Pod

_K = TypeVar("_K")
_O = TypeVar("_O", bound=Object)
_KINDS_THAT_TOTALS_NEED = ("Node", "Pod", "HorizontalPodAutoscaler")
_KINDS_WITHOUT_MANIFESTS = ("Event", "Lease", "NodeMetrics", "PodMetrics")
_KINDS_WITHOUT_HEALTH = ("Namespace", "Lease", "NodeMetrics", "PodMetrics")


def newest_of_each(
    objects: Sequence[_O], kind_of: Callable[[_O], _K], problems: list[Problem]
) -> dict[_K, dict[str, _O]]:
    """By kind, and then in the order of their paths. Copies that contradict each other are added to `problems`."""
    by_kind: dict[_K, dict[str, _O]] = defaultdict(dict)
    for obj in _with_masked_names_apart(objects):
        index = by_kind[kind_of(obj)]
        known = index.setdefault(obj.path, obj)
        if known is not obj:
            older, newer = (known, obj) if _is_newer(obj, known) else (obj, known)
            index[obj.path] = newer
            if older.is_manifest and not newer.is_manifest and older.kind not in _KINDS_WITHOUT_MANIFESTS:
                problems.append(_not_applied(older, newer))
            elif _is_conflict(older, newer):
                problems.append(_replaced(older, newer))
    return {kind: {path: index[path] for path in sorted(index)} for kind, index in by_kind.items()}


def with_namesakes_apart(objects: Sequence[_O], kind_of: Callable[[_O], _K]) -> list[_O]:
    """For objects of several clusters. A pod or node that is not ready keeps its name; the next is `name~2`."""
    identities: dict[tuple[_K, str], dict[str, int]] = defaultdict(dict)
    apart = []
    for obj in sorted(objects, key=_is_ready):
        known = identities[kind_of(obj), obj.path]
        number = known.setdefault(obj.uid or obj.file, len(known) + 1)
        keeps_name = number == 1 or obj.kind in _KINDS_WITHOUT_HEALTH
        apart.append(obj if keeps_name else structs.replace(obj, name=f"{obj.name}~{number}"))
    return apart


def with_default_namespace(index: dict[str, _O]) -> dict[str, _O]:
    """An object without a namespace is in `default`, as for kubectl, unless it would hide another there."""
    to_move = [obj for obj in index.values() if not obj.namespace and f"default/{obj.name}" not in index]
    for obj in to_move:
        index[f"default/{obj.name}"] = index.pop(obj.path).moved_to("default")
    return dict(sorted(index.items())) if to_move else index


def newest_time(objects: Iterable[Object]) -> datetime | None:
    return max(filter(None, chain.from_iterable(obj.past_times() for obj in objects)), default=None)


def _is_ready(obj: Object) -> bool:
    return isinstance(obj, Pod | Node) and bool(obj.ready)


def _not_applied(manifest: Object, live: Object) -> Problem:
    return Problem(
        severity=Severity.WARNING,
        file=manifest.file,
        line=manifest.line,
        object=str(manifest.ref),
        message=f"this manifest was not applied: the live object at {live.file}:{live.line} is counted in its place. "
        "`whatif --apply` applies manifests",
        code=ProblemCode.MANIFEST_NOT_APPLIED,
    )


def _replaced(older: Object, newer: Object) -> Problem:
    message = f"another object of this name, at {newer.file}:{newer.line}, is counted in place of this one"
    return Problem(severity=Severity.WARNING, file=older.file, line=older.line, object=str(older.ref), message=message)


def _is_conflict(one: Object, other: Object) -> bool:
    """Not merely two states of one object: two in one file, or two that differ with nothing to tell the newer."""
    if one.pasted or other.pasted:
        return False
    if one.file == other.file and one.uid != other.uid:
        return True
    if one.resource_version or other.resource_version or one.kind not in _KINDS_THAT_TOTALS_NEED:
        return False
    return not one.equals_apart_from_place(other)


def _with_masked_names_apart(objects: Sequence[_O]) -> Iterable[_O]:
    """Objects whose names were masked alike get the start of their uid as a suffix."""
    uids = defaultdict(set)
    for obj in objects:
        if "***" in obj.name:
            uids[obj.ref].add(obj.uid)
    if not uids:
        return objects
    return (structs.replace(o, name=f"{o.name}-{o.uid[:8]}") if len(uids.get(o.ref, ())) > 1 else o for o in objects)


def _is_newer(obj: Object, other: Object) -> bool:
    if bool(obj.pasted) != bool(other.pasted) and not (obj.is_manifest or other.is_manifest):
        return not obj.pasted
    version, other_version = _version(obj.resource_version), _version(other.resource_version)
    if version >= 0 or other_version >= 0:
        return version > other_version
    if obj.is_manifest != other.is_manifest:
        return other.is_manifest
    time, other_time = newest_time([obj]), newest_time([other])
    return time is not None and (other_time is None or time > other_time)


def _version(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 30 else -1
