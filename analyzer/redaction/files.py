"""Write a copy and its mapping, each whole or not at all."""

import gzip
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec

from analyzer.model.errors import KubesnapError
from analyzer.store.atomic import replacing

_TARS = (".tar", ".tar.gz", ".tgz")
_NOT_WRITTEN = (".xz", ".txz", ".bz2", ".tbz2", ".zst", ".7z", ".rar")
_MEMBER = "redacted.json"


class _MappingFile(msgspec.Struct, forbid_unknown_fields=True):
    originals: dict[str, str]
    """By pseudonym."""


def check_name(path: Path) -> None:
    if path.suffix.lower() in _NOT_WRITTEN:
        raise KubesnapError(f"{path}: this format is not written: use .yaml, .json, .json.gz, .tar.gz or .zip")


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only the user can read, and that gets its name once it is whole."""
    target = path.resolve()
    if path.exists() and not target.is_file():
        raise KubesnapError(f"{path}: cannot be written: it is not a regular file")
    try:
        with replacing(target) as file:
            yield file
    except OSError as error:
        raise KubesnapError(f"{path}: cannot be written ({error.strerror})") from None


def is_yaml(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith((".yaml", ".yml"))


def write_copy(file: IO[bytes], name: str, items: Iterable[str]) -> None:
    """In the format that the name implies, which must be that of the items."""
    name = name.lower()
    pieces = _yaml_list(items) if is_yaml(name) else _json_list(items)
    if name.endswith(_TARS):
        _write_tar(file, pieces, is_compressed=name.endswith("gz"))
    elif name.endswith(".zip"):
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(_MEMBER, "w", force_zip64=True) as member,
        ):
            member.writelines(pieces)
    elif name.endswith(".gz"):
        with gzip.GzipFile("", "wb", 6, file) as compressed:
            compressed.writelines(pieces)
    else:
        file.writelines(pieces)


def _json_list(items: Iterable[str]) -> Iterator[bytes]:
    """An object a line, for grep."""
    separator = b'{"apiVersion": "v1", "kind": "List", "items": [\n'
    for item in items:
        yield separator + item.encode(errors="replace")
        separator = b",\n"
    yield b"\n]}\n"


def _yaml_list(items: Iterable[str]) -> Iterator[bytes]:
    yield b"apiVersion: v1\nitems:\n"
    for item in items:
        yield item.encode(errors="replace")
    yield b"kind: List\n"


def _write_tar(file: IO[bytes], pieces: Iterable[bytes], is_compressed: bool) -> None:
    """A member's size comes before its bytes."""
    with tempfile.TemporaryFile() as spool, tarfile.open(fileobj=file, mode="w|gz" if is_compressed else "w|") as tar:
        spool.writelines(pieces)
        member = tarfile.TarInfo(_MEMBER)
        member.size = spool.tell()
        spool.seek(0)
        tar.addfile(member, spool)


def read_mapping(path: Path) -> dict[str, str]:
    """Empty if there is none yet."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=_MappingFile).originals if path.is_file() else {}
    except OSError as error:
        raise KubesnapError(f"{path}: cannot be read ({error.strerror})") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise KubesnapError(f"{path}: exists, and is not a mapping that redact wrote: {error}") from None


def write_mapping(path: Path, originals: Mapping[str, str]) -> None:
    with private_file(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(_MappingFile(dict(originals)))) + b"\n")
