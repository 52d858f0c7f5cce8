"""Load a snapshot."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from analyzer.loading.archives.walker import STDIN, Walker
from analyzer.loading.assembly.merge import merge
from analyzer.loading.bundles.collector import Collector, FileGroup
from analyzer.loading.decoding.contents import Keep
from analyzer.loading.decoding.files import ASK_FOR, FileReader
from analyzer.loading.decoding.workers import Workers
from analyzer.model.errors import KubesnapError
from analyzer.model.kinds import parse_kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted

_MOST_SHOWN = 10


class NothingUsableError(KubesnapError):
    """The input holds no object that kubesnap reads."""

    def __init__(self, snapshot: Snapshot) -> None:
        lines = [str(problem) for problem in snapshot.problems[:_MOST_SHOWN]]
        if len(snapshot.problems) > _MOST_SHOWN:
            lines.append(f"and {counted(len(snapshot.problems) - _MOST_SHOWN, 'more problem')}")
        if not lines:
            others = ", ".join(f"{count} {kind}" for kind, count in snapshot.skipped.items())
            held = f"it holds only {others}" if others else "it is empty"
            lines.append(f"{', '.join(snapshot.inputs)}: no nodes, pods or other objects that kubesnap reads: {held}")
        super().__init__("\n".join((*lines, f"Nothing in the input can be used. Ask for: {ASK_FOR}")))
        self.snapshot = snapshot


def load(
    *paths: str | os.PathLike[str],
    now: datetime | None = None,
    assume_complete: Iterable[str] = (),
    processes: int = 1,
) -> Snapshot:
    """Read files, folders and archives, or `-` for standard input, as one snapshot.

    Damage that leaves something usable is listed in `Snapshot.problems`; otherwise this raises
    `KubesnapError`. `now` is the moment that ages count from, by default the capture time.
    `assume_complete` names kinds, such as "pods", that are known to be complete. With `processes`
    above 1 a large input is parsed by that many workers, and the caller needs a `__main__` guard.
    """
    return read_snapshot([os.fspath(path) for path in paths], now, assume_complete, processes)


def read_snapshot(
    inputs: Sequence[str],
    now: datetime | None = None,
    assume_complete: Iterable[str] = (),
    processes: int = 1,
    keep: Keep = Keep(),  # noqa: B008
    on_read: Callable[[int], None] = lambda size: None,
) -> Snapshot:
    """`load`, with what only the command line needs."""
    if not inputs:
        raise KubesnapError("no snapshot was given: name a file, a folder or an archive")
    words = [assume_complete] if isinstance(assume_complete, str) else assume_complete
    assumed = {parse_kind(word).kind for each in words for word in each.split(",")}
    labels = {name: "<stdin>" if name == STDIN else name.rstrip("/\\") or name for name in inputs}
    sources: list[FileGroup] = []
    with _collector_paused(), closing(Workers(processes, keep)) as workers:
        reader = FileReader(keep, workers)
        for name, label in labels.items():
            collector = Collector(label, reader)
            Walker(name, label, collector, on_read).walk()
            sources += collector.sources()
        del reader, collector  # they hold the keys of the shared values
        moment = now.replace(tzinfo=UTC) if now and now.tzinfo is None else now
        snapshot = replace(merge(sources, moment, assumed), inputs=tuple(labels.values()))
    if not snapshot.objects:
        raise NothingUsableError(snapshot)
    return snapshot


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes millions of objects and no cycles, so the cycle collector would only rescan them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
