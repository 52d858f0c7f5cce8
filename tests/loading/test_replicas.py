"""Replicas are read and redacted through a template. The answers must be those of the plain path."""

import contextlib
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec import structs

import analyzer
from analyzer.loading.parsing import fast_yaml
from analyzer.loading.parsing.templates import Match
from tests.support import as_list, as_yaml, condition, container, kubesnap, node, pod, write

NAMES = [
    "web-abcde",
    "web-fghij",
    "10.0.0.1",
    "n1",
    "100m",
    '"1"',
    "node-2.example.com",
    "5fe13f5b-a8c7-4e32-ac0b-48580dc01b62",
]
TIMES = ['"2026-03-01T10:00:00Z"', '"2026-03-01T11:00:00.5+01:00"', "2026-03-01T09:00:00Z"]
ODD = [
    "true", "null", "~", "12e4567", "0x1F", "1.5", "7", "inf", "infinity", "yes", '""', "'a b'", '"a\\"b"', '"50%s"', "a: b", "a #b", "*x", "&x y",
    "[a", '"open', "web-abcde:", '"2026-13-01T00:00:00Z"', '"0001-01-01T00:00:00.000001Z"', '"***HIDDEN***"', "-5", "wéb-abcde", '"a b c"',
]  # fmt: skip


def replica():
    resources = {"requests": {"cpu": "100m"}}
    state = {"running": {"startedAt": "2026-03-01T10:00:00Z"}}
    ended = {
        "terminated": {
            "exitCode": 1,
            "reason": "StartError",
            "message": "it failed",
            "finishedAt": "2026-03-01T09:00:00Z",
        }
    }
    status = {
        "name": "app",
        "ready": True,
        "state": state,
        "lastState": ended,
        "resources": resources,
        "containerID": "containerd://abc",
    }
    return pod(
        "web-00000",
        app="web",
        metadata={"generateName": "web-", "annotations": {"note": "first\nname: second\nend 100%\n"}},
        spec={
            "containers": [container(env=[{"name": "PASSWORD", "value": "hunter2hunter2"}])],
            "volumes": [
                {"name": "kube-api-access-abcde"},
                {"name": "data-volume", "persistentVolumeClaim": {"claimName": "data-web-0"}},
            ],
        },
        status={
            "podIP": "10.0.0.9",
            "containerStatuses": [status],
            "conditions": [condition("Ready", "True"), condition("PodScheduled", "True")],
        },
    )


HEAD, _, REST = as_yaml(as_list([node(), replica()])).rpartition("- apiVersion: v1\n  kind: Pod")
LINES = ("- apiVersion: v1\n  kind: Pod" + REST[: REST.rindex("kind: List")]).replace("'", '"').splitlines()
WITH_A_VALUE = [number for number, line in enumerate(LINES) if ": " in line]
OWN = [
    number
    for number in WITH_A_VALUE
    if any(word in LINES[number] for word in ("Time", "At:", "uid", "nodeName", "IP", "ID", "kube-api"))
]


@st.composite
def dumps(draw):
    """Replicas that differ in their own fields and perhaps in any other, mostly by ordinary values."""
    varying = draw(st.lists(st.sampled_from(OWN), max_size=5)) + draw(
        st.lists(st.sampled_from(WITH_A_VALUE), max_size=2)
    )
    odd = draw(st.sets(st.tuples(st.integers(0, 4), st.sampled_from(varying or OWN)), max_size=1))
    text = HEAD
    for number in range(5):
        lines = [line.replace("web-00000", f"web-0000{number}") for line in LINES]
        for at in varying:
            choices = ODD if (number, at) in odd else TIMES[:2] if "2026" in LINES[at] else NAMES
            value = choices[number % 2] if number < 2 and choices is not ODD else draw(st.sampled_from(choices))
            lines[at] = f"{lines[at].partition(': ')[0]}: {value}"
        text += "\n".join(lines) + "\n"
    return text + "kind: List\n"


@contextlib.contextmanager
def plainly():
    with mock.patch("analyzer.loading.decoding.fast_path.matches", lambda texts: [Match(None)] * len(texts)):
        yield


def loaded(path):
    snapshot = analyzer.load(path)
    return (
        [structs.replace(each, location=0) for each in snapshot.pods],
        snapshot.problems,
        list(analyzer.objects(snapshot)),
    )


@settings(max_examples=400)
@given(dumps())
def test_loading_gives_what_the_plain_path_gives(text):
    path = write("dump.yaml", text)
    with plainly():
        expected = loaded(path)
    assert loaded(path) == expected


def with_env_names(*names):
    pods = ("\n".join(LINES).replace("web-00000", f"web-{name}").replace("PASSWORD", name) for name in names)
    return HEAD + "\n".join(pods) + "\nkind: List\n"


@settings(max_examples=120)
@example(with_env_names("first-name", "second-name"), "copy.yaml", ())
@given(dumps(), st.sampled_from(["copy.yaml", "copy.json"]), st.sampled_from([(), ("--anonymize",)]))
def test_redacting_gives_what_the_plain_path_gives(text, name, flags):
    """The second run takes the pseudonyms of the first."""

    def redacted():
        with mock.patch("secrets.token_bytes", bytes):
            return kubesnap("redact", write("dump.yaml", text), "--output-file", name, *flags), Path(name).read_text()

    with plainly():
        expected = redacted()
    assert redacted() == expected


@pytest.mark.parametrize("command", [["validate"], ["redact", "--output-file", "copy.yaml"]])
def test_what_replicas_share_is_parsed_once(command):
    pods = ("\n".join(LINES).replace("web-00000", f"web-{number:05}") for number in range(200))
    path = write("dump.yaml", HEAD + "\n".join(pods) + "\nkind: List\n")
    with mock.patch.object(fast_yaml, "to_json", wraps=fast_yaml.to_json) as parser:
        assert kubesnap(*command, path).code == 0
    assert sum(call.args[0].count(b"generateName: web-") for call in parser.call_args_list) < 10
