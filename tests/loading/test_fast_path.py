"""The fast path against PyYAML, and the fast decoder against jsonschema."""

import copy
import json
import random
from unittest import mock

import msgspec
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

import analyzer
from analyzer.kubectl.yaml_writer import to_yaml
from analyzer.loading.decoding.validation import schema_of, validator
from analyzer.loading.kinds.registry import API_TYPES
from analyzer.loading.parsing import fast_yaml
from tests.support import ROOT, as_list, as_yaml, fixture_items, node, pod, write

AWKWARD = [
    "inf", "nan", "infinity", ".inf", "12e4567", "=", "<<", "*x", "&a", "!x", "~", "null", "Null", "yes", "y", "0644",
    "1_000", "1e3", "0x1f", "\x1b[31m", "a: b", "- x", " lead", "trail ", "a\nb", "a\n\n", "#", "a #b", "", "'", '"',
    "\\", "\u2028", "\x85", "\t", "***HIDDEN***", "2026-01-01", "1:30", "word " * 40, "---", "a\n- b\n  metadata:",
]  # fmt: skip
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=20)
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1.5,
    2.0,
    2**70,
    1e300,
    "",
    "x",
    "1Gi",
    "1GB",
    "2026-01-01T00:00:00Z",
    "2026-01-01",
    [],
    [1],
    {},
    {"a": []},
]


def load(text, fast):
    with mock.patch.object(fast_yaml, "to_json", fast_yaml.to_json if fast else lambda text: None):
        loaded = analyzer.load(write("dump.yaml", text))
        return loaded, [loaded.store.fields(each) for each in loaded.pods]


@settings(max_examples=150)
@given(st.lists(TEXT, min_size=3, max_size=3), st.sampled_from([to_yaml, as_yaml]))
@example(["inf", "12e4567", "="], as_yaml)
def test_both_paths_give_the_same_objects(texts, writer):
    item = pod(
        metadata={"labels": {texts[0]: texts[1]}, "annotations": {"note": texts[2]}}, status={"message": texts[2]}
    )
    text = writer(as_list([node(), item]))
    (fast, fast_fields), (exact, exact_fields) = load(text, True), load(text, False)
    assert fast.nodes[0].equals_apart_from_place(exact.nodes[0])
    assert fast.pods[0].equals_apart_from_place(exact.pods[0])
    assert fast_fields == exact_fields == [item]
    assert (fast.pods[0].labels, fast.pods[0].message) == ({texts[0]: texts[1]}, texts[2])


def test_the_fast_path_is_what_reads_kubectls_output():
    assert json.loads(fast_yaml.to_json((ROOT / "fixtures/incident.yaml").read_bytes()))["items"] == fixture_items()


@given(
    st.recursive(
        TEXT | st.integers() | st.booleans() | st.none() | st.floats(allow_nan=False, allow_infinity=False),
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
        max_leaves=8,
    )
)
def test_pyyaml_reads_back_what_we_write(value):
    assert yaml.safe_load(to_yaml({"key": value})) == {"key": value}


def test_hand_written_scalars_are_typed_as_kubectl_types_them():
    text = "kind: Node\nmetadata: {name: a, labels: {x: yes, y: ~}}\nspec:\n  unschedulable: yes\n  taints: ~\n"
    text += "status: {capacity: {cpu: 1}}\n"
    for loaded, _ in (load(text, True), load(text, False)):
        assert (loaded.nodes[0].unschedulable, loaded.nodes[0].labels, loaded.problems) == (
            True,
            {"x": "yes", "y": ""},
            (),
        )


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


SAMPLES = {
    item["kind"]: item
    for case in ("scheduler-extras", "hpa-behavior", "node-events")
    for item in fixture_items() + fixture_items(ROOT / f"tests/conformance/cases/{case}/snapshot.yaml")
}


@pytest.mark.parametrize("kind", sorted(SAMPLES.keys() & API_TYPES.keys()))
def test_the_decoder_and_jsonschema_accept_the_same_objects(kind):
    rng, verdicts = random.Random(kind), set()
    for _ in range(200):
        item = copy.deepcopy(SAMPLES[kind])
        parent, key = rng.choice(list(places(item)))
        if rng.random() < 0.2:
            del parent[key]
        else:
            parent[key] = rng.choice(ODD_VALUES)
        try:
            accepted = bool(msgspec.json.decode(json.dumps(item), type=API_TYPES[kind]))
        except msgspec.ValidationError:
            accepted = False
        assert validator(schema_of(kind)).is_valid(item) == accepted, item
        verdicts.add(accepted)
    assert verdicts == {True, False}


def test_objects_keep_their_lines_in_a_list_of_many_runs():
    text = as_yaml(as_list(pod(f"web-{number}") for number in range(1000)))
    starts = [number for number, line in enumerate(text.splitlines(), 1) if line.startswith("- ")]
    assert len(text) > 3 * 64 * 1024
    assert sorted(each.line for each in analyzer.load(write("dump.yaml", text)).pods) == starts
