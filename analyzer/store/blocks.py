"""Compressed blocks in one file: in memory while it is small, then a temporary file without a name; or the index."""

import io
import sys
import threading
import weakref
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from analyzer.model.errors import KubesnapError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_MOST_IN_MEMORY = 8 * 2**20
_LENGTH_BYTES = 4
_thread = threading.local()


def compress(data: bytes) -> bytes:
    # Making a compressor costs more than compressing one object.
    if not hasattr(_thread, "compressor"):
        _thread.compressor = zstd.ZstdCompressor(level=-1)
    compressed: bytes = _thread.compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)
    return compressed


def decompress(block: bytes) -> bytes:
    return zstd.decompress(block)


class Blocks:
    """A block's address is its offset in the file."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        self._file = file or SpooledTemporaryFile(_MOST_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        self._end = self._position = self._file.seek(0, io.SEEK_END)
        weakref.finalize(self, self._file.close)

    def add(self, compressed: bytes) -> int:
        address = self._end
        try:
            if self._position != address:
                self._file.seek(address)
            self._end += self._file.write(len(compressed).to_bytes(_LENGTH_BYTES) + compressed)
        except OSError as error:
            raise KubesnapError(f"there is no room to hold the snapshot ({error.strerror}); see TMPDIR") from None
        self._position = self._end
        return address

    def read(self, address: int) -> bytes:
        with self._lock:
            self._file.seek(address)
            block = self._file.read(int.from_bytes(self._file.read(_LENGTH_BYTES)))
            self._position = address + _LENGTH_BYTES + len(block)
        return decompress(block)

    def __reduce__(self) -> tuple[Any, ...]:
        """A library's caller may pass a snapshot to another process."""
        with self._lock:
            self._file.seek(0)
            data = self._file.read()
            self._position = len(data)
        return Blocks, (io.BytesIO(data),)
