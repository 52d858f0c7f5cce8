"""Bytes that are read once, front to back, and their compression."""

import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import IO, TYPE_CHECKING, cast

from analyzer.loading import limits
from analyzer.model.errors import KubesnapError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK = 256 * 1024


class DamagedError(Exception):
    """The bytes end too soon or cannot be unpacked. All that came before was delivered."""


class Stream:
    """A reader that can look ahead. Damage is raised only once the bytes before it are used up."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._data = b""
        self._at = self._received = 0
        self._damage: DamagedError | None = None

    @property
    def is_damaged(self) -> bool:
        """Whether looking ahead has met damage."""
        return self._damage is not None

    @property
    def position(self) -> int:
        return self._received - (len(self._data) - self._at)

    def peek(self, size: int) -> bytes:
        while len(self._data) - self._at < size and self._fill():
            pass
        return self._data[self._at : self._at + size]

    def read(self, size: int = CHUNK) -> bytes:
        """Up to `size` bytes; none only at the end."""
        if self._at == len(self._data) and not self._fill() and self._damage:
            raise self._damage
        data = self._data[self._at : self._at + size]
        self._at += len(data)
        return data

    def skip(self, size: int) -> None:
        if size <= len(self._data) - self._at:
            self._at += size
        else:
            for _ in self.slice(size):
                pass

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.read, b"")

    def slice(self, size: int) -> Iterator[bytes]:
        """Exactly the next `size` bytes."""
        while size:
            data = self.read(min(size, CHUNK))
            if not data:
                raise DamagedError("the archive is cut short")
            size -= len(data)
            yield data

    def drain(self) -> None:
        for _ in self:
            pass

    def _fill(self) -> bool:
        try:
            chunk = next(filter(None, self._chunks), b"")
        except DamagedError as damage:
            self._damage = damage
            return False
        self._data, self._at = self._data[self._at :] + chunk, 0
        self._received += len(chunk)
        return bool(chunk)


class Budget:
    """What one input has cost so far. Passing a limit ends the whole load."""

    def __init__(self, name: str, on_read: Callable[[int], None]) -> None:
        self._name = name
        self._on_read = on_read
        self._allowance = limits.UNPACKED_BASE
        self._members = self._read = 0

    def read(self, size: int) -> None:
        self._allowance += size * limits.UNPACKED_RATIO
        self._read += size
        self._on_read(size)

    def unpacked(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise self.refusal(
                f"unpacked size ({limits.UNPACKED_BASE // limits.MIB} MiB plus {limits.UNPACKED_RATIO} times its own)"
            )

    def expect_members(self, count: int) -> None:
        if self._members + count > limits.MEMBERS:
            raise self.refusal(f"member count ({limits.MEMBERS:,})")

    def member(self) -> None:
        self.expect_members(1)
        self._members += 1
        if self._members > limits.MEMBERS_BASE + self._read // limits.MEMBER_BYTES:
            raise self.refusal(f"member count ({limits.MEMBERS_BASE:,} plus one for every {limits.MEMBER_BYTES} bytes)")

    @property
    def most_repeats(self) -> int:
        return limits.REPEATS_BASE + self._read // limits.REPEAT_BYTES

    def refusal(self, limit: str) -> KubesnapError:
        return KubesnapError(
            f"{self._name}: refused: it passes the limit on {limit}. If you trust it, unpack it and give the folder."
        )


def chunks_of(
    read: Callable[[int], bytes], count: Callable[[int], None], errors: tuple[type[Exception], ...] = ()
) -> Iterator[bytes]:
    """Call `read` to the end, turning its failures into damage."""
    failures: tuple[type[Exception], ...] = (OSError, zlib.error, *errors)
    try:
        while chunk := read(CHUNK):
            count(len(chunk))
            yield chunk
    except EOFError:
        raise DamagedError("the compressed data is cut short") from None
    except failures as error:
        if re.fullmatch(r"Not a gzipped file \(b'(\\r|\\n)+'\)", str(error)):
            return  # a line end after a whole gzip stream, as a copy through a terminal leaves it
        raise DamagedError(f"the data is damaged ({error})") from None


def decompressed(stream: Stream, budget: Budget) -> Stream | None:
    """What the stream unpacks to, if it is gzip, bzip2, xz or zstd."""
    head = stream.peek(10)
    unpacker: io.BufferedIOBase
    errors: tuple[type[Exception], ...] = ()
    if head.startswith(b"\x1f\x8b"):
        import gzip

        unpacker = gzip.GzipFile(fileobj=_as_file(stream))
    elif head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        import bz2

        unpacker = bz2.BZ2File(_as_file(stream))
    elif head.startswith(b"\xfd7zXZ\0"):
        import lzma

        unpacker, errors = lzma.LZMAFile(_as_file(stream)), (lzma.LZMAError,)  # noqa: SIM115
    elif head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        unpacker, errors = zstd.ZstdFile(_as_file(stream)), (zstd.ZstdError,)
    else:
        return None
    # `read` would throw away what it had gathered when the data ends too soon; `read1` gathers nothing.
    return Stream(chunks_of(unpacker.read1, budget.unpacked, errors))


class _RawFile(io.RawIOBase):
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        self._stream.peek(len(view))  # the unpackers take a short read of a header for its end
        data = self._stream.read(len(view))
        view[: len(data)] = data
        return len(data)


def _as_file(stream: Stream) -> IO[bytes]:
    return cast("IO[bytes]", _RawFile(stream))
