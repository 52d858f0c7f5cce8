"""Turn the changes that were asked for into nodes that remain and pods that need one."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import count, islice

from msgspec import structs

from analyzer.analysis.hpa.decision import targets
from analyzer.analysis.hpa.target import newest
from analyzer.analysis.lookup import not_found
from analyzer.analysis.serverless import gets_own_node
from analyzer.model.base import Ref
from analyzer.model.errors import KubesnapError, NotFoundError, did_you_mean
from analyzer.model.hpa import Hpa
from analyzer.model.kinds import KINDS, find_kind
from analyzer.model.node import HOSTNAME, Node
from analyzer.model.pod import Pod
from analyzer.model.selector import parse_selector
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.scheduling.filters.taints import CONDITION_PREFIX

MOST_NEW_PODS = 500_000
MOST_NEW_NODES = 5_000
_FIXED_SIZE = ("DaemonSet", "CronJob", "Pod")


class Origin(StrEnum):
    """Why a pod needs a node."""

    DISPLACED = "displaced"
    NEW = "new"
    PENDING = "pending"


class Plan:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.changes: list[str] = []
        self.caveats: list[str] = []
        self.drained: dict[str, Node] = {}
        self.removed: set[str] = set()
        """The paths of pods that scaling down takes away."""
        self.new_pods: list[Pod] = []
        self.pending: dict[str, Pod] = {}
        """Pods that were waiting already, and that the changes are about."""

    def drain(self, written: str) -> None:
        """`written` is a node's name or a label selector."""
        nodes = self.find_nodes(written)
        self.drained |= {node.name: node for node in nodes}
        self.changes.append(f"drain {listing(node.name for node in nodes)}")

    def find_nodes(self, written: str) -> list[Node]:
        index, name = self._snapshot.index(Node), re.sub(r"^(?:no|nodes?)/", "", written)
        if name in index:
            return [index[name]]
        selector = parse_selector(written)
        if not selector.empty and (nodes := [node for node in index.values() if selector.matches(node.labels)]):
            return nodes
        if re.search(r"[=!(]", written):
            raise NotFoundError(f'no node matches the selector "{written}"')
        raise NotFoundError(not_found(self._snapshot, "Node", name))

    def find_workload(self, written: str, namespaces: Sequence[str]) -> Ref:
        word, slash, name = written.partition("/")
        if not slash or not name:
            raise KubesnapError(f'cannot scale "{written}": expected KIND/NAME, such as deployment/web')
        kind = (known.kind if (known := find_kind(word)) else word).lower()
        every = {*self._snapshot.pods_by_workload, *(workload.ref for workload in self._snapshot.workloads)}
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

    def hpa_maxima(self, namespaces: Sequence[str]) -> dict[Ref, int]:
        maxima: dict[Ref, int] = {}
        for hpa in (hpa for hpa in self._snapshot.hpas if not namespaces or hpa.namespace in namespaces):
            target = targets(self._snapshot)[hpa.path]
            is_namesake = hpa.custom_group and self._snapshot.workload(hpa.target)
            if target.exists is False or is_namesake or not (target.template or self._live_pods(hpa.target)):
                self.caveats.append(f"{hpa.ref} is left out: neither its target nor a pod of it is in the snapshot.")
            else:
                maxima[hpa.target] = max(maxima.get(hpa.target, 0), hpa.max_replicas, len(self._live_pods(hpa.target)))
        if self._snapshot.coverage[Hpa.KIND].absent:
            raise KubesnapError(
                f"the snapshot has no HPAs, so their maxima are unknown. Add: {KINDS[Hpa.KIND].collect_command}"
            )
        if namespaces and not any(hpa.namespace in namespaces for hpa in self._snapshot.hpas):
            raise NotFoundError(f"there is no HPA in {listing(namespaces)}")
        return maxima

    def scale(self, ref: Ref, replicas: int) -> None:
        pods = self._live_pods(ref)
        if replicas < 0 or len(self.new_pods) + replicas - len(pods) > MOST_NEW_PODS:
            raise KubesnapError(
                f"cannot scale {ref} to {replicas}: expected 0 to the limit of {MOST_NEW_PODS:,} new pods"
            )
        if replicas != len(pods):
            self.changes.append(f"scale {ref} from {len(pods)} to {replicas}")
        keep_first = sorted(pods, key=_ordinal if ref.kind == "StatefulSet" else _worth_keeping)
        self.removed |= {pod.path for pod in keep_first[replicas:]}
        self.pending |= {pod.path: pod for pod in keep_first[:replicas] if self._needs_room(pod)}
        if replicas > len(pods) and any(gets_own_node(self._snapshot, pod) for pod in pods):
            self.caveats.append(f"New pods of {ref} are not placed: Fargate starts a node for each.")
        elif replicas > len(pods):
            template = self._template(ref, pods)
            prefix = f"{ref.name}-" if ref.kind == "StatefulSet" else f"{ref.name}-new-"
            taken = {pod.name for pod in pods}
            names = (prefix + str(n) for n in count(int(ref.kind != "StatefulSet")) if prefix + str(n) not in taken)
            self.new_pods += [structs.replace(template, name=name) for name in islice(names, replicas - len(pods))]

    def include_pending(self) -> None:
        waiting = (
            pod
            for pod in self._snapshot.pods_by_node.get("", ())
            if self._needs_room(pod) and not self._goes_with_its_node(pod)
        )
        self.pending |= {
            pod.path: pod for pod in waiting if not (pod.constraints.gates or pod.deleted or pod.path in self.removed)
        }

    def _needs_room(self, pod: Pod) -> bool:
        return pod.waits_for_node and not gets_own_node(self._snapshot, pod)

    def _goes_with_its_node(self, pod: Pod) -> bool:
        """A DaemonSet pod that still waits names its node in its affinity."""
        terms = pod.constraints.node_affinity.node_selector_terms if pod.constraints.node_affinity else ()
        return pod.tied_to_node and any(self.drained.keys() & r.values for term in terms for r in term.match_fields)

    def staying(self) -> dict[str, list[Pod]]:
        by_node = self._snapshot.pods_by_node
        return {
            node.name: [pod for pod in by_node.get(node.name, ()) if not self.removed or pod.path not in self.removed]
            for node in self._snapshot.nodes
            if node.name not in self.drained
        }

    def evicted(self) -> Iterator[Pod]:
        """The pods on drained nodes, but for those that go with their node or are replaced already."""
        for name in self.drained:
            for pod in self._snapshot.pods_by_node.get(name, ()):
                # A StatefulSet makes no new pod until the old one is gone.
                is_replaced = pod.deleted and not (pod.owner and pod.owner.kind == "StatefulSet")
                if not (pod.tied_to_node or is_replaced or pod.path in self.removed):
                    yield pod

    def copies(self, like: Node, number: int) -> list[tuple[Node, list[Pod]]]:
        """Healthy nodes like this one, each with its DaemonSet pods."""
        if not 0 <= number <= MOST_NEW_NODES:
            raise KubesnapError(f"cannot add {number} nodes: expected 0 to the limit of {MOST_NEW_NODES:,}")
        daemons = [p for p in self._snapshot.pods_by_node.get(like.name, ()) if p.owner and p.owner.kind == "DaemonSet"]
        taints = tuple(taint for taint in like.taints if not taint.key.startswith(CONDITION_PREFIX))
        ready = tuple(structs.replace(c, status="True") for c in like.conditions if c.type == "Ready")
        made = []
        for name in (f"{like.name}-new-{index}" for index in range(1, number + 1)):
            labels = {**like.labels, HOSTNAME: name}
            node = structs.replace(like, name=name, labels=labels, taints=taints, unschedulable=False, conditions=ready)
            made.append((node, [structs.replace(pod, name=f"{pod.name}-{name}", node_name=name) for pod in daemons]))
        return made

    def _live_pods(self, ref: Ref) -> list[Pod]:
        pods: Sequence[Pod] = self._snapshot.pods_by_workload.get(ref, ())
        workload = self._snapshot.workload(ref)
        if not pods and workload and workload.selector and not workload.selector.empty:
            pods = self._snapshot.select_pods(ref.namespace, workload.selector)
        return [pod for pod in pods if pod.live]

    def _template(self, ref: Ref, pods: Sequence[Pod]) -> Pod:
        workload, latest = self._snapshot.workload(ref), newest(pods or self._snapshot.pods_by_workload.get(ref, ()))
        template = (workload and workload.template) or latest
        if template is None:
            raise KubesnapError(f"cannot scale {ref}: the snapshot has neither its template nor a pod of it")
        if latest and latest.demand.requested != template.demand.requested:
            self.caveats.append(
                f"New pods of {ref} follow its template, but {latest.name} requests something else: "
                "admission may add sidecars or defaults."
            )
        # Each replica of a StatefulSet gets claims of its own, which do not exist yet.
        shared = tuple(claim for claim in template.constraints.claims if not claim.name.endswith(f"-{template.name}"))
        if shared != template.constraints.claims or (workload and workload.claim_templates):
            self.caveats.append(f"New pods of {ref} need new volumes, which are taken to be available anywhere.")
            template = structs.replace(template, constraints=structs.replace(template.constraints, claims=shared))
        return replacement(template.moved_to(ref.namespace))


def replacement(pod: Pod) -> Pod:
    """The pod as its controller would make it again: on no node, and with fresh ephemeral volumes."""
    constraints = pod.constraints
    if any(claim.ephemeral for claim in constraints.claims):
        constraints = structs.replace(
            constraints, claims=tuple(claim for claim in constraints.claims if not claim.ephemeral)
        )
    return structs.replace(pod, node_name="", phase="Pending", deleted=None, constraints=constraints)


def _ordinal(pod: Pod) -> tuple[float, ...]:
    suffix = pod.name.rpartition("-")[2]
    return (int(suffix) if suffix.isascii() and suffix.isdigit() else 0,)


def _worth_keeping(pod: Pod) -> tuple[float, ...]:
    return not pod.node_name, not pod.ready, pod.created.timestamp() if pod.created else 0
