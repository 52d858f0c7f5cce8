"""Incidents as a user meets them."""

import pytest

import analyzer
from tests.diagnosis.recorded import LAB
from tests.diagnosis.scenarios.builders import (
    CRASHING,
    CREATING,
    SOUND,
    ended,
    load,
    lost_node,
    pod_status,
    running,
    workload,
)
from tests.support import HEALTHY, INCIDENT, as_list, as_yaml, condition, kubesnap, node, obj, pod, snapshot, write

BAD_FLAG, NO_CLASS = LAB / "a6a18eecdb0f.tar.gz", LAB / "7f319a3f674a.tar.gz"


def test_the_demo_opens_with_its_cause():
    result = analyzer.report(analyzer.load(INCIDENT))
    (incident,) = result.incidents
    assert incident.summary == "shop/checkout runs 6 of the 11 replicas that it needs"
    assert (incident.cause.code, incident.cause.name, incident.cause.confidence) == (
        "node-memory-exhausted",
        "indexer",
        "likely",
    )
    assert [f"{each.time:%H:%M}" for each in incident.evidence if each.time] == ["14:02", "14:09", "14:11", "14:12"]
    assert {each.rule for each in result.findings if each.incident is None} == {
        "hpa-max-does-not-fit",
        "cluster-cannot-lose-zone",
        "pdb-blocks-drain",
    }
    assert analyzer.report(analyzer.load(HEALTHY)).incidents == []


@pytest.mark.parametrize("format_", ["text", "markdown", "html"])
def test_every_format_leads_with_the_incident(format_):
    out = kubesnap("report", INCIDENT, "-o", format_).out
    assert (
        out.index("1 incident: shop/checkout runs 6")
        < out.index("has no memory limit")
        < out.index("cluster-cannot-lose-zone")
    )


@pytest.mark.parametrize("command", [("report",), ("check",), ("why", "deploy", "manifests")])
def test_no_logs_keeps_logs_out(command):
    def sources(*more):
        (incident,) = kubesnap(*command, "-f", BAD_FLAG, "-o", "json", *more).json["incidents"]
        return {each["source"] for each in incident["evidence"]}

    assert ("log" in sources(), "log" in sources("--no-logs")) == (True, False)


def test_an_ignored_finding_starts_no_incident():
    config = write("kubesnap.yaml", "version: 1\nignore:\n- {name: manifests, reason: known}\n")
    assert analyzer.check(analyzer.load(BAD_FLAG), analyzer.load_config(config)).incidents == []


def test_a_scope_lists_the_incidents_that_touch_it_with_their_cause_elsewhere():
    loaded = analyzer.load(NO_CLASS)
    (incident,) = analyzer.check(loaded, namespaces=["health"]).incidents
    assert (incident.cause.code, incident.cause.namespace) == ("storage-class-missing", "health-data")
    assert analyzer.check(loaded, namespaces=["kube-system"]).incidents == []


@pytest.mark.parametrize("target", [("deployment/records",), ("svc", "records"), ("pvc", "data-health-db-0"), ("sts",)])
def test_why_tells_the_same_story_from_any_object(target):
    said = kubesnap("why", *target, "-f", NO_CLASS, "-o", "json").json
    assert [(each["well"], each["incidents"]) for each in said["objects"]] == [(False, [0])]
    assert said["incidents"] == kubesnap("check", NO_CLASS, "-o", "json").json["incidents"]


def test_why_on_an_object_that_is_well_and_on_one_that_is_not_there():
    said = kubesnap("why", "node/general-a1", "-f", INCIDENT, "-o", "json").json
    assert ([each["well"] for each in said["objects"]], said["incidents"]) == ([True], [])
    assert kubesnap("why", "deploy", "nothing", "-f", INCIDENT).code == 1
    assert kubesnap("why", "deplyment", "-f", INCIDENT).code == 2


def test_why_pod_adds_the_evidence():
    assert "max-inflight" in kubesnap("why", "pod", "manifests-b4695d4f8", "-f", BAD_FLAG).out


def _pending(app, cpu):
    refused = condition(
        "PodScheduled", "False", 900, reason="Unschedulable", message="0/1 nodes are available: 1 Insufficient cpu."
    )
    return pod(f"{app}-abc-0", None, cpu, app=app, status={"conditions": [refused]})


def _causes(*items):
    return [
        (each.cause.name, each.cause.confidence, len(each.effects))
        for each in analyzer.check(snapshot(*items)).incidents
    ]


def test_a_full_cluster_is_one_incident_and_a_request_that_no_node_could_meet_another():
    waiting = [_pending("a", "2"), _pending("b", "2"), _pending("huge", "64")]
    assert _causes(node(), pod(cpu="3"), *waiting) == [("a", "certain", 1), ("huge", "certain", 0)]


def test_a_refusal_that_the_snapshot_does_not_bear_out_is_only_likely():
    assert _causes(node(), pod(), _pending("a", "2")) == [("a", "likely", 0)]


def _incidents(*items, config=None):
    return analyzer.check(load(items), config and analyzer.load_config(write("kubesnap.yaml", config))).incidents


def test_the_most_harmful_incident_is_first():
    """Their names would put them in the opposite order."""
    halved = workload("a-halved", SOUND, SOUND, CRASHING, CRASHING)
    small, large = workload("b-down", CRASHING), workload("c-down", CRASHING, CRASHING, CRASHING)
    assert [each.cause.name for each in _incidents(*halved, *small, *large)] == ["c-down", "b-down", "a-halved"]


def test_what_is_unexplained_in_a_workload_that_has_a_cause_is_no_incident_of_its_own():
    (incident,) = _incidents(*workload("web", CRASHING, CREATING))
    assert incident.cause.code == "application-error"


@pytest.mark.parametrize(("apart", "incidents"), [(60, 1), (33 * 3600, 2)])
def test_nodes_are_one_outage_only_if_they_were_lost_together(apart, incidents):
    assert len(_incidents(lost_node("n2", 900), lost_node("n3", 900 + apart))) == incidents


@pytest.mark.parametrize(("threshold", "incidents"), [(3, 1), (4, 0)])
def test_the_restart_threshold_decides_when_restarts_are_an_incident(threshold, incidents):
    restarted = pod_status(running(since=20, restartCount=3, lastState=ended(since=30, ran=40)))
    found = _incidents(*workload("web", restarted), config=f"version: 1\nthresholds: {{restarts: {threshold}}}")
    assert [each.cause.code for each in found] == ["application-error"] * incidents


@pytest.mark.parametrize(("reason", "incidents"), [("Suspended", 0), ("Hibernating", 0), ("BuildFailed", 1)])
def test_an_object_that_rests_is_not_failing(reason, incidents):
    status = {"conditions": [condition("Ready", "False", reason=reason)]}
    assert len(_incidents(obj("acme.example/v1", "Ledger", "main", "shop", status=status))) == incidents


@pytest.mark.parametrize(("next_page", "summary"), [("", "has no ready pod"), ("abc", "were not collected")])
def test_an_outage_is_not_claimed_from_some_of_the_pods(next_page, summary):
    lone = pod("web-abc-1", None, app="web", status={"phase": "Pending"}, spec={"nodeSelector": {"a": "b"}})
    page = as_list([node(), lone]) | {"metadata": {"continue": next_page}}
    (incident,) = analyzer.check(analyzer.load(write("dump.yaml", as_yaml(page)))).incidents
    assert incident.summary.endswith(summary)
