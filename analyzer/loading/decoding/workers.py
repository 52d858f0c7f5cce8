"""Run the fast path on other cores, once an input has shown itself large enough to pay for them."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from analyzer.loading import limits

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

_T = TypeVar("_T")
START_AFTER = 64 * limits.MIB
_BATCH_BYTES = limits.MIB
_MOST_JOBS_IN_BATCH = 500
_BATCHES_AHEAD_PER_WORKER = 3


class _Job(NamedTuple):
    work: Callable[[], Any]
    then: Callable[[Any], None]


class Workers:
    def __init__(self, count: int) -> None:
        self._count = count
        self._expected_bytes = self._seen_bytes = self._batch_bytes = 0
        self._batch: list[_Job] = []
        self._ahead: deque[tuple[list[_Job], Future[list[Any]] | None]] = deque()
        self._executor: ProcessPoolExecutor | None = None

    @property
    def are_in_use(self) -> bool:
        return self._count > 1 and max(self._expected_bytes, self._seen_bytes) >= START_AFTER

    def expect(self, size: int) -> None:
        """Knowing that much is to come, they start at once."""
        self._expected_bytes += size

    def run(self, work: Callable[[], _T], size: int, then: Callable[[_T], None]) -> None:
        """Call `then(work())`, perhaps later but always in order. `work` reads `size` bytes, and must pickle."""
        self._seen_bytes += size
        if not (self.are_in_use or self._batch or self._ahead):
            then(work())
            return
        self._batch.append(_Job(work, then))
        self._batch_bytes += size
        if self._batch_bytes >= _BATCH_BYTES or len(self._batch) >= _MOST_JOBS_IN_BATCH:
            self._send_batch()
            if len(self._ahead) > _BATCHES_AHEAD_PER_WORKER * self._count:
                self._finish_oldest()

    def wait(self) -> None:
        """Until every `then` has been called."""
        if self._batch:
            self._send_batch()
        while self._ahead:
            self._finish_oldest()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def _send_batch(self) -> None:
        self._ahead.append((self._batch, self._submit([job.work for job in self._batch])))
        self._batch, self._batch_bytes = [], 0

    def _submit(self, works: list[Callable[[], Any]]) -> "Future[list[Any]] | None":
        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        if self._count < 2:
            return None
        try:
            if self._executor is None:
                # Forking is unsafe in a caller that has threads, and copies all that was loaded before.
                context = multiprocessing.get_context("spawn")
                self._executor = ProcessPoolExecutor(self._count, context, initializer=_start_worker)
            return self._executor.submit(_call_all, works)
        except (OSError, ImportError, NotImplementedError, BrokenExecutor):  # a sandbox without processes
            self._count = 1
            return None

    def _finish_oldest(self) -> None:
        from concurrent.futures import BrokenExecutor

        jobs, future = self._ahead.popleft()
        if future is None or isinstance(future.exception(), BrokenExecutor):  # a worker was killed: go on alone
            results = [job.work() for job in jobs]
        else:
            results = future.result()
        for job, result in zip(jobs, results, strict=True):
            job.then(result)


def _call_all(works: list[Callable[[], Any]]) -> list[Any]:
    return [work() for work in works]


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    import multiprocessing

    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
