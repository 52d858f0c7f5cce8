"""How much a failing object hurts."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from analyzer.diagnosis.proposals import Candidate
from analyzer.health.symptoms import Failure, Symptom
from analyzer.health.workloads import ready_replicas
from analyzer.kubernetes.autoscaling.decision import decisions
from analyzer.model.base import Ref
from analyzer.model.hpa import Hpa
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted
from analyzer.relations.owners import BATCH_KINDS


class Level(IntEnum):
    NOTHING_SERVES = auto()
    LESS_SERVES = auto()
    MAY_NOT_SERVE = auto()
    OLD_REVISION_SERVES = auto()
    OTHER = auto()


class Harm(NamedTuple):
    """The lowest is the worst."""

    level: Level
    surplus: int
    """The replicas that are ready, less those that are needed."""
    text: str


def harm_of(snapshot: Snapshot, cause: Candidate, ref: Ref, symptoms: Sequence[Symptom]) -> Harm:
    """The symptoms are those of the object and of its pods."""
    failures, workload = {symptom.failure for symptom in symptoms}, snapshot.workload(ref)
    ready = ready_replicas(snapshot, workload) if workload and workload.wanted else None
    of_cause = f"{cause.subject} {cause.message.partition(': ')[0]}"
    if workload and ready is not None and ready < workload.wanted:
        hpa = autoscalers(snapshot).get(ref)
        needed = max(workload.wanted, (hpa and decisions(snapshot)[hpa.path].unbounded_replicas) or 0)
        text = f"{ref.path} runs {ready} of the {needed:,} replicas that it needs"
        if needed == 1:
            text = f"{ref.path} is down: its only replica is not ready"
        return Harm(Level.LESS_SERVES if ready else Level.NOTHING_SERVES, ready - needed, text)
    if failures & {Failure.NO_ENDPOINTS, Failure.BACKEND_MISSING}:
        return Harm(Level.NOTHING_SERVES, 0, f"{ref} has no backend to send traffic to")
    if failures & {Failure.PORT_MISMATCH, Failure.ADDRESS_UNKNOWN, Failure.QUOTA_FULL}:
        return Harm(Level.MAY_NOT_SERVE, 0, of_cause)
    if failures & {Failure.NODE_NOT_READY, Failure.NODE_PRESSURE}:
        state = "not ready" if Failure.NODE_NOT_READY in failures else "under pressure"
        return Harm(Level.LESS_SERVES, 0, f"{ref} is {state}")
    if Failure.RESTARTING in failures:
        return Harm(Level.MAY_NOT_SERVE, 0, f"{ref.path} keeps restarting")
    pods = [pod for pod in snapshot.pods_by_workload.get(ref, ()) if pod.live and ref.kind not in BATCH_KINDS]
    if pods and not any(pod.ready for pod in pods) and not pods[0].pasted:
        has_all = snapshot.coverage[Pod.KIND].covers(ref.namespace)
        seen = f"has {counted(len(pods), 'pod')} not ready, and any others were not collected"
        return Harm(Level.NOTHING_SERVES, 0, f"{ref.path} {'has no ready pod' if has_all else seen}")
    has_unready = not all(pod.ready for pod in pods)
    if has_unready and ready is None:
        return Harm(Level.LESS_SERVES, 0, f"{ref.path} has pods that are not ready")
    if ready and (has_unready or failures & {Failure.WITHOUT_PODS, Failure.ROLLOUT_STALLED}):
        return Harm(Level.OLD_REVISION_SERVES, 0, f"{ref.path} cannot start its new pods, while the old ones serve")
    return Harm(Level.OTHER, 0, of_cause)


@once
def autoscalers(snapshot: Snapshot) -> dict[Ref, Hpa]:
    return {hpa.target: hpa for hpa in snapshot.hpas}
