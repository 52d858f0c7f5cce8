"""`rightsize`. The expected sizes are the peak times 1.2, rounded up to 5m or 1Mi."""

import shutil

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
