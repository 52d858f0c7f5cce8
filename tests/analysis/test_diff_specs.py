"""`diff` on templates, configuration and incidents."""

import pytest

import analyzer
from tests.support import (
    HEALTHY,
    INCIDENT,
    ROOT,
    budget,
    container,
    deployment,
    kubesnap,
    merged,
    node,
    obj,
    pod,
    service,
    snapshot,
)


def diff(before, after):
    return analyzer.diff(snapshot(node(), *before, name="before.yaml"), snapshot(node(), *after, name="after.yaml"))


def details(before, after):
    return [str(detail) for change in diff(before, after).changes for detail in change.details]


def web(**spec):
    return merged(deployment(), {"spec": {"template": {"spec": spec}}})


def cron_job(image):
    template = {"spec": {"containers": [container() | {"image": image}]}}
    return obj("batch/v1", "CronJob", "night", "shop", spec={"jobTemplate": {"spec": {"template": template}}})


def config(**data):
    return obj("v1", "ConfigMap", "settings", "shop", data=data)


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        (web(), web(hostNetwork=True), ["hostNetwork: none -> true"]),
        (web(), web(dnsPolicy="ClusterFirst"), []),
        (
            web(terminationGracePeriodSeconds=30),
            web(terminationGracePeriodSeconds=5),
            ["terminationGracePeriodSeconds: 30 -> 5"],
        ),
        (web(), web(volumes=[{"name": "tmp", "emptyDir": {}}]), ["volume tmp: added"]),
        (
            web(),
            merged(web(), {"spec": {"template": {"metadata": {"annotations": {"checksum": "abc"}}}}}),
            ["pod annotation checksum: added"],
        ),
        (web(), merged(web(), {"spec": {"paused": True}}), ["paused: none -> true"]),
        (cron_job("app:1"), cron_job("app:2"), ["image of app: app:1 -> app:2"]),
        (service(), service(target=9090), ["ports.0.targetPort: 8080 -> 9090"]),
        (service(), merged(service(), {"spec": {"clusterIP": "***HIDDEN***"}}), []),
        (budget(), merged(budget(allowed=0), {"spec": {"minAvailable": 2}}), ["minAvailable: 1 -> 2"]),
        (
            obj("v1", "ResourceQuota", "q", "shop", spec={"hard": {"pods": "9"}}),
            obj("v1", "ResourceQuota", "q", "shop", spec={"hard": {"pods": "4"}}),
            ["hard.pods: 9 -> 4"],
        ),
        (config(a="one", b="two"), config(b="2", c="3"), ["key c: none -> 3", "key a: removed", "key b: changed"]),
    ],
)
def test_a_change_is_named(before, after, wanted):
    assert details([before], [after]) == wanted


def test_env_values_are_not_shown_even_where_an_argument_repeats_them():
    def with_token(token):
        return web(containers=[container(env=[{"name": "A", "value": token}], args=[token, f"-v={len(token)}"])])

    assert details([with_token("plum-pear")], [with_token("peach-kiwi")]) == [
        "args of app: *** -v=9 -> *** -v=10",
        "env A of app: changed",
    ]


def test_without_workloads_the_pods_of_two_revisions_are_compared():
    def replica(revision, args):
        owner = [{"kind": "ReplicaSet", "name": f"web-{revision}", "controller": True}]
        spec = {"containers": [container(args=args)], "volumes": [{"name": f"kube-api-access-{revision}"}]}
        return pod(
            f"web-{revision}-x",
            app="web",
            spec=spec,
            metadata={"labels": {"pod-template-hash": revision}, "ownerReferences": owner},
        )

    assert details([replica("a", ["serve"])], [replica("b", ["srve"])]) == [
        "args of app: serve -> srve",
        "pods replaced: 1",
    ]


def test_a_kind_that_one_side_lacks_is_not_removed():
    result = diff([service()], [])
    assert result.changes == []
    assert "did not collect all services" in result.caveats[-1]


def test_a_new_incident_has_the_change_as_evidence():
    healthy, incident = analyzer.load(HEALTHY), analyzer.load(INCIDENT)
    (new,) = analyzer.diff(healthy, incident).new_incidents
    assert (new.cause.name, new.evidence[0].source) == ("indexer", "change")
    assert "memory limit of indexer: 4Gi -> none" in new.evidence[0].text
    assert [each.cause for each in analyzer.diff(incident, healthy).resolved_incidents] == [new.cause]
    assert analyzer.diff(incident, incident).new_incidents == []


