"""Clusters and locators that the tests of the pages share."""

from tests.support import ROOT, ZONE, as_json, as_list, node, pod, write

FAULTS = ROOT / "tests/faults/data/page"


def cluster(nodes, workloads, replicas=2):
    """A healthy one. Pod `app-W-abc-R` is on node (W * replicas + R) % nodes."""
    items = [node(f"node-{n:03}", "64", "256Gi", labels={ZONE: f"zone-{n % 3}"}) for n in range(nodes)]
    for number in range(workloads * replicas):
        app = f"app-{number // replicas}"
        namespace = "kube-system" if number < replicas else f"team-{number // replicas % 20}"
        items.append(pod(f"{app}-abc-{number % replicas}", f"node-{number % nodes:03}", app=app, namespace=namespace))
    return items


def json_dump(items):
    return write("dump.json", as_json(as_list(items)))


def row(page, address):
    return page.locator(f"[id='{address}']")


def table(page, section):
    return page.locator(f"#{section} > .table > .scroll > table")


def names(page, section):
    return table(page, section).locator("> tbody:visible > tr > th").all_inner_texts()


def filter_box(page, section):
    return page.locator(f"#{section} > .table > .filter input")


def is_on_top(locator):
    """In the window, and under nothing else."""
    return locator.evaluate(
        """element => {
            const box = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }"""
    )
