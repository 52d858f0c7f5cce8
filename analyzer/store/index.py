"""A snapshot in one file, ready to use: the store's blocks, the pickled objects, a table of contents and a checksum.

It is a private cache, and no format to exchange. Pickle keeps what replicas share, and so keeps it small.
"""

import gc
import io
import os
import pickle
import struct
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields, replace
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from analyzer.model.base import Namespace, Object
from analyzer.model.event import Event
from analyzer.model.kinds import Kind
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.store import Store
from analyzer.store.atomic import DRAFT_SUFFIX, replacing
from analyzer.store.blocks import Blocks, compress

_FOOTER = struct.Struct(">Q32s")
"""The address of the table of contents, and the stamp. The checksum follows."""
_CHECKSUM_BYTES = 4
_SHARDS = 512
_LARGE_FIELDS = ("objects", "records", "logs", "other_logs", "unread_logs")
_PODS_IN_BATCH = 5000
_ABANDONED_AFTER_SECONDS = 3600


class _Contents(NamedTuple):
    small_fields: dict[str, Any]
    large_fields: int
    pod_batches: list[int]
    shards: dict[int, int]
    object_count: int
    log_count: int
    names: dict[Kind, int]
    """For shell completion: where the names of each kind are."""
    namespaces: list[str]
    answer: int
    """Where the answer is that was worked out ahead."""


class Index:
    def __init__(self, blocks: Blocks, contents_address: int) -> None:
        self.blocks = blocks
        self._contents: _Contents = self._load(contents_address)
        self.object_count, self.log_count = self._contents.object_count, self._contents.log_count
        self.kinds, self.namespaces = list(self._contents.names), self._contents.namespaces

    def names(self, word: str) -> list[tuple[str, str]]:
        """The namespace and name of each object of the kind that goes by this word."""
        address = next((address for kind, address in self._contents.names.items() if kind.is_called(word)), None)
        return [] if address is None else list(self._load(address))

    def answer(self) -> Any:
        return self._load(self._contents.answer)

    def snapshot(self, store: Store) -> Snapshot:
        large = self._load(self._contents.large_fields)
        for pod in chain.from_iterable(map(self._load, self._contents.pod_batches)):
            large["objects"][Pod.KIND][pod.path] = pod
        return Snapshot(store=store, **self._contents.small_fields, **large)

    def excerpt(self, store: Store, names: Collection[str]) -> Snapshot:
        """At least the objects of these names, the pods on nodes of these names, and the events about either."""
        tables: dict[str, dict[Any, dict[str, Object]]] = {"objects": defaultdict(dict), "records": defaultdict(dict)}
        for shard in {_shard_of(name) for name in names} & self._contents.shards.keys():
            for table, kind, obj in self._load(self._contents.shards[shard]):
                tables[table][kind][obj.path] = obj
        in_order: dict[str, Any] = {
            table: {kind: dict(sorted(index.items())) for kind, index in kinds.items()}
            for table, kinds in tables.items()
        }
        return Snapshot(store=store, **self._contents.small_fields, **in_order)

    def _load(self, address: int) -> Any:
        return pickle.loads(self.blocks.read(address))


def open_index(path: Path, stamp: bytes) -> Index | None:
    """None if it is missing, damaged, out of date, or if another user could have written it."""
    try:
        file = path.open("rb")
    except OSError:
        return None
    size = file.seek(0, io.SEEK_END) - _CHECKSUM_BYTES
    if size >= _FOOTER.size and _is_private(os.fstat(file.fileno())):
        file.seek(size - _FOOTER.size)
        address, its_stamp = _FOOTER.unpack(file.read(_FOOTER.size))
        if its_stamp == stamp and file.read() == _checksum(file, size):
            return Index(Blocks(file), address)
    file.close()
    return None


