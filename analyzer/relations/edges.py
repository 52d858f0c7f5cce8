"""What an object depends on. Edges are worked out when they are asked for, which is when the object fails."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import product

from analyzer.context import Context
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.filters.claims import claims_of
from analyzer.model.base import Object, Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.record import Record, group_kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim
from analyzer.model.workload import WORKLOAD_KINDS
from analyzer.packs.format import Role
from analyzer.packs.packs import texts_at, values_at
from analyzer.relations.backends import WEBHOOK_KINDS, api_service_backend, webhooks_of
from analyzer.relations.services import selected_pods, selected_workloads, services

_DEEPEST = 6
_COMMON_WORDS = {
    "",
    "io",
    "com",
    "org",
    "dev",
    "sh",
    "net",
    "k8s",
    "x",
    "manager",
    "operator",
    "apps",
    "config",
    "example",
}
# `secretRef`, `tlsSecretName`, `issuerRef`: the part before the suffix ends with the kind.
_REFERENCE = re.compile(r"(\w+?)(?:Key)?(?:Refs?|Reference|Name)")


class Relation(Enum):
    OWNS = auto()
    RUNS_ON = auto()
    SELECTS = auto()
    MOUNTS = auto()
    READS = auto()
    MAKES = auto()
    SCALES = auto()
    CALLS = auto()


def related(context: Context, obj: Object | Ref, relation: Relation) -> list[Ref]:
    """Returns the objects at the other end, whether they exist or not."""
    if relation is Relation.OWNS:
        return _owned(context.snapshot, obj.ref if isinstance(obj, Object) else obj)
    if not isinstance(obj, Object):
        return []
    refs = [*_built_in(context.snapshot, obj, relation), *_by_packs(context, obj, relation)]
    if relation is Relation.READS:
        absent = [ref for ref in refs if not context.snapshot.find_any(ref)]
        refs += [makers(context)[ref] for ref in (obj.ref, *absent) if ref in makers(context)]
    return [ref for ref in dict.fromkeys(refs) if ref != obj.ref]


def _built_in(snapshot: Snapshot, obj: Object, relation: Relation) -> Iterable[Ref]:
    match relation, obj:
        case Relation.RUNS_ON, Pod() if obj.node_name:
            return [Ref(Node.KIND, "", obj.node_name)]
        case Relation.MOUNTS, Pod():
            return [claim.ref for claim in claims_of(obj, cluster_of(snapshot))]
        case Relation.SCALES, Hpa():
            return [obj.target, *(pod.ref for pod in snapshot.pods_by_workload.get(obj.target, ()))]
        case Relation.SELECTS, Record() if service := services(snapshot).get(obj.path):
            return [each.ref for each in (*selected_workloads(snapshot, service), *selected_pods(snapshot, service))]
        case Relation.CALLS, Record() if obj.kind in WEBHOOK_KINDS:
            return [hook.service for hook in webhooks_of(snapshot, obj) if hook.service]
        case Relation.CALLS, Record() if obj.kind == "APIService":
            return filter(None, [api_service_backend(snapshot, obj)])
        case Relation.READS, Record() if obj.kind == "Secret" and obj.labels.get("owner") == "helm":
            of_release = (each for each in snapshot.workloads if each.namespace == obj.namespace)
            return [
                each.ref
                for each in of_release
                if obj.labels.get("name") in (each.labels.get("app.kubernetes.io/instance"), each.labels.get("release"))
            ]
        case Relation.READS, Record():
            return _read_by(snapshot, obj)
    return []


def _owned(snapshot: Snapshot, owner: Ref) -> list[Ref]:
    """At any depth, since what lies between may not be judged."""
    found = dict.fromkeys(pod.ref for pod in snapshot.pods_by_workload.get(owner, ()))
    left = [] if owner.kind in WORKLOAD_KINDS else [owner]
    while left:
        parent = left.pop()
        new = [each.ref for each in _by_owner(snapshot).get((parent.kind, parent.name), ()) if each.ref not in found]
        new = [ref for ref in new if parent.namespace in ("", ref.namespace) and ref != owner]
        found |= dict.fromkeys(new)
        left += new
    return list(found)


@once
def _by_owner(snapshot: Snapshot) -> Mapping[tuple[str, str], Sequence[Object]]:
    found = defaultdict(list)
    for obj in snapshot.all_objects():
        if obj.owner:
            found[obj.owner.kind, obj.owner.name].append(obj)
    return found


def _read_by(snapshot: Snapshot, obj: Record) -> Iterator[Ref]:
    """An owner fails because of its parts. So a part that names its owner depends only on what that one reads."""
    owners = _owners(snapshot, obj)
    for ref in _references(snapshot, obj, Fields.of(snapshot, obj)["spec"], 0):
        if ref not in owners:
            yield ref
        elif owner := snapshot.find_record(ref):
            inherited = _references(snapshot, owner, Fields.of(snapshot, owner)["spec"], 0)
            yield from (each for each in inherited if each not in owners)


def _owners(snapshot: Snapshot, obj: Object) -> set[Ref]:
    """At any height, whether they control it or not."""
    found: set[Ref] = set()
    left = [obj]
    while left:
        part = left.pop()
        for written in Fields.of(snapshot, part)["metadata"]["ownerReferences"].items:
            ref = _placed(snapshot, Ref(str(written["kind"]), part.namespace, str(written["name"])))
            if ref not in found and (owner := snapshot.find_record(ref)):
                found.add(ref)
                left.append(owner)
    return found


def _references(snapshot: Snapshot, obj: Record, fields: Fields, depth: int) -> Iterator[Ref]:
    for item in fields.items if depth < _DEEPEST else ():
        yield from _references(snapshot, obj, item, depth + 1)
    for key in fields.mapping if depth < _DEEPEST else ():
        value, match = fields[key], _REFERENCE.fullmatch(key)
        for each in (value.items or [value]) if match else ():
            kinds = [str(each["kind"])] if each["kind"] else _kinds_called(snapshot, match[1] if match else "")
            namespace, name = str(each["namespace"]) or obj.namespace, str(each["name"]) or str(each)
            yield from (_placed(snapshot, Ref(kind, namespace, name)) for kind in kinds if name)
        yield from _references(snapshot, obj, value, depth + 1)


def _kinds_called(snapshot: Snapshot, word: str) -> list[str]:
    known, word = _kinds_by_word(snapshot), word.lower()
    if word not in known:
        kinds = {*snapshot.records_by_kind_name, Claim.KIND, "Secret", "ConfigMap"}
        known[word] = sorted(kind for kind in kinds if word.endswith(kind.lower()) or kind.lower().endswith(word))
    return known[word]


@once
def _kinds_by_word(snapshot: Snapshot) -> dict[str, list[str]]:
    return {}


def _placed(snapshot: Snapshot, ref: Ref) -> Ref:
    """A reference does not say whether its kind has a namespace."""
    without = ref._replace(namespace="")
    return without if snapshot.find_any(without) else ref


def _by_packs(context: Context, obj: Object, relation: Relation) -> Iterator[Ref]:
    for entry in context.packs.relations(group_kind(obj), relation.name.lower()):
        fields, (kind,) = Fields.of(context.snapshot, obj).value, entry.verbs.values()
        namespace = next(iter(texts_at(entry.namespace, fields)), obj.namespace)
        for value in values_at(entry.name, fields) if entry.name else [Fields({})]:
            ref = _named(context.snapshot, value, kind.partition(".")[0], namespace)
            if entry.makes and ref.name and not ref.namespace:
                # What belongs to no namespace may make its object in any.
                namespaces = context.snapshot.coverage[Pod.KIND].namespaces
                yield from (ref._replace(namespace=each) for each in ("", *namespaces))
            elif ref.name:
                yield _placed(context.snapshot, ref)
            elif not entry.makes and (not entry.name or value["resource"]):
                yield from _all_like(context.snapshot, ref)


def _named(snapshot: Snapshot, value: Fields, kind: str, namespace: str) -> Ref:
    """Reads `name`, `namespace/name`, or a reference. What the value does not say is as given."""
    if plural := str(value["resource"]).lower():
        kinds = (each.kind for each in snapshot.records if re.fullmatch(f"{re.escape(each.kind.lower())}e?s", plural))
        kind = next(kinds, kind)
    prefix, _, name = (str(value["name"]) or str(value)).rpartition("/")
    return Ref(str(value["kind"]) or kind, str(value["namespace"]) or prefix or namespace, name)


def _all_like(snapshot: Snapshot, ref: Ref) -> Iterator[Ref]:
    """Yields the objects of its kind, in its namespace if both have one."""
    for index in snapshot.records_by_kind_name.get(ref.kind, ()):
        yield from (each.ref for each in index.values() if not ref.namespace or each.namespace in ("", ref.namespace))


@once
def makers(context: Context) -> Mapping[Ref, Ref]:
    """For each object that a controller is to make, the object that asks for it."""
    records = (record for index in context.snapshot.records.values() for record in index.values())
    return {made: record.ref for record in records for made in _by_packs(context, record, Relation.MAKES)}


def maker_of(context: Context, ref: Ref) -> Ref | None:
    """Where no pack says, a Secret is taken to come from the only custom object of its name."""
    custom = (index for kind, index in context.snapshot.records.items() if kind.kind not in BUILT_IN_KINDS)
    namesakes = [index[ref.path].ref for index in custom if ref.path in index and ref.kind == "Secret"]
    return makers(context).get(ref) or (namesakes[0] if len(namesakes) == 1 else None)


def servers(context: Context, role: Role, node: str = "") -> list[Pod]:
    """Returns the pods that do this job for the cluster, or on one node."""
    return _pods_by_role(context).get((role, node), [])


def controllers_of(context: Context, record: Record) -> list[Pod]:
    """Returns the controllers whose name, namespace or image shares a word with the object's API group."""
    words = {"ingress"} if record.kind == "Ingress" else set(re.split("[.-]", record.group_kind.group)) - _COMMON_WORDS
    return [pod for pod in servers(context, "controller") if words & _words_of(pod)]


