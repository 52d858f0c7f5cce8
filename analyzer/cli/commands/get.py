"""`kubesnap get`."""

from typing import TYPE_CHECKING, Annotated

import typer
from msgspec import structs

from analyzer.cli import console
from analyzer.cli.options import AllNamespaces, LabelColumns, Selector, format_option
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError
from analyzer.model.record import GroupKind

if TYPE_CHECKING:
    pass
from analyzer.cli.kubectl import Namespace, load_for, say_on_stderr, targets_argument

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
    """List objects of any kind, as kubectl does.

    \b
    Examples:
      kubesnap get nodes,hpa -A -f dump.yaml
      kubesnap get pods -A --field-selector status.phase!=Running -o wide -f dump.yaml
      kubesnap get events -n shop --sort-by .lastTimestamp -f dump.yaml
    """
    from analyzer.kubectl import field_selector as fields
    from analyzer.kubectl import output, serialization, sorting, tables
    from analyzer.kubectl.api_resources import kind_of
    from analyzer.kubectl.request import parse_request

    if format_ not in (None, *_GET_FORMATS):
        raise KubesnapError(f'get has no format "{format_}": use {", ".join(_GET_FORMATS)}')
    request = parse_request(targets, None if all_namespaces else namespace, selector, False)
    snapshot = load_for(request, source)
    found = request.find(snapshot)
    objects = found.objects
    position = {GroupKind(kind.group, kind.kind): index for index, kind in enumerate(found.kinds)}
    if field_selector:
        tests = [fields.parse_field_selector(snapshot, field_selector, kind) for kind in found.kinds]
        objects = [obj for obj in objects if tests[position[kind_of(obj)]](obj)]
    if sort_by:
        objects = sorted(sorting.sort_by(snapshot, objects, sort_by), key=lambda obj: position[kind_of(obj)])
    if format_ in ("yaml", "json"):
        as_list = len(request.targets) > 1 or not request.names or len(objects) > 1
        serialize = serialization.as_yaml if format_ == "yaml" else serialization.as_json
        if objects or not request.names:
            console.write(serialize(snapshot, objects, as_list))
    elif format_ == "name":
        console.write_verbatim(f"{tables.qualified_name(obj)}\n" for obj in objects)
    else:
        options = tables.TableOptions(
            wide=format_ == "wide",
            with_namespace=all_namespaces,
            with_kind=len(found.kinds) > 1,
            headers=not no_headers,
            show_labels=show_labels,
            label_columns=[key for each in label_columns or () for key in each.split(",")],
        )
        console.write_verbatim(output.tables(snapshot, objects, options))
    warnings = output.pairing_warnings(objects if format_ in (None, "wide") else ())
    say_on_stderr(snapshot, request, structs.replace(found, objects=objects), warnings)
    source.finish(snapshot, failed=bool(found.errors))
