"""A cluster at one moment, as far as it was collected."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar, cast

from analyzer.model.alert import Alert
from analyzer.model.base import Namespace, Object, Owner, Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS, list_key
from analyzer.model.commands import HOW_TO_COLLECT
from analyzer.model.coverage import ONLY_PASTED, Collected, Coverage, Extent
from analyzer.model.errors import CannotTellError, Problem, Severity
from analyzer.model.event import Event
from analyzer.model.hpa import Hpa
from analyzer.model.kinds import Kind
from analyzer.model.log import LogFile, LogKey
from analyzer.model.node import Lease, Node
from analyzer.model.pod import Pod
from analyzer.model.record import GroupKind, Record
from analyzer.model.secret_digest import SecretDigest
from analyzer.model.selector import Selector
from analyzer.model.store import Store
from analyzer.model.workload import WORKLOAD_KINDS, Workload

_O = TypeVar("_O", bound=Object)
# A CronJob names its Jobs after the minute (before 1.21, the second) that they were due.
_SCHEDULED_JOB = re.compile(r"(.+)-(?:[2-9]\d{7}|1\d{9})")
_HASH_LABELS = ("pod-template-hash", "rollouts-pod-template-hash")
_MOST_OWNERS = 8


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """What `load` returns. Objects come in the API server's order: by `namespace/name`."""

    objects: Mapping[str, Mapping[str, Object]]
    """By kind, then by `namespace/name` (the name alone where there is no namespace)."""
    coverage: Mapping[str, Coverage]
    store: Store
    records: Mapping[GroupKind, Mapping[str, Record]] = field(default_factory=dict)
    """Likewise, the objects of every other kind."""
    whole_lists: frozenset[tuple[str, str]] = frozenset()
    """Which of those are known to have been listed, even if there were none: a `list_key`, and a namespace or ""."""
    losses: frozenset[tuple[str, str]] = frozenset()
    """Likewise, the built-in kinds of which some or all were refused to the collector or were damaged."""
    logs: Mapping[LogKey, LogFile] = field(default_factory=dict)
    other_logs: Mapping[str, LogFile] = field(default_factory=dict)
    """By label: nodes' journals, rotated logs, and all else that is no container's current or previous log."""
    unread_logs: Mapping[str, str] = field(default_factory=dict)
    """By label, why a log that the input names cannot be read."""
    alerts: tuple[Alert, ...] = ()
    """Those that fired at the capture, where the collector asked Prometheus."""
    coverage_if_all_pods: Mapping[str, Coverage] = field(default_factory=dict)
    """Which namespaces were collected is told from the pods, so vouching for those changes other kinds too."""
    inputs: tuple[str, ...] = ()
    layouts: tuple[str, ...] = ()
    version: str | None = None
    captured_at: datetime | None = None
    captured_from: str | None = None
    now: datetime | None = None
    """Compute ages from this time."""
    problems: tuple[Problem, ...] = ()
    skipped: Mapping[str, int] = field(default_factory=dict)
    is_redacted: bool = False
    """Some of it is a copy without env values, arguments, configuration and logs."""
    derived: dict[object, Any] = field(default_factory=dict, init=False)
    """What analyses have computed from it, for others to reuse."""

    def __repr__(self) -> str:
        return f"<Snapshot of {len(self.nodes)} nodes, {len(self.pods)} pods, {len(self.hpas)} HPAs>"

    def assuming(self, complete: Collection[str], now: datetime | None) -> "Snapshot":
        """The same snapshot, with the user's word on which kinds are complete and on what time it is."""
        coverage = dict(self.coverage_if_all_pods if Pod.KIND in complete else self.coverage)
        for kind in complete:
            coverage[kind] = Coverage(Extent.COMPLETE, (), dict.fromkeys(coverage[kind].namespaces, Collected.YES))
        return replace(self, coverage=coverage, now=now or self.now)

    def changed(self, added: Sequence[Object], gone: Sequence[Object], store: Store) -> "Snapshot":
        """With objects added, replaced and taken away. That tells nothing new about which kinds were collected."""
        objects = defaultdict(dict, {kind: dict(index) for kind, index in self.objects.items()})
        records = defaultdict(dict, {kind: dict(index) for kind, index in self.records.items()})
        coverage = dict(self.coverage)
        for obj in gone:
            del (records[obj.group_kind] if isinstance(obj, Record) else objects[obj.kind])[obj.path]
        for obj in added:
            if isinstance(obj, Record):
                records[obj.group_kind][obj.path] = obj
            else:
                objects[obj.kind][obj.path] = obj
                if coverage[obj.kind].absent:
                    coverage[obj.kind] = Coverage(Extent.PARTIAL)
        changed = replace(self, objects=dict(objects), records=dict(records), coverage=coverage, store=store)
        vars(changed)["_collected_namespaces"] = self._collected_namespaces
        return changed

    def of_kind(self, kind: Kind) -> Mapping[str, Object]:
        """The objects of any kind, typed or not."""
        if kind.is_typed:
            return self.objects.get(kind.kind, {})
        return self.records.get(GroupKind(kind.group, kind.kind), {})

    def records_of(self, kind: str) -> Mapping[str, Record]:
        """The objects of a built-in kind that has no type, such as Service."""
        return self.records.get(GroupKind(BUILT_IN_KINDS[kind].group, kind), {})

    def has_all(self, kind: str, namespace: str = "") -> bool:
        """Whether an object of this built-in kind that the snapshot lacks did not exist."""
        if kind in self.coverage:
            return self.coverage[kind].covers(namespace)
        return kind in BUILT_IN_KINDS and self.has_all_records(BUILT_IN_KINDS[kind], namespace)

    def has_all_records(self, kind: Kind, namespace: str = "") -> bool:
        """Likewise of any kind without a type. No namespace means all of them."""
        listed = self._listed_namespaces.get(list_key(kind), set())
        collected = listed | self._collected_namespaces.get(GroupKind(kind.group, kind.kind), set())
        if not collected or any(problem.severity is Severity.ERROR for problem in self.problems):
            return False
        if self.has_lost(kind.kind, namespace):
            return False
        if namespace in collected or "" in listed:
            return True
        pods = self.coverage[Pod.KIND]
        if listed:
            # This collector writes a list for each namespace, so one that has none was not collected.
            lacking = pods.namespaces.keys() - collected
            if namespace in lacking or (lacking and not namespace):
                return False
        # Objects of one namespace may be all there are, or the answer to `kubectl get -n`.
        return len(collected) > 1 and pods.extent is Extent.COMPLETE

    @cached_property
    def _collected_namespaces(self) -> Mapping[GroupKind, set[str]]:
        return {
            kind: {record.namespace for record in index.values() if not record.pasted}
            for kind, index in self.records.items()
        }

    def has_lost(self, kind: str, namespace: str = "") -> bool:
        """Whether objects of this kind were asked for, and then refused or damaged. No namespace means any."""
        if kind in self.coverage:
            return bool(self.coverage[kind].reasons) and not self.coverage[kind].covers(namespace)
        return any(lost == kind and (not namespace or place in ("", namespace)) for lost, place in self.losses)

    @cached_property
    def has_pasted(self) -> bool:
        return any(obj.pasted for obj in self.all_objects())

    @cached_property
    def has_lower_bounds(self) -> bool:
        """Whether the nodes may hold more than the sum of the pods that are there."""
        is_printed = bool(self.nodes) and all(
            node.totals and node.totals.pods == len(self.pods_by_node.get(node.name, ())) for node in self.nodes
        )
        return self.coverage[Pod.KIND].partial and not is_printed

    def without_pasted(self, command: str) -> "Snapshot":
        """For an analysis that needs every field of an object."""
        if not self.has_pasted:
            return self
        whole = self.changed((), [obj for obj in self.all_objects() if obj.pasted], self.store)
        if not whole.pods:
            cause = f"cannot tell from pasted text: `{command}` needs whole objects"
            raise CannotTellError(f"{', '.join(self.inputs)}: {cause}. {HOW_TO_COLLECT}")
        coverage = {kind: each if whole.objects.get(kind) else Coverage() for kind, each in self.coverage.items()}
        return replace(whole, coverage=coverage)

    def lacks_status(self, kind: str) -> bool:
        """Whether there are nodes, or pods, and none of them has a status."""
        objects = self.nodes if kind == Node.KIND else self.pods
        return bool(objects) and not any(obj.has_status for obj in objects)

    def has_whole_list(self, kind: Kind) -> bool:
        return list_key(kind) in self._listed_namespaces

    @cached_property
    def _listed_namespaces(self) -> Mapping[str, set[str]]:
        found = defaultdict(set)
        for key, namespace in self.whole_lists:
            found[key].add(namespace)
        return dict(found)

    def coverage_of(self, kind: Kind) -> Coverage:
        """Of a kind without a type, only whether any were asked for is known. `has_all_records` says where."""
        if kind.is_typed:
            return self.coverage[kind.kind]
        if records := self.of_kind(kind):
            is_pasted = next(iter(records.values())).pasted
            return Coverage(Extent.PARTIAL, (ONLY_PASTED,)) if is_pasted else Coverage(Extent.COMPLETE)
        if self.has_whole_list(kind):
            return Coverage(Extent.COMPLETE if self.has_all_records(kind) else Extent.PARTIAL)
        return Coverage(Extent.ABSENT)

    def index(self, type_: type[_O]) -> Mapping[str, _O]:
        return cast("Mapping[str, _O]", self.objects.get(type_.KIND, {}))

    def find(self, ref: Ref) -> Object | None:
        return self.objects.get(ref.kind, {}).get(ref.path)

    def find_record(self, ref: Ref) -> Record | None:
        """A reference has no group, so a built-in kind comes before a custom one of the same name."""
        if ref.kind in BUILT_IN_KINDS and (record := self.records_of(ref.kind).get(ref.path)):
            return record
        of_kind = self.records_by_kind_name.get(ref.kind, ())
        return next((records[ref.path] for records in of_kind if ref.path in records), None)

    @cached_property
    def records_by_kind_name(self) -> Mapping[str, Sequence[Mapping[str, Record]]]:
        """Several groups may have a kind of one name."""
        found = defaultdict(list)
        for kind, records in self.records.items():
            found[kind.kind].append(records)
        return dict(found)

    def find_any(self, ref: Ref) -> Object | None:
        return self.find(ref) or self.find_record(ref)

    def all_objects(self) -> Iterator[Object]:
        for index in (*self.objects.values(), *self.records.values()):
            yield from index.values()

    def workload(self, ref: Ref) -> Workload | None:
        found = self.find(ref)
        return found if isinstance(found, Workload) else None

    @cached_property
    def nodes(self) -> Sequence[Node]:
        return tuple(self.index(Node).values())

    @cached_property
    def pods(self) -> Sequence[Pod]:
        return tuple(self.index(Pod).values())

    @cached_property
    def hpas(self) -> Sequence[Hpa]:
        return tuple(self.index(Hpa).values())

    @cached_property
    def events(self) -> Sequence[Event]:
        return tuple(self.index(Event).values())

    @cached_property
    def workloads(self) -> Sequence[Workload]:
        return [cast("Workload", w) for kind in WORKLOAD_KINDS for w in self.objects.get(kind, {}).values()]

    @cached_property
    def secrets(self) -> Sequence[SecretDigest]:
        indexes = (index for kind, index in self.records.items() if kind.kind == "Secret")
        return [digest for index in indexes for record in index.values() for digest in record.secrets]

    def lease(self, node: Node) -> Lease | None:
        return self.index(Lease).get(f"kube-node-lease/{node.name}")

    def namespace_labels(self, name: str) -> Mapping[str, str]:
        namespace = self.index(Namespace).get(name)
        return {"kubernetes.io/metadata.name": name, **(namespace.labels if namespace else {})}

    def seconds_since(self, moment: datetime | None) -> float | None:
        return None if moment is None or self.now is None else (self.now - moment).total_seconds()

    @cached_property
    def pods_by_node(self) -> Mapping[str, Sequence[Pod]]:
        """The pods that are not finished. Those that wait for a node are under the empty name."""
        found = defaultdict(list)
        for pod in self.pods:
            if not pod.finished:
                found[pod.node_name].append(pod)
        return dict(found)

    @cached_property
    def pods_by_workload(self) -> Mapping[Ref, Sequence[Pod]]:
        found = defaultdict(list)
        for pod in self.pods:
            found[self.workload_of(pod)].append(pod)
        return dict(found)

    @cached_property
    def events_by_subject(self) -> Mapping[Ref, Sequence[Event]]:
        found = defaultdict(list)
        for event in self.events:
            found[event.subject.ref].append(event)
        return dict(found)

    def select_pods(self, namespace: str, selector: Selector) -> list[Pod]:
        buckets = [self._pods_by_label.get((namespace, *pair), ()) for pair in selector.match_labels.items()]
        candidates = min(buckets, key=len) if buckets else self._pods_by_label.get((namespace,), ())
        return [pod for pod in candidates if selector.matches(pod.labels)]

    @cached_property
    def _pods_by_label(self) -> Mapping[tuple[str, ...], Sequence[Pod]]:
        found: dict[tuple[str, ...], list[Pod]] = defaultdict(list)
        for pod in self.pods:
            found[pod.namespace,].append(pod)
            for key, value in pod.labels.items():
                found[pod.namespace, key, value].append(pod)
        return found

    def workload_of(self, pod: Pod) -> Ref:
        """The pod's top owner; the pod itself if it has none, or is a static pod."""
        if pod.owner is None or pod.owner.kind == "Node":
            return pod.ref
        key = pod.namespace, pod.owner
        top = self._top_owners.get(key)
        if top is None:
            top = self._top_owners[key] = self._top_owner(pod, pod.owner)
        return top

    @cached_property
    def _top_owners(self) -> dict[tuple[str, Owner], Ref]:
        return {}

    def _top_owner(self, pod: Pod, owner: Owner) -> Ref:
        ref = Ref(owner.kind, pod.namespace, owner.name)
        if self.find(ref) is None:
            ref = _guess_parent(ref, pod)
        for _ in range(_MOST_OWNERS):
            parent = self.workload(ref)
            # An operator's resource may own a Deployment, but the Deployment is what gets scaled.
            if parent is None or parent.owner is None or ref.kind in ("Deployment", "StatefulSet", "DaemonSet"):
                break
            ref = Ref(parent.owner.kind, pod.namespace, parent.owner.name)
        return ref


def _guess_parent(owner: Ref, pod: Pod) -> Ref:
    """The owner of an owner that was not collected, told from the names that controllers give."""
    if owner.kind == "ReplicaSet":
        for label, kind in zip(_HASH_LABELS, ("Deployment", "Rollout"), strict=True):
            if label in pod.labels and owner.name.endswith(suffix := f"-{pod.labels[label]}"):
                return Ref(kind, owner.namespace, owner.name.removesuffix(suffix))
    elif owner.kind == "ReplicationController" and "deploymentconfig" in pod.labels:
        return Ref("DeploymentConfig", owner.namespace, pod.labels["deploymentconfig"])
    elif owner.kind == "Job" and (match := _SCHEDULED_JOB.fullmatch(owner.name)):
        return Ref("CronJob", owner.namespace, match[1])
    return owner
