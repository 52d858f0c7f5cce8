"""A table of what happened, as a log: a heading for each day, and a line for each row."""

import re
from collections.abc import Iterator

from analyzer.render.cells import cell_text, visible
from analyzer.render.document import Badge, Table, Tone
from analyzer.render.terminal import BOLD, DIM, Terminal, width_of

_CUT = "\u2026"
_INDENT = " " * len("00:00:00  ")
_LEAST_NAME = 16
_LEAST_MESSAGE = 12
"""Where less is left, a line is wrapped: cutting it would leave nothing to read."""
_WORD = re.compile(r"[^ /]*[ /]|[^ /]+")


def log_lines(table: Table, terminal: Terminal) -> Iterator[str]:
    rows = [[cell_text(cell) for cell in row.cells] for row in table.rows]
    width = terminal.width - len(_INDENT)
    column = max((width_of(subject) for _, subject, _, _ in rows), default=0)
    # Objects line up only if that costs no words.
    if any(column + width_of(f"  {reason}  {message}") > width for _, _, reason, message in rows):
        column = 0
    last_day, is_cut = "", False
    for row, (time, subject, reason, message) in zip(table.rows, rows, strict=True):
        day, _, clock = ("", "", time) if time.endswith(" ago") else time.partition(" ")
        if day != last_day:
            yield terminal.styled(f"{day} (UTC)", BOLD)
            last_day = day
        padding = " " * (column - width_of(subject))
        text = f"{subject}{padding}  {reason}  {message}".rstrip()
        if width_of(text) > width and table.if_cut and (fitted := _fitted(subject, reason, message, width)):
            text, is_cut = fitted, True
        first, *rest = terminal.wrap(text, f"{clock}  ")
        badge = row.cells[2]
        tone = badge.tone if isinstance(badge, Badge) else Tone.PLAIN
        yield first.replace(f"  {reason}", f"  {terminal.toned(reason, tone)}", 1)
        yield from rest
    if is_cut:
        yield from (terminal.styled(line, DIM) for line in terminal.wrap(visible(table.if_cut)))


def _fitted(subject: str, reason: str, message: str, width: int) -> str | None:
    """The message gives way first, then the object's name."""
    room = width - width_of(reason) - len("  ") * 2
    subject = _shortened_subject(subject, room - min(width_of(message), room // 3))
    left = room - width_of(subject)
    if left < min(width_of(message), _LEAST_MESSAGE):
        return None
    return f"{subject}  {reason}  {_shortened(message, left)}".rstrip()


def _shortened_subject(subject: str, width: int) -> str:
    """Of `kind namespace/name`, the namespace goes first."""
    if width_of(subject) <= width:
        return subject
    kind, _, path = subject.partition(" ")
    namespace, _, name = path.rpartition("/")
    start = f"{kind} "
    if namespace:
        start += _start_of(namespace, width - width_of(f"{kind} /{name}")) + "/"
    # Names of one cluster tend to begin alike.
    return start + _start_of(name[::-1], max(width - width_of(start), _LEAST_NAME))[::-1]


def _shortened(text: str, width: int) -> str:
    """By words from the middle: an error ends in its cause, and an image in its tag."""
    if width_of(text) <= width:
        return text
    words = _WORD.findall(text)
    room, tail = width - len(_CUT) - 1, ""
    while width_of(words[-1] + tail) <= room // 2:
        tail = words.pop() + tail
    head = ""
    while width_of(head + words[0] + tail) <= room:
        head += words.pop(0)
    if not head:
        return _start_of(text, width)
    while width_of(head + words[-1] + tail) <= room:
        tail = words.pop() + tail
    return f"{head}{_CUT} {tail}".rstrip()


def _start_of(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    start = text[: max(0, width - 1)]
    while start and width_of(start) >= width:  # some characters take two columns
        start = start[:-1]
    return start + _CUT
