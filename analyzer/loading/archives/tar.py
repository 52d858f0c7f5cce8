"""Tar archives, in one pass.

`tarfile` is not used because it ends without a word at a damaged header, and loses the member after
one that crust-gather has declared a byte too long.
"""

import re
from collections.abc import Iterator

from analyzer.loading.archives.streams import DamagedError, Stream

_BLOCK = 512
_FILES, _LINKS = (b"0", b"\0", b"7"), (b"1", b"2")
_GNU_NAME, _PAX = b"L", b"x"
_LONGEST_NAME_RECORD = 2**20
_PAX_FIELD = re.compile(rb"^\d+ (path|size)=(.*)$", re.MULTILINE)


def is_tar_header(block: bytes) -> bool:
    try:
        return len(block) == _BLOCK and _number(block[148:156]) == sum(block[:148]) + 256 + sum(block[156:])
    except ValueError:
        return False


def tar_members(stream: Stream) -> Iterator[tuple[str, Stream | None]]:
    """Each file with its bytes, and each link with none. Raises at the end if a part was unreadable."""
    overrides: dict[bytes, bytes] = {}
    skipped = False
    while True:
        header = b"".join(stream.slice(_BLOCK))
        if not is_tar_header(header):
            # Archives joined by `cat` have zeros between them, and after damage a later header may be whole.
            skipped = skipped or any(header)
            if not _find_header(stream):
                break
            continue
        type_, size = header[156:157], _size(header, overrides)
        name = overrides.get(b"path") or _name(header)
        overrides = {}
        body = Stream(_body(stream, size))
        if type_ == _GNU_NAME:
            overrides = {b"path": body.peek(_LONGEST_NAME_RECORD).rstrip(b"\0")}
        elif type_ == _PAX:
            overrides = dict(_PAX_FIELD.findall(body.peek(_LONGEST_NAME_RECORD)))
        elif type_ in _FILES + _LINKS:
            yield name.decode(errors="replace"), body if type_ in _FILES else None
        body.drain()
    if skipped:
        raise DamagedError("the archive has a damaged part, which was skipped")


def _body(stream: Stream, size: int) -> Iterator[bytes]:
    if size % _BLOCK == 1:
        # crust-gather adds 1 to every size. Where the true size fills its last block, a header is next.
        yield from stream.slice(size - 1)
        if is_tar_header(stream.peek(_BLOCK)):
            return
        size = 1
    yield from stream.slice(size)
    # If the padding is cut short the member is whole all the same, and the missing header tells of the cut.
    padding = len(stream.peek(-size % _BLOCK))
    if padding:
        stream.read(padding)


def _find_header(stream: Stream) -> bool:
    """Move to the next header. Reading to the end also has a decompressor verify its checksum."""
    while window := stream.peek(128 * _BLOCK):
        magic = (match.start() - 257 for match in re.finditer(b"ustar", window))
        start = next((at for at in magic if at % _BLOCK == 0 and is_tar_header(window[at : at + _BLOCK])), None)
        if start != 0:
            stream.read(start or len(window))
        if start is not None:
            return True
    stream.drain()
    return False


def _size(header: bytes, overrides: dict[bytes, bytes]) -> int:
    try:
        return abs(int(overrides[b"size"]) if b"size" in overrides else _number(header[124:136]))
    except ValueError:
        raise DamagedError("the archive has a damaged header") from None


def _name(header: bytes) -> bytes:
    name = header[:100].partition(b"\0")[0]
    prefix = header[345:500].partition(b"\0")[0] if header[257:263] == b"ustar\0" else b""
    return prefix + b"/" + name if prefix else name


def _number(field: bytes) -> int:
    return int.from_bytes(field[1:]) if field[0] == 0x80 else int(field.partition(b"\0")[0].strip() or b"0", 8)
