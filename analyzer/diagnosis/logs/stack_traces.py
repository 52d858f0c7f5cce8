"""Reduce the stack traces in a log to what they say."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_EXCEPTION = re.compile(
    r"(?:Exception in thread \".*?\" |Uncaught |Unhandled [Ee]xception[.:] )?"
    r"(?:[\w.$:]*(?:Error|Exception|Timeout)\b ?(?:\[\w+\]|\(\w+\))?(?::|$)|\w+(?:::[A-Z]\w+)+: )"
    r"|\S+:\d+:in [`'].+?': "  # Ruby
)
_CAUSE = re.compile(r"Caused by: |\s*(?:\[cause\]:|--->) ")
_FRAME = re.compile(
    r"\s|goroutine \d|[\w./*()\[\]-]+\(.*\)$|created by |\[signal |\S+:\d+:in [`'][^']*'$|stack backtrace:"
    r"|note: run with|Node\.js v\d|[}\]^]$|Caused by:$"
)
_GO_SOURCE = re.compile(r"\s+\S+\.go:\d+")
_PYTHON_CHAIN = ("During handling of the above", "The above exception was the direct")
_RUST_PANIC = re.compile(r"thread .* panicked at \S+:$")
_DOTNET_HEADER = re.compile(r"(?:trce|dbug|info|warn|fail|crit): \S+\[\d+\]$")
_PYDANTIC = re.compile(r"\d validation errors? for \w+$")


class Statement(NamedTuple):
    text: str
    is_exception: bool = False


def statements(lines: Sequence[str]) -> list[Statement]:
    """The lines that are no frames. Of a chain of exceptions the root comes last, as Java prints it."""
    found: list[Statement] = []
    in_traceback = is_chained = in_causes = False
    for position, line in enumerate(lines):
        before, after = lines[position - 1] if position else "", lines[position + 1 : position + 3]
        text, is_indented = line.strip(), line[:1].isspace()
        in_causes = is_indented and (in_causes or before == "Caused by:")
        if line.startswith(_PYTHON_CHAIN):
            is_chained = True
        elif line.startswith("Traceback ("):
            in_traceback = True
        elif in_traceback:
            if not is_indented:
                text = " ".join([text, *(each.strip() for each in after)]) if _PYDANTIC.search(text) else text
                # Python prints the root first.
                found.insert(len(found) - 1 if is_chained else len(found), Statement(text, True))
                in_traceback = is_chained = False
        elif found and (_RUST_PANIC.match(before) or _DOTNET_HEADER.match(before)):
            found[-1] = Statement(f"{found[-1].text} {text}")
        elif in_causes:  # Rust's list of them
            found.append(Statement(re.sub(r"^\d+: ", "", text), True))
        elif _is_exception(line):
            found.append(Statement(text.removeprefix("---> ").removeprefix("[cause]: "), True))
        elif not _FRAME.match(line) and not (after and " " not in line and _GO_SOURCE.match(after[0])):
            found.append(Statement(text))
    return found


def _is_exception(line: str) -> bool:
    """Java indents the causes of a suppressed exception, which is not what failed. Node and .NET indent real ones."""
    if _CAUSE.match(line) or _EXCEPTION.match(line):
        return True
    return line.startswith(" ") and ": " in line and bool(_EXCEPTION.match(line.lstrip()))
