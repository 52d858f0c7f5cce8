"""`api-resources` and `version`."""

import json

from analyzer.version import __version__
from tests.support import as_json, as_list, dump, kubesnap, node, obj, pod, service, write

ITEMS = [node(), pod("a"), pod("b", namespace="blog"), service(), obj("longhorn.io/v1", "Node", "l", "shop")]


def test_kinds_are_counted():
    assert [line.split() for line in kubesnap("api-resources", dump(*ITEMS)).out.splitlines()] == [
        ["NAME", "SHORTNAMES", "APIVERSION", "NAMESPACED", "KIND", "COUNT"],
        ["nodes", "no", "v1", "false", "Node", "1"],
        ["pods", "po", "v1", "true", "Pod", "2"],
        ["services", "svc", "v1", "true", "Service", "1"],
        ["nodes", "longhorn.io/v1", "true", "Node", "1"],
    ]


def test_filters():
    def names(*flags):
        return kubesnap("api-resources", "-o", "name", *flags, dump(*ITEMS)).out.split()

    assert names("--namespaced=false", "--verbs=list") == ["nodes"]
    assert names("--api-group", "longhorn.io") == ["nodes.longhorn.io"]
    assert names("-n", "blog") == ["pods"]


def test_every_object_can_be_got_by_a_listed_name():
    path = dump(*ITEMS)
    kinds = ",".join(kubesnap("api-resources", "-o", "name", path).out.split())
    assert len(kubesnap("get", kinds, "-A", "-o", "name", "-f", path).out.split()) == len(ITEMS)


def test_version_without_a_snapshot():
    outcome = kubesnap("version")
    assert (outcome.code, outcome.out) == (0, f"Client Version: kubesnap {__version__}\n")


def test_a_kubelet_does_not_stand_in_for_the_server():
    outcome = kubesnap("version", dump(node("a"), node("b")))
    assert outcome.out.splitlines()[1:] == ["Kubelet Version: v1.34.3 (2 nodes)"]
    assert "does not have the API server's version" in outcome.err


def test_the_version_of_a_bundle():
    write("b/cluster-resources/pods/shop.json", as_json(as_list([pod()], "PodList")))
    write("b/cluster-info/cluster_version.json", as_json({"info": {"gitVersion": "v1.31.2"}}))
    assert "Server Version: v1.31.2\n" in kubesnap("version", "b").out
    assert json.loads(kubesnap("version", "b", "-o", "json").out)["serverVersion"] == {"gitVersion": "v1.31.2"}


def test_a_kind_whose_definition_lacks_its_plural_can_be_got():
    spec = {"group": "example.com", "names": {"kind": "Widget"}}
    path = dump(
        obj("apiextensions.k8s.io/v1", "CustomResourceDefinition", "widgets.example.com", spec=spec),
        obj("example.com/v1", "Widget", "w", "default"),
    )
    assert kubesnap("api-resources", "--api-group", "example.com", "-o", "name", path).out == "widgets.example.com\n"
    assert kubesnap("get", "widgets", "-o", "name", "-f", path).out == "widget.example.com/w\n"
