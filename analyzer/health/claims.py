"""The health of claims and volumes."""

from analyzer.context import Context
from analyzer.health.symptoms import Failure, Observations, State, Symptom, lasting
from analyzer.health.warnings import warned_of
from analyzer.masking.text import quoted
from analyzer.model.base import Pasted
from analyzer.model.errors import Severity
from analyzer.model.object_events import events_of
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim, StorageClass, Volume

_PROVISIONING_SECONDS = 60


def claim_health(context: Context, claim: Claim) -> Observations:
    snapshot = context.snapshot
    if claim.lost:
        advice = "Restore the volume, or recreate the claim and restore its data."
        yield Symptom(
            Failure.CLAIM_NOT_BOUND, claim, f"has lost its volume {claim.volume_name}", {}, Severity.ERROR, advice
        )
    elif not claim.bound and not claim.deleted and _is_overdue(snapshot, claim):
        yield unbound(snapshot, claim)
    elif claim.pasted is Pasted.FRAGMENT and not claim.bound and not claim.deleted and _is_old(snapshot, claim):
        message = f"Pending{lasting(snapshot, claim.created)}, which is a fault unless no pod uses it yet"
        advice = "Ask for `kubectl describe pvc`: its events say what it waits for."
        yield Symptom(Failure.CLAIM_NOT_BOUND, claim, message, {}, Severity.WARNING, advice, is_current=False)
    else:
        yield State.HEALTHY if claim.bound else State.PROGRESSING
        yield from warned_of(snapshot, claim) if claim.bound else ()


def unbound(snapshot: Snapshot, claim: Claim) -> Symptom:
    events = sorted(events_of(snapshot, claim), key=lambda event: event.type != "Warning")
    words = events[0].message if events else ""
    message = f"Pending{lasting(snapshot, claim.created)}: {quoted(words)}".removesuffix(": ")
    return Symptom(Failure.CLAIM_NOT_BOUND, claim, message, words=words, since=claim.created)


def _is_overdue(snapshot: Snapshot, claim: Claim) -> bool:
    events = events_of(snapshot, claim)
    if any(event.type == "Warning" or event.reason == "FailedBinding" for event in events):
        return True
    storage_class = snapshot.index(StorageClass).get(claim.storage_class)
    if storage_class:
        waits = storage_class.waits_for_pod
    elif any(event.reason in ("WaitForFirstConsumer", "WaitForPodScheduled") for event in events):
        waits = True
    else:
        # Without its class, only a pod that waits for it shows that it should be bound by now.
        waits = (
            bool(claim.storage_class)
            and not snapshot.has_all("StorageClass")
            and claim.path not in _wanted_claims(snapshot)
        )
    if waits and not claim.selected_node:
        return False
    return _is_old(snapshot, claim)


def _is_old(snapshot: Snapshot, claim: Claim) -> bool:
    return (snapshot.seconds_since(claim.created) or 0) > _PROVISIONING_SECONDS


@once
def _wanted_claims(snapshot: Snapshot) -> set[str]:
    """Those of the pods that have no node."""
    waiting = snapshot.pods_by_node.get("", ())
    return {f"{pod.namespace}/{use.name}" for pod in waiting for use in pod.constraints.claims}


def volume_health(context: Context, volume: Volume) -> Observations:
    yield State.HEALTHY
    yield from warned_of(context.snapshot, volume)
