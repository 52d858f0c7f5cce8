"""What `-o` chooses, other than a kind's own table."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from analyzer.kubectl import custom_columns, jsonpath_template
from analyzer.kubectl.go_values import json_pieces
from analyzer.kubectl.serialization import LazyItems, as_document, as_yaml
from analyzer.model.base import Object, Value
from analyzer.model.errors import KubesnapError
from analyzer.model.snapshot import Snapshot

_TEMPLATE_EXAMPLES = {
    "jsonpath": "'{.items[*].metadata.name}'",
    "jsonpath-as-json": "'{.items[*].metadata.name}'",
    "jsonpath-file": "FILE",
    "custom-columns": "NAME:.metadata.name",
    "custom-columns-file": "FILE",
}


class Listing(Value, frozen=True):
    snapshot: Snapshot
    objects: Sequence[Object]
    as_list: bool
    """False for one object that was asked for by name."""


Printer = Callable[[Listing], Iterator[str]]


def parse_format(text: str, headers: bool) -> Printer:
    if text == "json":
        return _json
    if text == "yaml":
        return lambda listing: as_yaml(listing.snapshot, listing.objects, listing.as_list)
    name, _, argument = text.partition("=")
    if name not in _TEMPLATE_EXAMPLES:
        known = ", ".join(["wide", "name", "yaml", "json", *(f"{each}=..." for each in _TEMPLATE_EXAMPLES)])
        raise KubesnapError(f'there is no format "{name}": use {known}')
    if not argument:
        raise KubesnapError(f"-o {name} needs an argument, as in -o {name}={_TEMPLATE_EXAMPLES[name]}")
    if name == "custom-columns":
        return partial(_columns, custom_columns.parse_columns(argument), headers)
    if name == "custom-columns-file":
        return partial(_columns, custom_columns.parse_columns_file(_read(argument)), headers)
    template = jsonpath_template.parse_template(_read(argument) if name == "jsonpath-file" else argument)
    if name == "jsonpath-as-json":
        return partial(_jsonpath, template, jsonpath_template.matches_as_json)
    return partial(_jsonpath, template, jsonpath_template.matches_as_text)


def _read(path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise KubesnapError(f"cannot read {path}: {error.strerror}") from None


def _json(listing: Listing) -> Iterator[str]:
    yield from json_pieces(as_document(listing.snapshot, listing.objects, listing.as_list), indent=4)
    yield "\n"


def _jsonpath(
    template: jsonpath_template.Template, print_matches: jsonpath_template.MatchPrinter, listing: Listing
) -> Iterator[str]:
    document = as_document(listing.snapshot, listing.objects, listing.as_list)
    return jsonpath_template.render(template, document, print_matches)


def _columns(columns: Sequence[custom_columns.CustomColumn], headers: bool, listing: Listing) -> Iterator[str]:
    return custom_columns.custom_table(columns, LazyItems(listing.snapshot, listing.objects), headers)
