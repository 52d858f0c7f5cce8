"""Changes to nodes, autoscalers, and objects of any other kind."""

from collections.abc import Callable, Iterator, Sequence

from analyzer.features.changes.diff.any_kind import metadata_spec, object_spec
from analyzer.features.changes.diff.change import Change, Detail, Sides, change_of, differences, stated
from analyzer.features.changes.diff.kinds import other_objects
from analyzer.features.changes.diff.specs import Spec, spec_details
from analyzer.kubernetes.autoscaling.status import level, target_type
from analyzer.kubernetes.scheduling.filters.taints import CONDITION_PREFIX
from analyzer.model.base import Object
from analyzer.model.constraints import Taint
from analyzer.model.fields import Fields
from analyzer.model.hpa import WELL, Behavior, Hpa, ScalingRules
from analyzer.model.node import Node, SystemInfo
from analyzer.model.quantity import Quantity
from analyzer.model.resources import amounts
from analyzer.model.words import exact_amount

_BREAKS = 50
"""The effect of a node that stops taking pods, beyond its share of the cluster."""
_CONFIG_WEIGHT = 4
"""An edit that may be a cause, but less often than one to a pod template."""


def other_changes(sides: Sides) -> Iterator[Change]:
    for ref, old, new in sides.paired(other_objects):
        if not (old and new):
            yield change_of(ref, "removed" if old else "added", [], _CONFIG_WEIGHT if old else 1)
        elif details := details_by(object_spec, sides, old, new):
            yield change_of(ref, "changed", details, _CONFIG_WEIGHT)


def details_by(spec_of: Callable[[Object, Fields], Spec], sides: Sides, old: Object, new: Object) -> list[Detail]:
    if sides.before.store.text(old) == sides.after.store.text(new) and old.equals_apart_from_place(new):
        return []
    before, after = spec_of(old, Fields.of(sides.before, old)), spec_of(new, Fields.of(sides.after, new))
    return spec_details(before, after, sides.redacted)


def node_changes(sides: Sides) -> Iterator[Change]:
    share = 100 / max(len(sides.before.nodes), len(sides.after.nodes), 1)
    for ref, old, new in sides.paired(lambda snapshot: snapshot.nodes):
        if old and new:
            masked = {f"allocatable {r}" for n in (old, new) for r, q in n.allocatable.items() if q.masked}
            details = [d for d in differences(_node(old), _node(new)) if d.field not in masked]
            details += _machine_changes(sides, old.system, new.system) + details_by(metadata_spec, sides, old, new)
            if details:
                broke = old.takes_pods and not new.takes_pods
                yield change_of(
                    ref, "changed", details, share + _BREAKS * (1 + (new.ready is False)) if broke else share / 2
                )
        elif node := old or new:
            details = stated(_node(node), "status", "allocatable cpu", "allocatable memory")
            yield change_of(ref, "removed" if old else "added", details, share + (_BREAKS if old else 0))


def _machine_changes(sides: Sides, old: SystemInfo, new: SystemInfo) -> list[Detail]:
    details = differences(_software(old), _software(new))
    if not any(sides.redacted):  # which masks words of its name
        details += differences({"OS": old.os_image}, {"OS": new.os_image})
    if old.boot_id and new.boot_id and old.boot_id != new.boot_id:
        details.append(Detail(field="rebooted", before=None, after="yes"))
    return details


def _software(system: SystemInfo) -> dict[str, str]:
    versions = {"kernel": system.kernel_version, "runtime": system.container_runtime_version}
    return {name: version for name, version in versions.items() if version}


def _node(node: Node) -> dict[str, str]:
    described = {"status": node.status, "kubelet": node.system.kubelet_version}
    described |= {c.type: c.status for c in node.conditions if c.type != "Ready" and c.status == "True"}
    return described | _taints_and_room(node, node.taints)


def node_settings(node: Node) -> dict[str, str]:
    """What was done to it, without what befell it."""
    described = {"kubelet": node.system.kubelet_version, "cordoned": str(node.unschedulable).lower()}
    taints = [each for each in node.taints if not each.key.startswith(CONDITION_PREFIX)]
    return described | _software(node.system) | _taints_and_room(node, taints)


def _taints_and_room(node: Node, taints: Sequence[Taint]) -> dict[str, str]:
    described = {"taints": ", ".join(sorted(map(str, taints)))} if taints else {}
    room = amounts(node.allocatable)
    return described | {f"allocatable {name}": exact_amount(name, value) for name, value in room.items() if value}


def hpa_changes(sides: Sides) -> Iterator[Change]:
    for ref, old, new in sides.paired(lambda snapshot: snapshot.hpas):
        if old and new:
            if details := differences(_hpa(old), _hpa(new)) + details_by(metadata_spec, sides, old, new):
                yield change_of(ref, "changed", details, len(details))
        elif hpa := old or new:
            details = stated(_hpa(hpa), "target", "minReplicas", "maxReplicas")
            yield change_of(ref, "removed" if old else "added", details, 2)


def hpa_settings(hpa: Hpa) -> dict[str, str]:
    described = {
        "target": hpa.reference,
        "minReplicas": str(hpa.minimum),
        "maxReplicas": str(hpa.max_replicas),
    }
    for metric in hpa.metrics:
        kind = target_type(metric)
        if goal := level(metric, kind):
            text = f"{goal.value}%" if kind == "Utilization" else f"{_canonical(goal)} ({kind})"
            field = f"target for {metric.id}"
            described[field] = f"{described[field]}, {text}" if field in described else text
    behavior = hpa.behavior or Behavior()
    for name, rules in (("scale-up behavior", behavior.scale_up), ("scale-down behavior", behavior.scale_down)):
        if rules:
            described[name] = _rules(rules)
    return described


def _hpa(hpa: Hpa) -> dict[str, str]:
    described = hpa_settings(hpa)
    described["current replicas"] = str(hpa.current_replicas or 0)
    described["desired replicas"] = str(hpa.desired_replicas or 0)
    # The reason of a condition that is well changes with every run of the controller.
    return described | {
        c.type: c.status if c.status == WELL.get(c.type) else f"{c.status} ({c.reason})" for c in hpa.conditions
    }


def _canonical(quantity: Quantity) -> str:
    """One spelling for each amount."""
    return (
        exact_amount("memory", quantity.value)
        if quantity.nanos % (2**20 * 10**9) == 0
        else str(Quantity(quantity.nanos))
    )


def _rules(rules: ScalingRules) -> str:
    parts = sorted(f"{policy.value} {policy.type} in {policy.period_seconds}s" for policy in rules.policies)
    parts += [f"select {rules.select_policy or 'Max'}"]
    parts += [f"window {rules.window_seconds}s"] if rules.window_seconds is not None else []
    return ", ".join(parts + ([f"tolerance {_canonical(rules.tolerance)}"] if rules.tolerance else []))
