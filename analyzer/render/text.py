"""A document as text that fits a terminal."""

import re
from collections.abc import Iterable, Iterator

from analyzer.render import document as doc
from analyzer.render.cells import cell_text, entry_lines, visible
from analyzer.render.terminal import BOLD, DIM, Terminal, width_of
from analyzer.render.text_log import log_lines
from analyzer.render.text_table import table_lines

Lines = Iterator[str]
# A CI runner obeys `::error::` at the start of a line of its log, and `##[error]` anywhere.
_PIPELINE_COMMAND = re.compile(r"^ *:(?=:[a-z-]+[ :])|#(?=#(?:vso)?\[)", re.MULTILINE)
# A list's dash or a time, under which the further lines of its text hang.
_LEAD = re.compile(r" *- |(?:[\d-]{10} )?\d\d:\d\d  ")
_NOTE_LABELS = {doc.Tone.WARNING: "Caveat: ", doc.Tone.ERROR: "Error: "}


def render_text(document: doc.Document, terminal: Terminal) -> str:
    head = [terminal.styled(visible(document.title), BOLD)]
    if document.subtitle:
        head += [terminal.styled(line, DIM) for line in terminal.wrap(visible(document.subtitle))]
    return _PIPELINE_COMMAND.sub(r"\g<0>\\", "\n".join([*head, *_blocks(document.blocks, terminal)])) + "\n"


def _blocks(blocks: Iterable[doc.Block], terminal: Terminal) -> Lines:
    previous = None
    for block in blocks:
        if lines := list(_block(block, terminal)):
            is_attached = isinstance(previous, doc.Note) and isinstance(block, doc.Note | doc.Bullets)
            yield from lines if is_attached else ["", *lines]
            previous = block


def _block(block: doc.Block, terminal: Terminal) -> Lines:
    match block:
        case doc.Section():
            title = terminal.wrap(visible(block.title))
            yield from (terminal.styled(line, BOLD) for line in (*title, "-" * max(map(width_of, title))))
            yield from list(_blocks(block.blocks, terminal))[1:]
        case doc.Headline():
            yield from (terminal.toned(line, block.tone, BOLD) for line in terminal.wrap(visible(block.text)))
            yield from _facts(block.facts, terminal)
        case doc.Note():
            text = _NOTE_LABELS.get(block.tone, "") + visible(block.text)
            yield from (terminal.toned(line, block.tone) for line in terminal.wrap(text))
            yield from _command(block.command, terminal)
        case doc.Bullets():
            for number, item in enumerate(block.items, 1):
                yield from terminal.wrap(visible(item), f"{number}. " if block.numbered else "- ")
        case doc.Facts():
            yield from _facts(block.facts, terminal)
        case doc.Table():
            yield from (log_lines if block.is_log else table_lines)(block, terminal)
        case doc.Entries():
            for index, entry in enumerate(block.entries):
                if index:
                    yield ""
                yield from _entry(entry, terminal)


def _facts(facts: Iterable[doc.Fact], terminal: Terminal) -> Lines:
    width = max((len(fact.label) for fact in facts), default=0) + 3
    for fact in facts:
        text = cell_text(fact.value) + (f" - {visible(fact.detail)}" if fact.detail else "")
        yield from terminal.wrap(text, f"{fact.label}:".ljust(width))


def _entry(entry: doc.Entry, terminal: Terminal) -> Lines:
    badge = entry.badge.text.upper()
    first, *rest = terminal.wrap("  ".join(filter(None, (entry.tag, visible(entry.subject.text)))), f"{badge}  ")
    yield terminal.toned(badge, entry.badge.tone, BOLD) + terminal.styled(first[len(badge) :], BOLD)
    yield from rest
    for line in entry_lines(entry):
        lead = _LEAD.match(line)
        start = lead[0] if lead else ""
        yield from terminal.wrap(visible(line.removeprefix(start)), f"  {start}")
    yield from _command(entry.command, terminal)


def _command(command: str, terminal: Terminal) -> Lines:
    """Broken, if it must be, so that it can still be pasted into a shell."""
    if command:
        lines = terminal.narrowed(2).wrap(visible(command), "  $ ")
        yield from (terminal.styled(line, DIM) for line in (*(f"{line} \\" for line in lines[:-1]), lines[-1]))
