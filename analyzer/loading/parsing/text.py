"""A file as people save it, turned into UTF-8 with LF line ends and no container logs."""

import codecs
import re
from collections.abc import Iterable, Iterator

from analyzer.loading.archives.streams import DamagedError, Stream

LOG_START = b"==== START logs for "
_LOG_LINE = re.compile(rb"==== START (logs for [^\n]{1,900} ====)\n")
_LONGEST_MARKER = 1000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNDECODED = re.compile("[\udc80-\udcff]+")
_LEADING_BOM = re.compile("^\ufeff|\ufeff(?=[{\\[]|apiVersion)", re.MULTILINE)
_ESCAPE = re.compile(rb"\x1b(?:\[[0-9;?]*[A-Za-z]|\][^\a\n]*\a)")
_OPEN_ESCAPE = re.compile(rb"\x1b(?:\[[0-9;?]*)?\Z")
_BLANK = re.compile(rb"\s*\n")


class Text:
    """A window that moves over the text and counts its lines."""

    def __init__(self, stream: Stream) -> None:
        self.data = b""
        self.at = 0
        self.line = 1
        self.damage: str | None = None
        """Why the text ended too soon, once that end has been reached."""
        self.not_utf8 = False
        self.had_logs = False
        self._chunks = self._checked(self._without_logs(_with_lf(self._as_utf8(stream))))

    def fill(self, size: int) -> bool:
        """Try to hold `size` bytes ahead, and say whether there are that many."""
        held = len(self.data) - self.at
        if held < size and (first := next(self._chunks, None)) is not None:
            parts = [self.data[self.at :], first]
            held += len(first)
            while held < size and (chunk := next(self._chunks, None)) is not None:
                parts.append(chunk)
                held += len(chunk)
            self.data, self.at = b"".join(parts), 0
        return held >= size

    def peek(self, size: int) -> bytes:
        self.fill(size)
        return self.data[self.at : self.at + size]

    def take(self, size: int) -> bytes:
        taken = self.data[self.at : self.at + size]
        self.at += len(taken)
        self.line += taken.count(b"\n")
        return taken

    def advance(self, size: int, to_line: int) -> None:
        """`take`, for a caller that has counted the lines already."""
        self.at, self.line = self.at + size, to_line

    def match(self, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        self.fill(4096)
        return pattern.match(self.data, self.at)

    def skip(self, pattern: re.Pattern[bytes]) -> bool:
        """Pass over all that the pattern matches, and say whether any text is left."""
        while (match := self.match(pattern)) and match.end() > self.at:
            self.take(match.end() - self.at)
        return self.at < len(self.data)

    def skip_blank_lines(self) -> bool:
        return self.skip(_BLANK)

    def take_line(self) -> bytes:
        """Pass over one line, however long, and return its start."""
        start = self.peek(1024).partition(b"\n")[0]
        while (end := self.data.find(b"\n", self.at)) < 0:
            self.at = len(self.data)
            if not self.fill(1):
                return start
        self.take(end + 1 - self.at)
        return start

    def _checked(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        last = b"\n"
        try:
            for last in filter(None, chunks):
                yield last
        except DamagedError as damage:
            self.damage = str(damage)
        if not last.endswith(b"\n"):
            yield b"\n"

    def _as_utf8(self, stream: Stream) -> Iterator[bytes]:
        encoding = _encoding(stream.peek(4))
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape" if encoding == "utf-8" else "replace")
        for chunk in stream:
            if encoding == "utf-8" and chunk.isascii() and not decoder.getstate()[0]:
                yield chunk
                continue
            text = decoder.decode(chunk)
            if "\ufeff" in text:
                text = _LEADING_BOM.sub("", text)
            try:
                yield text.encode()
            except UnicodeEncodeError:
                self.not_utf8 = True
                yield _UNDECODED.sub(_as_windows_text, text).encode()

    def _without_logs(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """`cluster-info dump` mixes logs in. Their START lines and their line count are all that stays."""
        held, end_marker = b"", b""
        for chunk in _then_empty(chunks):
            held += chunk
            while held:
                if end_marker:
                    log, found, rest = held.partition(end_marker)
                    rest = rest if found else log[-_LONGEST_MARKER:]
                    yield b"\n" * (log.count(b"\n") - (0 if found else rest.count(b"\n")))
                    held = rest
                    if not found:
                        break
                    end_marker = b""
                elif b"=" in held and (start := _LOG_LINE.search(held)):
                    yield held[: start.end()]
                    held, end_marker, self.had_logs = held[start.end() :], b"==== END " + start[1], True
                else:
                    cut = max(held.rfind(b"\n") + 1, len(held) - _LONGEST_MARKER) if chunk else len(held)
                    yield held[:cut]
                    held = held[cut:]
                    break
        if end_marker:
            raise DamagedError("the dump is cut short inside a container's log")


def _encoding(head: bytes) -> str:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    # UTF-16 without a mark shows in its zeros, since a dump starts with ASCII.
    return {b"x\0x\0": "utf-16-le", b"\0x\0x": "utf-16-be"}.get(re.sub(rb"[^\0]", b"x", head), "utf-8")


def _as_windows_text(undecoded: re.Match[str]) -> str:
    return undecoded[0].encode(errors="surrogateescape").decode("cp1252", "replace")


def _with_lf(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Also drops a terminal's colour codes, and the NULs that some collectors leave at the end of a file."""
    held = b""
    for chunk in chunks:
        chunk = held + chunk
        body = chunk.rstrip(b"\r\0")
        if b"\x1b" in body and (unfinished := _OPEN_ESCAPE.search(body, max(0, len(body) - 32))):
            body = body[: unfinished.start()]
        held = chunk[len(body) :][:_LONGEST_MARKER]
        body = _ESCAPE.sub(b"", body) if b"\x1b" in body else body
        if b"\r" in body:
            # PowerShell doubles the CR of text that had one already. A lone CR ends a line too.
            body = body.replace(b"\r", b"") if b"\n" in body else body.replace(b"\r", b"\n")
        yield body


def _then_empty(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The chunks, and an empty one at their end, also where damage ends them."""
    try:
        yield from filter(None, chunks)
    except DamagedError:
        yield b""
        raise
    yield b""
