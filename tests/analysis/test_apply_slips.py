"""Everyday slips that the API server takes: references that lead nowhere, and templates that cannot work."""

import pytest

import analyzer
from analyzer.features.whatif.summary import verdict_line
from tests.analysis.applying import apply, broken, quota, running, web, with_container
from tests.support import (
    as_yaml,
    container,
    deployment,
    hpa,
    merged,
    node,
    obj,
    pod,
    replicas,
    service,
    snapshot,
    write,
)

HTTP = [{"name": "http", "containerPort": 8080}]


def live_with(*containers, **pod_spec):
    spec = {"containers": list(containers), **pod_spec}
    return [node(), web(**spec), *replicas("web", ["n1", "n1"], spec=spec)]


def secret(name):
    return obj("v1", "Secret", name, "shop")


def namespace(level):
    return merged(
        obj("v1", "Namespace", "shop"), {"metadata": {"labels": {"pod-security.kubernetes.io/enforce": level}}}
    )


def limit_range(most):
    return obj("v1", "LimitRange", "l", "shop", spec={"limits": [{"type": "Container", "max": {"cpu": most}}]})


@pytest.mark.parametrize(
    ("rule", "is_refused"),
    [(limit_range("50m"), True), (limit_range("2"), False), (quota({"limits.cpu": "9"}), True)],
)
def test_a_new_rule_against_a_workload_outside_the_manifests(rule, is_refused):
    assert broken(apply(running(), rule)) == [("workload-without-pods", "web", True)] * is_refused


@pytest.mark.parametrize(("was", "is_refused"), [("baseline", True), ("restricted", False)])
def test_a_stricter_pod_security_level(was, is_refused):
    path = write("ns.yaml", as_yaml(namespace("restricted")))
    result = analyzer.whatif(snapshot(*running(), namespace(was)), apply=[path])
    assert broken(result) == [("workload-without-pods", "web", True)] * is_refused


@pytest.mark.parametrize(("protocol", "is_cut"), [("TCP", True), ("UDP", False)])
def test_dns_needs_udp(protocol, is_cut):
    ports = [{"name": each.lower(), "port": 53, "protocol": each} for each in ("TCP", "UDP")]
    client = pod("c", app="client", spec={"containers": [container(env=[{"name": "API", "value": "http://web:80"}])]})
    live = [*running(), service(), client, service("kube-dns", namespace="kube-system", spec={"ports": ports})]
    live.append(pod("dns", namespace="kube-system", app="kube-dns"))
    egress = [{"to": [{"podSelector": {}}]}, {"ports": [{"port": 53, "protocol": protocol}]}]
    spec = {"podSelector": {}, "policyTypes": ["Egress"], "egress": egress}
    result = apply(live, obj("networking.k8s.io/v1", "NetworkPolicy", "fence", "shop", spec=spec))
    assert ["53/UDP" in each.advice for each in result.breaks] == [True] * is_cut


@pytest.mark.parametrize(("key", "is_lost"), [("config.yaml", True), ("app.yaml", False)])
def test_a_key_that_is_mounted_alone(key, is_lost):
    app = container(volumeMounts=[{"name": "v", "mountPath": "/etc/app.yaml", "subPath": "app.yaml"}])
    live = live_with(app, volumes=[{"name": "v", "configMap": {"name": "settings"}}])
    old, new = (obj("v1", "ConfigMap", "settings", "shop", data={k: v}) for k, v in (("app.yaml", "1"), (key, "2")))
    assert broken(apply([*live, old], new)) == [("pod-config-error", "web", True)] * is_lost


@pytest.mark.parametrize(("name", "is_missing"), [("reg-cred", True), ("regcred", False)])
def test_a_pull_secret_that_does_not_exist_is_a_risk(name, is_missing):
    result = apply([*running(), secret("regcred")], web(imagePullSecrets=[{"name": name}]))
    assert broken(result) == [("pod-image-pull-failing", "web", False)] * is_missing
    assert ("with 1 risk" in verdict_line(result)) == is_missing


@pytest.mark.parametrize(
    ("url", "fails"),
    [
        ("http://query", [True]),
        ("http://other.search.svc.cluster.local", [False]),
        ("http://query.search.svc", []),
        ("http://query.example.com", []),
        ("http://outside", []),
    ],
)
def test_an_address_that_no_longer_names_a_service(url, fails):
    def calling(value):
        return container(env=[{"name": "SEARCH_URL", "value": value}])

    live = [*live_with(calling("http://query.search")), service(), service("query", namespace="search")]
    live.append(pod("q", namespace="search", app="query"))
    assert [each.fails for each in apply(live, web(containers=[calling(url)])).breaks] == fails


@pytest.mark.parametrize(
    ("was", "annotations", "fails"),
    [("tls", {}, [True]), ("", {}, [False]), ("tls", {"cert-manager.io/issuer": "ca"}, [])],
)
def test_a_certificate_that_does_not_exist(was, annotations, fails):
    def ingress(name):
        spec = {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}, "tls": [{"secretName": name}]}
        return obj("networking.k8s.io/v1", "Ingress", "front", "shop", spec=spec)

    new = merged(ingress("tls-prod"), {"metadata": {"annotations": annotations}})
    assert [each.fails for each in apply([*running(), service(), secret("tls"), ingress(was)], new).breaks] == fails


