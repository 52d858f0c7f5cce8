"""`use`, and its index."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from analyzer.cli import default_snapshot
from analyzer.loading import loader
from tests.loading import forms
from tests.support import HEALTHY, INCIDENT, as_yaml, dump, fixture_items, kubesnap, node, obj, pod, write

POD = next(
    item["metadata"] for item in fixture_items() if item["kind"] == "Pod" and item["metadata"]["namespace"] == "shop"
)["name"]
COMMANDS = [
    ("report", "-o", "html"), ("report", "-o", "json", "--now", "2026-04-01T00:00:00Z"), ("check", "--assume-complete", "pods,pdb"),
    ("validate",), ("whatif", "--hpa-max"), ("describe", "node", "general-b1"), ("describe", "nodes"), ("describe", "node", "general"),
    ("describe", "pod", POD, "-n", "shop"), ("describe", "pod", POD), ("describe", "hpa/checkout", "-n", "shop"),
    ("get", "pod", POD, "-n", "shop", "-o", "yaml"), ("get", "node", "general-b1", "nowhere"), ("get", "widget", "w", "-o", "json"),
    ("logs", POD, "-n", "shop"),
]  # fmt: skip


@pytest.fixture
def loads(monkeypatch):
    """Grows by one each time that the input is read."""
    calls, read = [], loader.read_snapshot
    monkeypatch.setattr(loader, "read_snapshot", lambda *args, **kwargs: calls.append(1) or read(*args, **kwargs))
    return calls


def node_names():
    return kubesnap("get", "nodes", "-o", "name").out.split()


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_the_output_is_the_same(command, loads):
    odd = as_yaml(pod(cpu="2", limits={"cpu": "1"})) + "---\n" + as_yaml(obj("example.com/v1", "Widget", "w"))
    path = write(
        "bundle.tar", forms.tar({"dump.yaml": INCIDENT.read_bytes(), "odd.yaml": odd, f"{POD}.log": "x" * 100_000})
    )
    without = kubesnap(*command, "-f", path)
    assert kubesnap("use", path).code == 0
    indexed = kubesnap(*command)
    _, _, after_the_defaults_name = indexed.err.partition("\n")
    assert (indexed._replace(err=after_the_defaults_name), len(loads)) == (without, 2)
    assert without.data or "not found" in without.err


@pytest.mark.parametrize(
    "options", [(), ("-o", "json"), ("-o", "markdown"), ("-n", "search"), ("--no-logs",)], ids=" ".join
)
def test_the_prepared_report_is_the_one_that_would_be_worked_out(options, monkeypatch):
    without = kubesnap("report", INCIDENT, *options)
    kubesnap("use", INCIDENT)
    if options[:1] in ((), ("-o",)):
        monkeypatch.setattr("analyzer.store.index.Index.snapshot", None)
    assert kubesnap("report", *options)[:2] == without[:2]


def test_a_configuration_in_the_folder_is_not_passed_over():
    kubesnap("use", INCIDENT)
    before = kubesnap("report").out
    write("kubesnap.yaml", "version: 1\nseverities: {hpa-at-max-replicas: 'off'}\n")
    assert kubesnap("report").out == kubesnap("report", INCIDENT).out != before


def test_arguments_and_the_environment_come_first():
    kubesnap("use", dump(node()))
    sources = [
        kubesnap("validate", "-o", "json", **more).json["snapshot"]["inputs"]
        for more in ({}, {"KUBESNAP_SNAPSHOT": str(HEALTHY)})
    ]
    assert sources == [["dump.yaml"], [str(HEALTHY)]]
    assert kubesnap("validate", INCIDENT, "-o", "json").json["counts"]["nodes"] == 6


def test_it_holds_in_another_folder_until_it_is_cleared(monkeypatch, tmp_path):
    kubesnap("use", dump(node()))
    monkeypatch.chdir("/")
    assert (node_names(), kubesnap("use").out) == (["node/n1"], f"{tmp_path / 'dump.yaml'}\n")
    kubesnap("use", "--clear")
    assert (kubesnap("report").code, list(default_snapshot.index_path().parent.iterdir())) == (2, [])


def test_without_use_nothing_is_written():
    kubesnap("report", INCIDENT)
    assert not default_snapshot.index_path().parent.parent.exists()


@pytest.mark.parametrize("given", ["bundle", "bundle/dump.yaml"])
def test_a_changed_input_is_read_again(given):
    path = dump(node("aa"), name="bundle/dump.yaml")
    kubesnap("use", given)
    before = path.stat()
    dump(node("bb"), name=path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert node_names() == ["node/bb"]


def test_a_changed_kubesnap_builds_it_again(loads, monkeypatch):
    kubesnap("use", dump(node()))
    monkeypatch.setattr(default_snapshot, "__version__", "9.9.9")
    assert (node_names(), node_names(), len(loads)) == (["node/n1"], ["node/n1"], 2)


@pytest.mark.parametrize("where", [0, 0.3, 0.7, 0.999])
@pytest.mark.parametrize("damage", ["cut", "flipped", "deleted"])
def test_a_damaged_index_is_built_again(damage, where, loads):
    kubesnap("use", dump(node()))
    index = default_snapshot.index_path()
    data = bytearray(index.read_bytes())
    at = int(where * len(data))
    data[at] ^= 1
    index.write_bytes(data[:at] if damage == "cut" else data)
    if damage == "deleted":
        index.unlink()
    assert (node_names(), len(loads)) == (["node/n1"], 2)


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_it_is_private_and_one_that_is_not_is_never_unpickled(loads):
    kubesnap("use", dump(node()))
    index = default_snapshot.index_path()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (index.parent, index)] == [0o700, 0o600]
    index.chmod(0o666)
    assert (node_names(), len(loads), stat.S_IMODE(index.stat().st_mode)) == (["node/n1"], 2, 0o600)


def test_commands_that_build_it_at_once():
    path = write("dump.yaml", HEALTHY.read_bytes())
    kubesnap("use", path)
    write(path, INCIDENT.read_bytes())
    running = [
        subprocess.Popen([sys.executable, "-m", "analyzer", "report", "-o", "json"], stdout=subprocess.PIPE)
        for _ in range(4)
    ]
    assert {process.communicate()[0] for process in running} == {kubesnap("report", path, "-o", "json").data}
    assert [each.name for each in default_snapshot.index_path().parent.iterdir()] == ["index"]


@pytest.mark.parametrize(
    ("given", "told"), [("-", "a pipe cannot"), ("nowhere", "no such file"), ("empty.yaml", "the file is empty")]
)
def test_a_failed_use_says_why(given, told, loads):
    kubesnap("use", dump(node()))
    write("empty.yaml", "")
    outcome = kubesnap("use", given)
    assert (outcome.code, told in outcome.err, node_names()) == (2, True, [])


def test_an_input_that_is_gone():
    kubesnap("use", dump(node()))
    Path("dump.yaml").unlink()
    outcome = kubesnap("report")
    assert (outcome.code, "the snapshot in use is gone" in outcome.err) == (2, True)
