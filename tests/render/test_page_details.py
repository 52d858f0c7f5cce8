"""The picture of an incident, and what nodes and workloads open to."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.render import hostile
from tests.render.pages import row
from tests.support import HEALTHY, INCIDENT, container, dump, event, node, node_metrics, pod, pod_metrics, write

with_and_without_script = pytest.mark.parametrize("scripts", [True, False])


@with_and_without_script
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 844)])
def test_the_first_screen_draws_the_cause_and_its_effects_as_links(visit, scripts, width, height):
    short_path = write("incident.yaml", Path(INCIDENT).read_text())
    page = visit("report", short_path, java_script_enabled=scripts, width=width, height=height)
    links = {
        "deployment search/indexer": "deployment/search/indexer",
        "node general-b1": "node/general-b1",
        "deployment shop/checkout": "deployment/shop/checkout",
        "hpa shop/checkout": "hpa/shop/checkout",
    }
    for name in links:
        expect(page.locator(".causes").get_by_role("link", name=name)).to_be_in_viewport(ratio=1)
    for name, address in links.items():
        page.locator(".causes").get_by_role("link", name=name).click()
        expect(row(page, address).locator("> .more > td > div > :first-child")).to_be_in_viewport()


def test_a_healthy_cluster_has_no_picture(visit):
    assert visit("report", HEALTHY).locator(".causes").count() == 0


@with_and_without_script
def test_a_finding_leads_to_its_node_and_an_hpa_opens_to_its_arithmetic(visit, scripts):
    page = visit("report", INCIDENT, java_script_enabled=scripts)
    message = row(page, "node/general-b1").get_by_text("Kubelet stopped posting").first
    expect(message).to_be_hidden()
    page.locator("#incidents").get_by_role("link", name="node general-b1", exact=True).click()
    expect(message).to_be_in_viewport()
    page.locator("#autoscalers").get_by_role("link", name="shop/checkout").click()
    expect(page.get_by_text("Without its maximum it would want 11")).to_be_visible()


@with_and_without_script
def test_an_address_opens_what_hides_its_object(visit, scripts):
    page = visit("report", INCIDENT, fragment="#pod/shop/orders-db-0", java_script_enabled=scripts)
    expect(row(page, "pod/shop/orders-db-0")).to_be_in_viewport()


def crashing_bundle(log):
    crashing = {"name": "app", "restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}
    spec = {"containers": [container(env=[{"name": "PASSWORD", "value": hostile.SECRET}])]}
    dump(
        node("n1"),
        node("n2"),
        node_metrics("n1", "1234m"),
        pod("web-abc-1", app="web", spec=spec, status={"containerStatuses": [crashing]}),
        pod("api-abc-1", "n2", app="api"),
        pod_metrics("web-abc-1", "77m"),
        event("a", "web-abc-1", "Unhealthy", message=f"of web {hostile.SECRET}"),
        event("b", "web-abc-gone", message="of a replaced pod"),
        event("c", "api-abc-1", message="of api"),
        event("d", "n1", kind="Node", message="of the node"),
        name="in/dump.yaml",
    )
    write("in/logs/shop/web-abc-1/app-previous.log", "\n".join(log) + "\n")
    write("in/logs/shop/api-abc-1/app.log", "serving requests\n")
    return "in"


def opened(visit, address, *arguments, scripts=True):
    page = visit("report", *arguments, fragment=f"#{address}", java_script_enabled=scripts)
    return row(page, address).inner_text()


@with_and_without_script
def test_a_workload_and_a_node_open_to_their_own_events_usage_and_log_lines(visit, scripts):
    bundle = crashing_bundle(["starting", "FATAL no schema"])
    web, api, n1 = (
        opened(visit, address, bundle, scripts=scripts)
        for address in ("deployment/shop/web", "deployment/shop/api", "node/n1")
    )
    assert all(text in web for text in ("of web", "of a replaced pod", "77m", "FATAL no schema"))
    assert ("of api" in api, "serving requests" in api) == (True, False)  # a healthy pod's log stays out
    assert all(text in n1 for text in ("of the node", "1.23 cpu", "FATAL no schema"))
    assert not any(text in web + n1 for text in ("of api", "serving requests"))


def test_log_lines_are_masked_and_bounded(visit):
    key = ["-----BEGIN RSA PRIVATE KEY-----", *["MIIEkeyline"] * 8, "-----END RSA PRIVATE KEY-----"]
    log = [*(f"old line {n}" for n in range(500)), *key, "word " * 2000, f"FATAL {hostile.SECRET} {hostile.TEXT[:30]}"]
    page = visit("report", crashing_bundle(log))
    lines = row(page, "deployment/shop/web").locator("samp").all_text_contents()
    assert lines[-1] == f"FATAL *** {hostile.TEXT[:30]}"
    assert len(lines) == 5
    assert max(map(len, lines)) <= 500
    assert not any(text in page.content() for text in (hostile.SECRET, "MIIEkeyline"))


def test_no_logs_leaves_every_log_line_out(visit):
    content = visit("report", crashing_bundle(["FATAL no schema"]), "--no-logs").content()
    assert not any(text in content for text in ("no schema", "serving requests"))


@pytest.mark.parametrize("place", ["#pending", "[id='deployment/shop/checkout']"])
def test_a_pending_workload_shows_which_node_fails_for_which_reason(visit, place):
    page = visit("report", INCIDENT, fragment="#deployment/shop/checkout")
    reasons = page.locator(place).locator("table:has(> caption:has-text('ruled out')) > tbody")
    expect(reasons.filter(has_text="general-b1")).to_contain_text("untolerated taint")
    expect(reasons.filter(has_text="memory-b1")).to_contain_text("node affinity")
    expect(reasons.filter(has_text="general-a1")).to_contain_text("needs 1.1 cpu, 420m free")
    expect(reasons.first).to_be_visible()


def test_the_picture_is_the_chain_from_the_cause_to_its_effects(visit):
    chain = visit("report", INCIDENT).locator(".causes > ul > li", has_text="node general-b1")
    expect(chain.locator("> ul > li", has_text="deployment shop/checkout").locator("> ul > li")).to_contain_text(
        "hpa shop/checkout"
    )


def test_an_opened_hpa_shows_its_findings(visit):
    opened = row(visit("report", INCIDENT, fragment="#hpa/shop/checkout"), "hpa/shop/checkout")
    expect(opened.get_by_text("hpa-max-does-not-fit: its maximum of 9")).to_be_visible()
