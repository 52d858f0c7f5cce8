"""Faults made on a real control plane. Their labels are model-labelled."""

import json
import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

import analyzer

LAB = Path(__file__).parent / "lab"
LABELS = [json.loads(line) for line in (LAB / "labels.jsonl").read_text().splitlines()]


def ref(each):
    return f"{each.kind}/{each.namespace or ''}/{each.name}"


@pytest.mark.parametrize("label", LABELS, ids=[label["id"] for label in LABELS])
def test_the_cause_its_telling_fact_and_its_effects(label):
    result = analyzer.check(analyzer.load(LAB / f"{label['id']}.tar.gz"))
    incidents = result.incidents
    assert sorted(each.cause.code for each in incidents) == sorted(each["code"] for each in label["causes"])
    for cause in label["causes"]:
        (found,) = [each.cause for each in incidents if each.cause.code == cause["code"]]
        assert any(fnmatchcase(ref(found), pattern) for pattern in cause["objects"])
    words = " ".join(text for each in incidents for text in (each.cause.message, *(e.text for e in each.evidence)))
    assert re.search(re.escape(label.get("quote") or ""), words, re.IGNORECASE)
    assert set(label.get("effects", ())) <= {ref(e) for each in incidents for e in (each.cause, *each.effects)}
    assert label["causes"] or not result.failed
