"""The map of the nodes, and the timeline."""

import re

import pytest
from playwright.sync_api import expect

from tests.render.pages import FAULTS, cluster, json_dump
from tests.support import HEALTHY, INCIDENT, dump, event, node


def test_the_maps_tiles_have_names(visit):
    tiles = visit("report", INCIDENT).locator(".map .tiles a").all_inner_texts()
    expected = ["general-a1", "general-a2", "general-b1", "general-c1", "memory-b1", "memory-c1"]
    assert sorted(tile.split()[0] for tile in tiles) == expected


def test_a_large_map_names_the_nodes_in_trouble_and_has_the_others_as_titles(visit):
    page = visit("report", json_dump([*cluster(200, 50), node("zz-down", ready="False")]))
    expect(page.locator(".map").get_by_text("zz-down")).to_be_visible()
    assert page.locator(".map a[title^='node-']").count() == 200


def test_a_busy_clusters_timeline_keeps_the_cause(visit):
    timeline = visit("report", FAULTS / "busy.json").locator("#timeline tbody")
    for text in ("SystemOOM", "Scaled up replica set indexer-q8vsqtfm4"):
        expect(timeline.filter(has_text=text)).to_be_visible()


@pytest.mark.parametrize(("span", "ticks"), [(0, 1), (2, 3), (3600, 5), (86_400, 5), (300_000, 5)])
def test_no_two_ticks_are_equal(visit, span, ticks):
    events = [event("a", "p"), event("b", "q", "Failed", last=60 + span)]
    page = visit("timeline", dump(*events[: 2 if span else 1]), "--all")
    labels = page.locator(".axis div span").all_inner_texts()
    assert len(labels) == len(set(labels)) == ticks


def test_a_chart_of_history_has_ticks_and_marks_the_incident(visit):
    page = visit("history", HEALTHY, INCIDENT)
    cpu = page.locator("#cluster .plot").first
    assert cpu.locator(".amounts span").all_inner_texts() == ["30", "15", "0"]
    assert cpu.locator(".times span").all_inner_texts() == ["13:30", "13:45", "14:00", "14:15", "14:31"]
    assert float(cpu.locator("rect.incident").get_attribute("x")) > 95


def test_a_limit_that_was_taken_away_is_not_drawn_as_zero(visit):
    chart = visit("history", HEALTHY, INCIDENT).locator(".plot", has_text="search/deployment/indexer: Memory")
    expect(chart.locator("svg")).to_have_attribute("aria-label", re.compile("limits from 4Gi to 4Gi"))
