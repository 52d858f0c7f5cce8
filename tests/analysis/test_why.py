import pytest

import analyzer
from tests.support import (
    INCIDENT,
    ago,
    condition,
    container,
    deployment,
    dump,
    event,
    hpa,
    kubesnap,
    node,
    obj,
    pod,
    pod_metrics,
    replicas,
    snapshot,
)

TAINTED = {"taints": [{"key": "gpu", "value": "yes", "effect": "NoSchedule"}]}


def why(*items, **more):
    return analyzer.why_pod(snapshot(*items, **more), ["waiting"]).pods[0]


def test_every_reason_with_its_numbers_and_the_nearest_miss():
    answer = why(node(), node("n2", "1", spec=TAINTED), pod(cpu="2800m"), pod("waiting", None, "4"))
    assert answer.message == "0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s)."
    assert [(each.node, each.detail) for reason in answer.reasons for each in reason.nodes] == [
        ("n2", "has the taint gpu=yes:NoSchedule"),
        ("n1", "needs 4 cpu, 1.2 free"),
        ("n2", "needs 4 cpu, 1 free"),
    ]
    assert (answer.nearest_miss.node, answer.nearest_miss.changes) == (
        "n1",
        ["lower the cpu request to 1200m, or free 2800m cpu on n1"],
    )
    assert why(node(), pod(cpu="2800m"), pod("waiting", None, "1200m")).feasible == ["n1"]


