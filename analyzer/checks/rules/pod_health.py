"""Rules on pods that do not run as they should."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analyzer.analysis import symptoms
from analyzer.analysis.health import pods
from analyzer.analysis.masking import quoted
from analyzer.analysis.pending import waiting_pods
from analyzer.checks.config import Thresholds
from analyzer.checks.rule import Hit, Hits, Unknown, rule, whole_seconds
from analyzer.checks.rules.node_health import lasting
from analyzer.model.base import Owner, Ref
from analyzer.model.errors import Severity
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import ContainerStatus, Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import duration

WHY = "kubesnap why pod {name} -n {namespace}"
DESCRIBE_POD = "kubesnap describe pod {name} -n {namespace}"
_MANY_REJECTED = 3


@once
def _eventful(snapshot: Snapshot) -> Sequence[tuple[Pod, ContainerStatus]]:
    """The containers that wait or have ever ended: few, so the rules need not each go through all."""
    return [
        (pod, status)
        for pod in snapshot.pods
        if pod.phase != "Succeeded"
        for status in pod.all_statuses
        if status.previous or not status.state.running
    ]


def _waiting_for(snapshot: Snapshot, reasons: Sequence[str]) -> Iterator[Hit]:
    found: dict[str, Hit] = {}
    for pod, status in _eventful(snapshot):
        if not pod.finished and status.state.waiting and status.state.waiting.reason in reasons:
            message = symptoms.container_symptom(snapshot, pod, status) or ""
            found.setdefault(pod.path, Hit(pod, message, {"restarts": status.restarts}))
    return iter(found.values())


def _without_status(snapshot: Snapshot) -> Hits:
    if not any(pod.phase for pod in snapshot.pods):
        yield Unknown("the pods have no status")


@rule(
    "pod-oom-killed",
    Severity.WARNING,
    needs=("Pod",),
    thresholds=("oom_window_seconds",),
    advice="Raise the container's memory limit, or find the leak.",
    command=DESCRIBE_POD,
)
def pod_oom_killed(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A container was recently OOM-killed.

    A failed attempt of a Job that went on to succeed is left out.
    """
    yield from _without_status(snapshot)
    seen = set()
    for pod, status in _eventful(snapshot):
        end = status.last_end
        if end and end.reason == "OOMKilled" and pod.path not in seen and not _was_retried(snapshot, pod):
            age = snapshot.seconds_since(end.finished_at)
            if age is None or age <= thresholds.oom_window_seconds:
                seen.add(pod.path)
                when = "" if age is None or age < 0 else f", {duration(age)} ago"
                message = f"container {status.name} was {symptoms.ending(pod, status.name, end)}{when}"
                yield Hit(pod, message, {"restarts": status.restarts, "seconds_ago": whole_seconds(age)})


@once
def _succeeded_owners(snapshot: Snapshot) -> set[tuple[Ref, Owner | None]]:
    """The workload and the direct owner of each pod that succeeded."""
    return {(snapshot.workload_of(pod), pod.owner) for pod in snapshot.pods if pod.phase == "Succeeded"}


def _was_retried(snapshot: Snapshot, pod: Pod) -> bool:
    if not (pod.finished and pod.owner and pod.owner.kind == "Job"):
        return False
    return (snapshot.workload_of(pod), pod.owner) in _succeeded_owners(snapshot)


