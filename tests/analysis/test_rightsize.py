"""`rightsize`. The expected sizes are the peak times 1.2, rounded up to 5m or 1Mi."""

import shutil

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import analyzer
from tests.analysis.day import at, cluster, write_day
from tests.support import (
    MI,
    as_list,
    as_yaml,
    container,
    deployment,
    dump,
    hpa,
    kubesnap,
    node,
    obj,
    pod,
    pod_metrics,
    snapshot,
    write,
)

KILLED = {"containerStatuses": [{"name": "app", "lastState": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}]}


def sized(cpu="1", memory="1Gi", used=("100m", "100Mi"), others=(), **more):
    items = [
        node(),
        pod("web-abc-0", cpu=cpu, memory=memory, app="web", **more),
        pod_metrics("web-abc-0", *used),
        *others,
    ]
    return analyzer.rightsize(snapshot(*items))


def test_the_peak_is_over_all_replicas_and_snapshots():
    result = analyzer.rightsize(analyzer.load_each(write_day()))
    found = {each.workload.partition("/")[2]: each for each in result.containers}
    api, cache, web = found["api"], found["cache"], found["web"]
    assert (api.samples, api.readings, api.first_sample, api.last_sample) == (21, 42, at(0), at(23))
    assert (api.cpu.requests, api.cpu.peak, api.cpu.suggested, api.memory.suggested) == (500, 110, 135, 240 * MI)
    assert (web.cpu.peak, web.cpu.suggested) == (450, 500)
    assert (cache.uses_more_than_requested, cache.memory.peak, cache.memory.suggested) == (True, 2000 * MI, 2400 * MI)
    assert [each.workload for each in result.containers] == [
        "deployment/api",
        "deployment/jumpy",
        "deployment/web",
        "deployment/cache",
    ]
    assert not any("One sample" in caveat for caveat in result.caveats)


def test_one_sample_is_said_to_be_no_basis():
    path = write("a.yaml", as_yaml(as_list(cluster(0))))
    shutil.copy(path, "b.yaml")
    for format_ in ("text", "yaml"):
        assert (
            "One sample is no basis for lowering anything" in kubesnap("rightsize", path, "b.yaml", "-o", format_).out
        )


def test_the_memory_of_what_was_oom_killed_is_never_lowered():
    (app,) = sized(status=KILLED).containers
    assert (app.oom_killed, app.memory.suggested, app.cpu.suggested) == (True, 1024 * MI, 120)


@settings(max_examples=40)
@given(st.integers(1, 4000), st.integers(1, 4000), st.integers(0, 4000))
def test_no_suggestion_is_below_the_peak(requested, used, above):
    limits = {"memory": f"{requested + above}Mi"} if above % 2 else None
    (app,) = sized(f"{requested}m", f"{requested}Mi", (f"{used}m", f"{used}Mi"), limits=limits).containers
    assert app.memory.suggested >= used * MI
    assert app.cpu.suggested >= used


def test_an_hpa_gets_the_target_that_keeps_its_behaviour():
    result = sized(used=("200m", "1Gi"), others=[hpa(), deployment()])
    (effect,) = result.hpas
    assert (effect.scales_at, effect.would_scale_at, effect.suggested_target_percent) == (
        500,
        120,
        208,
    )  # 50% x 1000 / 240
    workload, autoscaler = (each.manifest for each in result.patches)
    assert workload["spec"] == {
        "template": {"spec": {"containers": [{"name": "app", "resources": {"requests": {"cpu": "240m"}}}]}}
    }
    assert autoscaler["spec"]["metrics"][0]["resource"] == {
        "name": "cpu",
        "target": {"type": "Utilization", "averageUtilization": 208},
    }


def test_an_injected_container_gets_no_patch():
    used = pod_metrics("web-abc-0")
    used["containers"].append({"name": "mesh", "usage": {"cpu": "1m", "memory": "1Mi"}})
    path = dump(
        node(), deployment(), pod("web-abc-0", app="web", spec={"containers": [container(), container("mesh")]}), used
    )
    (patch,) = yaml.safe_load_all(kubesnap("rightsize", path, "-o", "yaml").out)
    assert [each["name"] for each in patch["spec"]["template"]["spec"]["containers"]] == ["app"]