def test_the_pod_that_repels_it_is_named():
    term = {"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "kubernetes.io/hostname"}
    jealous = pod(
        "db", spec={"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}
    )
    assert "repelled by shop/db" in why(node(), jealous, pod("waiting", None, app="web")).reasons[0].nodes[0].detail


@pytest.mark.parametrize(
    ("recorded", "differs"),
    [
        (
            "0/1 nodes are available: 1 node(s) had untolerated taint {gpu: yes}. preemption: 0/1 nodes are available: 1 x.",
            False,
        ),
        ("0/1 nodes are available: 1 Insufficient cpu.", True),
    ],
)
def test_the_recorded_verdict(recorded, differs):
    status = {"conditions": [condition("PodScheduled", "False", reason="Unschedulable", message=recorded)]}
    answer = why(node(spec=TAINTED), pod("waiting", None, status=status))
    assert (answer.recorded, answer.differs) == (recorded, differs)


@pytest.mark.parametrize(
    ("spec", "told"),
    [
        ({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]}, "were not collected"),
        ({"resourceClaims": [{"name": "gpu"}]}, "DRA"),
        ({"schedulerName": "volcano"}, "another scheduler"),
    ],
)
def test_what_the_snapshot_cannot_tell_is_not_guessed(spec, told):
    answer = why(node(), pod("waiting", None, spec=spec))
    assert (answer.schedulable, told in answer.caveats[0]) == (None, True)


def test_a_verdict_stands_with_its_caveats():
    answer = why(node(), pod(cpu="4"), pod("waiting", None, spec={"priority": 9}), complete=())
    assert answer.schedulable is False
    assert "not every pod" in answer.caveats[0]


def test_it_says_whom_a_pod_could_preempt():
    items = [node(), pod("low", cpu="3"), pod("high", cpu="500m", spec={"priority": 9})]
    urgent = pod("waiting", None, "2", spec={"priority": 9})
    assert "could run on n1 by evicting shop/low" in kubesnap("why", "pod", "-f", dump(*items, urgent)).out
    urgent["spec"]["preemptionPolicy"] = "Never"
    assert why(*items, urgent).preemption.possible is False


@pytest.mark.parametrize(
    ("nodes", "helps"),
    [
        ([node(cpu="1500m"), node("n2", "1500m"), node("n3", "1")], 2),
        ([node(cpu="4", spec=TAINTED), node("n2", "2", spec=TAINTED)], 3),
        ([node(cpu="4", spec={"unschedulable": True}), node("n2", "4", spec={"unschedulable": True})], 2),
        ([node(cpu="64", spec=TAINTED)], 5),
    ],
)
def test_the_smallest_change_says_how_many_pods_it_helps(nodes, helps):
    path = dump(*nodes, *replicas("web", [None] * 5, cpu="2"))
    assert f"(helps up to {helps} of the 5 pods)" in kubesnap("why", "pod", "-f", path).out


def test_a_pod_with_a_node_is_explained_by_its_containers_and_events():
    state = {
        "name": "app",
        "restartCount": 7,
        "state": {"waiting": {"reason": "CrashLoopBackOff"}},
        "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}},
    }
    crashing = pod("waiting", limits={"memory": "256Mi"}, status={"conditions": [], "containerStatuses": [state]})
    assert why(node(), crashing, event("e", "waiting")).causes == [
        "container app keeps crashing, with 7 restarts (last: OOMKilled at its 256Mi memory limit)",
        "event BackOff: it failed",
    ]


def test_an_unknown_name_is_a_no():
    outcome = kubesnap("why", "pod", "wbe-1", "-f", dump(node(), pod("web-1")), "--assume-complete", "pods")
    assert (outcome.code, outcome.err) == (1, 'error: pods "wbe-1" not found (did you mean web-1?)\n')


def decide(*items):
    return analyzer.why_hpa(snapshot(*items)).hpas[0]


def test_what_it_would_want_without_its_maximum():
    decision = decide(hpa(current=4, utilization=110))
    assert (decision.computed_replicas, decision.unbounded_replicas, decision.limited_reason, decision.agrees) == (
        4,
        9,
        "TooManyReplicas",
        True,
    )


def test_a_tolerance_of_its_own():
    assert decide(hpa(utilization=53)).computed_replicas == 2
    assert decide(hpa(utilization=53, spec={"behavior": {"scaleUp": {"tolerance": "50m"}}})).computed_replicas == 3


def test_a_stabilization_window_explains_a_difference():
    decision = decide(
        hpa(current=4, utilization=10, conditions=[condition("AbleToScale", "True", reason="ScaleDownStabilized")])
    )
    assert (decision.computed_replicas, decision.agrees) == (1, False)
    assert "the stabilization window is holding it" in decision.steps[-1]


def test_the_container_without_a_request_is_named():
    pods = replicas("web", ["n1", "n1"], spec={"containers": [container(), container("proxy", None)]})
    decision = decide(hpa(status={"currentMetrics": None}), deployment(), *pods)
    assert (decision.computed_replicas, decision.active_reason) == (None, "FailedGetResourceMetric")
    assert decision.proposals[0].explanation == "container proxy of pod web-abc-0 has no cpu request"


OLD_METRICS = [{"type": "Pods", "pods": {"metricName": "rps", "targetAverageValue": "1500m"}}]
OLD_READINGS = [{"type": "Pods", "pods": {"metricName": "rps", "currentAverageValue": "3"}}]


def test_v2beta1_and_readings_paired_by_identity():
    readings = [{"type": "Resource", "resource": {"name": "cpu", "currentAverageUtilization": 9}}, *OLD_READINGS]
    old = hpa(apiVersion="autoscaling/v2beta1", spec={"metrics": OLD_METRICS}, status={"currentMetrics": readings})
    decision = decide(old)
    assert [(each.name, each.current, each.target) for each in decision.metrics] == [("rps", 3, 1.5)]
    assert decision.computed_replicas == 4
    assert "pairs them by position" in kubesnap("describe", "hpa", "-A", "-f", dump(old)).err


def test_a_nominated_pod_keeps_its_room():
    nominee = pod("first", None, "3", spec={"priority": 9}, status={"nominatedNodeName": "n1"})
    answers = analyzer.why_pod(snapshot(node(), nominee, pod("waiting", None, "2"))).pods
    assert [each.message for each in answers] == [
        "1/1 nodes are available.",
        "0/1 nodes are available: 1 Insufficient cpu.",
    ]


def test_a_claim_is_missing_where_claims_were_collected_with_the_pods():
    waiting = pod("waiting", None, spec={"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "data"}}]})
    answer = why(node(), waiting, obj("v1", "PersistentVolumeClaim", "other", "elsewhere"), complete=())
    assert answer.message == '0/1 nodes are available: persistentvolumeclaim "data" not found.'


def test_with_pod_level_requests_the_whole_pod_is_the_measure():
    """The real controller goes from 2 to 1: the init container's 400m counts, so 100m is 25%."""
    spec = {"resources": {"requests": {"memory": "1Gi"}}, "initContainers": [container("init", "400m")]}
    pods = replicas("web", ["n1"] * 2, spec=spec, status={"startTime": ago(9000)})
    assert (
        decide(hpa(), deployment(), *pods, *(pod_metrics(f"web-abc-{n}", "100m") for n in range(2))).computed_replicas
        == 1
    )


@pytest.mark.parametrize(("word", "said"), [("checkout", "as in deployment/checkout"), ("shop", "add -n shop")])
def test_a_name_or_a_namespace_in_place_of_a_kind(word, said):
    outcome = kubesnap("why", word, "-f", INCIDENT)
    assert (outcome.code, said in outcome.err) == (2, True)
