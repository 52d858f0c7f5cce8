"""Nodes' own logs, windows of time, context, and what a search could not read."""

import gzip
from datetime import UTC, datetime
from pathlib import Path

import pytest

import analyzer
from analyzer.kubectl.log_output import LogOutput
from analyzer.kubectl.log_search import Search
from analyzer.kubectl.log_text import LogOptions
from analyzer.kubectl.logs import LogRequest
from analyzer.store.log_times import time_of
from tests.loading import forms
from tests.support import as_list, as_yaml, dump, kubesnap, node, pod, write

OBJECTS = [
    node("n1.example.com"),
    node("n2.example.com"),
    pod("web", node="n1.example.com"),
    pod("db", node="n1.example.com"),
]
JOURNAL = "Mar 01 11:00:02 n1 kubelet[7]: needle\n"
KLOG = "E0301 11:00:02.000000       7 kubelet.go:1] needle\n"
DMESG = "[   12.000000] needle\n"


def logs(files, *arguments):
    return kubesnap(
        "logs", *arguments, "-f", write("bundle.tar", forms.tar({"dump.yaml": as_yaml(as_list(OBJECTS)), **files}))
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("host_service_logs/masters/kubelet_service.log", JOURNAL),
        ("nodes/n1.example.com/n1.example.com_logs_kubelet.gz", gzip.compress(JOURNAL.encode(), mtime=0)),
        ("nodes/n1.example.com/dmesg", DMESG),
        ("n1/kubelet.log", KLOG),
        ("n1/journal.log", JOURNAL),
        ("eks/kubelet/kubelet.log", JOURNAL),
        ("eks/containerd/containerd-log.txt", JOURNAL),
        ("eks/var_log/messages", JOURNAL),
        ("sosreport-n1-2026-03-01-abc/sos_commands/kernel/dmesg", DMESG),
        ("sosreport/sos_commands/kubernetes/journalctl_--no-pager_--unit_kubelet", JOURNAL),
        ("n1-2026-03-01_11_00_00/journald/k3s", JOURNAL),
        ("n1-2026-03-01_11_00_00/rke2/agent-logs/kubelet.log", KLOG),
        ("n1/service-logs/kubelet.log", KLOG),
    ],
)
def test_each_collector_s_logs_of_a_node(path, text):
    assert logs({path: text}, "--grep", "needle").out.endswith(" needle\n")
    assert logs({path: text}, "node/n1.example.com").out.endswith(" needle\n")
    assert logs({path: text}, "node/n2.example.com").code == 1


def test_a_log_that_names_no_host_is_of_the_node_beside_it():
    files = {
        "a/kernel/dmesg.current": DMESG,
        "a/kubelet/kubelet.log": JOURNAL,
        "b/kubelet/kubelet.log": JOURNAL.replace("n1", "n2"),
    }
    assert logs(files, "node/n1", "-c", "kernel").out == DMESG
    assert "has no log of kernel: it has kubelet" in logs(files, "node/n2", "-c", "kernel").err


def test_a_journal_of_several_nodes():
    text = f"-- Logs begin --\n{JOURNAL}  goes on\nMar 01 11:00:03 n2 kubelet[7]: other\n  too\n-- No entries --\n"
    assert logs({"host_service_logs/masters/kubelet_service.log": text}, "node/n1").out == f"{JOURNAL}  goes on\n"


def test_a_journal_as_an_input_of_its_own():
    assert kubesnap("logs", "node/n1", "-f", dump(*OBJECTS), "-f", write("kubelet.log", JOURNAL)).out == JOURNAL


def test_every_other_log_is_searched():
    rotated = "namespaces/shop/pods/web/app/app/logs/rotated/0.log.20260301-110000.gz"
    files = {rotated: gzip.compress(b"needle\n"), "audit_logs/audit.log": "needle\n", "gone.log": "needle\n"}
    assert logs(files, "--grep", "needle").out == "".join(f"[{path}] needle\n" for path in sorted(files))
    assert logs(files, "web", "-n", "shop", "--grep", "needle").out == f"[{rotated}] needle\n"


TIMED = {
    "logs/shop/web/app.log": "2026-03-01T11:00:01.500000000Z one\n2026-03-01T11:00:03.000000000Z four\n2026-03-01T11:00:09.000000000Z late",
    "db.log": "2026-03-01 12:00:00+01:00 early\n2026-03-01 12:00:02.250+01:00 three\n  at frame\n",
    "n1/kubelet.log": KLOG.replace("needle", "two"),
}


def test_a_window_is_merged_by_time():
    out = logs(TIMED, "--since-time", "2026-03-01T11:00:01Z", "--until-time", "2026-03-01T11:00:03Z").out
    assert [line.split()[-1] for line in out.splitlines()] == ["one", "two", "three", "frame", "four"]
    assert out.startswith("[shop/web/app] one\n[n1/kubelet.log] E0301")
    assert [line.split()[-1] for line in logs(TIMED, "--grep", "early|late|two", "--merge").out.splitlines()] == [
        "early",
        "two",
        "late",
    ]


def test_the_tail_is_that_of_the_window():
    assert logs(TIMED, "web", "-n", "shop", "--until-time", "2026-03-01T11:00:05Z", "--tail", "1").out == "four\n"


def test_context_is_as_in_grep():
    text = "".join(f"{word}\n" for word in "a b X c X d e f X".split())  # noqa: SIM905
    out = logs({"web.log": text}, "--grep", "X", "-C", "1").out
    assert out.replace("[shop/web/app] ", "").split() == "b X c X d -- f X".split()  # noqa: SIM905


def test_a_search_says_what_it_could_not_read():
    files = {
        "logs/shop/web/app.log": "fine\n",
        "logs/shop/db/app-logs-errors.log": "refused",
        "var/log/journal/a/system.journal": b"LPKSHHRH",
    }
    outcome = logs(files, "--grep", "needle")
    assert outcome.code == 1
    for words in (
        "app-logs-errors.log: the collector failed",
        "system.journal: it is a binary journal",
        "no log of 1 of 2 pods",
    ):
        assert words in outcome.err


def test_a_search_goes_on_past_a_log_that_is_gone():
    Path("bundle").mkdir()
    for name in ("web", "db"):
        write(f"bundle/{name}.log", "needle\n")
    snapshot = analyzer.load(dump(*OBJECTS), "bundle")
    Path("bundle/db.log").unlink()
    output = LogOutput(snapshot, Search(snapshot, LogRequest(namespace=None)).logs(), LogOptions())
    assert b"".join(output.pieces(merged=False)) == b"[shop/web/app] needle\n"
    assert [each.partition(":")[0] for each in output.warnings()] == ["bundle/db.log was left out"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (b"Dec 31 23:59:58 n1 kernel: x", "2025-12-31T23:59:58+00:00"),
        (b"Jan  1 00:00:01.5 n1 kernel: x", "2026-01-01T00:00:01.500000+00:00"),
        (b"I1231 23:59:58.000001 1 a.go:1] at 2020-01-01 00:00:00", "2025-12-31T23:59:58.000001+00:00"),
        (b"[Tue Aug  3 10:14:01 2021] x", "2021-08-03T10:14:01+00:00"),
        (b"I1399 23:59:58.000001 1 a.go:1] x", None),
    ],
)
def test_a_date_without_a_year_is_the_last_such_day(line, expected):
    time = time_of(line, datetime(2026, 1, 1, 0, 5, tzinfo=UTC))
    assert (time and time.isoformat()) == expected