@rule(
    "pod-crash-looping",
    Severity.ERROR,
    needs=("Pod",),
    thresholds=("restarts", "restart_window_seconds"),
    advice="Read its previous log (logs --previous), and check what changed in the workload.",
    command=WHY,
)
def pod_crash_looping(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A container keeps crashing.

    It is in CrashLoopBackOff, has just ended with an error as it did before, or was caught between two crashes:
    not ready, with many restarts, the last of them recent. Init containers count too.
    """
    yield from _without_status(snapshot)
    found: dict[str, Hit] = {}
    for pod, status in _eventful(snapshot):
        if _is_crashing(snapshot, pod, status, thresholds):
            message = symptoms.restarts(snapshot, pod, status)
            found.setdefault(pod.path, Hit(pod, message, {"restarts": status.restarts}))
    yield from found.values()


def _is_crashing(snapshot: Snapshot, pod: Pod, status: ContainerStatus, thresholds: Thresholds) -> bool:
    if pod.finished or status.state.waiting:
        return not pod.finished and bool(status.state.waiting and status.state.waiting.reason == pods.CRASH_LOOP)
    if pods.crashed_again(status):
        return True
    end = status.last_end
    if end is None or not end.exit_code or status.ready or status.restarts < thresholds.restarts:
        return False
    return (snapshot.seconds_since(end.finished_at) or 0) <= thresholds.restart_window_seconds


@rule(
    "pod-restarting",
    Severity.WARNING,
    needs=("Pod",),
    thresholds=("restarts",),
    advice="Read its previous log (logs --previous). If a probe kills it, check the probe's port, timeout and delay.",
    command=WHY,
)
def pod_restarting(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A container runs now, but keeps restarting.

    It has many restarts, or a probe has killed it twice, and its last run was short and ended within the hour.
    """
    yield from _without_status(snapshot)
    found: dict[str, Hit] = {}
    for pod, status in _eventful(snapshot):
        if pod.live and pods.keeps_restarting(snapshot, pod, status, thresholds.restarts):
            is_done = status in pod.init_statuses and status.state.terminated
            if not is_done and not _is_crashing(snapshot, pod, status, thresholds):
                message = symptoms.restarts(snapshot, pod, status)
                found.setdefault(pod.path, Hit(pod, message, {"restarts": status.restarts}))
    yield from found.values()


@rule(
    "pod-image-pull-failing",
    Severity.ERROR,
    needs=("Pod",),
    advice="Check the image's name and tag, the pull secret, and that the node reaches the registry.",
    command=WHY,
)
def pod_image_pull_failing(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A container's image cannot be pulled."""
    yield from _without_status(snapshot)
    yield from _waiting_for(snapshot, pods.IMAGE_REASONS)


@rule(
    "pod-config-error",
    Severity.ERROR,
    needs=("Pod",),
    advice="Create the Secret, ConfigMap or key that it names, or correct its command or security context.",
    command=WHY,
)
def pod_config_error(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A container cannot be created or started from its configuration."""
    yield from _without_status(snapshot)
    yield from _waiting_for(snapshot, pods.CONFIG_REASONS)


@rule(
    "pod-unschedulable",
    Severity.ERROR,
    needs=("Pod",),
    advice="Add or free up capacity, or relax its requests and scheduling constraints.",
    command=WHY,
)
def pod_unschedulable(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A pod is pending because it fits on no node.

    Either the scheduler's filters refuse every node of the snapshot, or the cluster recorded that they did. A
    gated pod waits on purpose, and is left out.
    """
    for pod in snapshot.pods_by_node.get("", ()):
        if pod.constraints.gates or pod.deleted:
            continue
        why = waiting_pods(snapshot)[pod.path]
        evidence = {"seconds": whole_seconds(snapshot.seconds_since(pod.created))}
        if why.schedulable is False:
            yield Hit(pod, why.message, evidence)
        elif why.recorded:
            now = "; in this snapshot it would fit" if why.schedulable and not why.caveats else ""
            recorded = why.recorded.partition(" preemption: ")[0].removesuffix(".")
            yield Hit(pod, f"the cluster recorded: {recorded}{now}", evidence)
        elif why.schedulable is None:
            yield Unknown(why.caveats[0])


@rule(
    "pod-not-scheduled",
    Severity.ERROR,
    needs=("Pod",),
    advice="Check that the scheduler in its schedulerName is running and holds its lease.",
    command=WHY,
)
def pod_not_scheduled(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A pod has been pending for over a minute, and no scheduler has tried to schedule it."""
    for pod in snapshot.pods_by_node.get("", ()):
        if pods.is_overlooked(snapshot, pod) and waiting_pods(snapshot)[pod.path].schedulable is not False:
            message = (
                f"pending{lasting(snapshot, pod.created)}, with no scheduling attempt by {pod.constraints.scheduler}"
            )
            yield Hit(pod, message, {"seconds": whole_seconds(snapshot.seconds_since(pod.created))})


@rule(
    "pod-rejected",
    Severity.WARNING,
    needs=("Pod",),
    advice="Find out why the kubelet rejects these pods, then delete the failed pods.",
    command=DESCRIBE_POD,
)
def pod_rejected(snapshot: Snapshot, _: Thresholds) -> Hits:
    """Kubelets refused to admit three or more pods of a workload.

    Its controller makes a new pod for each, so they pile up even while other replicas are ready.
    """
    yield from _without_status(snapshot)
    rejected = defaultdict(list)
    for pod in snapshot.pods:
        if pods.was_rejected(pod):
            rejected[snapshot.workload_of(pod)].append(pod)
    for group in rejected.values():
        for pod in group if len(group) >= _MANY_REJECTED else ():
            yield Hit(pod, f"rejected by {pod.node_name}: {pod.reason}: {pod.message.strip()}".removesuffix(": "))


@rule(
    "pod-evicted",
    Severity.WARNING,
    needs=("Pod",),
    advice="Set its requests to what it really uses, and delete the evicted pod once you have inspected it.",
    command=DESCRIBE_POD,
)
def pod_evicted(snapshot: Snapshot, _: Thresholds) -> Hits:
    """The kubelet evicted a pod because its node ran low on a resource."""
    yield from _without_status(snapshot)
    for pod in snapshot.pods:
        if pod.reason == "Evicted" and not _was_retried(snapshot, pod):
            yield Hit(pod, f"evicted from {pod.node_name or 'its node'}: {pod.message.strip()}".removesuffix(": "))


@rule(
    "pod-failed",
    Severity.WARNING,
    needs=("Pod",),
    advice="Find out why it failed, then delete it.",
    command=WHY,
)
def pod_failed(snapshot: Snapshot, _: Thresholds) -> Hits:
    """A pod has failed, and no pod of its workload is ready in its place.

    Evicted pods have a rule of their own. A Job's attempts may fail, and a pod without a controller may have been
    a one-off, so those are reported as info; a Job that went on to succeed is left out.
    """
    yield from _without_status(snapshot)
    served: dict[Ref, bool] = {}
    for pod in snapshot.pods:
        if pod.phase == "Failed" and pod.reason != "Evicted" and not pod.deleted:
            owner = snapshot.workload_of(pod)
            if owner not in served:
                served[owner] = any(
                    each.ready or each.phase == "Succeeded" for each in snapshot.pods_by_workload[owner]
                )
            if not served[owner]:
                is_one_off = owner.kind in ("Job", "CronJob", "Pod") or (pod.owner and pod.owner.kind == "Job")
                yield Hit(
                    pod, f"failed: {symptoms.symptoms(snapshot, pod)[0]}", {}, Severity.INFO if is_one_off else None
                )


@rule(
    "pod-not-ready",
    Severity.WARNING,
    needs=("Pod",),
    thresholds=("not_ready_seconds",),
    advice="Check its readiness probe, its volumes and its events.",
    command=WHY,
)
def pod_not_ready(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A scheduled pod has not been ready for a while, or its events already show that it will not be.

    Pods whose cause has a rule of its own, and pods on a node that is not ready, are left to those rules.
    """
    yield from _without_status(snapshot)
    for pod in snapshot.pods:
        if not pod.node_name or not pod.live or pod.ready:
            continue
        ready, node = pod.condition("Ready"), snapshot.index(Node).get(pod.node_name)
        if (ready is None and pod.phase != "Pending") or (node and node.ready is False):
            continue
        since = (ready and ready.last_transition_time) or pod.started or pod.created
        seconds = snapshot.seconds_since(since)
        event = pods.telling_event(snapshot, pod)
        is_overdue = seconds is None or seconds > thresholds.not_ready_seconds
        if (is_overdue or event) and not _has_own_rule(snapshot, pod, thresholds):
            words = quoted(snapshot, pod, event.message) if event else symptoms.symptoms(snapshot, pod)[0]
            message = f"not ready{lasting(snapshot, since)}: {words}"
            yield Hit(pod, message, {"seconds": whole_seconds(seconds)})


def _has_own_rule(snapshot: Snapshot, pod: Pod, thresholds: Thresholds) -> bool:
    return any(
        (status.state.waiting and status.state.waiting.reason in pods.STUCK_REASONS)
        or _is_crashing(snapshot, pod, status, thresholds)
        for status in pod.all_statuses
    )


@rule(
    "pod-stuck-terminating",
    Severity.WARNING,
    needs=("Pod",),
    thresholds=("terminating_seconds",),
    advice="Check its node and its finalizers. Force-delete it only when you are sure that it has stopped.",
    command=DESCRIBE_POD,
)
def pod_stuck_terminating(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A deleted pod is still there long after its grace period."""
    for pod in snapshot.pods:
        overdue = snapshot.seconds_since(pod.deleted) if pod.deleted else None
        if overdue is not None and overdue > thresholds.terminating_seconds:
            node = snapshot.index(Node).get(pod.node_name)
            cause = f"; its node {node.name} is not ready" if node and node.ready is False else ""
            yield Hit(pod, f"its grace period ended {duration(overdue)} ago{cause}", {"seconds": int(overdue)})
