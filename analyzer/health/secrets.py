"""The health of a Secret: a Helm release, or a certificate that is in use."""

from collections.abc import Mapping

from analyzer.context import Context
from analyzer.health.certificates import expired
from analyzer.health.symptoms import Failure, Observations, State, Symptom, is_recent
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.model.base import Object, Ref
from analyzer.model.fields import Fields
from analyzer.model.once import once
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.relations.backends import tls_secret_names

_PENDING_SECONDS = 900


def can_fail(secret: Object) -> bool:
    return secret.labels.get("owner") == "helm" or (isinstance(secret, Record) and bool(secret.certificates))


def secret_health(context: Context, secret: Record) -> Observations:
    snapshot, status = context.snapshot, secret.labels.get("status", "")
    if not can_fail(secret):
        return
    yield State.HEALTHY
    if secret.labels.get("owner") == "helm" and _newest_revisions(snapshot)[_release(secret)] == _revision(secret):
        is_stuck = status.startswith("pending-") and not is_recent(snapshot, secret.created, _PENDING_SECONDS)
        if status == "failed" or is_stuck:
            words = f"revision {_revision(secret)} of the Helm release {secret.labels.get('name')} is {status}"
            advice = "`helm history` says why. Correct that and upgrade again, or roll back."
            yield Symptom(Failure.OBJECT_NOT_READY, secret, words, advice=advice, words=words, since=secret.created)
    if (expiry := expired(snapshot, secret)) and (user := _user(snapshot, secret)):
        since = min(each.end for each in secret.certificates)
        yield Symptom(Failure.CERTIFICATE_EXPIRED, secret, f"{expiry}, and {user} uses it", since=since)


def _release(secret: Object) -> tuple[str, str]:
    return secret.namespace, secret.labels.get("name", "")


def _revision(secret: Object) -> int:
    version = secret.labels.get("version", "")
    return int(version) if version.isascii() and version.isdecimal() else 0


@once
def _newest_revisions(snapshot: Snapshot) -> Mapping[tuple[str, str], int]:
    secrets = (each for each in snapshot.records_of("Secret").values() if each.labels.get("owner") == "helm")
    return {_release(each): _revision(each) for each in sorted(secrets, key=_revision)}


def _user(snapshot: Snapshot, secret: Record) -> Ref | None:
    for ingress in snapshot.records_of("Ingress").values():
        if ingress.namespace == secret.namespace and secret.name in tls_secret_names(Fields.of(snapshot, ingress)):
            return ingress.ref
    for workload, pods in snapshot.pods_by_workload.items():
        live = [pod for pod in pods if pod.live] if workload.namespace == secret.namespace else []
        if live and secret.ref in spec_of(snapshot, live[0]).sources(secret.namespace):
            return workload
    return None
