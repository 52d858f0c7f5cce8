"""What a rule is, and what it yields."""

from collections.abc import Callable, Iterator, Mapping
from shlex import quote
from typing import NotRequired, TypedDict, Unpack

from analyzer.context import Context
from analyzer.health.symptoms import Unknown
from analyzer.model.base import Object, Ref, Value
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.errors import Severity
from analyzer.model.kinds import Kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.model.words import number

Evidence = Mapping[str, int | float | None]


class Hit(Value, frozen=True):
    """What a rule has to say about one object."""

    subject: Object | Ref
    message: str
    evidence: Evidence = {}
    severity: Severity | None = None
    """Where this case is milder than the rule's usual one."""
    command: str | None = None
    place: tuple[str | None, int | None] | None = None
    """The file and line, for a subject that is no object."""
    advice: str | None = None
    """Where the rule's usual advice does not fit this case."""


Hits = Iterator[Hit | Unknown]
Check = Callable[[Snapshot, Thresholds], Hits]


class Size(Value, frozen=True):
    """A number in a rule's evidence that says how large a finding is. A baseline excuses no more than it had.

    Restart counts and ages are no sizes, since they grow by themselves.
    """

    key: str
    noun: str
    """Follows the number in a sentence."""
    minus: str | None = None
    """The key of a number to subtract, where the size is a shortage."""
    slack: float = 0
    """The part by which it may grow, where it is a measurement that never stays the same."""
    shown: Callable[[float], str] | None = number
    """None where the evidence does not tell the unit."""

    def of(self, evidence: Evidence) -> float | None:
        """A number that the evidence lacks is 0: a node's lacks the resources that are under the threshold."""
        value, subtracted = evidence.get(self.key, 0), evidence.get(self.minus, 0) if self.minus else 0
        return None if value is None or subtracted is None else value - subtracted

    def growth(self, before: float, after: float) -> str:
        """Completes the sentence "It grew ..."."""
        if self.shown is None:
            return f"in {self.noun}"
        start = f"from {self.shown(before)} " if before else ""
        return f"{start}to {self.shown(after)} {self.noun}"


PERCENT_SLACK, AMOUNT_SLACK = 0.05, 0.2


class Rule(Value, frozen=True, kw_only=True):
    id: str
    severity: Severity
    needs: tuple[str, ...]
    """Kinds without which it is not evaluated."""
    thresholds: tuple[str, ...] = ()
    help: str
    """One sentence, then the details."""
    advice: str
    command: str
    """Shows more. `{kind}`, `{name}` and `{namespace}` are the subject's."""
    check: Callable[[Context], Hits]
    sizes: tuple[Size, ...] = ()
    can_be_excused: bool = True
    """Whether a baseline, `ignore` and `severities` apply to it."""

    @property
    def needed_kinds(self) -> list[Kind]:
        return [KNOWN_KINDS[kind] for kind in self.needs]

    def command_for(self, ref: Ref) -> str:
        command = self.command if ref.namespace else self.command.replace(" -n {namespace}", "")
        return command.format(kind=quote(ref.noun), name=quote(ref.name), namespace=quote(ref.namespace))

    @property
    def summary(self) -> str:
        return self._paragraphs()[0]

    @property
    def details(self) -> str:
        return "\n\n".join(self._paragraphs()[1:])

    def _paragraphs(self) -> list[str]:
        return [" ".join(paragraph.split()) for paragraph in self.help.split("\n\n")]


class _Options(TypedDict):
    needs: tuple[str, ...]
    advice: str
    command: str
    thresholds: NotRequired[tuple[str, ...]]
    sizes: NotRequired[tuple[Size, ...]]
    can_be_excused: NotRequired[bool]


def rule(id_: str, severity: Severity, **options: Unpack[_Options]) -> Callable[[Check], Rule]:
    """Make a rule of a function that finds a risk. Its docstring is the rule's help."""
    return lambda check: Rule(
        id=id_,
        severity=severity,
        help=check.__doc__ or id_,
        check=lambda context: check(context.snapshot, context.thresholds),
        **options,
    )
