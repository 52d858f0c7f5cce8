import gzip
import io
import textwrap
import zipfile

import pytest

import analyzer
from analyzer.loading import limits
from tests.loading import forms
from tests.support import as_json, as_list, as_yaml, dump, hpa, kubesnap, node, obj, pod, write


@pytest.mark.parametrize("writer", [as_yaml, as_json])
def test_a_problem_names_the_file_line_object_and_field(writer):
    text = writer(as_list([node(), pod("web-1", memory="1GB"), pod("web-2", cpu=[1]), pod("web-3")]))
    line = next(number for number, each in enumerate(text.splitlines(), 1) if "1GB" in each)
    loaded = analyzer.load(write("dump.yaml", text))
    assert str(loaded.problems[0]) == (
        f"dump.yaml:{line}: pod shop/web-1: spec.containers[0].resources.requests.memory: "
        '"1GB" is not a quantity (did you mean 1G or 1Gi?)'
    )
    assert [problem.object for problem in loaded.problems] == ["pod shop/web-1", "pod shop/web-2"]
    assert [each.name for each in loaded.pods] == ["web-3"]
    assert loaded.coverage["Pod"].partial


@pytest.mark.parametrize(
    ("item", "told"),
    [
        (pod(spec={"containers": "app"}), 'spec.containers: expected a list, got "app"'),
        (pod(spec={"containers": [{}]}), "spec.containers[0].name: is missing"),
        (pod(metadata={"creationTimestamp": "noon"}), "expected a time such as"),
        (pod(cpu="1e999999999"), "passes the limit on a quantity's size"),
        (pod(memory="512mi"), "did you mean 512Mi?"),
        (hpa(spec={"maxReplicas": "10"}), 'spec.maxReplicas: expected a whole number, got "10"'),
        (pod() | {"kind": "Pdo"}, '"Pdo" is not a kind of v1 (did you mean Pod?)'),
        (pod() | {"apiVersion": "apps/v1"}, '"apps/v1" has no Pod'),
        (pod(metadata={"name": ""}), "pod without a name: metadata.name: is empty"),
        ("text", "not a Kubernetes object"),
    ],
)
def test_what_was_expected(item, told):
    outcome = kubesnap("validate", dump(node(), item), COLUMNS="300")
    assert outcome.code == 1
    assert told in outcome.out


def test_what_a_server_would_merely_reject_is_kept():
    items = hpa(spec={"metrics": [{"type": "Magic"}]}), pod(cpu="2", limits={"cpu": "1"}, metadata={"labels": {"v": 2}})
    outcome = kubesnap("validate", dump(*items), "-o", "json", "--strict")
    assert (outcome.code, [each["severity"] for each in outcome.json["problems"]]) == (0, ["warning"] * 3)
    assert (outcome.json["counts"]["pods"], outcome.json["counts"]["hpas"]) == (1, 1)


def test_other_kinds_are_counted():
    loaded = analyzer.load(dump(node(), obj("v1", "Secret", "s", "shop"), obj("longhorn.io/v1beta2", "Node", "n1")))
    assert (loaded.skipped, loaded.problems, len(loaded.nodes)) == ({"Node": 1, "Secret": 1}, (), 1)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "the file is empty"),
        ("Dear support,\nit is broken.\n", "holds no Kubernetes objects"),
        ("name: chart\nversion: 1\n", "holds no Kubernetes objects"),
        (bytes(range(256)) * 9, "holds no Kubernetes objects"),
        ("NAME   READY   STATUS\nweb    1/1     Running\n", "a table that kubesnap cannot read"),
        ('{"selfLink": "/api/v1/nodes", "Items": []}', "Go's internal field names"),
        ("apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: No", "cut short"),
        ('{"apiVersion": "v1", "items": [{"kind', "cut short"),
        (as_yaml(obj("v1", "Service", "s")), "it holds only 1 Service"),
        ("The connection to the server localhost:8080 was refused\n", "kubectl reported"),
    ],
)
def test_input_of_which_nothing_can_be_used(content, told):
    outcome = kubesnap("report", write("input.yaml", content))
    assert (outcome.code, outcome.out) == (2, "")
    assert all(words in outcome.err for words in ("input.yaml", told, "kubesnap collect"))


def test_a_missing_file():
    assert kubesnap("report", "nowhere.yaml")[::2] == (2, "error: nowhere.yaml: no such file or folder\n")


@pytest.mark.parametrize("format_", ["text", "markdown", "html", "json"])
def test_every_report_says_what_was_left_out(format_):
    path = dump(node(), pod("good"), pod("broken", memory="1GB"))
    outcome = kubesnap("report", path, "-o", format_)
    assert (outcome.code, kubesnap("report", path, "--strict").code) == (0, 1)
    assert "shop/broken" in outcome.out
    assert "shop/broken" in outcome.err


