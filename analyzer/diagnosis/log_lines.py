"""Find the lines of a log that tell why its program failed."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

_MOST_LINES, _LONGEST_LINE = 600, 4000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_TIME = re.compile(r"^\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?\]?(?: |$)")
# Frames of a stack trace, the source that Python quotes, and the options in a usage text.
_DETAIL = re.compile(r"\s|goroutine \d|[\w./*()-]+\(.*\)$|created by |Traceback |During handling|The above exception")
_EXCEPTION = re.compile(
    r"(?:Caused by: |Exception in thread \S+ |Uncaught )?[\w.$]*(?:Error|Exception|Timeout)\b ?(?:\[\w+\])?(?::|$)"
)
_FATAL = re.compile(
    r"^(?:panic|fatal error|fatal):|\b(?:FATAL|CRITICAL|PANIC|EMERG|[Ff]atal error)\b|level=(?:fatal|panic)|\[emerg\]"
    r"|^F\d{4} |flag provided but not defined|[Uu]nknown (?:command|flag|option|directive|shorthand)|panicked at"
    r"|unrecognized (?:option|argument)|[Ii]nvalid (?:option|argument)|exec format error|already in use"
)
_ERROR = re.compile(
    r"\b(?:error|err|exception|failed|failure|cannot|can't|could not|unable|denied|refused|invalid|not found|"
    r"no such|missing|timed out|timeout|violates|required)\b|^E\d{4} ",
    re.IGNORECASE,
)
_ROUTINE = re.compile(r"\b(?:INFO|DEBUG|TRACE|NOTICE)\b|level=(?:info|debug|trace)|^I\d{4} |\[(?:info|notice)\]")
_WARNING = re.compile(r"\bWARN(?:ING)?\b|level=warn|^W\d{4} |\[warn")
# What a program says last, whatever went wrong.
_FAREWELL = re.compile(
    r"exiting|shutting down|giving up|aborting|exit (?:status|code)|exited with"
    r"|(?:run|startup|migration|command) failed",
    re.IGNORECASE,
)
_FAREWELL_WEIGHT, _WARNING_WEIGHT, _ERROR_WEIGHT, _FATAL_WEIGHT = 1, 2, 3, 4
_MISSING_LOG = "unable to retrieve container logs"
_LEVELS = {10: "trace", 20: "debug", 30: "info", 40: "warn", 50: "error", 60: "fatal"}

FAILED_LOOKUP = re.compile(
    r"no such host|ENOTFOUND|EAI_AGAIN|UnknownHost|name resolution|Name or service not known|bad address|lookup \S+ on"
    r"|could not (?:resolve|translate) host|can't resolve|NXDOMAIN|Name does not resolve|server misbehaving"
    r"|lookup \S+: ",
    re.IGNORECASE,
)
FAILED_CONNECTION = re.compile(
    r"connection (?:was )?(?:refused|reset|timed out|attempt|to \S+ refused)|ECONN\w+|ETIMEDOUT|EHOSTUNREACH"
    r"|i/o timeout|no route to host|(?:could not|cannot|can't|unable to|failed to) (?:connect|reach)|link failure"
    r"|dial tcp|connect(?:ion)? ?(?:timed out|timeout|error|exception)|error \d+ connecting|waiting for"
    r"|is unreachable|ServerSelection|no servers available|timeout expired|not connected|TimeoutError: timed out",
    re.IGNORECASE,
)
TURNED_AWAY = re.compile(
    r"too many connections|too many clients|max number of clients|remaining connection slots", re.IGNORECASE
)


def readable(lines: Sequence[str]) -> list[str]:
    """The end of a log without colours and times, and with JSON records as plain lines."""
    found = []
    for line in lines[-_MOST_LINES:]:
        line = _COLOUR.sub("", line[:_LONGEST_LINE]).rstrip()
        text = _TIME.sub("", line)
        if text and not text.startswith(_MISSING_LOG):
            found += _from_json(text) if text.startswith("{") else [text]
    return found


def _from_json(line: str) -> list[str]:
    try:
        record = msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return [line]
    level = next((record[key] for key in ("level", "severity", "levelname", "log.level") if key in record), "")
    parts = [_LEVELS.get(level, "") if isinstance(level, int) else str(level)]
    skipped = ("level", "severity", "levelname", "log.level", "time", "ts", "timestamp", "@timestamp", "caller", "pid")
    traces = []
    for key, value in record.items():
        text = str(value.get("message", "")) if isinstance(value, dict) else str(value)
        if "\n" in text:
            traces += text.splitlines()
        elif text and key not in skipped:
            parts.append(text if key in ("msg", "message") else f"{key}={text}")
    parts[0] = parts[0].upper()
    return [" ".join(filter(None, parts)), *traces]


def telling_lines(lines: Sequence[str]) -> list[str]:
    """The line that tells most, then perhaps one that adds to it."""
    if "Description:" in lines and any("FAILED TO START" in line for line in lines):  # Spring Boot's own analysis
        start = len(lines) - list(reversed(lines)).index("Description:")
        return list(lines[start : start + 1])
    said = [(position, line) for position, line in enumerate(lines) if not _DETAIL.match(line) or _is_cause(line)]
    # What a program said before it went back to its routine did not end it.
    routine = [position for position, line in said if _ROUTINE.search(line)]
    recent = [line.strip() for position, line in said if len(routine) < 12 or position > routine[-12]]
    weighed = sorted(((_weight(line), position) for position, line in enumerate(recent)), reverse=True)
    best = [recent[position] for weight, position in weighed if weight > 0]
    if best and (root := _python_root(lines)):
        best.insert(0, root)
    return list(dict.fromkeys(best))[:2] or recent[-1:]


def tells_of_failure(lines: Sequence[str]) -> bool:
    return any(_weight(line) >= _ERROR_WEIGHT for line in telling_lines(lines))


def _is_cause(line: str) -> bool:
    return line.lstrip().startswith(("Caused by: ", "[cause]: ")) or bool(_EXCEPTION.match(line))


def _weight(line: str) -> int:
    if _is_cause(line):
        return _FATAL_WEIGHT
    if _FAREWELL.search(line) and len(line) < 100 and line.count(": ") < 2 and "=" not in line.partition("msg=")[2]:
        return _FAREWELL_WEIGHT
    if _FATAL.search(line):
        return _FATAL_WEIGHT
    if not _ERROR.search(line) or _ROUTINE.search(line):
        return 0
    return _WARNING_WEIGHT if _WARNING.search(line) else _ERROR_WEIGHT


def _python_root(lines: Sequence[str]) -> str | None:
    """Python prints a chain of exceptions from its root on."""
    root = None
    for position in range(len(lines) - 1, 0, -1):
        if lines[position].startswith(("During handling of the above", "The above exception was the direct")):
            root = next((line for line in reversed(lines[:position]) if _EXCEPTION.match(line)), root)
        elif lines[position].startswith("Traceback ") and not _DETAIL.match(lines[position - 1]):
            break
    return root
