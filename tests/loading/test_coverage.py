import json

import pytest

import analyzer
from tests.loading import forms
from tests.support import ago, as_json, as_list, dump, event, hpa, kubesnap, node, obj, pod, write

SYSTEM = pod("dns", namespace="kube-system")


def bundle(layout, **changes):
    files = {name: text for name, text in (forms.LAYOUTS[layout] | changes).items() if text is not None}
    return write("bundle.tar", forms.tar(files))


@pytest.mark.parametrize(
    ("items", "nodes", "pods"),
    [
        ([node(), SYSTEM, pod()], "complete", "complete"),
        ([node(), pod()], "complete", "partial"),
        ([node(), SYSTEM], "complete", "partial"),
        ([node()], "complete", "absent"),
        ([SYSTEM, pod()], "absent", "complete"),
        ([node(), SYSTEM, pod(on="gone")], "partial", "complete"),
        ([node(), SYSTEM, pod(namespace="other"), hpa()], "complete", "partial"),
    ],
)
def test_the_evidence_of_a_dump(items, nodes, pods):
    coverage = kubesnap("report", dump(*items), "-o", "json").json["snapshot"]["coverage"]
    assert (coverage["nodes"], coverage["pods"]) == (nodes, pods)


@pytest.mark.parametrize("layout", forms.LAYOUTS)
def test_what_a_layout_covers(layout):
    complete = (
        layout.startswith(("troubleshoot", "crust", "Sonobuoy", "microk8s", "kubectl output")) or "stream" in layout
    )
    coverage = analyzer.load(bundle(layout)).coverage
    assert (coverage["Pod"].extent, coverage["HorizontalPodAutoscaler"].extent) == (
        "complete" if complete else "partial",
        "absent",
    )


def test_a_cluster_info_dump_of_two_namespaces_is_partial():
    assert analyzer.load(write("dump", forms.stream(namespaces=("kube-system", "shop")))).coverage["Pod"].partial


def test_each_namespace_is_collected_failed_or_not_collected():
    names = [obj("v1", "Namespace", name) for name in (*forms.PODS, "secret")]
    changes = {
        "cluster-resources/namespaces.json": as_json(as_list(names, "NamespaceList")),
        "cluster-resources/pods/search.json": None,
        "cluster-resources/pods-errors.json": '{"search": "pods is forbidden"}',
    }
    summary = analyzer.validate(analyzer.load(bundle("troubleshoot.sh", **changes))).snapshot
    states = summary.namespaces["pods"]
    assert (states["shop"], states["search"], states["secret"]) == ("collected", "failed", "not collected")
    assert next(each.command for each in summary.missing if each.kind == "pods") == "kubectl get pods -A -o yaml"


def test_an_empty_member_is_a_loss_and_not_an_empty_cluster():
    loaded = analyzer.load(bundle("troubleshoot.sh", **{"cluster-resources/nodes.json": ""}))
    assert [str(each) for each in loaded.problems] == ["bundle.tar/cluster-resources/nodes.json: the file is empty"]
    assert (loaded.coverage["Node"].extent, loaded.coverage["Pod"].extent) == ("absent", "complete")


def test_a_namespace_called_logs_is_read():
    extra = {"cluster-resources/pods/logs.json": as_json(as_list([pod(namespace="logs", on="general-a1")]))}
    files = extra | forms.LAYOUTS["troubleshoot.sh"]
    assert "logs/p" in analyzer.load(write("bundle.tar", forms.tar(files))).objects["Pod"]


def test_a_pods_dump_completes_a_must_gather():
    gathered, pods = bundle("OpenShift must-gather"), dump(*forms.ITEMS[len(forms.NODES) :])
    assert [analyzer.load(*inputs).coverage["Pod"].extent for inputs in ([gathered], [gathered, pods])] == [
        "partial",
        "complete",
    ]
    assert analyzer.load(gathered, assume_complete=["pods"]).coverage["Pod"].extent == "complete"


def test_one_page_of_a_list_is_partial():
    page = as_list([SYSTEM, pod()], "PodList") | {"metadata": {"continue": "eyJ2"}}
    assert analyzer.load(write("page.json", json.dumps(page))).coverage["Pod"].partial


def test_kubectls_own_error_says_what_is_missing():
    refusal = (
        'Error from server (Forbidden): nodes is forbidden: User "x" cannot list resource "nodes" in API group ""\n'
    )
    loaded = analyzer.load(write("dump.yaml", dump(SYSTEM, pod()).read_text() + refusal))
    assert loaded.coverage["Node"].reasons[0] == "kubectl failed to list them"


def test_the_text_tables_of_a_rancher_bundle_are_read():
    pods = "NAMESPACE   NAME   READY   STATUS    RESTARTS   AGE\nshop        web    1/1     Running   0          5m\n"
    files = {
        "host/k3s/kubectl/nodesdescribe": "Name:   n1\nRoles:  <none>\nLabels:  a=b\nUnschedulable:  false\n",
        "host/k3s/kubectl/pods": pods,
    }
    loaded = analyzer.load(write("logs.tar", forms.tar(files)))
    assert ([each.name for each in loaded.nodes], [each.path for each in loaded.pods]) == (["n1"], ["shop/web"])
    assert "Rancher log collector" in loaded.layouts
    assert loaded.coverage["Pod"].partial


