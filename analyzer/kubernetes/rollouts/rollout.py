"""Replace old pods by new ones step by step, as their controller would, and see whether that comes to an end."""

import math
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import structs

from analyzer.kubernetes.admission.charges import Charge
from analyzer.kubernetes.admission.quota import Quotas
from analyzer.kubernetes.autoscaling.target import newest
from analyzer.kubernetes.rollouts.blueprint import replacement
from analyzer.kubernetes.rollouts.change import Change, NewPod
from analyzer.kubernetes.rollouts.controllers import home_of, worth_keeping
from analyzer.kubernetes.scheduling.cluster import Cluster
from analyzer.kubernetes.scheduling.placement import Emptiest
from analyzer.kubernetes.scheduling.verdict import feasible_nodes, judge
from analyzer.model.base import Ref, Value
from analyzer.model.fields import Fields
from analyzer.model.pod import Pod

_WITH_REPLICA_SETS = ("Deployment", "Rollout")
ROLLING_KINDS = (*_WITH_REPLICA_SETS, "StatefulSet", "DaemonSet")


class Pace(NamedTuple):
    surge: int
    unavailable: int


class Rollout(Value, frozen=True, kw_only=True):
    """Where it ends. The counts are of new pods."""

    pace: Pace
    completes: bool
    admitted: int
    placed: int
    old_left: int
    refusal: str | None
    unschedulable: str | None
    """The scheduler's words for the new pod that waits."""
    remedy: str | None = None


class _OldPod(NamedTuple):
    pod: Pod
    charge: Charge | None
    """None for one that its ReplicaSet wants, and could not create."""


def roll_out(changes: Sequence[Change], cluster: Cluster, quotas: Quotas) -> dict[Ref, Rollout]:
    """One after another. One that stalls is tried again once others, which may free room, have completed."""
    stage, rollouts = _Stage(cluster, quotas), {}
    waiting = list(changes)
    while waiting:
        for change in waiting:
            rollouts[change.ref] = stage.run(change, pace_of(change))
        stalled = [change for change in waiting if not rollouts[change.ref].completes]
        if len(stalled) == len(waiting):
            break
        waiting = stalled
    for change in waiting:
        trials = (text for pace, text in _other_paces(change) if stage.run(change, pace, is_trial=True).completes)
        remedy = rollouts[change.ref].remedy or next(trials, None)
        rollouts[change.ref] = structs.replace(rollouts[change.ref], remedy=remedy)
    return rollouts


def pace_of(change: Change) -> Pace:
    replicas = change.wanted
    if change.ref.kind not in _WITH_REPLICA_SETS:
        surges = _count(change.spec["updateStrategy"]["rollingUpdate"]["maxSurge"], replicas) > 0
        return Pace(1, 0) if surges else Pace(0, 1)
    if str(change.spec["strategy"]["type"]) == "Recreate":
        return Pace(0, replicas)
    settings, quarter = change.spec["strategy"]["rollingUpdate"], Fields("25%")
    surge = math.ceil(_count(settings["maxSurge"] or quarter, replicas))
    unavailable = math.floor(_count(settings["maxUnavailable"] or quarter, replicas))
    return Pace(surge, unavailable) if surge or unavailable else Pace(0, 1)


def _count(setting: Fields, replicas: int) -> float:
    share = re.fullmatch(r"([0-9]{1,9})%", str(setting))
    return int(share[1]) * replicas / 100 if share else max(0, setting.integer)


