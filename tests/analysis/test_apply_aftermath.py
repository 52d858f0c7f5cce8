"""What a change breaks: only what it makes worse counts."""

import pytest

import analyzer
from tests.analysis.applying import apply, broken, manifests, running, web, with_container
from tests.support import as_yaml, budget, container, deployment, dump, kubesnap, merged, obj, pod, service, write

NAMED = {"spec": {"containers": [container(ports=[{"name": "http", "containerPort": 8080}])]}}
FAST = obj("storage.k8s.io/v1", "StorageClass", "fast", provisioner="disk.example.com")
CALLING = {"spec": {"containers": [container(env=[{"name": "API", "value": "http://web:80"}])]}}


def ingress(to="web", port=80):
    backend = {"service": {"name": to, "port": {"number": port}}}
    rule = {"http": {"paths": [{"path": "/", "pathType": "Prefix", "backend": backend}]}}
    return obj("networking.k8s.io/v1", "Ingress", "front", "shop", spec={"rules": [rule]})


def http_route(to):
    spec = {"rules": [{"backendRefs": [{"name": to, "port": 80}]}]}
    return obj("gateway.networking.k8s.io/v1", "HTTPRoute", "front", "shop", spec=spec)


def claim(**spec):
    wanted = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return obj("v1", "PersistentVolumeClaim", "data", "shop", spec=wanted | spec)


def policy(**spec):
    return obj("networking.k8s.io/v1", "NetworkPolicy", "fence", "shop", spec={"podSelector": {}} | spec)


def test_a_service_whose_new_selector_matches_nothing():
    result = apply([*running(), service()], service(selector={"app": "other"}))
    assert (result.verdict, broken(result)) == ("no", [("service-without-endpoints", "web", True)])
    assert result.breaks[0].file.endswith("change.yaml")


def test_pods_that_lose_the_label_of_a_service():
    live = [*running(metadata={"labels": {"app": "web", "tier": "front"}}), service(selector={"tier": "front"})]
    live[1] = merged(live[1], {"spec": {"template": {"metadata": {"labels": {"tier": "front"}}}}})
    assert broken(apply(live, web())) == [("service-without-endpoints", "web", True)]


def test_a_selector_that_moves_with_its_pods_is_fine():
    result = apply([*running(), service()], deployment("next"), service(selector={"app": "next"}))
    assert (result.verdict, result.breaks) == ("yes", [])


def test_what_was_broken_before_is_not_held_against_the_change():
    result = apply([*running(), service(), ingress("gone")], web(image="app:2"))
    assert (result.verdict, result.breaks) == ("yes", [])


def test_a_named_port_that_the_new_pods_lack():
    live = [*running(**NAMED), service(target="http")]
    live[1] = merged(live[1], {"spec": {"template": NAMED}})
    assert broken(apply(live, web(image="app:2"))) == [("service-port-mismatch", "web", True)]
    assert broken(apply(live, merged(web(3), {"spec": {"template": NAMED}}))) == []


@pytest.mark.parametrize("change", [ingress("wbe"), ingress(port=81), http_route("wbe"), service(port=81)])
def test_a_route_without_a_backend(change):
    assert broken(apply([*running(), service(), ingress()], change)) == [("ingress-backend-missing", "front", True)]


def test_a_manifest_does_not_make_its_kind_count_as_collected():
    assert broken(apply(running(), service(), ingress("not-collected"))) == []


@pytest.mark.parametrize(
    ("items", "binds"),
    [
        ([claim(storageClassName="fast")], True),
        ([claim(storageClassName="fsat")], False),
        ([claim()], False),
        ([claim(storageClassName="new"), merged(FAST, {"metadata": {"name": "new"}})], True),
    ],
)
def test_a_claim_needs_a_class_or_a_volume(items, binds):
    assert broken(apply([*running(), FAST], *items)) == ([] if binds else [("claim-not-bound", "data", True)])


@pytest.mark.parametrize(("size", "verdict"), [("1Gi", "yes"), ("500Mi", "no")])
def test_a_volume_of_a_class_that_is_only_a_name(size, verdict):
    spec = {"storageClassName": "manual", "capacity": {"storage": size}, "accessModes": ["ReadWriteOnce"]}
    volume = obj("v1", "PersistentVolume", "disk", spec=spec, status={"phase": "Available"})
    assert apply([*running(), FAST, volume], claim(storageClassName="manual")).verdict == verdict


