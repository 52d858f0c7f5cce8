"""`rollout history`: the revisions of a workload, from the objects in which its controller keeps them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.kubectl.common import NONE
from analyzer.kubectl.coverage import Need, missing
from analyzer.kubectl.describe.related import controlled
from analyzer.kubectl.describe.template import pod_template
from analyzer.kubectl.tabwriter import align
from analyzer.model.base import Object
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.fields import Fields
from analyzer.model.kinds import Kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

_KEPT_IN = {"Deployment": "ReplicaSet", "StatefulSet": "ControllerRevision", "DaemonSet": "ControllerRevision"}
_CHANGE_CAUSE = "kubernetes.io/change-cause"


class _Revision(NamedTuple):
    template: Fields
    change_cause: str


def require_history(kinds: Sequence[Kind]) -> None:
    for kind in kinds:
        if not kind.is_typed or kind.kind not in _KEPT_IN:
            raise KubesnapError(f"{kind.resource} have no rollout history: use deployments, statefulsets or daemonsets")


def history(snapshot: Snapshot, workload: Object, number: int) -> str:
    """One revision's pod template, or for 0 the list of revisions."""
    revisions = _revisions(snapshot, workload)
    name = f"{workload.kind.lower()}.apps/{workload.name}"
    if not number:
        return f"{name} \n{_table(revisions)}\n"
    if number not in revisions:
        known = listing(map(str, sorted(revisions, reverse=True)), 10) or "none"
        raise NotFoundError(f"unable to find revision {number} of {name}; the snapshot has {known}")
    template, cause = revisions[number]
    shows_cause = cause and workload.kind == "Deployment"
    lines = pod_template(template, {_CHANGE_CAUSE: cause} if shows_cause else None)
    return f"{name} with revision #{number}\n" + "".join(f"{line}\n" for line in lines) + "\n"


def gap_warnings(snapshot: Snapshot, workloads: Sequence[Object]) -> Iterator[str]:
    namespaces = defaultdict(list)
    for workload in workloads:
        namespaces[_KEPT_IN[workload.kind]].append(workload.namespace)
    for kind, names in namespaces.items():
        yield from missing(snapshot, Need(kind, "there may be revisions that are not shown"), names)


def _revisions(snapshot: Snapshot, workload: Object) -> dict[int, _Revision]:
    revisions = {}
    for obj in controlled(snapshot, workload, _KEPT_IN[workload.kind]):
        fields = Fields.of(snapshot, obj)
        annotations = fields["metadata"]["annotations"]
        if obj.kind == "ReplicaSet":
            number, spec = str(annotations["deployment.kubernetes.io/revision"]) or "0", fields["spec"]
        else:
            number, spec = fields["revision"].number, fields["data"]["spec"]
        if number.isdecimal() and len(number) < 20:
            revisions[int(number)] = _Revision(spec["template"], str(annotations[_CHANGE_CAUSE]))
    return revisions


def _table(revisions: dict[int, _Revision]) -> str:
    if not revisions:
        return "No rollout history found."
    rows = (f"{number}\t{revisions[number].change_cause or NONE}\n" for number in sorted(revisions))
    return align("REVISION\tCHANGE-CAUSE\n" + "".join(rows), padding=2)
