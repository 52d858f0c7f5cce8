"""Whether a list is all there was, and what to say if it is not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analyzer.model.coverage import Collected, Coverage, Extent
from analyzer.model.errors import Severity
from analyzer.model.kinds import Kind
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing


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


def _collect_command(kinds: Sequence[Kind]) -> str:
    if len(kinds) == 1:
        return kinds[0].collect_command
    scope = " -A" if any(kind.namespaced for kind in kinds) else ""
    return f"kubectl get {','.join(kind.plural if kind.is_typed else kind.resource for kind in kinds)}{scope} -o yaml"


def _coverage(snapshot: Snapshot, kind: Kind, namespace: str | None) -> Coverage:
    """Loading judges only typed kinds. Another is taken to have been collected as widely as the pods were."""
    coverage = snapshot.coverage_of(kind)
    if kind.is_typed or coverage.absent or not kind.namespaced:
        return coverage
    pods = snapshot.coverage[Pod.KIND]
    seen = dict.fromkeys((obj.namespace for obj in snapshot.of_kind(kind).values()), Collected.YES)
    if pods.partial:
        return Coverage(Extent.PARTIAL, pods.reasons[:1], seen)
    is_damaged = any(problem.severity is Severity.ERROR for problem in snapshot.problems)
    # Objects of one namespace may be all there are, or the answer to `kubectl get -n`.
    if namespace is not None and (len(seen) == 1 or pods.absent or is_damaged):
        return Coverage(Extent.PARTIAL, (), seen)
    return coverage
