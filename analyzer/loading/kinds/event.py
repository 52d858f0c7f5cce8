"""Events: core/v1, events.k8s.io, and the summaries that OpenShift Insights keeps of them."""

import zlib

from msgspec import structs

from analyzer.loading.kinds.common import AnyMetadata, ApiObject, Context
from analyzer.model import event as model
from analyzer.model.base import Int, Time
from analyzer.model.event import Series, Source, Subject


class Event(ApiObject, frozen=True, kw_only=True):
    metadata: AnyMetadata = AnyMetadata()  # type: ignore[assignment]
    type: str = ""
    reason: str = ""
    event_time: Time | None = None
    series: Series | None = None
    reporting_instance: str = ""
    # core/v1:
    involved_object: Subject | None = None
    message: str = ""
    count: Int = 0
    first_timestamp: Time | None = None
    last_timestamp: Time | None = None
    source: Source | None = None
    reporting_component: str = ""
    # events.k8s.io:
    regarding: Subject = Subject()
    note: str = ""
    deprecated_count: Int = 0
    deprecated_first_timestamp: Time | None = None
    deprecated_last_timestamp: Time | None = None
    deprecated_source: Source = Source()
    reporting_controller: str = ""
    # Insights:
    namespace: str = ""

    def to_model(self, context: Context) -> model.Event:
        metadata = self.metadata
        if not metadata.name:
            digest = zlib.crc32(f"{self.last_timestamp} {self.message} {self.involved_object}".encode())
            name = f"{self.reason.lower()}.{digest:08x}"
            metadata = structs.replace(metadata, name=name, namespace=metadata.namespace or self.namespace)
        return model.Event(
            **context.object_fields(metadata),
            subject=self.involved_object or self.regarding,
            type=self.type,
            reason=self.reason,
            message=self.message or self.note,
            count=self.count or self.deprecated_count,
            first_timestamp=self.first_timestamp or self.deprecated_first_timestamp,
            last_timestamp=self.last_timestamp or self.deprecated_last_timestamp,
            event_time=self.event_time,
            series=self.series,
            source=self.source or self.deprecated_source,
            reporter=Source(self.reporting_component or self.reporting_controller, self.reporting_instance),
        )
