"""The benchmark's inputs, made once and kept."""

import gzip
import io
import random
import re
import shutil
import subprocess
import sys
import tarfile
from collections import defaultdict
from pathlib import Path


class Inputs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def dump(self, pods: int, *flags: str, seed: int = 1) -> Path:
        path = self.folder / f"{pods}{''.join(flags)}-{seed}.{'json' if '--json' in flags else 'yaml'}"
        if not Path(f"{path}.totals.json").exists():
            sizes = ["--nodes", str(pods // 30), "--pods", str(pods), "--seed", str(seed)]
            subprocess.run(
                [sys.executable, Path(__file__).with_name("make_cluster.py"), path, *sizes, *flags], check=True
            )
        return path

    def saved(self, plain: Path, form: str) -> Path:
        path = self.folder / f"{plain.stem}.{form}"
        if not path.exists():
            draft = path.with_name(f"draft-{path.name}")
            FORMS[form](plain, draft)
            draft.rename(path)
        return path


def _crlf(plain: Path, path: Path) -> None:
    with plain.open("rb") as source, path.open("wb") as target:
        target.writelines(line[:-1] + b"\r\n" for line in source)


def _indented(plain: Path, path: Path) -> None:
    """Every list is indented under its key, as yq writes it."""
    with plain.open("rb") as source, path.open("wb") as target:
        lists: list[int] = []
        for line in source:
            depth = len(line) - len(line.lstrip(b" "))
            is_item = line[depth : depth + 2] == b"- "
            while lists and (depth < lists[-1] or (depth == lists[-1] and not is_item)):
                lists.pop()
            if is_item and lists[-1:] != [depth]:
                lists.append(depth)
            target.write(b"  " * len(lists) + line)


def _gzip(plain: Path, path: Path) -> None:
    with plain.open("rb") as source, gzip.open(path, "wb", compresslevel=6) as target:
        shutil.copyfileobj(source, target)


def _must_gather_files(plain: Path):
    """Each pod twice, as must-gather has it: in its namespace's list, and in a file of its own."""
    lists = defaultdict(list)
    for item in re.split(rb"(?m)^(?=- )", plain.read_bytes().partition(b"items:\n")[2].rpartition(b"kind: List")[0])[
        1:
    ]:
        kind, name = (re.search(pattern, item)[1].decode() for pattern in (rb"\n  kind: (\w+)", rb"\n    name: (\S+)"))
        single = b"---\n" + item[2:].replace(b"\n  ", b"\n")
        if kind == "Node":
            yield f"cluster-scoped-resources/core/nodes/{name}.yaml", single
            continue
        folder = "namespaces/" + re.search(rb"\n    namespace: (\S+)", item)[1].decode()
        lists[
            f"{folder}/core/pods.yaml" if kind == "Pod" else f"{folder}/autoscaling/horizontalpodautoscalers.yaml"
        ].append(item)
        if kind == "Pod":
            yield f"{folder}/pods/{name}/{name}.yaml", single
    for name, items in lists.items():
        yield name, b"---\napiVersion: v1\nitems:\n" + b"".join(items) + b"kind: List\n"


def _must_gather(plain: Path, path: Path) -> None:
    for name, data in _must_gather_files(plain):
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)


def _bundle(plain: Path, path: Path, logs: int = 0) -> None:
    rng = random.Random(1)
    lines = [f'{{"ts":{rng.random()},"level":"info","path":"/api/{rng.getrandbits(40):x}"}}\n' for _ in range(15_000)]
    log = "".join(lines).encode()
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(plain, "bundle/dump.yaml")
        for number in range(logs * plain.stat().st_size // len(log)):
            member = tarfile.TarInfo(f"bundle/logs/pod-{number}/app.log")
            member.size = len(log)
            archive.addfile(member, io.BytesIO(log))


FORMS = {
    "crlf": _crlf,
    "indented": _indented,
    "gz": _gzip,
    "must-gather": _must_gather,
    "tgz": _bundle,
    "logs.tgz": lambda plain, path: _bundle(plain, path, logs=10),
}
