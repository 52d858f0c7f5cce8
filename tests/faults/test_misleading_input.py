"""Small inputs that mislead, each with its right answer."""

import io
import tarfile
from pathlib import Path

import pytest

import analyzer
from tests.support import kubesnap, write

DATA = Path(__file__).parent / "data"


def findings(*inputs):
    return [(each["rule"], each["name"]) for each in kubesnap("check", *inputs, "-o", "json").json["findings"]]


def rules(*inputs):
    return {rule for rule, _ in findings(*inputs)}


def test_two_clusters_in_a_folder_fail_as_two_arguments_do():
    folder = DATA / "mixed-folder/clusters"
    assert findings(folder) == findings(folder / "prod.json", folder / "stage.json")
    assert rules(folder) >= rules(folder / "prod.json") | {"input-damaged"}
    outcome = kubesnap("check", folder)
    assert (outcome.code, "different clusters" in outcome.out) == (1, True)
    assert analyzer.load(folder).coverage["Pod"].partial


def test_two_days_in_a_folder_are_a_warning_and_not_complete():
    folder = DATA / "mixed-folder/days"
    assert findings(folder) == findings(folder / "mon.json", folder / "next.json")
    assert {rule for rule in rules(folder) if rule.startswith("input-")} == {"input-mixed"}
    assert analyzer.load(folder).coverage["Pod"].partial


def test_an_event_from_the_future_adds_a_warning_and_nothing_else():
    with_it, without = DATA / "future-time/with.json", DATA / "future-time/without.json"
    assert sorted(findings(with_it)) == sorted([*findings(without), ("input-time-outlier", "event shop/e")])
    assert analyzer.load(with_it).captured_at == analyzer.load(without).captured_at


def test_a_stream_with_a_zeroed_tail_is_damaged():
    assert "input-damaged" in rules(DATA / "zeroed-tail/stream.yaml")


def test_a_tar_is_damaged_once_its_zeros_pass_the_padding():
    """The zeros of zero.tar happen to be just those that tar pads its one member with."""
    data = (DATA / "zeroed-tail/zero.tar").read_bytes()
    whole = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(data)) as given, tarfile.open(fileobj=whole, mode="w") as again:
        for member in given:
            again.addfile(member, given.extractfile(member))
    assert whole.getvalue() == data
    assert "input-damaged" not in rules(write("whole.tar", data))
    assert "input-damaged" in rules(write("zeroed.tar", data + bytes(tarfile.RECORDSIZE)))


def test_a_log_marker_in_a_string_starts_no_log():
    loaded = analyzer.load(DATA / "log-marker-in-string/snapshot.yaml")
    assert (len(loaded.pods), loaded.problems) == (3, ())


def test_a_failed_request_for_metrics_says_nothing_of_nodes():
    coverage = analyzer.load(DATA / "sbk-error-log/bundle").coverage
    failed = {kind for kind, each in coverage.items() if any("failed" in reason for reason in each.reasons)}
    assert (coverage["Node"].extent, failed) == ("complete", {"NodeMetrics", "PodMetrics"})


@pytest.mark.parametrize("armored", [False, True])
def test_an_encrypted_bundle_says_how_to_get_a_plain_one(armored):
    path = write("a", "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n") if armored else DATA / "talos-age/support.zip.age"
    outcome = kubesnap("report", path)
    assert outcome.code == 2
    assert "encrypted with age" in outcome.err
    assert "talosctl support --no-encryption" in outcome.err


@pytest.mark.parametrize(("word", "meaning"), [("False", False), ("yes", True)])
def test_a_policy_may_spell_a_boolean_as_yaml_allows(word, meaning):
    policy = write("policy.yaml", (DATA / "odd-input/policy.yaml").read_text().replace("False", word))
    assert analyzer.load_policy(policy).use_deviation_thresholds is meaning
    assert kubesnap("utilization", DATA / "odd-input/brace.json", "--policy", policy).code == 0
