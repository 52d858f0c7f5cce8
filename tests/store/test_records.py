"""Every object of any kind is kept, from every layout and container."""

import json
import pickle
import tempfile
from pathlib import Path

import pytest
import yaml

import analyzer
from analyzer.store import blocks
from tests.loading import forms
from tests.support import as_json, as_list, as_yaml, dump, kubesnap, node, obj, pod, write

SERVICE = obj("v1", "Service", "web", "shop", spec={"ports": [{"port": 80}]})
WIDGET = obj("example.com/v1", "Widget", "w", "shop", spec={"sha": "12e4567", "on": "yes"})
SECRET = obj(
    "v1", "Secret", "key", "shop", type="Opaque", data={"password": "TOPSECRET"}, stringData={"user": "TOPSECRET"},
    metadata={"annotations": {"kubectl.kubernetes.io/last-applied-configuration": "TOPSECRET"}},
)  # fmt: skip
PLACES = {
    "troubleshoot.sh": ("cluster-resources/services/shop.json", "cluster-resources/custom-resources/widgets.example.com/shop.yaml"),
    "OpenShift must-gather": ("image/namespaces/shop/core/services.yaml", "image/namespaces/shop/example.com/widgets/w.yaml"),
    "kubectl cluster-info dump": ("shop/services.json", "shop/widgets.json"),
    "crust-gather": ("namespaces/shop/v1/service/web.yaml", "namespaces/shop/example.com-v1/widget/w.yaml"),
    "support-bundle-kit": ("yamls/namespaced/shop/v1/services.yaml", "yamls/namespaced/shop/example.com/v1/widgets.yaml"),
    "Velero backup": ("resources/services/namespaces/shop/web.json", "resources/widgets.example.com/namespaces/shop/w.json"),
    "OpenShift Insights": ("namespaces/shop/core/services/web.json", "namespaces/shop/example.com/widgets/w.json"),
    "Sonobuoy": ("resources/ns/shop/core_v1_services.json", "resources/ns/shop/example.com_v1_widgets.json"),
    "eck-diagnostics": ("shop/services.json", "shop/widgets.json"),
    "kubectl output": ("services.yaml", "more/anything.yaml"),
}  # fmt: skip


def get(*arguments, stdin=b""):
    outcome = kubesnap("get", *arguments, stdin=stdin)
    assert outcome.code == 0, outcome.err
    return outcome


@pytest.mark.parametrize("container", ["tar", "tar, backwards", "zip"])
@pytest.mark.parametrize("layout", PLACES)
def test_other_kinds_in_every_layout(layout, container):
    files = forms.LAYOUTS[layout] | dict(
        zip(PLACES[layout], (as_json(forms.bare([SERVICE])), as_yaml(WIDGET)), strict=True)
    )
    data = forms.CONTAINERS[container](files)
    assert get("svc,widgets", "-A", "-o", "json", "-f", "-", stdin=data).json["items"] == [SERVICE, WIDGET]


@pytest.mark.parametrize("layout", PLACES)
def test_damage_in_another_kind_is_a_warning(layout):
    cut = as_json(as_list([SERVICE] * 2))[:-200]
    whole, damaged = (
        write(f"{n}.tar", forms.tar(forms.LAYOUTS[layout] | more))
        for n, more in enumerate(({}, {PLACES[layout][0]: cut}))
    )
    outcome = kubesnap("validate", damaged, "--strict", "-o", "json")
    assert (outcome.code, [each["severity"] for each in outcome.json["problems"]]) == (0, ["warning"])
    assert analyzer.load(damaged).coverage["Pod"] == analyzer.load(whole).coverage["Pod"]


@pytest.mark.parametrize("other", [SERVICE, WIDGET])
def test_a_broken_item_of_another_kind_in_a_dump(other):
    text = as_yaml(as_list([node(), other | {"spec": "BROKEN"}, pod()]))
    loaded = analyzer.load(write("dump.yaml", text.replace("BROKEN", "[a")))
    assert [(each.severity, each.object) for each in loaded.problems] == [
        ("warning", f"{other['kind'].lower()} shop/{other['metadata']['name']}")
    ]
    joined = analyzer.load(write("dump.yaml", text.replace("BROKEN\n- ", "[a\n  ")))
    assert [each.severity for each in joined.problems] == ["error"]


