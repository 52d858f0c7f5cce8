"""Apply a plan, place its pods, and compare before and after."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypedDict

from analyzer.analysis.budgets import guards
from analyzer.analysis.caveats import total_caveats
from analyzer.analysis.groups import cluster_resources
from analyzer.analysis.ledger import Tally, charges_of
from analyzer.analysis.obstacles import NearestMiss, nearest_miss
from analyzer.analysis.result import summarize
from analyzer.analysis.serverless import gets_own_node, serverless_caveats
from analyzer.analysis.whatif import results
from analyzer.analysis.whatif.doubts import undecided
from analyzer.analysis.whatif.plan import MOST_NEW_NODES, Origin, Plan, replacement
from analyzer.model.errors import KubesnapError
from analyzer.model.kinds import KINDS
from analyzer.model.node import Node
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted
from analyzer.model.workload import DisruptionBudget
from analyzer.scheduling.cluster import Cluster
from analyzer.scheduling.placement import Placement, pack, place
from analyzer.scheduling.verdict import judge, shape

Additions = Mapping[str, int]
_MOST_TRIES = 8
_SMALL_ENOUGH_TO_REFINE = 2_000


def whatif(
    snapshot: Snapshot,
    *,
    drain: Sequence[str] = (),
    scale: Mapping[str, int] | None = None,
    hpa_max: bool = False,
    add_nodes: Mapping[str, int] | None = None,
    namespaces: Sequence[str] = (),
) -> results.WhatIf:
    """Place the pods that the changes displace or add.

    `drain` takes node names and label selectors, `scale` maps `KIND/NAME` to replicas, and `add_nodes` maps
    a node to its number of copies. Pods that are pending already are placed too when nodes are added.
    """
    if not (drain or scale or hpa_max or add_nodes):
        raise KubesnapError("nothing to change: give --drain, --scale, --hpa-max or --add-node")
    for kind in (kind for kind in ("Node", "Pod") if snapshot.coverage[kind].absent):
        about = KINDS[kind]
        raise KubesnapError(f"the snapshot has no {about.key}, so what fits is unknown. Add: {about.collect_command}")
    plan = Plan(snapshot)
    for written in [drain] if isinstance(drain, str) else drain:
        plan.drain(written)
    sizes = plan.hpa_maxima(namespaces) if hpa_max else {}
    sizes |= {plan.find_workload(written, namespaces): replicas for written, replicas in (scale or {}).items()}
    for ref, replicas in sizes.items():
        plan.scale(ref, replicas)
    additions = {plan.find_nodes(written)[0].name: number for written, number in (add_nodes or {}).items()}
    if additions:
        plan.changes += [f"add {counted(number, 'node')} like {like}" for like, number in additions.items()]
        plan.include_pending()
    return _Simulation(snapshot, plan).result(additions)


class _Simulation:
    def __init__(self, snapshot: Snapshot, plan: Plan) -> None:
        self._snapshot = snapshot
        self._plan = plan
        self._staying = plan.staying()
        self._evicted = list(plan.evicted())
        self._homes = {pod.path: pod.node_name for pod in self._evicted}
        displaced = [replacement(pod) for pod in self._evicted if pod.owner and not gets_own_node(snapshot, pod)]
        self._batches = (displaced, list(plan.pending.values()), plan.new_pods)
        origins = zip((Origin.DISPLACED, Origin.PENDING, Origin.NEW), self._batches, strict=True)
        self._origins = {id(pod): origin for origin, batch in origins for pod in batch}

    def result(self, additions: Additions) -> results.WhatIf:
        snapshot, placement = self._snapshot, self._place(additions)
        before = {node.name: self._tally(node, snapshot.pods_by_node.get(node.name, ())) for node in snapshot.nodes}
        after = {info.node.name: self._tally(info.node, info.pods) for info in placement.cluster.nodes}
        names = cluster_resources(snapshot)
        changed = [name for name in sorted(before.keys() | after.keys()) if _differ(before.get(name), after.get(name))]
        doubted = undecided(snapshot, placement)
        return results.WhatIf(
            snapshot=summarize(snapshot),
            problems=list(snapshot.problems),
            caveats=total_caveats(snapshot) + list(dict.fromkeys(self._caveats(placement))),
            changes=self._plan.changes,
            fits=None if doubted and not placement.unplaced else not placement.unplaced,
            undecided=doubted,
            lower_bound=snapshot.coverage["Pod"].partial,
            placed=[
                results.PlacedPod(**self._named(pod), origin=self._origins[id(pod)], node=info.node.name)
                for pod, info in placement.placed
            ],
            unplaced=list(self._unplaced(placement)),
            lost=[results.MovedPod(**self._named(pod)) for pod in self._evicted if not pod.owner],
            budgets=list(self._budgets({pod.path for pod in placement.unplaced})),
            nodes_needed=[self._nodes_needed(additions, like, placement) for like in additions if placement.unplaced],
            before=self._load(before.values(), names),
            after=self._load(after.values(), names),
            nodes=[
                results.NodeChange(
                    name=name,
                    before=self._load([before[name]], names) if name in before else None,
                    after=self._load([after[name]], names) if name in after else None,
                )
                for name in changed
            ],
        )

    def _cluster(self, additions: Additions, extra: Iterable[tuple[Pod, str]] = ()) -> Cluster:
        index = self._snapshot.index(Node)
        copies = [copy for like, number in additions.items() for copy in self._plan.copies(index[like], number)]
        nodes = [index[name] for name in self._staying] + [node for node, _ in copies]
        cluster = Cluster(self._snapshot, nodes, self._staying | {node.name: pods for node, pods in copies})
        for pod, name in extra:
            cluster.add(pod, cluster.by_name[name])
        return cluster

    def _place(self, additions: Additions) -> Placement:
        return place(self._batches, lambda: self._cluster(additions))

    def _nodes_needed(self, additions: Additions, like: str, placement: Placement) -> results.NodesNeeded:
        """Estimate by packing what is left onto spare copies, then check by running with that many."""
        total, latest = additions[like], placement
        for _ in range(_MOST_TRIES):
            spare = min(len(latest.unplaced), MOST_NEW_NODES - total)
            settled = [(pod, info.node.name) for pod, info in latest.placed]
            packed = pack([latest.unplaced], self._cluster({**additions, like: total + spare}, settled))
            used = len({info.node.name for _, info in packed.placed} - latest.cluster.by_name.keys())
            if not used:
                break
            total += used
            latest = self._place({**additions, like: total})
        # With the new nodes there from the start the pods may pack better, so fewer may do.
        while total > additions[like] + 1 and len(self._origins) <= _SMALL_ENOUGH_TO_REFINE:
            if len(self._place({**additions, like: total - 1}).unplaced) > len(latest.unplaced):
                break
            total -= 1
        return results.NodesNeeded(
            like=like, more=total - additions[like], total=total, still_unplaced=len(latest.unplaced)
        )

    def _named(self, pod: Pod) -> "_Names":
        owner = self._snapshot.workload_of(pod)
        home = self._homes.get(pod.path) if self._origins.get(id(pod)) is not Origin.NEW else None
        return _Names(namespace=pod.namespace, name=pod.name, workload=owner.argument, from_node=home)

    def _unplaced(self, placement: Placement) -> Iterator[results.UnplacedPod]:
        causes: dict[Hashable, tuple[str, NearestMiss | None]] = {}
        replicas = Counter(map(shape, placement.unplaced))
        for pod in sorted(placement.unplaced, key=lambda pod: pod.path):
            key = shape(pod)
            if key not in causes:
                verdict = judge(pod, placement.cluster)
                causes[key] = verdict.message, nearest_miss(pod, replicas[key], verdict, placement.cluster)
            message, miss = causes[key]
            yield results.UnplacedPod(
                **self._named(pod), origin=self._origins[id(pod)], message=message, nearest_miss=miss
            )

    def _budgets(self, unplaced: set[str]) -> Iterator[results.BudgetConflict]:
        for guard in guards(self._snapshot) if self._homes else ():
            leaving = [pod for path, pod in guard.counted.items() if path in self._homes]
            overlaps = any(path in self._homes for path in guard.shared)
            if overlaps or (guard.allowed is not None and len(leaving) > max(0, guard.allowed)):
                allowed = guard.allowed or 0
                gone = sum(pod.path in unplaced or not pod.owner for pod in leaving)
                yield results.BudgetConflict(
                    namespace=guard.budget.namespace,
                    name=guard.budget.name,
                    disruptions_allowed=allowed,
                    evictions=len(leaving),
                    overlaps=overlaps,
                    blocks=overlaps or guard.exhausted or gone > allowed,
                )

    def _caveats(self, placement: Placement) -> Iterator[str]:
        yield from self._plan.caveats
        yield from serverless_caveats(self._snapshot)
        if own := sum(bool(pod.owner) and gets_own_node(self._snapshot, pod) for pod in self._evicted):
            yield f"Not placed, since Fargate starts a node for each: {counted(own, 'evicted pod')}."
        pods = {id(pod.constraints): pod for batch in self._batches for pod in batch}.values()
        doubted = (
            pod for pod in pods if pod.constraints.claims or pod.constraints.device_claims or not pod.demand.plain
        )
        doubts = {text: pod for pod in doubted for text in judge(pod, placement.cluster).doubts}
        for text, pod in list(doubts.items())[:5]:
            yield f"For {pod.ref}, {text}."
        if len(doubts) > 5:
            yield f"The same goes for {counted(len(doubts) - 5, 'more claim')}."
        if others := sorted({pod.constraints.scheduler for pod in pods} - {"default-scheduler"}):
            yield f"Pods of another scheduler ({', '.join(others)}) are placed with the default one's filters."
        if self._plan.drained and any(pod.constraints.spread for pod in pods):
            yield "Drained nodes are taken out. One that stays, cordoned, still counts for topology spread."
        if self._plan.drained and self._snapshot.coverage[DisruptionBudget.KIND].absent:
            yield "No PodDisruptionBudgets are in the snapshot, so whether one blocks the drain is unknown."
        if left := len(self._snapshot.pods_by_node.get("", ())) - len(self._plan.pending):
            yield f"Left out: {counted(left, 'pod')} already waiting for a node."
        if placement.unplaced and any(
            p.constraints.priority > placement.cluster.lowest_priority for p in placement.unplaced
        ):
            yield "Some pods that do not fit could preempt others, which is not evaluated."

    def _tally(self, node: Node, pods: Iterable[Pod]) -> Tally:
        return Tally(self._snapshot, charges_of(pods, {})).on(node)

    def _load(self, tallies: Iterable[Tally], names: Sequence[str]) -> results.Load:
        parts = list(tallies)
        total = parts[0] if len(parts) == 1 else Tally.of_all(self._snapshot, parts)
        return results.Load(nodes=len(parts), pods=total.pods, resources={name: total.figures(name) for name in names})


class _Names(TypedDict):
    namespace: str
    name: str
    workload: str
    from_node: str | None


def _differ(before: Tally | None, after: Tally | None) -> bool:
    return before is None or after is None or before.requests != after.requests
