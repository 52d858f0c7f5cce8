"""Each rule where it fires, and just on the other side where it does not."""

import pytest

import analyzer
from analyzer.checks.registry import RULES
from tests.checks.health_sides import HEALTH_SIDES
from tests.support import (
    ZONE,
    ago,
    budget,
    condition,
    container,
    deployment,
    hpa,
    node,
    node_metrics,
    obj,
    pod,
    pod_metrics,
    replicas,
    snapshot,
)  # fmt: skip


def in_state(state, restarts=0, last=None, ready=False):
    status = {
        "name": "app",
        "ready": ready,
        "restartCount": restarts,
        "state": state,
        "lastState": {"terminated": last},
    }
    return [pod(status={"containerStatuses": [status]})]


def waiting(reason):
    return in_state({"waiting": {"reason": reason}})


def ended(reason, seconds):
    return {"reason": reason, "exitCode": 137, "finishedAt": ago(seconds)}


def kubelets(*versions):
    return [node(f"n{n}", status={"nodeInfo": {"kubeletVersion": version}}) for n, version in enumerate(versions)]


def leased(seconds):
    return [
        node(heard=200),
        obj("coordination.k8s.io/v1", "Lease", "n1", "kube-node-lease", spec={"renewTime": ago(seconds)}),
    ]


def resizing(reason, seconds):
    return [pod(status={"conditions": [condition("PodResizePending", "True", seconds, reason=reason)]})]


def unready(seconds):
    return [pod(status={"conditions": [condition("Ready", "False", seconds)]})]


def two_nodes(first, second):
    return [node(labels={ZONE: "a"}), node("n2", labels={ZONE: "b"}), pod(cpu=first), pod("q", "n2", second)]


