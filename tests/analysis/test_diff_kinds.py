"""`diff` and `history` compare every kind, without status and bookkeeping."""

import pytest

import analyzer
from tests.support import ROOT, ago, deployment, dump, kubesnap, merged, node, obj, pod, service, young

BASE = [pod("dns", namespace="kube-system"), pod(), service()]


def thing(**spec):
    return obj("example.com/v1", "Thing", "t", "shop", spec=spec)


def policy(name="p", **body):
    return obj("networking.k8s.io/v1", "NetworkPolicy", name, "shop", **{"spec": {"podSelector": {}}} | body)


def role(*verbs):
    return obj(
        "rbac.authorization.k8s.io/v1", "ClusterRole", "r", rules=[{"resources": ["pods"], "verbs": list(verbs)}]
    )


def secret(name="s", **data):
    return obj("v1", "Secret", name, "shop", data=data)


def changes(before, after):
    """As `diff` tells them, which `history` must do too."""
    sides = [("a.yaml", before, 3600), ("b.yaml", after, 0)]
    paths = [dump(node(heard=age), *BASE, *items, name=name) for name, items, age in sides]
    told = [str(each) for each in analyzer.diff(*map(analyzer.load, paths)).changes]
    assert sorted(map(str, analyzer.history(analyzer.load_each(*paths)).changes)) == sorted(told)
    return told


def test_a_new_network_policy_and_a_namespaces_label():
    folder = ROOT / "tests/faults/data/diff-network-policy"
    outcome = kubesnap("diff", folder / "before.json", folder / "after.json", "--exit-code")
    assert outcome.code == 1
    assert "networkpolicy shop/deny-all" in outcome.out
    assert "label pod-security.kubernetes.io/enforce: none -> baseline" in outcome.out


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [
        (thing(size=1), thing(size=3), "thing shop/t: size: 1 -> 3"),
        (thing(password="a"), thing(password="b"), "thing shop/t: password: changed"),
        (thing(note="1"), thing(note="plum pear"), "thing shop/t: note: changed"),
        (thing(), thing(tls={}), "thing shop/t: tls: none -> {}"),
        (thing(a={"b": {"c": [[1, 2]]}}), thing(a={"b": {"c": [[1, 3]]}}), "thing shop/t: a.b.c.0: changed"),
        (role("get"), role("get", "delete"), "clusterrole r: rules.0.verbs: get -> get delete"),
        (policy(), policy(spec={"podSelector": {}, "ingress": [{}]}), "networkpolicy shop/p: ingress.0: none -> {}"),
        (secret(a="b25l", b="b25l"), secret(a="dHdv", b="b25l"), "secret shop/s: key a: changed"),
        (node("n2"), node("n2", labels={"disk": "ssd"}), "node n2: label disk: none -> ssd"),
        (
            deployment(),
            merged(deployment(), {"metadata": {"annotations": {"a": "on"}}}),
            "deployment shop/web: annotation a: none -> on",
        ),
    ],
)
def test_an_edit_of_any_kind_is_a_change(before, after, told):
    assert changes([before], [after]) == [told]


def test_status_and_bookkeeping_are_no_change():
    marks = {"resourceVersion": "9", "generation": 4, "annotations": {"synced-at": ago(5), "a/last-applied": "{}"}}
    later = merged(thing(size=1), {"metadata": marks, "status": {"phase": "Other"}})
    release = secret("release") | {"type": "helm.sh/release.v1"}
    assert (
        changes(
            [thing(size=1), secret()], [later, secret(), release, obj("coordination.k8s.io/v1", "Lease", "l", "shop")]
        )
        == []
    )


def test_the_first_and_the_last_object_of_a_kind():
    assert changes([], [policy(metadata=young(60))]) == ["networkpolicy shop/p was added"]
    assert changes([secret()], []) == ["secret shop/s was removed"]


def test_an_old_object_of_a_kind_that_was_not_collected_is_not_new():
    assert changes([], [policy()]) == []
    out = kubesnap("diff", "a.yaml", "b.yaml").out
    assert "Nothing changed in what could be compared" in out
    assert "did not collect all networkpolicies" in out


def test_damage_may_hide_a_change():
    paths = [dump(node(), *BASE, pod("q", cpu=cpu), name=f"{cpu}.yaml") for cpu in ("x", "y")]
    assert [kubesnap("diff", *paths, *flags).code for flags in ((), ("--exit-code",))] == [0, 3]


def test_a_custom_kind_is_not_collected_with_its_built_in_namesake():
    longhorn = [obj("longhorn.io/v1beta2", "Node", name, "storage") for name in ("a", "b")]
    assert changes([*longhorn, thing()], []) == []
    assert changes(longhorn, longhorn[:1]) == ["node storage/b was removed"]
