"""The options that name a snapshot, and loading it."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import console, progress
from analyzer.cli.default_snapshot import ENVIRONMENT
from analyzer.loading.inputs import Input, require_analyzable, require_anything
from analyzer.model.errors import KubesnapError, Severity
from analyzer.model.kinds import parse_kinds
from analyzer.model.times import parse_time
from analyzer.model.words import listing

if TYPE_CHECKING:
    from analyzer.checks.config import Config
    from analyzer.cli.prepared_report import PreparedReport
    from analyzer.model.snapshot import Snapshot
    from analyzer.store.blocks import Blocks
    from analyzer.store.index import Index

DEFAULT_CONFIG_FILE = "kubesnap.yaml"
_MOST_PROBLEMS = 5
_MOST_PROCESSES = 4
"""With more, they would wait for the one that builds the objects."""


@dataclass
class SnapshotOptions:
    filenames: Annotated[
        list[str] | None,
        typer.Option(
            "--filename",
            "-f",
            metavar="PATH",
            help=f"The snapshot. Repeatable. [default: ${ENVIRONMENT}, or set by `use`]",
        ),
    ] = None
    now: Annotated[
        str | None,
        typer.Option("--now", metavar="TIME", help="Compute ages from this time. [default: the capture time]"),
    ] = None
    assume_complete: Annotated[
        list[str] | None,
        typer.Option("--assume-complete", metavar="KIND", help="Treat this kind, such as pods, as fully collected."),
    ] = None
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if part of the input had to be left out.")] = False

    def __post_init__(self) -> None:
        self._default: list[Input] | None = None
        self._index: Index | None = None
        self._has_read = False

    def inputs(self, paths: Sequence[str] | None = None) -> list[Input]:
        """Arguments and -f, else the environment, else what `use` chose."""
        listed = os.environ.get(ENVIRONMENT, "")
        from_environment = [listed] if os.path.exists(listed) else listed.split(os.pathsep)  # noqa: PTH110
        names = [*(paths or ()), *(self.filenames or ())] or list(filter(None, from_environment))
        if names:
            return [Input.named(name) for name in names]
        from analyzer.cli import default_snapshot

        if inputs := default_snapshot.chosen():
            self._default = inputs
            console.say("", f"Using {listing((each.path for each in inputs), 2)} (set by `kubesnap use`).")
            return inputs
        raise KubesnapError(
            f"no snapshot was given: use -f PATH (or -f - for standard input), set {ENVIRONMENT}, "
            "or run `kubesnap use PATH`"
        )

    def load(self, inputs: Sequence[Input], warn: bool = True) -> "Snapshot":
        """For an analysis."""
        snapshot = self._read(inputs, whole_logs=False).assuming(*self._assumptions())
        require_analyzable(snapshot)
        if warn:
            say_problems(snapshot)
        return snapshot

    def load_anything(self, inputs: Sequence[Input], whole_logs: bool = False) -> "Snapshot":
        snapshot = self._read(inputs, whole_logs).assuming(*self._assumptions())
        require_anything(snapshot)
        say_problems(snapshot)
        return snapshot

    def load_excerpt(
        self, inputs: Sequence[Input], names: Sequence[str], is_enough: Callable[["Snapshot"], bool]
    ) -> "Snapshot":
        """With an index, only what bears on the objects of these names, if that is enough."""
        if inputs is self._default:
            from analyzer.loading.decoding.stored import store_on

            index = self._index_of(inputs)
            excerpt = index.excerpt(store_on(index.blocks), names)
            if is_enough(excerpt):
                say_problems(excerpt)
                return excerpt.assuming(*self._assumptions())
        return self.load_anything(inputs)

    def prepared_report(self, inputs: Sequence[Input]) -> "PreparedReport | None":
        """If `use` has prepared one, and no option of these bears on it."""
        if inputs is not self._default or self.now or self.assume_complete or _are_named_otherwise_here(inputs):
            return None
        prepared: PreparedReport | None = self._index_of(inputs).answer()
        return prepared

    def _read(self, inputs: Sequence[Input], whole_logs: bool) -> "Snapshot":
        self._assumptions()  # so that a wrong call fails at once
        if inputs is not self._default:
            return self._read_input(inputs, whole_logs)
        from analyzer.loading.decoding.stored import store_on

        index = self._index_of(inputs)
        snapshot = index.snapshot(store_on(index.blocks))
        if _are_named_otherwise_here(inputs):
            return replace(snapshot, inputs=tuple(each.path for each in inputs))
        return snapshot

    def _index_of(self, inputs: Sequence[Input]) -> "Index":
        from analyzer.cli import default_snapshot

        if self._index is None:
            self._index = default_snapshot.index_of(inputs, lambda blocks: self._read_input(inputs, True, blocks))
        return self._index

    def _read_input(self, inputs: Sequence[Input], whole_logs: bool, blocks: "Blocks | None" = None) -> "Snapshot":
        _, now = (None, None) if blocks else self._assumptions()  # an index outlives this command
        snapshot = read_input(inputs, whole_logs, blocks, may_warn=not self._has_read, now=now)
        self._has_read = True
        return snapshot

    def _assumptions(self) -> tuple[set[str], datetime | None]:
        return parse_kinds(self.assume_complete or ()), parse_time(self.now, "--now") if self.now else None

    def finish(self, *snapshots: "Snapshot", failed: bool = False, cannot_tell: bool = False) -> None:
        damaged = any(problem.severity is Severity.ERROR for snapshot in snapshots for problem in snapshot.problems)
        if failed or (self.strict and damaged):
            raise typer.Exit(1)
        if cannot_tell:
            raise typer.Exit(3)


def _are_named_otherwise_here(inputs: Sequence[Input]) -> bool:
    """Whether they were chosen in another folder, so that the names that were typed then lead nowhere from here."""
    return any(os.path.abspath(each.label) != each.path for each in inputs)  # noqa: PTH100


def read_input(
    inputs: Sequence[Input],
    whole_logs: bool,
    blocks: "Blocks | None",
    may_warn: bool = True,
    now: datetime | None = None,
) -> "Snapshot":
    from analyzer.loading.loader import read_snapshot
    from analyzer.loading.parsing import fast_yaml

    if may_warn and not fast_yaml.is_installed():
        console.say("warning", fast_yaml.SLOW_WITHOUT_IT)
    with progress.reading([each.path for each in inputs]) as on_read:
        return read_snapshot(
            inputs, processes=_processes(), whole_logs=whole_logs, now=now, blocks=blocks, on_read=on_read
        )


def say_problems(snapshot: "Snapshot") -> None:
    if not snapshot.problems:
        return
    from analyzer.masking.results import masked

    for problem in masked(snapshot.problems[:_MOST_PROBLEMS], snapshot):
        left_out = " (left out)" if problem.severity is Severity.ERROR and problem.object else ""
        console.say("warning", f"{problem}{left_out}".replace("\n", " "))
    if len(snapshot.problems) > _MOST_PROBLEMS:
        console.say("warning", f"{len(snapshot.problems) - _MOST_PROBLEMS:,} more; `kubesnap validate` lists them")


def find_config(path: str | None, packs: Sequence[str] | None) -> "Config":
    from analyzer.config.settings import load_config

    return load_config(config_file(path), packs or ())


def config_file(path: str | None) -> str | None:
    return path or (DEFAULT_CONFIG_FILE if Path(DEFAULT_CONFIG_FILE).is_file() else None)


def _processes() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES)
