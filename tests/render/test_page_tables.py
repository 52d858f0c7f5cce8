"""Sorting and opening rows, and following links to them."""

import pytest
from playwright.sync_api import expect

from tests.render.pages import FAULTS, cluster, filter_box, is_on_top, json_dump, names, row, table
from tests.support import HEALTHY, INCIDENT


def test_sort_by_keyboard(visit):
    page = visit("report", INCIDENT)
    page.locator("#nodes").get_by_role("button", name="Memory requests").press("Enter")
    assert names(page, "nodes")[0] == "memory-c1"
    page.keyboard.press("Enter")
    assert names(page, "nodes")[-1] == "memory-c1"


def test_nested_rows_sort_under_their_parent(visit):
    page = visit("capacity", INCIDENT, "--by", "pool,node", "--resource", "cpu")
    page.get_by_role("button", name="Free").click()
    assert page.locator("tbody th").all_inner_texts()[:5] == [
        "memory",
        "memory-c1",
        "memory-b1",
        "general",
        "general-b1",
    ]


def test_sorting_the_top_consumers_ranks_them_all(visit):
    page = visit("report", FAULTS / "mem.json")
    workloads = table(page, "consumers").last
    workloads.get_by_role("button", name="Memory requests").click()
    expect(workloads.locator("tbody th").first).to_contain_text("redis")
    expect(workloads.locator("tbody")).to_have_count(15)


def test_quantities_in_text_sort_as_numbers(visit):
    page = visit("rightsize", HEALTHY)
    first = page.locator("table").first
    first.get_by_role("button", name="Memory request").click()
    requests = first.locator("td[data-label='Memory request']").all_inner_texts()
    assert (requests[0], requests[-1]) == ("8Gi", "64Mi")


def test_sorting_goes_to_the_top_of_the_table(visit):
    page = visit("report", json_dump(cluster(100, 100)), fragment="#node/node-080")
    nodes = table(page, "nodes")
    nodes.locator("> thead").get_by_role("button", name="Node").click()
    assert is_on_top(nodes.locator("> tbody .opener").first)


def test_a_nested_table_is_not_hidden_by_the_header_of_the_outer_one(visit):
    page = visit("report", INCIDENT, fragment="#node/general-a1", height=500)
    header = row(page, "node/general-a1").locator("table > thead th").first
    outer = table(page, "nodes").locator("> thead")
    page.wait_for_timeout(100)
    page.evaluate("distance => scrollBy(0, distance)", header.bounding_box()["y"] - 50)
    assert (
        outer.bounding_box()["y"]
        < header.bounding_box()["y"]
        < outer.bounding_box()["y"] + outer.bounding_box()["height"]
    )
    assert is_on_top(header)


def test_sorting_why_pod_keeps_each_node_with_its_reason(visit):
    page = visit("why", "pod", "-f", INCIDENT)
    page.get_by_role("button", name="Which").click()
    for name in ("general-a1", "general-a2"):
        expect(page.locator("tbody", has_text=name).locator("th")).to_have_text("Insufficient cpu")


@pytest.mark.parametrize("nodes", [25, 100])
def test_the_header_stays_in_view_after_a_link(visit, nodes):
    page = visit("report", json_dump(cluster(nodes, nodes)))
    page.locator(".map a[href='#node/node-020']").click()
    target = row(page, "node/node-020")
    expect(target).to_contain_class("current")
    assert is_on_top(target.locator(".opener"))
    assert is_on_top(table(page, "nodes").locator("> thead th").first)


def highlighted(page):
    return page.evaluate(
        """[...document.querySelectorAll('tbody[id]')]
            .filter(each => getComputedStyle(each.rows[0]).backgroundColor != 'rgba(0, 0, 0, 0)').map(each => each.id)"""
    )


def test_the_highlight_follows_the_reader(visit):
    page = visit("report", INCIDENT, fragment="#node/general-b1")
    assert highlighted(page) == ["node/general-b1"]
    row(page, "node/memory-b1").locator(".opener").click()
    assert highlighted(page) == ["node/memory-b1"]
    row(page, "node/memory-b1").locator(".opener").click()
    assert highlighted(page) == []


def test_a_link_to_a_row_that_a_filter_hides_clears_the_filter_and_its_count(visit):
    page = visit("report", INCIDENT)
    count = page.locator("#nodes > .table > .filter").get_by_role("status")
    filter_box(page, "nodes").fill("notready")
    expect(count).to_contain_text("1 of 6")
    page.locator(".map").get_by_role("link", name="memory-b1").click()
    expect(filter_box(page, "nodes")).to_have_value("")
    assert (page.locator("#nodes > .table > .filter span").text_content(), len(names(page, "nodes"))) == ("", 6)


@pytest.mark.parametrize("key", ["Space", "Enter"])
def test_a_key_opens_and_closes_a_row(visit, key):
    node = row(visit("report", INCIDENT), "node/general-a1")
    node.locator(".opener").press(key)
    expect(node.get_by_text("Allocatable")).to_be_visible()
    node.locator(".opener").press(key)
    expect(node.get_by_text("Allocatable")).to_be_hidden()
