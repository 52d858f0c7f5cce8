"""Manifests and small clusters for the tests of `whatif --apply`."""

import analyzer
from tests.support import as_yaml, container, deployment, merged, node, obj, replicas, snapshot, write


def manifest(item):
    """As its author wrote it."""
    metadata = {key: value for key, value in item["metadata"].items() if key in ("name", "namespace", "annotations")}
    return {key: value for key, value in item.items() if key != "status"} | {"metadata": metadata}


def manifests(*items):
    return write("change.yaml", "---\n".join(as_yaml(manifest(item)) for item in items))


def web(count=2, cpu="100m", image="app:1", spec=None, **pod_spec):
    template = {"spec": {"containers": [container(cpu=cpu) | {"image": image}], **pod_spec}}
    return merged(deployment(count=count), {"spec": {"template": template, **(spec or {})}})


def quota(hard, used=None, name="q"):
    return obj("v1", "ResourceQuota", name, "shop", spec={"hard": hard}, status={"hard": hard, "used": used or {}})


def apply(live, *items, **more):
    return analyzer.whatif(snapshot(*live), apply=[manifests(*items)], **more)


def verdicts(result):
    return {verdict.check.value: verdict.passed for verdict in result.workloads[0].verdicts}


def running(count=2, cpu="100m", **more):
    return [node(), web(count, cpu), *replicas("web", ["n1"] * count, cpu=cpu, **more)]


def with_container(**fields):
    return web(containers=[container(image="app:2") | fields])


def broken(result):
    return [(each.rule, each.name, each.fails) for each in result.breaks]
