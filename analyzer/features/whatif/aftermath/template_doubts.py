"""Changes to a pod template that may keep its pods from getting ready."""

from collections.abc import Iterator, Sequence

from analyzer.kubernetes.rollouts.change import Change
from analyzer.kubernetes.specs.pod_spec import Spec, spec_of
from analyzer.model.base import Ref
from analyzer.model.doubt import Doubt
from analyzer.model.snapshot import Snapshot
from analyzer.relations.services import is_in_settings


def template_doubts(before: Snapshot, after: Snapshot, changes: Sequence[Change]) -> Iterator[tuple[Ref, Doubt]]:
    for change in changes:
        new = after.find_any(change.ref) if change.manifest and change.blueprint else None
        if new is None:
            continue
        spec = spec_of(after, new)
        for old in change.live_pods[:1]:
            yield from ((change.ref, each) for each in _moved_probes(spec_of(before, old), spec))
        for gate in (str(each["conditionType"]) for each in spec.fields["readinessGates"].items):
            if not any(pod.condition(gate) for pod in before.pods if pod.readiness_gates):
                message = f"its pods are ready only once a controller sets {gate}, and no pod has that condition"
                yield change.ref, Doubt(f"readiness-gate/{gate}", message, "Check that its controller is installed")


def _moved_probes(old: Spec, new: Spec) -> Iterator[Doubt]:
    """A program may listen on a port that it does not declare, but then a setting tends to name it."""
    was_declared, declared = ({port.number for port in spec.ports} for spec in (old, new))
    for container in new.containers if declared else ():
        was = old.container(container.name)
        for kind, probe in container.probes.items():
            if was and kind in was.probes and was.port_number(was.probes[kind].port) in was_declared:
                port = container.port_number(probe.port)
                if port and port not in declared and not is_in_settings([new], port):
                    message = f"the {kind} probe of {container.name} would go to port {port}, which it does not declare"
                    yield Doubt("undeclared-port", message, f"Correct the probe's port, or declare port {port}")
