"""An object of any other kind."""

import sys

import msgspec

from analyzer.loading.kinds.common import Context, Metadata
from analyzer.model.base import ApiValue, Condition
from analyzer.model.fields import Fields
from analyzer.model.record import Record


class AnyObject(ApiValue, frozen=True):
    metadata: Metadata

    def to_model(self, context: Context, kind: str, api_version: str, status: msgspec.Raw) -> Record:
        return Record(
            **context.object_fields(self.metadata),
            api_version=sys.intern(api_version),
            record_kind=sys.intern(kind),
            conditions=_conditions(status),
        )


class _Condition(ApiValue, frozen=True):
    """Operators write booleans, nulls and times of their own making."""

    type: str = ""
    status: str | bool = ""
    reason: str | None = None
    message: str | None = None
    last_transition_time: str | None = None


class _Status(ApiValue, frozen=True):
    conditions: tuple[_Condition, ...] = ()


def _conditions(status: msgspec.Raw) -> tuple[Condition, ...]:
    try:
        written = msgspec.json.decode(status, type=_Status).conditions
    except msgspec.DecodeError:
        return ()
    return tuple(_condition(each) for each in written)


def _condition(written: _Condition) -> Condition:
    since = Fields(written.last_transition_time).time
    return Condition(written.type, str(written.status), written.reason or "", written.message or "", since)
