"""`logs`: which logs are meant, and what to say when one is not there."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from analyzer.kubectl.api_resources import resolve_kind
from analyzer.kubectl.coverage import coverage_warnings
from analyzer.model.base import Ref, Value
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.fields import Fields
from analyzer.model.kinds import KINDS, Kind
from analyzer.model.lookup import not_found
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.model.workload import WORKLOAD_KINDS
from analyzer.relations.owners import pods_of
from analyzer.relations.services import services
from analyzer.store.logs import Log, find_log, logged_containers, logs_of

_DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"


class PodLog(NamedTuple):
    namespace: str
    pod: str
    log: Log


class LogRequest(Value, frozen=True, kw_only=True):
    target: str | None = None
    """`POD` or `KIND/NAME`."""
    namespace: str | None = "default"
    """None for all namespaces."""
    selector: Selector = Selector()
    container: str | None = None
    all_containers: bool = False
    all_pods: bool = False
    previous: bool = False


def find_logs(snapshot: Snapshot, request: LogRequest, tell: Callable[[str], None]) -> list[PodLog]:
    """Among several, one that is missing is told of; if all are, that is an error."""
    found, missing = [], []
    for namespace, name in chosen_pods(snapshot, request, tell):
        for container in _containers(snapshot, request, namespace, name, tell):
            try:
                found.append(
                    PodLog(namespace, name, choose_log(snapshot, namespace, name, container, request.previous))
                )
            except NotFoundError as error:
                missing.append(str(error))
    if len(missing) > 1:
        missing[1:] = [f"and {len(missing) - 1:,} more are missing"]
    if not found:
        raise NotFoundError("; ".join(missing))
    if missing:
        tell(f"warning: {'; '.join(missing)}")
    shared = {each.log.file: each for each in found if each.log.mixes_containers}
    return [each for each in found if shared.get(each.log.file, each) is each]


def chosen_pods(snapshot: Snapshot, request: LogRequest, tell: Callable[[str], None]) -> list[tuple[str, str]]:
    if request.target is None:
        chosen = [pod for pod in snapshot.pods if request.namespace in (None, pod.namespace)]
        chosen = [pod for pod in chosen if request.selector.matches(pod.labels)]
        if not chosen:
            place = f" in namespace {request.namespace}" if request.namespace else ""
            doubts = coverage_warnings(snapshot, [KINDS[Pod.KIND]], request.namespace)
            raise NotFoundError("; ".join([f"no pod{place} matches the selector", *doubts]))
        return [(pod.namespace, pod.name) for pod in chosen]
    word, _, name = request.target.rpartition("/")
    kind = resolve_kind(snapshot, word or "pod")
    namespace = request.namespace or _namespace_of(snapshot, kind, name)
    if kind is KINDS[Pod.KIND]:
        return [(namespace, name)]
    pods = _pods_behind(snapshot, kind, namespace, name)
    if not request.all_pods:
        first = min(pods, key=lambda pod: _order_for_logs(snapshot, pod, request.previous))
        if len(pods) > 1:
            tell(f"Found {len(pods)} pods, using pod/{first.name}")
        pods = [first]
    return [(namespace, pod.name) for pod in pods]


def _namespace_of(snapshot: Snapshot, kind: Kind, name: str) -> str:
    namespaces = [obj.namespace for obj in snapshot.of_kind(kind).values() if obj.name == name]
    if len(namespaces) > 1:
        raise KubesnapError(f"{listing(namespaces)} each have {kind.kind.lower()} {name}: choose one with -n")
    return namespaces[0] if namespaces else "default"


def _pods_behind(snapshot: Snapshot, kind: Kind, namespace: str, name: str) -> Sequence[Pod]:
    ref = Ref(kind.kind, namespace, name)
    pods = snapshot.pods_by_workload.get(ref, ())
    if workload := snapshot.workload(ref):
        pods = pods_of(snapshot, workload)
    elif kind.kind == "Service" and (service := services(snapshot).get(ref.path)):
        pods = snapshot.select_pods(namespace, service.selector) if service.selects_pods else ()
    if pods:
        return pods
    if ref.path not in snapshot.of_kind(kind):
        raise NotFoundError(not_found(snapshot, kind, name, namespace))
    if kind.kind not in (*WORKLOAD_KINDS, "Service"):
        raise KubesnapError(f"{ref} has no logs: name a pod, a workload, a Service or a node")
    raise NotFoundError(f"the snapshot has no pod of {ref}")


def _order_for_logs(snapshot: Snapshot, pod: Pod, previous: bool) -> tuple[bool | float, ...]:
    """One whose log was collected; then as kubectl prefers them: running, ready for longest, most restarted, oldest."""
    has_log = any(log.previous == previous for log in logs_of(snapshot, pod.namespace, pod.name))
    ready = pod.condition("Ready")
    ready_for = snapshot.seconds_since(ready.last_transition_time) if ready and ready.holds else None
    restarts = max((status.restarts for status in pod.statuses), default=0)
    age = snapshot.seconds_since(pod.created) or 0
    return not has_log, not pod.node_name, pod.phase != "Running", not pod.ready, -(ready_for or 0), -restarts, -age


def _containers(
    snapshot: Snapshot, request: LogRequest, namespace: str, name: str, tell: Callable[[str], None]
) -> Sequence[str]:
    pod = snapshot.index(Pod).get(f"{namespace}/{name}")
    if request.container is not None:
        return [request.container]
    if request.all_containers or pod is None:
        names = logged_containers(snapshot, namespace, name) or [""]
        return names if request.all_containers else names[:1]
    names = [container.name for container in pod.resources.containers]
    init_names = [container.name for container in pod.resources.init_containers]
    annotated = str(Fields.of(snapshot, pod)["metadata"]["annotations"][_DEFAULT_CONTAINER])
    if annotated in names + init_names:
        return [annotated]
    if len(names + init_names) > 1:
        tell(f'Defaulted container "{names[0]}" out of: {", ".join(names + [f"{each} (init)" for each in init_names])}')
    return names[:1]


def choose_log(snapshot: Snapshot, namespace: str, pod_name: str, container: str, previous: bool) -> Log:
    pod = snapshot.index(Pod).get(f"{namespace}/{pod_name}")
    containers = logged_containers(snapshot, namespace, pod_name)
    if pod and container not in containers:
        raise NotFoundError(f"container {container} is not valid for pod {pod_name}: it has {listing(containers, 20)}")
    if log := find_log(snapshot, namespace, pod_name, container, previous):
        return log
    present = logs_of(snapshot, namespace, pod_name)
    if pod is None and not present:
        raise NotFoundError(not_found(snapshot, Pod.KIND, pod_name, namespace))
    missing = f"the snapshot has no {'previous ' if previous else ''}log of container {container} of pod {pod_name}"
    if present:
        raise NotFoundError(f"{missing}. It has: {listing(map(_as_flags, present), 20)}")
    if not snapshot.logs:
        raise NotFoundError(f"{missing}: it has no logs at all")
    raise NotFoundError(f"{missing}, nor any other of that pod. {where_logs_are(snapshot, namespace)}")


def where_logs_are(snapshot: Snapshot, namespace: str | None) -> str:
    if pods := sorted({key.pod for key in snapshot.logs if key.namespace == namespace and key.pod}):
        return f"In {namespace} it has logs of {listing(pods, 10)}"
    namespaces = sorted({key.namespace for key in snapshot.logs} - {""})
    return f"It has logs in {listing(namespaces, 10)}" if namespaces else "`logs --grep .` shows those that it has"


def _as_flags(log: Log) -> str:
    flags = [f"-c {log.container}"] if log.container else []
    if log.previous:
        flags.append("--previous")
    return " ".join(flags) or "the current log"
