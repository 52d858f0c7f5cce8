"""One line on standard error that shows a long command to be at work, on a terminal only."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

_T = TypeVar("_T")
_SHOW_AFTER, _REDRAW_EVERY = 1.0, 0.2
_MEGABYTE = 10**6


class _Line:
    def __init__(self) -> None:
        self.text: Callable[[], str] = lambda: "Working"
        self._lock = threading.Lock()
        self._width = 0
        self._is_ended = threading.Event()

    def draw_until_ended(self) -> None:
        start, pause = time.monotonic(), _SHOW_AFTER
        while not self._is_ended.wait(pause):
            self._draw(f"{self.text()} ({time.monotonic() - start:.0f}s)")
            pause = _REDRAW_EVERY

    def clear(self, for_good: bool) -> None:
        if for_good:
            self._is_ended.set()
        self._draw("")

    def _draw(self, text: str) -> None:
        with self._lock, suppress(OSError):
            text = "" if self._is_ended.is_set() else text
            if text or self._width:
                sys.stderr.write(f"\r{text:{self._width}}\r")
                sys.stderr.flush()
            self._width = len(text)


_line = _Line()


def start() -> None:
    """The line goes on being drawn while the command computes, so no analysis has to report its steps."""
    if sys.stderr.isatty():
        threading.Thread(target=_line.draw_until_ended, daemon=True).start()


def clear() -> None:
    """Before a message."""
    _line.clear(for_good=False)


def end() -> None:
    """Before a result, which a pager may be showing on the same terminal."""
    _line.clear(for_good=True)


@contextmanager
def reading(paths: Sequence[str]) -> Iterator[Callable[[int], None]]:
    """Yields the function to call with each number of bytes read."""
    done = 0
    total = f" of {sum(map(os.path.getsize, paths)) // _MEGABYTE:,}" if all(map(os.path.isfile, paths)) else ""

    def advance(size: int) -> None:
        nonlocal done
        done += size

    _line.text = lambda: f"Reading {done // _MEGABYTE:,}{total} MB"
    yield advance
    _line.text = lambda: "Analyzing"


def counted(items: Iterable[_T], verb: str, total: int) -> Iterator[_T]:
    done = 0
    _line.text = lambda: f"{verb} {min(done, total):,} of {total:,} objects"
    for item in items:
        done += 1
        yield item
