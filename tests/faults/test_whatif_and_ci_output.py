"""Changes and pipelines: small inputs whose right answers come from a real control plane, or from GitHub's documentation."""

from pathlib import Path

import pytest

from tests.support import dump, kubesnap, node, replicas

DATA = Path(__file__).parent / "data"
PROD, PULL_REQUEST = DATA / "quota/prod.yaml", DATA / "quota/pr.yaml"


def test_a_quota_holds_a_scale_up_back():
    outcome = kubesnap("whatif", PROD, "--scale", "deployment/web=8", "-n", "shop", "-o", "json")
    (web,) = outcome.json["workloads"]
    assert (outcome.code, outcome.json["fits"], web["wanted"], web["admitted"]) == (1, False, 8, 4)
    assert (
        web["refusal"] == "exceeded quota: q, requested: requests.cpu=1, used: requests.cpu=4, limited: requests.cpu=4"
    )


def test_a_quota_holds_an_hpa_back():
    findings = kubesnap("check", PROD, "-o", "json").json["findings"]
    (found,) = [each for each in findings if each["rule"] == "hpa-max-does-not-fit"]
    assert found["message"].startswith("admission allows only 4 of its 8 replicas: exceeded quota: q")


def test_manifests_given_as_a_snapshot_are_said_not_to_be_applied():
    assert (
        "were not applied. To apply them, give them with --apply"
        in kubesnap("whatif", PROD, PULL_REQUEST, "--hpa-max", COLUMNS="999").out
    )
    applied = kubesnap("whatif", PROD, "--apply", PULL_REQUEST, "--hpa-max", "-o", "json")
    assert (applied.code, applied.json["fits"]) == (1, False)
    assert "dummy-hunter2" not in applied.out


@pytest.mark.parametrize(("name", "placed"), [("infer", 3), ("tenant", 3), ("boxed", 2)])
def test_new_pods_get_what_admission_gave_the_live_ones(name, placed):
    result = kubesnap(
        "whatif", DATA / "template-admission/snapshot.yaml", "--scale", f"deployment/{name}=3", "-o", "json"
    ).json
    assert (result["workloads"][0]["placed"], result["fits"]) == (placed, placed == 3)


def test_an_hpas_target_may_be_in_lower_case():
    result = kubesnap("whatif", DATA / "hpa-target-lowercase/snapshot.yaml", "--hpa-max", "-o", "json").json
    assert [(each["name"], each["wanted"]) for each in result["workloads"]] == [("web", 3)]


def test_sarif_has_no_result_for_what_is_ignored():
    folder = DATA / "sarif-suppressions"
    arguments = ("check", folder / "snapshot.yaml", "--config", folder / "kubesnap.yaml", "-o")
    ignored = {each["finding"]["fingerprint"] for each in kubesnap(*arguments, "json").json["ignored"]}
    results = kubesnap(*arguments, "sarif").json["runs"][0]["results"]
    assert ignored
    assert not ignored & {each["partialFingerprints"]["primaryLocationLineHash"] for each in results}


def test_sarif_has_one_result_a_workload_which_outlives_its_pods():
    def results(count):
        path = dump(node(), *replicas("web", [None] * count, cpu="9"))
        found = kubesnap("check", path, "-o", "sarif").json["runs"][0]["results"]
        return [
            each["partialFingerprints"]["primaryLocationLineHash"]
            for each in found
            if each["ruleId"].startswith("pod-")
        ]

    assert len(results(1)) == 1
    assert results(40) == results(1)


def test_sarif_stays_within_what_github_keeps(monkeypatch):
    monkeypatch.setattr("analyzer.render.ci.MOST_SARIF_RESULTS", 3)
    (run,) = kubesnap("check", DATA / "github-annotation-cap/snapshot.yaml", "-o", "sarif").json["runs"]
    assert [each["level"] for each in run["results"]] == ["error"] * 3
    assert "only the worst 3 of" in run["invocations"][0]["toolExecutionNotifications"][-1]["message"]["text"]


def test_annotations_start_with_the_totals():
    lines = kubesnap("check", DATA / "github-annotation-cap/snapshot.yaml", "-o", "github").out.splitlines()
    errors = sum(line.startswith("::error") for line in lines)
    assert errors > 10
    assert lines[0].startswith(f"::notice title=kubesnap::{errors} errors, ")


def test_diff_names_every_changed_field_of_a_template():
    outcome = kubesnap("diff", PROD, DATA / "quota/prod-args.yaml", "--exit-code", "-o", "json")
    (change,) = outcome.json["changes"]
    fields = " ".join(detail["field"] for detail in change["details"])
    assert outcome.code == 1
    assert [word for word in ("args", "env", "Probe", "nodeSelector", "serviceAccountName") if word not in fields] == []
    assert "dummy" not in outcome.out
