"""Run the fast path on other cores, once an input has shown itself large enough to pay for them."""

import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import msgspec

from analyzer.loading import limits
from analyzer.loading.decoding.contents import Keep
from analyzer.loading.kinds.registry import DECODE_ERRORS, MANY
from analyzer.loading.parsing import fast_yaml
from analyzer.loading.parsing.pieces import Piece, Run

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

START_AFTER = 64 * limits.MIB
_BATCH = 16


class Workers:
    def __init__(self, count: int, keep: Keep) -> None:
        self._count = count
        self._keep = keep
        self._seen = 0
        self._executor: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def with_json(self, pieces: Iterable[Piece]) -> Iterator[tuple[Piece, bytes | None]]:
        """The pieces in order, each run with its JSON if the fast path can read it."""
        ahead: deque[tuple[list[Piece], Future[list[bytes | None]] | None]] = deque()
        batch: list[Piece] = []
        for piece in pieces:
            if isinstance(piece, Run):
                self._seen += len(piece.text)
            if not (batch or ahead) and (self._count < 2 or self._seen < START_AFTER):
                yield piece, fast_yaml.run_to_json(piece) if isinstance(piece, Run) else None
                continue
            batch.append(piece)
            if len(batch) == _BATCH:
                ahead.append((batch, self._submit(batch)))
                batch = []
                if len(ahead) > 2 * self._count:
                    yield from self._finish(*ahead.popleft())
        while ahead:
            yield from self._finish(*ahead.popleft())
        yield from self._finish(batch, None)

    def _submit(self, batch: list[Piece]) -> "Future[list[bytes | None]] | None":
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        runs = [piece for piece in batch if isinstance(piece, Run)]
        if not runs or self._count < 2:
            return None
        try:
            if self._executor is None:
                method = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
                self._executor = ProcessPoolExecutor(self._count, method, initializer=_leave_signals_to_parent)
            return self._executor.submit(_convert, runs, self._keep)
        except (OSError, RuntimeError, ImportError):  # a sandbox without processes: go on alone
            self._count = 1
            return None

    def _finish(
        self, batch: list[Piece], future: "Future[list[bytes | None]] | None"
    ) -> Iterator[tuple[Piece, bytes | None]]:
        done = iter(future.result()) if future and future.exception() is None else None
        for piece in batch:
            if isinstance(piece, Run):
                yield piece, next(done) if done else fast_yaml.run_to_json(piece)
            else:
                yield piece, None


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _convert(runs: list[Run], keep: Keep) -> list[bytes | None]:
    return [_slimmed(json, keep) if json else None for json in map(fast_yaml.run_to_json, runs)]


def _slimmed(json: bytes, keep: Keep) -> bytes:
    """Only the fields that are read, an eighth of the bytes, unless an object is wanted whole."""
    try:
        objects = MANY.decode(json)
    except DECODE_ERRORS:
        return json
    return msgspec.json.encode(objects) if all(map(keep.is_routine, objects)) else json
