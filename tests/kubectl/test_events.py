"""`events`, beyond the recorded cases."""

import json

import pytest

from tests.support import dump, event, kubesnap


def test_for_says_what_it_leaves_out():
    with_version = event("a", "p", "Shown")
    with_version["involvedObject"]["apiVersion"] = "v1"
    outcome = kubesnap("events", "-n", "shop", "--for", "pod/p", "-f", dump(with_version, event("b", "p", "Hidden")))
    assert "Shown" in outcome.out
    assert "Hidden" not in outcome.out
    assert "leaves out 1 event" in outcome.err


def test_json_is_oldest_first():
    outcome = kubesnap("events", "-A", "-o", "json", "-f", dump(event("a", "p", last=5), event("b", "p", last=90)))
    assert [item["metadata"]["name"] for item in json.loads(outcome.out)["items"]] == ["b", "a"]


@pytest.mark.parametrize("flag", ["--for=p", "--for=nothing/p", "--types=Error"])
def test_wrong_calls(flag):
    assert kubesnap("events", "-A", flag, "-f", dump(event("a", "p"))).code == 2
