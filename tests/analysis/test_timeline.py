"""The order of the timeline, `--since`, and what is shown by default."""

import random
import re
from datetime import timedelta

import pytest

import analyzer
from tests.support import (
    INCIDENT,
    NOW,
    ROOT,
    ago,
    deployment,
    dump,
    event,
    fixture_items,
    kubesnap,
    node,
    obj,
    pod,
    replicas,
    snapshot,
    young,
)

BUSY = ROOT / "tests/faults/data/page/busy.json"


def revision(name, age, owner="web"):
    owners = [{"apiVersion": "apps/v1", "kind": "Deployment", "name": owner, "uid": "u", "controller": True}]
    metadata = young(age) | {"ownerReferences": owners}
    return obj("apps/v1", "ReplicaSet", name, "shop", metadata=metadata, spec=deployment()["spec"])


def scaling(name, last, message="Scaled up replica set web-abc from 0 to 1", **more):
    return event(name, "web", "ScalingReplicaSet", last, "Deployment", "Normal", message, **more)


def recent(*items, **filters):
    """Each entry of the last hours as its reason, its age in seconds and its count."""
    entries = analyzer.timeline(snapshot(*items), **filters).entries
    found = [(each.reason, (NOW - each.time).total_seconds(), each.count) for each in entries]
    return [each for each in found if each[1] < 86_400]


def test_within_a_second_causes_come_first():
    life = ["Scheduled", "Pulling", "Pulled", "Created", "Started", "Unhealthy", "Killing", "BackOff"]
    names = random.Random(1).sample(range(100), len(life))
    events = [event(f"e{n}", "web-abc-0", reason, 60, type_="Normal") for n, reason in zip(names, life, strict=True)]
    # The scheduler's events have microseconds.
    events[0] |= {"firstTimestamp": None, "lastTimestamp": None, "eventTime": ago(60).replace("Z", ".900000Z")}
    rescale = event("z", "web", "SuccessfulRescale", 60, "HorizontalPodAutoscaler", "Normal")
    items = [*replicas("web", ["n1"], metadata=young(60)), revision("web-abc", 60), scaling("y", 60), rescale, *events]
    order = ["SuccessfulRescale", "Rollout", "ScalingReplicaSet", "PodCreated", *life]
    assert [reason for reason, _, _ in recent(*items)] == order


def test_scalings_of_one_second_keep_the_order_of_their_versions():
    events = [scaling(name, 60, name, metadata={"resourceVersion": v}) for name, v in (("a", "10"), ("b", "9"))]
    assert [each.message for each in analyzer.timeline(snapshot(*events)).entries] == ["b", "a"]


def test_a_repeat_is_not_folded_across_its_cause():
    before, after = event("a", "web-abc-0", "Unhealthy", 300), event("b", "web-abc-1", "Unhealthy", 100)
    pods = replicas("web", ["n1", "n1"], metadata={"labels": {"pod-template-hash": "abc"}})
    assert recent(*pods, before, after) == [("Unhealthy", 300, 2)]
    expected = [("Unhealthy", 300, 1), ("Rollout", 200, 1), ("Unhealthy", 100, 1)]
    assert recent(*pods, before, after, revision("web-abc", 200)) == expected
    counted = event("a", "web-abc-0", "Unhealthy", 100, firstTimestamp=ago(300), count=2)
    assert recent(*pods, counted, revision("web-abc", 200)) == expected
    oom = event("c", "n1", "SystemOOM", 200, "Node")
    assert [reason for reason, _, _ in recent(*pods, before, after, oom)] == ["Unhealthy", "SystemOOM", "Unhealthy"]


def test_a_repeated_rollout_stands_at_its_latest_time_too():
    again = scaling("a", 60, firstTimestamp=ago(7200), count=2)
    assert recent(again) == [("ScalingReplicaSet", 7200, 1), ("ScalingReplicaSet", 60, 1)]
    assert recent(again, since=NOW - timedelta(minutes=10)) == [("ScalingReplicaSet", 60, 1)]


def test_since_dates_nothing_before_it():
    cluster = snapshot(event("a", "p", last=60, firstTimestamp=ago(7200), count=50))
    since = NOW - timedelta(minutes=10)
    (entry,) = analyzer.timeline(cluster, since=since).entries
    assert (entry.time, entry.count, entry.earlier) == (NOW - timedelta(seconds=60), 1, 49)
    (entry,) = analyzer.timeline(cluster, since=since, until=NOW - timedelta(minutes=5)).entries
    assert entry.time == since


