"""Advice that would hurt someone who follows it."""

import pytest
import yaml

from tests.support import HEALTHY, INCIDENT, ROOT, kubesnap, write

DATA = ROOT / "tests/faults/data"
HARM, VPA = DATA / "rightsize-harm", DATA / "rightsize-vpa/snapshot.json"


def a_week_of(path, captured="2026-06-01T12:00:00Z"):
    for day in range(1, 9):
        write(f"week/{day}{path.suffix}", path.read_text().replace(captured, f"{captured[:8]}{day:02}{captured[10:]}"))
    return "week"


def patches(*paths):
    outcome = kubesnap("rightsize", *paths, "-o", "yaml")
    assert outcome.code == 0
    return list(yaml.safe_load_all(outcome.out))


def resources(patch):
    (container,) = patch["spec"]["template"]["spec"]["containers"]
    return container["resources"]


@pytest.mark.parametrize("name", ["one", "crash", "limitrange", "guaranteed"])
def test_one_sample_gives_no_patch(name):
    assert patches(HARM / f"{name}.yaml") == []


def test_one_sample_shows_the_usage_and_says_what_was_seen():
    out = kubesnap("rightsize", HARM / "one.yaml").out
    assert "up to 1 sample per container, short of the 6 over a day" in out
    assert out.splitlines()[-1].split() == ["shop/deployment/web", "app", "1", "3m", "2", "40Mi", "4Gi", "1"]


def test_an_idle_week_gives_an_hpa_no_absurd_target():
    workload, hpa = patches(a_week_of(HARM / "one.yaml"))
    # It scales at 60% of 2 cpu. That plus 20% is 1440m, of which 1200m is 83%.
    assert resources(workload) == {"requests": {"cpu": "1440m", "memory": "48Mi"}}
    assert hpa["spec"]["metrics"][0]["resource"]["target"]["averageUtilization"] == 83


@pytest.mark.parametrize(("name", "reason"), [("crash", "its pods crash"), ("guaranteed", "it is Guaranteed")])
def test_a_week_gives_no_patch_to_a_pod_that_crashes_or_is_guaranteed(name, reason):
    week = a_week_of(HARM / f"{name}.yaml")
    assert patches(week, "--assume-complete", "hpa") == []
    assert reason in kubesnap("rightsize", week, "-o", "yaml").out


def test_a_week_lowers_requests_to_the_minimum_of_the_limit_range():
    (patch,) = patches(a_week_of(HARM / "limitrange.yaml"))
    assert resources(patch) == {"requests": {"cpu": "100m", "memory": "128Mi"}}


def test_requests_that_a_vpa_sets_get_no_patch():
    for path in (VPA, a_week_of(VPA, "2026-09-01T12:00:00Z")):
        assert patches(path) == []
        assert "a VPA sets its requests" in kubesnap("rightsize", path, "-o", "yaml").out


def test_the_indexers_runaway_is_no_need_and_carts_init_container_decides():
    result = kubesnap("rightsize", HEALTHY, INCIDENT, "-o", "json").json
    found = {each["container"]: each for each in result["containers"]}
    assert found["indexer"]["memory"] == {
        "requests": 2 * 2**30,
        "peak": 9300 * 2**20,
        "suggested": 2 * 2**30,
        "runaway": True,
    }
    assert found["cart"]["notes"] == ["init container migrate holds the pod at 300m cpu, so less saves nothing"]
    assert result["saving"] == result["increase"] == {"cpu": 0, "memory": 0}


def test_no_node_can_go_if_each_uses_most_of_its_memory():
    path = DATA / "consolidate-ignores-usage/dump.yaml"
    result = kubesnap("whatif", path, "--consolidate", "-o", "json").json
    assert result["removable"] == []
    assert [each["code"] for each in result["consolidation"]["staying"]] == ["no-room"] * 3
    assert "by the larger of request and usage" in result["consolidation"]["staying"][0]["reason"]


def test_history_does_not_show_the_usage_of_before_as_the_last_or_the_peak():
    out = kubesnap("history", HEALTHY, INCIDENT).out
    row = next(line for line in out.splitlines() if line.startswith("cpu usage"))
    # Five of the six nodes have metrics: 2948m + 2757m + 2918m + 729m + 799m.
    assert row.split()[-3:] == ["4.73", "≥10.15", "≥10.15"]
