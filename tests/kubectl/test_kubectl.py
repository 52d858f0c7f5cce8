"""What the recorded cases do not show."""

import json

import pytest
import yaml

from tests.support import as_list, as_yaml, dump, kubesnap, node, pod, write


def names(*arguments, items):
    outcome = kubesnap("get", *arguments, "-o", "name", "-f", dump(*items))
    assert outcome.code == 0, outcome.err
    return [line.partition("/")[2] for line in outcome.out.splitlines()]


PODS = [
    pod("a", memory="1Gi"),
    pod("b", None, memory="900Mi"),
    pod("c", "n2", memory="2G", spec={"restartPolicy": "Never"}),
]


@pytest.mark.parametrize(
    ("selector", "wanted"),
    [
        ("status.phase!=Running", ["b"]),
        ("spec.nodeName=", ["b"]),
        ("spec.nodeName==n2,status.phase=Running", ["c"]),
        ("spec.restartPolicy=Never", ["c"]),
    ],
)
def test_field_selectors(selector, wanted):
    assert names("pods", "-A", "--field-selector", selector, items=PODS) == wanted


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        (".spec.containers[0].resources.requests.memory", ["b", "a", "c"]),
        ("{.spec.nodeName}", ["b", "a", "c"]),
        ("status.phase", ["b", "a", "c"]),
    ],
)
def test_sort_by(path, wanted):
    assert names("pods", "-A", "--sort-by", path, items=PODS) == wanted


@pytest.mark.parametrize(
    "flag", ["--sort-by=.no.such", "--sort-by=.a[", "--field-selector=status.ready=true", "-o=table"]
)
def test_wrong_calls(flag):
    assert kubesnap("get", "pods", "-A", flag, "-f", dump(*PODS)).code == 2


def test_ties_keep_their_order():
    """Past 12 rows kubectl's sort is unstable, and ours is not."""
    pods = [pod(f"p{number:02}", f"n{number % 2}") for number in range(40)]
    wanted = [f"p{number:02}" for number in (*range(0, 40, 2), *range(1, 40, 2))]
    assert names("pods", "-A", "--sort-by", ".spec.nodeName", items=pods) == wanted


@pytest.mark.parametrize(("format_", "parse"), [("json", json.loads), ("yaml", yaml.safe_load)])
def test_objects_come_back_whole(format_, parse):
    item = pod(
        metadata={"annotations": {"a": "x\n<y>\n", "sha": "12e4567"}}, spec={"future": [None, 1.5, {"inf": "inf"}]}
    )
    kindless = {key: value for key, value in item.items() if key not in ("kind", "apiVersion")}
    path = write("dump.yaml", as_yaml(as_list([kindless], "PodList")))
    assert parse(kubesnap("get", "pod/p", "-n", "shop", "-o", format_, "-f", path).out) == item
    outcome = kubesnap("get", "pods", "-A", "-o", format_, "-f", path)
    assert parse(outcome.out) == as_list([item])
    assert "partial" in outcome.err


def test_where_nothing_is_found_the_message_says_where_to_look():
    path = dump(node(), pod())
    assert kubesnap("get", "pods", "--assume-complete", "pods", "-f", path).err.startswith(
        "No resources found in default namespace.\nThere are some in shop"
    )
    outcome = kubesnap("describe", "pod", "p", "-f", path)
    assert (outcome.code, outcome.err) == (
        1,
        'Error from server (NotFound): pods "p" not found; it is in shop: use -n\n',
    )


def test_overcommit_is_pointed_out_on_stderr():
    outcome = kubesnap("describe", "node", "n1", "-f", dump(node(), pod(limits={"cpu": "5"})))
    assert "kubesnap explain overcommit" in outcome.err
    assert "kubesnap" not in outcome.out


def test_dividing_by_zero_and_objects_that_crash_kubectl():
    odd = pod(
        metadata={"deletionTimestamp": "2026-03-01T00:00:00Z"},
        spec={"volumes": [{"name": "v", "projected": {"sources": [{"serviceAccountToken": {}}]}}]},
    )
    path = dump(node(cpu="0"), odd)
    assert "100m (0%)" in kubesnap("describe", "nodes", "-f", path).out
    assert "TokenExpirationSeconds:  0" in kubesnap("describe", "pods", "-A", "-f", path).out
