"""Parts that do not belong together, beside parts that only look so."""

from pathlib import Path

import pytest

import analyzer
from tests.loading import forms
from tests.support import (
    NOW,
    ago,
    as_list,
    as_yaml,
    condition,
    deployment,
    dump,
    event,
    kubesnap,
    node,
    obj,
    pod,
    write,
)


def marked(item, mark, version="1"):
    item["metadata"] |= {"uid": f"{mark}-{item['metadata']['name']}", "resourceVersion": version}
    return item


def cluster(mark, nodes=("n1", "n2"), heard=0, app="web", version="1"):
    items = [node(name, heard=heard) for name in nodes]
    items += [pod(f"{app}-{number}", name) for number, name in enumerate(nodes)]
    return [marked(item, mark, version) for item in (*items, pod("dns", nodes[0], namespace="kube-system"))]


def codes(*inputs):
    return [(each.code, each.severity) for each in analyzer.load(*inputs).problems if each.code]


def as_arguments(*parts):
    return [dump(*items, name=f"in/{number}.yaml") for number, items in enumerate(parts)]


def as_folder(*parts):
    return [as_arguments(*parts)[0].parent]


def as_archive(*parts):
    return [write("in.tar", forms.tar({f"{n}.yaml": as_yaml(as_list(items)) for n, items in enumerate(parts)}))]


def as_one_file(*parts):
    return [write("in.yaml", "".join(as_yaml(as_list(items)) for items in parts))]


in_every_form = pytest.mark.parametrize("given", [as_arguments, as_folder, as_archive, as_one_file])
A, B = cluster("a"), cluster("b", ("m1", "m2"), app="db")


@in_every_form
@pytest.mark.parametrize(
    "parts",
    [
        (A, B),
        (A, cluster("b")),
        (A[:2], A[2:], B[:2], B[2:]),
        (A[:2], B[2:]),
        (A[2:], B[2:]),
        [[marked(obj("v1", "Namespace", "kube-system"), mark)] for mark in "ab"],
    ],
    ids=["other nodes", "same names", "a file a kind", "nodes and foreign pods", "pods alone", "kube-system"],
)
def test_two_clusters(given, parts):
    assert codes(*given(*parts)) == [("two-clusters", "error")]


@in_every_form
@pytest.mark.parametrize(
    "parts",
    [
        (A, A),
        (A[:2], A[2:]),
        (A, A[2:3]),
        [[item] for item in (*A, node("idle"))],
        (A, [pod("orphan", "gone")]),
        [[node(name), pod(name, name)] for name in "xyz"],
        ([*A[:2], *A[2:4]], [*cluster("a", heard=4000)[:2], A[4]]),
    ],
    ids=["twice", "a file a kind", "overlap", "a file an object", "orphan", "a file a node", "another namespace later"],
)
def test_one_cluster_in_parts(given, parts):
    assert codes(*given(*parts)) == []


@pytest.mark.parametrize("order", [1, -1])
def test_no_sick_pod_vanishes_behind_its_namesake(order):
    sick = marked(pod("db", status={"conditions": [condition("Ready", "False")]}), "a")
    well = marked(pod("db", "m1"), "b", "99")
    pods = analyzer.load(*as_folder(*[[*A, sick], [*B, well]][::order])).objects["Pod"]
    assert (pods["shop/db"].ready, pods["shop/db~2"].ready) == (False, True)


@in_every_form
@pytest.mark.parametrize(
    "earlier",
    [cluster("a", heard=7200), cluster("a", app="old", version="0"), [marked(pod("web-0"), "before", "0")]],
    ids=["hours apart", "a rollout between", "a pod made anew"],
)
def test_two_moments(given, earlier):
    inputs = given(earlier, A)
    assert codes(*inputs) == [("two-moments", "warning")]
    assert "Evidence: mixed" in " ".join(kubesnap("check", *inputs).out.split())
    assert "too high" in " ".join(analyzer.check(analyzer.load(*inputs)).caveats)


def test_a_kubelets_own_list_is_no_other_moment():
    static = pod("web-0", metadata={"uid": "07bd11a0"})
    assert codes(*as_folder(A, [static])) == []


def test_a_later_dump_completes_a_bundle():
    gathered = write("bundle.tar", forms.tar(forms.LAYOUTS["OpenShift must-gather"]))
    heard = {"status": {"conditions": [condition("Ready", "True", lastHeartbeatTime="2027-01-01T00:00:00Z")]}}
    later = dump(*(item | heard if item["kind"] == "Node" else item for item in forms.ITEMS))
    assert (codes(gathered, later), analyzer.load(gathered, later).coverage["Pod"].extent) == ([], "complete")
    assert codes(dump(*forms.ITEMS, name="first.yaml"), later) == [("two-moments", "warning")]


NODES = [node(name) for name in ("n1", "n2", "n3")]


@pytest.mark.parametrize(
    ("rest", "odd"),
    [
        (NODES, event("e", "p", last=-1800)),
        (NODES, node("fast", heard=-7200)),
        (NODES[:1], pod(metadata={"creationTimestamp": ago(-7200)})),
        ([event(name, "p", last=0) for name in "abc"], event("e", "p", last=-86_400)),
    ],
    ids=["event", "heartbeat", "one node", "no nodes"],
)
def test_one_time_does_not_move_the_clock(rest, odd):
    loaded = analyzer.load(*as_arguments(rest, [odd]))
    assert (loaded.captured_at, [each.code for each in loaded.problems]) == (NOW, ["time-outlier"])


@pytest.mark.parametrize(
    "items",
    [
        [node(), pod()],
        [node(), node("n2", heard=7200)],
        [node(heard=7200, ready="Unknown"), event("e", "p", last=0)],
        [node(heard=7200), node("n2", heard=7200), event("e", "p", last=0), event("f", "p")],
        [node(heard=80_000), *(event(f"e{number}", "p", last=7200 * number) for number in range(4))],
    ],
    ids=["a quiet cluster", "a silent node", "no ready node", "two agree", "scattered"],
)
def test_the_newest_time_is_believed(items):
    loaded = analyzer.load(dump(*items))
    assert (loaded.captured_at, loaded.problems) == (NOW, ())


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("live", [deployment(), obj("v1", "Service", "web", "shop")])
def test_a_manifest_that_lost_is_reported(live, order):
    manifest = dump(live | {"metadata": {"name": "web", "namespace": "shop"}}, name="pr.yaml")
    (problem,) = analyzer.load(*[dump(*A, live), manifest][::order]).problems
    assert (problem.file, problem.code) == ("pr.yaml", "manifest-not-applied")


@pytest.mark.parametrize(
    ("name", "target", "extent"),
    [
        ("more.yaml", "../outside.yaml", "partial"),
        ("shop", "..", "partial"),
        ("more.yaml", "gone.yaml", "partial"),
        ("latest.yaml", "0.yaml", "complete"),
        ("README.md", "../outside.yaml", "complete"),
    ],
)
def test_a_skipped_link(name, target, extent):
    (folder,) = as_folder(A)
    dump(pod(), name="outside.yaml")
    Path(folder, name).symlink_to(target)
    assert analyzer.load(folder).coverage["Pod"].extent == extent
