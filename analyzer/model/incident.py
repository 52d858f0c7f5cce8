"""An incident: a cause, with its evidence and its effects."""

from datetime import datetime
from typing import Literal

from analyzer.model.base import Ref, Value

Source = Literal["status", "event", "log", "spec", "change", "usage", "alert"]


class Evidence(Value, frozen=True):
    source: Source
    text: str
    time: datetime | None = None


class _Involved(Value, frozen=True, kw_only=True):
    kind: str
    namespace: str | None
    name: str
    message: str

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, self.namespace or "", self.name)


class Effect(_Involved, frozen=True, kw_only=True):
    follows: int | None
    """The place of the effect that it follows from. None if that is the cause."""


class Cause(_Involved, frozen=True, kw_only=True):
    """Its object is what a person would fix."""

    code: str
    confidence: Literal["certain", "likely"]


class Incident(Value, frozen=True, kw_only=True):
    summary: str
    """The worst harm that it does."""
    cause: Cause
    candidates: list[Cause]
    """The causes between which the snapshot does not decide. The cause is then `unexplained`."""
    evidence: list[Evidence]
    effects: list[Effect]
    since: datetime | None
    advice: str
    command: str
