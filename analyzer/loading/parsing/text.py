"""A window that moves over a text."""

import re
from collections.abc import Iterator, Sequence

from analyzer.loading.archives.streams import DamagedError

_BLANK = re.compile(rb"\s*\n")


class Text:
    """Counts the lines that it passes. The text always ends with a newline."""

    def __init__(self, chunks: Iterator[bytes], line: int = 1) -> None:
        self.data = b""
        self.at = 0
        self.line = line
        self.damage: str | None = None
        """Why the text ended too soon, once that end has been reached."""
        self._chunks = self._checked(chunks)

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

    def take_parts(self, spans: Sequence[tuple[int, int]]) -> tuple[bytes, list[int]]:
        """Like `take`, for adjacent spans from here on. Also gives the line that each starts on."""
        taken = self.data[self.at : self.at + spans[-1][1]]
        self.at += len(taken)
        lines = []
        for start, end in spans:
            lines.append(self.line)
            self.line += taken.count(b"\n", start, end)
        return taken, lines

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
