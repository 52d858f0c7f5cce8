"""A progress bar for long loads, on a terminal only."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

_SHOW_AFTER, _REDRAW_EVERY = 0.5, 0.1


@contextmanager
def progress(inputs: Sequence[str]) -> Iterator[Callable[[int], None]]:
    """Yields the function to call with each number of bytes read."""
    if not sys.stderr.isatty():
        yield lambda size: None
        return
    done, due, draw = 0, time.monotonic() + _SHOW_AFTER, None
    with ExitStack() as stack:

        def advance(size: int) -> None:
            nonlocal done, due, draw
            done += size
            if time.monotonic() >= due:
                draw = draw or _start(inputs, stack)
                draw(done)
                due = time.monotonic() + _REDRAW_EVERY

        yield advance


def _start(inputs: Sequence[str], stack: ExitStack) -> Callable[[int], None]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    total = sum(map(os.path.getsize, inputs)) if all(map(os.path.isfile, inputs)) else None
    bar = Progress(
        "Reading", BarColumn(), DownloadColumn(), console=Console(stderr=True), transient=True, auto_refresh=False
    )
    task = stack.enter_context(bar).add_task("", total=total)
    return lambda done: bar.update(task, completed=done, refresh=True)
