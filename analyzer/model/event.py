"""Events of both API groups."""

from collections.abc import Iterable
from datetime import datetime

from analyzer.model.base import ApiValue, Int, Object, Ref, Time


class Subject(ApiValue, frozen=True):
    kind: str = ""
    namespace: str = ""
    name: str = ""
    uid: str = ""
    field_path: str = ""
    api_version: str = ""
    resource_version: str = ""

    @property
    def ref(self) -> Ref:
        return Ref(self.kind, "" if self.kind == "Node" else self.namespace, self.name)


class Series(ApiValue, frozen=True):
    count: Int = 0
    last_observed_time: Time | None = None


class Source(ApiValue, frozen=True):
    component: str = ""
    host: str = ""


class Event(Object, frozen=True):
    KIND = "Event"

    subject: Subject = Subject()
    type: str = ""
    reason: str = ""
    message: str = ""
    count: int = 0
    first_timestamp: datetime | None = None
    last_timestamp: datetime | None = None
    event_time: datetime | None = None
    series: Series | None = None
    source: Source = Source()
    reporter: Source = Source()

    @property
    def first_seen(self) -> datetime | None:
        return self.first_timestamp or self.event_time or self.last_timestamp or self.created

    @property
    def last_seen(self) -> datetime | None:
        return (self.series.last_observed_time if self.series else None) or self.last_timestamp or self.first_seen

    @property
    def occurrences(self) -> int:
        return max(1, self.series.count if self.series else self.count)

    def past_times(self) -> Iterable[datetime | None]:
        return (self.created, self.last_seen)
