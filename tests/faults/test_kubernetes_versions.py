"""What differs between versions of Kubernetes."""

import pytest

import analyzer
from tests.support import ROOT, condition, container, dump, fixture_items, kubesnap, node, obj, pod, snapshot

DATA = ROOT / "tests/faults/data"


def fault(name, version=None):
    """One of the inputs, as it is or with its kubelets at another version."""
    path = DATA / name / "snapshot.yaml"
    if version is None:
        return analyzer.load(path)
    items = fixture_items(path)
    for item in items:
        if item["kind"] == "Node":
            item["status"]["nodeInfo"] = {"kubeletVersion": version}
    return snapshot(*items)


def why(cluster, name="new"):
    return analyzer.why_pod(cluster, [name]).pods[0]


def held_cpu(cluster):
    return analyzer.capacity(cluster).total.resources["cpu"].requests


@pytest.mark.parametrize("name", ["pod-level-resize", "init-container-resize", "dra-node-allocatable"])
def test_what_only_the_status_tells_takes_room(name):
    assert why(fault(name)).message == "0/1 nodes are available: 1 Insufficient cpu."


def test_a_plain_init_containers_status_counts_only_from_1_37():
    assert why(fault("init-container-resize", "v1.36.2")).schedulable


def test_a_resizing_pod_holds_the_largest_sum_from_1_37():
    assert why(fault("resize-max-of-sums")).feasible == ["n1"]
    assert held_cpu(fault("resize-max-of-sums")) == 3000
    assert held_cpu(fault("resize-max-of-sums", "v1.36.2")) == 5000


@pytest.mark.parametrize(("resize", "held"), [("Infeasible", 1000), ("Deferred", 3000)])
def test_an_infeasible_resize_as_1_32_marks_it(resize, held):
    granted = {"name": "app", "resources": {"requests": {"cpu": "1"}}, "allocatedResources": {"cpu": "1"}}
    assert held_cpu(snapshot(node(), pod(cpu="3", status={"resize": resize, "containerStatuses": [granted]}))) == held


@pytest.mark.parametrize(("reason", "held"), [("Infeasible", 1000), ("Deferred", 3000)])
def test_an_infeasible_resize_of_the_whole_pod(reason, held):
    status = {
        "resources": {"requests": {"cpu": "1"}},
        "allocatedResources": {"cpu": "1"},
        "conditions": [condition("PodResizePending", "True", reason=reason)],
    }
    assert held_cpu(snapshot(node(), pod(spec={"resources": {"requests": {"cpu": "3"}}}, status=status))) == held


@pytest.mark.parametrize(
    "claim",
    [
        {"resources": {"cpu": "2"}},
        {"containers": ["a", "b"], "overhead": [{"name": "cpu", "perPod": "1", "perContainer": "500m"}]},
    ],
)
def test_every_form_of_a_claim_on_the_nodes_cpu(claim):
    assert held_cpu(snapshot(node(), pod(status={"nodeAllocatableResourceClaimStatuses": [claim]}))) == 2100


@pytest.mark.parametrize("version", ["v1.34.3", "v1.37.1"])
def test_the_descheduler_reads_the_spec_alone(version):
    assert analyzer.utilization(fault("descheduler-resize", version)).nodes[0].usage["cpu"] == "3"


def test_the_deschedulers_class_follows_the_spec():
    shrinking = pod(status={"containerStatuses": [{"name": "app", "resources": {"requests": {"cpu": "3"}}}]})
    assert analyzer.utilization(snapshot(node(), node("n2"), shrinking)).nodes[0].class_ == "underutilized"


def test_an_extended_resource_from_dra_is_not_insufficient():
    cluster = fault("dra-extended-resource")
    result = analyzer.whatif(cluster, drain=["g2"])
    assert (result.fits, result.unplaced) == (None, [])
    assert [each.workload for each in result.undecided] == ["deployment/train"]
    assert "cluster-cannot-lose-node" not in {finding.rule for finding in analyzer.check(cluster).findings}


@pytest.mark.parametrize(("served", "schedulable"), [("example.com/gpu", None), ("example.com/other", False)])
def test_a_device_class_tells_that_dra_serves_a_resource(served, schedulable):
    device_class = obj("resource.k8s.io/v1", "DeviceClass", "gpu", spec={"extendedResourceName": served})
    app = container(resources={"requests": {"example.com/gpu": "1"}})
    assert why(snapshot(node(), device_class, pod("new", None, spec={"containers": [app]}))).schedulable is schedulable


