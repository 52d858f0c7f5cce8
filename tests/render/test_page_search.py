"""Finding things in a page: the search, the filters, and the browser's own find."""

import re

import pytest
from playwright.sync_api import expect

from tests.render.pages import cluster, filter_box, json_dump, names, row
from tests.support import INCIDENT, dump, node, pod


def search(page, text):
    page.get_by_role("search").locator("input").fill(text)
    return page.locator(".results li")


def test_the_search_finds_every_name_of_10000_pods_and_the_top_says_what_is_left_out(visit):
    items = cluster(nodes=510, workloads=1000, replicas=10)
    page = visit("report", json_dump(items))
    indexed = set(page.evaluate("readIndex().map(entry => entry.name)"))
    assert all(
        "/".join(filter(None, (each["metadata"].get("namespace"), each["metadata"]["name"]))) in indexed
        for each in items
    )
    assert len(indexed) == 510 + 1000 + 10_000
    listed = page.evaluate("[...document.querySelectorAll('tbody[id^=\"pod/\"]')].map(each => each.id)")
    note = page.get_by_text("Left out of this page")
    expect(note).to_be_in_viewport()
    expect(note).to_contain_text(f"10 of 510 nodes, 600 of 1,000 workloads, {10_000 - len(listed):,} of 10,000 pods")
    number = next(n for n in range(999, 0, -1) if f"pod/team-{n % 20}/app-{n}-abc-7" not in listed)
    found = search(page, f"app-{number}-abc-7")
    expect(found).to_have_text(re.compile(rf"Running.*deployment \S+/app-{number}.*node-{(number * 10 + 7) % 510:03}"))
    page.keyboard.press("Enter")
    expect(page.locator(".found")).to_be_in_viewport()
    expect(page.locator(".found code")).to_have_text(
        f"kubesnap describe pod app-{number}-abc-7 -n team-{number % 20} -f dump.json"
    )
    assert page.evaluate(
        "index.every(entry => document.getElementById(entry.address) || entry.address.startsWith(CARD))"
    )


@pytest.mark.parametrize("address", ["pod/shop/orders-db-0", "statefulset/shop/orders-db", "node/memory-b1"])
def test_a_result_leads_to_its_open_row(visit, address):
    page = visit("report", INCIDENT)
    assert page.get_by_text("Left out of this page").count() == 0
    page.keyboard.press("/")
    page.keyboard.type(address.rpartition("/")[2])
    page.keyboard.press("Enter")
    expect(row(page, address).locator("> tr").first).to_be_in_viewport()
    expect(page.locator(".results")).to_be_hidden()


def test_the_search_reads_names_of_any_script_and_says_when_none_matches(visit):
    page = visit("report", dump(node(), pod("\U0001f600\u6771-a"), pod("\U0001f600\u6771-b")))
    expect(search(page, "\u6771-b")).to_contain_text("pod shop/\U0001f600\u6771-b")
    expect(search(page, "absent")).to_have_count(0)
    expect(page.locator(".results")).to_contain_text("0 of 3 objects match")


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("deployment/checkout", "deployment shop/checkout"),
        ("deploy checkout", "deployment shop/checkout"),
        ("shop/checkout", "deployment shop/checkout"),
        ("hpa/checkout", "hpa shop/checkout"),
        ("svc/shop/cart", "service shop/cart"),
        ("pod/orders-db-0", "pod shop/orders-db-0"),
        ("node not ready", "node general-b1"),
    ],
)
def test_the_search_takes_a_name_as_people_type_it(visit, typed, first):
    expect(search(visit("report", INCIDENT), typed).first.locator("> a")).to_have_text(first)


def test_not_ready_finds_what_is_not_ready_and_nothing_else(visit):
    found = search(visit("report", INCIDENT), "not ready").locator("> a").all_inner_texts()
    assert {"node general-b1", "deployment shop/checkout", "pod shop/checkout-42v98bchq-6r424"} <= set(found)
    assert not {"node general-a1", "statefulset shop/orders-db"} & set(found)


def test_the_arrow_keys_move_through_the_results(visit):
    page = visit("report", INCIDENT)
    second = search(page, "orders-db").nth(1).locator("> a").get_attribute("href")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    assert page.url.endswith(second)
    expect(page.locator(".current")).to_be_in_viewport()


def test_without_script_there_is_no_search_box(visit):
    expect(visit("report", INCIDENT, java_script_enabled=False).locator("input")).to_be_hidden()


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("eu-west-1c", {"general-c1", "memory-c1"}),
        ("notready", {"general-b1"}),
        ("ready", {"general-a1", "general-a2", "general-c1", "memory-b1", "memory-c1"}),
        ("indexer-q8vsqtfm4-ml7n5", {"general-c1"}),
    ],
)
def test_the_node_filter_matches_zone_status_and_the_pods_of_closed_rows(visit, text, nodes):
    page = visit("report", INCIDENT)
    filter_box(page, "nodes").fill(text)
    assert set(names(page, "nodes")) == nodes


def test_the_node_filter_matches_the_pool(visit):
    pools = ["batch", "web", "web", "batch", "web"]
    page = visit(
        "report", dump(*(node(f"n{n}", labels={"karpenter.sh/nodepool": pool}) for n, pool in enumerate(pools)))
    )
    filter_box(page, "nodes").fill("batch")
    assert names(page, "nodes") == ["n0", "n3"]


def test_the_browsers_own_find_opens_a_closed_row(visit):
    # A text fragment searches as find-in-page does.
    page = visit("report", INCIDENT, fragment="#:~:text=Without%20its%20maximum")
    expect(page.get_by_text("Without its maximum it would want 11")).to_be_visible()
    expect(row(page, "hpa/shop/checkout").locator(".opener")).to_have_attribute("aria-expanded", "true")
