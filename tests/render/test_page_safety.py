"""Every page is safe to open, and accessible."""

import pytest

from tests.analysis.day import write_day
from tests.render import hostile
from tests.render.test_formats import COMMANDS
from tests.support import HEALTHY, INCIDENT, ROOT, deployment, dump, kubesnap, merged, npm_file, pod, pod_metrics, write

CHANGE = ROOT / "fixtures/change.yaml"
OF_ONE_SNAPSHOT = [*COMMANDS, ("why", "node"), ("whatif", "--consolidate")]
PAGES = [(*command, "-f", INCIDENT) for command in OF_ONE_SNAPSHOT]
PAGES += [("whatif", "--apply", CHANGE, "-f", HEALTHY), ("history", "day"), ("rightsize", "day")]
PAGES += [("report", ROOT / "fixtures/bundle.tar.gz")]


def name_of(command):
    return " ".join(map(str, command[:2])).replace(str(ROOT), "")


def assert_harmless(page):
    assert page.evaluate("[window.pwned, document.scripts.length, document.images.length]") == [None, 1, 0]
    targets = "[...document.querySelectorAll('a[href]')].map(a => a.getAttribute('href'))"
    assert page.evaluate(f"{targets}.filter(href => href[0] != '#' || !document.getElementById(href.slice(1)))") == []


@pytest.mark.parametrize("command", [*OF_ONE_SNAPSHOT, ("history",), ("rightsize",)], ids=name_of)
def test_hostile_text_runs_nothing_and_every_link_has_its_target(visit, command):
    usage = pod_metrics(hostile.TEXT)
    inputs = ["-f", dump(*hostile.items(), pod(hostile.TEXT, "n2", app=hostile.TEXT), usage)]
    if command == ("history",):
        inputs += [
            "-f",
            dump(*hostile.items()[1:2], merged(usage, {"timestamp": "2026-03-02T12:00:00Z"}), name="b.yaml"),
        ]
    assert_harmless(visit(*command, *inputs))


def test_a_hostile_manifest_runs_nothing(visit):
    page = visit("whatif", "--apply", dump(deployment(hostile.TEXT), name="change.yaml"), "-f", HEALTHY)
    assert "<script>" in page.inner_text("main")
    assert_harmless(page)


def test_hostile_names_stay_text_in_the_search(visit):
    page = visit("report", dump(*hostile.items()))
    page.get_by_role("search").locator("input").fill("<img [x](")
    assert page.locator(".results li").count() == 4  # the node, the workload, the pod and the HPA
    assert_harmless(page)


def test_the_policy_stops_a_script_that_got_in(browser):
    text = kubesnap("report", INCIDENT, "-o", "html").out.replace("</main>", "<script>window.pwned=1</script></main>")
    page = browser.new_page()
    page.goto(write("page.html", text).absolute().as_uri())
    assert page.evaluate("window.pwned") is None


@pytest.mark.parametrize("command", PAGES, ids=name_of)
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 380)])
def test_accessibility(visit, command, scheme, width):
    if "day" in command:
        write_day(hours=range(0, 24, 3))
    page = visit(*command, color_scheme=scheme, width=width, height=900)
    page.evaluate("document.querySelectorAll('tbody:first-of-type > tr > th > .opener').forEach(each => each.click())")
    if command[0] == "report":
        page.get_by_role("search").locator("input").fill("check")
    page.evaluate(npm_file("axe-core/axe.min.js").read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
