"""Trouble that must not read as healthy."""

import shlex
from pathlib import Path

import pytest

import analyzer
from analyzer.masking.results import masked
from tests.support import INCIDENT, container, kubesnap, node, pod, replicas, snapshot

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize(
    ("file", "rule", "name", "severity", "words"),
    [
        ("scheduler-down/dump.json", "pod-not-scheduled", "q-4", "error", "pending for 3h"),
        ("scheduler-down/dump.json", "workload-unavailable", "q", "error", "0 of 5"),
        (
            "statefulset-creates-no-pods/snapshot.yaml",
            "workload-without-pods",
            "ledger",
            "error",
            'serviceaccount "ledger"',
        ),
        ("quota/prod.yaml", "workload-without-pods", "ledger", "error", "0 of 3 pods"),
        ("quota/prod.yaml", "workload-without-pods", "ledger", "error", "quota"),
        ("node-readonly-filesystem/snapshot.yaml", "node-condition", "n1", "warning", "Remounting filesystem"),
        ("liveness-kills-ready-pod/snapshot.yaml", "pod-restarting", "web-1", "warning", "23 times"),
        ("gpu-marked-unhealthy/snapshot.yaml", "node-devices-missing", "gpu0", "warning", "offers 3 of its 4"),
    ],
)
def test_the_finding(file, rule, name, severity, words):
    findings = analyzer.check(analyzer.load(DATA / file)).findings
    (found,) = [each for each in findings if (each.rule, each.name) == (rule, name)]
    assert found.severity == severity
    assert words in found.message


def test_why_pod_blames_the_probe_for_exit_code_137():
    said = kubesnap("why", "pod", "web-1", "-n", "shop", "-f", DATA / "liveness-kills-ready-pod", "-o", "json").json
    assert "killed for failing its liveness probe, exit code 137" in said["pods"][0]["message"]


@pytest.mark.parametrize("command", [("report", "-o", "html"), ("timeline",), ("why", "pod", "web-0")])
def test_an_env_value_that_an_event_repeats_is_masked(command):
    out = " ".join(kubesnap(*command, "-f", DATA / "event-secret").out.split())
    assert "redis-cli -a *** ping" in out
    assert "ENVSECRET1" not in out


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("dial postgres://app:hunter2@db:5432/x", "dial postgres://app:***@db:5432/x"),
        ('{"password":"hunter2","user":"app"}', '{"password":"***","user":"app"}'),
        ("Authorization: Bearer abcdef123456", "Authorization: Bearer ***"),
        ("open app:hunter2@tcp(db:3306)", "open app:***@tcp(db:3306)"),
        ("tenant blue-whale, level info, pin 4711", "tenant ***, level info, pin ***"),
        ("Access denied (using password: YES)", "Access denied (using password: YES)"),
        ('secret "db" not found', 'secret "db" not found'),
    ],
)
def test_masking(text, expected):
    env = [
        {"name": name, "value": value}
        for name, value in (("TENANT", "blue-whale"), ("LOG", "info"), ("PIN_SECRET", "4711"))
    ]
    loaded = snapshot(pod(spec={"containers": [container(env=env)]}))
    assert masked(text, loaded) == expected


def test_a_rule_on_many_workloads_is_one_entry_and_its_command_runs():
    snapshot(node(), *(each for name in "abcde" for each in replicas(name, ["n1"], cpu=None)), name="my dump.yaml")
    out = kubesnap("check", "my dump.yaml").out
    assert out.count("pod-without-requests") == 1
    assert "5 workloads" in out
    command = kubesnap("check", "my dump.yaml", "-o", "json").json["findings"][-1]["command"]
    assert kubesnap(*shlex.split(command)[1:]).code == 0


def test_every_command_in_a_report_runs_as_pasted():
    commands = [
        line.strip()[2:]
        for line in kubesnap("report", INCIDENT, COLUMNS="400").out.splitlines()
        if line.strip().startswith("$ kubesnap")
    ]
    assert len(commands) > 5
    for command in commands:
        assert kubesnap(*shlex.split(command)[1:]).code in (0, 1), command
