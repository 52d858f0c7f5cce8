"""Read the parts of one file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from analyzer.loading.parsing.command_lines import Command
from analyzer.loading.parsing.pasted_text import Part, Sort
from analyzer.loading.pasted.descriptions import read_description
from analyzer.loading.pasted.tables import read_table
from analyzer.loading.pasted.values import Sketch, UnreadableError
from analyzer.model.errors import Problem, Severity

_CHOSEN_CONTAINER = re.compile(r'Default(?:ed|ing) container (?:name to )?"?([\w-]+)')
_CHOSEN_POD = re.compile(r"Found \d+ pods, using pod/(\S+)")
_NO_LOG = ("Error from server", "error: ", "Unable to connect to the server", "The connection to the server")


class PastedLog(NamedTuple):
    command: Command
    pod: str
    """Empty if the command names a workload or labels, and kubectl did not say which pod it chose."""
    container: str
    text: str
    file: str
    line: int


class Reading:
    """What has been read of all files so far."""

    def __init__(self) -> None:
        self.sketches: list[Sketch] = []
        self.logs: list[PastedLog] = []
        self.problems: list[Problem] = []

    def warn(self, file: str, line: int, message: str) -> None:
        self.problems.append(Problem(severity=Severity.WARNING, file=file, line=line, message=message))

    def read(self, file: str, parts: Sequence[Part]) -> None:
        for part in parts:
            first = part.lines[0]
            try:
                if first.text.startswith(_NO_LOG) and not any(line.text for line in part.lines[1:2]):
                    self.warn(file, first.number, f"kubectl reported: {first.text[:300]}")
                elif part.sort is Sort.LOG:
                    self.logs.append(_log(file, part))
                else:
                    self._read_objects(file, part)
            except UnreadableError as error:
                self.warn(file, first.number, f"this part was not read: {error}")

    def _read_objects(self, file: str, part: Part) -> None:
        read = read_table if part.sort is Sort.TABLE else read_description
        for sketch in read(part, lambda line, message: self.warn(file, line, message)):
            sketch.file, sketch.depth, sketch.line = file, part.depth, sketch.line or part.lines[0].number
            self.sketches.append(sketch)


def _log(file: str, part: Part) -> PastedLog:
    """kubectl's own remarks come first."""
    command, lines = part.command, [line.text for line in part.lines]
    target, container, *_ = (*command.arguments, "", "")
    word, _, name = target.rpartition("/")
    pod = name if word in ("", "po", "pod", "pods") else ""
    container = command.flags.get("--container", container)
    while lines and (remark := _CHOSEN_POD.match(lines[0]) or _CHOSEN_CONTAINER.match(lines[0])):
        pod, container = (remark[1], container) if remark.re is _CHOSEN_POD else (pod, remark[1])
        del lines[0]
    if lines and lines[0].startswith(_NO_LOG[0]):
        raise UnreadableError(f"kubectl reported: {lines[0][:300]}")
    return PastedLog(command, pod, container, "".join(f"{line}\n" for line in lines), file, part.lines[0].number)
