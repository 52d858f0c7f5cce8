import csv
import io
import random

import pytest

import analyzer
from tests.support import GI, MI, ZONE, container, dump, kubesnap, node, node_metrics, obj, pod, pod_metrics, snapshot

KEYS = [
    "node",
    "namespace",
    "workload",
    "pod",
    "container",
    "qos",
    "zone",
    "pool",
    "instance-type",
    "node-label:x",
    "pod-label:app",
    "namespace-label:team",
]


def random_cluster(rng):
    """With its totals, in millicores and in thousandths of a byte for each node."""
    items = [node(f"n{n}", labels={ZONE: rng.choice("ab")} | ({"x": "y"} if n % 2 else {})) for n in range(4)]
    cpu, memory, count = 0, dict.fromkeys(("n0", "n1", "n2", "n3"), 0), 0
    for number in range(rng.randint(1, 25)):
        on, phase = rng.choice([*memory, None]), rng.choice(["Running", "Running", "Succeeded"])
        app, side, init, milli = (rng.randrange(1, 900) for _ in range(4))
        inits = [container("init", f"{init}m", None), container("side", f"{side}m", None, restartPolicy="Always")]
        spec = {"initContainers": inits, "overhead": {"cpu": "7m"}}
        items.append(
            pod(
                f"p{number}",
                on,
                f"{app}m",
                f"{milli}001m",
                namespace=rng.choice("st"),
                app=rng.choice([None, "a", "b"]),
                spec=spec,
                status={"phase": phase},
            )
        )
        if on and phase == "Running":
            cpu, count = cpu + max(app + side, init) + 7, count + 1
            memory[on] += milli * 1000 + 1
    return snapshot(*items), count, cpu, sum(-(-each // 1000) for each in memory.values())


def assert_adds_up(groups, pods, resources):
    assert sum(group.pods for group in groups) == pods
    for name in ("cpu", "memory"):
        for side in ("requests", "limits"):
            assert sum(getattr(group.resources[name], side) for group in groups) == getattr(resources[name], side)
    for group in (group for group in groups if group.groups):
        assert_adds_up(group.groups, group.pods, group.resources)


@pytest.mark.parametrize("seed", range(20))
def test_every_grouping_adds_up_to_the_total(seed):
    rng = random.Random(seed)
    loaded, pods, cpu, memory = random_cluster(rng)
    for by in (*KEYS, *(rng.sample(KEYS, rng.randint(2, 3)) for _ in range(8))):
        result = analyzer.capacity(loaded, by)
        total = result.total
        assert (total.pods, total.resources["cpu"].requests, total.resources["memory"].requests) == (
            pods,
            cpu,
            memory,
        ), by
        assert_adds_up(result.groups, pods, total.resources)


def test_pods_on_no_node_are_apart():
    result = analyzer.capacity(
        snapshot(node(), pod(), pod("waiting", None, "3"), pod("astray", "gone", "2")), "namespace"
    )
    assert [each.resources["cpu"].requests for each in (result.total, result.unscheduled, result.on_missing_nodes)] == [
        100,
        3000,
        2000,
    ]


def test_a_filter_never_changes_a_nodes_totals():
    loaded = snapshot(node(), node("n2"), pod(), pod("q", cpu="1", namespace="other"))
    (only,) = analyzer.capacity(loaded, "node,namespace", namespaces=["shop"]).groups
    assert (only.name, only.resources["cpu"].requests, [each.name for each in only.groups]) == ("n1", 1100, ["shop"])


def test_sort_top_and_label_columns():
    loaded = snapshot(node(), pod("a", memory="1Gi", app="x"), pod("b", memory="2Gi", app="y"), pod("c", cpu="3"))
    result = analyzer.capacity(loaded, "pod", sort="memory", top=2, label_columns=["app"])
    assert [(each.name, each.labels) for each in result.groups] == [("shop/b", {"app": "y"}), ("shop/a", {"app": "x"})]
    assert (result.omitted, result.total.pods) == (1, 3)


def test_usage_and_what_is_idle():
    loaded = snapshot(node(), pod(cpu="1"), pod("q", cpu="2"), pod_metrics(cpu="250000000n"), node_metrics(cpu="400m"))
    by_node, by_namespace = (analyzer.capacity(loaded, by).groups[0] for by in ("node", "namespace"))
    assert (by_node.resources["cpu"].usage, by_node.resources["cpu"].idle, by_node.usage_is_partial) == (
        400,
        2600,
        False,
    )
    assert (by_namespace.resources["cpu"].usage, by_namespace.resources["cpu"].idle, by_namespace.usage_is_partial) == (
        250,
        750,
        True,
    )


def test_without_metrics_those_columns_are_absent():
    path = dump(node(), pod())
    assert "USED" not in kubesnap("capacity", path).out
    assert "usage" not in kubesnap("capacity", path, "-o", "csv").out


def test_what_a_sum_hides():
    heavy = pod("q", "n2", "1", "1Gi", app="db", spec={"initContainers": [container("restore", "3")]})
    result = analyzer.capacity(snapshot(node(), node("n2"), pod(cpu="500m", memory="8Gi"), heavy))
    assert [(each.node, each.cpu, each.memory) for each in result.largest_pods] == [("n2", 1000, 7 * GI)] * 2
    assert [(each.resource, each.amount, each.nodes) for each in result.stranded] == [("cpu", 3500, ["n1"])]
    assert [(each.container, each.request, each.app_request) for each in result.init_driven] == [
        ("restore", 3000, 1000)
    ]


def test_csv_cells_cannot_run_as_formulas():
    path = dump(
        node(), *(pod(f"p{n}", metadata={"labels": {"x": text}}) for n, text in enumerate(["=1+1", "@a", "\t-2"]))
    )
    rows = list(csv.DictReader(io.StringIO(kubesnap("capacity", path, "--by", "pod-label:x", "-o", "csv").out)))
    assert [row["pod-label:x"] for row in rows] == ["' -2", "'=1+1", "'@a", "total"]
    assert rows[-1]["memory_requests"] == str(3 * 128 * MI)


@pytest.mark.parametrize(
    ("flag", "value", "told"),
    [
        ("--by", "nods", "did you mean node?"),
        ("--resource", "mem", "it has cpu, memory"),
        ("--sort", "x", "cannot sort"),
    ],
)
def test_wrong_calls(flag, value, told):
    outcome = kubesnap("capacity", dump(node(), pod()), flag, value)
    assert (outcome.code, told in outcome.err) == (2, True)


def namespace(name, **labels):
    return obj("v1", "Namespace", name, metadata={"labels": labels})


def test_by_a_label_of_namespaces():
    pods = [pod(namespace=name, cpu=f"{n}00m") for n, name in enumerate(["a", "b", "plain", "lost"], 1)]
    cluster = snapshot(node(), namespace("a", team="red"), namespace("b", team="red"), namespace("plain"), *pods)
    result = analyzer.capacity(cluster, "namespace-label:team")
    requests = {group.name: group.resources["cpu"].requests for group in result.groups}
    assert requests == {"red": 300, "<none>": 300, "<unknown>": 400}
    assert "1 namespace were not collected (lost)" in result.caveats[-1]
    assert analyzer.capacity(cluster, "namespace-label:team", namespaces=["a"]).caveats == []
    assert 'has the label "taem"' in analyzer.capacity(cluster, "namespace-label:taem", namespaces=["a"]).caveats[0]


def test_a_label_column_that_matches_nothing_says_so():
    cluster = snapshot(node(labels={"rack": "1"}), namespace("shop", team="red"), pod())
    (caveat,) = analyzer.capacity(cluster, label_columns=["rack,rakc"]).caveats
    assert caveat.startswith('-L matches nothing: no group that is listed has the label "rakc"')
    result = analyzer.capacity(cluster, "namespace", label_columns=["team"])
    assert (result.caveats, result.groups[0].labels) == ([], {"team": "red"})


def test_room_on_nodes_that_take_no_pods_is_marked():
    cordon = {"unschedulable": True}
    nodes = [node(), node("down", ready="Unknown", spec=cordon), node("drained", spec=cordon)]
    path = dump(*nodes, pod(on="down", cpu="1"))
    options = ("capacity", path, "--by", "zone,node", "--assume-complete", "pods")
    (zone,) = kubesnap(*options, "-o", "json").json["groups"]
    assert (zone["not_ready_nodes"], zone["cordoned_nodes"], zone["unavailable"]["cpu"]) == (1, 1, 7000)
    closed = {each["name"]: each["unavailable"].get("cpu") for each in zone["groups"]}
    assert closed == {"n1": None, "down": 3000, "drained": 4000}
    text = kubesnap(*options).out
    assert all(mark in text for mark in ("7 (1 not ready, 1 cordoned)", "3 (not ready)", "4 (cordoned)"))
    rows = csv.DictReader(io.StringIO(kubesnap(*options, "-o", "csv").out))
    assert [row["cpu_unavailable"] for row in rows] == ["3000", "4000", "0", "7000"]
