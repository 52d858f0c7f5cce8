"""Certificates that have expired, or soon will."""

from collections.abc import Iterator, Sequence

from analyzer.model.certificate import Validity, validity_of
from analyzer.model.fields import Fields
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration, timestamp
from analyzer.relations.backends import WEBHOOK_KINDS

_DAY = 86_400


def certificates_of(snapshot: Snapshot, record: Record) -> Sequence[Validity]:
    if record.kind == "Secret":
        return record.certificates
    if record.kind == "ConfigMap" and b"-----BEGIN" not in snapshot.store.text(record):
        return ()
    fields = Fields.of(snapshot, record)
    if record.kind == "ConfigMap":
        found = [validity_of(key, text, is_encoded=False) for key, text in fields["data"].mapping.items()]
    else:
        holders = [fields["spec"], *(hook["clientConfig"] for hook in fields["webhooks"].items)]
        found = [validity_of("caBundle", text, is_encoded=True) for text in {str(each["caBundle"]) for each in holders}]
    return sorted(filter(None, found), key=lambda each: each.end)


def expiring(snapshot: Snapshot, days: int) -> Iterator[tuple[Record, Validity, float]]:
    """Yields each with the seconds that it has left. A short-lived one is renewed late, and so reported late."""
    for kind in ("Secret", "ConfigMap", "APIService", *WEBHOOK_KINDS):
        for record in snapshot.records_of(kind).values():
            # Every namespace has a copy of the cluster's own authority.
            if record.name == "kube-root-ca.crt" and record.namespace != "kube-system":
                continue
            for each in certificates_of(snapshot, record) if snapshot.now else ():
                left = -(snapshot.seconds_since(each.end) or 0)
                if left < min(days * _DAY, (each.end - each.start).total_seconds() / 5):
                    yield record, each, left


def expired(snapshot: Snapshot, record: Record) -> str | None:
    for each in certificates_of(snapshot, record):
        if (seconds := snapshot.seconds_since(each.end) or 0) > 0:
            return f"its certificate in {each.key} expired {duration(seconds)} ago, at {timestamp(each.end)}"
    return None