def _other_paces(change: Change) -> Iterator[tuple[Pace, str]]:
    """The least disruptive first."""
    surge, unavailable = pace_of(change)
    if change.spec["strategy"]["keepsOldPods"]:
        return
    if change.ref.kind not in _WITH_REPLICA_SETS:
        if surge:
            yield Pace(0, 1), "maxSurge: 0 and maxUnavailable: 1"
        return
    unavailable += 1
    while unavailable < change.wanted:
        yield Pace(surge, unavailable), f"maxUnavailable: {unavailable}"
        unavailable += max(1, unavailable // 4)  # larger steps for a large Deployment, since each is a whole trial
    if pace_of(change).unavailable < change.wanted and change.ref.kind == "Deployment":
        yield Pace(0, change.wanted), "strategy: Recreate, which stops all of its pods first"


class _Stage:
    """The cluster and its quotas while pods come and go. A rollout that stalls is taken back."""

    def __init__(self, cluster: Cluster, quotas: Quotas) -> None:
        self._cluster = cluster
        self._quotas = quotas
        self._nodes = Emptiest(cluster)
        self._undo: list[Callable[[], object]] = []

    def run(self, change: Change, pace: Pace, is_trial: bool = False) -> Rollout:
        self._undo = []
        rollout = (
            self._overlapping(change, pace) if change.ref.kind in _WITH_REPLICA_SETS else self._one_by_one(change, pace)
        )
        if is_trial or not rollout.completes:
            for step in reversed(self._undo):
                step()
        return rollout

    def _overlapping(self, change: Change, pace: Pace) -> Rollout:
        wanted, old = change.wanted, self._resized(change)
        unmade, waiting = deque(change.base.planned), deque[Pod]()
        placed, refusal, before = 0, None, None
        while before != (len(unmade), placed, len(old)):
            before, refusal = (len(unmade), placed, len(old)), None
            while unmade and len(old) + len(waiting) + placed < wanted + pace.surge and not refusal:
                refusal = self._admit(change, unmade[0])
                if not refusal:
                    waiting.append(unmade.popleft().pod)
            while waiting and self._place(waiting[0]):
                waiting.popleft()
                placed += 1
            is_all_or_none = change.spec["strategy"]["keepsOldPods"] and placed < wanted
            while old and len(old) + placed > wanted - pace.unavailable and not is_all_or_none:
                self._remove(old.pop())
        return Rollout(
            pace=pace,
            completes=placed == wanted and not old,
            admitted=placed + len(waiting),
            placed=placed,
            old_left=len(old),
            refusal=refusal,
            unschedulable=judge(waiting[0], self._cluster).message if waiting else None,
        )

    def _resized(self, change: Change) -> list[_OldPod]:
        """The old pods once they are scaled to the new count. The last is the first to go."""
        neighbours = Counter(pod.node_name for pod in change.removed)
        pods = sorted(change.removed, key=lambda pod: (*worth_keeping(pod)[:2], neighbours[pod.node_name]))
        old = [_OldPod(pod, self._quotas.charge_of(pod)) for pod in pods]
        while len(old) > change.wanted:
            self._remove(old.pop())
        latest = newest(pods)
        while latest and len(old) < change.wanted:
            pod = structs.replace(replacement(latest), name=f"{latest.name}-{len(old)}")
            charge = self._quotas.charge_of(latest)
            admitted, _ = self._quotas.take(charge)
            if admitted:
                self._undo.append(partial(self._quotas.add, charge, -1))
                self._place(pod)
            old.append(_OldPod(pod, charge if admitted else None))
        return sorted(old, key=lambda each: self._cluster.node_of(each.pod) is None)

    def _one_by_one(self, change: Change, pace: Pace) -> Rollout:
        """Each new pod has one predecessor: of its name in a StatefulSet, on its node in a DaemonSet."""
        place_of = home_of if change.ref.kind == "DaemonSet" else lambda pod: pod.name
        old = {place_of(pod): _OldPod(pod, self._quotas.charge_of(pod)) for pod in change.removed}
        for gone in old.keys() - {place_of(new.pod) for new in change.base.planned}:
            self._remove(old.pop(gone))
        pending = [each.pod for each in old.values() if change.is_ordered and each.pod.waits_for_node]
        stuck = next((pod for pod in pending if not feasible_nodes(pod, self._cluster)), None)
        why_stuck = judge(stuck, self._cluster).message if stuck else None
        added = [new for new in change.base.planned if place_of(new.pod) not in old]
        replaced = [new for new in change.base.planned if place_of(new.pod) in old]
        placed, refusal, unschedulable = 0, None, None
        for new in added + replaced[::-1]:
            if not pace.surge and place_of(new.pod) in old:
                self._remove(old.pop(place_of(new.pod)))
            if refusal := self._admit(change, new):
                break
            if not self._place(new.pod):
                unschedulable = judge(new.pod, self._cluster).message
                break
            placed += 1
            if place_of(new.pod) in old:
                self._remove(old.pop(place_of(new.pod)))
        completes = placed == len(change.base.planned)
        if stuck and completes:
            return Rollout(
                pace=pace,
                completes=False,
                admitted=0,
                placed=0,
                old_left=len(replaced),
                refusal=None,
                unschedulable=f"it replaces no pod while {stuck.name} is pending: {why_stuck}",
                remedy=f"{stuck.name} deleted by hand after the apply",
            )
        return Rollout(
            pace=pace,
            completes=completes,
            admitted=placed + bool(unschedulable),
            placed=placed,
            old_left=len(old),
            refusal=refusal,
            unschedulable=unschedulable,
        )

    def _admit(self, change: Change, new: NewPod) -> str | None:
        refusal = change.admit_pod(new, self._quotas)
        if not refusal:
            self._undo += [partial(self._quotas.add, charge, -1) for charge in change.charges_of(new)]
        return refusal

    def _place(self, pod: Pod) -> bool:
        feasible = feasible_nodes(pod, self._cluster)
        if feasible:
            self._nodes.assign(pod, feasible)
            self._undo.append(partial(self._nodes.remove, pod))
        return bool(feasible)

    def _remove(self, old: _OldPod) -> None:
        if self._cluster.node_of(old.pod):
            self._undo.append(partial(self._nodes.add, old.pod, self._nodes.remove(old.pod)))
        if old.charge:
            self._quotas.add(old.charge, -1)
            self._undo.append(partial(self._quotas.add, old.charge, 1))
