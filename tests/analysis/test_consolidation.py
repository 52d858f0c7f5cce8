import random

import pytest
import yaml

import analyzer
from tests.scheduling.test_placement import allowed, cluster, constraints
from tests.support import GI, budget, deployment, dump, hpa, kubesnap, node, obj, pod, replicas, snapshot

CA = "cluster-autoscaler.kubernetes.io/"
CONTROL_PLANE = {"node-role.kubernetes.io/control-plane": ""}
SCRATCH = {"volumes": [{"name": "scratch", "emptyDir": {}}, {"name": "acmelogs", "hostPath": {"path": "/var/log"}}]}
# Without a pod in kube-system, a dump is taken for that of some namespaces only.
BASE = (
    node("base", labels=CONTROL_PLANE),
    pod("dns", "base", cpu="0", memory="0", namespace="kube-system", app="dns"),
)


def consolidate(*items, **options):
    return analyzer.whatif(snapshot(*BASE, *items), consolidate=True, **options)


def staying(result):
    return {each.node: each.code for each in result.consolidation.staying if each.node != "base"}


def annotated(annotations):
    return {"metadata": {"annotations": annotations}}


def web(**body):
    return pod("web-abc-0", app="web", **body)


def claimed(**volume):
    claim = obj("v1", "PersistentVolumeClaim", "data", "shop", spec={"volumeName": "pv"}, status={"phase": "Bound"})
    reference = {"kind": "PersistentVolumeClaim", "namespace": "shop", "name": "data"}
    return claim, obj("v1", "PersistentVolume", "pv", spec={"claimRef": reference, **volume})