@pytest.mark.parametrize("order", [1, -1])
def test_the_newest_duplicate_wins(order):
    copies = [
        dump(pod(cpu=cpu, metadata={"resourceVersion": version}), name=f"{version}.yaml")
        for cpu, version in (("1", "9"), ("2", "10"))
    ]
    assert [each.demand.requested["cpu"] for each in analyzer.load(*copies[::order]).pods] == [2000]


def test_an_event_in_both_groups_is_one():
    newer = obj("events.k8s.io/v1", "Event", "e", "shop", regarding={"kind": "Pod", "name": "p"}, note="it failed")
    assert [each.message for each in analyzer.load(dump(newer, event("e", "p"))).events] == ["it failed"]


@pytest.mark.parametrize(
    ("other", "told"),
    [
        ([node("x"), pod("q", "x")], "different clusters"),
        ([node(heard=7200), pod("q")], "different times"),
        ([pod("q", metadata={"creationTimestamp": ago(10**7)})], None),
    ],
)
def test_inputs_that_do_not_belong_together(other, told):
    loaded = analyzer.load(dump(node(metadata={"resourceVersion": "1"}), pod()), dump(*other, name="other.yaml"))
    messages = [each.message for each in loaded.problems]
    assert [told in message for message in messages] == ([True] if told else [])


def test_the_capture_time_is_the_newest_thing_that_has_happened():
    loaded = analyzer.load(dump(node(heard=50), pod(metadata={"deletionTimestamp": ago(-30)})))
    assert loaded.captured_at.strftime("%Y-%m-%dT%H:%M:%SZ") == ago(50)


@pytest.mark.parametrize("format_", ["text", "markdown", "html"])
def test_partial_pods_give_lower_bounds(format_):
    out = kubesnap("report", dump(node(), node("n2"), pod()), "-o", format_).out
    assert all(words in out for words in ("lower bound", "\u2265100m", "may still fit: at most"))


def test_without_pods_totals_are_unknown():
    path = dump(node(), node("n2"))
    first = kubesnap("report", path, "-o", "json").json["nodes"][0]
    assert (first["pods"], first["class"], first["resources"]["cpu"]["requests"]) == (None, None, None)
    assert "unknown, not 0" in kubesnap("describe", "nodes", "-f", path).err


@pytest.mark.parametrize(
    "text",
    [
        forms.PLAIN[forms.PLAIN.index("    name: general-c1") :],
        forms.SAVED["JSON"][forms.SAVED["JSON"].index("        {", 20_000) :] + forms.PLAIN,
        forms.PLAIN.encode() + forms.PLAIN.encode("utf-16"),
        forms.PLAIN + "> apiVersion: v1\n> kind: Pod\n",
        forms.stream() + as_json(forms.typed("Event", [])),
    ],
    ids=["YAML without its start", "JSON without its start", "two encodings", "quoted lines", "a stream that stops"],
)
def test_a_loss_that_the_form_shows(text):
    loaded = analyzer.load(write("dump", text))
    assert (loaded.problems[0].severity, loaded.coverage["Pod"].extent) == ("error", "partial")


@pytest.mark.parametrize(
    "path", ["logs/pods.yaml", "pods-external-secrets.yaml", "yamls/cluster/all.yaml", "cluster-resources/all.json"]
)
def test_a_plain_folder_is_read_whatever_its_names_suggest(path):
    dump(pod(), name=f"folder/{path}")
    assert len(analyzer.load("folder").pods) == 1


def test_an_error_on_another_kind_does_not_excuse_missing_pods():
    changes = {
        "cluster-resources/events/extra.json": "[]",
        "cluster-resources/leases-errors.json": '{"extra": "forbidden"}',
    }
    assert analyzer.load(bundle("troubleshoot.sh", **changes)).coverage["Pod"].reasons == ("not collected from extra",)


def test_objects_whose_names_are_masked_alike_stay_apart():
    nodes = [node("***HIDDEN***", metadata={"uid": uid}) for uid in "ab"]
    loaded = analyzer.load(dump(*nodes, SYSTEM, pod(on="***HIDDEN***")))
    assert (len(loaded.nodes), loaded.coverage["Pod"].extent) == (2, "partial")


def test_two_copies_that_differ_with_no_version_get_a_warning():
    loaded = analyzer.load(dump(hpa()), dump(hpa(bounds=(1, 9)), name="other.yaml"))
    assert ["counted in place of" in each.message for each in loaded.problems] == [True]


def test_what_crust_gather_saw_deleted_is_not_counted():
    loaded = analyzer.load(dump(node(), pod(metadata={"annotations": {"crust-gather.io/deleted": ago(5)}})))
    assert (loaded.pods, loaded.skipped) == ((), {"deleted Pod": 1})
