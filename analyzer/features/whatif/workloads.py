"""Turn manifests and new sizes into a change for each workload."""

from collections.abc import Container, Mapping, Sequence

from analyzer.features.whatif.argo_rollout import ROLLOUT, like_a_deployment
from analyzer.features.whatif.hooks import RUN_ONCE
from analyzer.features.whatif.references import made_by_operators, missing_references
from analyzer.kubernetes.admission.manifest_review import namespaces_under_new_rules
from analyzer.kubernetes.admission.policies import Policies
from analyzer.kubernetes.rollouts.blueprint import live_blueprint, manifest_blueprint
from analyzer.kubernetes.rollouts.change import Action, Change
from analyzer.kubernetes.rollouts.controllers import job_size, partition_of, plan_daemons, plan_replicas
from analyzer.kubernetes.scheduling.cluster import Cluster
from analyzer.kubernetes.serverless import gets_own_node
from analyzer.kubernetes.specs.immutable import immutable_change
from analyzer.kubernetes.specs.revision import is_same_policy, pod_differences, template_differences
from analyzer.model.base import Ref
from analyzer.model.errors import KubesnapError
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.manifest import Manifest, is_hook, pod_template
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

MOST_NEW_PODS = 500_000
_POD_IS_FIXED = "spec: Forbidden: pod updates may not change fields other than `spec.containers[*].image`"
_ADMISSION_KINDS = ("ResourceQuota", "LimitRange", "ServiceAccount", "PriorityClass", "RuntimeClass")


def live_pods(snapshot: Snapshot, ref: Ref) -> list[Pod]:
    pods: Sequence[Pod] = snapshot.pods_by_workload.get(ref, ())
    workload = snapshot.workload(ref)
    if not pods and workload and workload.selector and not workload.selector.empty:
        pods = snapshot.select_pods(ref.namespace, workload.selector)
    return [pod for pod in pods if pod.live]


def namespaces_with_new_policies(policies: Policies) -> set[str]:
    """The empty name stands for all."""
    found = namespaces_under_new_rules(policies)
    for manifest in (each for each in policies.manifests if each.object.kind in _ADMISSION_KINDS):
        live = policies.live(manifest.object.ref)
        if live is None or not is_same_policy(live, manifest.fields):
            found.add(manifest.object.namespace)
    return found


