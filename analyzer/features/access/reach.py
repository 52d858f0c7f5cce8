"""Whether NetworkPolicies let one workload reach another."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Literal

from analyzer.checks.doubts import damage
from analyzer.kubectl.api_resources import resolve_kind
from analyzer.kubernetes.network_policy import Connection, Decision, Direction, End, decide, is_allowed
from analyzer.masking.results import masked
from analyzer.model.base import Object, Value
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.doubt import Doubt, not_collected
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.lookup import not_found
from analyzer.model.pod import Pod
from analyzer.model.result import Result, summarize
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.model.workload import Workload
from analyzer.relations.owners import pods_of
from analyzer.relations.services import selected_pods, services

_PORT = re.compile(r"([0-9]{1,5})(?:/(TCP|UDP|SCTP))?", re.IGNORECASE)
_MOST_PODS = 20
_OF_PLUGINS = "Your network plugin must enforce NetworkPolicies. A mesh or a firewall may still stop the connection."


class Side(Value, frozen=True, kw_only=True):
    direction: Direction
    allowed: bool | None
    policies: tuple[str, ...]
    """Those that allow it; else all that isolate the pod. None for a pod that no policy selects."""


class Reach(Result, frozen=True, kw_only=True):
    source: str
    target: str
    port: int
    protocol: str
    allowed: bool | None
    policies: list[str]
    """Those that decide, as `namespace/name`."""
    sides: list[Side]
    doubts: list[Doubt]

    @property
    def verdict(self) -> Literal["yes", "no", "unknown"]:
        return "unknown" if self.allowed is None else "yes" if self.allowed else "no"


def reach(snapshot: Snapshot, source: str, target: str, *, port: str | int, namespace: str = "default") -> Reach:
    """Each end is `[NAMESPACE/]KIND/NAME`. For a Service as the target, the port is the Service's."""
    match = _PORT.fullmatch(str(port))
    if not match or not 0 < int(match[1]) < 2**16:
        raise KubesnapError(f'"{port}" is no port: expected a number and perhaps a protocol, such as 53/UDP')
    number, protocol = int(match[1]), (match[2] or "TCP").upper()
    snapshot = snapshot.without_pasted("reach")
    client, server = _find(snapshot, source, namespace), _find(snapshot, target, namespace)
    pairs = product(_ends(snapshot, client), _targets(snapshot, server, number, protocol))
    answers = [decide(snapshot, Connection(one, other, to, protocol)) for one, (other, to) in pairs]
    if isinstance(client, Pod) and client is server:  # no policy keeps a pod from itself
        answers = [(Decision("Egress", True, ()), Decision("Ingress", True, ()))]
    outcomes = {is_allowed(decisions) for decisions in answers}
    allowed = next(iter(outcomes)) if len(outcomes) == 1 else None
    sides = dict.fromkeys(
        Side(direction=each.direction, allowed=each.allowed, policies=tuple(one.path for one in each.policies))
        for decisions in answers
        for each in decisions
    )
    doubts = list(_doubts(snapshot, outcomes, {client.namespace, server.namespace}))
    deciding = (side for side in sides if allowed is None or side.allowed is allowed)
    none_held = (
        ["The snapshot has no NetworkPolicies, so there are assumed to be none."]
        if snapshot.coverage_of(BUILT_IN_KINDS["NetworkPolicy"]).absent
        else []
    )
    result = Reach(
        snapshot=summarize(snapshot),
        problems=list(snapshot.problems),
        caveats=[*none_held, _OF_PLUGINS],
        source=str(client.ref),
        target=str(server.ref),
        port=number,
        protocol=protocol,
        allowed=None if doubts else allowed,
        policies=list(dict.fromkeys(path for side in deciding for path in side.policies)),
        sides=list(sides),
        doubts=doubts,
    )
    return masked(result, snapshot)


def _find(snapshot: Snapshot, written: str, namespace: str) -> Object:
    parts = written.split("/")
    if len(parts) not in (2, 3) or not all(parts):
        raise KubesnapError(f'"{written}" names no object: expected [NAMESPACE/]KIND/NAME, such as shop/deployment/web')
    place, word, name = parts if len(parts) == 3 else (namespace, *parts)
    kind = resolve_kind(snapshot, word)
    if found := snapshot.of_kind(kind).get(f"{place}/{name}"):
        return found
    raise NotFoundError(not_found(snapshot, kind, name, place))


def _ends(snapshot: Snapshot, obj: Object) -> list[End]:
    """A few of its pods. A workload that has none stands for them with its template."""
    if isinstance(obj, Pod):
        return [End.of(snapshot, obj)]
    if obj.kind == "Service":
        pods = selected_pods(snapshot, services(snapshot)[obj.path])
    else:
        pods = list(pods_of(snapshot, obj) if isinstance(obj, Workload) else snapshot.pods_by_workload.get(obj.ref, ()))
    if live := [pod for pod in pods if pod.live]:
        revisions = {(pod.owner, pod.labels.get("controller-revision-hash")): pod for pod in live}
        return [End.of(snapshot, pod) for pod in dict.fromkeys([*revisions.values(), *live])][:_MOST_PODS]
    if isinstance(obj, Workload) and obj.template:
        return [End.of(snapshot, obj)]
    raise NotFoundError(f"{obj.ref} has no pod in the snapshot")


def _targets(snapshot: Snapshot, obj: Object, number: int, protocol: str) -> list[tuple[End, int]]:
    """Policies see the pod's port, not the Service's."""
    ends = _ends(snapshot, obj)
    if obj.kind != "Service":
        return [(end, number) for end in ends]
    ports = services(snapshot)[obj.path].ports
    port = next((each for each in ports if (each.number, each.protocol) == (number, protocol)), None)
    found = [(end, to) for end in ends if port and (to := port.number_on(end.ports))]
    if not found:
        has = listing(f"{each.number}/{each.protocol}" for each in ports)
        raise NotFoundError(f"port {number}/{protocol} of {obj.ref} leads to no pod: it has {has}")
    return found


def _doubts(snapshot: Snapshot, outcomes: set[bool | None], namespaces: set[str]) -> Iterator[Doubt]:
    if None in outcomes:
        yield not_collected(
            "Namespace", "it depends on a namespace's labels or a pod's address, which the snapshot lacks"
        )
    elif len(outcomes) > 1:
        yield Doubt(
            "pods-differ", "it is allowed for some of their pods, and not for others", "Name one pod at each end"
        )
    if any(snapshot.has_lost("NetworkPolicy", namespace) for namespace in namespaces):
        yield not_collected("NetworkPolicy", "not all NetworkPolicies were collected")
    for kind, index in snapshot.records.items():
        is_policy = kind.kind.endswith("NetworkPolicy") and kind.group != "networking.k8s.io"
        if is_policy and any(each.namespace in ("", *namespaces) for each in index.values()):
            yield Doubt(
                f"kind/{kind.kind}", f"a {kind.kind} is not evaluated, and may decide", "Ask your network plugin"
            )
    yield from damage(snapshot)
