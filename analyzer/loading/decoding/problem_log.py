"""The problems of one file, and the gaps that they leave."""

import re
from collections.abc import Sequence

from analyzer.loading import limits
from analyzer.loading.decoding.contents import ANY, Gap
from analyzer.loading.parsing.pieces import Chunk, GiveUpError
from analyzer.model.base import Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import Problem, Severity
from analyzer.model.kinds import KINDS
from analyzer.store.records import Syntax

Fault = tuple[Sequence[str | int], str]
"""The path of a field, and what is wrong with it."""
NOT_AN_OBJECT = "this is not a Kubernetes object"
UNREADABLE = "part of the input could not be read"
_MOST_FAULTS = 20
_MOST_STRAYS_TOLD = 5
_MOST_LOCATED = 1000


class ProblemLog:
    def __init__(self, file: str) -> None:
        self._file = file
        self.problems: list[Problem] = []
        self.gaps: list[Gap] = []
        self.gave_up = False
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

    def give_up(self, line: int | None, cause: str) -> None:
        self.gave_up = True
        self.lose(line, cause)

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
        elif _is_one_object(chunk.text) and _is_surely_another_kind(ref.kind, chunk.text):
            self.left_out(line, ref, cause)
        else:
            self.lose(line, cause)

    def left_out(self, line: int, ref: Ref, cause: str) -> None:
        """An object of a kind that no gate depends on."""
        self._add(Severity.WARNING, line, ref, (), f"{cause}; it is left out")
        self.gaps.append(Gap(ref.kind, ref.namespace, "objects were dropped as invalid"))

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

    return chunk.line + line_of(chunk.text, (0, *path) if chunk.syntax is Syntax.YAML_ITEM else path)


def _guess_ref(text: bytes) -> Ref | None:
    """Name an object that does not parse."""
    kind, namespace, name = (next(iter(_outermost(key, text)), "") for key in (b"kind", b"namespace", b"name"))
    return Ref(kind, namespace, name) if kind else None


def _is_one_object(text: bytes) -> bool:
    """Damage can join an object to the next, which may be of any kind."""
    return all(len(_outermost(key, text)) <= 1 for key in (b"kind", b"apiVersion", b"metadata"))


def _is_surely_another_kind(kind: str, text: bytes) -> bool:
    """Not a pod whose own kind was damaged, nor the kind of its owner."""
    version = next(iter(_outermost(b"apiVersion", text)), "")
    group = version.rpartition("/")[0]
    return kind in BUILT_IN_KINDS or ("." in group and not kind.endswith("List") and _is_top_level(b"kind", text))


def _is_top_level(key: bytes, text: bytes) -> bool:
    depths = [min((depth for depth, _ in _values(each, text)), default=0) for each in (key, b"metadata")]
    return depths[0] <= depths[1]


def _outermost(key: bytes, text: bytes) -> list[str]:
    """The values of a key, wherever it is indented the least."""
    found = _values(key, text)
    least = min((depth for depth, _ in found), default=0)
    return [value for depth, value in found if depth == least]


def _values(key: bytes, text: bytes) -> list[tuple[int, str]]:
    found = re.findall(rb'(^[ -]*|[{,] ?)"?%b"?: *["\']?([\w./:-]{0,253})' % key, text, re.MULTILINE)
    return [(len(indent), value.decode()) for indent, value in found]
