"""`kubesnap get`."""

from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import console
from analyzer.cli.options import AllNamespaces, LabelColumns, Selector, format_option
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError

if TYPE_CHECKING:
    pass
from analyzer.cli.kubectl import Namespace, keep_for, say_on_stderr, targets_argument

_GET_FORMATS = ("wide", "name", "yaml", "json")


def get(
    source: SnapshotOptions,
    targets: Annotated[list[str], targets_argument("nodes", "pods", "hpa", "events")],
    namespace: Namespace = "default",
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    field_selector: Annotated[str, typer.Option(metavar="FIELDS", help="Such as status.phase!=Running.")] = "",
    sort_by: Annotated[str, typer.Option(metavar="PATH", help="A JSONPath, such as .metadata.creationTimestamp.")] = "",
    label_columns: LabelColumns = None,
    show_labels: Annotated[bool, typer.Option("--show-labels", help="Show all labels as the last column.")] = False,
    no_headers: Annotated[bool, typer.Option("--no-headers", help="Leave out the header line.")] = False,
    format_: Annotated[str | None, format_option(*_GET_FORMATS)] = None,
) -> None:
    """kubectl's tables, for nodes, pods, HPAs and events.

    \b
    Examples:
      kubesnap get nodes,hpa -A -f dump.yaml
      kubesnap get pods -A --field-selector status.phase!=Running -o wide -f dump.yaml
      kubesnap get events -n shop --sort-by .lastTimestamp -f dump.yaml
    """
    from analyzer.kubectl import field_selector as fields
    from analyzer.kubectl import output, serialization, sorting, tables
    from analyzer.kubectl.request import parse_request

    if format_ not in (None, *_GET_FORMATS):
        raise KubesnapError(f'get has no format "{format_}": use {", ".join(_GET_FORMATS)}')
    request = parse_request(targets, tables.TABLE_KINDS, None if all_namespaces else namespace, selector, False)
    tests = {kind: fields.parse_field_selector(field_selector, kind) for kind in request.kinds}
    is_whole = format_ in ("yaml", "json")
    snapshot = source.load(
        source.inputs(), keep_for(request) if is_whole or sort_by or fields.needs_whole(field_selector) else None
    )
    found = request.find(snapshot)
    objects = [obj for obj in found.objects if tests[obj.kind](obj)] if field_selector else found.objects
    if sort_by:
        objects = sorted(sorting.sort_by(objects, sort_by), key=lambda obj: request.kinds.index(obj.kind))
    if is_whole:
        as_list = len(request.targets) > 1 or not request.names or len(objects) > 1
        if objects or not request.names:
            console.write((serialization.as_yaml if format_ == "yaml" else serialization.as_json)(objects, as_list))
    elif format_ == "name":
        console.write_verbatim(f"{tables.qualified_name(obj)}\n" for obj in objects)
    else:
        options = tables.TableOptions(
            wide=format_ == "wide",
            with_namespace=all_namespaces,
            with_kind=len(request.kinds) > 1,
            headers=not no_headers,
            show_labels=show_labels,
            label_columns=[key for each in label_columns or () for key in each.split(",")],
        )
        console.write_verbatim(output.tables(snapshot, objects, options))
    warnings = output.pairing_warnings(objects if format_ in (None, "wide") else ())
    say_on_stderr(snapshot, request, bool(objects), found.errors, warnings)
    source.finish(snapshot, failed=bool(found.errors))
