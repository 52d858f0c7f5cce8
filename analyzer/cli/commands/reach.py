"""`kubesnap reach`."""

from typing import Annotated

import typer

from analyzer.cli.kubectl import Namespace
from analyzer.cli.options import format_option
from analyzer.cli.output import print_lines_or_json
from analyzer.cli.snapshot_options import SnapshotOptions


def reach(
    source: SnapshotOptions,
    client: Annotated[str, typer.Argument(metavar="FROM", help="A pod or a workload, as [NAMESPACE/]KIND/NAME.")],
    server: Annotated[str, typer.Argument(metavar="TO", help="Likewise, or a Service.")],
    port: Annotated[str, typer.Option("--port", metavar="PORT[/PROTOCOL]", help="Such as 5432 or 53/UDP.")],
    namespace: Namespace = "default",
    output: Annotated[str | None, format_option("text", "json")] = None,
) -> None:
    """Say whether NetworkPolicies let a connection through.

    Exits 1 for no, and 3 if the snapshot cannot tell.

    It names the policies that decide. Each end is a pod or a workload, and TO may be a Service. It cannot tell if the
    pods of an end differ, if a label or an address that matters is missing, or if a network plugin's own policies are
    in the snapshot. If the snapshot has no NetworkPolicies, there are assumed to be none.

    \b
    Example:
      kubesnap reach shop/deployment/web data/service/postgres --port 5432 -f dump.yaml
    """
    from analyzer.features.access.reach import reach
    from analyzer.features.access.view import reach_lines

    snapshot = source.load_anything(source.inputs())
    result = reach(snapshot, client, server, port=port, namespace=namespace)
    print_lines_or_json(result, reach_lines, output)
    source.finish(snapshot, failed=result.allowed is False, cannot_tell=result.allowed is None)
