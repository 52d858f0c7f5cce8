"""Standard output and standard error."""

import codecs
import io
import os
import re
import shutil
import sys
from collections.abc import Iterable
from typing import Literal, TextIO

from analyzer.cli import progress
from analyzer.render.cells import escape_bidi, visible
from analyzer.render.terminal import Terminal

_BROKEN_PIPE, _CANNOT_WRITE = 141, 2
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_failures: list[int] = []


def terminal() -> Terminal:
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Terminal(max(40, shutil.get_terminal_size((Terminal().width, 0)).columns), has_colour)


def write(parts: Iterable[str]) -> None:
    """As UTF-8 with LF on every system, so that the same input gives the same bytes."""
    if sys.stdout.isatty():
        parts = map(escape_bidi, parts)
    _write(part.encode(errors="replace") for part in parts)


def write_bytes(chunks: Iterable[bytes]) -> None:
    """Unchanged, but to a terminal as text without control characters."""
    if sys.stdout.isatty():
        write_verbatim(codecs.iterdecode(chunks, "utf-8", "replace"))
    else:
        _write(chunks)


def _write(chunks: Iterable[bytes]) -> None:
    try:
        for number, chunk in enumerate(chunks):
            if not number and not sys.stdout.seekable():  # a terminal, or a pipe that may lead to one
                progress.end()
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
    except OSError as error:
        give_up_output(error)


def give_up_output(error: OSError) -> None:
    """The command goes on without standard output, so that it still comes to its verdict."""
    _silence(sys.stdout)
    if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == 22):
        _failures.append(_BROKEN_PIPE)
    else:
        say("error", f"cannot write the output ({error.strerror})")
        _failures.append(_CANNOT_WRITE)


def take_output_failure() -> int:
    """The exit code for output that was lost since the last call, or 0."""
    code = _failures[0] if _failures else 0
    _failures.clear()
    return code


def write_verbatim(parts: Iterable[str]) -> None:
    """kubectl lets most control characters through. So do we, but not to a terminal."""
    write((_CONTROLS.sub(lambda odd: visible(odd[0]), part) for part in parts) if sys.stdout.isatty() else parts)


def say(label: str, message: str) -> None:
    """On standard error. Each line of the message is one of ours; what a snapshot put into it is already one line."""
    for line in message.split("\n"):
        write_to_stderr(f"{label}: {visible(line)}\n" if label else f"{visible(line)}\n")


def write_to_stderr(text: str) -> None:
    """If that fails there is nowhere to say so, and no answer depends on it."""
    progress.clear()
    try:
        sys.stderr.write(escape_bidi(text))
        sys.stderr.flush()
    except OSError:
        _silence(sys.stderr)


def replace_closed_streams() -> None:
    """Otherwise the next file to be opened would get the descriptor. Writing to standard output still fails."""
    if sys.stdin is None:
        sys.stdin = _null_stream(0, os.O_RDONLY, "r")
    if sys.stdout is None:
        sys.stdout = _null_stream(1, os.O_RDONLY, "w")
    if sys.stderr is None:
        sys.stderr = _null_stream(2, os.O_WRONLY, "w")


def _null_stream(descriptor: int, flags: int, mode: Literal["r", "w"]) -> TextIO:
    opened = os.open(os.devnull, flags)
    if opened != descriptor:
        os.dup2(opened, descriptor)
    os.set_inheritable(descriptor, True)
    return open(descriptor, mode, encoding="utf-8", errors="backslashreplace")


class _EscapingStream(io.TextIOWrapper):
    """typer writes usage errors by itself, and they quote arguments, which may be pasted from a snapshot."""

    def write(self, text: str) -> int:
        return super().write(escape_bidi(text))


def hide_native_errors() -> None:
    """rapidyaml writes its parse errors to descriptor 2 itself. Ours go to a copy of it from here on."""
    copy = open(os.dup(2), "wb")  # noqa: PTH123, SIM115
    sys.stderr = _EscapingStream(copy, sys.stderr.encoding, "backslashreplace", line_buffering=True)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _silence(stream: TextIO) -> None:
    """Python would try to flush it once more at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