def write_index(
    path: Path,
    stamp: bytes,
    load: Callable[[Blocks], Snapshot],
    kinds_in: Callable[[Snapshot], list[Kind]],
    answer: Callable[[Snapshot], object],
) -> Index:
    """`load` fills the blocks. Until the file is whole it has another name, so two commands may do this at once."""
    _delete_drafts(path, _ABANDONED_AFTER_SECONDS)
    with replacing(path) as file:
        blocks = Blocks(file)
        snapshot = load(blocks)
        answered = answer(replace(snapshot))
        gc.collect()  # what the answer derived from its copy of the snapshot has cycles
        address = _write_objects(snapshot, kinds_in(snapshot), answered, blocks)
        file.write(_FOOTER.pack(address, stamp))
        file.write(_checksum(file, file.tell()))
        # Once it has its name, another command may replace it. But Windows renames no open file.
        finished = None if os.name == "nt" else Path(file.name).open("rb")  # noqa: SIM115
    return Index(Blocks(finished or path.open("rb")), address)


def delete_index(path: Path) -> None:
    path.unlink(missing_ok=True)
    _delete_drafts(path, 0)


def _delete_drafts(path: Path, idle_seconds: int) -> None:
    """A command that was killed leaves its draft behind."""
    for draft in path.parent.glob(f"*{path.name}*{DRAFT_SUFFIX}"):
        try:
            if time.time() - draft.stat().st_mtime >= idle_seconds:
                draft.unlink()
        except FileNotFoundError:
            continue


def _write_objects(snapshot: Snapshot, kinds: list[Kind], answer: object, blocks: Blocks) -> int:
    def add(value: object) -> int:
        return blocks.add(compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL)))

    shards = defaultdict(list)
    for table in ("objects", "records"):
        for kind, index in getattr(snapshot, table).items():
            for obj in index.values():
                for shard in {_shard_of(name) for name in _names_that_need(obj)}:
                    shards[shard].append((table, kind, obj))
    log_count = len(snapshot.logs) + len(snapshot.other_logs)
    values = {each.name: getattr(snapshot, each.name) for each in fields(snapshot) if each.init}
    del values["store"]
    large = {name: values.pop(name) for name in _LARGE_FIELDS}
    large["objects"] = {kind: {} if kind == Pod.KIND else index for kind, index in snapshot.objects.items()}
    # One pickle of all pods would double the memory. Replicas are neighbours, so those in a batch still share.
    pods = snapshot.pods
    batches = [add(pods[start : start + _PODS_IN_BATCH]) for start in range(0, len(pods), _PODS_IN_BATCH)]
    addresses = {shard: add(objects) for shard, objects in shards.items()}
    count = sum(map(len, (*snapshot.objects.values(), *snapshot.records.values())))
    names = {kind: add([(obj.namespace, obj.name) for obj in snapshot.of_kind(kind).values()]) for kind in kinds}
    namespaces = {obj.namespace for kind in kinds for obj in snapshot.of_kind(kind).values()} - {""}
    namespaces.update(snapshot.index(Namespace))
    places = add(large), batches, addresses
    return add(_Contents(values, *places, count, log_count, names, sorted(namespaces), add(answer)))


def _names_that_need(obj: Object) -> Iterator[str]:
    yield obj.name
    if isinstance(obj, Pod) and obj.node_name:
        yield obj.node_name
    elif isinstance(obj, Event):
        yield obj.subject.name


def _shard_of(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace")) % _SHARDS


def _checksum(file: IO[bytes], size: int) -> bytes:
    file.seek(0)
    checksum = 0
    while size and (data := file.read(min(size, 2**20))):
        checksum = zlib.crc32(data, checksum)
        size -= len(data)
    return checksum.to_bytes(_CHECKSUM_BYTES)


def _is_private(status: os.stat_result) -> bool:
    """Unpickling runs code. On Windows the folder's access list protects the file."""
    return os.name == "nt" or (status.st_uid == os.geteuid() and not status.st_mode & 0o077)
