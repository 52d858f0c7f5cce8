"""What could keep a pod from the node that was found for it."""

from collections.abc import Iterator, Mapping, Sequence

from analyzer.analysis.pending import waiting_pods
from analyzer.analysis.recorded import unexplained_refusal
from analyzer.model.base import Ref
from analyzer.model.manifest import Manifest
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.scheduling.filters.gates import devices, gang
from analyzer.scheduling.placement import Placement
from analyzer.scheduling.refusal import Doubt


def placement_doubts(snapshot: Snapshot, placement: Placement) -> dict[Ref, str]:
    """The workloads whose pods were placed, though `why pod` could not tell that they fit."""
    refused = _refused_workloads(snapshot)
    replicas = {(snapshot.workload_of(pod), id(pod.constraints), id(pod.demand)): pod for pod, _ in placement.placed}
    reasons: dict[Ref, str] = {}
    for pod, info in placement.placed:
        if info.node.is_serverless:
            text = f"it is placed on {info.node.name}, which is serverless or virtual, so its real room is unknown"
            reasons.setdefault(snapshot.workload_of(pod), text)
    for (workload, *_), pod in replicas.items():
        if reason := refused.get(workload) or next(_unevaluated(pod, placement), None):
            reasons.setdefault(workload, reason)
    return reasons


def _refused_workloads(snapshot: Snapshot) -> Mapping[Ref, str]:
    """What keeps one replica waiting would keep the next."""
    found = {}
    for pod in snapshot.pods_by_node.get("", ()):
        reason = unexplained_refusal(snapshot, pod)
        if reason and waiting_pods(snapshot)[pod.path].schedulable is None:
            found[snapshot.workload_of(pod)] = reason
    return found


def _unevaluated(pod: Pod, placement: Placement) -> Iterator[str]:
    for filter_ in (devices, gang):
        yield from (answer.text for answer in filter_(pod, placement.cluster) if isinstance(answer, Doubt))


def unknown_workloads(manifests: Sequence[Manifest]) -> dict[Ref, str]:
    """Custom objects that hold a pod template, such as an Argo Rollout."""
    return {
        each.object.ref: f"a {each.object.kind} is no kind whose pods kubesnap can work out"
        for each in manifests
        if isinstance(each.object, Record)
        and each.object.kind != "PodTemplate"
        and each.fields["spec"]["template"]["spec"]["containers"]
    }