@pytest.mark.parametrize("spelling", ["'***HIDDEN***'", "***HIDDEN***", "***TOKEN_SECRET_1A2B***"])
def test_a_masked_quantity_is_unknown(spelling):
    text = as_yaml(as_list([node(), node("n2"), pod(memory="MASK"), pod("q", "n2")])).replace("MASK", spelling)
    nodes = {each.name: each.resources for each in analyzer.report(analyzer.load(write("dump.yaml", text))).nodes}
    assert (nodes["n1"]["memory"].requests, nodes["n1"]["memory"].free, nodes["n1"]["cpu"].requests) == (
        None,
        None,
        100,
    )
    assert nodes["n2"]["memory"].requests == 128 * 2**20


def test_masked_resources_are_unknown():
    item = pod(spec={"containers": [{"name": "app", "resources": "***HIDDEN***"}]})
    figures = analyzer.report(analyzer.load(dump(node(), item))).total.resources["cpu"]
    assert (figures.requests, figures.limits) == (None, None)


def test_links_out_of_the_input_are_not_followed(tmp_path):
    dump(node(), name="bundle/nodes.yaml")
    (tmp_path / "bundle/pods.yaml").symlink_to(dump(pod(), name="outside.yaml").absolute())
    loaded = analyzer.load("bundle")
    assert (loaded.pods, [str(each) for each in loaded.problems]) == (
        (),
        ["bundle/pods.yaml: is a link, and was not followed"],
    )


def _laughs():
    levels = "".join(f"  l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 12))
    return f"kind: Node\nmetadata: {{name: a}}\nspec:\n  l0: &l0 x\n{levels}"


def _wrapped(times):
    data = forms.PLAIN.encode()
    for _ in range(times):
        data = forms.tar({"inner.tar": data})
    return data


@pytest.mark.parametrize(
    ("make", "told"),
    [
        (lambda: gzip.compress(bytes(4 * limits.MIB)), "limit on unpacked size"),
        (lambda: forms.tar({f"{n}.log": "" for n in range(101)}), "limit on member count"),
        (lambda: forms.zipped({f"{n}.log": "" for n in range(101)}), "limit on member count"),
        (lambda: _wrapped(6), "limit on archives nested in archives"),
        (_laughs, "limit of 1,000,000 values"),
        (lambda: "kind: Node\nspec: " + "[" * 5000 + "]" * 5000, "limit of 100 levels"),
        (lambda: '{"kind": "Node", "spec": ' + "[" * 200_000 + "]" * 200_000 + "}", "limit of 100 levels"),
        (lambda: "kind: Node\nx: " + "y" * (17 * limits.MIB), "limit of 16 MiB"),
        (lambda: "items:\n" + "- 1\n" * 2000, "limit of 1,000 entries"),
        (lambda: "[]\n" * 10_001, "limit of 10,000 entries"),
        (lambda: '{"kind":"X"}\n' * 10_001, "limit of 10,000 entries"),
        (
            lambda: gzip.compress(b'{"kind":"Namespace","metadata":{"name":"a"}}\n' * 21_000),
            "limit on repeated objects",
        ),
        (lambda: bytes(65 * limits.MIB), "16 MiB in a row are NUL"),
        (lambda: "{items: [{a: " + "b" * (17 * limits.MIB), "limit of 16 MiB"),
        (lambda: "#\n" * 100_001, "limit of 100,000 lines"),
        (lambda: "a: 1\n" * 100_002, "limit of 100,000 lines"),
    ],
)
def test_limits(make, told, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BASE", limits.MIB)
    monkeypatch.setattr(limits, "MEMBERS", 100)
    with pytest.raises(analyzer.KubesnapError, match=told):
        analyzer.load(write("input", make()))


@pytest.mark.parametrize("writer", [as_yaml, as_json, forms.kyaml, lambda items: textwrap.indent(as_yaml(items), "  ")])
def test_the_limit_on_an_object_does_not_bind_its_list(writer, monkeypatch):
    text = writer(as_list([node(), *(pod(f"web-{number}") for number in range(300))]))
    monkeypatch.setattr(limits, "OBJECT_BYTES", text.count("\n") - 100)
    loaded = analyzer.load(write("dump", text))
    assert (len(loaded.pods), loaded.problems) == (300, ())


def test_members_past_the_base_must_have_taken_up_room(monkeypatch):
    monkeypatch.setattr(limits, "MEMBERS_BASE", 100)
    files = {"dump.yaml": as_yaml(as_list([node()]))} | {f"{n}.log": "" for n in range(2000)}
    for roomy in (forms.tar(files), forms.zipped(files)):
        assert len(analyzer.load(write("input", roomy)).nodes) == 1
    with pytest.raises(analyzer.KubesnapError, match="100 plus one for every 32 bytes"):
        analyzer.load(write("input", gzip.compress(forms.tar(files))))


def test_a_zip_with_a_password():
    data = bytearray(forms.zipped({"dump.yaml": forms.PLAIN}))
    data[zipfile.ZipFile(io.BytesIO(data)).start_dir + 8] |= 1
    with pytest.raises(analyzer.KubesnapError, match="needs a password"):
        analyzer.load(write("locked.zip", data))
