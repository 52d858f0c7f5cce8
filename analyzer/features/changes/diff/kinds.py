"""Which objects are compared field by field: those of every kind, but for what the cluster keeps for itself."""

from collections.abc import Iterator
from datetime import datetime

from analyzer.model.base import Object, Ref, Value
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.errors import Severity
from analyzer.model.fields import Fields
from analyzer.model.kinds import KINDS
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.workload import WORKLOAD_KINDS

_COMPARED_APART = ("Node", "Pod", "HorizontalPodAutoscaler", *WORKLOAD_KINDS)
_BOOKKEEPING = frozenset(
    """Event Lease NodeMetrics PodMetrics ControllerRevision ComponentStatus CertificateSigningRequest
    CSIStorageCapacity VolumeAttachment APIRequestCount IPAddress""".split()  # noqa: SIM905
)
_SECRETS_OF_TOOLS = ("helm.sh/release.v1", "kubernetes.io/service-account-token", "kubernetes.io/dockercfg")
# Every cluster has some, so a dump that lacks one of these was not asked for it.
_ALWAYS_THERE = ("Service", "ConfigMap", "ServiceAccount", "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding")


def other_objects(snapshot: Snapshot) -> Iterator[Object]:
    """All but nodes, autoscalers, workloads and their pods."""
    for kind, index in snapshot.objects.items():
        if kind not in _COMPARED_APART and kind not in _BOOKKEEPING:
            yield from index.values()
    for group_kind, records in snapshot.records.items():
        if group_kind.kind not in _BOOKKEEPING or not _is_built_in_group(group_kind.group):
            yield from (record for record in records.values() if not _is_bookkeeping(snapshot, record))


def _is_built_in_group(group: str) -> bool:
    return "." not in group or group.endswith((".k8s.io", ".openshift.io"))


def collected_as(kind: str, group: str) -> str:
    """That all Nodes were collected says nothing of Longhorn's, nor Services of Knative's."""
    is_namesake = kind in KNOWN_KINDS and group != KNOWN_KINDS[kind].group and not _is_built_in_group(group)
    return f"{kind}.{group}" if is_namesake else kind


def _is_bookkeeping(snapshot: Snapshot, record: Record) -> bool:
    if record.owner and record.owner.kind == "Pod":
        return True
    if record.kind == "Secret":
        return str(Fields.of(snapshot, record)["type"]) in _SECRETS_OF_TOOLS
    if record.kind == "EndpointSlice":
        return record.labels.get("endpointslice.kubernetes.io/managed-by", "").endswith("controller.k8s.io")
    if record.kind == "Endpoints":  # someone writes those of a Service without a selector
        service = snapshot.records_of("Service").get(record.path)
        return service is None or bool(Fields.of(snapshot, service)["spec"]["selector"])
    return False


class Collection(Value, frozen=True):
    """What one snapshot collected, to tell an object that did not exist from one that was not asked for."""

    complete: set[tuple[str, str]]
    """The kinds, each with a namespace or with none for all, of which it has every object."""
    kinds: set[str]
    is_whole_dump: bool
    """It is an undamaged dump of all namespaces, which has either every object of a kind or none."""
    lost: set[str]
    captured_at: datetime | None

    @classmethod
    def of(cls, snapshot: Snapshot) -> "Collection":
        held = [(kind, index) for kind, index in snapshot.objects.items() if index]
        held += [(collected_as(kind.kind, kind.group), index) for kind, index in snapshot.records.items()]
        namespaces = {
            "",
            *snapshot.coverage["Pod"].namespaces,
            *(obj.namespace for _, index in held for obj in index.values()),
        }
        complete = {(kind, "") for kind in KNOWN_KINDS if snapshot.has_all(kind)}
        doubtful = [
            kind
            for kind in KNOWN_KINDS
            if (kind, "") not in complete and not snapshot.coverage_of(KNOWN_KINDS[kind]).absent
        ]
        complete |= {
            (kind, namespace) for kind in doubtful for namespace in namespaces if snapshot.has_all(kind, namespace)
        }
        is_damaged = any(problem.severity is Severity.ERROR for problem in snapshot.problems)
        for kind, records in snapshot.records.items():
            if (name := collected_as(kind.kind, kind.group)) not in KNOWN_KINDS and not is_damaged:
                complete |= {(name, record.namespace) for record in records.values()}
        is_whole_dump = snapshot.layouts == ("kubectl output",) and snapshot.has_all("Pod") and not is_damaged
        lost = {kind for kind in KNOWN_KINDS if snapshot.has_lost(kind)}
        return cls(complete, {kind for kind, _ in held} - _BOOKKEEPING, is_whole_dump, lost, snapshot.captured_at)

    def would_have(self, ref: Ref, other: "Collection", created: datetime | None = None) -> bool:
        """Whether it would have an object of the `other` snapshot, had that existed at its own time.

        `created` is given where this snapshot is the earlier one.
        """
        if (ref.kind, "") in self.complete or (ref.kind, ref.namespace) in self.complete:
            return True
        existed = None if created is None or self.captured_at is None else created <= self.captured_at
        if existed is False:
            return True
        if not self.is_whole_dump or ref.kind in self.lost:
            return False
        if ref.kind in self.kinds:
            return True
        # The last object of a kind went, or the first came, if both dumps look like the output of one command.
        only_there = other.kinds - self.kinds
        is_optional = ref.kind not in KINDS and ref.kind not in _ALWAYS_THERE
        return other.is_whole_dump and is_optional and not existed and len(only_there) == 1
