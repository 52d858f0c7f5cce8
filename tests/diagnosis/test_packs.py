"""Packs: a user's own, and the built-in ones."""

import re
from pathlib import Path

import pytest

from analyzer.kubernetes import cel
from analyzer.packs.loader import built_in_packs, pack_faults, packs_with
from tests.diagnosis.scenarios.builders import CRASHING, CREATING, log, warning, workload
from tests.support import dump, kubesnap, node, obj, write

ROOT = Path(__file__).parents[2]
ACME = (ROOT / "tests/contract/pack-2.0.0.yaml").read_text()
SAMPLES = [(each, sample) for pack in built_in_packs() for each in pack.signatures for sample in each.samples]


@pytest.mark.parametrize("pack", built_in_packs(), ids=lambda pack: pack.pack)
def test_a_built_in_pack_passes_what_a_users_must_and_has_samples(pack):
    assert list(pack_faults(pack)) == []
    assert [
        each for each in (*pack.health, *pack.relations, *pack.signatures, *pack.components) if not each.sample
    ] == []


@pytest.mark.parametrize(("signature", "sample"), SAMPLES, ids=[sample[:50] for _, sample in SAMPLES])
def test_no_other_signature_takes_a_sample(signature, sample):
    for place in signature.places:
        assert packs_with(()).meaning(sample, place).signature == signature


def ledger(mode="ReadOnly", replicas=2):
    status = {"mode": mode, "detail": "licence A-17 expired on 2026-01-01"}
    return obj(
        "acme.example/v1", "Ledger", "main", "shop", spec={"secretName": "key", "replicas": replicas}, status=status
    )


def check(*items, pack=ACME):
    write("packs/acme.yaml", pack)
    write("kubesnap.yaml", "version: 1\npacks: [packs/acme.yaml]\n")
    return kubesnap("check", dump(node(), *workload("other"), *items), "-o", "json")


def test_health_a_relation_and_a_signature_make_one_incident():
    event = warning("web-0", "FailedMount", 'MountVolume.SetUp failed for volume "key" : secret "key" not found')
    (incident,) = check(ledger(), *workload("web", CREATING), event).json["incidents"]
    assert (incident["cause"]["code"], incident["cause"]["kind"]) == ("acme-licence-expired", "Ledger")
    assert incident["advice"] == "Upload a new licence. See https://acme.example/licence"
    assert [each["name"] for each in incident["effects"]] == ["web"]


@pytest.mark.parametrize(("mode", "not_judged"), [("Serving", {}), ("Other", {"Ledger": 1})])
def test_a_value_that_is_not_listed_is_not_judged(mode, not_judged):
    result = check(ledger(mode)).json
    assert (result["incidents"], result["not_judged"]) == ([], not_judged)


def test_a_signature_reads_logs_too_and_a_flag_brings_the_pack():
    line = log("web-0", "FATAL licence B-2 expired")
    write(f"bundle/cluster-resources/pods/logs/{line.path}", line.text)
    dump(node(), *workload("web", CRASHING), name="bundle/objects.yaml")
    (incident,) = kubesnap("check", "bundle", "--pack", write("a.yaml", ACME), "-o", "json").json["incidents"]
    assert (incident["cause"]["code"], incident["cause"]["name"]) == ("acme-licence-expired", "web")


@pytest.mark.parametrize(("replicas", "found"), [(1, ["has no standby"]), (2, [])])
def test_a_rule(replicas, found):
    findings = check(ledger("Serving", replicas)).json["findings"]
    assert [each["message"] for each in findings if each["rule"] == "acme-one-ledger"] == found


def test_a_rule_that_cannot_be_evaluated_is_no_pass(monkeypatch):
    assert check(ledger("Serving"), pack=ACME.replace("spec.replicas", "spec.absent")).code == 3
    monkeypatch.setattr(cel, "is_installed", lambda: False)
    said = check(ledger("Serving"))
    assert (said.code, said.json["doubts"][0]["id"]) == (3, "rule/acme-one-ledger")
    assert "kubesnap[cel]" in said.out


@pytest.mark.parametrize(("topic", "says"), [("acme-licence-expired", "Upload a new"), ("acme-one-ledger", "Run two")])
def test_explain_knows_its_codes_and_rules(topic, says):
    assert says in kubesnap("explain", topic, "--pack", write("a.yaml", ACME)).out


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("means:", "meens:", "meens"),
        (r"licence \S+ expired'", "licence (expired'", "no regular expression"),
        (r"licence \S+ expired'", r"licence (a|aa)+$|expired'", "could take minutes"),
        (r"licence \S+ expired'", "licence revoked'", "does not match the sample"),
        (r"licence \S+ expired'", "x*'", "matches every message"),
        ("    advice: Upload a new licence.\n", "", "needs advice"),
        ("path: .status.mode", "path: '.status[mode'", "cannot read the JSONPath"),
        ("makes: Secret, ", "", "exactly one of"),
        ("replicas < 2", "replicas <", "not valid CEL"),
        ("id: acme-one-ledger", "id: pod-failed", "already a rule"),
        ("https://acme", "javascript://acme", "link"),
    ],
)
def test_a_bad_pack_is_refused_with_its_place_and_the_cause(old, new, says):
    said = check(pack=ACME.replace(old, new))
    assert (said.code, says in said.err, "acme.yaml" in said.err) == (2, True, True), said.err


def test_the_manuals_pack_works():
    parts = re.findall(
        r"```yaml\n((?:pack|health|relations|signatures|rules):.*?)```", (ROOT / "docs/packs.md").read_text(), re.DOTALL
    )
    result = check(ledger(replicas=1), pack="".join(parts)).json
    assert result["incidents"][0]["cause"]["code"] == "acme-licence-expired"
    assert "acme-one-ledger" in [each["rule"] for each in result["findings"]]


def test_a_rule_on_a_misspelt_kind_is_named():
    pack = write("a.yaml", ACME[: ACME.index("rules:")] + ACME[ACME.index("rules:") :].replace("Ledger.", "Legder."))
    text = kubesnap("check", dump(node(), *workload("other"), ledger()), "--pack", pack, COLUMNS="200").out
    assert (
        "acme-one-ledger could not run: no Legder.acme.example in the snapshot (did you mean Ledger.acme.example?)"
        in text
    )
