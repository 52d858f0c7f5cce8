"""Alerts and nodes' own logs, in incidents and in the timeline."""

import json

import pytest

import analyzer
from tests.loading import forms
from tests.support import ago, as_list, as_yaml, condition, node, obj, pod, write

KILLED = {"terminated": {"reason": "OOMKilled", "exitCode": 137, "startedAt": ago(200), "finishedAt": ago(120)}}
CRASHING = {
    "conditions": [condition("Ready", "False", 300)],
    "containerStatuses": [
        {
            "name": "app",
            "ready": False,
            "restartCount": 5,
            "state": {"waiting": {"reason": "CrashLoopBackOff"}},
            "lastState": KILLED,
        }
    ],
}
LOST = node("n2", heard=600, status={"conditions": [condition("Ready", "Unknown", 540)]})
JOURNAL = (
    "Mar 01 08:00:00 n2 kernel: nf_conntrack: table full, dropping packet\n"
    "Mar 01 11:49:00 n2 hyperkube[9]: E0301 11:49:00.000000 9 kubelet.go:1] PLEG is not healthy: token=hunter2hunter2\n"
    "Mar 01 11:49:05 n2 hyperkube[9]: E0301 11:49:05.000000 9 kubelet.go:1] PLEG is not healthy: again\n"
    "Mar 01 11:50:00 n1 kernel: Memory cgroup out of memory: Killed process 11 (other)\n"
    "Mar 01 11:57:59 n1 kernel: Memory cgroup out of memory: Killed process 77 (java)\n"
) + "Mar 01 11:59:00 n1 hyperkube[9]: routine\n" * 5000


def alert(name, state="firing", severity="critical", **labels):
    labels |= {"alertname": name, "severity": severity}
    return {"labels": labels, "annotations": {"description": f"about {name}"}, "state": state, "activeAt": ago(100)}


ALERTS = [
    alert("Watchdog"),
    alert("NotYet", "pending", node="n2"),
    alert("KubeNodeUnreachable", node="n2", pod="kube-state-metrics-1", namespace="monitoring"),
    alert("KubePodCrashLooping", severity="warning", pod="web", namespace="shop"),
    alert("ClusterOperatorDown", pod="web", namespace="shop")
    | {
        "labels": {
            "alertname": "ClusterOperatorDown",
            "severity": "critical",
            "name": "dns",
            "pod": "web",
            "namespace": "shop",
        }
    },
]


def must_gather(alerts=None):
    files = {
        "timestamp": "2026-03-01 12:00:00 +0000 UTC",
        "cluster-scoped-resources/core/nodes.yaml": as_yaml(as_list([node(), LOST])),
        "cluster-scoped-resources/config.openshift.io/clusteroperators.yaml": as_yaml(
            as_list([obj("config.openshift.io/v1", "ClusterOperator", "dns")])
        ),
        "namespaces/shop/core/pods.yaml": as_yaml(as_list([pod("web", limits={"memory": "128Mi"}, status=CRASHING)])),
        "host_service_logs/masters/kubelet_service.log": JOURNAL,
        "monitoring/prometheus/rules.json": alerts
        or json.dumps({"data": {"groups": [{"rules": [{"alerts": ALERTS}, {}]}]}}),
    }
    return analyzer.load(write("must-gather.tar", forms.tar(files)))


def evidence(result, source):
    return {
        each.cause.name: [item.text for item in each.evidence if item.source == source] for each in result.incidents
    }


def test_an_alert_is_evidence_of_the_incident_that_it_is_about():
    result = analyzer.check(must_gather())
    assert evidence(result, "alert") == {
        "n2": ["Alert KubeNodeUnreachable fires: about KubeNodeUnreachable"],
        "web": ["Alert KubePodCrashLooping fires: about KubePodCrashLooping"],
    }
    found = {each.name: each.severity for each in result.findings if each.rule == "alert-firing"}
    assert found == {"n2": "warning", "web": "info", "dns": "warning"}


def test_only_the_lines_of_that_node_and_time_are_evidence():
    assert evidence(analyzer.check(must_gather()), "log") == {
        "n2": ["Log of kubelet on n2: PLEG is not healthy: token=***"],
        "web": ["Log of kernel on n1: Memory cgroup out of memory: Killed process 77 (java)"],
    }
    assert evidence(analyzer.check(must_gather(), logs=False), "log") == {"n2": [], "web": []}


@pytest.mark.parametrize("logs", [True, False])
def test_the_timeline_has_both(logs):
    entries = analyzer.timeline(must_gather(), objects=["node/n2"], logs=logs).entries
    logged = [("ConntrackFull", 1), ("RuntimeUnhealthy", 2)] if logs else []
    assert [(each.reason, each.count) for each in entries if each.source in ("log", "alert")] == [
        *logged,
        ("KubeNodeUnreachable", 1),
    ]


def test_alerts_that_cannot_be_read_are_named():
    (problem,) = must_gather('{"data": ').problems
    assert problem.file.endswith("rules.json")
    assert problem.message.startswith("the alerts cannot be read")
