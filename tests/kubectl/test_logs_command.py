"""`logs`, with kubectl's flags and --grep."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import analyzer
from analyzer.kubectl.log_text import LogOptions, LogText
from tests.loading import forms
from tests.support import NOW, as_list, as_yaml, condition, container, deployment, kubesnap, node, pod, service, write

TWO = {"containers": [container("app"), container("proxy")], "initContainers": [container("setup")]}
NOT_READY = {"conditions": [condition("Ready", "False")]}
OBJECTS = [
    node(),
    deployment(),
    service(),
    pod("web-a", app="web", spec=TWO, status=NOT_READY),
    pod("web-b", app="web", spec=TWO),
    pod("web-c", app="web", spec=TWO),
    pod("db", namespace="data"),
]
LOGS = {
    "shop/web-a/app.log": "a starts\n",
    "shop/web-a/app-previous.log": "a: Connection refused\nbye",
    "shop/web-b/setup.log": "set up",
    "shop/web-b/app.log": "".join(f"b {number}\n" for number in range(12)),
    "shop/web-b/proxy.log": "proxy: connection refused\n",
    "data/db/app.log": "db: connection refused\n",
}
EARLY, LATE = "2026-03-01T11:00:00.000000001Z", "2026-03-01T11:58:00.000000002Z"
MUST_GATHER = "namespaces/data/pods/db/app/app/logs/current.log"


def bundle(files=None):
    files = files or {f"cluster-resources/pods/logs/{name}": text for name, text in LOGS.items()}
    return write("bundle.tar", forms.tar({"dump.yaml": as_yaml(as_list(OBJECTS)), **files}))


def logs(*arguments, files=None):
    return kubesnap("logs", *arguments, "-f", bundle(files), "--now", NOW.isoformat())


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ("web-b --tail 2", "b 10\nb 11\n"),
        ("pod/web-b proxy", "proxy: connection refused\n"),
        ("web-b --tail 0", ""),
        ("web-a -p --tail=1", "bye"),
        ("web-b --all-containers=true --tail 1", "set up\nb 11\nproxy: connection refused\n"),
        ("web-b --all-containers --prefix --tail 1", "[pod/web-b/setup] set up\n[pod/web-b/app] b 11\n[pod/web-b/proxy] proxy: connection refused\n"),
        ("deployment/web --tail 1", "b 11\n"),
        ("svc/web --tail 1", "b 11\n"),
        ("deploy/web --previous", "a: Connection refused\nbye"),
        ("deploy/web --all-pods --tail 1", "[pod/web-a/app] a starts\n[pod/web-b/app] b 11\n"),
        ("-l app=web", "a starts\n" + "".join(f"b {number}\n" for number in range(2, 12))),
        ("-l app=web --tail -1", "a starts\n" + LOGS["shop/web-b/app.log"]),
        ("--grep refused$ -i", "[shop/web-a/app previous] a: Connection refused\n[shop/web-b/proxy] proxy: connection refused\n"),
        ("--grep Conn|^b.1 deploy/web --tail 1", "[shop/web-a/app previous] a: Connection refused\n[shop/web-b/app] b 11\n"),
    ],
)  # fmt: skip
def test_flags(arguments, wanted):
    assert logs(*arguments.split(), "-n", "shop")[:2] == (0, wanted.encode())


def test_grep_searches_every_namespace_and_says_when_nothing_matches():
    assert logs("--grep", "connection").out.splitlines() == [
        "[data/db/app] db: connection refused",
        "[shop/web-b/proxy] proxy: connection refused",
    ]
    assert logs("--grep", "nowhere")[::2] == (
        1,
        "error: no line matches, in 6 logs. The snapshot has no log of 1 of 4 pods\n",
    )


def test_it_says_which_pod_and_container_it_chose():
    assert logs("deploy/web", "-n", "shop").err.splitlines() == [
        "Found 3 pods, using pod/web-b",
        'Defaulted container "app" out of: app, proxy, setup (init)',
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("web-c -n shop", 1, "In shop it has logs of web-a"),
        ("web-b", 1, "it is in shop: use -n"),
        ("-l app=none", 1, "no pod in namespace default matches the selector"),
        ("node/n1", 1, "n1"),
        ("--grep x -n empty", 1, "It has logs in data"),
        ("--grep (", 2, "not a regular expression"),
        ("db -n data --since soon", 2, "--since"),
        ("", 2, "-f names the snapshot"),
    ],
)
def test_what_is_missing_or_wrong(arguments, code, words):
    outcome = logs(*arguments.split())
    assert (outcome.code, outcome.out) == (code, "")
    assert words in outcome.err


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (MUST_GATHER, f"{EARLY} old\n{LATE} new one\n"),
        ("cluster-resources/pods/logs/data/db/app.log", f"{EARLY} old\n{LATE} new one\n"),
        ("podlogs/data_db_1f/app/0.log", f"{EARLY} stdout F old\n{LATE} stderr P new \n{LATE} stderr F one\n"),
        ("podlogs/data_db_1f/app/0.log", "".join(json.dumps({"log": log, "time": time}, separators=",:") + "\n" for log, time in (("old\n", EARLY), ("new one\n", LATE)))),
    ],
)  # fmt: skip
def test_the_collectors_timestamps(path, text):
    def out(*more):
        return logs("db", "-n", "data", *more, files={path: text}).out

    assert out() == "old\nnew one\n"
    assert out("--timestamps") == f"{EARLY} old\n{LATE} new one\n"
    assert out("--since", "5m") == out("--since-time", "2026-03-01T11:58:00Z") == "new one\n"


def test_a_programs_own_times_stay_and_serve_since():
    text = "2026-03-01T11:00:00Z old\n  its frame\n2026/03/01 11:59:00 new\n  its frame\n"
    files = {"cluster-resources/pods/logs/data/db/app.log": text}
    assert logs("db", "-n", "data", files=files).out == text
    assert logs("db", "-n", "data", "--since", "1h30m", files=files).out == text
    assert logs("db", "-n", "data", "--since", "5m", files=files).out == "2026/03/01 11:59:00 new\n  its frame\n"


def test_a_log_without_times_is_printed_whole_with_a_warning():
    outcome = logs("db", "-n", "data", "--since", "1s", "--timestamps")
    assert outcome.out == LOGS["data/db/app.log"]
    assert "leave nothing out" in outcome.err
    assert "without timestamps" in outcome.err


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text("a\n", max_size=6), max_size=6), st.integers(0, 8))
def test_tail_does_not_depend_on_how_the_log_is_cut(parts, count):
    filler = "x" * 70_000 + "\n"  # more than is read ahead
    lines = (filler + "".join(parts)).splitlines(keepends=True)
    text = LogText(iter(each.encode() for each in (filler, *parts)), has_times=False)
    assert b"".join(text.printed(LogOptions(tail=count))).decode() == "".join(lines[max(0, len(lines) - count) :])


def test_an_endless_log_streams():
    endless = iter(lambda: b"x" * 100_000, None)
    assert next(LogText(endless, has_times=False).printed(LogOptions(), b"[p] ")).startswith(b"[p] xxx")


def test_the_library_reads_objects_and_logs():
    loaded = analyzer.load(bundle())
    assert list(analyzer.objects(loaded, "svc")) == [service()]
    assert [each["metadata"]["name"] for each in analyzer.objects(loaded, "po", namespaces=["data"])] == ["db"]
    assert len(list(analyzer.objects(loaded))) == len(OBJECTS)
    assert list(analyzer.read_log(loaded, "web-a", namespace="shop", previous=True)) == ["a: Connection refused", "bye"]
    with pytest.raises(analyzer.NotFoundError, match="no log of container app"):
        analyzer.read_log(loaded, "web-c", namespace="shop")


def test_the_library_never_passes_the_end_of_a_log_for_all_of_it():
    path = bundle({MUST_GATHER: "".join(f"{LATE} {number}\n" for number in range(5000))})
    assert list(analyzer.read_log(analyzer.load(path), "db", namespace="data", tail=2)) == ["4998", "4999"]
    with pytest.raises(analyzer.KubesnapError, match="whole_logs=True"):
        analyzer.read_log(analyzer.load(path), "db", namespace="data")
    assert len(list(analyzer.read_log(analyzer.load(path, whole_logs=True), "db", namespace="data"))) == 5000


@pytest.mark.parametrize(
    ("habit", "plain"),
    [
        ("logs web-a --follow --max-log-requests 9 -n shop", "logs web-a -n shop"),
        ("get pods -A -w", "get pods -A"),
        ("-o yaml get nodes --show-managed-fields", "get nodes -o yaml"),
        ("version --short", "version"),
    ],
)
def test_flags_that_mean_nothing_for_a_snapshot_are_accepted(habit, plain):
    path = bundle()
    assert kubesnap(*habit.split(), "-f", path)[:2] == (0, kubesnap(*plain.split(), "-f", path)[1])


def test_a_prefix_names_no_container_where_the_file_does_not():
    outcome = logs("web-b", "-n", "shop", "--all-containers", "--prefix", files={"k3s/podlogs/shop-web-b": "up\n"})
    assert outcome.out == "[pod/web-b] up\n"
