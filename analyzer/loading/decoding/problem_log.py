"""The problems of one file, and the gaps that they leave."""

import re
from collections.abc import Sequence

from analyzer.loading import limits
from analyzer.loading.decoding.contents import ANY, Gap
from analyzer.loading.parsing.pieces import Chunk, GiveUpError
from analyzer.model.base import Ref
from analyzer.model.errors import Problem, Severity
from analyzer.model.kinds import KINDS

Fault = tuple[Sequence[str | int], str]
"""The path of a field, and what is wrong with it."""
UNREADABLE = "part of the input could not be read"
_MOST_FAULTS = 20
_MOST_STRAYS_TOLD = 5
_MOST_LOCATED = 1000


class ProblemLog:
    def __init__(self, file: str) -> None:
        self._file = file
        self.problems: list[Problem] = []
        self.gaps: list[Gap] = []
        self.strays = 0
        """Entries that are no Kubernetes objects at all."""

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity is Severity.ERROR]

    def warn(self, line: int | None, message: str) -> None:
        self.problems.append(Problem(severity=Severity.WARNING, file=self._file, line=line, message=message))

    def lose(self, line: int | None, cause: str) -> None:
        """Text that may have held objects of any kind."""
        self.problems.append(Problem(severity=Severity.ERROR, file=self._file, line=line, message=cause))
        self.gaps.append(Gap(ANY, ANY, UNREADABLE))

    def stray(self, line: int, cause: str) -> None:
        self.strays += 1
        if self.strays > limits.STRAY_VALUES:
            raise GiveUpError(f"more than the limit of {limits.STRAY_VALUES:,} entries are not Kubernetes objects")
        if self.strays <= _MOST_STRAYS_TOLD:
            self.lose(line, cause)

    def sum_up_strays(self) -> None:
        if self.strays > _MOST_STRAYS_TOLD:
            self.lose(None, f"{self.strays - _MOST_STRAYS_TOLD:,} more entries cannot be read as Kubernetes objects")

    def unparsable(self, chunk: Chunk, line: int, cause: str) -> None:
        ref = _guess_ref(chunk.text)
        if ref is None:
            self.stray(line, cause)
        elif ref.kind in KINDS:
            self._add(Severity.ERROR, line, ref, (), cause)
            # What follows a syntax error may have been another object, of another namespace.
            self.gaps.append(Gap(ref.kind, ANY, "objects were dropped as unreadable"))
        else:
            self.lose(line, cause)

    def invalid(self, chunk: Chunk, ref: Ref, faults: Sequence[Fault]) -> None:
        self._locate(Severity.ERROR, chunk, ref, faults)
        self.gaps.append(Gap(ref.kind, ref.namespace, "objects were dropped as invalid"))

    def odd(self, chunk: Chunk, ref: Ref, faults: Sequence[Fault]) -> None:
        """About an object that is kept."""
        self._locate(Severity.WARNING, chunk, ref, faults)

    def _locate(self, severity: Severity, chunk: Chunk, ref: Ref, faults: Sequence[Fault]) -> None:
        for path, message in faults[:_MOST_FAULTS]:
            # Finding a field's line costs a slow parse, which a dump with every quantity masked cannot afford.
            line = _line_of(chunk, path) if len(self.problems) < _MOST_LOCATED else chunk.line
            self._add(severity, line, ref, path, message)

    def _add(self, severity: Severity, line: int, ref: Ref, path: Sequence[str | int], message: str) -> None:
        subject, field = str(ref) if ref.name else f"{ref.noun} without a name", field_name(path) or None
        self.problems.append(
            Problem(severity=severity, file=self._file, line=line, object=subject, field=field, message=message)
        )


def field_name(path: Sequence[str | int]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def _line_of(chunk: Chunk, path: Sequence[str | int]) -> int:
    from analyzer.loading.parsing.exact_yaml import line_of

    return chunk.line + line_of(chunk.text, (0, *path) if chunk.is_item else path)


def _guess_ref(text: bytes) -> Ref | None:
    """Name an object that does not parse, by the least indented of each key."""

    def find(key: bytes) -> str:
        found = re.findall(rb'(^[ -]*|[{,] ?)"?' + key + rb'"?: *["\']?([\w.:-]{1,253})', text, re.MULTILINE)
        return str(min(found, key=lambda each: len(each[0]))[1].decode()) if found else ""

    kind = find(b"kind")
    return Ref(kind, find(b"namespace"), find(b"name")) if kind else None