def test_a_node_must_declare_the_features_that_a_pod_needs():
    (job,) = analyzer.whatif(fault("declared-features"), drain=["n1"]).unplaced
    assert job.message == "0/1 nodes are available: 1 node(s) didn't match Pod's required features."
    assert job.nearest_miss.obstacles == ["does not declare the feature RestartAllContainersOnContainerExits"]


@pytest.mark.parametrize(("version", "fits"), [("v1.35.0", True), ("v1.36.0", False)])
def test_features_are_required_from_1_36(version, fits):
    new = pod("new", None, spec={"hostNetwork": True, "hostUsers": False})
    assert why(snapshot(node(status={"nodeInfo": {"kubeletVersion": version}}), new)).schedulable is fits


def test_a_toleration_with_gt():
    assert why(fault("toleration-gt")).feasible == ["n1"]


@pytest.mark.parametrize(
    ("taint", "operator", "fits"), [("900", "Gt", False), ("899", "Lt", True), ("901", "Lt", False), ("x", "Gt", False)]
)
def test_a_toleration_compares_the_taints_value_with_its_own(taint, operator, fits):
    tainted = node(spec={"taints": [{"key": "sla", "value": taint, "effect": "NoSchedule"}]})
    new = pod("new", None, spec={"tolerations": [{"key": "sla", "operator": operator, "value": "900"}]})
    assert why(snapshot(tainted, new)).schedulable is fits


def test_a_member_of_a_gang_is_not_said_to_fit():
    assert [each.schedulable for each in analyzer.why_pod(fault("gang")).pods] == [None, None]
    of_1_35 = pod("new", None, spec={"workloadRef": {"name": "train", "podGroup": "workers"}})
    assert "gang scheduling" in why(snapshot(node(), of_1_35)).caveats[0]


def test_a_nominated_pod_preempts_only_before_1_35_or_with_a_victim():
    assert "preemption" not in " ".join(why(fault("nominated-not-preemption")).caveats)
    assert "preemption" in " ".join(why(fault("nominated-not-preemption", "v1.34.3")).caveats)
    victim = pod(status={"conditions": [condition("DisruptionTarget", "True", reason="PreemptionByScheduler")]})
    items = fixture_items(DATA / "nominated-not-preemption/snapshot.yaml")
    assert "preemption" in " ".join(why(snapshot(*items, victim)).caveats)


@pytest.mark.parametrize(("version", "status"), [("v1.34.3", "Completed"), ("v1.35.0", "Error")])
def test_status_shows_a_failure_over_completed_after_1_34(version, status):
    fault("status-error-over-completed", version)
    assert kubesnap("get", "pods", "step", "-f", "dump.yaml", "--no-headers").out.split()[2] == status


@pytest.mark.parametrize("path", sorted((DATA / "old-scheduler-words").iterdir()), ids=lambda path: path.stem)
def test_older_words_are_the_same_verdict(path):
    assert [each.differs for each in analyzer.why_pod(analyzer.load(path)).pods] == [False] * 9


@pytest.mark.parametrize(
    "reasons", ["1 Insufficient cpu", "2 Insufficient memory", "1 Insufficient cpu, 1 Too many pods"]
)
def test_another_verdict_still_differs(reasons):
    refused = condition("PodScheduled", "False", message=f"0/2 nodes are available: {reasons}.")
    assert why(snapshot(node(), node("n2"), pod("new", None, cpu="5", status={"conditions": [refused]}))).differs


@pytest.mark.parametrize(("old", "new", "severity"), [(24, 26, "info"), (24, 27, "warning"), (25, 28, "info")])
def test_a_kubelet_before_1_25_may_be_two_minors_behind(old, new, severity):
    nodes = [node(f"n{minor}", status={"nodeInfo": {"kubeletVersion": f"v1.{minor}.0"}}) for minor in (old, new)]
    findings = analyzer.check(analyzer.load(dump(*nodes))).findings
    assert [each.severity for each in findings if each.rule == "node-version-skew"] == [severity]


def test_why_pod_says_that_a_node_withholds_a_device():
    miss = why(fault("gpu-marked-unhealthy"), "train3-a").nearest_miss
    assert miss.obstacles == ["needs 1 nvidia.com/gpu, 0 free: gpu0 offers 3 of its 4"]