@pytest.mark.parametrize(("role", "is_missing"), [("raeder", True), ("reader", False)])
def test_a_binding_to_a_role_that_does_not_exist(role, is_missing):
    group = "rbac.authorization.k8s.io"
    binding = obj(f"{group}/v1", "RoleBinding", "b", "shop", roleRef={"apiGroup": group, "kind": "Role", "name": role})
    result = apply([*running(), obj(f"{group}/v1", "Role", "reader", "shop")], binding)
    assert broken(result) == [("object-not-ready", "b", False)] * is_missing


@pytest.mark.parametrize(("names", "fails"), [(["main"], [True]), (["main", "app"], [False]), (["app"], [])])
def test_an_hpa_that_measures_a_container_that_is_not_there(names, fails):
    target = {"type": "Utilization", "averageUtilization": 50}
    sources = [{"name": "cpu", "container": name, "target": target} for name in names]
    metrics = [{"type": "ContainerResource", "containerResource": each} for each in sources]
    result = apply(
        running(), merged(hpa(), {"spec": {"metrics": metrics, "scaleTargetRef": {"apiVersion": "apps/v1"}}})
    )
    assert [each.fails for each in result.breaks if each.rule == "hpa-not-scaling"] == fails


@pytest.mark.parametrize(
    ("driver", "mode", "verdict"),
    [
        ("ebs.csi.aws.com", "Filesystem", "no"),
        ("ebs.csi.aws.com", "Block", "yes"),
        ("efs.csi.aws.com", "Filesystem", "yes"),
    ],
)
def test_a_shared_file_system_on_a_disk(driver, mode, verdict):
    spec = {"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "1Gi"}}, "volumeMode": mode}
    claim = obj("v1", "PersistentVolumeClaim", "data", "shop", spec=spec | {"storageClassName": "fast"})
    fast = obj("storage.k8s.io/v1", "StorageClass", "fast", provisioner=driver)
    assert apply([*running(), fast], claim).verdict == verdict


@pytest.mark.parametrize(
    ("hosts", "strategy", "fails"),
    [
        (["n2"], "RollingUpdate", [True]),
        (["n1", "n2"], "RollingUpdate", [False]),
        (["n1"], "RollingUpdate", []),
        (["n2"], "Recreate", []),
    ],
)
def test_a_rollout_that_waits_for_the_old_pods_volume(hosts, strategy, fails):
    volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
    spec = {"accessModes": ["ReadWriteOnce"], "volumeName": "disk"}
    claim = obj("v1", "PersistentVolumeClaim", "data", "shop", spec=spec, status={"phase": "Bound"})
    live = [node(), node("n2"), web(1, volumes=volumes), *replicas("web", ["n1"], spec={"volumes": volumes}), claim]
    term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": hosts}]}
    affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}}
    result = apply(live, web(1, spec={"strategy": {"type": strategy}}, volumes=volumes, affinity=affinity))
    assert [each.fails for each in result.breaks] == fails


URL, PASSWORD = {"name": "URL", "value": "db://app:$(PASS)@db"}, {"name": "PASS", "value": "x"}


def java(options):
    return with_container(env=[{"name": "JAVA_OPTS", "value": options}], resources={"limits": {"memory": "1Gi"}})


@pytest.mark.parametrize(
    ("change", "breaks"),
    [
        (with_container(env=[URL, PASSWORD]), [("pod-config-error", "web", True)]),
        (with_container(env=[PASSWORD, URL]), []),
        (with_container(env=[{"name": "URL", "value": "$$(PASS)"}, PASSWORD]), []),
        (java("-Xms2g -XX:+AlwaysPreTouch"), [("pod-oom-killed", "web", True)]),
        (java("-Xmx1025m"), [("pod-oom-killed", "web", False)]),
        (java("-Xmx768M"), []),
        (
            web(containers=[container(ports=HTTP), container("proxy", ports=[{"containerPort": 8080}])]),
            [("pod-crash-looping", "web", False)],
        ),
    ],
)
def test_settings_that_cannot_work(change, breaks):
    assert broken(apply(running(), change)) == breaks


@pytest.mark.parametrize(("probed", "doubts"), [(8080, ["undeclared-port"]), (9090, [])])
def test_a_probe_that_stays_on_the_old_port(probed, doubts):
    live = live_with(container(ports=HTTP, livenessProbe={"tcpSocket": {"port": 8080}}))
    change = with_container(ports=[{"containerPort": 9090}], livenessProbe={"tcpSocket": {"port": probed}})
    assert [each.id for each in apply(live, change).doubts] == doubts


@pytest.mark.parametrize("is_set", [True, False])
def test_a_readiness_gate_that_nothing_is_known_to_set(is_set):
    gates = [{"conditionType": "example.com/lb"}]
    status = {"conditions": [{"type": "example.com/lb", "status": "True"}] * is_set}
    other = pod("other", app="other", spec={"readinessGates": gates}, status=status)
    result = apply([*running(), other], web(readinessGates=gates))
    assert [each.id for each in result.doubts] == ["readiness-gate/example.com/lb"] * (not is_set)


def test_a_pod_that_is_only_planned_is_not_to_be_moved():
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "new"}}}
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
    change = merged(deployment("new", 2), {"spec": {"template": {"spec": {"affinity": affinity}}}})
    (waiting,) = apply(running(), change).unplaced
    assert waiting.nearest_miss.changes == ["make the anti-affinity a preference, or run fewer replicas"]
