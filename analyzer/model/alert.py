"""An alert of Prometheus."""

from datetime import datetime

from analyzer.model.base import Value


class Alert(Value, frozen=True, kw_only=True):
    name: str
    severity: str
    labels: dict[str, str]
    message: str
    since: datetime | None
