"""Which logs are a node's own: those of its kubelet, runtime and kernel, and its journal."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from analyzer.model.base import Value
from analyzer.model.errors import KubesnapError
from analyzer.model.log import LogFile, is_node_log
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot
from analyzer.store.log_times import host_of

_UNITS = re.compile(r"kubelet|containerd|crio|docker|dmesg|kern|journal")
_LINES_THAT_TELL_THE_HOST = 2000


class NodeLog(Value, frozen=True):
    file: LogFile
    unit: str
    """Such as kubelet, crio or kernel."""
    node: str | None
    """None if the input does not tell, or if each line names its own."""
    is_shared: bool
    """A must-gather has one file for all nodes of a role."""


@once
def node_logs(snapshot: Snapshot) -> Sequence[NodeLog]:
    """A log is of the node that its lines name, else its path, else the logs beside it."""
    files = [file for label, file in snapshot.other_logs.items() if is_node_log(label)]
    shared = {file for file in files if "/host_service_logs/" in file.label}
    nodes = {file: _node_of_file(snapshot, file) for file in files if file not in shared}
    nodes_below: dict[str, set[str]] = defaultdict(set)
    for file, node in nodes.items():
        for folder in _folders(file.label):
            nodes_below[folder].update([node] if node else [])
    found = []
    for file in files:
        beside = next(filter(None, map(nodes_below.get, _folders(file.label))), set[str]())
        node = nodes.get(file) or (min(beside) if len(beside) == 1 and file not in shared else None)
        found.append(NodeLog(file, _unit(file.label), node, file in shared))
    return found


def node_of_host(snapshot: Snapshot, host: str) -> str:
    """A host that is no node of the snapshot keeps its name."""
    return _nodes_by_host(snapshot).get(host, host)


@once
def _nodes_by_host(snapshot: Snapshot) -> Mapping[str, str]:
    found: dict[str, str] = {}
    for node in snapshot.nodes:
        addresses = (each.address for each in node.addresses)
        names = (node.labels.get("kubernetes.io/hostname", node.name), *addresses, node.name)
        short = (name.partition(".")[0] for name in names if not name[:1].isdigit())
        found |= dict.fromkeys(map(str.lower, (*short, *names)), node.name)
    return found | {node.name: node.name for node in snapshot.nodes}


def _node_of_file(snapshot: Snapshot, file: LogFile) -> str | None:
    try:
        lines = b"".join(islice(snapshot.store.log(file), 2)).split(b"\n", _LINES_THAT_TELL_THE_HOST)
    except KubesnapError:
        lines = []
    hosts = [host for host in dict.fromkeys(map(host_of, lines)) if host and not host.startswith("localhost")]
    known = _nodes_by_host(snapshot)
    names = (*hosts, *_names_in(file.label))
    return next((known[name] for name in names if name in known), hosts[0] if hosts else None)


def _names_in(label: str) -> list[str]:
    """Each run of words in each part of a path: the innermost part first, and there the longest run."""
    names = []
    for part in reversed(label.lower().split("/")):
        words = list(re.finditer(r"[a-z0-9]+", part))[:30]
        runs = (part[first.start() : last.end()] for at, first in enumerate(words) for last in words[at:])
        names += sorted(runs, key=len, reverse=True)
    return names


def _folders(label: str) -> list[str]:
    """The nearest three. Further up may be the files of other nodes."""
    return [label.rsplit("/", levels)[0] for levels in (1, 2, 3) if label.count("/") >= levels]


def _unit(label: str) -> str:
    name = label.rpartition("/")[2]
    if units := _UNITS.findall(name):
        return {"dmesg": "kernel", "kern": "kernel"}.get(units[-1], units[-1])
    return name.partition(".")[0].removesuffix("_service")
