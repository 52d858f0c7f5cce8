"""Read the manifests that `whatif` applies. Unlike a snapshot they must be whole: any fault is an error."""

import os
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import structs

from analyzer.config.three_way import as_applied
from analyzer.loading.inputs import Input
from analyzer.loading.kinds.common import Context, Pool
from analyzer.loading.kinds.workload import PodTemplate
from analyzer.loading.loader import read_files
from analyzer.model.base import Object
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import KubesnapError, Problem, Severity
from analyzer.model.fields import Fields
from analyzer.model.kinds import KINDS
from analyzer.model.manifest import Manifest, pod_template
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted
from analyzer.model.workload import Workload

_MOST_SHOWN = 10
_NEED_A_SELECTOR = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")


def load_manifests(paths: Sequence[str | os.PathLike[str]], snapshot: Snapshot, namespace: str) -> list[Manifest]:
    """As they would be stored in that cluster. Of two for one object the later counts, as it does when applied."""
    found: dict[object, Manifest] = {}
    for source in dict.fromkeys(Input.named(os.fspath(path)) for path in paths):
        files, store = read_files([source])
        _refuse([problem for file in files for problem in file.problems])
        objects = [obj for file in files for obj in (*file.objects, *file.records)]
        if not objects:
            raise KubesnapError(f"{source.label}: there is no manifest to apply")
        for written in sorted(objects, key=lambda obj: (obj.file, obj.line)):
            obj = written.moved_to((written.namespace or namespace) if _is_namespaced(written) else "")
            fields = store.fields(written)
            key = (obj.group_kind if isinstance(obj, Record) else None, obj.ref)
            is_workload = isinstance(obj, Workload | Pod)
            found[key] = _workload(obj, fields, snapshot) if is_workload else Manifest(obj, Fields(fields))
    return list(found.values())


def _is_namespaced(obj: Object) -> bool:
    kind = BUILT_IN_KINDS.get(obj.kind) if isinstance(obj, Record) else KINDS[obj.kind]
    return kind is None or kind.namespaced


def _workload(obj: Object, written: dict[str, Any], snapshot: Snapshot) -> Manifest:
    live = snapshot.find(obj.ref)
    fields = Fields(as_applied(written, snapshot.store.fields(live)) if live else written)
    try:
        template = msgspec.convert(pod_template(fields).value, PodTemplate)
    except msgspec.ValidationError as error:
        raise _fault(obj, "its pod template", str(error)) from None
    if template.spec is None:
        raise _fault(obj, "its pod template", "it has none")
    for path, fault in template.spec.faults():
        raise _fault(obj, f"{'.'.join(map(str, path))} of its pod template", fault)
    context = Context(Pool(), obj.file)
    context.line = obj.line
    pod = template.to_model(obj.ref, context)
    assert pod is not None
    if not isinstance(obj, Workload):
        return Manifest(structs.replace(pod, owner=None), fields)
    if obj.replicas is not None and obj.replicas < 0:
        raise _fault(obj, "spec.replicas", "must not be negative")
    if obj.kind in _NEED_A_SELECTOR and (obj.selector is None or obj.selector.empty):
        raise _fault(obj, "spec.selector", "is required")
    if obj.kind in _NEED_A_SELECTOR and obj.selector and not obj.selector.matches(pod.labels):
        raise _fault(obj, "spec.selector", "does not match the labels of its pod template")
    return Manifest(structs.replace(obj, template=pod), fields)


def _fault(obj: Object, field: str, message: str) -> KubesnapError:
    problem = Problem(
        severity=Severity.ERROR, file=obj.file, line=obj.line, object=str(obj.ref), field=field, message=message
    )
    return KubesnapError(str(problem))


def _refuse(problems: Sequence[Problem]) -> None:
    lines = [str(problem) for problem in problems[:_MOST_SHOWN]]
    if len(problems) > _MOST_SHOWN:
        lines.append(f"and {counted(len(problems) - _MOST_SHOWN, 'more problem')}")
    if lines:
        raise KubesnapError("\n".join(lines))
