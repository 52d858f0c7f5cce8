"""Take the logs out of a `cluster-info dump`, which mixes them in between its lists."""

from collections.abc import Callable, Iterator

from analyzer.loading.archives.streams import DamagedError
from analyzer.store.log_frames import Frame, FrameSplitter

OnLog = Callable[[Frame, bytes], None]
"""Is given each part of each log, in order."""
CUT_IN_LOG = "the dump is cut short inside a container's log"


class InlineLogs:
    def __init__(self, on_log: OnLog) -> None:
        self._on_log = on_log
        self.found = False

    def remove_from(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        """Of a log only the START line and the line ends stay, so that line numbers hold."""
        splitter = FrameSplitter()
        try:
            for frame, data in splitter.split(chunks):
                yield self._kept(frame, data)
        except DamagedError:
            yield self._kept(*splitter.rest())
            raise
        yield self._kept(*splitter.rest())
        if splitter.open_frame:
            raise DamagedError(CUT_IN_LOG)

    def _kept(self, frame: Frame | None, data: bytes) -> bytes:
        if frame is None:
            return data
        self.found = True
        self._on_log(frame, data)
        return b"\n" * data.count(b"\n")
