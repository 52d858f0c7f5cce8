"""The kinds that a snapshot holds, and the names that kubectl knows them by."""

import re
from collections.abc import Iterator, Mapping

from msgspec import structs

from analyzer.model.built_in_kinds import BUILT_IN_KINDS, KNOWN_KINDS
from analyzer.model.errors import KubesnapError, did_you_mean
from analyzer.model.fields import Fields
from analyzer.model.kinds import Kind
from analyzer.model.once import once
from analyzer.model.record import GroupKind, Record
from analyzer.model.snapshot import Snapshot

_DEFINITIONS = BUILT_IN_KINDS["CustomResourceDefinition"]
_SERVED_AS = {"nodes.metrics.k8s.io": "nodemetrics", "pods.metrics.k8s.io": "podmetrics"}
_PLURAL = re.compile(r"[a-z0-9-]+")
_CATEGORIES = {
    "all": (
        *("Pod", "ReplicationController", "Service", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"),
        *("HorizontalPodAutoscaler", "CronJob", "Job"),
    ),
    "api-extensions": (
        *("MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
        *("ValidatingWebhookConfiguration", "CustomResourceDefinition", "APIService"),
    ),
}
_OPENSHIFT_IN_ALL = (
    GroupKind("apps.openshift.io", "DeploymentConfig"),
    GroupKind("build.openshift.io", "BuildConfig"),
    GroupKind("build.openshift.io", "Build"),
    GroupKind("image.openshift.io", "ImageStream"),
    GroupKind("route.openshift.io", "Route"),
)


def built_in_kind(word: str) -> Kind | None:
    """Kubernetes' own kinds come before any custom one of the same name, so no snapshot is needed to tell them."""
    word = _SERVED_AS.get(word.lower(), word)
    return next((kind for kind in KNOWN_KINDS.values() if kind.is_called(word)), None)


def is_kubernetes_kind(word: str) -> bool:
    kind = built_in_kind(word)
    return kind is not None and not kind.group.endswith("openshift.io")


def resolve_kinds(snapshot: Snapshot, word: str) -> list[Kind]:
    """The kind of that name, or the members of a category such as `all`."""
    members = [] if built_in_kind(word) else _category(snapshot, word)
    return members or [resolve_kind(snapshot, word)]


def _category(snapshot: Snapshot, name: str) -> list[Kind]:
    members = [KNOWN_KINDS[kind] for kind in _CATEGORIES.get(name, ())]
    if name == "all":
        held = {group_kind_of(kind): kind for kind in held_kinds(snapshot)}
        members += [held[group_kind] for group_kind in _OPENSHIFT_IN_ALL if group_kind in held]
    for kind in custom_kinds(snapshot):
        if name in definitions(snapshot).get(group_kind_of(kind), Fields(None))["names"]["categories"].strings:
            members.append(kind)
    return members


def held_kinds(snapshot: Snapshot) -> list[Kind]:
    """Those that have objects in the snapshot, or are known to have been collected, by group and name."""
    kinds = {group_kind_of(kind): kind for kind in (*custom_kinds(snapshot), *KNOWN_KINDS.values())}
    held = [kind for kind in kinds.values() if not snapshot.coverage_of(kind).absent]
    return sorted(held, key=lambda kind: (kind.group, kind.plural))


def short_names(snapshot: Snapshot, kind: Kind) -> list[str]:
    if spec := definitions(snapshot).get(group_kind_of(kind)):
        return spec["names"]["shortNames"].strings
    return [name for name in (kind.short, *kind.other_names) if name]


def group_kind_of(kind: Kind) -> GroupKind:
    return GroupKind(kind.group, kind.kind)


def resolve_kind(snapshot: Snapshot, word: str) -> Kind:
    """A name that two custom kinds share means the one whose group sorts first."""
    built_in = built_in_kind(word)
    if built_in and (is_kubernetes_kind(word) or snapshot.of_kind(built_in)):
        return built_in
    custom = custom_kinds(snapshot)
    if found := next((kind for kind in custom if kind.is_called(word)), built_in):
        return found
    if named := next((each for each in (*snapshot.workloads, *snapshot.nodes) if each.name == word), None):
        raise KubesnapError(f'"{word}" is a name, and needs its kind before it, as in {named.ref.argument}')
    if any(pod.namespace == word for pod in snapshot.pods):
        raise KubesnapError(f'"{word}" is a namespace: write KIND/NAME, such as deployment/web, and add -n {word}')
    hint = did_you_mean(word, [kind.plural for kind in (*KNOWN_KINDS.values(), *custom)])
    raise KubesnapError(
        f'the snapshot has no resource type "{word}"{hint}. If the cluster has it, collect it with: '
        f"kubectl get {word} -A -o yaml"
    )


@once
def custom_kinds(snapshot: Snapshot) -> list[Kind]:
    """Those that have objects or a definition in the snapshot."""
    kinds = {group_kind_of(kind): kind for kind in _defined(snapshot)}
    for group_kind, index in snapshot.records.items():
        built_in = BUILT_IN_KINDS.get(group_kind.kind)
        if group_kind not in kinds and not (built_in and built_in.group == group_kind.group):
            kinds[group_kind] = _guessed(index)
    return [kinds[group_kind] for group_kind in sorted(kinds)]


@once
def definitions(snapshot: Snapshot) -> Mapping[GroupKind, Fields]:
    """The spec of each CustomResourceDefinition."""
    specs = (Fields.of(snapshot, each)["spec"] for each in snapshot.of_kind(_DEFINITIONS).values())
    return {GroupKind(str(spec["group"]), str(spec["names"]["kind"])): spec for spec in specs if spec["names"]["kind"]}


def _defined(snapshot: Snapshot) -> Iterator[Kind]:
    for (group, kind), spec in definitions(snapshot).items():
        names, versions = spec["names"], spec["versions"].items
        stored = next((version["name"] for version in versions if version["storage"].flag == "true"), spec["version"])
        plural = str(names["plural"]) if _PLURAL.fullmatch(str(names["plural"])) else _plural(kind.lower())
        defined = Kind(kind, plural, f"{group}/{stored}", namespaced=str(spec["scope"]) != "Cluster")
        yield structs.replace(defined, other_names=(*names["shortNames"].strings, str(names["singular"])))


def _guessed(index: Mapping[str, Record]) -> Kind:
    first = next(iter(index.values()))
    namespaced = any(record.namespace for record in index.values())
    return Kind(first.kind, _plural(first.kind.lower()), first.api_version, namespaced)


def _plural(noun: str) -> str:
    if noun.endswith(("s", "x", "ch", "sh")):
        return f"{noun}es"
    if noun.endswith("y") and not noun.endswith(("ay", "ey", "oy", "uy")):
        return f"{noun[:-1]}ies"
    return f"{noun}s"
