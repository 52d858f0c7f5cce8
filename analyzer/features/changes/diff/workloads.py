"""Changes to workloads, with their pods summed up under them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec import structs

from analyzer.features.changes.diff.allocation import RequestShift
from analyzer.features.changes.diff.any_kind import metadata_spec, set_labels
from analyzer.features.changes.diff.change import Change, Detail, Sides, change_of, differences, stated
from analyzer.features.changes.diff.objects import details_by
from analyzer.features.changes.diff.specs import Spec, pod_spec, spec_details, workload_spec
from analyzer.kubernetes.autoscaling.target import newest
from analyzer.model.base import Ref, Value, key_of
from analyzer.model.fields import Fields
from analyzer.model.pod import Pod
from analyzer.model.resources import ResourceList, amounts
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import exact_amount
from analyzer.model.workload import Workload

_MASKED = "masked"
_REPLACED = "pods replaced"
SYMPTOMS = (
    "pods",
    _REPLACED,
    "new restarts",
    "new OOM kills",
    "new evictions",
    "pods without a node",
    "pods not ready",
)
"""The details that tell what befell a workload, rather than what was done to it."""
# An edit to a spec may be a cause, and a failure is a harm; both count for more than mere churn.
_CONTAINER_WEIGHT = 5
_FAILURE_WEIGHT = 3
_SIZE_WEIGHT = 1
_CHURN_WEIGHT = 0.1
_MOST_LABELS, _MOST_READ = 10, 2


class _State(Value, frozen=True):
    """One side of a workload."""

    workload: Workload | None
    pods: Sequence[Pod]
    knows_pods: bool

    @property
    def live(self) -> list[Pod]:
        return [pod for pod in self.pods if pod.live]


def workload_changes(sides: Sides, shifts: Sequence[RequestShift]) -> Iterator[Change]:
    shares = {(shift.kind, shift.namespace, shift.name): shift.percent for shift in shifts}
    for ref in sorted(top_workloads(sides.before) | top_workloads(sides.after)):
        old, new = _state(sides.before, ref), _state(sides.after, ref)
        share = shares.get(ref, 0)
        if (old.workload or old.pods) and (new.workload or new.pods):
            containers = _container_changes(old, new) + _template_changes(sides, old, new)
            sizes, pods = _size_changes(old, new), _pod_details(old, new)
            containers += _relabelled(old, new) + (_new_digests(sides, old, new) if pods else [])
            if details := sizes + containers + pods:
                weights: list[float] = [_SIZE_WEIGHT for _ in sizes]
                weights += [_CONTAINER_WEIGHT for _ in containers]
                weights += [_CHURN_WEIGHT if detail.field == _REPLACED else _FAILURE_WEIGHT for detail in pods]
                yield change_of(ref, "changed", details, share + sum(weights))
            continue
        was_there = bool(old.workload or old.pods)
        present, lacking = (old, sides.after) if was_there else (new, sides.before)
        kind_known = ref.kind in lacking.coverage and lacking.coverage[ref.kind].covers(ref.namespace)
        if (present.workload and kind_known) or (present.live and lacking.coverage["Pod"].covers(ref.namespace)):
            size = {"pods": str(len(present.live)), "images": _images(present.live)} if present.live else {}
            yield change_of(ref, "removed" if was_there else "added", stated(size, "pods", "images"), share + 1)
        elif present.live:
            sides.note_unknown("workloads", "after" if was_there else "before")


def top_workloads(snapshot: Snapshot) -> set[Ref]:
    tops = {
        w.ref for w in snapshot.workloads if w.owner is None or w.kind in ("Deployment", "StatefulSet", "DaemonSet")
    }
    return tops | snapshot.pods_by_workload.keys()


def _state(snapshot: Snapshot, ref: Ref) -> _State:
    pods = snapshot.pods_by_workload.get(ref, ())
    return _State(snapshot.workload(ref), pods, snapshot.coverage["Pod"].covers(ref.namespace))


def _size_changes(old: _State, new: _State) -> list[Detail]:
    """The replicas that are asked for; where those are the same or unknown, the pods that there are."""
    field = "replicas"
    if old.workload and new.workload:
        before, after = old.workload.replicas, new.workload.replicas
        if before is not None and after is not None and before != after:
            return [Detail(field=field, before=str(before), after=str(after))]
        field = "pods"
    if old.knows_pods and new.knows_pods:
        return differences({field: str(len(old.live))}, {field: str(len(new.live))})
    return []


def _container_changes(old: _State, new: _State) -> list[Detail]:
    """Like is compared with like: two templates, or else two sets of pods, which admission may have changed."""
    details = []
    if old.workload and new.workload and old.workload.template and new.workload.template:
        details = _container_details([old.workload.template], [new.workload.template])
    if not details and old.live and new.live:
        details = _container_details(old.live, new.live)
    return details


def _template_changes(sides: Sides, old: _State, new: _State) -> list[Detail]:
    if old.workload and new.workload:
        before, after = Fields.of(sides.before, old.workload), Fields.of(sides.after, new.workload)
        details = details_by(metadata_spec, sides, old.workload, new.workload)
        if before["spec"].value == after["spec"].value:
            return details
        return spec_details(workload_spec(before), workload_spec(after), sides.redacted) + details
    earlier, later = newest(old.live), newest(new.live)
    if earlier and later and revision_of(earlier) != revision_of(later):
        return spec_details(spec_like(sides.before, earlier), spec_like(sides.after, later), sides.redacted)
    return []


def _relabelled(old: _State, new: _State) -> list[Detail]:
    """A database's operator moves a Service to another pod by its labels."""
    twins, details = _twins(old.live, new.live), []
    for pod in new.live:
        twin = twins.get(pod.name)
        if twin and twin.labels != pod.labels:
            found = differences(set_labels(twin), set_labels(pod))
            details += [structs.replace(each, field=f"label {each.field} of pod {pod.name}") for each in found]
    return details[:_MOST_LABELS]