@pytest.mark.parametrize(
    ("allowed", "port", "is_cut"), [("client", 8080, False), ("client", 80, True), ("x", 8080, True)]
)
def test_a_policy_that_cuts_off_a_known_client(allowed, port, is_cut):
    rule = {"from": [{"podSelector": {"matchLabels": {"app": allowed}}}], "ports": [{"port": port}]}
    result = apply([*running(), service(), pod("c", app="client", **CALLING)], policy(ingress=[rule]))
    assert broken(result) == [("network-policy-blocks", "fence", True)] * is_cut


def test_a_policy_that_cuts_off_two_clients_is_told_once():
    clients = [pod(name, app=name, **CALLING) for name in ("cart", "search")]
    path = write("policy.yaml", as_yaml(policy(ingress=[])))
    text = kubesnap("whatif", dump(*running(), service(), *clients), "--apply", path).out
    told = text.partition("Worse afterwards")[2]
    assert (told.count("is cut off from"), told.count("Add a rule for it")) == (2, 1)


def test_an_egress_policy_that_forgets_dns():
    dns = service("kube-dns", namespace="kube-system", spec={"ports": [{"port": 53, "protocol": "UDP"}]})
    live = [*running(), service(), pod("c", app="client", **CALLING), dns]
    live.append(pod("dns", namespace="kube-system", app="kube-dns"))
    (cut,) = apply(live, policy(policyTypes=["Egress"], egress=[{"to": [{"podSelector": {}}]}])).breaks
    assert "deployment shop/client is cut off from Service kube-system/kube-dns" in cut.message


def test_a_key_that_another_workload_reads():
    env = [{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "a"}}}]
    reader = merged(deployment("reader", 0), {"spec": {"template": {"spec": {"containers": [container(env=env)]}}}})
    old, new = (obj("v1", "ConfigMap", "settings", "shop", data={key: "1"}) for key in "ab")
    assert broken(apply([*running(), reader, old], new)) == [("pod-config-error", "reader", True)]


def test_a_risk_is_told_and_does_not_fail():
    result = apply(running(1), budget())
    assert (result.verdict, broken(result)) == ("yes", [("pdb-blocks-drain", "web", False)])


def test_a_rule_from_a_pack_and_every_format():
    rule = {"id": "two-replicas", "kind": "Deployment", "when": "object.spec.replicas < 2", "severity": "error"}
    rule |= {"message": "has one replica", "advice": "Run two."}
    pack = write("pack.yaml", as_yaml({"pack": "ours", "rules": [rule]}))
    live = dump(*running(), deployment("old", 1), pod("dns", namespace="kube-system"))
    for format_ in ("text", "markdown", "html", "json", "junit", "sarif", "github"):
        outcome = kubesnap("whatif", live, "--apply", manifests(web(1)), "--pack", pack, "-o", format_)
        assert (outcome.code, "as one replica" in outcome.out, "shop/old" in outcome.out) == (1, True, False), format_


def test_a_changed_selector_on_partial_pods_cannot_be_told():
    partial = analyzer.load(dump(*running(), service(namespace="other")))
    result = analyzer.whatif(partial, apply=[manifests(service(namespace="other", selector={"app": "x"}))])
    assert (result.verdict, result.breaks) == ("unknown", [])


@pytest.mark.parametrize(
    ("pod_spec", "target", "doubts"),
    [
        (NAMED, 9090, ["undeclared-port"]),
        (NAMED, 8080, []),
        (
            {"spec": {"containers": [container(ports=[{"name": "http", "containerPort": 8080}], args=[":9090"])]}},
            9090,
            [],
        ),
    ],
)
def test_a_target_port_that_the_pods_do_not_declare(pod_spec, target, doubts):
    result = apply([*running(**pod_spec), service(target="http")], service(target=target))
    assert ([each.id for each in result.doubts], result.verdict) == (doubts, "unknown" if doubts else "yes")


@pytest.mark.parametrize(
    ("resources", "verdict", "breaks"),
    [
        ({"requests": {"memory": "128m"}}, "yes", [("pod-without-requests", "web", False)]),
        ({"requests": {"memory": "0"}, "limits": {"memory": "512"}}, "no", [("pod-oom-killed", "web", True)]),
        ({"limits": {"memory": "128M"}}, "yes", []),
    ],
)
def test_memory_without_its_unit(resources, verdict, breaks):
    result = apply(running(), web(containers=[{"name": "app", "image": "app:2", "resources": resources}]))
    assert (result.verdict, broken(result)) == (verdict, breaks)


@pytest.mark.parametrize(("namespace", "is_told"), [("shpo", True), ("shop", False), ("default", False)])
def test_a_namespace_of_which_the_snapshot_has_nothing(namespace, is_told):
    result = apply(running(), merged(deployment("next"), {"metadata": {"namespace": namespace}}))
    assert any(f"The namespace {namespace} may not exist" in each for each in result.caveats) == is_told


