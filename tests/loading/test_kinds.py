"""Typed kinds that no recorded case has."""

import json

import analyzer
from tests.support import ago, container, dump, kubesnap, node, obj, pod, snapshot, write


def summary(**changes):
    def stats(nanos, size):
        return {"cpu": {"time": ago(5), "usageNanoCores": nanos}, "memory": {"workingSetBytes": size, "usageBytes": 9}}

    used = {"podRef": {"name": "p", "namespace": "shop"}, "containers": [{"name": "app", **stats(250_000_000, 2**20)}]}
    return write(
        "n1.json", json.dumps({"node": {"nodeName": "n1", **stats(1_500_000_000, 2**30)}, "pods": [used]} | changes)
    )


def test_a_kubelets_summary_counts_as_metrics():
    loaded = analyzer.load(dump(node(), pod()), summary())
    usage = [analyzer.capacity(loaded, by).groups[0].resources for by in ("node", "pod")]
    assert [(each["cpu"].usage, each["memory"].usage) for each in usage] == [(1500, 2**30), (250, 2**20)]
    served = kubesnap("get", "podmetrics", "p", "-n", "shop", "-o", "json", "-f", "n1.json").json
    assert served["containers"] == [{"name": "app", "usage": {"cpu": "250m", "memory": "1Mi"}}]


def test_a_damaged_summary_is_an_error():
    loaded = analyzer.load(dump(node()), summary(pods=3))
    assert [(each.severity, "kubelet's summary" in each.message) for each in loaded.problems] == [("error", True)]


def test_pods_count_under_the_cronjob_that_owns_their_job():
    owner = {"kind": "CronJob", "name": "backup", "controller": True}
    job = obj("batch/v1", "Job", "by-hand", "shop", metadata={"ownerReferences": [owner]})
    loaded = snapshot(node(), obj("batch/v1", "CronJob", "backup", "shop"), job, pod(app="by-hand", kind="Job"))
    assert [group.name for group in analyzer.capacity(loaded, "workload").groups] == ["shop/cronjob/backup"]
    assert analyzer.validate(loaded).counts["cronjobs"] == 1


def test_a_replication_controller_scales_from_its_template():
    template = {"metadata": {"labels": {"app": "old"}}, "spec": {"containers": [container(cpu="1500m")]}}
    controller = obj(
        "v1", "ReplicationController", "old", "shop", spec={"selector": {"app": "old"}, "template": template}
    )
    loaded = snapshot(node(cpu="4"), controller, pod(cpu="500m", metadata={"labels": {"app": "old"}}))
    # Its one pod is found by the selector, and 3.5 free cores hold two more.
    assert [analyzer.whatif(loaded, scale={"rc/old": count}).fits for count in (3, 4)] == [True, False]
