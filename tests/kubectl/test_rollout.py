"""`rollout history`, where it has no answer. The recorded cases have its text."""

from pathlib import Path

import pytest

from tests.support import deployment, dump, kubesnap, merged

SHAPES = Path(__file__).parent.parent / "conformance/cases/kinds-describe-shapes/snapshot.yaml"


@pytest.mark.parametrize(("kind", "lacking"), [("Deployment", "replicasets"), ("DaemonSet", "controllerrevisions")])
def test_revisions_that_were_not_collected(kind, lacking):
    outcome = kubesnap("rollout", "history", kind, "-A", "-f", dump(merged(deployment(), {"kind": kind})))
    assert f"the snapshot has no {lacking}, so there may be revisions" in outcome.err


def test_a_missing_revision_names_those_that_are_there():
    outcome = kubesnap("rollout", "history", "deploy/d", "--revision=1", "-f", SHAPES)
    assert (outcome.code, outcome.out) == (1, "")
    assert outcome.err == "error: unable to find revision 1 of deployment.apps/d; the snapshot has 3, 2\n"


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (("undo", "deploy/d"), 2, "does not work on a snapshot"),
        (("history", "job/j"), 2, "jobs.batch have no rollout history"),
        (("history", "deploy/nowhere"), 1, '"nowhere" not found'),
    ],
)
def test_wrong_calls(arguments, code, words):
    outcome = kubesnap("rollout", *arguments, "-f", SHAPES)
    assert outcome.code == code
    assert words in outcome.err
