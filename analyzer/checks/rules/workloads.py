"""Rules on workloads."""

from analyzer.checks.rule import Hit, Hits, Size, rule
from analyzer.health.symptoms import Unknown
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.verdict import open_to
from analyzer.model.errors import Severity
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds

_NOT_REPLICATED = ("DaemonSet", "Job", "CronJob", "Pod")


@rule(
    "workload-on-one-node",
    Severity.WARNING,
    needs=("Node", "Pod"),
    advice="Add a topology spread constraint on kubernetes.io/hostname, then restart the workload.",
    command="kubesnap get pods -n {namespace} -o wide",
    sizes=(Size("replicas", "replicas"),),
)
def workload_on_one_node(snapshot: Snapshot, _: Thresholds) -> Hits:
    """All replicas of a workload run on the same node.

    Losing that node takes the whole workload down. It is not reported if only one node can run it.
    """
    for ref, pods in snapshot.pods_by_workload.items():
        running = [pod for pod in pods if pod.node_name and pod.live]
        if len(running) < 2 or ref.kind in _NOT_REPLICATED or any(p.node_name != running[0].node_name for p in running):
            continue
        if not snapshot.coverage["Pod"].covers(ref.namespace):
            yield Unknown("not every pod of a workload was collected")
        elif open_to(running[0], cluster_of(snapshot)).bit_count() > 1:
            how_many = "both" if len(running) == 2 else f"all {len(running)}"
            message = f"{how_many} replicas are on {running[0].node_name}"
            place = (running[0].file, running[0].line)
            yield Hit(snapshot.workload(ref) or ref, message, {"replicas": len(running)}, place=place)