def test_another_clusters_usage_does_not_count():
    write(f"{write_day(hours=[0, 1])}/x.yaml", as_yaml(as_list(cluster(15, "theirs"))))
    assert not any(each.uses_more_than_requested for each in analyzer.rightsize(analyzer.load_each("day")).containers)
    assert "another cluster" in kubesnap("rightsize", "day").out


def test_without_metrics_it_says_how_to_collect_them():
    outcome = kubesnap("rightsize", dump(node(), pod()))
    assert (outcome.code, "kubectl get podmetrics" in outcome.err) == (2, True)


def over_time(*moments):
    return analyzer.rightsize([snapshot(node(heard=-3600 * hour), *items) for hour, items in enumerate(moments)])


def test_an_oom_kill_counts_though_no_pod_was_left_running():
    ended = {"name": "app", "state": {"terminated": {"reason": "OOMKilled", "exitCode": 137}}}
    failed = pod("a", app="night-29000000", kind="Job", status={"phase": "Failed", "containerStatuses": [ended]})
    running = pod("b", app="night-29000060", kind="Job", memory="1Gi")
    (app,) = over_time([failed], [running, pod_metrics("b")]).containers
    assert (app.workload, app.oom_killed, app.memory.suggested) == ("cronjob/night", True, 1024 * MI)


def test_what_was_oom_killed_is_not_to_be_left_as_it_is():
    out = kubesnap("rightsize", dump(node(), pod(cpu="10m", status=KILLED), pod_metrics(cpu="1m"))).out
    assert ("Were OOM-killed" in out, "Leave as they are" in out) == (True, False)


def test_a_patch_never_puts_a_request_above_its_limit():
    before = [pod(app="web", memory="1Gi"), pod_metrics(memory="900Mi")]
    after = [pod(app="web", cpu="15m", memory="256Mi", limits={"memory": "512Mi"}), pod_metrics()]
    (patch,) = over_time(before, after).patches
    (app,) = patch.manifest["spec"]["template"]["spec"]["containers"]
    assert app["resources"] == {"requests": {"memory": "900Mi"}, "limits": {"memory": "900Mi"}}


def test_a_container_injected_into_a_cron_jobs_pod_gets_no_patch():
    template = {"spec": {"template": {"spec": {"containers": [container()]}}}}
    used = pod_metrics()
    used["containers"].append({"name": "mesh", "usage": {"cpu": "1m", "memory": "1Mi"}})
    run = pod(app="night-29000000", kind="Job", spec={"containers": [container(), container("mesh")]})
    (patch,) = over_time(
        [obj("batch/v1", "CronJob", "night", "shop", spec={"jobTemplate": template}), run, used]
    ).patches
    assert "mesh" not in str(patch.manifest)


def test_hpas_that_were_not_collected_are_not_taken_for_none():
    items = [pod(app="web"), pod_metrics()]
    assert any("HPAs may be missing" in caveat for caveat in over_time(items).caveats)
    assert [each.name for each in over_time([*items, hpa()], items).hpas] == ["web"]


@pytest.mark.parametrize(
    ("version", "target"),
    [
        ("v2beta1", lambda percent: {"targetAverageUtilization": percent}),
        ("v2beta2", lambda percent: {"target": {"type": "Utilization", "averageUtilization": percent}}),
    ],
)
def test_an_hpa_is_patched_in_the_version_that_its_cluster_serves(version, target):
    def metrics(percent):
        return [{"type": "Resource", "resource": {"name": "memory", **target(percent)}}]

    old = hpa(apiVersion=f"autoscaling/{version}", spec={"metrics": metrics(60)}) | {"status": {}}
    _, patch = sized(memory="240Mi", others=[old]).patches  # to 120Mi
    assert (patch.manifest["apiVersion"], patch.manifest["spec"]) == (old["apiVersion"], {"metrics": metrics(120)})