def _words_of(pod: Pod) -> set[str]:
    names = (pod.name, pod.namespace, *(each.image for each in pod.resources.containers[:1]))
    return {word for name in names for word in re.split("[./:-]", name)}


def failing_agents(context: Context, client: Pod) -> list[Pod]:
    """Returns the proxy and the network agent of its node, if they are not ready."""
    agents = [*servers(context, "proxy", client.node_name), *servers(context, "network", client.node_name)]
    return [agent for agent in agents if not agent.ready and agent is not client]


@once
def _pods_by_role(context: Context) -> Mapping[tuple[Role, str], list[Pod]]:
    found: dict[tuple[Role, str], list[Pod]] = defaultdict(list)
    for workload, pods in context.snapshot.pods_by_workload.items():
        images = [image_name(container.image) for container in pods[0].resources.containers[:1]]
        name = workload.name
        if name == "controller":  # only its namespace says of what
            name = f"{workload.namespace.removesuffix('-system')}-{name}"
        for role, pod in product(context.packs.roles([name, *images]), pods):
            for node in ("", pod.node_name) if pod.tied_to_node and pod.node_name else ("",):
                found[role, node] += [] if pod.finished else [pod]
    return found


def image_name(image: str) -> str:
    """Returns `redis` for `docker.io/library/redis:8`."""
    return re.split("[:@]", image.partition("@")[0].rpartition("/")[2])[0]
