"""What is really applied: hooks in their turn, an Argo Rollout, HPAs' maxima, and requests that were tried."""

import re
from pathlib import Path

import pytest

from tests.analysis.applying import apply, quota, running, verdicts, web
from tests.support import container, deployment, hpa, kubesnap, merged, node, obj, pod_metrics, replicas

DATA = Path(__file__).parents[1] / "faults/data"


@pytest.mark.parametrize(
    ("folder", "files", "code"),
    [
        ("whatif-service-selector", ("dump.json", "apply.json"), 1),
        ("whatif-storage-class", ("dump.json", "apply.json"), 1),
        ("helm-delete-hook", ("snapshot.json", "change.yaml"), 0),
        ("helm-hooks-in-turn", ("snapshot.json", "change.yaml"), 0),
        ("helm-pre-install-order", ("snapshot.json", "change.yaml"), 1),
    ],
)
def test_the_verdict(folder, files, code):
    assert kubesnap("whatif", DATA / folder / files[0], "--apply", DATA / folder / files[1]).code == code


def hook(item, events, weight=0):
    return merged(item, {"metadata": {"annotations": {"helm.sh/hook": events, "helm.sh/hook-weight": str(weight)}}})


def job(cpu="100m", **more):
    spec = {"restartPolicy": "Never", "containers": [container(cpu=cpu, **more)]}
    return obj("batch/v1", "Job", "migrate", "shop", spec={"template": {"spec": spec}})


SETTINGS, OTHER = (obj("v1", "ConfigMap", name, "shop") for name in ("settings", "other"))
READER = job(envFrom=[{"configMapRef": {"name": "settings"}}])


@pytest.mark.parametrize(
    ("items", "verdict"),
    [
        ([SETTINGS, hook(READER, "pre-upgrade")], "no"),
        ([SETTINGS, hook(READER, "post-upgrade")], "yes"),
        ([SETTINGS, hook(READER, "pre-install")], "yes"),  # the release exists, so it does not run
        ([hook(SETTINGS, "pre-upgrade", -1), hook(READER, "pre-upgrade")], "yes"),
        ([hook(SETTINGS, "pre-upgrade", 1), hook(READER, "pre-upgrade")], "no"),
        ([SETTINGS, merged(READER, {"metadata": {"annotations": {"argocd.argoproj.io/hook": "PreSync"}}})], "no"),
    ],
)
def test_a_hook_finds_only_what_exists_by_its_turn(items, verdict):
    assert apply([*running(), OTHER], web(), *items).verdict == verdict


@pytest.mark.parametrize(("event", "verdict"), [("pre-upgrade", "yes"), ("post-upgrade", "no")])
def test_a_hook_has_the_room_of_its_own_time(event, verdict):
    """Of 4 cpus, the Deployment holds 2 before and 3 afterwards."""
    assert apply(running(2, "1"), web(3, "1"), hook(job("1500m"), event)).verdict == verdict


def rollout(strategy, count=2, cpu="1", image="app:1"):
    spec = web(count, cpu, image)["spec"] | {"strategy": strategy}
    return obj("argoproj.io/v1alpha1", "Rollout", "web", "shop", spec=spec)


@pytest.mark.parametrize(
    ("strategy", "completes"), [({"canary": {}}, True), ({"blueGreen": {"activeService": "w"}}, False)]
)
def test_an_argo_rollout_replaces_its_pods(strategy, completes):
    """Three pods of 1 cpu leave room for one more, and blue-green needs three."""
    labels = {"app": "web", "rollouts-pod-template-hash": "abc", "pod-template-hash": "other"}
    pods = replicas("web", ["n1"] * 3, cpu="1", metadata={"labels": labels})
    result = apply([node(), rollout(strategy, 3), *pods], rollout(strategy, 3, image="app:2"))
    assert verdicts(result) == {"admission": True, "steady-state": True, "rollout": completes}


def test_an_argo_rollout_that_does_not_fit():
    assert apply(running(), merged(rollout({"canary": {}}, 5), {"metadata": {"name": "big"}})).workloads[0].placed == 3


@pytest.mark.parametrize(("change", "verdict"), [(web(2, "1", "app:2"), "yes"), (deployment("more", 1, "1"), "no")])
def test_hpa_max_fails_only_for_what_gets_worse(change, verdict):
    """Only 4 of 10 fit now, and beside another pod 3."""
    assert apply([*running(2, "1"), hpa(bounds=(1, 10))], change, hpa_max=True).verdict == verdict


@pytest.mark.parametrize(("count", "cpu", "most"), [(3, "3", 1260), (5, "1", 760), (1, "5", 3800)])
def test_a_suggested_request_passes_for_every_replica(count, cpu, most):
    """3,800m are free."""
    miss = apply(running(), deployment("big", count, cpu)).unplaced[0].nearest_miss
    (size,) = re.fullmatch(r"lower the cpu request to (\w+)", *miss.changes).groups()
    assert 0.98 * most <= int(size.removesuffix("m")) <= most
    assert apply(running(), deployment("big", count, size)).verdict == "yes"


@pytest.mark.parametrize(("used", "is_suggested"), [("1Gi", True), ("3Gi", False)])
def test_no_memory_request_is_suggested_below_what_the_pods_use(used, is_suggested):
    """Four replicas share the node's 8Gi."""
    live = [node(), deployment(count=1), *replicas("web", ["n1"]), pod_metrics("web-abc-0", memory=used)]
    larger = merged(deployment(count=4), {"spec": {"template": {"spec": {"containers": [container(memory="3Gi")]}}}})
    miss = apply(live, larger).unplaced[0].nearest_miss
    assert ("lower the memory request" in miss.changes[0]) == is_suggested


def test_no_request_is_suggested_that_admission_would_refuse():
    limits = obj("v1", "LimitRange", "l", "shop", spec={"limits": [{"type": "Container", "min": {"cpu": "2500m"}}]})
    miss = apply([*running(), limits, quota({"pods": "9"})], deployment("big", 2, "3")).unplaced[0].nearest_miss
    assert miss.changes == ["free 2200m cpu on n1"]
