"""Several logs as one text: one after the other, or merged by time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from analyzer.kubectl.log_text import LogOptions, LogText
from analyzer.model.errors import KubesnapError
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import likewise
from analyzer.store.logs import Log, read_log
from analyzer.store.node_logs import node_of_host

MOST_MERGED_BYTES = 256 * 2**20
_AFTER_ALL = datetime.max.replace(tzinfo=UTC)
_GAP = b"--\n"


class ShownLog(NamedTuple):
    log: Log
    prefix: str = ""
    only_node: str = ""
    """Whose lines are meant, in a journal of several nodes."""


class LogOutput:
    def __init__(self, snapshot: Snapshot, logs: Sequence[ShownLog], options: LogOptions) -> None:
        self._snapshot = snapshot
        self._logs = logs
        self._options = options
        self._labels_by_warning: dict[str, list[str]] = defaultdict(list)
        self.is_empty = True

    def pieces(self, merged: bool) -> Iterator[bytes]:
        for piece in self._merged() if merged and len(self._logs) > 1 else self._in_turn():
            self.is_empty = False
            yield piece

    def warnings(self) -> Iterator[str]:
        """Call when the pieces have been read."""
        for words, labels in self._labels_by_warning.items():
            yield f"{labels[0]} {words}{likewise(len(labels) - 1)}"

    def _in_turn(self) -> Iterator[bytes]:
        last = b""
        for shown in self._logs:
            for number, piece in enumerate(filter(None, self._printed(shown))):
                if last and not number:
                    yield (b"" if last.endswith(b"\n") else b"\n") + (_GAP if self._options.context else b"")
                yield piece
                last = piece

    def _printed(self, shown: ShownLog) -> Iterator[bytes]:
        try:
            yield from self._open(shown).printed(self._options, shown.prefix.encode(errors="replace"))
        except KubesnapError as error:
            self._pass_over(shown, error)

    def _merged(self) -> Iterator[bytes]:
        parts, size = [], 0
        for shown in self._logs:
            for time, text in self._timed(shown):
                parts.append((time or _AFTER_ALL, text))
                size += len(text)
                if size > MOST_MERGED_BYTES:
                    raise KubesnapError("over 256 MiB of lines cannot be merged: choose fewer logs, or a shorter time")
        parts.sort(key=lambda part: part[0])
        for number, (_, text) in enumerate(parts):
            yield _GAP + text if number and self._options.context else text

    def _timed(self, shown: ShownLog) -> Iterator[tuple[datetime | None, bytes]]:
        try:
            yield from self._open(shown).timed(self._options, shown.prefix.encode(errors="replace"))
        except KubesnapError as error:
            self._pass_over(shown, error)

    def _pass_over(self, shown: ShownLog, error: KubesnapError) -> None:
        if len(self._logs) == 1:
            raise error
        label = shown.log.file.label
        self._labels_by_warning[f"was left out: {str(error).removeprefix(f'{label}: ')}"].append(label)

    def _open(self, shown: ShownLog) -> LogText:
        snapshot, log, options = self._snapshot, shown.log, self._options

        def is_wanted(host: str) -> bool:
            return node_of_host(snapshot, host) == shown.only_node

        text = LogText(
            read_log(snapshot, log), log.file.has_times, snapshot.now, is_wanted if shown.only_node else None
        )
        has_window = bool(options.since or options.until)
        warnings = {
            "holds all of the pod's containers, and does not mark which is which": log.mixes_containers
            and not options.pattern,
            f"ends early: {log.file.damage}": bool(log.file.damage),
            "was collected without timestamps": options.timestamps and not text.has_stamps,
            "has no times, so --since and --until-time leave nothing out of it": has_window and not text.has_any_times,
        }
        for words in filter(warnings.get, warnings):
            self._labels_by_warning[words].append(log.file.label)
        return text
