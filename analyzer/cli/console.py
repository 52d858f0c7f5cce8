"""Standard output and standard error."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from analyzer.model.errors import KubesnapError
from analyzer.render.cells import visible
from analyzer.render.terminal import Terminal

_BROKEN_PIPE = 141
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SWITCHES = ("--all-namespaces", "--no-headers", "--show-labels", "--show-events", "--previous")


def terminal() -> Terminal:
    has_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Terminal(max(40, shutil.get_terminal_size((Terminal().width, 0)).columns), has_colour)


def write(parts: Iterable[str]) -> None:
    """As UTF-8 with LF on every system, so that the same input gives the same bytes."""
    _write(part.encode(errors="replace") for part in parts)


def write_bytes(chunks: Iterable[bytes]) -> None:
    """Unchanged, but to a terminal as text without control characters."""
    if sys.stdout.isatty():
        write_verbatim(codecs.iterdecode(chunks, "utf-8", "replace"))
    else:
        _write(chunks)


def _write(chunks: Iterable[bytes]) -> None:
    try:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
    except OSError as error:
        _silence(sys.stdout)
        if isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == 22):
            sys.exit(_BROKEN_PIPE)
        raise KubesnapError(f"cannot write the output ({error.strerror})") from None


def write_verbatim(parts: Iterable[str]) -> None:
    """kubectl lets most control characters through. So do we, but not to a terminal."""
    write((_CONTROLS.sub(lambda odd: visible(odd[0]), part) for part in parts) if sys.stdout.isatty() else parts)


def say(label: str, message: str) -> None:
    """On standard error. Each line of the message is one of ours; what a snapshot put into it is already one line."""
    for line in message.split("\n"):
        try:
            print(f"{label}: {visible(line)}" if label else visible(line), file=sys.stderr)
        except BrokenPipeError:
            _silence(sys.stderr)
            sys.exit(_BROKEN_PIPE)


def hide_native_errors() -> None:
    """rapidyaml writes its parse errors to descriptor 2 itself. Ours go to a copy of it from here on."""
    sys.stderr = open(os.dup(2), "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace")  # noqa: PTH123, SIM115
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _silence(stream: TextIO) -> None:
    """Python would try to flush it once more at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def with_flag_values(arguments: Sequence[str]) -> list[str]:
    """kubectl's switches also take `=true` and `=false`, and its short flags an `=`."""
    result = []
    for argument in arguments:
        flag, equals, value = argument.partition("=")
        if equals and flag in _SWITCHES and value.lower() in ("true", "false"):
            if value.lower() == "true":
                result.append(flag)
            elif flag == "--show-events":
                result.append("--no-show-events")
        elif equals and re.fullmatch("-[cfnloL]", flag):
            result += [flag, value]
        else:
            result.append(argument)
    return result
