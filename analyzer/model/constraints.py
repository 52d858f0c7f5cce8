"""What a pod demands of its place, apart from resources. Preferences are left out: they refuse no node."""

import re

from msgspec import field

from analyzer.model.base import ApiValue, Int, Labels, Value
from analyzer.model.selector import Requirement, Selector

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


class Taint(ApiValue, frozen=True):
    key: str = ""
    value: str = ""
    effect: str = ""

    def __str__(self) -> str:
        value = f"={self.value}" if self.value else ""
        return f"{self.key}{value}:{self.effect}" if self.effect or self.value else self.key


class Toleration(ApiValue, frozen=True):
    key: str = ""
    operator: str = ""
    value: str = ""
    effect: str = ""

    def tolerates(self, taint: Taint) -> bool:
        if self.effect not in ("", taint.effect) or self.key not in ("", taint.key):
            return False
        if self.operator in ("Gt", "Lt"):
            if not (_INTEGER.fullmatch(taint.value) and _INTEGER.fullmatch(self.value)):
                return False
            excess = int(taint.value) - int(self.value)
            return excess > 0 if self.operator == "Gt" else excess < 0
        return self.operator == "Exists" or (self.operator in ("", "Equal") and self.value == taint.value)


class NodeSelectorTerm(ApiValue, frozen=True):
    match_expressions: tuple[Requirement, ...] = ()
    match_fields: tuple[Requirement, ...] = ()

    def __str__(self) -> str:
        return ", ".join(map(str, self.match_expressions + self.match_fields)) or "an empty term"


class NodeSelector(ApiValue, frozen=True):
    """Any one of the terms must hold."""

    node_selector_terms: tuple[NodeSelectorTerm, ...] = ()

    def __str__(self) -> str:
        return " or ".join(map(str, self.node_selector_terms)) or "no term at all"


class PodAffinityTerm(ApiValue, frozen=True):
    topology_key: str = ""
    label_selector: Selector | None = None
    namespaces: tuple[str, ...] = ()
    namespace_selector: Selector | None = None


class NodeAffinity(ApiValue, frozen=True):
    required: NodeSelector | None = field(default=None, name=REQUIRED)


class PodAffinity(ApiValue, frozen=True):
    required: tuple[PodAffinityTerm, ...] = field(default=(), name=REQUIRED)


class Affinity(ApiValue, frozen=True):
    node_affinity: NodeAffinity = NodeAffinity()
    pod_affinity: PodAffinity = PodAffinity()
    pod_anti_affinity: PodAffinity = PodAffinity()


class SpreadConstraint(ApiValue, frozen=True):
    topology_key: str = ""
    max_skew: Int = 1
    when_unsatisfiable: str = ""
    label_selector: Selector | None = None
    match_label_keys: tuple[str, ...] = ()
    min_domains: Int = 1
    node_affinity_policy: str = "Honor"
    node_taints_policy: str = "Ignore"


class HostPort(Value, frozen=True):
    port: int
    protocol: str
    address: str
    """Empty for every address of the node."""

    def clashes(self, other: "HostPort") -> bool:
        same_address = not self.address or not other.address or self.address == other.address
        return same_address and (self.port, self.protocol) == (other.port, other.protocol)

    def __str__(self) -> str:
        return f"{self.address}:{self.port}/{self.protocol}".removeprefix(":")


class ClaimUse(Value, frozen=True):
    """A volume that needs a claim: the claim's name, or for an ephemeral volume the volume's."""

    name: str
    ephemeral: bool = False


class Constraints(Value, frozen=True):
    """Replicas share one instance."""

    node_selector: Labels = {}
    node_affinity: NodeSelector | None = None
    pod_affinity: tuple[PodAffinityTerm, ...] = ()
    pod_anti_affinity: tuple[PodAffinityTerm, ...] = ()
    tolerations: tuple[Toleration, ...] = ()
    spread: tuple[SpreadConstraint, ...] = ()
    """Only those that say DoNotSchedule."""
    host_ports: tuple[HostPort, ...] = ()
    claims: tuple[ClaimUse, ...] = ()
    gates: tuple[str, ...] = ()
    device_claims: tuple[str, ...] = ()
    scheduler: str = "default-scheduler"
    priority: int = 0
    pod_group: str = ""
    """The group that it is scheduled with."""
    features: tuple[str, ...] = ()
    """What its node must declare."""
    may_preempt: bool = True
    new_volumes: tuple[str, ...] = ()
    """For a pod that does not exist yet: the driver of each volume that would be made for it."""

    def tolerates(self, taint: Taint) -> bool:
        return any(toleration.tolerates(taint) for toleration in self.tolerations)