RUNNING, WEB = {"running": {}}, replicas("web", ["n1", "n1"], cpu="1")
FAILED = pod(app="web", status={"phase": "Failed", "reason": "OutOfcpu", "conditions": []})
LIMITED = [condition("ScalingLimited", "True", reason="TooManyReplicas")]
SIDES = [
    *HEALTH_SIDES,
    ("input-damaged", [node(), pod(cpu="x")], [node(), pod(cpu="-1")]),
    ("input-partial", [node()], [node(), pod()]),
    ("input-mixed", *([node(heard=seconds), pod(), node(), pod()] for seconds in (601, 600))),
    (
        "input-time-outlier",
        *([node(), node("n2"), pod(metadata={"creationTimestamp": ago(-seconds)})] for seconds in (601, 600)),
    ),
    ("node-not-ready", [node(ready="Unknown")], [node()]),
    (
        "node-pressure",
        *([node(status={"conditions": [condition("DiskPressure", status)]})] for status in ("True", "False")),
    ),
    ("node-heartbeat-stale", [node(heard=601)], [node(heard=600)]),
    ("node-heartbeat-stale", leased(121), leased(120)),
    ("node-cordoned", [node(spec={"unschedulable": True})], [node(spec={"unschedulable": False})]),
    ("node-requests-high", [node(), pod(cpu="3600m")], [node(), pod(cpu="3599m")]),
    (
        "node-memory-overcommitted",
        [node(), pod(limits={"memory": "8193Mi"})],
        [node(), pod(limits={"memory": "8Gi", "cpu": "99"})],
    ),
    ("node-pods-near-limit", *([node(pods="10"), *replicas("web", ["n1"] * count)] for count in (9, 8))),
    ("node-usage-high", [node(), node_metrics(cpu="3600m")], [node(), node_metrics(cpu="3599m")]),
    ("node-version-skew", kubelets("v1.34.0", "v1.33.9-eks-1"), kubelets("v1.34.0", "v1.34.9+k3s1")),
    ("pod-unschedulable", [node(), pod(on=None, cpu="4001m")], [node(), pod(on=None, cpu="4")]),
    (
        "pod-unschedulable",
        [node(), pod(on=None, cpu="9")],
        [node(), pod(on=None, cpu="9", spec={"schedulingGates": [{"name": "g"}]})],
    ),
    ("pod-crash-looping", waiting("CrashLoopBackOff"), waiting("ContainerCreating")),
    ("pod-crash-looping", in_state(RUNNING, 5, ended("Error", 900)), in_state(RUNNING, 5, ended("Error", 901))),
    (
        "pod-oom-killed",
        in_state(RUNNING, 1, ended("OOMKilled", 86_400)),
        in_state(RUNNING, 1, ended("OOMKilled", 86_401)),
    ),
    ("pod-image-pull-failing", waiting("ErrImagePull"), waiting("ContainerCreating")),
    ("pod-config-error", waiting("CreateContainerConfigError"), waiting("PodInitializing")),
    ("pod-evicted", [pod(status={"phase": "Failed", "reason": "Evicted"})], [pod(status={"phase": "Failed"})]),
    ("pod-failed", [FAILED], [FAILED, WEB[0]]),
    (
        "workload-without-pods",
        *([deployment() | {"status": {"replicas": has, "unavailableReplicas": 2}}] for has in (0, 1)),
    ),
    ("pod-not-ready", unready(301), unready(300)),
    ("pod-not-ready", [node(), *unready(301)], [node(ready="Unknown"), *unready(301)]),
    ("pod-stuck-terminating", *([pod(metadata={"deletionTimestamp": ago(seconds)})] for seconds in (301, 300))),
    (
        "pod-without-requests",
        [pod(memory=None)],
        [pod(memory=None, spec={"resources": {"requests": {"memory": "1Gi"}}})],
    ),
    (
        "pod-near-memory-limit",
        *([pod(limits={"memory": "1000Mi"}), pod_metrics(memory=used)] for used in ("900Mi", "899Mi")),
    ),
    ("pod-resize-stuck", resizing("Deferred", 301), resizing("Deferred", 300)),
    ("pod-resize-stuck", resizing("Infeasible", 1), resizing("Deferred", 1)),
    ("workload-on-one-node", [node(), node("n2"), *WEB], [node(), node("n2"), *replicas("web", ["n1", "n2"])]),
    ("workload-on-one-node", [node(), node("n2"), *WEB], [node(), *WEB]),
    ("pdb-blocks-drain", [budget(allowed=0), *WEB], [budget(allowed=1), *WEB]),
    ("pdb-blocks-drain", [budget() | {"status": {}}, WEB[0]], [budget("other", allowed=0), *WEB]),
    ("hpa-at-max-replicas", [hpa(current=4, conditions=LIMITED)], [hpa(current=4)]),
    ("hpa-at-max-replicas", [hpa(current=4, utilization=56)], [hpa(current=4, utilization=55)]),
    (
        "hpa-metrics-unavailable",
        [hpa(conditions=[condition("ScalingActive", "False", reason="FailedGetResourceMetric")])],
        [hpa(conditions=[condition("ScalingActive", "False", reason="ScalingDisabled")])],
    ),
    ("hpa-target-missing", [hpa(), deployment("other"), *WEB], [hpa(), *WEB]),
    (
        "hpa-target-without-requests",
        [hpa(), pod(app="web", spec={"containers": [container(cpu=None)]})],
        [hpa(), pod(app="web", memory=None)],
    ),
    (
        "hpa-not-scaling",
        [hpa(conditions=[condition("ScalingActive", "False", reason="InvalidSelector")])],
        [hpa(conditions=[condition("ScalingActive", "False", reason="FailedGetResourceMetric")])],
    ),
    (
        "hpa-selects-other-pods",
        [hpa(), deployment(), *WEB, pod(app="canary", metadata={"labels": {"app": "web"}})],
        [hpa(), deployment(), *WEB, pod(app="canary")],
    ),
    ("hpa-duplicate-target", [hpa(), hpa("second")], [hpa(), hpa("second", "other")]),
    ("hpa-max-does-not-fit", [node(), hpa(bounds=(1, 5)), *WEB], [node(), hpa(bounds=(1, 4)), *WEB]),
    ("cluster-cannot-lose-node", two_nodes("2", "2001m"), two_nodes("2", "2")),
    ("cluster-cannot-lose-zone", two_nodes("2", "2001m"), two_nodes("2", "2")),
    ("cluster-imbalanced", two_nodes("3", "1"), two_nodes("2999m", "1")),
]


def status(rule, items):
    return next(each.status for each in analyzer.check(snapshot(*items)).rules if each.rule == rule)


@pytest.mark.parametrize(("rule", "fires", "quiet"), SIDES, ids=[side[0] for side in SIDES])
def test_rule(rule, fires, quiet):
    assert (status(rule, fires), status(rule, quiet)) == ("failed", "passed")


def test_every_rule_is_tested():
    of_bundles = {"alert-firing"}  # in test_bundle_evidence.py
    assert {side[0] for side in SIDES} | of_bundles == RULES.keys()


def test_a_rule_that_lacks_its_data_has_not_passed():
    outcomes = {each.rule: each.status for each in analyzer.check(snapshot(node())).rules}
    assert {outcomes[rule] for rule in RULES if rule.startswith(("pod-", "hpa-", "pdb-", "cluster-"))} == {
        "not_evaluated"
    }
    partial = analyzer.check(snapshot(node(), pod(), complete=())).rules
    assert next(each.status for each in partial if each.rule == "node-requests-high") == "partial"


def test_finished_jobs_and_a_resting_autoscaler_are_no_noise():
    resting = hpa(
        bounds=(2, 4), utilization=1, conditions=[condition("ScalingLimited", "True", reason="TooFewReplicas")]
    )
    done = pod(
        "job-x",
        app="job",
        kind="Job",
        cpu=None,
        status={"phase": "Succeeded", "conditions": [condition("Ready", "False")]},
    )
    assert analyzer.check(snapshot(node(), resting, done, *WEB)).findings == []
