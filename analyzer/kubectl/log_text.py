"""A log as `kubectl logs` prints it, a piece at a time."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple, TypeVar

import msgspec

from analyzer.model.base import Value
from analyzer.store.log_times import host_of, time_of

_T = TypeVar("_T")
_LONGEST_PIECE = 2**20
_HEAD_BYTES = 64 * 1024
_SECONDS = rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
_ZONE = rb"(?:Z|[+-]\d\d:\d\d)"
_ANY_STAMP = re.compile(rb"(%b(?:\.\d{1,9})?%b) " % (_SECONDS, _ZONE))
# The kubelet writes nine digits, which tells its stamp from most programs' own.
_KUBELETS_STAMP = re.compile(rb"(%b\.\d{9}%b) " % (_SECONDS, _ZONE))
_RUNTIMES_STAMP = re.compile(_ANY_STAMP.pattern + rb"std(?:out|err) ([FP]) ?")
_DOCKERS_START = b'{"log":"'


class LogOptions(Value, frozen=True, kw_only=True):
    tail: int | None = None
    since: datetime | None = None
    until: datetime | None = None
    timestamps: bool = False
    pattern: re.Pattern[str] | None = None
    context: int = 0
    """Lines before and after each match."""


class _Line(NamedTuple):
    stamp: bytes
    """The time that the kubelet or the runtime gave it, if any."""
    text: bytes
    """With its newline. A line that was split, by the runtime or for its length, has one in its last piece only."""


_GAP = _Line(b"", b"--\n")
"""Stands between matches with their context, as in grep."""


class _DockerLine(Value, frozen=True):
    log: str
    time: str


class LogText:
    def __init__(
        self,
        chunks: Iterator[bytes],
        has_times: bool,
        now: datetime | None = None,
        is_wanted_host: Callable[[str], bool] | None = None,
    ) -> None:
        """`now` gives the year that some logs leave out. `is_wanted_host` chooses among the lines of a journal."""
        head = b""
        while len(head) < _HEAD_BYTES and (chunk := next(chunks, None)) is not None:
            head += chunk
        self._chunks: Iterable[bytes] = chain([head], chunks)
        self._parse = _parser(head, _ANY_STAMP if has_times else _KUBELETS_STAMP)
        self._head, self._now, self._is_wanted_host = head[:_HEAD_BYTES], now, is_wanted_host
        self.has_stamps = self._parse is not None or not head

    @cached_property
    def has_any_times(self) -> bool:
        return self.has_stamps or any(time_of(line, self._now) for line in self._head.splitlines())

    def printed(self, options: LogOptions, prefix: bytes = b"") -> Iterator[bytes]:
        """With a pattern, `tail` counts the lines that match."""
        if not (self._parse or self._is_wanted_host or options.since or options.until or options.pattern or prefix):
            return iter(self._chunks if options.tail is None else _last_lines(self._chunks, options.tail))
        return _written(self._lines(options), prefix, options.timestamps)

    def timed(self, options: LogOptions, prefix: bytes) -> Iterator[tuple[datetime | None, bytes]]:
        """What must stay together in a merge, with its time: a line and those without a time after it, or a match
        and its context."""
        time, held = None, list[_Line]()
        for line in self._lines(options):
            own = self._time(line)
            is_whole = bool(held) and held[-1].text.endswith(b"\n")
            if line is _GAP or (own and is_whole and not options.context):
                yield time, b"".join(_written(held, prefix, options.timestamps))
                time, held = None, []
            if line is not _GAP:
                time = time or own
                held.append(line)
        if held:
            yield time, b"".join(_written(held, prefix, options.timestamps)).removesuffix(b"\n") + b"\n"

    def _lines(self, options: LogOptions) -> Iterable[_Line]:
        """As in kubectl, `since` applies to the tail. Every other choice comes before it."""
        chunks, tail = self._chunks, options.tail
        if tail is not None and not (options.pattern or options.until or self._is_wanted_host):
            chunks, tail = _last_lines(chunks, tail), None
        lines: Iterable[_Line] = map(self._parse or _unstamped, _pieces(chunks))
        if is_wanted := self._is_wanted_host:
            lines = _where(lines, _host, is_wanted)
        if (options.since or options.until) and self.has_any_times:
            lines = _where(lines, self._time, partial(_is_within, options))
        if options.pattern:
            lines = _matches(lines, options.pattern, options.context)
        return lines if tail is None else deque(lines, tail)

    def _time(self, line: _Line) -> datetime | None:
        return time_of(line.stamp if self.has_stamps else line.text, self._now)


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


def _where(
    lines: Iterable[_Line], read: Callable[[_Line], _T | None], is_wanted: Callable[[_T], bool]
) -> Iterator[_Line]:
    """A line in which nothing is read, such as a frame of a stack trace, goes with the one before it."""
    is_kept = False
    for line in lines:
        if value := read(line):
            is_kept = is_wanted(value)
        if is_kept:
            yield line


def _host(line: _Line) -> str | None:
    """journalctl's own remarks, such as "-- No entries --", are of no host."""
    return "--" if line.text.startswith(b"-- ") else host_of(line.text)


def _is_within(options: LogOptions, time: datetime) -> bool:
    """To the second, as the kubelet has it."""
    second = time.replace(microsecond=0)
    is_too_early = options.since is not None and second < options.since.replace(microsecond=0)
    return not is_too_early and (options.until is None or second <= options.until)


def _matches(lines: Iterable[_Line], pattern: re.Pattern[str], context: int) -> Iterator[_Line]:
    before: deque[_Line] = deque(maxlen=context)
    last_match = None
    for number, line in enumerate(lines):
        if pattern.search(line.text.decode(errors="replace").rstrip("\r\n")):
            if context and last_match is not None and number - last_match > 2 * context + 1:
                yield _GAP
            yield from map(_ended, (*before, line))
            before.clear()
            last_match = number
        elif last_match is not None and number - last_match <= context:
            yield _ended(line)
        else:
            before.append(line)


def _ended(line: _Line) -> _Line:
    return _Line(line.stamp, line.text.removesuffix(b"\n") + b"\n")


def _written(lines: Iterable[_Line], prefix: bytes, timestamps: bool) -> Iterator[bytes]:
    starts_a_line = True
    for line in lines:
        stamp, text = line
        if not starts_a_line or line is _GAP:
            yield text
        elif timestamps and stamp:
            yield b"%b%b %b" % (prefix, stamp, text)
        else:
            yield prefix + text
        starts_a_line = text.endswith(b"\n")
