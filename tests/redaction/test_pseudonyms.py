"""What --anonymize replaces, and what it keeps."""

import json
import re
from pathlib import Path

import pytest

from analyzer.redaction.pseudonyms import Pseudonyms
from tests.support import INCIDENT, dump, fixture_items, kubesnap, node, obj, pod


def pseudonyms(*names):
    return Pseudonyms({}, set(names), set())


def test_no_name_of_the_fixture_is_left():
    kubesnap("redact", INCIDENT, "--output-file", "copy.json", "--anonymize")
    text = Path("copy.json").read_text()
    items = fixture_items()
    private = {item["metadata"]["name"] for item in items} | {item["metadata"].get("namespace") for item in items}
    private |= {each["image"] for item in items if item["kind"] == "Pod" for each in item["spec"]["containers"]}
    private |= set(re.findall(r"\b10(?:\.\d+){3}", INCIDENT.read_text()))
    left = {name for name in private - {None} if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)}
    assert "kube-system" in left
    assert {
        name for name in left if not re.match(r"kube-|default|coredns|aws-node|metrics-server|.*k8s\.io/", name)
    } == set()


def test_relations_between_names_hold():
    name = pseudonyms().name
    assert name("ledger") != "ledger"
    assert name("ledger-2") == name("ledger") + "-2"
    assert name("data-ledger-0") == f"{name('data')}-{name('ledger')}-0"
    assert name("etcd-alpha") == "etcd-" + name("alpha")
    assert name("ip-10-1-2-3").endswith(name("10.1.2.3").replace(".", "-"))


@pytest.mark.parametrize(
    "message",
    [
        "0/6 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }, 2 Insufficient cpu.",
        "Back-off pulling image at 2026-03-12T14:31:00Z after 1m30s, using 1.5Gi of requests.memory",
        "Error from server: not found",
    ],
)
def test_kubernetes_own_words_stay(message):
    assert pseudonyms("server", "lost-and-found", "back").message(message) == message


@pytest.mark.parametrize(
    ("message", "private"),
    [
        ("dial tcp db.acme.example:5432", "acme"),
        ("lookup vault on 10.96.0.10:53", "vault|10.96"),
        ("dial tcp [fd00:10:244::5]:80", "fd00"),
        ("no route to fd00::5.", "fd00"),
        ('secret "payroll" not found', "payroll"),
        ("mail ann@acme.com", "ann|acme"),
        ("pull 123456789012.dkr.ecr.aws/team/api", "123456789012|team"),
        ("as arn:aws:sts:eu:123456789012:role", "123456789012"),
        ('User "Annabel" cannot get pods', "Annabel"),
        ("as arn:aws:iam::123456789012:role", "123456789012|db8"),
        ("Welcome to Ledger", "(?i)ledger"),
        ("restarting failed container server in pod", "server"),
        ("taint {node-role.kubernetes.io/payroll: }", "payroll"),
    ],
)
def test_names_in_messages_are_replaced(message, private):
    assert not re.search(private, pseudonyms("ledger-db", "server").message(message))


def test_a_mistyped_selector_is_still_told():
    service = obj("v1", "Service", "front", "shop", spec={"selector": {"app": "storefrnt"}, "clusterIP": "10.0.0.1"})
    source = dump(node(), pod("storefront-abc-1", app="storefront"), service)
    kubesnap("redact", source, "--output-file", "copy.yaml", "--anonymize", "--assume-complete", "pods")
    assert "selects no pod: those of deployment" in kubesnap("check", "copy.yaml").out


def test_a_second_copy_gets_the_same_pseudonyms():
    def node_names(*names):
        flags = ("--output-file", "copy.json", "--anonymize", "--mapping-file", "names")
        kubesnap("redact", dump(*map(node, names)), *flags)
        return [item["metadata"]["name"] for item in json.loads(Path("copy.json").read_text())["items"][1:]]

    first, second = node_names("beta"), node_names("alpha", "beta")
    originals = json.loads(Path("names").read_text())["originals"]
    assert second[1:] == first
    assert [originals[name] for name in second] == ["alpha", "beta"]
