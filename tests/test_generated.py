from pathlib import Path

from scripts.regenerate import generated
from tests.support import ROOT


def test_generated_files_are_current(monkeypatch):
    """Schemas, fixtures, reports, the rule reference, and the output that the README and the walk-through quote."""
    monkeypatch.chdir(ROOT)
    stale = [path for path, text in generated() if Path(path).read_bytes() != text.encode()]
    assert not stale, "run `make generated`, and read the difference"
