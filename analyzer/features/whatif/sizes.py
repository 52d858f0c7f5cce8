"""The sizes that --scale and --hpa-max ask for."""

from collections.abc import Mapping, Sequence

from analyzer.features.whatif.workloads import live_pods
from analyzer.kubernetes.autoscaling.target import find_target
from analyzer.model.base import Ref
from analyzer.model.errors import KubesnapError, NotFoundError, did_you_mean
from analyzer.model.hpa import Hpa
from analyzer.model.kinds import KINDS, find_kind
from analyzer.model.manifest import Manifest
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

_FIXED_SIZE = ("DaemonSet", "CronJob", "Pod")


def find_workload(snapshot: Snapshot, applied: Mapping[Ref, Manifest], written: str, namespaces: Sequence[str]) -> Ref:
    word, slash, name = written.partition("/")
    if not slash or not name:
        raise KubesnapError(f'cannot scale "{written}": expected KIND/NAME, such as deployment/web')
    kind = (known.kind if (known := find_kind(word)) else word).lower()
    every = {*snapshot.pods_by_workload, *(workload.ref for workload in snapshot.workloads), *applied}
    named = sorted(ref for ref in every if (ref.kind.lower(), ref.name) == (kind, name))
    found = [ref for ref in named if not namespaces or ref.namespace in namespaces]
    if len(found) > 1:
        raise KubesnapError(f"{written} is in {listing(ref.namespace for ref in found)}: choose one with -n")
    if not found:
        hint = did_you_mean(written, (ref.argument for ref in every if ref.name[:1] == name[:1]))
        raise NotFoundError(f"{written} not found" + (f"; try -n {named[0].namespace}" if named else hint))
    if found[0].kind in _FIXED_SIZE:
        raise KubesnapError(f"cannot scale {written}: a {found[0].kind} has no number of replicas")
    return found[0]


def hpas_after(snapshot: Snapshot, manifests: Sequence[Manifest]) -> list[Hpa]:
    applied = {each.object.path: each.object for each in manifests if isinstance(each.object, Hpa)}
    return list({**snapshot.index(Hpa), **applied}.values())


def require_hpas(snapshot: Snapshot, namespaces: Sequence[str]) -> None:
    if snapshot.coverage[Hpa.KIND].absent:
        command = KINDS[Hpa.KIND].collect_command
        raise KubesnapError(f"the snapshot has no HPAs, so their maxima are unknown. Add: {command}")
    if namespaces and not any(hpa.namespace in namespaces for hpa in snapshot.hpas):
        raise NotFoundError(f"there is no HPA in {listing(namespaces)}")


def hpa_maxima(
    snapshot: Snapshot, applied: Mapping[Ref, Manifest], hpas: Sequence[Hpa], caveats: list[str]
) -> dict[Ref, int]:
    maxima: dict[Ref, int] = {}
    for hpa in hpas:
        if hpa.target.kind not in _FIXED_SIZE and _has_target(snapshot, applied, hpa):
            maxima[hpa.target] = max(maxima.get(hpa.target, 0), hpa.max_replicas)
        else:
            caveats.append(f"{hpa.ref} is left out: neither its target nor a pod of it is in the snapshot.")
    return maxima


def _has_target(snapshot: Snapshot, applied: Mapping[Ref, Manifest], hpa: Hpa) -> bool:
    if hpa.target in applied or snapshot.workload(hpa.target):
        if hpa.custom_group:  # its target is a custom object, and this is a namesake
            return False
        if hpa.target in applied:
            return True
    target = find_target(snapshot, hpa)
    return target.exists is not False and bool(target.template or live_pods(snapshot, hpa.target))


def new_bounds(snapshot: Snapshot, applied: Mapping[Ref, Manifest], manifests: Sequence[Manifest]) -> dict[Ref, int]:
    """The sizes to which the manifests' HPAs force workloads that have no manifest. One at zero stays there."""
    forced = {}
    for hpa in (each.object for each in manifests if isinstance(each.object, Hpa)):
        live, workload = snapshot.index(Hpa).get(hpa.path), snapshot.workload(hpa.target)
        is_same = live and (live.target, live.minimum, live.max_replicas) == (hpa.target, hpa.minimum, hpa.max_replicas)
        if is_same or hpa.target in applied or hpa.target.kind in _FIXED_SIZE or not _has_target(snapshot, {}, hpa):
            continue
        size = workload.wanted if workload else len(live_pods(snapshot, hpa.target))
        if size and not hpa.minimum <= size <= hpa.max_replicas:
            forced[hpa.target] = hpa.bounded(size)
    return forced
