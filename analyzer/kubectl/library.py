"""The objects and logs of a snapshot, for programs."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any

from analyzer.kubectl.api_resources import resolve_kind
from analyzer.kubectl.coverage import coverage_warnings, is_unknown
from analyzer.kubectl.log_text import LogOptions, LogText
from analyzer.kubectl.logs import LogRequest, find_logs
from analyzer.kubectl.serialization import collected_fields
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.scope import make_scope
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import in_utc
from analyzer.store import logs


def objects(
    snapshot: Snapshot, kind: str | None = None, *, namespaces: Sequence[str] = (), selector: str = ""
) -> Iterator[dict[str, Any]]:
    """Each object as `get -o json` prints it. `kind` is any name that `get` takes; without it, every kind comes.

    Raises `NotFoundError` if the kind was not collected, or not in one of the namespaces.
    """
    scope = make_scope(namespaces, selector)
    if kind is None:
        indexes = [*snapshot.objects.values(), *snapshot.records.values()]
    else:
        about = resolve_kind(snapshot, kind)
        places: Sequence[str | None] = sorted(scope.namespaces) or [None]
        for namespace in places:
            if is_unknown(snapshot, about, namespace):
                raise NotFoundError(next(coverage_warnings(snapshot, [about], namespace)))
        indexes = [snapshot.of_kind(about)]
    every = chain.from_iterable(index.values() for index in indexes)
    return (collected_fields(snapshot, obj) for obj in every if scope.has(obj))


def read_log(
    snapshot: Snapshot,
    pod: str,
    *,
    namespace: str = "default",
    container: str | None = None,
    previous: bool = False,
    tail: int | None = None,
    since: datetime | None = None,
    timestamps: bool = False,
) -> Iterator[str]:
    """The lines of a container's log, without their ends. `pod` is a name or `KIND/NAME`, as for `logs`."""
    request = LogRequest(target=pod, namespace=namespace, container=container, previous=previous)
    (found,) = find_logs(snapshot, request, lambda note: None)
    file = found.log.file
    if file.is_tail and not (tail is not None and 0 <= tail <= len(logs.last_lines(snapshot, found.log))):
        raise KubesnapError(f"{file.label}: only the end of this log was kept: load it with whole_logs=True")
    options = LogOptions(
        tail=None if tail is None or tail < 0 else tail, since=since and in_utc(since), timestamps=timestamps
    )
    chunks = logs.read_log(snapshot, found.log)
    if file.is_tail:  # it starts within a line
        chunks = iter([b"".join(chunks).partition(b"\n")[2]])
    return lines_of(
        codecs.iterdecode(LogText(chunks, file.has_times, snapshot.now).printed(options), "utf-8", "replace")
    )


def lines_of(parts: Iterable[str]) -> Iterator[str]:
    held = ""
    for part in parts:
        *whole, held = (held + part).split("\n")
        yield from (line.removesuffix("\r") for line in whole)
    if held:
        yield held
