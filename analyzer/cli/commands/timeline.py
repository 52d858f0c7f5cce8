"""`kubesnap timeline`."""

from typing import Annotated

import typer

from analyzer.cli.options import AllNamespaces, Namespaces, NoLogs, OutputFiles, Paths, format_option
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.times import parse_moment


def timeline(
    source: SnapshotOptions,
    paths: Paths = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME|AGE", help="From this time, or this long ago, such as 2h.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME|AGE", help="Up to this time, or this long ago.")] = None,
    namespaces: Namespaces = None,
    all_namespaces: AllNamespaces = False,
    objects: Annotated[
        list[str] | None,
        typer.Option("--object", metavar="[KIND/]NAME", help="Only this object or workload. Repeatable."),
    ] = None,
    warnings: Annotated[bool, typer.Option("--warnings", help="Only warnings.")] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Every entry, not only warnings and the changes around them. JSON has all.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="In text, wrap a long entry instead of shortening it.")] = False,
    no_logs: NoLogs = False,
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """Show events, restarts and rollouts in time order.

    Within one second, causes come before their effects. An object records only its last transition, so without events
    there are gaps. Repeats in one workload that are under ten minutes apart are one entry.

    \b
    Examples:
      kubesnap timeline dump.yaml --since 1h
      kubesnap timeline bundle.tar.gz --object deployment/checkout --warnings
    """
    from analyzer.features.changes.timeline.timeline import timeline
    from analyzer.features.changes.timeline.view import Shown, timeline_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs)
    snapshot = source.load(inputs)
    result = timeline(
        snapshot,
        since=parse_moment(since, "--since", snapshot.now),
        until=parse_moment(until, "--until", snapshot.now),
        namespaces=() if all_namespaces else namespaces or (),
        objects=objects or (),
        warnings_only=warnings,
        logs=not no_logs,
    )
    shown = Shown(everything=everything, every_change=bool(since or until or objects), full=full)
    out.emit(result, lambda result, detailed: timeline_view(result, detailed, shown))
    source.finish(snapshot)
