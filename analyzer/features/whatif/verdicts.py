"""Judge each workload: admission, what it refers to, its steady state, its rollout and its HPA's maximum."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from analyzer.checks.doubts import Doubts
from analyzer.features.whatif.costs import cost_of
from analyzer.features.whatif.doubts import (
    manifest_doubts,
    placement_doubts,
    pod_admission_doubts,
    room_gaps,
    shortage_gaps,
)
from analyzer.features.whatif.results import Check, UnplacedPod, Verdict, WorkloadOutcome
from analyzer.health.creation import create_failure
from analyzer.kubernetes.admission.policies import Policies
from analyzer.kubernetes.rollouts.change import Batch, Change
from analyzer.kubernetes.rollouts.rollout import ROLLING_KINDS, Rollout
from analyzer.kubernetes.scheduling.placement import Placement
from analyzer.masking.text import quoted
from analyzer.model.base import Ref
from analyzer.model.doubt import Doubt
from analyzer.model.kinds import KINDS
from analyzer.model.manifest import Manifest
from analyzer.model.pod import Pod
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import counted, listing

_UNSEEN_PODS = "its pods were not collected, so the room that they hold during a rollout is unknown"
# Words of a recorded refusal, and the kind without which we cannot tell whether it still holds.
_EVALUATED_WITH = {
    "quota": "ResourceQuota",
    " per Container": "LimitRange",
    " per Pod": "LimitRange",
    "serviceaccount": "ServiceAccount",
    "PriorityClass": "PriorityClass",
    "RuntimeClass": "RuntimeClass",
}


class _Counts(NamedTuple):
    wanted: int
    admitted: int
    placed: int
    refusal: str | None
    waiting: Sequence[UnplacedPod] = ()


class Judge:
    def __init__(
        self,
        policies: Policies,
        unplaced: Sequence[UnplacedPod],
        rollouts: Mapping[Ref, Rollout],
        doubts: Doubts,
        excused_at_maximum: Collection[Ref],
    ) -> None:
        self._excused_at_maximum = excused_at_maximum
        self._policies, self._snapshot = policies, policies.snapshot
        self._unplaced = {(pod.namespace, pod.workload, pod.name): pod for pod in unplaced}
        self._rollouts = rollouts
        self._doubts = doubts
        # For each workload, the first doubt that stands.
        self.may_lack_room: dict[Ref, str] = {}
        self.may_have_room: dict[Ref, str] = {}
        self.may_be_refused: dict[Ref, str] = {}

    def note_doubts(self, placement: Placement, manifests: Sequence[Manifest]) -> None:
        snapshot = self._snapshot
        for ref, doubt in placement_doubts(snapshot, placement):
            self._note(self.may_lack_room, ref, [doubt])
        gaps = room_gaps(snapshot)
        for ref in dict.fromkeys(snapshot.workload_of(pod) for pod, _ in placement.placed) if gaps else ():
            self._note(self.may_lack_room, ref, gaps)
        for ref, pod in {snapshot.workload_of(pod): pod for pod in placement.unplaced}.items():
            self._note(self.may_have_room, ref, shortage_gaps(snapshot, pod))
        for manifest in manifests:
            self._note(self.may_be_refused, manifest.object.ref, manifest_doubts(self._policies, manifest))

    def _note(self, reasons: dict[Ref, str], ref: Ref, doubts: Iterable[Doubt]) -> None:
        for doubt in doubts:
            if self._doubts.add(doubt, ref):
                reasons.setdefault(ref, doubt.message)

    def _unless_accepted(self, check: Check, change: Change, doubt: Doubt) -> Verdict:
        return Verdict(
            check=check, passed=None if self._doubts.add(doubt, change.ref) else True, message=f"{doubt.message}."
        )

    def outcome(self, change: Change) -> WorkloadOutcome:
        base = self._counts(change, change.wanted, [change.base])
        final = self._counts(change, change.maximum, [change.base, change.extra]) if change.maximum else base
        verdicts = [self._hedged(change, verdict) for verdict in self._verdicts(change, base, final)]
        rollout = None if change.may_keep_pods else self._rollouts.get(change.ref)
        new_pods = change.base.admitted + change.extra.admitted
        sample = next(iter(new_pods or change.kept), None) if final.admitted else None
        if rollout and not rollout.completes:
            final = _Counts(change.wanted, rollout.admitted, rollout.placed, rollout.refusal)
            sample = change.base.planned[0].pod if rollout.admitted else None
        source = change.manifest.object if change.manifest else self._snapshot.find(change.ref)
        planned = [new.pod for new in change.base.planned + change.extra.planned]
        return WorkloadOutcome(
            kind=change.ref.kind,
            namespace=change.ref.namespace,
            name=change.ref.name,
            file=source.file if source else None,
            line=source.line if source else None,
            applied=change.manifest is not None,
            change=change.action,
            differences=change.differences,
            wanted=final.wanted,
            admitted=final.admitted,
            placed=final.placed,
            requests={CPU: 0, MEMORY: 0, **sample.demand.requested} if sample else None,
            refusal=change.refusal or final.refusal,
            rollout=None if rollout is None else "completes" if rollout.completes else "stalls",
            missing=change.missing,
            verdicts=verdicts,
            notes=[*change.notes, *_remarks(change, base)],
            before=cost_of(change.live_pods),
            after=cost_of(change.kept + planned),
        )

    def _counts(self, change: Change, wanted: int, batches: Sequence[Batch]) -> _Counts:
        kept, new = change.kept[:wanted], [pod for batch in batches for pod in batch.admitted]
        refusal = next((batch.refusal for batch in batches if batch.refusal), None)
        if change.is_left_alone:
            running = sum(bool(pod.node_name) and not self._waits(pod) for pod in change.kept)
            return _Counts(wanted, len(change.kept) + change.unseen, running + change.unseen, None)
        if change.is_ordered:
            # It creates no pod while the one before waits.
            existing = {pod.name for pod in change.live_pods}
            pods = [*kept, *new]
            first_waiting = next((index for index, pod in enumerate(pods) if self._waits(pod)), None)
            if first_waiting is not None:
                made = pods[: first_waiting + 1] + [pod for pod in pods[first_waiting + 1 :] if pod.name in existing]
                kept, new, refusal = made, [], None
        waiting = [found for pod in kept + new if (found := self._waits(pod))]
        return _Counts(wanted, len(kept + new), len(kept + new) - len(waiting), refusal, waiting)

    def _waits(self, pod: Pod) -> UnplacedPod | None:
        return self._unplaced.get((pod.namespace, self._snapshot.workload_of(pod).argument, pod.name))

    def _verdicts(self, change: Change, base: _Counts, final: _Counts) -> Iterator[Verdict]:
        if change.refusal:
            yield Verdict(check=Check.ADMISSION, passed=False, message=f"The manifest is refused: {change.refusal}")
        if change.missing and not change.was_missing_before:
            message = f"It needs {listing(change.missing, 10)}, which neither the cluster nor the manifests have."
            yield Verdict(check=Check.REFERENCES, passed=False, message=message)
        if change.is_left_alone:
            return
        if change.manifest or not change.maximum:
            yield self._admission(change, base, Check.ADMISSION)
            if base.admitted or not base.wanted:
                yield self._placement(change, base, Check.STEADY_STATE)
        if change.replaces_pods and change.ref.kind in ROLLING_KINDS:
            yield self._rollout(change)
        if change.maximum:
            yield self._at_maximum(change, final)

    def _admission(self, change: Change, counts: _Counts, check: Check) -> Verdict:
        if counts.refusal:
            who = "The quota" if "quota: " in counts.refusal else "The API server"
            message = f"{who} admits {counts.admitted:,} of {counted(counts.wanted, 'pod')}: {counts.refusal}"
            lacks_account = "error looking up service account" in counts.refusal
            fix = (
                "add its ServiceAccount (for a hook, in an earlier hook), or correct the name" if lacks_account else ""
            )
            return Verdict(check=check, passed=False, message=message, fix=fix)
        if change.next_refusal:
            return Verdict(check=check, passed=False, message=f"Its next pod would be refused: {change.next_refusal}")
        self._note(self.may_be_refused, change.ref, self._admission_doubts(change))
        if doubt := self.may_be_refused.get(change.ref):
            return Verdict(check=check, passed=None, message=f"{doubt}.")
        return Verdict(check=check, passed=True, message="No pod is refused.")

    def _admission_doubts(self, change: Change) -> Iterator[Doubt]:
        if change.blueprint is None or not (change.base.admitted or change.extra.admitted):
            return
        yield from pod_admission_doubts(self._policies, change)
        live = self._snapshot.workload(change.ref)
        if recorded := create_failure(self._snapshot, live) if live else None:
            kinds = [kind for words, kind in _EVALUATED_WITH.items() if words in recorded.text]
            if not any(self._policies.every(kind, place) for kind in kinds for place in ("", change.ref.namespace)):
                text = f"the cluster recorded a refusal that is not evaluated: {quoted(recorded.text)}"
                yield Doubt(
                    "recorded-refusal", text, "Add the policy that it names to the snapshot, or lift the refusal"
                )

    def _placement(self, change: Change, counts: _Counts, check: Check) -> Verdict:
        if counts.waiting:
            message = f"{counts.placed:,} of {counted(counts.wanted, 'pod')} get a node: {counts.waiting[0].message}"
            if doubt := self.may_have_room.get(change.ref):
                return Verdict(check=check, passed=None, message=f"{doubt}. In the snapshot, {message}")
            return Verdict(check=check, passed=False, message=message + _by_eviction(counts.waiting))
        if doubt := self.may_lack_room.get(change.ref):
            return Verdict(check=check, passed=None, message=f"{doubt}.")
        admitted = " that is admitted" if counts.refusal else ""
        return Verdict(check=check, passed=True, message=f"Every pod{admitted} gets a node.")

    def _at_maximum(self, change: Change, counts: _Counts) -> Verdict:
        parts = [self._admission(change, counts, Check.HPA_MAX), self._placement(change, counts, Check.HPA_MAX)]
        failed = [each for each in parts if each.passed is False] or [each for each in parts if each.passed is None]
        if not failed:
            return Verdict(check=Check.HPA_MAX, passed=True, message=f"All {counts.wanted:,} replicas would run.")
        message = ". ".join(each.message.removesuffix(".") for each in failed) + "."
        if change.ref in self._excused_at_maximum:
            change.notes.append(f"It cannot reach its HPA's maximum, with or without this change. {message}")
            return Verdict(check=Check.HPA_MAX, passed=True, message=f"No worse than now. {message}")
        return Verdict(check=Check.HPA_MAX, passed=failed[0].passed, message=message)

    def _rollout(self, change: Change) -> Verdict:
        rollout = self._rollouts.get(change.ref)
        if rollout is None:
            settle = f"Add to the snapshot: {KINDS[Pod.KIND].collect_command}"
            return self._unless_accepted(Check.ROLLOUT, change, Doubt("pods-partial", _UNSEEN_PODS, settle))
        pace = f"up to {counted(rollout.pace.surge, 'extra pod')} and {rollout.pace.unavailable:,} unavailable"
        unready = [pod.name for pod in change.live_pods if change.is_ordered and pod.node_name and not pod.ready]
        if rollout.completes and unready and change.base.planned:
            message = f"it replaces no pod while {unready[0]} is not ready, so that one may have to be deleted by hand"
            doubt = Doubt("unready-replica", message, f"Make {unready[0]} ready, or delete it after the apply")
            return self._unless_accepted(Check.ROLLOUT, change, doubt)
        if rollout.completes and change.ref in self.may_lack_room:
            return Verdict(check=Check.ROLLOUT, passed=None, message=f"{self.may_lack_room[change.ref]}.")
        if rollout.completes:
            return Verdict(check=Check.ROLLOUT, passed=True, message=f"It completes, with {pace}.")
        reason = (rollout.refusal or rollout.unschedulable or "").removesuffix(".")
        remedy = f"It would complete with {rollout.remedy}." if rollout.remedy else "No rollout setting would help."
        state = f"{counted(rollout.placed, 'new pod')} running and {rollout.old_left:,} old left"
        message = f"With {pace}, it stalls at {state}: {reason}. {remedy}"
        if not rollout.refusal and change.blueprint:
            self._note(self.may_have_room, change.ref, shortage_gaps(self._snapshot, change.blueprint.pod))
            if gap := self.may_have_room.get(change.ref):
                return Verdict(check=Check.ROLLOUT, passed=None, message=f"{gap}. In the snapshot: {message}")
        fix = f"set {rollout.remedy}" if rollout.remedy else ""
        return Verdict(check=Check.ROLLOUT, passed=False, message=message, fix=fix)

    def _hedged(self, change: Change, verdict: Verdict) -> Verdict:
        """A no that rests on a change of template is no more certain than that change."""
        if verdict.check is Check.ROLLOUT:
            is_uncertain = change.may_keep_pods
        else:
            is_uncertain = change.may_be_left_alone and verdict.check in (Check.ADMISSION, Check.STEADY_STATE)
        if verdict.passed is False and is_uncertain:
            text = f"only if its template changes: {verdict.message.removesuffix('.')}"
            return self._unless_accepted(verdict.check, change, Doubt("redacted", text, "Give the original snapshot"))
        return verdict


def _by_eviction(waiting: Sequence[UnplacedPod]) -> str:
    evicting = [pod.preemption for pod in waiting if pod.preemption and pod.preemption.possible]
    if not evicting:
        return ""
    victims = listing(victim for each in evicting for victim in each.victims)
    return f" {len(evicting):,} more would fit only by evicting {victims}."


def _remarks(change: Change, counts: _Counts) -> Iterator[str]:
    if change.was_missing_before:
        yield f"It already lacks {listing(change.missing, 10)}."
    running = sum(bool(pod.node_name) for pod in change.kept) + change.unseen
    if change.is_left_alone and not change.refusal and running < counts.wanted:
        yield f"Only {running:,} of its {counted(counts.wanted, 'pod')} have a node now."
    if change.unchecked_maximum and not change.maximum and not change.is_left_alone:
        yield f"Its HPA may take it to {change.unchecked_maximum:,} replicas; --hpa-max checks that too."
