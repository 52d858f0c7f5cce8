"""The commands that print what kubectl prints. Whatever kubesnap has to add goes to standard error."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import console
from analyzer.cli.options import AllNamespaces, LabelColumns, Selector, format_option
from analyzer.cli.source import Source
from analyzer.model.errors import KubesnapError

if TYPE_CHECKING:
    from analyzer.kubectl.request import Request
    from analyzer.loading.decoding.contents import Keep
    from analyzer.model.snapshot import Snapshot

_GET_FORMATS = ("wide", "name", "yaml", "json")
Namespace = Annotated[str, typer.Option("--namespace", "-n", metavar="NAME", help="The namespace.")]


def _targets(*types: str) -> object:
    return typer.Argument(
        metavar="TYPE [NAME]...", help=f"{', '.join(types)}; or TYPE/NAME.", autocompletion=lambda: types
    )


def describe(
    source: Source,
    targets: Annotated[list[str], _targets("node", "pod", "hpa")],
    namespace: Namespace = "default",
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    show_events: Annotated[bool, typer.Option(help="Also as --show-events=false.")] = True,
) -> None:
    """kubectl's describe text, for nodes, pods and HPAs.

    A single name that matches nothing is tried as a prefix.

    \b
    Examples:
      kubesnap describe node worker-1 -f dump.yaml
      kubesnap describe hpa -A -f dump.yaml
      kubesnap describe pod checkout -n shop -f bundle.tar.gz
    """
    from analyzer.kubectl import output
    from analyzer.kubectl.request import parse_request

    request = parse_request(targets, output.DESCRIBED_KINDS, None if all_namespaces else namespace, selector, True)
    snapshot = source.load(source.inputs(), _keep(request))
    found = request.find(snapshot)
    console.write_verbatim(output.descriptions(snapshot, found, show_events))
    warnings = [*output.node_warnings(snapshot, found.objects), *output.pairing_warnings(found.objects)]
    _tell(snapshot, request, bool(found.objects), found.errors, warnings)
    source.finish(snapshot, failed=bool(found.errors))


def get(
    source: Source,
    targets: Annotated[list[str], _targets("nodes", "pods", "hpa", "events")],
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
    from analyzer.kubectl import output, sorting, tables, whole
    from analyzer.kubectl.request import parse_request

    if format_ not in (None, *_GET_FORMATS):
        raise KubesnapError(f'get has no format "{format_}": use {", ".join(_GET_FORMATS)}')
    request = parse_request(targets, tables.TABLE_KINDS, None if all_namespaces else namespace, selector, False)
    tests = {kind: fields.parse_field_selector(field_selector, kind) for kind in request.kinds}
    is_whole = format_ in ("yaml", "json")
    snapshot = source.load(
        source.inputs(), _keep(request) if is_whole or sort_by or fields.needs_whole(field_selector) else None
    )
    found = request.find(snapshot)
    objects = [obj for obj in found.objects if tests[obj.kind](obj)] if field_selector else found.objects
    if sort_by:
        objects = sorted(sorting.sort_by(objects, sort_by), key=lambda obj: request.kinds.index(obj.kind))
    if is_whole:
        as_list = len(request.targets) > 1 or not request.names or len(objects) > 1
        if objects or not request.names:
            console.write((whole.as_yaml if format_ == "yaml" else whole.as_json)(objects, as_list))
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
    _tell(snapshot, request, bool(objects), found.errors, warnings)
    source.finish(snapshot, failed=bool(found.errors))


def _keep(request: "Request") -> "Keep":
    from analyzer.loading.decoding.contents import Keep

    return Keep(frozenset(request.kinds), request.namespace, tuple(request.names) or ("",), request.selector)


def _tell(
    snapshot: "Snapshot", request: "Request", any_found: bool, errors: Sequence[str], warnings: Iterable[str]
) -> None:
    from analyzer.kubectl.output import coverage_warnings

    for error in errors or ([] if any_found else [request.nothing_found(snapshot)]):
        console.say("", error)
    listed = () if errors else coverage_warnings(snapshot, request.kinds, request.namespace)
    for warning in (*listed, *warnings):
        console.say("warning", warning)
