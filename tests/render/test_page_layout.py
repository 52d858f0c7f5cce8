"""A page on a phone, on a laptop and on A4."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.render.pages import cluster, filter_box, json_dump, row, table
from tests.support import INCIDENT, fixture_items, need, node

A4_WIDTH = 718  # 190 mm between the margins
LONG_NAME = "ip-10-120-133-201.eu-central-1.compute.internal"


def cut_off(page, selector):
    """The text of the visible cells that reach beyond the window."""
    return page.locator(selector).evaluate_all(
        """cells => cells.filter(cell => cell.checkVisibility() && cell.getBoundingClientRect().right > innerWidth)
            .map(cell => cell.textContent)"""
    )


@pytest.mark.parametrize("scripts", [True, False])
def test_a_phone_shows_what_happened_and_every_number_of_a_node(visit, scripts):
    page = visit("report", INCIDENT, width=390, height=844, fragment="#node/general-a1", java_script_enabled=scripts)
    for text in ("3.5 (89%)", "8.2Gi (56%)", "4.9Gi (34%)"):
        expect(row(page, "node/general-a1").get_by_role("cell", name=text).first).to_be_in_viewport(ratio=1)
    assert cut_off(page, "td") == []
    expect(page.locator("#timeline").get_by_text("System OOM encountered")).to_be_visible()


def test_a_laptop_shows_every_column_and_no_empty_one(visit):
    page = visit("report", json_dump([*fixture_items(), node(LONG_NAME)]))
    titles = table(page, "nodes").locator("> thead th").all_inner_texts()
    assert titles[-3:] == ["CPU used", "Memory used", "Overcommitted"]
    assert cut_off(page, "th, td") == []


def printed(page):
    """The text of each sheet."""
    pdftotext = need(shutil.which("pdftotext"), "pdftotext (poppler-utils) on PATH")
    page.pdf(path="page.pdf", format="A4")
    return subprocess.check_output([pdftotext, "-layout", "page.pdf", "-"], encoding="utf-8").split("\f")


def test_on_a4_no_word_breaks_into_scraps_and_nothing_is_cut_off(visit):
    page = visit("report", json_dump([*fixture_items(), node(LONG_NAME, ready="False")]), width=A4_WIDTH)
    page.emulate_media(media="print")
    broken = page.evaluate(
        r"""() => {
            const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT), found = [];
            while (texts.nextNode()) {
                const text = texts.currentNode;
                if (!text.parentElement.closest('th, td.name, td.number, .badge')) continue;
                for (const word of text.data.matchAll(/\w+/g)) {
                    const range = new Range();
                    range.setStart(text, word.index);
                    range.setEnd(text, word.index + word[0].length);
                    if (range.getClientRects().length > 1) found.push(word[0]);
                }
            }
            return found;
        }"""
    )
    assert broken == []
    assert cut_off(page, "th, td") == []


def test_on_a4_the_header_is_on_each_sheet_of_its_table(visit):
    sheets = printed(visit("report", json_dump(cluster(150, 20))))
    with_nodes = [sheet for sheet in sheets if sheet.count(" Ready ") > 5]
    assert len(with_nodes) > 2
    assert all("Status" in sheet for sheet in with_nodes)


@pytest.mark.parametrize("scripts", [True, False])
def test_on_paper_the_rows_that_matter_are_open(visit, scripts):
    page = visit("report", INCIDENT, java_script_enabled=scripts)
    page.emulate_media(media="print")
    for address in ("node/general-b1", "deployment/search/indexer", "hpa/shop/checkout"):
        expect(row(page, address).locator("> .more > td > div > :first-child")).to_be_visible()
    expect(row(page, "node/memory-b1").get_by_text("Allocatable")).to_be_hidden()


def test_on_paper_a_filtered_table_says_so(visit):
    page = visit("report", INCIDENT)
    filter_box(page, "nodes").fill("eu-west-1c")
    page.emulate_media(media="print")
    expect(page.get_by_text('2 of 6 rows match "eu-west-1c"')).to_be_visible()
