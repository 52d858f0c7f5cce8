"""Faults of the control plane that leave every other status as it was."""

from collections.abc import Iterator

from analyzer.health.symptoms import Failure, Symptom
from analyzer.model.errors import Severity
from analyzer.model.fields import Fields
from analyzer.model.node import Lease
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration

CONTROLLER_MANAGER_LEASE = "kube-system/kube-controller-manager"
SCHEDULER_LEASE = "kube-system/kube-scheduler"
_SILENT_SECONDS = 1800
"""Both take seconds. Collecting a bundle may take many minutes."""
_KUBELET_SIGNERS = ("kubernetes.io/kubelet-serving", "kubernetes.io/kube-apiserver-client-kubelet")


def stopped_controllers(snapshot: Snapshot) -> Iterator[Symptom]:
    """Leases are collected together, so the newest of the others tells the time best."""
    leases = snapshot.index(Lease)
    lease = leases.get(CONTROLLER_MANAGER_LEASE)
    if lease and lease.renewed:
        others = (each.renewed for each in leases.values() if each.renewed and each is not lease)
        now = max(others, default=snapshot.captured_at)
        if now and (silence := (now - lease.renewed).total_seconds()) > _SILENT_SECONDS:
            message = f"has not been renewed for {duration(silence)}: no controller manager runs"
            advice = "Start kube-controller-manager. Until then, no status in the snapshot is current."
            yield Symptom(Failure.OBJECT_NOT_READY, lease, message, {}, Severity.ERROR, advice, since=lease.renewed)


def unapproved_kubelets(snapshot: Snapshot) -> Iterator[Symptom]:
    """A kubelet asks again every quarter of an hour, so its first request since the last decision stands for all."""
    waiting: dict[tuple[str, str], Record] = {}
    requests = snapshot.records_of("CertificateSigningRequest").values()
    for request in sorted(requests, key=lambda each: -(snapshot.seconds_since(each.created) or 0)):
        fields = Fields.of(snapshot, request)
        key = str(fields["spec"]["username"]), str(fields["spec"]["signerName"])
        if fields["status"]["conditions"].items:
            waiting.pop(key, None)
        elif key[1] in _KUBELET_SIGNERS:
            waiting.setdefault(key, request)
    for (user, signer), request in waiting.items():
        if (seconds := snapshot.seconds_since(request.created) or 0) > _SILENT_SECONDS:
            message = f"{user} has waited {duration(seconds)} for its certificate"
            advice = "Approve it with kubectl certificate approve, and check the controller that should have."
            words = f"nobody approves the kubelets' requests to {signer}"
            yield Symptom(Failure.OBJECT_NOT_READY, request, message, advice=advice, since=request.created, words=words)