def _new_digests(sides: Sides, old: _State, new: _State) -> list[Detail]:
    """A tag such as `latest` may be another image each time that it is pulled."""
    before, after = _digests(sides.before, old.live), _digests(sides.after, new.live)
    return [
        Detail(field=f"digest of {image}", before=_several(before[image]), after=_several(digests))
        for image, digests in after.items()
        if image in before and digests.isdisjoint(before[image])
    ]


def _digests(snapshot: Snapshot, pods: Sequence[Pod]) -> dict[str, set[str]]:
    """By image. Those that a runtime computes itself have no repository, and differ between runtimes."""
    found: dict[str, set[str]] = defaultdict(set)
    for pod in pods[:_MOST_READ]:
        images = {each.name: each.image for each in pod.resources.containers}
        for status in Fields.of(snapshot, pod)["status"]["containerStatuses"].items:
            if (digest := str(status["imageID"]).partition("@sha256:")[2]) and str(status["name"]) in images:
                found[images[str(status["name"])]].add(digest[:12])
    return found


def revision_of(pod: Pod) -> tuple[str, str]:
    """Equal for pods that were made from one template."""
    if pod.owner is None or pod.is_static:
        return pod.uid, pod.resource_version
    return pod.owner.name, pod.labels.get("controller-revision-hash", "")


def spec_like(snapshot: Snapshot, pod: Pod) -> Spec:
    return pod_spec(Fields.of(snapshot, pod))


def _container_details(old: Sequence[Pod], new: Sequence[Pod]) -> list[Detail]:
    found = differences(container_description(old), container_description(new))
    return [detail for detail in found if _MASKED not in f"{detail.before} {detail.after}"]


def container_description(pods: Sequence[Pod]) -> dict[str, str]:
    values: dict[str, set[str]] = defaultdict(set)
    for spec in {key_of(pod.resources): pod.resources for pod in pods}.values():
        for container in spec.containers + spec.init_containers:
            values[f"image of {container.name}"].add(container.image)
            _note_sizes(values, f"request of {container.name}", container.requests)
            _note_sizes(values, f"limit of {container.name}", container.limits)
        _note_sizes(values, "request of the pod", spec.pod_requests)
        _note_sizes(values, "limit of the pod", spec.pod_limits)
    return {field: _several(each) for field, each in values.items()}


def _note_sizes(values: dict[str, set[str]], field: str, resources: ResourceList) -> None:
    for name, value in amounts(resources).items():
        values[f"{name} {field}"].add(_MASKED if resources[name].masked else exact_amount(name, value))


def _several(values: set[str]) -> str:
    ordered = sorted(values)
    return " and ".join(ordered) if len(ordered) <= 3 else f"{ordered[0]} to {ordered[-1]} ({len(ordered)} values)"


def _images(pods: Sequence[Pod]) -> str:
    return _several({container.image for pod in pods for container in pod.resources.containers})


def _pod_details(old: _State, new: _State) -> list[Detail]:
    counts = {_REPLACED: 0, "new restarts": 0, "new OOM kills": 0, "new evictions": 0}
    same = _twins(old.pods, new.pods)
    # Where the earlier side lacks the namespace, a pod that it does not have may have had its restarts already.
    for pod in (pod for pod in new.pods if pod.name in same or old.knows_pods):
        twin = same.get(pod.name)
        counts["new evictions"] += pod.reason == "Evicted" and not (twin and twin.reason == "Evicted")
        _count_endings(pod, twin, counts)
    details = []
    if old.knows_pods and new.knows_pods:
        staying = {pod.name for pod in new.live if pod.name in same}
        counts[_REPLACED] = min(len(new.live) - len(staying), sum(pod.name not in staying for pod in old.live))
        details = differences(_health(old), _health(new))
    return details + [Detail(field=field, before=None, after=str(count)) for field, count in counts.items() if count]


def _twins(old: Sequence[Pod], new: Sequence[Pod]) -> dict[str, Pod]:
    """By name, the earlier self of each new pod that has one."""
    earlier = {pod.name: pod for pod in old}
    return {pod.name: twin for pod in new if (twin := earlier.get(pod.name)) and _is_same(pod, twin)}


def _is_same(pod: Pod, other: Pod) -> bool:
    return pod.uid == other.uid or not (pod.uid and other.uid)


def _count_endings(pod: Pod, twin: Pod | None, counts: dict[str, int]) -> None:
    earlier = {status.name: status for status in twin.all_statuses} if twin else {}
    for status in pod.all_statuses:
        known = earlier.get(status.name)
        restarts = max(0, status.restarts - (known.restarts if known else 0))
        counts["new restarts"] += restarts
        if status.last_end and status.last_end.reason == "OOMKilled":
            counts["new OOM kills"] += known is None or known.last_end != status.last_end or restarts > 0


def _health(state: _State) -> Mapping[str, str]:
    live = state.live
    waiting = sum(not pod.node_name for pod in live)
    unready = sum(bool(pod.node_name) and not pod.ready for pod in live)
    return {"pods without a node": str(waiting), "pods not ready": str(unready)}
