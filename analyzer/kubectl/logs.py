"""`logs`: which log is meant, and what to say when it is not there."""

from analyzer.analysis.lookup import not_found
from analyzer.model.errors import NotFoundError
from analyzer.model.fields import Fields
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.store.logs import Log, find_log, logged_containers, logs_of

_DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"


def choose_log(snapshot: Snapshot, namespace: str, pod_name: str, container: str | None, previous: bool) -> Log:
    pod = snapshot.index(Pod).get(f"{namespace}/{pod_name}")
    containers = logged_containers(snapshot, namespace, pod_name)
    if pod and container and container not in containers:
        raise NotFoundError(f"container {container} is not valid for pod {pod_name}: it has {listing(containers, 20)}")
    if container is None:
        container = default_container(snapshot, pod) if pod else next(iter(containers), "")
    if log := find_log(snapshot, namespace, pod_name, container, previous):
        return log
    present = logs_of(snapshot, namespace, pod_name)
    if pod is None and not present:
        raise NotFoundError(not_found(snapshot, Pod.KIND, pod_name, namespace))
    missing = f"the snapshot has no {'previous ' if previous else ''}log of container {container} of pod {pod_name}"
    if present:
        raise NotFoundError(f"{missing}. It has: {listing(map(_as_flags, present), 20)}")
    raise NotFoundError(
        f"{missing}, nor any other of that pod" if snapshot.logs else f"{missing}: it has no logs at all"
    )


def default_container(snapshot: Snapshot, pod: Pod) -> str:
    """The one that the pod's annotation names, else the first."""
    annotated = str(Fields.of(snapshot, pod)["metadata"]["annotations"][_DEFAULT_CONTAINER])
    names = [container.name for container in pod.resources.containers + pod.resources.init_containers]
    return annotated if annotated in names else names[0]


def _as_flags(log: Log) -> str:
    flags = [f"-c {log.container}"] if log.container else []
    if log.previous:
        flags.append("--previous")
    return " ".join(flags) or "the current log"
