"""The cluster's own alerts."""

from analyzer.checks.rule import Hit, Hits, rule
from analyzer.masking.text import quoted
from analyzer.model.errors import Severity
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.relations.alerts import alerts_by_subject


@rule(
    "alert-firing",
    Severity.WARNING,
    needs=(),
    advice="Follow the alert's runbook.",
    command="kubesnap timeline --warnings",
)
def alert_firing(snapshot: Snapshot, _: Thresholds) -> Hits:
    """An alert of the cluster's own Prometheus fired at the capture.

    Only must-gather and Insights record alerts. An alert that is not critical is reported as info.
    """
    for subject, alerts in alerts_by_subject(snapshot).items():
        first, *others = sorted(alerts, key=lambda alert: alert.severity != "critical")
        message = f"{first.name} fires: {quoted(first.message)}".removesuffix(": ")
        if more := sorted({alert.name for alert in others} - {first.name}):
            message += f" (also {', '.join(more)})"
        severity = None if first.severity == "critical" else Severity.INFO
        yield Hit(snapshot.find_any(subject) or subject, message, severity=severity)
