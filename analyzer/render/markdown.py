"""A document as Markdown that fits a pull-request comment."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from analyzer.render import document as doc
from analyzer.render.cells import cell_text, entry_lines, visible

_T = TypeVar("_T")
MOST_BYTES = 65_000
"""GitHub takes 65,536 characters; the rest is room for a line of the pipeline's own."""
_CUTS = (2000, 500, 200, 100, 50, 25, 10, 5, 2)
_LONGEST_TEXT = 1500
_CUT = "to fit a pull-request comment"
_SPECIAL = re.compile(r"[\\`*\[\]<|&~$]|(?<! -)>|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|^[#+=-]|(?<=:)/(?=/)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
# GitHub makes links and mentions of these even when they are escaped, but not inside code.
_LINKED = re.compile(r"((?:[\w.:/+-]*(?:@|://|www\.)|(?<!\w)#(?=\d))[\w.:/@#=%?+-]*\w)")
_LIST_LEAD = re.compile(r" {0,20}- ")
_NOTE_LABELS = {doc.Tone.WARNING: "> **Caveat:** ", doc.Tone.ERROR: "> **Error:** "}


def render_markdown(document: doc.Document) -> str:
    for most in _CUTS:
        parts = list(_Writer(most).document(document))
        if sum(len(part.encode()) + 2 for part in parts) <= MOST_BYTES:
            return "\n\n".join(parts) + "\n"
    kept, size = [], 200
    for part in parts:
        if (size := size + len(part.encode()) + 2) > MOST_BYTES:
            break
        kept.append(part)
    return "\n\n".join([*kept, f"*The rest is left out {_CUT}; `-o html` has it all.*"]) + "\n"


def escaped(text: str) -> str:
    text = visible(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}... (cut)").strip()
    pieces = _LINKED.split(text)
    text = "".join(f"`{p}`" if i % 2 else _SPECIAL.sub(r"\\\g<0>", p) for i, p in enumerate(pieces))
    return _LIST_NUMBER.sub(r"\1\\\2", text.replace("``", "` `"))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {visible(text)} {fence}" if "`" in text else f"`{visible(text)}`"


class _Writer:
    """Keeps at most so many rows of each table, items of each list, and sections."""

    def __init__(self, most: int) -> None:
        self._most = most

    def document(self, document: doc.Document) -> Iterator[str]:
        yield f"# {escaped(document.title)}"
        if document.subtitle:
            yield escaped(document.subtitle)
        yield from self._blocks(document.blocks, 2)

    def _blocks(self, blocks: Sequence[doc.Block], level: int) -> Iterator[str]:
        shown, cut = self._first(blocks, "sections", max(self._most, 25))
        for block in shown:
            yield from filter(None, self._block(block, level))
        yield from cut

    def _block(self, block: doc.Block, level: int) -> Iterator[str]:
        match block:
            case doc.Section():
                yield f"{'#' * level} {escaped(block.title)}"
                yield from self._blocks(block.blocks, level + 1)
            case doc.Headline():
                yield f"**{escaped(block.text)}**"
                yield _facts(block.facts)
            case doc.Note():
                command = f" {_code(block.command)}" if block.command else ""
                yield _NOTE_LABELS.get(block.tone, "") + escaped(block.text) + command
            case doc.Bullets():
                items, cut = self._first(block.items, "items")
                marks = (f"{number}." if block.numbered else "-" for number in range(1, len(items) + 1))
                yield "\n".join(f"{mark} {escaped(item)}" for mark, item in zip(marks, items, strict=True))
                yield from cut
            case doc.Facts():
                yield _facts(block.facts)
            case doc.Table() if block.rows:
                yield from self._table(block)
            case doc.Entries():
                entries, cut = self._first(block.entries, "entries")
                yield "\n".join(map(_entry, entries))
                yield from cut

    def _table(self, table: doc.Table) -> Iterator[str]:
        rows, cut = self._first(table.rows, "rows")
        lines = [
            [escaped(column.title) for column in table.columns],
            ["--:" if column.type is doc.ColumnType.NUMBER else "---" for column in table.columns],
            *(["&emsp;" * row.depth + _cell(row.cells[0]), *map(_cell, row.cells[1:])] for row in rows),
        ]
        if table.total:
            lines.append([text and f"**{text}**" for text in map(escaped, map(cell_text, table.total.cells))])
        yield f"{escaped(table.title)}:" if table.title else ""
        yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
        yield from cut

    def _first(self, items: Sequence[_T], noun: str, most: int = 0) -> tuple[Sequence[_T], list[str]]:
        most = most or self._most
        if len(items) <= most:
            return items, []
        return items[:most], [f"*{len(items) - most:,} more {noun} are left out {_CUT}.*"]


def _cell(cell: doc.Cell) -> str:
    text = escaped(cell_text(cell))
    is_loud = isinstance(cell, doc.Amount | doc.Badge) and cell.tone in (doc.Tone.WARNING, doc.Tone.ERROR)
    return f"**{text}**" if is_loud and text else text


def _facts(facts: Iterable[doc.Fact]) -> str:
    return "\n".join(
        f"- **{fact.label}:** {_cell(fact.value)}" + (f" - {escaped(fact.detail)}" if fact.detail else "")
        for fact in facts
    )


def _entry(entry: doc.Entry) -> str:
    head = filter(
        None, (f"**{entry.badge.text.upper()}**", entry.tag and _code(entry.tag), escaped(entry.subject.text))
    )
    lines = []
    for line in entry_lines(entry):
        lead = _LIST_LEAD.match(line)
        lines.append(f"    {lead[0]}{escaped(line[lead.end() :])}" if lead else f"  - {escaped(line)}")
    lines += [f"  - {_code(entry.command)}"] if entry.command else []
    return "\n".join([f"- {' '.join(head)}", *lines])