def test_the_config_that_a_failing_workload_uses_is_its_evidence():
    user = container(env=[{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "a"}}}])
    waiting = {"reason": "CreateContainerConfigError", "message": "couldn't find key a in ConfigMap shop/settings"}
    status = {
        "phase": "Pending",
        "conditions": [],
        "containerStatuses": [{"name": "app", "state": {"waiting": waiting}}],
    }
    other = obj("v1", "ConfigMap", "other", "shop", data={"x": "1"})
    before = [web(containers=[user]), pod(app="web"), config(a="1"), other]
    after = [web(containers=[user]), pod(app="web", status=status), config(b="1"), other | {"data": {}}]
    (new,) = diff(before, after).new_incidents
    changes = [each.text for each in new.evidence if each.source == "change"]
    assert changes == ["between the two snapshots, configmap shop/settings: key a: 1 -> none, key b: none -> 1"]


def app(**more):
    return web(containers=[container(**more)])


def quota(cpu):
    return obj("v1", "ResourceQuota", "q", "shop", spec={"hard": {"cpu": cpu}})


def scratch(**source):
    return web(volumes=[{"name": "tmp", **source}])


A, B = {"name": "A", "value": "1"}, {"name": "B", "value": "$(A)"}
C = {"name": "C", "value": "2"}
TOLERATIONS = [{"key": "gpu", "effect": "NoSchedule"}, {"key": "gpu", "effect": "NoExecute"}, {"operator": "Exists"}]
INITS = [container("fetch"), container("migrate")]


@pytest.mark.parametrize(
    ("before", "after", "wanted"),
    [
        (deployment(count=None), deployment(), []),
        (quota("1"), quota("1000m"), []),
        (scratch(emptyDir={"sizeLimit": "1Gi"}), scratch(emptyDir={"sizeLimit": "1024Mi"}), []),
        (web(tolerations=TOLERATIONS), web(tolerations=TOLERATIONS[::-1]), []),
        (web(tolerations=TOLERATIONS), web(tolerations=TOLERATIONS[1:]), ["toleration gpu:NoSchedule: removed"]),
        (app(env=[A, C]), app(env=[C, A]), []),
        (app(env=[A, B]), app(env=[B, A]), ["order of env of app: A, B -> B, A"]),
        (
            web(initContainers=INITS),
            web(initContainers=INITS[::-1]),
            ["order of initContainers: fetch, migrate -> migrate, fetch"],
        ),
        (app(args=["-p", "80"]), app(args=["-p 80"]), ["args of app: the same text, split into other arguments"]),
        (
            obj("policy/v1", "PodDisruptionBudget", "b", "shop", spec={"minAvailable": 1}),
            obj("policy/v1", "PodDisruptionBudget", "b", "shop", spec={"minAvailable": 1, "selector": {}}),
            ["selector: none -> {}"],
        ),
    ],
)
def test_meaning_is_compared_and_not_the_way_it_is_written(before, after, wanted):
    assert details([before], [after]) == wanted


def test_a_redacted_copy_is_no_change():
    bundle = ROOT / "tests/diagnosis/cases/lab/01b01dbcd0a1.tar.gz"
    kubesnap("redact", bundle, "--output-file", "copy.yaml")
    result = analyzer.diff(analyzer.load(bundle), analyzer.load("copy.yaml"))
    assert result.changes == []
    assert "after snapshot is redacted" in result.caveats[0]
    assert analyzer.history(analyzer.load_each("copy.yaml", bundle)).changes == []


@pytest.mark.parametrize(
    ("field", "told"),
    [
        ("kernelVersion", ["kernel: a -> b"]),
        ("containerRuntimeVersion", ["runtime: a -> b"]),
        ("osImage", ["OS: a -> b"]),
        ("bootID", ["rebooted: yes"]),
    ],
)
def test_what_happened_to_a_machine(field, told):
    before, after = ([node("n2", status={"nodeInfo": {field: value}})] for value in "ab")
    assert (details(before, after), details(before, before)) == (told, [])


def test_a_pod_that_gets_another_label():
    before, after = ([pod("db-0", metadata={"labels": {"role": role}})] for role in ("primary", "replica"))
    assert details(before, after) == ["label role of pod db-0: primary -> replica"]


@pytest.mark.parametrize(("digit", "told"), [("b", ["digest of app:1: aaaaaaaaaaaa -> bbbbbbbbbbbb"]), ("a", [])])
def test_another_image_behind_the_same_tag(digit, told):
    def pulled(name, digit):
        status = {"containerStatuses": [{"name": "app", "imageID": f"example.com/app@sha256:{digit * 64}"}]}
        return [pod(name, app="web", spec={"containers": [container(image="app:1")]}, status=status)]

    assert details(pulled("old", "a"), pulled("new", digit)) == [*told, "pods replaced: 1"]
