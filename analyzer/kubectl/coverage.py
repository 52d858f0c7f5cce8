"""Whether a list is all there was, and what to say if it is not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.coverage import Coverage, Extent
from analyzer.model.kinds import KINDS, Kind
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.usage import PodUsage
from analyzer.model.words import listing

_SAMPLING_LAYOUTS = {"OpenShift must-gather", "OpenShift Insights"}
_SAMPLED_GROUPS = ("rbac.authorization.k8s.io", "apiregistration.k8s.io", "flowcontrol.apiserver.k8s.io")


def is_unknown(snapshot: Snapshot, kind: Kind, namespace: str | None) -> bool:
    """Whether the snapshot has none here, and nothing shows that they were asked for. None is every namespace."""
    coverage = _coverage(snapshot, kind, namespace)
    if namespace is None or not kind.namespaced:
        return coverage.absent
    return not coverage.covers(namespace) and all(obj.namespace != namespace for obj in snapshot.of_kind(kind).values())


def coverage_warnings(snapshot: Snapshot, kinds: Sequence[Kind], namespace: str | None) -> Iterator[str]:
    """Kinds that lack for the same reason share a line, so that `get all` does not bring ten."""
    alike = defaultdict(list)
    for kind in kinds:
        coverage = _coverage(snapshot, kind, namespace)
        if coverage.covers((namespace or "") if kind.namespaced else ""):
            continue
        if coverage.absent:
            state, place = "has no", ""
        elif is_unknown(snapshot, kind, namespace):
            state, place = "has no", f" from namespace {namespace}"
        else:
            state, place = "is partial, with only some", ""
        alike[state, place, coverage.reasons].append(kind)
    for (state, place, reasons), lacking in alike.items():
        names = listing((kind.key for kind in lacking), len(lacking))
        cause = f" ({'; '.join(reasons)})" if reasons else ""
        yield f"the snapshot {state} {names}{place}{cause}. Collect them with: {_collect_command(lacking)}"


class Need(NamedTuple):
    kind: str
    consequence: str
    """What its absence does to the text."""


def missing(snapshot: Snapshot, need: Need, namespaces: Sequence[str]) -> Iterator[str]:
    """A warning, unless the snapshot has all objects of the kind in these namespaces."""
    lacking = sorted({namespace for namespace in namespaces if not snapshot.has_all(need.kind, namespace)})
    if not lacking:
        return
    kind = KNOWN_KINDS[need.kind]
    has_none = snapshot.coverage_of(kind).absent
    state = f"has no {kind.key}" if has_none else f"may lack {kind.key} of {listing(lacking)}"
    yield f"the snapshot {state}, so {need.consequence}. Collect them with: {kind.collect_command}"


def _collect_command(kinds: Sequence[Kind]) -> str:
    if len(kinds) == 1:
        return kinds[0].collect_command
    scope = " -A" if any(kind.namespaced for kind in kinds) else ""
    return f"kubectl get {','.join(kind.plural if kind.is_typed else kind.resource for kind in kinds)}{scope} -o yaml"


def _coverage(snapshot: Snapshot, kind: Kind, namespace: str | None) -> Coverage:
    """Loading judges only typed kinds. Another lacks what all of those lack."""
    coverage = snapshot.coverage_of(kind)
    if kind.is_typed or coverage.absent:
        return coverage
    if kind.group in _SAMPLED_GROUPS and _SAMPLING_LAYOUTS.intersection(snapshot.layouts):
        return Coverage(Extent.PARTIAL, ("OpenShift's collectors keep only those that its operators name",))
    if not kind.namespaced:
        return coverage
    reasons = _reasons_of_every_kind(snapshot)
    if namespace is None:
        lacks_a_namespace = snapshot.has_whole_list(kind) and not snapshot.has_all_records(kind)
        return Coverage(Extent.PARTIAL, reasons) if reasons or lacks_a_namespace else coverage
    if snapshot.has_all_records(kind, namespace):
        return Coverage(Extent.COMPLETE)
    return Coverage(Extent.PARTIAL, () if snapshot.coverage[Pod.KIND].covers(namespace) else reasons)


def _reasons_of_every_kind(snapshot: Snapshot) -> tuple[str, ...]:
    """Why the collection as a whole lacks namespaces, as against what befell one kind."""
    namespaced = (kind for kind in KINDS.values() if kind.namespaced and kind.kind != PodUsage.KIND)
    held = [snapshot.coverage_of(kind) for kind in namespaced if not snapshot.coverage_of(kind).absent]
    if not held:
        return ()
    return tuple(reason for reason in held[0].reasons if all(reason in other.reasons for other in held))
