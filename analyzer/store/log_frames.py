"""Logs that lie in a text between a START and an END line, as `cluster-info dump` and eck-diagnostics write them."""

import re
from collections.abc import Iterable, Iterator

from analyzer.model.base import Value

START = b"==== START logs for "
_START_LINE = re.compile(rb"==== START (logs for (?:container (\S{1,253}) of pod )?([^\n]{1,600}) ====)\r?\n")
_LONGEST_MARKER = 1000


class Frame(Value, frozen=True):
    namespace: str
    pod: str
    container: str
    """eck-diagnostics does not name it."""
    end_marker: bytes


class FrameSplitter:
    def __init__(self) -> None:
        self.open_frame: Frame | None = None
        self._held = b""
        self._margin: bytes | None = None
        self._starts_a_line = True

    def split(self, chunks: Iterable[bytes]) -> Iterator[tuple[Frame | None, bytes]]:
        """Each part of the text, with the frame that it is in. START lines are outside, and END lines are dropped."""
        for chunk in chunks:
            self._held += chunk
            if self._margin is None and chunk.strip():
                self._margin = self._held[: -len(self._held.lstrip())].rpartition(b"\n")[2]
            yield from self._consume()

    def rest(self) -> tuple[Frame | None, bytes]:
        """What was held back in case it began a marker."""
        return self.open_frame, self._held

    def _consume(self) -> Iterator[tuple[Frame | None, bytes]]:
        while True:
            if frame := self.open_frame:
                # A log without a final newline has its END in the middle of a line.
                end = self._held.find(frame.end_marker)
                if end < 0:
                    yield frame, self._take(len(self._held) - _LONGEST_MARKER)
                    return
                yield frame, self._take(end)
                self._take(len(frame.end_marker))
                self.open_frame = None
            elif start := self._find_start():
                yield None, self._take(start.end())
                namespace, _, pod = start[3].decode(errors="replace").partition("/")
                container = (start[2] or b"").decode(errors="replace")
                self.open_frame = Frame(namespace, pod, container, b"==== END " + start[1])
            else:
                last_line = self._held.rfind(b"\n") + 1
                yield None, self._take(max(last_line, len(self._held) - _LONGEST_MARKER))
                return

    def _find_start(self) -> re.Match[bytes] | None:
        """A marker that is indented more than the text is part of some object's message."""
        if START not in self._held:  # several times faster than the pattern
            return None
        for start in _START_LINE.finditer(self._held):
            line_start = self._held.rfind(b"\n", 0, start.start()) + 1
            is_first_in_line = self._held[line_start : start.start()] in (b"", self._margin)
            if is_first_in_line and (line_start or self._starts_a_line):
                return start
        return None

    def _take(self, size: int) -> bytes:
        if size <= 0:
            return b""
        taken, self._held = self._held[:size], self._held[size:]
        self._starts_a_line = taken.endswith(b"\n")
        return taken
