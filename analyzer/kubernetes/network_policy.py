"""Whether NetworkPolicies let a connection through."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from ipaddress import ip_address, ip_network
from typing import Literal, NamedTuple

from analyzer.kubernetes.scheduling.label_index import SelectorIndex
from analyzer.kubernetes.specs.pod_spec import Port, spec_of
from analyzer.model.base import Labels, Namespace
from analyzer.model.fields import Fields
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.selector import Selector, selector_from
from analyzer.model.snapshot import Snapshot
from analyzer.model.workload import Workload

Direction = Literal["Ingress", "Egress"]


class End(NamedTuple):
    """One end of a connection: a pod, or, with no namespace, something outside the pods' network."""

    namespace: str = ""
    labels: Labels = {}
    ip: str = ""
    ports: Sequence[Port] = ()

    @classmethod
    def of(cls, snapshot: Snapshot, obj: Pod | Workload) -> "End":
        """A workload stands for its template. Policies do not see a pod on the host's network as a pod."""
        spec, pod = spec_of(snapshot, obj), obj.template if isinstance(obj, Workload) else obj
        assert pod
        is_on_host = spec.fields["hostNetwork"].value is True
        return cls("" if is_on_host else obj.namespace, pod.labels, pod.ip, spec.ports)


class Connection(NamedTuple):
    source: End
    target: End
    port: int
    protocol: str = "TCP"


class Decision(NamedTuple):
    direction: Direction
    allowed: bool | None
    """None where it depends on an address or on a namespace's labels that the snapshot lacks."""
    policies: Sequence[Record]
    """Those that allow it; else all that isolate the pod. There are none for a pod that is not isolated."""


def decide(snapshot: Snapshot, connection: Connection) -> tuple[Decision, Decision]:
    """Both the source's egress and the target's ingress must allow a connection."""
    return _decide(snapshot, connection, "Egress"), _decide(snapshot, connection, "Ingress")


def is_allowed(decisions: Iterable[Decision]) -> bool | None:
    return _all(decision.allowed for decision in decisions)


def nearness(
    snapshot: Snapshot, policy: Record, direction: Direction, connection: Connection
) -> tuple[bool, bool, bool]:
    """Says whether one of its rules has the other end, whether one has the port, and whether it has rules at all."""
    own, other, peers = _sides(connection, direction)
    rules = Fields.of(snapshot, policy)["spec"][direction.lower()].items
    has_peer = any(rule[peers].items and _has_peer(snapshot, rule[peers].items, own, other) for rule in rules)
    return has_peer, any(_has_port(rule["ports"].items, connection) for rule in rules), bool(rules)


def _sides(connection: Connection, direction: Direction) -> tuple[End, End, str]:
    """Returns the end that a policy selects, the other end, and the field that lists such ends."""
    if direction == "Egress":
        return connection.source, connection.target, "to"
    return connection.target, connection.source, "from"


class _Policy(NamedTuple):
    record: Record
    selector: Selector
    rules: Mapping[str, Sequence[Fields]]
    """By the directions in which it isolates."""


@once
def _policies(snapshot: Snapshot) -> Mapping[str, Sequence[_Policy]]:
    found = defaultdict(list)
    for record in snapshot.records_of("NetworkPolicy").values():
        spec = Fields.of(snapshot, record)["spec"]
        directions = spec["policyTypes"].strings or ["Ingress", *(["Egress"] if spec["egress"].items else [])]
        rules = {direction: spec[direction.lower()].items for direction in directions}
        found[record.namespace].append(_Policy(record, selector_from(spec["podSelector"].value), rules))
    return found


@once
def _policies_by_label(snapshot: Snapshot) -> Mapping[str, SelectorIndex[_Policy]]:
    found: dict[str, SelectorIndex[_Policy]] = defaultdict(SelectorIndex)
    for namespace, policies in _policies(snapshot).items():
        for policy in policies:
            found[namespace].add(policy.selector, policy)
    return found


def _decide(snapshot: Snapshot, connection: Connection, direction: Direction) -> Decision:
    own, other, peers = _sides(connection, direction)
    answers = []
    candidates = _policies_by_label(snapshot)[own.namespace].candidates(own.labels)
    for policy in sorted(candidates, key=lambda policy: policy.record.name):
        if direction in policy.rules and policy.selector.matches(own.labels):
            rules = (rule for rule in policy.rules[direction] if _has_port(rule["ports"].items, connection))
            answers.append((policy.record, _any(_has_peer(snapshot, rule[peers].items, own, other) for rule in rules)))
    allowed = _any(answer for _, answer in answers) if answers else True
    return Decision(direction, allowed, [record for record, answer in answers if answer is allowed])


def _has_port(ports: Sequence[Fields], connection: Connection) -> bool:
    for each in (each for each in ports if (str(each["protocol"]) or "TCP") == connection.protocol):
        port = each["port"]
        if isinstance(port.value, str):
            if Port(connection.port, port.value, connection.protocol) in connection.target.ports:
                return True
        elif not port or port.integer <= connection.port <= (each["endPort"].integer or port.integer):
            return True
    return not ports


def _has_peer(snapshot: Snapshot, peers: Sequence[Fields], own: End, other: End) -> bool | None:
    return _any(_is_peer(snapshot, peer, own, other) for peer in peers) if peers else True


def _is_peer(snapshot: Snapshot, peer: Fields, own: End, other: End) -> bool | None:
    if block := peer["ipBlock"]:
        return _is_in_block(block, other.ip)
    if not other.namespace or not selector_from(peer["podSelector"].value).matches(other.labels):
        return False
    if not peer["namespaceSelector"]:
        return other.namespace == own.namespace
    selector = selector_from(peer["namespaceSelector"].value)
    keys = {*selector.match_labels, *(each.key for each in selector.match_expressions)}
    if other.namespace not in snapshot.index(Namespace) and keys - {"kubernetes.io/metadata.name"}:
        return None
    return selector.matches(snapshot.namespace_labels(other.namespace))


def _is_in_block(block: Fields, ip: str) -> bool | None:
    try:
        holds = [
            ip_address(ip) in ip_network(cidr, strict=False) for cidr in (str(block["cidr"]), *block["except"].strings)
        ]
    except ValueError:
        return None
    return holds[0] and not any(holds[1:])


def _any(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return True if True in seen else None if None in seen else False


def _all(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return False if False in seen else None if None in seen else True
