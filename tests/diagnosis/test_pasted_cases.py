"""The incidents of a real cluster, from kubectl's text alone."""

from collections import Counter

import pytest

import analyzer
from tests.diagnosis.as_text import PODS_AND_NODES, WITH_SERVICES, as_text
from tests.diagnosis.recorded import LABELS, load_case, outcome
from tests.support import write


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (PODS_AND_NODES, {"right": 29, "unexplained": 1, "silent": 2, "quiet": 4}),
        (WITH_SERVICES, {"right": 31, "silent": 1, "quiet": 4}),
    ],
)
def test_descriptions_and_logs_give_the_cause(kinds, expected):
    outcomes = Counter()
    for label in (each for each in LABELS if each["folder"].name == "real"):
        pasted = analyzer.load(write("mail.txt", as_text(load_case(label), kinds)))
        assert not pasted.problems
        outcomes[outcome(label, analyzer.check(pasted).incidents)] += 1
    assert outcomes == expected
