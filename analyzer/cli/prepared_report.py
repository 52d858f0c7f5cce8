"""The report with no options, which `use` works out ahead: it is the first command that most people run."""

from typing import TYPE_CHECKING, NamedTuple

from analyzer.model.errors import KubesnapError
from analyzer.render.document import Document

if TYPE_CHECKING:
    from analyzer.model.snapshot import Snapshot


class PreparedReport(NamedTuple):
    """In forms that can be printed without importing any analysis."""

    json: str
    document: Document


def prepare_report(snapshot: "Snapshot") -> PreparedReport | None:
    """None where `report` would warn or fail, which it then does itself."""
    from analyzer.features.common.commands import with_snapshot_named
    from analyzer.features.report.report import report
    from analyzer.features.report.view import report_view
    from analyzer.loading.inputs import require_analyzable
    from analyzer.render.json import to_json

    if snapshot.problems:
        return None
    try:
        require_analyzable(snapshot)
        result = report(snapshot)
    except KubesnapError:
        return None
    return PreparedReport(to_json(result), with_snapshot_named(report_view(result, snapshot, False), snapshot.inputs))
