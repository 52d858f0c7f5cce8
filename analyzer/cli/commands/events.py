"""`kubesnap events`."""

from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.kubectl import Namespace, NoHeaders, say_on_stderr, write_objects
from analyzer.cli.options import AllNamespaces, format_option
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.kinds import KINDS
from analyzer.model.words import counted


def events(
    source: SnapshotOptions,
    namespace: Namespace = "default",
    all_namespaces: AllNamespaces = False,
    subject: Annotated[str, typer.Option("--for", metavar="TYPE/NAME", help="Only events about this object.")] = "",
    types: Annotated[list[str] | None, typer.Option("--types", metavar="TYPE", help="Normal or Warning.")] = None,
    no_headers: NoHeaders = False,
    format_: Annotated[str | None, format_option("name", "yaml", "json", "jsonpath=")] = None,
) -> None:
    """List events, oldest first, as kubectl does.

    As in kubectl, --for leaves out events that refer to the object by another API version. kubesnap says how many.

    \b
    Examples:
      kubesnap events -A --types Warning -f dump.yaml
      kubesnap events -n shop --for deployment/checkout -f dump.yaml
    """
    from analyzer.kubectl.events import events_table, oldest_first, parse_types, split_by_subject
    from analyzer.kubectl.formats import parse_format
    from analyzer.kubectl.request import Found, parse_request
    from analyzer.kubectl.tables.printer import qualified_name
    from analyzer.masking.events import with_masked_messages

    printer = None if format_ in (None, "wide", "name") else parse_format(format_ or "", not no_headers)
    wanted_types = parse_types(types or ())
    request = parse_request(["events"], None if all_namespaces else namespace, "", False)
    snapshot = source.load_anything(source.inputs())
    chosen = oldest_first(event for event in snapshot.events if request.namespace in (None, event.namespace))
    if wanted_types:
        chosen = [event for event in chosen if event.type.lower() in wanted_types]
    warnings = []
    if subject:
        chosen, left_out = split_by_subject(snapshot, chosen, subject)
        if left_out:
            warnings.append(
                f"as in kubectl, --for leaves out {counted(len(left_out), 'event')} about that name with another "
                "apiVersion, or none. See: kubesnap get events -A --field-selector "
                f"involvedObject.name={left_out[0].subject.name}"
            )
    snapshot, chosen = with_masked_messages(snapshot, chosen)
    found = Found([KINDS["Event"]], list(chosen), [])
    if printer:
        write_objects(printer, snapshot, request, found)
    elif format_ == "name":
        console.write_verbatim(f"{qualified_name(event)}\n" for event in chosen)
    else:
        console.write_verbatim(events_table(snapshot, chosen, all_namespaces, not no_headers))
    say_on_stderr(snapshot, request, found, warnings)
    source.finish(snapshot, failed=request.is_unanswered(snapshot, found))
