"""The alerts that fire, from an answer of Prometheus (its rules or its alerts) or of Alertmanager."""

from datetime import datetime

import msgspec

from analyzer.model.alert import Alert
from analyzer.model.base import ApiValue
from analyzer.model.words import in_utc

_ALWAYS_FIRING = ("Watchdog", "InfoInhibitor")


class _Alert(ApiValue, frozen=True):
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    state: str = "firing"
    active_at: datetime | None = None
    starts_at: datetime | None = None


class _Holder(ApiValue, frozen=True):
    """Any level of an answer of Prometheus."""

    data: "_Holder | None" = None
    groups: "list[_Holder] | None" = None
    rules: "list[_Holder] | None" = None
    alerts: list[_Alert] | None = None

    def all_alerts(self) -> list[_Alert]:
        inner = filter(None, (self.data, *(self.groups or ()), *(self.rules or ())))
        return [*(self.alerts or ()), *(alert for holder in inner for alert in holder.all_alerts())]


def firing_alerts(text: str) -> list[Alert]:
    """Raises `msgspec.DecodeError` if it is no such answer."""
    answer = msgspec.json.decode(text, type=_Holder | list[_Alert])
    alerts = answer if isinstance(answer, list) else answer.all_alerts()
    firing = (_to_model(alert) for alert in alerts if alert.state == "firing")
    return [alert for alert in firing if alert.name and alert.name not in _ALWAYS_FIRING]


def _to_model(alert: _Alert) -> Alert:
    since, notes = alert.active_at or alert.starts_at, alert.annotations
    return Alert(
        name=alert.labels.get("alertname", ""),
        severity=alert.labels.get("severity", ""),
        labels=alert.labels,
        message=notes.get("description") or notes.get("message") or notes.get("summary", ""),
        since=in_utc(since) if since and since.year > 1970 else None,
    )
