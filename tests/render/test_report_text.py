"""How much of a report one must read, and its top consumers."""

import json

import pytest

from analyzer.features.check.incidents_view import incident_entry
from analyzer.model.incident import Cause, Incident
from tests.render.pages import FAULTS, cluster, json_dump
from tests.support import HEALTHY, INCIDENT, ROOT, dump, kubesnap, node, node_metrics, pod

LAB = ROOT / "tests/diagnosis/cases/lab"
LABELS = [json.loads(line) for line in (LAB / "labels.jsonl").read_text(encoding="utf-8").splitlines()]
WELL = [LAB / f"{label['id']}.tar.gz" for label in LABELS if not label["causes"]]
SICK = [LAB / f"{label['id']}.tar.gz" for label in LABELS if label["causes"]]
SCREEN = 50


def lines(path):
    return kubesnap("report", path, COLUMNS="120").out.splitlines()


@pytest.mark.parametrize("path", [HEALTHY, *WELL], ids=lambda path: path.name)
def test_a_healthy_report_fits_two_screens(path):
    assert len(lines(path)) <= 2 * SCREEN


def test_so_does_that_of_a_large_healthy_cluster():
    items = cluster(nodes=300, workloads=600)
    items += [node_metrics(f"node-{n:03}") for n in range(300)]
    items += [pod(f"bare-{n}", "node-000", spec={"containers": [{"name": "app"}]}) for n in range(30)]
    report = lines(json_dump(items))
    assert len(report) <= 2 * SCREEN
    assert "Showing 3 of 300 nodes, the worst." in report


@pytest.mark.parametrize("path", [INCIDENT, *SICK], ids=lambda path: path.name)
def test_a_sick_reports_first_screen_has_the_cause_and_what_to_do(path):
    cause = json.loads(kubesnap("report", path, "-o", "json").out)["incidents"][0]["cause"]
    report = lines(path)
    assert any("CAUSE" in line and cause["name"] in line for line in report[:12])
    assert any("To do:" in line for line in report[:SCREEN])


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_the_top_consumers_have_the_largest_in_memory_and_say_of_how_many(format_):
    text = kubesnap("report", FAULTS / "mem.json", "-o", format_).out.partition("Top consumers")[2]
    assert "redis" in text
    assert "3 of 15 workloads" in text


def test_the_top_ten_has_the_leader_of_each_column():
    items = [node(cpu="100", memory="1000Gi"), *(pod(f"big-{n}", cpu="5") for n in range(12))]
    items += [pod(f"many-abc-{n}", cpu="1m", memory="1Mi", app="many") for n in range(3)]
    items += [
        pod("memory", memory="9Gi"),
        pod("cpu-limit", limits={"cpu": "9"}),
        pod("memory-limit", limits={"memory": "9Gi"}),
    ]
    report = json.loads(kubesnap("report", dump(*items), "-o", "json").out)
    top = {group["name"].rpartition("/")[2] for group in report["top_workloads"]}
    assert top > {"many", "memory", "cpu-limit", "memory-limit"}
    assert (len(top), report["omitted_workloads"]) == (10, 6)


def test_the_healthy_report_fits_80_lines():
    assert len(kubesnap("report", HEALTHY).out.splitlines()) <= 80


@pytest.mark.parametrize("command", ["report", "check"])
@pytest.mark.parametrize("format_", ["text", "markdown", "html"])
def test_an_incident_is_told_once(command, format_):
    advice = next(
        each["advice"]
        for each in kubesnap("check", INCIDENT, "-o", "json").json["findings"]
        if each["rule"] == "node-not-ready"
    )
    text = kubesnap(command, INCIDENT, "-o", format_).out
    assert "node-not-ready" in text
    assert advice[:30] not in text
    assert text.count("Give it a memory limit") == 1


def test_an_incident_is_a_tree():
    lines = [line.partition(":")[0] for line in kubesnap("report", INCIDENT).out.splitlines()]
    places = [
        lines.index(each)
        for each in ("  - node general-b1", "    - deployment shop/checkout", "      - hpa shop/checkout")
    ]
    assert places[0] < places[1] == places[2] - 1


def test_what_is_missing_is_said_once_and_before_the_first_lower_bound():
    text = kubesnap("report", dump(node(), pod())).out
    before, _, section = text.partition("Not checked")
    assert "\u2265" not in before
    assert text.count("were collected") == section.count("Only some pods") == 1
    assert "complete" not in kubesnap("report", HEALTHY).out


def test_capacity_explains_a_lower_bound_before_it_shows_one():
    text = kubesnap("capacity", INCIDENT).out
    assert text[text.index("\u2265") :].startswith("\u2265 means at least")


def test_whatif_gives_the_fix_under_the_verdict():
    lines = kubesnap("whatif", HEALTHY, "--apply", ROOT / "fixtures/change.yaml", "-n", "shop").out.splitlines()
    assert lines[3].startswith("It does not fit")
    assert lines[4].split(maxsplit=1) == ["Fix:", "deployment shop/checkout: set maxUnavailable: 1"]


def test_a_tie_names_its_candidates():
    cause = {"kind": "Pod", "namespace": "shop", "name": "web", "confidence": "likely"}
    candidates = [Cause(code=code, message=f"may be {code}", **cause) for code in ("one", "other")]
    incident = Incident(
        summary="", cause=Cause(code="unexplained", message="is failing", **cause), candidates=candidates,
        evidence=[], effects=[], since=None, advice="", command="",
    )  # fmt: skip
    assert incident_entry(incident, None, False).lines == [
        f"Possible cause: pod shop/web may be {code} ({code})" for code in ("one", "other")
    ]