def test_config_changes_and_revisions_of_statefulsets_are_dated():
    def write(age, part):
        return {"manager": "helm", "operation": "Update", "time": ago(age), "fieldsV1": {part: {}}}

    writes = [write(86_400, "f:data"), write(300, "f:data"), write(200, "f:metadata")]
    owners = [{"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "db", "uid": "u", "controller": True}]
    items = [
        obj("v1", "ConfigMap", "settings", "shop", metadata={"managedFields": writes}),
        obj("networking.k8s.io/v1", "NetworkPolicy", "deny", "shop", metadata=young(100)),
        obj("apps/v1", "ControllerRevision", "db-1", "shop", metadata=young(50) | {"ownerReferences": owners}),
    ]
    assert recent(pod(), *items) == [("ConfigChanged", 300, 1), ("ConfigCreated", 100, 1), ("Rollout", 50, 1)]


def test_a_job_named_like_a_deployment_keeps_its_events():
    items = [*replicas("web", ["n1"]), revision("web-abc", 900), event("a", "web-migrate", "Failed", kind="Job")]
    (entry,) = analyzer.timeline(snapshot(*items), warnings_only=True).entries
    assert (entry.kind, entry.name) == ("Job", "web-migrate")


@pytest.mark.parametrize("format_", ["text", "markdown", "html"])
def test_by_default_the_warnings_and_the_changes_around_them(format_):
    items = [revision("web-abc", 9000), revision("far-away", 9000, "far"), revision("near-by", 300, "near")]
    path = dump(node(), *items, *replicas("web", ["n1"]), event("a", "web-abc-0"))
    shown = kubesnap("timeline", path, "-o", format_).out
    assert all(word in shown for word in ("BackOff", "revision web-abc", "near-by", "--all"))
    left_out = ("far-away", "PodCreated", "NodeCreated")
    assert not any(word in shown for word in left_out)
    for options in (("--all", "-o", format_), ("-o", "json")):
        everything = kubesnap("timeline", path, *options).out
        assert all(word in everything for word in left_out)
    assert "far-away" in kubesnap("timeline", path, "-o", format_, "--since", "5h").out


def test_common_warnings_share_a_line_and_a_rare_one_keeps_its_own():
    noise = [event(f"e{n}", f"p{n}", "FailedMount", 100 + n) for n in range(300)]
    lines = kubesnap("timeline", dump(event("rare", "db", "Corrupt", 500), *noise)).out.splitlines()
    rare, common = (line for line in lines if " ! " in line)
    assert "Corrupt" in rare
    assert "(+299 more)" in common


def test_text_has_one_line_an_entry():
    count = len(kubesnap("timeline", INCIDENT, "-o", "json").json["entries"])
    lines = kubesnap("timeline", INCIDENT, "--all", COLUMNS="100").out.splitlines()
    assert sum(bool(re.match(r"\d\d:\d\d:\d\d  \w+ \S+ +(! )?\w", line)) for line in lines) == count
    assert not any(line.startswith(" ") or len(line) > 100 for line in lines)
    assert "--full" in lines[-1]
    assert "\u2026" not in kubesnap("timeline", INCIDENT, "--full").out


def page_timeline(path):
    page = kubesnap("report", path, "-o", "html").out
    return page[page.index('id="timeline"') :].partition("</section>")[0]


def test_the_page_keeps_the_cause_under_later_warnings():
    shown = page_timeline(BUSY)
    assert "SystemOOM" in shown
    assert "Scaled up replica set indexer-q8vsqtfm4" in shown


def on_the_lost_node(name, reason, time, **more):
    return event(name, "general-b1", reason, kind="Node", firstTimestamp=time, lastTimestamp=time, **more)


def test_the_page_keeps_evidence_under_later_entries_of_its_own_objects():
    time = "2026-03-12T14:30:00Z"
    later = [on_the_lost_node(f"x{n}", f"Trouble{n}", time) for n in range(100)]
    later += [on_the_lost_node(f"y{n}", "NodeNotSchedulable", time, type_="Normal", message=str(n)) for n in range(100)]
    shown = page_timeline(dump(*fixture_items(), *later))
    assert all(text in shown for text in ("SystemOOM", "Scaled up replica set indexer", "no room for"))


def test_the_page_keeps_evidence_that_is_older_than_six_hours():
    shown = page_timeline(dump(*fixture_items(), on_the_lost_node("x", "Trouble", "2026-03-12T20:30:00Z")))
    assert "new revision indexer" in shown
