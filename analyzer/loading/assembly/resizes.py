"""Charge resizing pods by the cluster's version, which is known only once all input has been read."""

from dataclasses import replace

from msgspec import structs

from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import minor_version


def charged_by_version(snapshot: Snapshot) -> Snapshot:
    if minor_version(snapshot) < (1, 37):
        return snapshot
    pods = snapshot.index(Pod)
    changed = {
        path: structs.replace(pod, demand=pod.demand.since_1_37) for path, pod in pods.items() if pod.demand.since_1_37
    }
    if not changed:
        return snapshot
    return replace(snapshot, objects={**snapshot.objects, Pod.KIND: {**pods, **changed}})
