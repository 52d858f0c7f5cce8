"""The pages, in real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.render import hostile
from tests.render.test_formats import every_command
from tests.support import INCIDENT, dump, kubesnap, need, npm_file, write

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
NODES = "#nodes > .table > .scroll > table > tbody"


@pytest.fixture(scope="module")
def browser():
    chromium = need(shutil.which("chromium"), "chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a command's page, and holds that it neither logs anything nor asks for anything."""
    complaints, pages = [], []

    def open_page(*command, fragment="", **options):
        address = write("page.html", kubesnap(*command, "-o", "html").data).absolute().as_uri()
        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: request.url.partition("#")[0] == address or complaints.append(request.url))
        page.goto(address + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


def shown_nodes(page):
    return page.locator(f"{NODES}:visible > tr > th").all_inner_texts()


def test_sort_and_filter_by_keyboard(visit):
    page = visit("report", INCIDENT)
    page.locator("#nodes").get_by_role("button", name="Memory requests").press("Enter")
    assert shown_nodes(page)[0] == "memory-c1"
    page.keyboard.press("Enter")
    assert shown_nodes(page)[-1] == "memory-c1"
    page.locator("#nodes input").first.fill("notready")
    assert shown_nodes(page) == ["general-b1"]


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


@pytest.mark.parametrize("scripts", [True, False])
def test_a_finding_leads_to_its_node_and_an_hpa_opens_to_its_arithmetic(visit, scripts):
    page = visit("report", INCIDENT, java_script_enabled=scripts)
    message = page.locator("[id='node/general-b1']").get_by_text("Kubelet stopped posting").first
    expect(message).to_be_hidden()
    page.locator("#incidents").get_by_role("link", name="node general-b1", exact=True).click()
    expect(message).to_be_in_viewport()
    page.locator("#autoscalers").get_by_role("link", name="shop/checkout").click()
    expect(page.get_by_text("Without its maximum it would want 11")).to_be_visible()


def test_an_address_opens_what_hides_its_object(visit):
    expect(
        visit("report", INCIDENT, fragment="#pod/shop/orders-db-0").get_by_text("shop/orders-db-0")
    ).to_be_in_viewport()


@every_command
def test_hostile_text_runs_nothing_and_every_link_has_its_target(visit, command):
    page = visit(*command, "-f", dump(*hostile.items()))
    assert page.evaluate("[window.pwned, document.scripts.length, document.images.length]") == [None, 1, 0]
    targets = "[...document.querySelectorAll('a[href]')].map(a => a.getAttribute('href'))"
    assert page.evaluate(f"{targets}.filter(href => href[0] != '#' || !document.getElementById(href.slice(1)))") == []


def test_the_policy_stops_a_script_that_got_in(browser):
    text = kubesnap("report", INCIDENT, "-o", "html").out.replace("</main>", "<script>window.pwned=1</script></main>")
    page = browser.new_page()
    page.goto(write("page.html", text).absolute().as_uri())
    assert page.evaluate("window.pwned") is None


@every_command
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 380)])
def test_accessibility(visit, command, scheme, width):
    page = visit(*command, "-f", INCIDENT, color_scheme=scheme, viewport={"width": width, "height": 900})
    page.evaluate("document.querySelector('.opener')?.click()")
    page.evaluate(npm_file("axe-core/axe.min.js").read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