def test_a_kind_is_known_by_its_group():
    path = dump(node(), obj("longhorn.io/v1beta2", "Node", "disk", "longhorn"))
    assert get("nodes", "-o", "name", "-f", path).out == "node/n1\n"
    assert get("nodes.longhorn.io", "-A", "-o", "name", "-f", path).out == "node.longhorn.io/disk\n"


def test_a_definition_gives_a_kind_its_names():
    names = {"kind": "Widget", "plural": "widgetry", "shortNames": ["wg"]}
    definition = obj(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        "widgetry.example.com",
        spec={"group": "example.com", "names": names},
    )
    path = dump(definition, WIDGET)
    assert {
        get(word, "-n", "shop", "-o", "name", "-f", path).out for word in ("wg", "widgetry", "Widget.v1.example.com")
    } == {"widget.example.com/w\n"}


@pytest.mark.parametrize("writer", [as_yaml, as_json, forms.kyaml])
@pytest.mark.parametrize(
    "items",
    [
        as_list([pod(), SECRET, node()]),
        as_list(forms.bare([SECRET]), "SecretList"),
        as_list([as_list([SECRET])]),
        SECRET,
    ],
)
def test_of_a_secret_only_the_name_type_and_keys_are_kept(writer, items, monkeypatch):
    kept, compress = [], blocks.compress
    monkeypatch.setattr("analyzer.store.records.compress", lambda data: kept.append(data) or compress(data))
    secret = get("secret", "key", "-n", "shop", "-o", "json", "-f", write("secrets.yaml", writer(items))).json
    assert (secret["type"], secret["data"], secret["stringData"]) == ("Opaque", {"password": ""}, {"user": ""})
    assert kept
    assert b"TOPSECRET" not in b"".join(kept)


@pytest.mark.parametrize("form", forms.SAVED)
def test_objects_come_back_from_every_saved_form(form):
    printed = yaml.load(get("pods", "-A", "-o", "yaml", "-f", write("dump", forms.SAVED[form])).out, yaml.CSafeLoader)[
        "items"
    ]
    wanted = sorted(forms.ITEMS[len(forms.NODES) :], key=lambda item: "{namespace}/{name}".format(**item["metadata"]))
    assert [(each["metadata"]["uid"], each["spec"].get("volumes")) for each in printed] == [
        (each["metadata"]["uid"], each["spec"].get("volumes")) for each in wanted
    ]


def test_hand_written_scalars_in_fields_that_no_analysis_reads():
    text = "apiVersion: v1\nkind: Service\nmetadata: {name: a, labels: {x: yes}}\nspec:\n  ready: yes\n  mode: 0644\n"
    service = json.loads(get("svc", "a", "-o", "json", "-f", write("a.yaml", text)).out)
    assert (service["metadata"]["labels"], service["spec"]) == ({"x": "yes"}, {"ready": True, "mode": 420})


def test_a_large_store_leaves_no_file_behind(monkeypatch, tmp_path):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.setattr(blocks, "_MOST_IN_MEMORY", 10)
    assert get("svc", "-A", "-o", "json", "-f", dump(SERVICE)).json["items"] == [SERVICE]
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["dump.yaml"]


def test_a_snapshot_can_be_sent_to_another_process():
    loaded = pickle.loads(pickle.dumps(analyzer.load(dump(node()))))
    assert loaded.store.fields(loaded.nodes[0]) == node()


@pytest.mark.parametrize("as_items", [True, False])
def test_a_large_object_is_whole_though_loading_skips_its_bulk(as_items):
    data = {f"key-{number}": "kind: Pod\nmetadata:\n  name: inner\n" * 20 for number in range(40)}
    large = obj("v1", "ConfigMap", "large", "shop", data=data, metadata={"labels": {"size": "l"}})
    items = [node(), large, pod()]
    path = dump(*items) if as_items else write("dump.yaml", "---\n".join(map(as_yaml, items)))
    assert get("cm", "-l", "size=l", "-n", "shop", "-f", path, "-o", "json").json["items"] == [large]
    assert get("pods", "-A", "-f", path, "-o", "name").out == "pod/p\n"
