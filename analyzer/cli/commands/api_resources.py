"""`kubesnap api-resources`."""

from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.kubectl import NoHeaders
from analyzer.cli.options import Paths, format_option
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError


def api_resources(
    source: SnapshotOptions,
    paths: Paths = None,
    namespace: Annotated[
        str | None, typer.Option("--namespace", "-n", metavar="NAME", help="Only what this namespace holds.")
    ] = None,
    api_group: Annotated[str | None, typer.Option(metavar="GROUP", help="Only the kinds of this group.")] = None,
    namespaced: Annotated[
        bool | None, typer.Option(help="Only namespaced kinds, or only the others.", show_default=False)
    ] = None,
    verbs: Annotated[str, typer.Option(hidden=True, help="Ignored: every kind can be listed.")] = "",
    no_headers: NoHeaders = False,
    format_: Annotated[str | None, format_option("name")] = None,
) -> None:
    """List the kinds in the snapshot, with the number of objects of each.

    A count of 0 means that only empty lists were collected. If two API groups have a kind of one name, give `get` the
    name.group that -o name prints.

    \b
    Examples:
      kubesnap api-resources bundle.tar.gz
      kubesnap api-resources -n shop -o name -f bundle.tar.gz
    """
    from analyzer.kubectl.api_resources import held_kinds
    from analyzer.kubectl.inventory import count_of, resources_table

    if format_ not in (None, "wide", "name"):
        raise KubesnapError(f'api-resources has no format "{format_}": use name')
    snapshot = source.load_anything(source.inputs(paths))
    kinds = [
        kind
        for kind in held_kinds(snapshot)
        if api_group in (None, kind.group) and namespaced in (None, kind.namespaced)
    ]
    if namespace is not None:
        kinds = [kind for kind in kinds if count_of(snapshot, kind, namespace)]
    if not kinds:
        console.say("", "The snapshot holds no such objects.")
    elif format_ == "name":
        console.write_verbatim(f"{kind.resource}\n" for kind in kinds)
    else:
        console.write_verbatim(resources_table(snapshot, kinds, namespace, not no_headers))
    source.finish(snapshot)
