"""Columns as Go's text/tabwriter lays them out."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

_ESCAPES = str.maketrans({"\x1b": "^[", "\r": "\\r", "\v": "\t"})
_TABLE_PADDING, _TABLE_MIN_WIDTH = 3, 6
_LINES_IN_BATCH = 1000


def align(text: str, padding: int, min_width: int = 0) -> str:
    """Only text that ends in a tab is a cell, and a column's width is shared by consecutive lines that have it."""
    return "\n".join(_align(part, padding, min_width) for part in text.translate(_ESCAPES).split("\f"))


def _align(text: str, padding: int, min_width: int) -> str:
    lines = [line.split("\t") for line in text.split("\n")]
    blocks, column = [lines], 0
    while blocks:
        needed = column + 2
        runs = (groupby(block, key=lambda cells: len(cells) >= needed) for block in blocks)
        blocks = [list(run) for each in runs for has_cell, run in each if has_cell]
        for block in blocks:
            width = max(min_width, max([len(cells[column]) for cells in block]) + padding)
            for cells in block:
                cells[column] = cells[column].ljust(width)
        column += 1
    return "\n".join(map("".join, lines))


def align_table(rows: Iterable[str]) -> Iterator[str]:
    """The lines of a table of `get`, `events` or `top`, from rows with tabs between their cells.

    A line without a tab, as a message with a newline brings, ends a block. Later blocks may widen a column.
    """
    lines = (line for row in rows for line in row.translate(_ESCAPES).replace("\f", "\n").split("\n"))
    widths: dict[int, int] = {}
    for _, block in groupby(lines, key=lambda line: "\t" in line):
        yield from _align_block(block, widths)


def _align_block(lines: Iterator[str], widths: dict[int, int]) -> Iterator[str]:
    """No line can be printed before all are measured. They wait compressed: a cell may hold a pod's whole spec."""
    waiting = []
    while batch := list(islice(lines, _LINES_IN_BATCH)):
        for line in batch:
            for column, cell in enumerate(line.split("\t")[:-1]):
                widths[column] = max(widths.get(column, _TABLE_MIN_WIDTH), len(cell) + _TABLE_PADDING)
        waiting.append(zlib.compress("\n".join(batch).encode(errors="replace"), level=1))
    for compressed in waiting:
        for line in zlib.decompress(compressed).decode().split("\n"):
            *cells, last = line.split("\t")
            yield "".join([cell.ljust(widths[column]) for column, cell in enumerate(cells)]) + last + "\n"