USES_CLAIM = web(spec={"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]})
ON_N1 = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": ["n1"]}]}
CASES = [
    (None, [node(), web()]),
    ("control-plane", [node(labels=CONTROL_PLANE)]),
    ("serverless", [node(labels={"type": "virtual-kubelet"})]),
    ("annotation", [node(**annotated({CA + "scale-down-disabled": "true"}))]),
    (None, [node(**annotated({CA + "scale-down-disabled": "false"}))]),
    ("annotation", [node(**annotated({"karpenter.sh/do-not-disrupt": "true"}))]),
    ("annotation", [node(**annotated({"karpenter.sh/do-not-consolidate": "true"}))]),
    ("annotation", [node(), web(**annotated({CA + "safe-to-evict": "false"}))]),
    ("annotation", [node(), web(**annotated({"karpenter.sh/do-not-disrupt": "30m"}))]),
    ("annotation", [node(), web(**annotated({"karpenter.sh/do-not-evict": "true"}))]),
    ("annotation", [node(), web(kind="DaemonSet", **annotated({"karpenter.sh/do-not-disrupt": "true"}))]),
    (None, [node(), web(status={"phase": "Succeeded"}, **annotated({"karpenter.sh/do-not-disrupt": "true"}))]),
    ("no-controller", [node(), pod()]),
    (None, [node(), pod(**annotated({CA + "safe-to-evict": "true"}))]),
    ("local-storage", [node(), web(spec=SCRATCH)]),
    ("local-storage", [node(), web(spec=SCRATCH, **annotated({CA + "safe-to-evict-local-volumes": "scratch"}))]),
    ("local-storage", [node(), web(spec=SCRATCH, **annotated({CA + "safe-to-evict-local-volumes": "acmelogs"}))]),
    (None, [node(), web(spec=SCRATCH, **annotated({CA + "safe-to-evict-local-volumes": "scratch,acmelogs"}))]),
    (None, [node(), web(spec=SCRATCH, **annotated({CA + "safe-to-evict": "true"}))]),
    (None, [node(), web(spec=SCRATCH, kind="DaemonSet")]),
    (None, [node(), web(spec={"volumes": [{"name": "shm", "emptyDir": {"medium": "Memory"}}]})]),
    (None, [node(), USES_CLAIM, *claimed()]),
    ("local-storage", [node(), USES_CLAIM, *claimed(hostPath={"path": "/data"})]),
    ("local-storage", [node(), *claimed(nodeAffinity={"required": {"nodeSelectorTerms": [ON_N1]}})]),
    ("unknown", [node(), USES_CLAIM]),
    ("unknown", [node(), web(spec={"resourceClaims": [{"name": "gpu", "resourceClaimName": "gpu"}]})]),
    ("budget", [node(), web(), budget(allowed=0)]),
    ("budget", [node(), web(**annotated({CA + "safe-to-evict": "true"})), budget(allowed=0)]),
    (None, [node(), *replicas("web", ["n1", "n1"]), budget(allowed=1)]),
    ("no-room", [node(cpu="8"), web(cpu="5")]),
]


@pytest.mark.parametrize(("code", "items"), CASES)
def test_what_keeps_a_node(code, items):
    result = consolidate(*items)
    assert (result.removable, staying(result)) == (([], {"n1": code}) if code else (["n1"], {}))


@pytest.mark.parametrize("flags", [(), ("--anonymize",)])
@pytest.mark.parametrize(("code", "items"), CASES)
def test_a_redacted_copy_gives_the_same_answer(code, items, flags, tmp_path):
    assert kubesnap("redact", dump(*BASE, *items), "--output-file", tmp_path / "copy.tar.gz", *flags).code == 0
    result = analyzer.whatif(analyzer.load(tmp_path / "copy.tar.gz"), consolidate=True)
    assert {each.code for each in result.consolidation.staying} == {"control-plane", code} - {None}


def test_one_replica_that_was_annotated_by_hand_keeps_only_its_node():
    marked = pod("web-abc-9", "n2", app="web", **annotated({CA + "safe-to-evict": "false"}))
    result = consolidate(node(), node("n2"), node("n3"), web(), marked, pod("web-abc-1", "n3", app="web"))
    assert (result.removable, staying(result)) == (["n1", "n3"], {"n2": "annotation"})


def four_nodes():
    """With the base, 20 cpu, of which 6 are requested."""
    names = ["n1", "n2", "n3", "n4"]
    return *map(node, names), *replicas("web", names, cpu="1500m")


@pytest.mark.parametrize(("keep_free", "count"), [(None, 3), (25, 3), (26, 2), (50, 2), (51, 1), (71, 0)])
def test_keep_free_is_a_share_of_the_nodes_that_remain(keep_free, count):
    result = consolidate(*four_nodes(), keep_free=keep_free)
    assert (len(result.removable), result.after.nodes) == (count, 5 - count)
    assert (result.consolidation.freed["cpu"], result.consolidation.freed["memory"]) == (4000 * count, 8 * GI * count)


def test_it_combines_with_the_other_changes():
    assert len(consolidate(*four_nodes(), hpa(bounds=(1, 6)), hpa_max=True).removable) == 2
    assert len(consolidate(*four_nodes(), scale={"deployment/web": 2}).removable) == 4
    assert len(consolidate(*four_nodes(), add_nodes={"n1": 1}).removable) == 4
    drained = consolidate(*four_nodes(), drain=["n1"])
    assert (len(drained.removable), drained.consolidation.nodes, "n1" in drained.removable) == (2, 4, False)


def test_no_node_goes_while_the_maximum_does_not_fit():
    result = consolidate(*four_nodes(), hpa(bounds=(1, 11)), hpa_max=True)
    assert (result.fits, result.removable, set(staying(result).values())) == (False, [], {"pending-pod"})


def test_an_applied_daemon_set_goes_with_its_nodes(tmp_path):
    agent = deployment("agent") | {"kind": "DaemonSet"}
    del agent["spec"]["replicas"], agent["status"]
    (tmp_path / "agent.yaml").write_text(yaml.safe_dump(agent))
    result = consolidate(*four_nodes(), apply=[tmp_path / "agent.yaml"])
    assert (result.fits, len(result.removable), result.workloads[0].placed) == (True, 3, 2)


def test_a_rollout_keeps_the_room_for_its_surge(tmp_path):
    new = deployment(count=2, cpu="1400m")
    new["spec"]["strategy"] = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
    (tmp_path / "web.yaml").write_text(yaml.safe_dump(new))
    live = deployment(count=2, cpu="1500m"), *replicas("web", ["base"] * 2, cpu="1500m")
    result = consolidate(node(), node("n2"), *live, apply=[tmp_path / "web.yaml"])
    assert (result.fits, list(staying(result).values())) == (True, ["rollout"])


def test_a_waiting_pod_keeps_its_room():
    result = consolidate(*four_nodes(), pod("job", None, cpu="2"), pod("job2", None, cpu="2"))
    assert (len(result.removable), result.fits) == (2, True)
    assert {each.name for each in result.placed if each.origin == "pending"} == {"job", "job2"}


def test_a_waiting_pod_is_placed_before_the_moved_ones_take_its_room():
    """3 + 1 on the base and 1 + 1 on the other. Packed first, the small pods would leave it room on neither."""
    items = node(cpu="2"), node("n2", cpu="3"), pod("bare", cpu="0"), *replicas("web", ["n2"] * 3, cpu="1")
    assert consolidate(*items, pod("job", None, cpu="3")).removable == ["n2"]


def test_a_waiting_pod_without_room_keeps_the_nodes_that_could_hold_it():
    items = node(cpu="8"), node("n2"), web(cpu="3"), pod("big", None, cpu="6"), pod("hopeless", None, cpu="99")
    result = consolidate(*items)
    assert (result.fits, result.removable, staying(result)) == (True, ["n2"], {"n1": "pending-pod"})


@pytest.mark.parametrize("other", [{"labels": {"type": "virtual-kubelet"}}, {"ready": "False"}])
def test_a_serverless_or_broken_node_is_no_room(other):
    result = consolidate(node(cpu="8"), web(cpu="5"), node("n2", cpu="99", **other), pod("bare", "n2"))
    assert staying(result)["n1"] == "no-room"


def test_the_last_node_stays():
    daemon = pod(namespace="kube-system", app="proxy", kind="DaemonSet")
    result = analyzer.whatif(snapshot(node(), node("n2"), daemon), consolidate=True)
    assert (len(result.removable), list(staying(result).values())) == (1, ["last-node"])


def test_a_spread_over_nodes_does_not_count_those_that_go():
    rule = constraints("spread", "web")["topologySpreadConstraints"][0] | {"topologyKey": "kubernetes.io/hostname"}
    names = [f"n{number}" for number in range(200)]
    pods = replicas("web", [*names, "base"], cpu="1", spec={"topologySpreadConstraints": [rule]})
    assert consolidate(*map(node, names), *pods).after.nodes == 51


def test_with_partial_pods_no_node_is_said_to_be_removable():
    path = dump(*four_nodes())
    answer = kubesnap("whatif", path, "--consolidate", "-o", "json").json
    assert (answer["fits"], answer["removable"], len(answer["consolidation"]["unconfirmed"])) == (None, [], 2)
    assert "Cannot tell" in kubesnap("whatif", path, "--consolidate").out


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_the_page_says_what_comes_back_and_why_a_node_stays(form):
    outcome = kubesnap("whatif", dump(*BASE, *four_nodes()), "--consolidate", "-o", form)
    words = " ".join(outcome.out.split())
    assert outcome.code == 0
    assert "3 of 5 nodes could go, giving back 12 cpu, 24Gi memory." in words
    assert "0/1 nodes are available: 1 Insufficient cpu" in words


@pytest.mark.parametrize(
    "flags", ["--keep-free 10 --drain n1", *(f"--consolidate --keep-free={n}" for n in ("-1", "100", "nan"))]
)
def test_a_wrong_keep_free_is_an_error(flags):
    outcome = kubesnap("whatif", dump(*BASE, node()), *flags.split())
    assert (outcome.code, "free" in outcome.err) == (2, True)


@pytest.mark.parametrize("seed", range(100))
def test_the_placements_hold_as_one_drain(seed):
    nodes, apps, homes, items = cluster(random.Random(seed))
    daemon = pod("proxy", "n0", cpu="0", namespace="kube-system", app="proxy", kind="DaemonSet")
    loaded = snapshot(*items, daemon)
    result = analyzer.whatif(loaded, consolidate=True)
    assert sorted([*result.removable, *staying(result)]) == sorted(nodes)
    assert len(result.placed) == sum(home in result.removable for _, home in homes)
    nodes["n0"]["pods"] -= 1
    nodes = {name: each for name, each in nodes.items() if name not in result.removable}
    homes = [(app, home) for app, home in homes if home in nodes]
    for placed in result.placed:
        app = placed.workload.partition("/")[2]
        assert allowed(app, placed.node, nodes, apps, homes), placed
        homes.append((app, placed.node))
    for name in (name for name, code in staying(result).items() if code == "no-room"):
        assert not analyzer.whatif(loaded, drain=[*result.removable, name]).fits
