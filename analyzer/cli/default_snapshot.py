"""The snapshot that `kubesnap use` chose, and its index."""

import hashlib
import os
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
import platformdirs

from analyzer.loading.inputs import Input
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.errors import KubesnapError
from analyzer.model.kinds import Kind
from analyzer.model.snapshot import Snapshot
from analyzer.store.atomic import replacing
from analyzer.store.blocks import Blocks
from analyzer.store.index import Index, delete_index, open_index, write_index
from analyzer.version import __version__

_PRIVATE_FOLDER = 0o700


def index_path() -> Path:
    return platformdirs.user_cache_path("kubesnap", appauthor=False) / "index"


def _choice_path() -> Path:
    """Not in the cache, which may be cleaned at any time. Each cache folder has a choice of its own."""
    name = f"default-{zlib.crc32(os.fsencode(index_path())):08x}"
    return platformdirs.user_state_path("kubesnap", appauthor=False) / name


def chosen() -> list[Input]:
    """Empty if no snapshot is in use."""
    path = _choice_path()
    try:
        stored = msgspec.msgpack.decode(path.read_bytes(), type=list[tuple[bytes, bytes]])
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, msgspec.DecodeError):
        raise KubesnapError(f"{path}: cannot read which snapshot is in use: run `kubesnap use PATH` again") from None
    return [Input(os.fsdecode(name), os.fsdecode(label)) for name, label in stored]


def choose(inputs: Sequence[Input]) -> None:
    path = _choice_path()
    try:
        _make_private_folder(path.parent)
        with replacing(path) as file:
            file.write(msgspec.msgpack.encode([[os.fsencode(part) for part in each] for each in inputs]))
    except OSError as error:
        raise KubesnapError(f"{path}: cannot be written ({error.strerror})") from None


def forget() -> None:
    try:
        _choice_path().unlink(missing_ok=True)
        delete_index(index_path())
    except OSError as error:
        raise KubesnapError(f"{error.filename}: cannot be deleted ({error.strerror})") from None


def forget_other_than(inputs: Sequence[Input]) -> None:
    """The same snapshot keeps its index, which may still be up to date."""
    try:
        is_same = chosen() == list(inputs)
    except KubesnapError:
        is_same = False
    if not is_same:
        forget()


def index_of(inputs: Sequence[Input], load: Callable[[Blocks], Snapshot]) -> Index:
    """Built with `load` unless it is up to date."""
    path, stamp = index_path(), _stamp(inputs)
    if index := open_index(path, stamp):
        return index
    try:
        _make_private_folder(path.parent)
        return write_index(path, stamp, load, _kinds_in, _answer)
    except OSError as error:
        raise KubesnapError(f"{path}: the index cannot be written ({error.strerror})") from None


def current_index() -> Index | None:
    """None unless a snapshot is in use and its index is up to date."""
    inputs = chosen()
    return open_index(index_path(), _stamp(inputs)) if inputs else None


def _answer(snapshot: Snapshot) -> object:
    from analyzer.cli.prepared_report import prepare_report

    return prepare_report(snapshot)


def _kinds_in(snapshot: Snapshot) -> list[Kind]:
    from analyzer.kubectl.api_resources import custom_kinds

    known = (*KNOWN_KINDS.values(), *custom_kinds(snapshot))
    return [kind for kind in known if snapshot.of_kind(kind)]


def _make_private_folder(folder: Path) -> None:
    folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
    folder.chmod(_PRIVATE_FOLDER)


def _stamp(inputs: Sequence[Input]) -> bytes:
    """Changes when the input or kubesnap does. A program can set a file's mtime back, but not its ctime."""
    digest = hashlib.sha256(ascii((__version__, sys.version, msgspec.__version__, inputs)).encode())
    package = str(Path(__file__).parent.parent)
    files = [path for path in _files_below(package) if path.endswith((".py", ".yaml"))]
    for each in inputs:
        if not os.path.exists(each.path):  # noqa: PTH110
            raise KubesnapError(f"{each.path}: the snapshot in use is gone: choose another with `kubesnap use PATH`")
        files += _files_below(each.path) if os.path.isdir(each.path) else [each.path]  # noqa: PTH112
    for path in files:
        try:
            status = os.stat(path)  # noqa: PTH116
        except OSError:  # a broken link
            continue
        digest.update(ascii((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.digest()


def _files_below(top: str) -> Iterator[str]:
    """Without our own, in case the cache lies inside the input."""
    ours = (str(index_path().parent), str(_choice_path().parent))
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
        if folder not in ours:
            yield from (os.path.join(folder, name) for name in sorted(names))  # noqa: PTH118


ENVIRONMENT = "KUBESNAP_SNAPSHOT"
