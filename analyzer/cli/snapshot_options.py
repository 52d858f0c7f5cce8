"""The options that name a snapshot, and loading it."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import console
from analyzer.cli.options import parse_time
from analyzer.cli.progress import progress
from analyzer.model.errors import KubesnapError, Severity

if TYPE_CHECKING:
    from analyzer.checks.config import Config
    from analyzer.loading.decoding.contents import Keep
    from analyzer.model.snapshot import Snapshot

ENVIRONMENT = "KUBESNAP_SNAPSHOT"
_DEFAULT_CONFIG = "kubesnap.yaml"
_MOST_PROBLEMS = 5
_MOST_PROCESSES = 4
"""With more, they would wait for the one that builds the objects."""


@dataclass
class SnapshotOptions:
    filenames: Annotated[
        list[str] | None,
        typer.Option("--filename", "-f", metavar="PATH", help=f"The snapshot. Repeatable. [default: ${ENVIRONMENT}]"),
    ] = None
    now: Annotated[
        str | None,
        typer.Option("--now", metavar="TIME", help="The moment that ages count from. [default: the capture time]"),
    ] = None
    assume_complete: Annotated[
        list[str] | None,
        typer.Option("--assume-complete", metavar="KIND", help="Take this kind, such as pods, as fully collected."),
    ] = None
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if part of the input had to be left out.")] = False

    def inputs(self, paths: Sequence[str] | None = None) -> list[str]:
        listed = os.environ.get(ENVIRONMENT, "")
        from_environment = [listed] if os.path.exists(listed) else listed.split(os.pathsep)  # noqa: PTH110
        inputs = [*(paths or ()), *(self.filenames or ())] or list(filter(None, from_environment))
        if not inputs:
            raise KubesnapError(
                f"no snapshot was given: use -f PATH (or -f - for standard input), or set {ENVIRONMENT}"
            )
        return inputs

    def load(self, inputs: Sequence[str], keep: "Keep | None" = None, warn: bool = True) -> "Snapshot":
        from analyzer.loading.decoding.contents import Keep
        from analyzer.loading.loader import read_snapshot

        now = parse_time(self.now, "--now") if self.now else None
        with progress(inputs) as on_read:
            snapshot = read_snapshot(inputs, now, self.assume_complete or (), _processes(), keep or Keep(), on_read)
        if warn:
            for problem in snapshot.problems[:_MOST_PROBLEMS]:
                left_out = " (left out)" if problem.severity is Severity.ERROR and problem.object else ""
                console.say("warning", f"{problem}{left_out}".replace("\n", " "))
            if len(snapshot.problems) > _MOST_PROBLEMS:
                console.say(
                    "warning", f"{len(snapshot.problems) - _MOST_PROBLEMS:,} more; `kubesnap validate` lists them"
                )
        return snapshot

    def finish(self, *snapshots: "Snapshot", failed: bool = False) -> None:
        damaged = any(problem.severity is Severity.ERROR for snapshot in snapshots for problem in snapshot.problems)
        if failed or (self.strict and damaged):
            raise typer.Exit(1)


def find_config(path: str | None) -> "Config | None":
    if path is None and not Path(_DEFAULT_CONFIG).is_file():
        return None
    from analyzer.config.settings import load_config

    return load_config(path or _DEFAULT_CONFIG)


def _processes() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES)
