"""A log as `kubectl logs` prints it, a piece at a time."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple

import msgspec

from analyzer.model.base import Value

_LONGEST_PIECE = 2**20
_HEAD_BYTES = 64 * 1024
_SECONDS = rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
_ZONE = rb"(?:Z|[+-]\d\d:\d\d)"
_ANY_STAMP = re.compile(rb"(%b(?:\.\d{1,9})?%b) " % (_SECONDS, _ZONE))
# The kubelet writes nine digits, which tells its stamp from most programs' own.
_KUBELETS_STAMP = re.compile(rb"(%b\.\d{9}%b) " % (_SECONDS, _ZONE))
_RUNTIMES_STAMP = re.compile(_ANY_STAMP.pattern + rb"std(?:out|err) ([FP]) ?")
_DOCKERS_START = b'{"log":"'
_OWN_TIME = re.compile(rb"(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)?([+-]\d\d:?\d\d)?")
_OWN_TIME_WITHIN = 120


class LogOptions(Value, frozen=True, kw_only=True):
    tail: int | None = None
    since: datetime | None = None
    timestamps: bool = False
    pattern: re.Pattern[str] | None = None


class _Line(NamedTuple):
    stamp: bytes
    """The time that the kubelet or the runtime gave it, if any."""
    text: bytes
    """With its newline. A line that was split, by the runtime or for its length, has one in its last piece only."""


class _DockerLine(Value, frozen=True):
    log: str
    time: str


class LogText:
    def __init__(self, chunks: Iterator[bytes], has_times: bool) -> None:
        head = b""
        while len(head) < _HEAD_BYTES and (chunk := next(chunks, None)) is not None:
            head += chunk
        self._chunks: Iterable[bytes] = chain([head], chunks)
        self._parse = _parser(head, _ANY_STAMP if has_times else _KUBELETS_STAMP)
        self.has_stamps = self._parse is not None
        self.has_any_times = self.has_stamps or not head or _OWN_TIME.search(head) is not None

    def printed(self, options: LogOptions, prefix: bytes = b"") -> Iterator[bytes]:
        """With a pattern, `tail` counts the lines that match."""
        chunks = self._chunks
        if options.tail is not None and options.pattern is None:
            chunks = _last_lines(chunks, options.tail)
        if not (self._parse or options.since or options.pattern or prefix):
            return iter(chunks)
        lines: Iterable[_Line] = map(self._parse or _unstamped, _pieces(chunks))
        if options.since and self.has_any_times:
            lines = _since(lines, options.since, self.has_stamps)
        if pattern := options.pattern:
            matches = (line for line in lines if pattern.search(line.text.decode(errors="replace").rstrip("\r\n")))
            lines = (_Line(line.stamp, line.text.removesuffix(b"\n") + b"\n") for line in matches)
            if options.tail is not None:
                lines = deque(lines, options.tail)
        return _written(lines, prefix, options.timestamps)


def _parser(head: bytes, stamp: re.Pattern[bytes]) -> Callable[[bytes], _Line] | None:
    """The first line tells how the log was stored."""
    if _RUNTIMES_STAMP.match(head):
        return _runtimes_line
    if head.startswith(_DOCKERS_START) and _dockers_line(head.partition(b"\n")[0]).stamp:
        return _dockers_line
    if stamp.match(head):
        return _stamped_line
    return None


def _unstamped(piece: bytes) -> _Line:
    return _Line(b"", piece)


def _stamped_line(piece: bytes) -> _Line:
    match = _ANY_STAMP.match(piece)
    return _Line(match[1], piece[match.end() :]) if match else _unstamped(piece)


def _runtimes_line(piece: bytes) -> _Line:
    match = _RUNTIMES_STAMP.match(piece)
    if match is None:
        return _unstamped(piece)
    text = piece[match.end() :]
    return _Line(match[1], text.removesuffix(b"\n") if match[2] == b"P" else text)


def _dockers_line(piece: bytes) -> _Line:
    try:
        line = msgspec.json.decode(piece, type=_DockerLine)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _unstamped(piece)
    return _Line(line.time.encode(), line.log.encode())


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        *whole, held = (held + chunk).split(b"\n")
        for line in whole:
            yield line + b"\n"
        if len(held) >= _LONGEST_PIECE:
            yield held
            held = b""
    if held:
        yield held


def _last_lines(chunks: Iterable[bytes], count: int) -> Iterator[bytes]:
    kept: deque[tuple[bytes, int]] = deque()
    newlines = 0
    for chunk in filter(None, chunks):
        kept.append((chunk, chunk.count(b"\n")))
        newlines += kept[-1][1]
        while newlines - kept[0][1] > count:
            newlines -= kept.popleft()[1]
    if not kept or count == 0:
        return
    lines = newlines if kept[-1][0].endswith(b"\n") else newlines + 1
    surplus = max(0, lines - count)
    for chunk, ends in kept:
        if ends >= surplus:
            yield chunk.split(b"\n", surplus)[-1]
        surplus = max(0, surplus - ends)


def _since(lines: Iterable[_Line], moment: datetime, has_stamps: bool) -> Iterator[_Line]:
    """A line without a time, such as a frame of a stack trace, goes with the one before it."""
    is_recent = False
    for line in lines:
        if time := _time_of(line.stamp if has_stamps else line.text):
            is_recent = time >= moment.replace(microsecond=0)
        if is_recent:
            yield line


def _time_of(text: bytes) -> datetime | None:
    match = _OWN_TIME.search(text, 0, _OWN_TIME_WITHIN)
    if match is None:
        return None
    try:
        time = datetime.fromisoformat((b"%b-%b-%bT%b%b" % match.groups(b"")).decode())
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _written(lines: Iterable[_Line], prefix: bytes, timestamps: bool) -> Iterator[bytes]:
    starts_a_line = True
    for stamp, text in lines:
        if not starts_a_line:
            yield text
        elif timestamps and stamp:
            yield b"%b%b %b" % (prefix, stamp, text)
        else:
            yield prefix + text
        starts_a_line = text.endswith(b"\n")
