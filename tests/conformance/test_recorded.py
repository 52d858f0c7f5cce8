"""What kubectl, the scheduler, the HPA controller and the descheduler answered."""

import subprocess
from pathlib import Path

import pytest

from tests.conformance import runner
from tests.support import kubesnap

CASES = list(runner.find(Path(__file__).parent / "cases", [], ()))


class InProcess(runner.Case):
    def run(self, *arguments):
        outcome = kubesnap(*arguments)
        return subprocess.CompletedProcess(arguments, outcome.code, outcome.data, outcome.err.encode())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    outcomes = runner.outcomes(InProcess(case.name, case.folder, case.spec, []))
    assert outcomes
    assert [outcome for outcome in outcomes if outcome[1] is not None] == []
