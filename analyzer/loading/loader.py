"""Load a snapshot."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from analyzer.loading.archives.streams import Budget
from analyzer.loading.archives.walker import Walker
from analyzer.loading.assembly.merge import merge
from analyzer.loading.bundles.collector import Collector
from analyzer.loading.bundles.file_group import InputContents
from analyzer.loading.decoding.files import FileReader
from analyzer.loading.decoding.repeats import RepeatLimit
from analyzer.loading.decoding.workers import Workers
from analyzer.loading.inputs import Input, require_analyzable
from analyzer.loading.kinds.common import Pool
from analyzer.loading.parsing import fast_yaml
from analyzer.model.errors import KubesnapError
from analyzer.model.kinds import parse_kinds
from analyzer.model.snapshot import Snapshot
from analyzer.store.blocks import Blocks


def load(
    *paths: str | os.PathLike[str],
    now: datetime | None = None,
    assume_complete: Iterable[str] = (),
    processes: int = 1,
    whole_logs: bool = False,
) -> Snapshot:
    """Read files, folders and archives, or `-` for standard input, as one snapshot.

    Damage that leaves something usable is listed in `Snapshot.problems`; otherwise this raises
    `KubesnapError`. `now` is the moment that ages count from, by default the capture time.
    `assume_complete` names kinds, such as "pods", that are known to be complete. With `processes`
    above 1 a large input is parsed by that many workers, and the caller needs a `__main__` guard.
    Of a log in a tar or a pipe only the end is kept, unless `whole_logs` is set.
    """
    complete = parse_kinds(assume_complete)
    if not fast_yaml.is_installed():
        warnings.warn(fast_yaml.SLOW_WITHOUT_IT, RuntimeWarning, stacklevel=1)  # shown once, whoever calls
    if now and now.tzinfo is None:
        now = now.replace(tzinfo=UTC)
    snapshot = read_snapshot(
        [Input.named(os.fspath(path)) for path in paths], processes=processes, whole_logs=whole_logs, now=now
    )
    require_analyzable(snapshot)
    return snapshot.assuming(complete, now)


def read_snapshot(
    inputs: Sequence[Input],
    *,
    processes: int = 1,
    whole_logs: bool = False,
    now: datetime | None = None,
    blocks: Blocks | None = None,
    on_read: Callable[[int], None] = lambda size: None,
) -> Snapshot:
    """Without `whole_logs`, only the tail is kept of a log that cannot be opened again at no cost."""
    if not inputs:
        raise KubesnapError("no snapshot was given: name a file, a folder or an archive")
    inputs, blocks = list(dict.fromkeys(inputs)), blocks or Blocks()
    with closing(Workers(processes)) as workers:
        contents = _read_inputs(inputs, workers, blocks, whole_logs, on_read)
    return merge(contents, [each.label for each in inputs], blocks, now)


def _read_inputs(
    inputs: Sequence[Input],
    workers: Workers,
    blocks: Blocks,
    whole_logs: bool,
    on_read: Callable[[int], None],
) -> list[InputContents]:
    pool, contents = Pool(), []
    for each in inputs:
        if each.path.endswith(".json") and os.path.isfile(each.path):  # noqa: PTH113 (Path.is_file raises for some names)
            workers.expect(Path(each.path).stat().st_size)
        budget = Budget(each.label, on_read)
        reader = FileReader(workers, pool, blocks, RepeatLimit(budget), not whole_logs)
        collector = Collector(each.label, reader)
        Walker(each.path, each.label, collector, budget).walk()
        contents.append(collector.finish())
    return contents
