"""`kubesnap report`."""

from typing import TYPE_CHECKING, Annotated

from analyzer.cli.options import (
    AllNamespaces,
    ConfigFile,
    Namespaces,
    NoLogs,
    OutputFiles,
    PackFiles,
    Paths,
    Selector,
    format_option,
)
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions, config_file, find_config
from analyzer.render.document import Document

if TYPE_CHECKING:
    from analyzer.features.report.report import Report
    from analyzer.model.snapshot import Snapshot


def report(
    source: SnapshotOptions,
    paths: Paths = None,
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    config: ConfigFile = None,
    packs: PackFiles = None,
    no_logs: NoLogs = False,
) -> None:
    """Diagnose the cluster: incidents, findings and capacity, worst first.

    Nodes are listed fullest first, by the highest requested share of cpu, memory, pod slots or GPUs. The top
    consumers include the largest by each column. With -n, findings on nodes and on the cluster are counted but not
    listed.

    A page (.html) is one file to open, print or send. Its nodes, workloads and HPAs open to their findings, pods,
    events and log lines. Press / to find any object. It has rows for the worst 500 nodes and 400 workloads, and for
    about 5,000 pods.

    \b
    Examples:
      kubesnap report dump.yaml
      kubesnap report bundle.tar.gz --output-file report.html
      kubectl get nodes,all,events -A -o yaml | kubesnap report - -o markdown
    """
    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs, settings=[*(packs or ()), config])
    has_options = namespaces or selector or config_file(config) or packs or no_logs or out.has("html")
    if not has_options and (prepared := source.prepared_report(inputs)):
        out.emit(prepared, lambda each, detailed: each.document, {"json": lambda each: each.json})
        return
    from analyzer.features.report.report import report

    settings, snapshot = find_config(config, packs), source.load(inputs)
    chosen = () if all_namespaces else namespaces or ()
    result = report(snapshot, settings, namespaces=chosen, selector=selector, logs=not no_logs)
    out.emit(result, lambda result, detailed: _view(result, snapshot, detailed, selector, not no_logs))
    source.finish(snapshot)


def _view(result: "Report", snapshot: "Snapshot", detailed: bool, selector: str, logs: bool) -> Document:
    """Imported only here, since JSON needs no view."""
    from analyzer.features.report.view import report_view

    return report_view(result, snapshot, detailed, selector, logs=logs)
