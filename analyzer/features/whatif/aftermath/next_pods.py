"""Workloads outside the manifests, whose next pod a new rule would refuse."""

from collections.abc import Iterator, Sequence

from analyzer.checks.doubts import Doubts
from analyzer.features.whatif.results import Breakage
from analyzer.features.whatif.workloads import live_pods, namespaces_with_new_policies
from analyzer.kubernetes.admission.policies import Policies
from analyzer.kubernetes.admission.quota import Quotas
from analyzer.kubernetes.rollouts.blueprint import live_blueprint
from analyzer.kubernetes.rollouts.change import Change
from analyzer.model.manifest import Manifest
from analyzer.model.snapshot import Snapshot
from analyzer.relations.owners import serving_workloads


def refused_next_pods(
    snapshot: Snapshot, manifests: Sequence[Manifest], changes: Sequence[Change], doubts: Doubts
) -> Iterator[Breakage]:
    """Their running pods stay, so this shows only at the next restart of a node, or the next release."""
    before, after = Policies(snapshot), Policies(snapshot, manifests)
    namespaces, judged = namespaces_with_new_policies(after), {change.ref for change in changes}
    old_quotas, new_quotas = Quotas(before), Quotas(after)
    cron_jobs = (each for each in snapshot.workloads if each.kind == "CronJob")
    for workload in (*serving_workloads(snapshot), *cron_jobs) if namespaces else ():
        makes_pods = workload.template and (workload.wanted or workload.kind == "CronJob")
        if not makes_pods or workload.ref in judged or namespaces.isdisjoint(("", workload.namespace)):
            continue
        pods = live_pods(snapshot, workload.ref)
        old, new = (live_blueprint(policies, workload.ref, pods) for policies in (before, after))
        if old.refusal or old_quotas.left_unspecified(old.charge):
            continue
        if refusal := new.refusal or new_quotas.left_unspecified(new.charge):
            message = f"its next pod would be refused: {refusal}"
            advice = "Change the workload first, or loosen the new rule."
            yield Breakage.afterwards("workload-without-pods", workload, message, advice)
            continue
        for doubt in new.doubts:
            if all(doubt.id != each.id for each in old.doubts):
                doubts.add(doubt, workload.ref)
