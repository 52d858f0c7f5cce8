"""The packs in use, and the questions that they answer."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

import regex

from analyzer.kubernetes.jsonpath import parse_relaxed_path
from analyzer.model.errors import KubesnapError
from analyzer.model.fields import Fields
from analyzer.model.record import GroupKind
from analyzer.packs.format import CauseEntry, HealthEntry, Pack, Paths, Place, RelationEntry, Role, Signature

LONGEST_MESSAGE = 4000
_MOST_SECONDS = 1
ListedState = Literal["failing", "waiting", "progressing", "healthy"]
STATES: tuple[ListedState, ...] = ("failing", "waiting", "progressing", "healthy")
_parsed_path = cache(parse_relaxed_path)


class Meaning(NamedTuple):
    """A signature, with what it captured in a message."""

    signature: Signature
    groups: Mapping[str, str]
    matched: str
    rank: tuple[bool, bool, int, int]
    """The highest is the best."""

    def fill(self, template: str, facts: Mapping[str, str]) -> str:
        return re.sub(r"\{(\w+)\}", lambda name: self.groups.get(name[1]) or facts.get(name[1], name[0]), template)

    @property
    def is_failed_call(self) -> bool:
        return self.signature.blames in ("connection", "timeout", "lookup")


class Packs:
    """A user's entries go before the built-in ones."""

    def __init__(self, built_in: Sequence[Pack], own: Sequence[Pack] = ()) -> None:
        self.own = own
        self._all = [*own, *built_in]
        self._meanings: dict[tuple[Place, str], list[Meaning]] = {}
        self._relations: dict[tuple[GroupKind, str], list[RelationEntry]] = {}
        self._health: dict[GroupKind, list[HealthEntry]] = {}

    @cached_property
    def causes(self) -> Mapping[str, CauseEntry]:
        """A code that no pack describes goes by its first signature."""
        causes = {cause.code: cause for pack in reversed(self._all) for cause in pack.causes}
        for signature in (signature for pack in self.own for signature in pack.signatures):
            advice = with_link(signature.advice or "", signature.link)
            causes.setdefault(
                signature.code, CauseEntry(code=signature.code, help=f"It {signature.means}.", advice=advice)
            )
        return causes

    def relations(self, kind: GroupKind, verb: str) -> Sequence[RelationEntry]:
        if (kind, verb) not in self._relations:
            entries = (entry for pack in self._all for entry in pack.relations)
            self._relations[kind, verb] = [each for each in entries if verb in each.verbs and is_kind(each.kind, kind)]
        return self._relations[kind, verb]

    def health_entries(self, kind: GroupKind) -> Sequence[HealthEntry]:
        if kind not in self._health:
            self._health[kind] = [entry for pack in self._all for entry in pack.health if is_kind(entry.kind, kind)]
        return self._health[kind]

    def roles(self, names: Iterable[str]) -> set[Role]:
        named = (name for name in names if search(self._any_role, name))
        return {role for name in named for role, pattern in self._roles.items() if search(pattern, name)}

    @cached_property
    def _any_role(self) -> str:
        return "|".join(self._roles.values())

    @cached_property
    def _roles(self) -> Mapping[Role, str]:
        patterns = defaultdict(list)
        for component in (component for pack in self._all for component in pack.components):
            patterns[component.role].append(component.pattern)
        return {role: f"^(?:{'|'.join(of_role)})" for role, of_role in patterns.items()}

    def meanings(self, message: str, place: Place) -> Sequence[Meaning]:
        """The best is first. A wrapped error ends with its cause, so the match that ends last is the better one."""
        if (place, message) not in self._meanings:
            found = [
                Meaning(
                    signature,
                    match.groupdict(""),
                    match[0],
                    (not signature.general, is_own, match.end(), len(match[0])),
                )
                for is_own, packs in ((True, self.own), (False, self._all[len(self.own) :]))
                for pack in packs
                for signature in pack.signatures
                if not signature.places or place in signature.places
                if (match := search(signature.expression, message[-LONGEST_MESSAGE:]))
            ]
            self._meanings[place, message] = sorted(found, key=lambda meaning: meaning.rank, reverse=True)
        return self._meanings[place, message]

    def is_alarm(self, line: str) -> bool:
        alarms = (signature for pack in self._all for signature in pack.signatures if signature.alarm)
        return any(search(signature.expression, line[-LONGEST_MESSAGE:]) for signature in alarms)

    def meaning(self, message: str, place: Place) -> Meaning | None:
        return next(iter(self.meanings(message, place)), None)


@cache
def compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.IGNORECASE | regex.DOTALL)


def search(pattern: str, text: str) -> regex.Match[str] | None:
    """Returns the last match."""
    try:
        return max(compiled(pattern).finditer(text, timeout=_MOST_SECONDS), key=lambda match: match.end(), default=None)
    except TimeoutError:
        raise KubesnapError(
            f"a pack's pattern is too slow, and could take minutes on a long line: {pattern}. "
            "Repeat no group that itself repeats, and bound each `.*`, as in `.{0,100}`"
        ) from None


def is_kind(written: str, kind: GroupKind) -> bool:
    name, _, group = written.partition(".")
    return fnmatchcase(kind.kind, name) and fnmatchcase(kind.group, group or "*")


def with_link(advice: str, link: str | None) -> str:
    return f"{advice} See {link}" if link else advice


def each_path(paths: Paths | None) -> Sequence[str]:
    return (paths,) if isinstance(paths, str) else paths or ()


def values_at(paths: Paths | None, fields: Any) -> list[Fields]:
    """Returns what the first path finds that finds anything. An empty value is nothing."""
    for path in each_path(paths):
        if values := [Fields(each) for each in _parsed_path(path).find_leniently(fields) if each not in (None, "")]:
            return values
    return []


def texts_at(paths: Paths | None, fields: Any) -> list[str]:
    return [text for value in values_at(paths, fields) if (text := str(value))]


def state_by(entry: HealthEntry, fields: Any) -> tuple[ListedState, str] | None:
    """Returns the worst state that a value at the entry's path stands for, and that value."""
    values = texts_at(entry.path, fields)
    for state in STATES:
        for value in values:
            if any(fnmatchcase(value.lower(), str(listed).lower()) for listed in getattr(entry, state)):
                return state, value
    return None
