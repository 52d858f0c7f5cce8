"""A document as one HTML file that needs no network."""

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from importlib import resources
from itertools import groupby, islice
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from analyzer.model.quantity import NANO, parse_quantity
from analyzer.render import cells, geometry, line_charts, search_index
from analyzer.render import document as doc
from analyzer.version import __version__

_QUANTITY = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,9})?(?:[KMGTPE]i|[mkMG]\b)?")
_OPEN_ENTRIES, _PRINTED_ROWS = 3, 10


def render_html(document: doc.Document) -> str:
    style, script = _asset("page.css"), _asset("page.js") + _asset("search.js")
    environment = Environment(
        loader=PackageLoader("analyzer.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: cells.visible(value) if type(value) is str else value,
    )
    anchors = _Anchors(document)
    environment.globals.update(
        anchors=anchors,
        cells=cells,
        folds=_folds,
        geometry=geometry,
        plot=line_charts.plot,
        printed_rows=_printed_rows,
        used_columns=_used_columns,
        shape=lambda value: type(value).__name__,
        sort_key=_sort_key,
        tree=_tree,
    )
    return (
        environment.get_template("page.html").render(
            document=document,
            sections=[block for block in document.blocks if isinstance(block, doc.Section)],
            search=escape(search_index.encoded(document.search, anchors.address)),
            style=Markup(style),
            script=Markup(script),
            policy=(
                f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
                "img-src data:; base-uri 'none'; form-action 'none'"
            ),
            version=__version__,
        )
        + "\n"
    )


def _asset(name: str) -> str:
    return (resources.files("analyzer.render") / "templates" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


class _Anchors:
    """Gives each address to one element, the least hidden that wants it, and links only to those that exist."""

    def __init__(self, document: doc.Document) -> None:
        self._owners: dict[str, doc.Section | doc.Row | doc.Entry] = {}
        blocks = list(document.blocks)
        while blocks:
            owners = list(_addressed(blocks))
            for owner in owners:
                self._owners.setdefault(owner.anchor, owner)
            blocks = [block for owner in owners if isinstance(owner, doc.Row) for block in owner.details]

    def id(self, owner: doc.Section | doc.Row | doc.Entry) -> str:
        return _fragment(owner.anchor) if owner.anchor and self._owners.get(owner.anchor) is owner else ""

    def address(self, anchor: str) -> str:
        return _fragment(anchor) if anchor in self._owners else ""

    def target(self, link: doc.Link) -> str:
        return next((_fragment(anchor) for anchor in link.anchors if anchor in self._owners), "")


def _addressed(blocks: Iterable[doc.Block]) -> Iterator[doc.Section | doc.Row | doc.Entry]:
    for block in blocks:
        if isinstance(block, doc.Section):
            yield block
            yield from _addressed(block.blocks)
        elif isinstance(block, doc.Table):
            yield from block.rows
        elif isinstance(block, doc.Entries):
            yield from block.entries


def _folds(block: doc.Entries) -> Iterator[tuple[list[doc.Entry], list[doc.Entry], str]]:
    """Of a long run of alike entries, the first few are open and the rest are a click away."""
    for label, run in groupby(block.entries, key=lambda entry: entry.tag or entry.badge.text):
        entries = list(run)
        shown = _OPEN_ENTRIES if entries[0].tag else 4 * _OPEN_ENTRIES
        shown = len(entries) if len(entries) <= shown + 1 else shown
        yield entries[:shown], entries[shown:], label


def _used_columns(table: doc.Table) -> list[int]:
    """An empty column would only push the others out of view."""
    rows = [*table.rows, *([table.total] if table.total else [])]
    return [index for index in range(len(table.columns)) if index == 0 or any(row.cells[index] != "" for row in rows)]


def _printed_rows(table: doc.Table) -> set[int]:
    """The positions of the rows that are open on paper."""
    return set(islice((index for index, row in enumerate(table.rows) if row.matters), _PRINTED_ROWS))


def _fragment(anchor: str) -> str:
    # Without percent signs, which a browser would decode on its way to the element.
    return quote(anchor, safe="/:", errors="replace").replace("%", "~")


def _tree(boxes: Sequence[doc.Box]) -> list[tuple[doc.Box, list[doc.Box]]]:
    """Each of the least deep, with those that follow from it."""
    branches: list[tuple[doc.Box, list[doc.Box]]] = []
    for box in boxes:
        if box.depth > boxes[0].depth:
            branches[-1][1].append(box)
        else:
            branches.append((box, []))
    return branches


def _sort_key(cell: doc.Cell, column: doc.Column) -> int | float | str | None:
    """For the page's script: a number, or two if the first may tie. A cell without one sorts by its text."""
    match cell:
        case doc.Amount():
            if cell.value is None:
                return None
            return cell.value if cell.percent is None else f"{cell.percent} {cell.value}"
        case doc.Span():
            return cell.value
        case doc.Readings():
            return round(max((reading.ratio or 0 for reading in cell.readings), default=0), 3)
        case datetime():
            return int(cell.timestamp())
        case str() | doc.Badge() if column.type is doc.ColumnType.NUMBER:
            written = _QUANTITY.search(cells.cell_text(cell).replace(",", ""))
            return parse_quantity(written[0]).nanos / NANO if written else None
    return cell if isinstance(cell, int) else None
