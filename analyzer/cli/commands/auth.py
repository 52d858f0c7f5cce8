"""`kubesnap auth`."""

from typing import Annotated

import typer

from analyzer.cli.kubectl import Namespace
from analyzer.cli.options import AllNamespaces, format_option
from analyzer.cli.output import print_lines_or_json
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError


def auth(
    source: SnapshotOptions,
    action: Annotated[str, typer.Argument(metavar="can-i|who-can", autocompletion=lambda: ["can-i", "who-can"])],
    verb: Annotated[str | None, typer.Argument(metavar="[VERB]", help="Such as get, list or '*'.")] = None,
    resource: Annotated[str | None, typer.Argument(metavar="[RESOURCE]", help="TYPE, TYPE/NAME or /PATH.")] = None,
    user: Annotated[
        str | None, typer.Option("--as", metavar="USER", help="A user, or system:serviceaccount:NAMESPACE:NAME.")
    ] = None,
    groups: Annotated[list[str] | None, typer.Option("--as-group", metavar="GROUP", help="Repeatable.")] = None,
    subresource: Annotated[str, typer.Option(metavar="NAME", help="Such as log or scale.")] = "",
    list_all: Annotated[bool, typer.Option("--list", help="List all that the user may do.")] = False,
    namespace: Namespace = "default",
    all_namespaces: AllNamespaces = False,
    output: Annotated[str | None, format_option("text", "json")] = None,
) -> None:
    """Say what RBAC lets a user do, or who may do something.

    Exits 1 for no, and 3 if the snapshot cannot tell.

    can-i prints yes or no, and then the binding and the rule that allow it. As in kubectl, pods/log is a pod named
    log: use --subresource log. Only RBAC is evaluated, and a no needs the roles and bindings of both scopes.

    \b
    Examples:
      kubesnap auth can-i list secrets -n shop --as system:serviceaccount:shop:web -f dump.yaml
      kubesnap auth can-i --list -n shop --as alice -f dump.yaml
      kubesnap auth who-can delete pods -n shop -f dump.yaml
    """
    from analyzer.features.access import view
    from analyzer.features.access.permissions import can_i, who_can

    if action not in ("can-i", "who-can"):
        raise KubesnapError(f'"auth {action}" does not work on a snapshot: use `auth can-i` or `auth who-can`')
    if (action == "can-i") != bool(user):
        raise KubesnapError("`auth can-i` needs --as, since a snapshot has no current user. `auth who-can` takes none")
    if (verb or not user) if list_all else not resource:
        raise KubesnapError("give a verb and a resource, such as `get pods`; or `auth can-i --list` with neither")
    snapshot, place = source.load_anything(source.inputs()), "" if all_namespaces else namespace
    if user:
        result = can_i(
            snapshot, verb, resource, user=user, groups=groups or (), namespace=place, subresource=subresource
        )
        lines = view.list_lines if list_all else view.can_i_lines
    else:
        result = who_can(snapshot, verb or "", resource or "", namespace=place, subresource=subresource)
        lines = view.who_can_lines
    print_lines_or_json(result, lines, output)
    source.finish(snapshot, failed=result.verdict == "no", cannot_tell=result.verdict == "unknown")
