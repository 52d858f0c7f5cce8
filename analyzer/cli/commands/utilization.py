"""`kubesnap utilization`."""

from typing import Annotated, Literal

import typer

from analyzer.cli import console
from analyzer.cli.options import (
    OutputFiles,
    Paths,
    Selector,
    format_option,
)
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError

_UTILIZATION_FORMATS = (*REPORT_FORMATS, "log")


def utilization(
    source: SnapshotOptions,
    paths: Paths = None,
    policy: Annotated[
        str | None, typer.Option(metavar="FILE", help="A descheduler policy file, instead of the next four options.")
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
        bool,
        typer.Option("--deviation", help="Treat both thresholds as deviations from the mean. [default: 10 points]"),
    ] = False,
    selector: Selector = "",
    output: Annotated[str | None, format_option(*_UTILIZATION_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """Classify nodes as underutilized or overutilized, as the descheduler does.

    By default a node is underutilized at or below 20% of cpu, memory and pods, and overutilized above 50% of any.
    --policy takes v1alpha2, v1alpha1, or the ConfigMap that holds one. Nodes that are not ready are skipped, and all
    are if fewer than two are left. If not every pod was collected, each class is marked with ?.

    \b
    Examples:
      kubesnap utilization dump.yaml --policy policy.yaml -o log
      kubesnap utilization dump.yaml --thresholds cpu=30,memory=30 --target-thresholds cpu=70,memory=70
    """
    from analyzer.features.capacity.descheduler_log import render_log
    from analyzer.features.capacity.utilization import Policy, utilization
    from analyzer.features.capacity.utilization_view import utilization_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs, _UTILIZATION_FORMATS, settings=[policy])
    if policy is None:
        chosen = Policy.with_defaults(
            plugin == "high", _percentages(thresholds), _percentages(target_thresholds), deviation
        )
    elif plugin or thresholds or target_thresholds or deviation:
        raise KubesnapError("give either --policy or --plugin, --thresholds, --target-thresholds and --deviation")
    else:
        from analyzer.features.capacity.policy import load_policy

        chosen = load_policy(policy)
    snapshot = source.load(inputs)
    result = utilization(snapshot, chosen, selector=selector)
    out.emit(result, utilization_view, {"log": render_log})
    if out.has("log"):
        for caveat in result.caveats:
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
