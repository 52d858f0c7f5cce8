"""The lines of nodes' own logs that tell of a fault or a restart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain

from analyzer.masking.text import quoted
from analyzer.model.base import Value
from analyzer.model.errors import KubesnapError
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot
from analyzer.store.log_times import host_of, message_of, time_of
from analyzer.store.node_logs import NodeLog, node_logs, node_of_host

OOM_KILL, BOOTED = "KernelOOMKill", "Booted"
# In lower case, and no patterns: a journal can be gigabytes long, and a plain search is many times faster.
_PHRASES = {
    OOM_KILL: ("out of memory: kill",),
    BOOTED: ("linux version ",),
    "KernelHang": ("blocked for more than", "soft lockup", "rcu_sched detected stalls"),
    "KernelCrash": ("kernel panic", "kernel bug at", "bug: unable to handle", "[hardware error]"),
    "DiskError": ("i/o error, dev", "remounting filesystem read-only", "ext4-fs error", "shutting down filesystem"),
    "DiskFull": ("no space left on device",),
    "ConntrackFull": ("table full, dropping packet",),
    "LinkDown": ("nic link is down",),
    "TooManyOpenFiles": ("too many open files",),
    "RuntimeUnhealthy": ("pleg is not healthy", "container runtime is down"),
    "NetworkNotReady": ("container runtime network not ready",),
    "Evicting": ("eviction manager: attempting to reclaim", "eviction manager: must evict"),
    "HeartbeatFailed": ("failed to update lease", "failed to ensure lease exists", "error updating node status"),
    "CertificateExpired": ("certificate has expired", "client certificate is expired", "client certificate in /"),
    "KubeletFailed": ("failed to run kubelet", "kubelet.service: main process exited", "failed to load kubelet config"),
    "KubeletStopped": ("stopped kubernetes kubelet", "stopped kubelet"),
}
_MOST_OF_A_PHRASE_IN_A_CHUNK = 200
_LONGEST_LINE = 2**16
_KLOG_HEADER = re.compile(r"[IWEF]\d{4} [\d:.]+ +\d+ \S+\] |\[[\w :.]+\] ")


class LoggedFault(Value, frozen=True):
    node: str
    unit: str
    reason: str
    text: str
    time: datetime | None


@once
def logged_faults(snapshot: Snapshot) -> Mapping[str, Sequence[LoggedFault]]:
    """By node. A journal may repeat the kubelet's log, so each line comes once."""
    found: dict[object, LoggedFault] = {}
    for log in node_logs(snapshot):
        for reason, line in _telling_lines(snapshot, log) if log.node or log.is_shared else ():
            node = node_of_host(snapshot, host_of(line) or "") if log.is_shared else log.node
            message = message_of(line).decode(errors="replace")
            header = _KLOG_HEADER.match(message)
            text, time = quoted(message[header.end() :] if header else message), time_of(line, snapshot.now)
            if node:
                key = node, text, time and time.replace(microsecond=0)
                found[key] = LoggedFault(node, "kernel" if b" kernel: " in line else log.unit, reason, text, time)
    by_node = defaultdict(list)
    for fault in found.values():
        by_node[fault.node].append(fault)
    return dict(by_node)


def _telling_lines(snapshot: Snapshot, log: NodeLog) -> Iterator[tuple[str, bytes]]:
    held = b""
    try:
        for chunk in chain(snapshot.store.log(log.file), [b"\n"]):
            lines, newline, held = (held[-_LONGEST_LINE:] + chunk).rpartition(b"\n")
            yield from _lines_with_a_phrase(lines + newline)
    except KubesnapError:  # `logs node/NAME` says why
        return


def _lines_with_a_phrase(text: bytes) -> Iterator[tuple[str, bytes]]:
    lower, found = text.lower(), dict[int, tuple[str, bytes]]()
    for reason, phrases in _PHRASES.items():
        for phrase in map(str.encode, phrases):
            end = 0
            for _ in range(_MOST_OF_A_PHRASE_IN_A_CHUNK):
                at = lower.find(phrase, end)
                if at < 0:
                    break
                start, end = lower.rfind(b"\n", 0, at) + 1, lower.find(b"\n", at)
                found.setdefault(start, (reason, text[start:end]))
    return (found[start] for start in sorted(found))
