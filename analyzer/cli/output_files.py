"""Write a result to a file, and never over something that the command reads."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from analyzer.cli import console
from analyzer.cli.snapshot_options import DEFAULT_CONFIG_FILE
from analyzer.loading.inputs import STDIN, Input
from analyzer.model.errors import KubesnapError

_DESCRIPTOR = re.compile(r"/(?:dev|proc/[^/]+)/fd/\d+")
_STDERR = ("/dev/stderr", "/dev/fd/2", "/proc/self/fd/2")
_OWN_REPORT = re.compile(rb'\{\s*"(?:schema_version|\$schema)"|<!doctype html|<\?xml', re.IGNORECASE)


def check_writable(written: str, inputs: Sequence[Input], settings: Sequence[str]) -> None:
    path = Path(os.path.realpath(written))
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises for some names)
        raise KubesnapError(f"{written}: cannot be written: it is a folder, or its folder does not exist")
    if any(_would_change(path, each.path) for each in inputs):
        raise KubesnapError(f"{written}: is an input, and input is never changed")
    if any(_is_same_file(path, each) for each in (*settings, DEFAULT_CONFIG_FILE)):
        raise KubesnapError(f"{written}: holds settings that kubesnap reads, and input is never changed")


def write_file(written: str, text: str) -> None:
    data, path = text.encode(errors="replace"), Path(os.path.realpath(written))
    try:
        if written in _STDERR:
            console.write_to_stderr(text)
        elif _is_open_as(written, sys.stdout):
            console.write([text])
        elif _DESCRIPTOR.fullmatch(written) or (Path(written).exists() and not path.is_file()):
            with Path(written).open("ab") as file:  # a device or a pipe cannot be replaced
                file.write(data)
        else:
            _replace(path, data)
            console.say("", f"Wrote {written}")
    except OSError as error:
        raise KubesnapError(f"{written}: cannot be written ({error.strerror})") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _would_change(path: Path, given: str) -> bool:
    is_file = os.path.isfile(path)  # noqa: PTH113
    if given == STDIN:
        return is_file and _is_open_as(str(path), sys.stdin)
    top = Path(os.path.realpath(given))
    if path == top or _is_same_file(path, given):
        return True
    return is_file and path.is_relative_to(top) and _is_evidence(path, path.relative_to(top).as_posix())


def _is_evidence(file: Path, below: str) -> bool:
    """Whether a file in an input folder is part of the snapshot, and not an earlier report."""
    from analyzer.loading.bundles.log_paths import log_paths
    from analyzer.loading.bundles.paths import DATA_FILE
    from analyzer.loading.bundles.roles import is_any_side_file
    from analyzer.loading.parsing.scan import may_hold_objects

    try:
        with file.open("rb") as opened:
            head = opened.read(128 * 1024)
    except OSError:
        return True
    if not head or _OWN_REPORT.match(head):
        return False
    is_log = any(not log.is_guess for log in log_paths(below))
    return is_log or is_any_side_file(below) or DATA_FILE.search(below) is not None or may_hold_objects(head)


def _is_same_file(path: Path, other: str) -> bool:
    try:
        return path.is_file() and path.samefile(other)
    except OSError:
        return False


def _is_open_as(name: str, stream: TextIO) -> bool:
    try:
        return os.path.samestat(Path(name).stat(), os.fstat(stream.fileno()))
    except (OSError, ValueError):
        return False
