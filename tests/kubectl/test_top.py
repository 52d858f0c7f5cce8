"""`top`, where metrics are missing."""

import pytest

from tests.support import dump, kubesnap, node, node_metrics, pod, pod_metrics


def test_no_metrics():
    outcome = kubesnap("top", "nodes", "-f", dump(node()))
    assert (outcome.code, outcome.out) == (1, "")
    assert "kubectl get nodemetrics.metrics.k8s.io -o yaml" in outcome.err


def test_a_share_of_a_node_that_was_not_collected_is_unknown():
    outcome = kubesnap("top", "nodes", "--no-headers", "-f", dump(node_metrics()))
    assert outcome.out.split() == ["n1", "1000m", "<unknown>", "1024Mi", "<unknown>"]


def test_pods_are_chosen_by_their_own_labels_and_those_without_metrics_are_named():
    path = dump(pod("a", app="web"), pod("b", app="web"), pod("c"), pod_metrics("a"), pod_metrics("c"))
    outcome = kubesnap("top", "pods", "-n", "shop", "-l", "app=web", "--no-headers", "-f", path)
    assert outcome.out.split() == ["a", "10m", "64Mi"]
    assert "no metrics of 1 running pod: shop/b" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "code"), [("pod gone", 1), ("svc", 2), ("pods,nodes", 2), ("pods --sort-by age", 2)]
)
def test_wrong_calls(arguments, code):
    assert kubesnap("top", *arguments.split(), "-f", dump(pod(), pod_metrics())).code == code
