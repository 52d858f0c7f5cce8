"""What was not collected never reads as an empty list."""

import json
import re

import pytest

import analyzer
from tests.support import as_list, as_yaml, deployment, dump, event, kubesnap, node, obj, pod, service, write

CLUSTER = [node(), pod(), pod(namespace="kube-system"), pod(namespace="blog")]


@pytest.mark.parametrize(
    ("command", "collect"),
    [
        ("get svc -A", "kubectl get services -A -o yaml"),
        ("get deploy -n shop", "kubectl get deployments -A -o yaml"),
        ("get pv -o name", "kubectl get persistentvolumes -o yaml"),
        ("describe svc -A", "kubectl get services -A -o yaml"),
        ("events -A -o name", "kubectl get events -A -o yaml"),
        ("events -A", "kubectl get events -A -o yaml"),
    ],
)
def test_a_kind(command, collect):
    outcome = kubesnap(*command.split(), "-f", dump(*CLUSTER))
    assert (outcome.code, outcome.out) == (1, "")
    assert "not collected" in outcome.err
    assert collect in outcome.err
    assert "No resources found" not in outcome.err


@pytest.mark.parametrize("format_", ["json", "yaml", "jsonpath={.items}", "custom-columns=A:.a", "name", "wide"])
@pytest.mark.parametrize("kinds", ["svc", "nodes", "pods", "hpa", "events", "all", "deploy,hpa"])
def test_a_program_gets_no_empty_list(kinds, format_):
    outcome = kubesnap("get", kinds, "-A", "-l", "a=b", "-o", format_, "-f", dump(deployment()))
    assert (outcome.code, outcome.out) == (1, "")


def test_one_kind_that_is_missing_among_several_fails_the_command():
    outcome = kubesnap("get", "nodes,hpa", "-A", "-o", "name", "-f", dump(*CLUSTER))
    assert (outcome.code, outcome.out) == (1, "node/n1\n")


def test_the_library_gives_no_empty_list():
    loaded = analyzer.load(dump(*CLUSTER, service()))
    with pytest.raises(analyzer.NotFoundError, match="kubectl get hpa"):
        analyzer.objects(loaded, "hpa")
    with pytest.raises(analyzer.NotFoundError, match="no services from namespace blog"):
        analyzer.objects(loaded, "svc", namespaces=["shop", "blog"])
    assert list(analyzer.objects(loaded, "pods", namespaces=["quiet"])) == []


@pytest.mark.parametrize(
    ("command", "objects", "told"),
    [
        ("why pod", [node()], "Cannot tell which pods are pending: pods were not collected"),
        ("why pod -n blog", [node(), pod()], "Cannot tell which pods are pending in blog"),
        ("why hpa", CLUSTER, "Cannot tell whether there are any HPAs"),
        ("why node", [pod()], "Cannot tell which nodes are failing"),
        ("why svc", CLUSTER, "Cannot tell which services are failing"),
        ("why svc -n blog", [*CLUSTER, service()], "Cannot tell which services are failing in blog"),
        ("timeline", CLUSTER, "warnings may be missing"),
        ("timeline -n quiet", CLUSTER, "Cannot tell what happened"),
        ("timeline -n blog", [node(), pod(), event("e", "p")], "Cannot tell all that happened in blog"),
        ("report", CLUSTER, "Not in the snapshot: hpas"),
        ("utilization", [pod()], "Nodes:          not collected"),
    ],
)
def test_an_analysis_does_not_say_none(command, objects, told):
    text = kubesnap(*command.split(), "-f", dump(*objects)).out
    assert told in text
    assert (
        re.findall(r"\b(?:[Nn]one|Nothing(?! is wrong in what was checked)|No pod is|No warning|No HPA)\b", text) == []
    )


def test_the_page_does_not_say_that_there_were_no_events():
    page = kubesnap("report", dump(*CLUSTER), "-o", "html").out
    assert ("Its events were not collected." in page, "No events in" in page) == (True, False)


