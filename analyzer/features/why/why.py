"""How one object is, and why: the incidents that it has a part in."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import structs

from analyzer.checks.config import DEFAULT_CONFIG, Config
from analyzer.checks.finding import Finding
from analyzer.features.check.check import context_of, unmasked_check
from analyzer.features.why.pods import PodExplanations
from analyzer.health.health import health
from analyzer.health.nodes import is_on_lost_node
from analyzer.health.pending import Explainer
from analyzer.health.symptoms import State
from analyzer.health.workloads import ready_replicas
from analyzer.kubectl.api_resources import resolve_kind
from analyzer.masking.results import masks_its_result
from analyzer.model.base import Object, Ref, Value
from analyzer.model.caveats import uncollected_caveats
from analyzer.model.errors import Severity
from analyzer.model.incident import Incident
from analyzer.model.kinds import KINDS, Kind
from analyzer.model.lookup import choose, choose_of_kind
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.result import Result, summarize
from analyzer.model.scope import Scope, make_scope
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted
from analyzer.model.workload import Workload
from analyzer.relations.owners import BATCH_KINDS
from analyzer.relations.services import selected_pods, services

_NODES_SHOWN = 25
_STATES = {
    State.HEALTHY: "healthy",
    State.PROGRESSING: "not ready yet",
    State.FAILING: "failing",
    State.NOT_JUDGED: "not judged: neither its status nor a pack tells its health",
}


class ObjectExplanation(Value, frozen=True, kw_only=True):
    kind: str
    namespace: str | None
    name: str
    well: bool | None
    """None where the snapshot cannot tell."""
    state: str
    findings: list[Finding]
    """On it and on its pods."""
    incidents: list[int]
    """Those that it causes or suffers, as places in the result's list."""


class ObjectExplanations(Result, frozen=True, kw_only=True):
    objects: list[ObjectExplanation]
    incidents: list[Incident]


@masks_its_result
def why(
    snapshot: Snapshot,
    kind: str,
    names: Sequence[str] = (),
    *,
    namespaces: Sequence[str] = (),
    selector: str = "",
    logs: bool = True,
    config: Config | None = None,
) -> ObjectExplanations:
    """Says how the named objects of any kind are, and why. With no names, it lists those that fail."""
    about = resolve_kind(snapshot, kind)
    scope = make_scope(namespaces, selector)
    chosen = choose_of_kind(snapshot, about, names, scope)
    checked, context = unmasked_check(snapshot, config, logs=logs), context_of(snapshot, config or DEFAULT_CONFIG, logs)
    findings, parts = defaultdict(list), defaultdict(set)
    for finding in checked.findings:
        for ref in {finding.ref, finding.owner}:
            findings[ref].append(finding)
    for number, incident in enumerate(checked.incidents):
        for each in (incident.cause, *incident.effects):
            parts[each.ref].add(number)
    places: dict[int, int] = {}
    objects = []
    for obj in chosen:
        own = findings[obj.ref]
        numbers = sorted(parts[obj.ref] | {each.incident for each in own if each.incident is not None})
        state, symptoms, _ = health(context, obj)
        is_well = {State.HEALTHY: True, State.FAILING: False}.get(state)
        if numbers or any(each.severity is Severity.ERROR for each in own):
            is_well = False
        if names or is_well is False:
            incidents = [places.setdefault(number, len(places)) for number in numbers]
            own = [
                structs.replace(each, incident=None if each.incident is None else places[each.incident]) for each in own
            ]
            objects.append(
                ObjectExplanation(
                    kind=obj.kind,
                    namespace=obj.namespace or None,
                    name=obj.name,
                    well=is_well,
                    state=_summary(snapshot, obj) or next((each.message for each in symptoms), _STATES[state]),
                    findings=own,
                    incidents=incidents,
                )
            )
    return ObjectExplanations(
        snapshot=summarize(snapshot),
        problems=list(snapshot.problems),
        caveats=[] if names else _list_caveats(snapshot, about, scope, "failing", bool(objects)),
        objects=objects,
        incidents=[checked.incidents[number] for number in places],
    )


def _list_caveats(snapshot: Snapshot, kind: Kind, scope: Scope, state: str, has_any: bool) -> list[str]:
    if caveats := uncollected_caveats(snapshot, kind, scope.namespaces, f"which {kind.key} are {state}"):
        return caveats
    if kind.kind == Pod.KIND and snapshot.lacks_status(Pod.KIND):
        return ["The pods have no status, so those without a node may be running."]
    if not snapshot.coverage_of(kind).partial:
        return []
    rest = f", so more may be {state}" if has_any else f". Of those that were, none is {state}"
    return [f"Not all {kind.key} were collected{rest}."]


@masks_its_result
def why_pod(
    snapshot: Snapshot,
    names: Sequence[str] = (),
    *,
    namespaces: Sequence[str] = (),
    selector: str = "",
    logs: bool = True,
    config: Config | None = None,
) -> PodExplanations:
    """Run the scheduler's filters for the named pods, or for every pod that waits for a node.

    A named pod that fails also gets its incident, with the evidence.
    """
    scope, explainer = make_scope(namespaces, selector), Explainer(snapshot, None if names else _NODES_SHOWN)
    chosen = [pod for pod in choose(snapshot, Pod, names, scope) if names or pod.waits_for_node]
    pods = [explainer.explain(pod) for pod in chosen]
    if names and not all(pod.node and not pod.causes for pod in pods):
        checked = unmasked_check(snapshot, config, logs=logs)
        incidents = {
            each.ref: checked.incidents[each.incident] for each in checked.findings if each.incident is not None
        }
        for place, pod in enumerate(chosen):
            # The pods of a lost node have no finding of their own.
            lost = Ref(Node.KIND, "", pod.node_name if is_on_lost_node(snapshot, pod) else "")
            pods[place] = structs.replace(pods[place], incident=incidents.get(pod.ref) or incidents.get(lost))
    caveats = [] if names else _list_caveats(snapshot, KINDS[Pod.KIND], scope, "pending", bool(pods))
    return PodExplanations(snapshot=summarize(snapshot), problems=list(snapshot.problems), caveats=caveats, pods=pods)


def _summary(snapshot: Snapshot, obj: Object) -> str | None:
    if isinstance(obj, Workload) and obj.kind not in BATCH_KINDS:
        ready = ready_replicas(snapshot, obj)
        if ready is None:
            return None
        unready = sum(pod.live and not pod.ready for pod in snapshot.pods_by_workload.get(obj.ref, ()))
        others = f", and {counted(unready, 'more pod')} not ready" if unready and ready >= obj.wanted else ""
        return f"has {ready} of {counted(obj.wanted, 'replica')} ready{others}"
    service = services(snapshot).get(obj.path) if obj.kind == "Service" else None
    if pods := selected_pods(snapshot, service) if service else []:
        return f"selects {counted(len(pods), 'pod')}, {sum(pod.ready for pod in pods)} of them ready"
    return obj.status if isinstance(obj, Node) else None
