"""`kubesnap check`."""

from typing import Annotated, Literal

import typer

from analyzer.cli import console
from analyzer.cli.options import (
    AllNamespaces,
    ConfigFile,
    Namespaces,
    OutputFiles,
    Paths,
    Selector,
    format_option,
)
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions, find_config

_CHECK_FORMATS = (*REPORT_FORMATS, "junit", "sarif", "github")


def check(
    source: SnapshotOptions,
    paths: Paths = None,
    fail_on: Annotated[
        Literal["error", "warning", "info", "never"], typer.Option(help="The least severity that makes it exit 1.")
    ] = "error",
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="An earlier `check -o json`: fail only on what is new.")
    ] = None,
    config: ConfigFile = None,
    output: Annotated[str | None, format_option(*_CHECK_FORMATS)] = None,
    output_files: OutputFiles = None,
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
) -> None:
    """Findings, as a gate for a pipeline.

    \b
    Examples:
      kubesnap check dump.yaml --fail-on warning
      kubesnap check dump.yaml --baseline accepted.json
      kubesnap check dump.yaml -o github --output-file junit=junit.xml --output-file sarif=results.sarif
    """
    from analyzer.checks.gate import check
    from analyzer.render import github, junit, sarif
    from analyzer.views.findings import check_view, gate_summary

    inputs = source.inputs(paths)
    out, settings, known = Output(output, output_files, inputs, _CHECK_FORMATS), find_config(config), None
    if baseline:
        from analyzer.config.settings import load_baseline

        known = load_baseline(baseline)
    snapshot, chosen = source.load(inputs), () if all_namespaces else namespaces or ()
    result = check(snapshot, settings, baseline=known, fail_on=fail_on, namespaces=chosen, selector=selector)
    out.emit(
        result, check_view, {"junit": junit.render_junit, "sarif": sarif.render_sarif, "github": github.render_github}
    )
    if not out.uses_stdout:
        console.say("", gate_summary(result))
    source.finish(snapshot, failed=result.failed)
