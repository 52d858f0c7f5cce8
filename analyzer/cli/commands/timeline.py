"""`kubesnap timeline`."""

import re
from datetime import datetime, timedelta
from typing import Annotated

import typer

from analyzer.cli.options import AllNamespaces, Namespaces, OutputFiles, Paths, format_option, parse_time
from analyzer.cli.output import REPORT_FORMATS, Output
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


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
        typer.Option("--object", "--for", metavar="[KIND/]NAME", help="Only this object or workload. Repeatable."),
    ] = None,
    warnings: Annotated[bool, typer.Option("--warnings", "--warnings-only", help="Only what went wrong.")] = False,
    output: Annotated[str | None, format_option(*REPORT_FORMATS)] = None,
    output_files: OutputFiles = None,
) -> None:
    """What happened, in order.

    \b
    Examples:
      kubesnap timeline dump.yaml --since 1h
      kubesnap timeline bundle.tar.gz --object deployment/checkout --warnings
    """
    from analyzer.analysis.timeline import timeline
    from analyzer.views.timeline import timeline_view

    inputs = source.inputs(paths)
    out = Output(output, output_files, inputs)
    snapshot = source.load(inputs)
    result = timeline(
        snapshot,
        since=_moment(since, "--since", snapshot.now),
        until=_moment(until, "--until", snapshot.now),
        namespaces=() if all_namespaces else namespaces or (),
        objects=objects or (),
        warnings_only=warnings,
    )
    out.emit(result, timeline_view)
    source.finish(snapshot)


def _moment(written: str | None, flag: str, now: datetime | None) -> datetime | None:
    if written is None or not re.fullmatch(r"(?:[0-9]{1,9}[smhd])+", written):
        return None if written is None else parse_time(written, flag)
    seconds = sum(int(number) * _SECONDS[unit] for number, unit in re.findall(r"(\d+)(\w)", written))
    try:
        return now - timedelta(seconds=seconds) if now else None
    except OverflowError:
        raise KubesnapError(f"{flag}: {written} is before the year 1") from None