PROBE = {"httpGet": {"port": "health"}}


@pytest.mark.parametrize(
    ("change", "breaks"),
    [
        (with_container(image="example.com/app:"), [("pod-image-pull-failing", "web", True)]),
        (with_container(image="example.com/Shop/app:1"), [("pod-image-pull-failing", "web", True)]),
        (with_container(image="example.com/app:${TAG}"), [("pod-image-pull-failing", "web", True)]),
        (with_container(image="Example.com:5000/app:RC1"), []),
        (with_container(securityContext={"runAsNonRoot": True, "runAsUser": 0}), [("pod-config-error", "web", True)]),
        (web(securityContext={"runAsNonRoot": True, "runAsUser": 0}), [("pod-config-error", "web", True)]),
        (
            merged(
                with_container(securityContext={"runAsUser": 7}),
                {"spec": {"template": {"spec": {"securityContext": {"runAsNonRoot": True, "runAsUser": 0}}}}},
            ),
            [],
        ),
        (with_container(readinessProbe=PROBE), [("pod-not-ready", "web", True)]),
        (with_container(livenessProbe=PROBE), [("pod-not-ready", "web", False)]),
        (with_container(readinessProbe=PROBE, ports=[{"name": "health", "containerPort": 81}]), []),
    ],
)
def test_a_template_whose_pods_cannot_run(change, breaks):
    assert broken(apply(running(), change)) == breaks


def test_a_fault_that_the_live_pods_have_is_not_new():
    live = running(spec={"containers": [container(readinessProbe=PROBE)]})
    assert broken(apply(live, with_container(readinessProbe=PROBE))) == []


@pytest.mark.parametrize(
    ("image", "limit", "fails"),
    [("app:1", "200Mi", [True]), ("app:2", "200Mi", [False]), ("app:1", "300Mi", [False]), ("app:1", "400Mi", [])],
)
def test_a_limit_below_what_a_container_uses(image, limit, fails):
    live = running(spec={"containers": [container(image="app:1")]})
    usage = [{"name": "app", "usage": {"cpu": "1m", "memory": "340Mi"}}]
    live.append(obj("metrics.k8s.io/v1beta1", "PodMetrics", live[-1]["metadata"]["name"], "shop", containers=usage))
    result = apply(live, with_container(image=image, resources={"limits": {"memory": limit}}))
    assert [each.fails for each in result.breaks if each.rule == "pod-oom-killed"] == fails


@pytest.mark.parametrize(("count", "are_apart", "fails"), [(2, True, [True]), (2, False, [False]), (1, True, [])])
def test_replicas_that_share_a_volume_for_one_node(count, are_apart, fails):
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "web"}}}
    affinity = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term] * are_apart}}
    change = web(count, volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}], affinity=affinity)
    result = apply([*running(), FAST], claim(storageClassName="fast"), change)
    assert [each.fails for each in result.breaks if each.rule == "pod-not-ready"] == fails


@pytest.mark.parametrize(("port", "breaks"), [(81, [("workload-address-unknown", "front", True)]), (80, [])])
def test_a_port_that_a_client_names(port, breaks):
    client = merged(deployment("front", count=1), {"spec": {"template": CALLING}})
    assert broken(apply([*running(), service(), client], service(port=port))) == breaks


@pytest.mark.parametrize(
    ("was", "name", "fails"), [("nginx", "traefik", [True]), (None, "traefik", [False]), (None, "nginx", [])]
)
def test_an_ingress_of_a_class_that_does_not_exist(was, name, fails):
    def of_class(class_name):
        return merged(ingress(), {"spec": {"ingressClassName": class_name}})

    live = [
        *running(),
        service(),
        obj("networking.k8s.io/v1", "IngressClass", "nginx"),
        *([of_class(was)] if was else []),
    ]
    assert [each.fails for each in apply(live, of_class(name)).breaks] == fails


@pytest.mark.parametrize(("minimum", "placed", "verdict"), [(2, 0, "yes"), (3, 1, "yes"), (9, 2, "no")])
def test_an_hpa_that_is_applied_alone_scales_its_target(minimum, placed, verdict):
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
        "minReplicas": minimum,
        "maxReplicas": 20,
    }
    # The node has 4 cpu, and so room for two more replicas.
    result = apply(running(cpu="1"), obj("autoscaling/v2", "HorizontalPodAutoscaler", "web", "shop", spec=spec))
    assert (len(result.placed), result.verdict) == (placed, verdict)
