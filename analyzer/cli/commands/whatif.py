"""`kubesnap whatif`."""

from typing import Annotated

import typer

from analyzer.cli.options import AllNamespaces, OutputFiles, Paths, format_option, parse_counts
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions


def whatif(
    source: SnapshotOptions,
    paths: Paths = None,
    drain: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE|LABELS", help="Take out a node, or all with these labels. Repeatable."),
    ] = None,
    scale: Annotated[
        list[str] | None, typer.Option(metavar="KIND/NAME=N", help="Set a workload's replicas. Repeatable.")
    ] = None,
    hpa_max: Annotated[bool, typer.Option("--hpa-max", help="Put every autoscaler at its maximum.")] = False,
    add_node: Annotated[
        list[str] | None,
        typer.Option(metavar="LIKE=N", help="Add N copies of a node; with 0, ask how many. Repeatable."),
    ] = None,
    namespaces: Annotated[
        list[str] | None, typer.Option("--namespace", "-n", metavar="NAME", help="Where --scale and --hpa-max look.")
    ] = None,
    all_namespaces: AllNamespaces = False,
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """Whether the pods would still fit after a change.

    The changes combine. Exits 1 if some pod does not fit.

    \b
    Examples:
      kubesnap whatif dump.yaml --drain topology.kubernetes.io/zone=eu-west-1a
      kubesnap whatif dump.yaml --scale deployment/checkout=20 -n shop
      kubesnap whatif dump.yaml --hpa-max --add-node worker-1=2
    """
    from analyzer.analysis.whatif.simulation import whatif
    from analyzer.views.whatif import whatif_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs)
    sizes, additions = (
        parse_counts(scale, "--scale", "deployment/web=5"),
        parse_counts(add_node, "--add-node", "worker-1=2"),
    )
    snapshot, chosen = source.load(inputs), () if all_namespaces else namespaces or ()
    result = whatif(snapshot, drain=drain or (), scale=sizes, hpa_max=hpa_max, add_nodes=additions, namespaces=chosen)
    out.emit(result, whatif_view)
    source.finish(snapshot, failed=result.fits is False)
