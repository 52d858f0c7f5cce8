"""The files inside an input, through folders, archives and compression. Nothing is extracted."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from analyzer.loading import limits
from analyzer.loading.archives.streams import Budget, DamagedError, Stream, chunks_of, decompressed
from analyzer.loading.inputs import STDIN
from analyzer.model.errors import KubesnapError
from analyzer.model.log import DiskFile

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")
_ZIP_IN_MEMORY = 64 * limits.MIB


class Place(NamedTuple):
    path: str
    """Within the input, with archives as folders. Empty for the input itself."""
    label: str
    """As messages name it."""

    def child(self, name: str) -> "Place":
        name = name.replace("\\", "/").removeprefix("./").lstrip("/")
        path = name.rpartition(".")[0] if name.endswith(_COMPRESSED) else name
        return Place(f"{self.path}/{path}" if self.path else path, f"{self.label}/{name}")


class Visitor(Protocol):
    def notice(self, path: str) -> None:
        """Learn that a file exists. A folder's names come before any of its files."""

    def wants(self, place: Place, on_disk: DiskFile | None) -> bool:
        """Whether to open the file now. One that is `on_disk` can be read later instead."""

    def read(self, place: Place, stream: Stream) -> None: ...

    def unreadable(self, place: Place, cause: str, member: Place | None = None) -> None:
        """`member` is the one that an archive ends in the middle of."""

    def link(self, place: Place) -> None:
        """A link that was not followed."""


class Walker:
    """Shows a visitor the files of one input."""

    def __init__(self, name: str, label: str, visitor: Visitor, budget: Budget) -> None:
        self._name = name
        self._visitor = visitor
        self._top = Place("", label)
        self._budget = budget

    def walk(self) -> None:
        if self._name == STDIN:
            self._open(self._top, Stream(chunks_of(sys.stdin.buffer.read, self._budget.read)), 0)
        elif not os.path.exists(self._name):  # noqa: PTH110 (Path.exists raises for some names)
            raise KubesnapError(f"{self._name}: no such file or folder")
        elif Path(self._name).is_dir():
            self._folder()
        else:
            self._file(self._top, self._name)

    def _folder(self) -> None:
        files = sorted(self._list(self._name, self._top))
        for place, _ in files:
            self._visitor.notice(place.path)
        for place, location in files:
            if self._visitor.wants(place, _on_disk(location)):
                self._file(place, location)

    def _list(self, top: str, top_place: Place) -> Iterator[tuple[Place, str]]:
        inside = Path(top).resolve()
        folders = [(str(inside), top_place)]
        while folders:
            folder, place = folders.pop()
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            except OSError as error:
                self._visitor.unreadable(place, f"the folder cannot be read ({error.strerror})")
                continue
            for entry in entries:
                child = place.child(os.fsencode(entry.name).decode(errors="replace"))
                if entry.is_symlink():
                    target = Path(os.path.realpath(entry))
                    if not target.is_relative_to(inside) or not os.path.exists(target):  # noqa: PTH110
                        self._visitor.link(child)
                    elif target.is_file():
                        yield child, entry.path
                elif entry.is_dir():
                    folders.append((entry.path, child))
                elif entry.is_file():
                    yield child, entry.path

    def _file(self, place: Place, location: str) -> None:
        try:
            file = open(location, "rb", buffering=0)  # noqa: PTH123, SIM115
        except OSError as error:
            self._visitor.unreadable(place, f"the file cannot be read ({error.strerror})")
            return
        with file:
            stream = Stream(chunks_of(file.read, self._budget.read))
            if _is_zip(stream) and file.seekable():
                from analyzer.loading.archives.zip import zip_members

                with open(location, "rb") as buffered:  # noqa: PTH123
                    self._archive(
                        place,
                        zip_members(buffered, self._budget, self._budget.read),
                        1,
                        zip_file=os.path.realpath(location),
                    )
            else:
                self._open(place, stream, 0)

    def _open(self, place: Place, stream: Stream, depth: int) -> None:
        for _ in range(limits.ARCHIVE_DEPTH + 1):
            inner = decompressed(stream, self._budget)
            if inner is None:
                break
            stream = inner
        if inner is not None or depth > limits.ARCHIVE_DEPTH:
            raise self._budget.refusal(f"archives nested in archives ({limits.ARCHIVE_DEPTH})")
        if _is_zip(stream):
            self._streamed_zip(place, stream, depth + 1)
        elif _is_tar(stream):
            from analyzer.loading.archives.tar import tar_members

            self._archive(place, tar_members(stream), depth + 1)
        else:
            self._visitor.read(place, stream)

    def _streamed_zip(self, place: Place, stream: Stream, depth: int) -> None:
        """A zip's index is at its end, so one that arrives as a stream is first copied, still packed."""
        from tempfile import SpooledTemporaryFile

        from analyzer.loading.archives.zip import zip_members

        with SpooledTemporaryFile(_ZIP_IN_MEMORY) as copy:
            try:
                for chunk in stream:
                    copy.write(chunk)
            except (DamagedError, OSError) as damage:
                self._visitor.unreadable(place, str(damage))
            self._archive(place, zip_members(copy, self._budget, lambda size: None), depth)

    def _archive(
        self, place: Place, members: Iterator[tuple[str, Stream | None]], depth: int, zip_file: str = ""
    ) -> None:
        child, stream = place, None
        try:
            for name, stream in members:
                self._budget.member()
                child = place.child(name)
                self._visitor.notice(child.path)
                if stream is None:
                    self._visitor.link(child)
                elif self._visitor.wants(child, _on_disk(zip_file, name) if zip_file else None):
                    self._open(child, stream, depth)
        except DamagedError as damage:
            cut_in = child if stream and stream.is_damaged and not zip_file else None
            self._visitor.unreadable(place, f"{damage}; what could be read of it is used", cut_in)


def _is_zip(stream: Stream) -> bool:
    return stream.peek(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _is_tar(stream: Stream) -> bool:
    head = stream.peek(512)
    if head[257:263] == b"ustar\0":
        return True
    if b"\0" not in head:  # as in most files, which are then spared the import and the checksum
        return False
    from analyzer.loading.archives.tar import is_tar_header

    return is_tar_header(head)


def _on_disk(path: str, zip_member: str = "") -> DiskFile | None:
    return None if (zip_member or path).endswith(_COMPRESSED) else DiskFile(path, zip_member)