class Planner:
    def __init__(
        self, policies: Policies, manifests: Sequence[Manifest], hpas: Mapping[Ref, Hpa], drained: Container[str]
    ) -> None:
        """`hpas` are by their targets."""
        self._policies, self._snapshot = policies, policies.snapshot
        self._hpas = hpas
        self._drained = drained
        self._nodes = Cluster(self._snapshot, self._snapshot.nodes, {})
        self._secrets_to_come = made_by_operators(manifests)
        self._namespaces_with_new_policies = namespaces_with_new_policies(policies)
        self._planned = 0

    def scaled(self, ref: Ref, replicas: int | None, maximum: int | None) -> Change:
        """A workload that has no manifest."""
        pods, live = live_pods(self._snapshot, ref), self._snapshot.workload(ref)
        spec = Fields.of(self._snapshot, live)["spec"] if live and ref.kind == "StatefulSet" else Fields(None)
        wanted = len(pods) if replicas is None else replicas
        change = Change(ref, Action.SCALED, pods, wanted, spec, maximum=maximum and max(maximum, wanted))
        change.unseen = self._unseen(change)
        if (change.maximum or wanted) > len(pods) or (ref.kind == "StatefulSet" and pods):
            change.blueprint = live_blueprint(self._policies, ref, pods)
        return self._with_pods(change)

    def applied(self, manifest: Manifest, replicas: int | None, maximum: int | None, refusal: str | None) -> Change:
        ref, spec = manifest.object.ref, manifest.fields["spec"]
        live = None if is_hook(manifest.fields) and ref.kind in RUN_ONCE else self._snapshot.find_any(ref)
        # The pods of a CronJob's earlier runs have no part in the next.
        pods = [] if ref.kind == "CronJob" else live_pods(self._snapshot, ref)
        change = Change(ref, Action.NEW, pods, 0, spec, manifest, refusal=refusal)
        change.unseen = self._unseen(change)
        change.wanted = self._wanted(change) if replicas is None else replicas
        change.maximum = maximum and max(maximum, change.wanted)
        if live:
            fields = Fields.of(self._snapshot, live)
            if ref.kind == ROLLOUT.kind:
                fields = like_a_deployment(fields, ref.namespace, Policies(self._snapshot))
            self._compare(change, manifest, fields)
        elif pods:
            change.notes.append(f"The live {ref.kind} was not collected, so its template is taken to change.")
            change.action = Action.CHANGED
            _replace_pods(change)
        change.missing = missing_references(manifest, self._policies, self._secrets_to_come)
        if change.missing and change.action in (Action.UNCHANGED, Action.UNKNOWN):
            before = missing_references(manifest, Policies(self._snapshot), self._secrets_to_come)
            change.was_missing_before = set(change.missing) <= set(before)
        has_new_policies = bool(self._namespaces_with_new_policies & {"", ref.namespace})
        is_same = change.action is Action.UNCHANGED and not change.maximum
        if change.refusal or (is_same and (not has_new_policies or ref.kind in RUN_ONCE)):
            return self._left_alone(change)
        is_drained = any(pod.node_name in self._drained for pod in pods)
        change.may_be_left_alone = change.action is Action.UNKNOWN and not has_new_policies and not is_drained
        is_changed = change.replaces_pods or change.action in (Action.NEW, Action.CHANGED)
        change.blueprint = manifest_blueprint(self._policies, manifest, pods, is_changed)
        return self._with_pods(change)

    def _unseen(self, change: Change) -> int:
        live = self._snapshot.workload(change.ref)
        if live is None or self._snapshot.coverage[Pod.KIND].covers(live.namespace):
            return 0
        return max(0, (live.status_replicas or 0) - len(change.live_pods))

    def _wanted(self, change: Change) -> int:
        kind, spec = change.ref.kind, change.spec
        if kind in ("Job", "CronJob"):
            return job_size(kind, spec)
        if kind in ("Pod", "DaemonSet"):
            return 1
        live, hpa = self._snapshot.workload(change.ref), self._hpas.get(change.ref)
        wanted = 1
        if spec["replicas"]:
            wanted = spec["replicas"].integer
        elif live is None and change.live_pods:
            wanted = len(change.live_pods)
        if live and hpa and live.replicas is not None and wanted < live.replicas:
            change.notes.append(
                f"Applying it takes it from {live.replicas} replicas to {wanted}, until its HPA raises them again."
            )
        if hpa and wanted and not (live and live.replicas == wanted and self._snapshot.find(hpa.ref) is hpa):
            wanted = hpa.bounded(wanted)
        if hpa and hpa.max_replicas > wanted:
            change.unchecked_maximum = hpa.max_replicas
        return wanted

    def _compare(self, change: Change, manifest: Manifest, live: Fields) -> None:
        kind = change.ref.kind
        old, new, hidden = pod_template(live), pod_template(manifest.fields), []
        if comparable := manifest.comparable:
            old, new, hidden = comparable.live, comparable.new, comparable.hidden
        if kind == Pod.KIND:
            change.differences, is_forbidden = pod_differences(old, new)
            refusal = _POD_IS_FIXED if is_forbidden else None
        else:
            change.differences = template_differences(old, new)
            refusal = immutable_change(kind, live, change.spec, (old, new))
        change.refusal = change.refusal or refusal
        if hidden:
            change.notes.append(f"The snapshot is redacted, so these cannot be compared: {listing(hidden, 6)}.")
        is_resumed = _resumes_rollout(live, change)
        if is_resumed:
            change.notes.append("It lets a rollout go on that was held back.")
        if change.differences or is_resumed or refusal:
            change.action = Action.CHANGED
            _replace_pods(change)
            return
        change.action = Action.UNCHANGED if _size(kind, live["spec"]) == change.wanted else Action.SCALED
        if hidden and kind not in RUN_ONCE:
            _replace_pods(change)
            change.may_keep_pods = True
            if change.action is Action.UNCHANGED:
                change.action = Action.UNKNOWN

    def _left_alone(self, change: Change) -> Change:
        live = self._snapshot.workload(change.ref)
        change.is_left_alone, change.replaces_pods, change.kept = True, False, change.live_pods
        if change.ref.kind == "DaemonSet":
            change.wanted = live.wanted if live else 0
        elif change.ref.kind in (*RUN_ONCE, "CronJob") and not change.refusal:
            change.wanted = len(change.kept)
        return change

    def _with_pods(self, change: Change) -> Change:
        most = change.maximum or change.wanted
        self._planned += most if change.replaces_pods else max(0, most - len(change.live_pods))
        if most < 0 or self._planned > MOST_NEW_PODS:
            raise KubesnapError(
                f"cannot scale {change.ref} to {most}: expected 0 to the limit of {MOST_NEW_PODS:,} new pods"
            )
        if change.ref.kind == "DaemonSet":
            plan_daemons(change, self._policies, self._nodes, self._drained)
        else:
            plan_replicas(change, self._policies)
        if change.blueprint and (change.base.planned or change.extra.planned):
            change.notes += change.blueprint.notes
            change.gets_own_nodes = any(gets_own_node(self._snapshot, pod) for pod in change.live_pods)
            if change.gets_own_nodes:
                change.notes.append("Its new pods are not placed: Fargate starts a node for each.")
        return change


def _size(kind: str, spec: Fields) -> int:
    if kind in ("Job", "CronJob"):
        return job_size(kind, spec)
    return spec["replicas"].integer if spec["replicas"] else 1


def _replace_pods(change: Change) -> None:
    if reason := _keeps_old_pods(change.ref.kind, change.spec):
        change.notes.append(f"Its pods keep the old template until they are deleted: {reason}.")
    elif change.ref.kind != "Job":
        change.replaces_pods = True


def _resumes_rollout(live: Fields, change: Change) -> bool:
    """Some pods are of an older template than the live one, and the manifest lifts what kept them so."""
    kind, status = change.ref.kind, live["status"]
    updated = status["updatedReplicas"].integer or status["updatedNumberScheduled"].integer
    if updated >= len(change.live_pods) or _keeps_old_pods(kind, change.spec):
        return False
    return bool(_keeps_old_pods(kind, live["spec"])) or partition_of(change.spec) < partition_of(live["spec"])


def _keeps_old_pods(kind: str, spec: Fields) -> str | None:
    if kind in ("ReplicaSet", "ReplicationController"):
        return f"a {kind} has no rollout"
    if spec["paused"].value is True:
        return "it is paused"
    return "its update strategy is OnDelete" if str(spec["updateStrategy"]["type"]) == "OnDelete" else None
