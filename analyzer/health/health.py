"""The health of any object. A pack is asked first, then the kind's own function, then conventions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from analyzer.context import Context
from analyzer.health import secrets
from analyzer.health.alarms import alarms
from analyzer.health.autoscalers import hpa_health
from analyzer.health.claims import claim_health, volume_health
from analyzer.health.control_plane import stopped_controllers, unapproved_kubelets
from analyzer.health.conventions import conventional_health
from analyzer.health.drains import stuck_drains
from analyzer.health.entries import entry_health
from analyzer.health.network import api_service_health, ingress_health, service_health, webhook_health
from analyzer.health.nodes import lost_nodes, node_health
from analyzer.health.pods import is_plainly_well, pod_health
from analyzer.health.quotas import quota_health
from analyzer.health.secrets import secret_health
from analyzer.health.symptoms import (
    Failure,
    Health,
    Observations,
    State,
    Symptom,
    Unknown,
    seconds_since,
)
from analyzer.health.warnings import warned_of_unseen
from analyzer.health.workloads import uncollected_workload_symptoms, workload_health
from analyzer.masking.text import quoted
from analyzer.model.base import Object, Ref
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.record import GroupKind, Record, group_kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim, Volume
from analyzer.model.words import duration, listing
from analyzer.model.workload import WORKLOAD_KINDS, Workload
from analyzer.relations.backends import WEBHOOK_KINDS
from analyzer.relations.owners import top_owner

_BY_KIND: dict[str, Callable[[Context, Any], Observations]] = {
    Pod.KIND: pod_health,
    Node.KIND: node_health,
    Claim.KIND: claim_health,
    Hpa.KIND: hpa_health,
    "Service": service_health,
    "Ingress": ingress_health,
    "APIService": api_service_health,
    "ResourceQuota": quota_health,
    "Secret": secret_health,
    Volume.KIND: volume_health,
    **dict.fromkeys(WORKLOAD_KINDS, workload_health),
    **dict.fromkeys(WEBHOOK_KINDS, webhook_health),
}
_KUBERNETES = {GroupKind(kind.group, name) for name, kind in KNOWN_KINDS.items() if "openshift" not in kind.group}
_WITH_CONDITIONS = ("CustomResourceDefinition", "CertificateSigningRequest", "ServiceCIDR")


class ClusterHealth(NamedTuple):
    symptoms: Mapping[Ref, Sequence[Symptom]]
    by_failure: Mapping[Failure | None, Sequence[Symptom | Unknown]]
    not_judged: Mapping[str, int]
    """By kind, without those of Kubernetes' own kinds that cannot fail, such as ConfigMaps."""


def health(context: Context, obj: Object) -> Health:
    observed = [*_by_packs(context, obj)] or [*_by_kind(context, obj)]
    if obj.deleted and obj.kind != Pod.KIND:
        observed = [each for each in observed if not isinstance(obj, Record)] + [_deletion(context, obj)]
    symptoms = [each for each in observed if isinstance(each, Symptom)]
    state = next((each for each in observed if isinstance(each, State)), State.NOT_JUDGED)
    if any(symptom.is_current for symptom in symptoms):
        state = State.FAILING
    return Health(state, symptoms, [each for each in observed if isinstance(each, Unknown)])


@once
def cluster_health(context: Context) -> ClusterHealth:
    snapshot = context.snapshot
    observed: list[Symptom | Unknown] = []
    not_judged = Counter[str]()
    for index in (*snapshot.objects.values(), *snapshot.records.values()):
        objects: Sequence[Object] = list(index.values())
        if not objects:
            continue
        kind = group_kind(objects[0])
        if not context.packs.health_entries(kind):
            objects = [obj for obj in objects if obj.deleted or _can_fail(snapshot, obj, kind)]
        for obj in objects:
            state, symptoms, unknowns = health(context, obj)
            observed += [*symptoms, *unknowns]
            not_judged[kind.kind] += state is State.NOT_JUDGED and not symptoms
    by_ref, by_failure = defaultdict(list), defaultdict(list)
    observed += [*uncollected_workload_symptoms(snapshot), *warned_of_unseen(snapshot)]
    observed += [*stopped_controllers(snapshot), *unapproved_kubelets(snapshot)]
    for each in (*observed, *alarms(context), *stuck_drains(snapshot)):
        by_failure[each.failure].append(each)
        if isinstance(each, Symptom):
            by_ref[each.ref].append(each)
    return ClusterHealth(dict(by_ref), dict(by_failure), dict(sorted((+not_judged).items())))


def symptoms_of(context: Context, ref: Ref, *failures: Failure) -> list[Symptom]:
    """Returns those of these types, or all if none is given."""
    return [each for each in cluster_health(context).symptoms.get(ref, ()) if not failures or each.failure in failures]


def _can_fail(snapshot: Snapshot, obj: Object, kind: GroupKind) -> bool:
    if isinstance(obj, Pod):
        return not is_plainly_well(obj) or obj.node_name in lost_nodes(snapshot)
    if kind == GroupKind("", "Secret"):
        return secrets.can_fail(obj)
    if isinstance(obj, Workload):
        return top_owner(snapshot, obj) is obj
    return kind not in _KUBERNETES or kind.kind in _BY_KIND or kind.kind in _WITH_CONDITIONS


def _by_kind(context: Context, obj: Object) -> Observations:
    if group_kind(obj) in _KUBERNETES and obj.kind in _BY_KIND:
        yield from _BY_KIND[obj.kind](context, obj)
    elif isinstance(obj, Record):
        yield from conventional_health(context, obj)


def _by_packs(context: Context, obj: Object) -> Observations:
    """The first entry that lists the object's value decides."""
    entries = context.packs.health_entries(group_kind(obj))
    fields = Fields.of(context.snapshot, obj).value if entries else None
    for entry in entries:
        if verdict := entry_health(context, obj, entry, fields):
            yield verdict
            return


def _deletion(context: Context, obj: Object) -> Symptom | State:
    seconds = seconds_since(context.snapshot, obj.deleted) or 0
    if seconds <= context.thresholds.terminating_seconds:
        return State.PROGRESSING
    fields = Fields.of(context.snapshot, obj)
    finalizers = fields["metadata"]["finalizers"].strings
    conditions = fields["status"]["conditions"].items if obj.kind == "Namespace" else []
    said = [str(each["message"]) for each in conditions if str(each["status"]) == "True"]
    parts = [f"held by finalizer {listing(finalizers)}", *said] if finalizers else said
    message = f"deleted {duration(seconds)} ago: {quoted('; '.join(parts))}".removesuffix(": ")
    return Symptom(
        Failure.STUCK_TERMINATING, obj, message, {"seconds": seconds}, words="; ".join(said), since=obj.deleted
    )


def all_symptoms(context: Context, failure: Failure) -> list[Symptom]:
    return [each for each in cluster_health(context).by_failure.get(failure, ()) if isinstance(each, Symptom)]
