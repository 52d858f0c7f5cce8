"""A copy gives the answers that its original gives."""

import json
import re
from pathlib import Path

import pytest

from tests.support import HEALTHY, INCIDENT, ROOT, container, dump, kubesnap, node, obj, pod

LAB = sorted((ROOT / "tests/diagnosis/cases/lab").glob("*.tar.gz"))


def answer(*arguments, originals=None):
    text = kubesnap(*arguments, "-o", "json").out
    return json.loads(re.sub(r"240(?:-\d+){3}|[a-z]+", lambda word: (originals or {}).get(word[0], word[0]), text))


def answers(path, originals=None):
    report = answer("report", path, "--no-logs", originals=originals)
    pending = answer("why", "pod", "-f", path, originals=originals).get("pods", [])
    capacity = answer("capacity", path, "--by", "namespace", originals=originals)
    facts = ("kubernetes_version", "captured_at", "counts", "coverage", "namespaces", "layouts")
    return {
        "snapshot": {key: report["snapshot"][key] for key in facts},
        "findings": sorted(
            str([each[key] for key in ("rule", "severity", "kind", "name")]) for each in report["findings"]
        ),
        "incidents": [[each["cause"][key] for key in ("code", "kind", "name")] for each in report["incidents"]],
        "verdicts": sorted(str([each["name"], each["message"]]) for each in pending),
        "totals": capacity["total"],
    }


@pytest.mark.parametrize("flags", [(), ("--anonymize",)], ids=["plain", "anonymized"])
@pytest.mark.parametrize("source", [HEALTHY, INCIDENT, *LAB], ids=lambda path: path.name)
def test_answers_are_the_same(source, flags):
    assert kubesnap("redact", source, "--output-file", "copy.yaml", *flags).code == 0
    originals = json.loads(Path("copy.yaml.mapping").read_text())["originals"] if flags else None
    assert answers("copy.yaml", originals) == answers(source)


def coverage(*paths):
    return answer("validate", *paths)["snapshot"]["coverage"]


def copy_of_one_page():
    """Its objects would pass for a whole cluster."""
    items = [pod(), pod(namespace="kube-system")]
    page = {"apiVersion": "v1", "kind": "List", "items": items, "metadata": {"continue": "more"}}
    Path("pods.json").write_text(json.dumps(page))
    kubesnap("redact", "pods.json", "--output-file", "copy.json")
    return items


def test_what_was_partial_stays_so_until_another_input_completes_it():
    items = copy_of_one_page()
    assert coverage("copy.json")["pods"] == "partial"
    with_nodes = coverage("copy.json", dump(node()))
    assert (with_nodes["pods"], with_nodes["nodes"]) == ("partial", "complete")
    assert coverage("copy.json", dump(*items))["pods"] == "complete"


def test_a_copy_that_lost_objects_is_partial():
    kubesnap("redact", HEALTHY, "--output-file", "copy.json")
    copy = json.loads(Path("copy.json").read_text())
    copy["items"].remove(next(item for item in copy["items"] if item["kind"] == "Pod"))
    Path("copy.json").write_text(json.dumps(copy))
    assert (coverage(HEALTHY)["pods"], coverage("copy.json")["pods"]) == ("complete", "partial")


def test_a_damaged_original_stays_damaged():
    kubesnap("redact", dump(node(), pod(cpu="much")), "--output-file", "copy.json")
    assert kubesnap("validate", "copy.json").code == 1


def test_a_copy_says_where_its_time_comes_from():
    kubesnap("redact", HEALTHY, "--output-file", "copy.yaml")
    assert "from the newest time in the snapshot" in kubesnap("validate", "copy.yaml").out


def test_a_copy_says_what_it_cannot_show():
    kubesnap("redact", HEALTHY, "--output-file", "copy.json")
    assert "is a redacted copy" in kubesnap("report", "copy.json").err


@pytest.mark.parametrize(("argument", "is_wrong"), [("--listen=:9000", False), ("--verbose", True)])
def test_a_port_that_only_an_argument_names_is_no_mismatch(argument, is_wrong):
    app = container(args=[argument], ports=[{"containerPort": 80}])
    spec = {"selector": {"app": "web"}, "ports": [{"port": 80, "targetPort": 9000}]}
    source = dump(node(), pod(app="web", spec={"containers": [app]}), obj("v1", "Service", "web", "shop", spec=spec))
    kubesnap("redact", source, "--output-file", "copy.json")
    assert ("service-port-mismatch" in [each["rule"] for each in answer("check", "copy.json")["findings"]]) is is_wrong
