"""Extended resources in `capacity` and the report."""

import re

import analyzer
from tests.support import GI, container, dump, kubesnap, node, pod, snapshot

GPU = "nvidia.com/gpu"
TAINTED = {"taints": [{"key": GPU, "effect": "NoSchedule"}]}


def gpu_node(name, **more):
    return node(name, status={"allocatable": {GPU: "4"}}, **more)


def gpu_pod(name, on, gpus, cpu="100m"):
    app = container(cpu=cpu, memory="1Gi")
    app["resources"]["requests"][GPU] = str(gpus)
    return pod(name, on, spec={"containers": [app]})


def test_gpus_fill_a_node():
    cluster = snapshot(node(), gpu_node("g1"), pod(cpu="2"), gpu_pod("train", "g1", 3))
    assert [(each.name, each.fullness_percent) for each in analyzer.report(cluster).nodes] == [("g1", 75), ("n1", 50)]
    assert [group.name for group in analyzer.capacity(cluster).groups] == ["g1", "n1"]


def test_the_largest_pod_with_gpus_is_on_one_node_and_tolerates_its_taint():
    nodes = [node(), gpu_node("g1", spec=TAINTED), gpu_node("g2", spec=TAINTED), gpu_node("down", ready="False")]
    cluster = snapshot(*nodes, gpu_pod("a", "g1", 3), gpu_pod("b", "g2", 2))
    largest = {each.most: each for each in analyzer.capacity(cluster).largest_pods}
    assert largest["cpu"].node == "n1"
    found = largest[GPU]
    assert (found.node, found.extended, found.cpu, found.memory) == ("g2", {GPU: 2}, 3900, 7 * GI)


def test_no_free_gpu_is_said():
    assert f"No pod with {GPU} fits" in kubesnap("capacity", dump(gpu_node("g1"), gpu_pod("a", "g1", 4))).out


def test_stranded_gpus_and_the_room_that_busy_gpus_strand_behind_a_taint():
    nodes = [gpu_node("no-cpu"), gpu_node("open"), gpu_node("tainted", spec=TAINTED)]
    pods = [gpu_pod("a", "no-cpu", 1, cpu="4"), gpu_pod("b", "open", 4), gpu_pod("c", "tainted", 4)]
    stranded = {each.resource: each for each in analyzer.capacity(snapshot(*nodes, *pods)).stranded}
    assert (stranded[GPU].amount, stranded[GPU].nodes, stranded[GPU].exhausted) == (3, ["no-cpu"], ["cpu"])
    assert (stranded["cpu"].amount, stranded["cpu"].nodes, stranded["cpu"].exhausted) == (3900, ["tainted"], [GPU])


def test_the_pods_of_a_gpu_table_add_up():
    path = dump(node(), node("n2"), gpu_node("g1"), pod(), pod("q", "n2"), pod("r", "n2"), gpu_pod("a", "g1", 1))
    text = kubesnap("capacity", path, "--resource", GPU).out
    counts = re.findall(r"^(g1|2 without it|total) +\u2265?(\d+)", text, re.MULTILINE)
    assert counts == [("g1", "1"), ("2 without it", "3"), ("total", "4")]
