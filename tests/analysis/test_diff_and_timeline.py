"""`diff` and `timeline`."""

import pytest

import analyzer
from tests.loading import forms
from tests.support import (
    HEALTHY,
    INCIDENT,
    NOW,
    ago,
    deployment,
    dump,
    event,
    fixture_items,
    hpa,
    kubesnap,
    node,
    obj,
    pod,
    replicas,
    snapshot,
    write,
)


def compare(before, after):
    return analyzer.diff(snapshot(*before, name="before.yaml"), snapshot(*after, name="after.yaml"))


def details(result):
    return {(each.kind, each.name, each.change): list(map(str, each.details)) for each in result.changes}


def test_versions_heartbeats_and_spellings_are_no_change():
    before = [node(heard=5), pod(cpu="500m", memory="1Gi", metadata={"resourceVersion": "1"}), hpa()]
    after = [
        node(cpu="4000m"),
        pod(cpu="0.5", memory="1073741824", metadata={"resourceVersion": "2"}),
        hpa(utilization=52),
    ]
    assert not compare(before, after).changed


def test_the_same_cluster_in_two_layouts_is_no_change():
    bundle = write("bundle.tar", forms.tar(forms.LAYOUTS["OpenShift must-gather"]))
    outcome = kubesnap("diff", INCIDENT, bundle, "--exit-code", "-o", "json")
    assert (outcome.code, outcome.json["changes"], outcome.json["resolved_findings"]) == (0, [], [])


def test_nodes_workloads_and_autoscalers():
    killed = {"name": "app", "restartCount": 2, "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}
    before = [node(), node("n2"), hpa(), *replicas("web", ["n1"]), *replicas("db", ["n1"])]
    after = [
        *(node(spec={"unschedulable": True}), node("n3"), hpa(bounds=(1, 9))),
        *(pod(f"web-new-{n}", cpu="1", app="web") for n in range(2)),
        *replicas("db", ["n1"], status={"containerStatuses": [killed]}),
    ]
    result = compare(before, after)
    found = details(result)
    assert found.pop(("Node", "n2", "removed")) == found.pop(("Node", "n3", "added"))
    assert found == {
        ("Node", "n1", "changed"): ["status: Ready -> Ready,SchedulingDisabled"],
        ("Deployment", "web", "changed"): ["replicas: 1 -> 2", "cpu request of app: 100m -> 1", "pods replaced: 1"],
        ("Deployment", "db", "changed"): ["new restarts: 2", "new OOM kills: 1"],
        ("HorizontalPodAutoscaler", "web", "changed"): ["maxReplicas: 4 -> 9"],
    }
    assert [(each.name, each.requests["cpu"]) for each in result.attribution] == [("web", 1900)]
    assert result.allocation[0].resources["cpu"].requests_change == 1900


def test_what_one_side_did_not_collect_is_unknown():
    system, sick = pod("dns", namespace="kube-system"), pod("sick", status={"phase": "Failed", "reason": "Evicted"})
    before = analyzer.load(dump(node(), system, sick, hpa(), deployment(), *replicas("web", ["n1"])))
    result = analyzer.diff(before, analyzer.load(dump(node(), system, name="after.yaml")))
    assert (result.changed, result.changes, result.allocation, result.resolved_findings) == (False, [], [], [])
    assert any("hpas" in caveat and "unknown" in caveat for caveat in result.caveats)


def test_the_incident():
    outcome = kubesnap("diff", "--before", HEALTHY, "--after", INCIDENT, "--exit-code", "-o", "json")
    assert (outcome.code, outcome.json["changes"][0]["name"], outcome.json["new_findings"][0]["rule"]) == (
        1,
        "general-b1",
        "node-not-ready",
    )
    assert kubesnap("diff", INCIDENT, HEALTHY, "-o", "json").json["resolved_findings"] == outcome.json["new_findings"]


def entries(*items, **filters):
    return [(each.reason, each.name, each.count) for each in analyzer.timeline(snapshot(*items), **filters).entries]


def test_a_timeline_without_events():
    ended = {
        "name": "app",
        "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137, "finishedAt": ago(300)}},
    }
    pods = replicas("web", ["n1"] * 3, metadata={"creationTimestamp": ago(900)}, status={"containerStatuses": [ended]})
    leaving = pod(
        "old",
        metadata={"creationTimestamp": ago(9000), "deletionTimestamp": ago(-20), "deletionGracePeriodSeconds": 30},
    )
    assert entries(*pods, leaving, hpa(status={"lastScaleTime": ago(100)})) == [
        ("PodCreated", "old", 1), ("PodCreated", "web", 3), ("OOMKilled", "web", 3), ("Rescaled", "web", 1), ("PodDeleted", "old", 1),
    ]  # fmt: skip


def test_events_of_both_groups_fold_by_workload_even_for_pods_that_are_gone():
    about = {"kind": "Pod", "namespace": "shop", "name": "web-abc-gone"}
    series = {"count": 5, "lastObservedTime": ago(10)}
    newer = obj(
        "events.k8s.io/v1",
        "Event",
        "b",
        "shop",
        regarding=about,
        reason="BackOff",
        type="Warning",
        note="it failed",
        eventTime=ago(90),
        series=series,
    )
    assert entries(*replicas("web", ["n1"]), event("a", "web-abc-0", count=2), newer, warnings_only=True) == [
        ("BackOff", "web", 7)
    ]


def test_timeline_filters():
    def reasons(*arguments):
        return [each["reason"] for each in kubesnap("timeline", INCIDENT, *arguments, "-o", "json").json["entries"]]

    assert reasons("--object", "node/general-b1", "--warnings") == [
        "EvictionThresholdMet",
        "SystemOOM",
        "Ready=Unknown",
    ]
    assert reasons("--since", "30m", "--until", "2026-03-12T14:05:00Z") == [
        "Rollout",
        "ScalingReplicaSet",
        "PodCreated",
    ]
    assert reasons("-n", "monitoring") == ["PodCreated"]
    assert entries(pod(), since=NOW) == []


@pytest.mark.parametrize(
    "keep", [lambda item: item["kind"] == "Pod", lambda item: item["metadata"].get("namespace") in (None, "shop")]
)
def test_a_part_of_the_same_snapshot_resolves_no_finding(keep):
    result = analyzer.diff(analyzer.load(INCIDENT), analyzer.load(dump(*filter(keep, fixture_items()))))
    assert (result.new_findings, result.resolved_findings, result.changed) == ([], [], False)
