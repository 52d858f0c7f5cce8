"""Run a command, and take its time and memory over all of its processes."""

import os
import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    cpu: float
    wall: float
    mib: float


def measure(command: list[str], output: Path, runs: int = 1, codes: tuple[int, ...] = (0,)) -> Cost:
    """The run with the least CPU time: noise only ever adds."""
    return min(_once(command, output, codes) for _ in range(runs))


def _once(command: list[str], output: Path, codes: tuple[int, ...]) -> Cost:
    peak, done = [0], threading.Event()
    with output.open("wb") as stdout, output.with_suffix(".err").open("wb") as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        watcher = threading.Thread(target=_watch, args=(psutil.Process(process.pid), peak, done))
        watcher.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        done.set()
        watcher.join()
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in codes:
        raise SystemExit(f"{' '.join(command)}: exit {process.returncode}\n{output.with_suffix('.err').read_text()}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, peak[0] / 2**20)


def _watch(process: psutil.Process, peak: list[int], done: threading.Event) -> None:
    """The sum of resident sizes, which counts shared pages once for each process."""
    while not done.wait(0.05):
        try:
            peak[0] = max(peak[0], sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
        except psutil.Error:
            continue
