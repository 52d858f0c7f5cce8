"""Commands that sum up one snapshot."""

from typing import Annotated, Literal

import typer

from analyzer.cli import console
from analyzer.cli.options import (
    AllNamespaces,
    ConfigFile,
    LabelColumns,
    Namespaces,
    OutputFiles,
    Paths,
    Selector,
    format_option,
)
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.source import Source, find_config
from analyzer.model.errors import KubesnapError

_CHECK_FORMATS = (*REPORT_FORMATS, "junit", "sarif", "github")
_CAPACITY_FORMATS = (*REPORT_FORMATS, "csv")
_UTILIZATION_FORMATS = (*REPORT_FORMATS, "log")
_VALIDATE_FORMATS = ("text", "json")


def report(
    source: Source,
    paths: Paths = None,
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    config: ConfigFile = None,
) -> None:
    """Everything that matters, worst first.

    \b
    Examples:
      kubesnap report dump.yaml
      kubesnap report bundle.tar.gz --output-file report.html
      kubectl get nodes,pods,hpa -A -o yaml | kubesnap report - -o markdown
    """
    from analyzer.reporting.report import report
    from analyzer.views.report import report_view

    inputs = source.inputs(paths)
    out, settings = Output(output, output_files, inputs), find_config(config)
    snapshot = source.load(inputs)
    result = report(snapshot, settings, namespaces=() if all_namespaces else namespaces or (), selector=selector)
    out.emit(result, lambda result, detailed: report_view(result, snapshot, detailed))
    source.finish(snapshot)


def check(
    source: Source,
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


def validate(
    source: Source,
    paths: Paths = None,
    output: Annotated[str | None, format_option(*_VALIDATE_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """What was read, what is invalid, what is missing.

    Exits 1 if something had to be left out.

    \b
    Examples:
      kubesnap validate dump.yaml
      kubesnap validate must-gather/ pods.yaml -o json
    """
    from analyzer.analysis.result import validate
    from analyzer.loading.loader import NothingUsableError
    from analyzer.views.inputs import validation_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs, _VALIDATE_FORMATS)
    try:
        snapshot = source.load(inputs, warn=False)
    except NothingUsableError as error:
        # Objects that are all invalid are still an answer to what validate asks.
        if not any(problem.object for problem in error.snapshot.problems):
            raise
        snapshot = error.snapshot
    result = validate(snapshot)
    out.emit(result, validation_view)
    source.finish(snapshot, failed=result.damaged)


def capacity(
    source: Source,
    paths: Paths = None,
    by: Annotated[
        str,
        typer.Option(
            metavar="KEY[,KEY]",
            help="node, namespace, workload, pod, container, qos, zone, pool, instance-type, node-label:KEY or "
            "pod-label:KEY. Several keys nest.",
        ),
    ] = "node",
    resources: Annotated[
        list[str] | None, typer.Option("--resource", metavar="NAME", help="Show only this resource. Repeatable.")
    ] = None,
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    selector: Annotated[
        str, typer.Option("--selector", "-l", metavar="LABELS", help="Only pods with these labels.")
    ] = "",
    node_selector: Annotated[str, typer.Option(metavar="LABELS", help="Only nodes with these labels.")] = "",
    sort: Annotated[
        str,
        typer.Option(metavar="KEY", help="name, pods, or RESOURCE[.FIELD] such as memory.limits. [default: fullest]"),
    ] = "",
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Show only the first N groups of each level.")
    ] = None,
    label_columns: LabelColumns = None,
    output: Annotated[str | None, format_option(*_CAPACITY_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """Requests, limits, usage and free room, by any grouping.

    \b
    Examples:
      kubesnap capacity dump.yaml --by pool,node
      kubesnap capacity dump.yaml --by workload -n shop --sort memory --top 10
      kubesnap capacity dump.yaml --by pod-label:team -o csv
    """
    from analyzer.analysis.capacity import capacity
    from analyzer.render.csv import render_csv
    from analyzer.views.capacity import capacity_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs, _CAPACITY_FORMATS)
    snapshot = source.load(inputs)
    result = capacity(
        snapshot,
        by,
        resources=resources or (),
        namespaces=() if all_namespaces else namespaces or (),
        selector=selector,
        node_selector=node_selector,
        sort=sort,
        top=top,
        label_columns=label_columns or (),
    )
    out.emit(result, capacity_view, {"csv": render_csv})
    for caveat in result.caveats if out.has("csv") else ():
        console.say("warning", caveat)
    source.finish(snapshot)


def utilization(
    source: Source,
    paths: Paths = None,
    policy: Annotated[
        str | None, typer.Option(metavar="FILE", help="A descheduler policy, in place of the next four.")
    ] = None,
    plugin: Annotated[
        Literal["low", "high"] | None, typer.Option(help="LowNodeUtilization or HighNodeUtilization. [default: low]")
    ] = None,
    thresholds: Annotated[
        str | None,
        typer.Option(metavar="cpu=N,...", help="Underutilized at or below these. [default: cpu, memory, pods 20]"),
    ] = None,
    target_thresholds: Annotated[
        str | None, typer.Option(metavar="cpu=N,...", help="Overutilized above these. [default: 50]")
    ] = None,
    deviation: Annotated[
        bool, typer.Option("--deviation", help="Count both from the mean. [default: 10 points]")
    ] = False,
    selector: Selector = "",
    output: Annotated[str | None, format_option(*_UTILIZATION_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """The descheduler's view of the nodes.

    \b
    Examples:
      kubesnap utilization dump.yaml --policy policy.yaml -o log
      kubesnap utilization dump.yaml --thresholds cpu=30,memory=30 --target-thresholds cpu=70,memory=70
    """
    from analyzer.analysis.utilization import Policy, utilization
    from analyzer.render.log import render_log
    from analyzer.views.utilization import utilization_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs, _UTILIZATION_FORMATS)
    if policy is None:
        chosen = Policy.with_defaults(
            plugin == "high", _percentages(thresholds), _percentages(target_thresholds), deviation
        )
    elif plugin or thresholds or target_thresholds or deviation:
        raise KubesnapError("give either --policy or --plugin, --thresholds, --target-thresholds and --deviation")
    else:
        from analyzer.config.policy import load_policy

        chosen = load_policy(policy)
    snapshot = source.load(inputs)
    result = utilization(snapshot, chosen, selector=selector)
    out.emit(result, utilization_view, {"log": render_log})
    for caveat in result.caveats if out.has("log") else ():
        console.say("warning", caveat)
    source.finish(snapshot)


def _percentages(written: str | None) -> dict[str, float]:
    pairs = (entry.partition("=") for entry in written.split(",")) if written else ()
    try:
        return {name.strip(): float(value.removesuffix("%")) for name, _, value in pairs}
    except ValueError:
        raise KubesnapError(
            f'cannot read the thresholds "{written}": expected something like cpu=20,memory=30'
        ) from None
