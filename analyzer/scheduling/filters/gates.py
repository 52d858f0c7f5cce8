"""What keeps a pod from the default scheduler's filters, or adds to them."""

from analyzer.model.pod import Pod
from analyzer.scheduling.cluster import Cluster
from analyzer.scheduling.refusal import Answers, Doubt, refuse_all

GATED = "Scheduling is blocked due to non-empty scheduling gates"


def gates(pod: Pod, cluster: Cluster) -> Answers:
    if pod.constraints.gates:
        names = ", ".join(pod.constraints.gates)
        yield refuse_all(cluster, GATED, f"the pod is gated by {names}", f"have the owner of {names} lift the gate")


def devices(pod: Pod, cluster: Cluster) -> Answers:
    if pod.constraints.device_claims:
        names = ", ".join(pod.constraints.device_claims)
        yield Doubt(f"it claims devices through dynamic resource allocation (DRA: {names}), which is not evaluated")
