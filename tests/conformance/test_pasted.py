"""What real kubectl printed is read with the numbers of the objects that it printed it from."""

import json
from datetime import datetime
from pathlib import Path

import pytest

import analyzer

CASES = Path(__file__).parent / "cases"


def recorded(verb, *prefixes):
    for case in (path for prefix in prefixes for path in sorted(CASES.glob(f"{prefix}*/case.json"))):
        for check in json.loads(case.read_text()).get("checks", ()):
            text = case.parent / check.get("expected", "")
            if check["args"][0] == verb and text.is_file() and text.read_text().startswith(("Name:", "NAME")):
                yield pytest.param(text, check, id=f"{case.parent.name}/{text.name}")


def both(text, check):
    now = datetime.fromisoformat(check["now"]) if "now" in check else None
    return analyzer.load(text, now=now), analyzer.load(*text.parent.glob("snapshot*"), now=now)


def ends(status):
    return [
        (end.reason, end.exit_code, end.finished_at)
        for end in (status.previous, status.state.terminated)
        if end is not None
    ]


@pytest.mark.parametrize(("text", "check"), list(recorded("describe", "node-", "pod-", "hpa-", "reported-")))
def test_a_description_has_the_numbers_of_its_object_and_no_other_cause(text, check):
    pasted, whole = both(text, check)
    assert not pasted.problems
    assert (
        len([each for each in pasted.all_objects() if each.pasted == "description"])
        == text.read_text().count("\nName:") + 1
    )
    from_text, from_objects = analyzer.report(pasted), analyzer.report(whole)
    accounts = {node.name: node for node in from_objects.nodes}
    for node in from_text.nodes:
        assert not node.lower_bound
        assert node.pods == (accounts[node.name].pods or 0)
        for name, true in accounts[node.name].resources.items():
            if read := node.resources.get(name):
                assert read.allocatable == true.allocatable
                assert (read.requests or 0, read.limits or 0) == (true.requests or 0, true.limits or 0)
    for pod in (each for each in pasted.pods if each.pasted == "description"):
        true = whole.objects["Pod"][pod.path]
        assert (pod.node_name, pod.labels, pod.owner, pod.qos) == (true.node_name, true.labels, true.owner, true.qos)
        assert pod.resources.containers == true.resources.containers
        for status in true.all_statuses:
            read = pod.status_of(status.name)
            assert (read.ready, read.restarts, ends(read)) == (status.ready, status.restarts, ends(status))
    for hpa in pasted.hpas:
        true = whole.objects[hpa.KIND][hpa.path]
        assert (hpa.target, hpa.minimum, hpa.max_replicas) == (true.target, true.minimum, true.max_replicas)
        assert (hpa.current_replicas or 0) == (true.current_replicas or 0)
        assert [each.utilization for each in hpa.metrics] == [
            each.utilization if each.id.is_resource and each.average_value is None else None for each in true.metrics
        ]
        assert [(c.type, c.status, c.reason) for c in hpa.conditions] == [
            (c.type, c.status, c.reason) for c in true.conditions
        ]
    if "mismatch" not in text.parent.name:  # kubectl itself prints <unknown> for a reading that is out of order
        causes = {(each.cause.code) for each in from_objects.incidents} | {"unexplained"}
        assert {each.cause.code for each in from_text.incidents} <= causes


@pytest.mark.parametrize(("text", "check"), list(recorded("get", "get-pods", "get-nodes")))
def test_a_table_is_printed_again_as_it_was_pasted(text, check):
    from analyzer.kubernetes.pod_status import pod_status

    if "custom-columns" in " ".join(check["args"]):
        pytest.skip("not kubectl's own table")
    pasted, whole = both(text, check)
    assert len(pasted.pods) + len(pasted.nodes) == len(text.read_text().splitlines()) - 1
    pods = {pod.name: pod for pod in whole.pods}
    for pod in pasted.pods:
        read, true = pod_status(pod), pod_status(pods[pod.name])
        assert (read.restarts, pod.demand.requests["cpu"].masked) == (true.restarts, True)
        assert read.status == true.status or true.status.startswith("Init:") or true.status == "NotReady"
    for node in pasted.nodes:
        assert node.status == whole.objects["Node"][node.name].status
