"""Logs: whose each is, and where its bytes are."""

import re
from typing import NamedTuple

from analyzer.model.base import Value

_OF_A_NODE = re.compile(
    r"(?:^|/)(?:(?:host_service_logs/[^/]+|journald|service-logs|config/node/logs)/[^/]+"
    r"|(?:dmesg|journal|kern\.log|syslog)(?:ctl)?(?:[._-][^/]*)?|(?:log|logs|var_log|systemlogs)/messages(?:[.-]\d[^/]*)?"
    r"|(?:[^/]*[._-])?(?:kubelet|dmesg|containerd|crio|dockerd?|k3s|rke2)(?:\.log[^/]*|[_-]log\.txt)"
    r"|[^/]+_logs_kubelet|kubelet\.txt)(?:\.gz)?$"
)


def is_node_log(path: str) -> bool:
    """Whether collectors give such a name to a node's journal, or to the log of its kernel, kubelet or runtime."""
    return _OF_A_NODE.search(path) is not None and not path.endswith((".json", ".yaml", ".yml", ".journal", ".conf"))


class LogKey(NamedTuple):
    """A part that the collector did not record is empty."""

    namespace: str
    pod: str
    container: str
    previous: bool = False
    node: str = ""
    uid: str = ""
    """A node keeps the logs of earlier pods of the same name."""


class DiskFile(NamedTuple):
    """A file that can be opened again at no cost."""

    path: str
    zip_member: str = ""


class LogFile(Value, frozen=True, kw_only=True):
    label: str
    """As messages name it."""
    on_disk: DiskFile | None = None
    blocks: tuple[int, ...] = ()
    """Where the store keeps a log that is not on disk."""
    is_tail: bool = False
    """The blocks hold only its end."""
    is_framed: bool = False
    """It holds every container of its pod, each between a START and an END line."""
    has_times: bool = False
    """Its collector always has the kubelet put the time before each line."""
    damage: str = ""
