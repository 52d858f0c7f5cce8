"""What a user names as a snapshot, and whether it held enough to go on with."""

import os
from typing import NamedTuple

from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.commands import HOW_TO_COLLECT
from analyzer.model.errors import KubesnapError
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted

STDIN = "-"
_MOST_SHOWN = 10


class Input(NamedTuple):
    path: str
    label: str
    """As results and messages name it."""

    @classmethod
    def named(cls, name: str) -> "Input":
        if name == STDIN:
            return cls(name, "<stdin>")
        label = os.fsencode(name).decode(errors="backslashreplace")  # a name need not be UTF-8, but a report is
        return cls(name, label.rstrip("/\\") or label)


class NothingUsableError(KubesnapError):
    """The input holds nothing that the command can use."""

    def __init__(self, snapshot: Snapshot) -> None:
        lines = [str(problem) for problem in snapshot.problems[:_MOST_SHOWN]]
        if len(snapshot.problems) > _MOST_SHOWN:
            lines.append(f"and {counted(len(snapshot.problems) - _MOST_SHOWN, 'more problem')}")
        if not lines:
            others = ", ".join(f"{count} {kind}" for kind, count in snapshot.skipped.items())
            held = f"it holds only {others}" if others else "it is empty"
            lines.append(
                f"{', '.join(snapshot.inputs)}: no nodes, pods or other objects that kubesnap analyzes: {held}"
            )
        super().__init__("\n".join((*lines, f"Nothing in the input can be used. {HOW_TO_COLLECT}")))
        self.snapshot = snapshot


def require_analyzable(snapshot: Snapshot) -> None:
    """Health can judge a custom object that has a status."""
    custom = (index for kind, index in snapshot.records.items() if kind.kind not in BUILT_IN_KINDS)
    if not snapshot.objects and not any(record.status for index in custom for record in index.values()):
        raise NothingUsableError(snapshot)


def require_anything(snapshot: Snapshot) -> None:
    """`get` and `logs` can do with any object or log."""
    if not (snapshot.objects or snapshot.records or snapshot.logs or snapshot.other_logs):
        raise NothingUsableError(snapshot)
