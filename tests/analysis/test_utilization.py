import pytest

from tests.support import as_yaml, dump, kubesnap, node, pod, write

V1ALPHA1 = {
    "strategies": {
        "LowNodeUtilization": {
            "enabled": True,
            "params": {"nodeResourceUtilizationThresholds": {"thresholds": {"cpu": 5}, "targetThresholds": {"cpu": 9}}},
        }
    }
}


@pytest.fixture
def path():
    pods = [
        pod(f"p{n}", "kind-control-plane", "950m" if n == 0 else None, "290Mi" if n == 0 else None) for n in range(9)
    ]
    return dump(node("kind-control-plane", "10", "7838Mi"), node("n2"), *pods)


def classes(*arguments):
    return [each["class"] for each in kubesnap("utilization", *arguments, "-o", "json").json["nodes"]]


def test_the_log_line_is_the_deschedulers(path):
    outcome = kubesnap("utilization", path, "-o", "log")
    assert outcome.out.splitlines()[0] == (
        '"Node is underutilized" node="kind-control-plane" usage={"cpu":"950m","memory":"290Mi","pods":"9"} '
        'usagePercentage={"cpu":9.5,"memory":3.7,"pods":8.18}'
    )
    assert "may only seem so" in outcome.err


def test_flags(path):
    assert classes(path, "--thresholds", "cpu=5") == ["appropriate", "underutilized"]
    assert classes(path, "--target-thresholds", "cpu=9") == ["overutilized", "underutilized"]
    assert classes(path, "--plugin", "high", "--thresholds", "cpu=5") == ["overutilized", "underutilized"]
    assert classes(path, "--deviation", "--thresholds", "cpu=4") == ["overutilized", "underutilized"]


def test_an_old_policy_inside_its_configmap(path):
    wrapped = {"kind": "ConfigMap", "data": {"policy.yaml": as_yaml(V1ALPHA1 | {"kind": "DeschedulerPolicy"})}}
    assert classes(path, "--policy", write("policy.yaml", as_yaml(wrapped))) == ["overutilized", "underutilized"]


@pytest.mark.parametrize(
    ("low", "high", "told"),
    [
        ("cpu=101", "cpu=50", "expected 0 to 100"),
        ("cpu=60", "cpu=50", "above its target"),
        ("cpu=1", "pods=2", "same resources"),
        ("cpu", "cpu=1", "cannot read"),
    ],
)
def test_what_the_descheduler_refuses(path, low, high, told):
    outcome = kubesnap("utilization", path, "--thresholds", low, "--target-thresholds", high)
    assert (outcome.code, told in outcome.err) == (2, True)
