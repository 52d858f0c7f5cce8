"""A request that is suggested has been simulated, and the whole workload then passes."""

import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy

from msgspec import structs

from analyzer.features.whatif.manifests.models import with_fields
from analyzer.features.whatif.results import UnplacedPod, WhatIf
from analyzer.health.memory import most_memory_used
from analyzer.kubernetes.scheduling.filters.resources import LOWER_REQUEST
from analyzer.model.base import Ref
from analyzer.model.fields import Fields
from analyzer.model.manifest import Manifest, pod_template
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import exact_amount
from analyzer.model.workload import Workload

Simulator = Callable[[Sequence[Manifest]], WhatIf]
_STEPS = {CPU: 10, MEMORY: 2**20}
_LOWER = re.compile(LOWER_REQUEST.format(resource=r"(\S+)", amount=r"[^\s,]+") + "(?:, or )?")
_MOST_WORKLOADS, _MOST_HALVINGS = 3, 8
_SMALL_ENOUGH_TO_SEARCH = 3_000
"""Pods. In a larger cluster each try costs too much, and no request is suggested."""


def with_tried_requests(result: WhatIf, snapshot: Snapshot, manifests: Sequence[Manifest], run: Simulator) -> WhatIf:
    """The scheduler's nearest miss is about one pod. It knows nothing of the other replicas, a surge or a quota."""
    tried: dict[tuple[str, str], Mapping[str, str]] = {}
    unplaced = []
    for pod in result.unplaced:
        key, miss = (pod.namespace, pod.workload), pod.nearest_miss
        if miss is None or not (short := _LOWER.findall(" ".join(miss.changes))):
            unplaced.append(pod)
            continue
        if key not in tried:
            is_affordable = len(tried) < _MOST_WORKLOADS and len(snapshot.pods) <= _SMALL_ENOUGH_TO_SEARCH
            manifest = _manifest_of(pod, snapshot, manifests) if is_affordable else None
            tried[key] = _Search(snapshot, manifest, manifests, run).suggestions(short) if manifest else {}
        if found := tried[key]:
            replicas = sum((each.namespace, each.workload) == key for each in result.unplaced)
            miss = structs.replace(miss, changes=list(found.values()), helps=replicas)
        else:
            others = (_LOWER.sub("", change) for change in miss.changes)
            changes = [change or f"add a node with more {short[0]}" for change in others]
            miss = structs.replace(miss, changes=changes, helps=1)
        unplaced.append(structs.replace(pod, nearest_miss=miss))
    return structs.replace(result, unplaced=unplaced)


def _manifest_of(pod: UnplacedPod, snapshot: Snapshot, manifests: Sequence[Manifest]) -> Manifest | None:
    def is_its(ref: Ref) -> bool:
        return (ref.namespace, ref.argument) == (pod.namespace, pod.workload)

    if applied := next((each for each in manifests if is_its(each.object.ref)), None):
        return applied if pod_template(applied.fields)["spec"]["containers"] else None
    live = next((each for each in snapshot.workloads if is_its(each.ref) and each.template), None)
    return Manifest(live, Fields.of(snapshot, live)) if live else None


class _Search:
    """Halves the range between a request that passes and one that fails, for one resource after another."""

    def __init__(self, snapshot: Snapshot, manifest: Manifest, manifests: Sequence[Manifest], run: Simulator) -> None:
        self._snapshot = snapshot
        self._manifest = manifest
        self._others = [each for each in manifests if each is not manifest]
        self._run = run
        self._containers = pod_template(manifest.fields)["spec"]["containers"].items

    def suggestions(self, short: Sequence[str]) -> dict[str, str]:
        if not set(short) <= _STEPS.keys():
            return {}
        written = {name: max(_request(each, name) for each in self._containers) for name in short}
        # A LimitRange may refuse the least, and a rollout may need more room than the most leaves.
        starts = ({name: _rounded(name, size // part) for name, size in written.items()} for part in (2, 4, 16))
        sizes = next((each for each in starts if all(each.values()) and self._passes(each)), None)
        if sizes is None:
            return {}
        for name, failing in written.items():
            for _ in range(_MOST_HALVINGS):
                middle = _rounded(name, (sizes[name] + failing) // 2)
                if middle <= sizes[name]:
                    break
                if self._passes(sizes | {name: middle}):
                    sizes[name] = middle
                else:
                    failing = middle
        if MEMORY in sizes and sizes[MEMORY] < self._memory_in_use():
            return {}
        return {name: self._worded(name, size) for name, size in sizes.items()}

    def _memory_in_use(self) -> int:
        """A pod that requests less finds a node, and is then the first to be evicted from it."""
        pods = self._snapshot.pods_by_workload.get(self._manifest.object.ref, ())
        return most_memory_used(self._snapshot, pods, str(self._containers[self._largest(MEMORY)]["name"]))

    def _worded(self, resource: str, size: int) -> str:
        text = LOWER_REQUEST.format(resource=resource, amount=exact_amount(resource, size))
        largest = self._containers[self._largest(resource)]
        return f"{text} in container {largest['name']}" if len(self._containers) > 1 else text

    def _largest(self, resource: str) -> int:
        return max(range(len(self._containers)), key=lambda index: _request(self._containers[index], resource))

    def _passes(self, sizes: Mapping[str, int]) -> bool:
        obj, fields = self._manifest.object, Fields(deepcopy(self._manifest.fields.value))
        for resource, size in sizes.items():
            container = pod_template(fields)["spec"]["containers"].items[self._largest(resource)]
            container["resources"].value.setdefault("requests", {})[resource] = exact_amount(resource, size)
        is_typed = isinstance(obj, Workload) or obj.kind == "Pod"
        result = self._run([*self._others, with_fields(obj, fields) if is_typed else Manifest(obj, fields)])
        waits = any((pod.namespace, pod.workload) == (obj.namespace, obj.ref.argument) for pod in result.unplaced)
        return not waits and not any(each.fails for each in result.workloads if each.ref == obj.ref)


def _request(container: Fields, resource: str) -> int:
    resources = container["resources"]
    quantity = (resources["requests"][resource] or resources["limits"][resource]).quantity
    return quantity.milli if resource == CPU else quantity.value


def _rounded(resource: str, size: int) -> int:
    return size // _STEPS[resource] * _STEPS[resource]
