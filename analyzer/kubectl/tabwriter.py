"""Columns as Go's text/tabwriter lays them out."""

from itertools import groupby

_ESCAPES = str.maketrans({"\x1b": "^[", "\r": "\\r", "\v": "\t"})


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
