"""An object of any other kind."""

import sys

from analyzer.loading.kinds.common import Context, Metadata
from analyzer.model.base import ApiValue
from analyzer.model.record import Record


class AnyObject(ApiValue, frozen=True):
    metadata: Metadata

    def to_model(self, context: Context, kind: str, api_version: str) -> Record:
        fields = context.object_fields(self.metadata)
        return Record(**fields, api_version=sys.intern(api_version), record_kind=sys.intern(kind))
