"""The pod template, as workloads and `rollout history` show it."""

from collections.abc import Mapping

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, Lines, optional
from analyzer.kubectl.describe.containers import template_containers
from analyzer.kubectl.describe.placement import spread_constraints, tolerations
from analyzer.kubectl.describe.volumes import volumes
from analyzer.model.fields import Fields


def pod_template(template: Fields, more_annotations: Mapping[str, str] | None = None) -> Lines:
    spec = template["spec"]
    yield "Pod Template:"
    yield from common.labels("  Labels", template["metadata"]["labels"].mapping)
    if annotations := {**template["metadata"]["annotations"].mapping, **(more_annotations or {})}:
        first, *rest = common.annotations(annotations)
        yield f"  {first}"
        yield from rest
    yield from optional("  Service Account", spec["serviceAccountName"])
    if spec["initContainers"].items:
        yield "  Init Containers:"
        yield from template_containers(spec["initContainers"].items)
    yield "  Containers:" if spec["containers"].items else f"  Containers: {NONE}"
    yield from template_containers(spec["containers"].items)
    yield from volumes(spec["volumes"].items, in_template=True)
    yield from common.indented(1, spread_constraints(spec))
    yield from optional("  Priority Class Name", spec["priorityClassName"])
    yield from common.labels("  Node-Selectors", spec["nodeSelector"].mapping)
    yield from tolerations("  Tolerations", spec)