def test_a_namespace_is_empty_only_if_the_kind_was_asked_for_there():
    of_one = kubesnap("get", "svc", "-n", "blog", "-f", dump(*CLUSTER, service()))
    assert "has no services from namespace blog" in of_one.err
    assert "No resources found" not in of_one.err
    path = dump(*CLUSTER, service(), service(namespace="kube-system"))
    of_all = kubesnap("get", "svc", "-n", "blog", "-o", "json", "-f", path)
    assert (of_all.code, json.loads(of_all.out)["items"]) == (0, [])
    assert of_all.err.startswith("No resources found in blog namespace.")
    assert "warning" not in of_all.err


def test_the_members_of_all_share_a_line():
    outcome = kubesnap("get", "all", "-n", "shop", "-f", dump(*CLUSTER, service()))
    assert "service/web" in outcome.out
    (warning,) = outcome.err.splitlines()
    assert warning.endswith(
        "kubectl get replicationcontrollers,daemonsets,deployments,replicasets,statefulsets,"
        "horizontalpodautoscalers,cronjobs,jobs -A -o yaml"
    )


def test_a_must_gather_has_only_some():
    role = obj("rbac.authorization.k8s.io/v1", "ClusterRole", "view")
    write("mg/cluster-scoped-resources/rbac.authorization.k8s.io/clusterroles/view.yaml", as_yaml(role))
    write("mg/namespaces/shop/core/pods.yaml", as_yaml(as_list([pod()], "PodList")))
    write("mg/namespaces/shop/core/services.yaml", as_yaml(as_list([service()], "ServiceList")))
    assert "only some clusterroles" in kubesnap("get", "clusterroles", "-f", "mg").err
    assert "only some services" in kubesnap("get", "svc", "-A", "-f", "mg").err
    assert kubesnap("get", "svc", "-n", "shop", "-f", "mg").err == ""


def bundle(**ingress_lists):
    for name in ("shop", "blog", "kube-system"):
        write(f"b/cluster-resources/pods/{name}.json", json.dumps(as_list([pod(namespace=name)], "PodList")))
    write("b/cluster-resources/nodes.json", json.dumps(as_list([node()], "NodeList")))
    for name, api_version in ingress_lists.items():
        empty = {"apiVersion": api_version, "kind": "IngressList", "items": []}
        write(f"b/cluster-resources/ingress/{name.replace('_', '-')}.json", json.dumps(empty))
    return "b"


@pytest.mark.parametrize("is_redacted", [False, True])
def test_an_empty_list_shows_that_its_namespace_was_collected(is_redacted):
    path = bundle(shop="networking.k8s.io/v1", kube_system="networking.k8s.io/v1", blog="example.com/v1")
    if is_redacted:
        path = "copy.json"
        kubesnap("redact", "b", "--output-file", path)
    assert "No resources found in shop namespace." in kubesnap("get", "ing", "-n", "shop", "-f", path).err
    assert "Cannot tell" in kubesnap("get", "ing", "-n", "blog", "-f", path).err
    assert "only some ingresses" in kubesnap("get", "ing", "-A", "-f", path).err
    loaded = analyzer.load(path)
    assert [loaded.has_all("Ingress", name) for name in ("shop", "blog", "")] == [True, False, False]


def test_empty_lists_of_every_namespace_are_an_empty_kind():
    path = bundle(**dict.fromkeys(("shop", "blog", "kube_system"), "networking.k8s.io/v1"))
    assert kubesnap("get", "ing", "-A", "-f", path).err == "No resources found\n"
    assert re.search(r"Ingress +0\n", kubesnap("api-resources", path).out)


def test_an_empty_list_of_no_known_namespace_shows_nothing():
    loaded = analyzer.load(
        dump(*CLUSTER),
        write("a.json", json.dumps(as_list([], "ServiceList"))),
        write("b.json", json.dumps({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClassList", "items": []})),
    )
    assert (loaded.has_all("Service", "shop"), loaded.has_all("PriorityClass")) == (False, True)


def test_only_what_did_not_exist_is_ignored():
    path = dump(*CLUSTER)
    assert kubesnap("get", "pod", "gone", "--ignore-not-found", "-f", path)[:] == (0, b"", "")
    assert kubesnap("get", "svc", "gone", "--ignore-not-found=true", "-f", path).code == 1


def test_logs_by_selector_say_that_pods_are_missing():
    assert "has no pods" in kubesnap("logs", "-l", "app=web", "-f", dump(node())).err
