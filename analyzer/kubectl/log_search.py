"""Which logs a search reads, which are a node's, and what there was that could not be read."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from analyzer.kubectl.log_output import ShownLog
from analyzer.kubectl.logs import LogRequest, chosen_pods, where_logs_are
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.kinds import KINDS
from analyzer.model.log import LogFile, is_node_log
from analyzer.model.node import Node
from analyzer.model.once import once
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import counted, likewise, listing
from analyzer.store.logs import Log, every_log, logs_of
from analyzer.store.node_logs import node_logs, node_of_host


def compiled(pattern: str, ignore_case: bool) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE if ignore_case else re.NOFLAG)
    except (re.error, OverflowError, RecursionError) as error:
        raise KubesnapError(f'--grep: "{pattern}" is not a regular expression ({error})') from None


def named_node(target: str | None) -> str | None:
    word, _, name = (target or "").rpartition("/")
    return name if KINDS[Node.KIND].is_called(word) else None


def logs_of_node(snapshot: Snapshot, name: str, unit: str | None) -> list[ShownLog]:
    node = node_of_host(snapshot, name)
    own = [log for log in node_logs(snapshot) if log.is_shared or log.node == node]
    if not own:
        nodes = sorted({log.node for log in node_logs(snapshot) if log.node})
        hint = f"It has logs of {listing(nodes, 10)}" if nodes else "On the node, run: journalctl -u kubelet"
        raise NotFoundError(f"the snapshot has no log of node {name}. {hint}")
    chosen = [log for log in own if unit in (None, log.unit)]
    if not chosen:
        raise NotFoundError(
            f"node {name} has no log of {unit}: it has {listing(sorted({log.unit for log in own}), 20)}"
        )
    return [
        ShownLog(Log("", False, log.file), f"[{log.unit}] " if chosen[1:] else "", node if log.is_shared else "")
        for log in chosen
    ]


class Search:
    """Every log of the snapshot, unless the request narrows that."""

    def __init__(self, snapshot: Snapshot, request: LogRequest) -> None:
        self._snapshot = snapshot
        self._request = request
        self._node = named_node(request.target)
        is_narrowed = not self._node and (request.target is not None or not request.selector.empty)
        self._pods = set(chosen_pods(snapshot, request, lambda note: None)) if is_narrowed else None

    def logs(self) -> list[ShownLog]:
        snapshot = self._snapshot
        if self._node:
            return logs_of_node(snapshot, self._node, self._request.container)
        others = (file for label, file in snapshot.other_logs.items() if self._is_chosen(label))
        found = [*self._of_containers(), *(ShownLog(Log("", False, file), self._prefix(file)) for file in others)]
        if not found:
            has_any = snapshot.logs or snapshot.other_logs
            hint = f". {where_logs_are(snapshot, self._request.namespace)}" if has_any else ": it has no logs at all"
            raise NotFoundError("; ".join([f"the snapshot has no such log to search{hint}", *self.unread()]))
        return found

    def unread(self) -> Iterator[str]:
        labels_by_reason = defaultdict(list)
        for label, reason in self._snapshot.unread_logs.items():
            if self._is_chosen(label):
                labels_by_reason[reason.partition(":")[0]].append(label)
        for first, *others in labels_by_reason.values():
            yield f"not searched: {first}: {self._snapshot.unread_logs[first]}{likewise(len(others))}"

    def nothing_found(self, searched: int) -> NotFoundError:
        """It says how many pods may have such a line in a log that was not collected."""
        if self._node:
            return NotFoundError(f"found no such line of node {self._node}, in {counted(searched, 'log')}")
        pods = [pod for pod in self._snapshot.pods if self._has_pod(pod.namespace, pod.name)]
        lacking = sum(not logs_of(self._snapshot, pod.namespace, pod.name) for pod in pods)
        rest = f". The snapshot has no log of {lacking:,} of {counted(len(pods), 'pod')}" if lacking else ""
        return NotFoundError(f"no line matches, in {counted(searched, 'log')}{rest}")

    def _of_containers(self) -> Iterator[ShownLog]:
        request = self._request
        for namespace, pod, log in every_log(self._snapshot):
            is_wanted = request.container in (None, log.container) and (log.previous or not request.previous)
            if is_wanted and self._has_pod(namespace, pod):
                name = "/".join(filter(None, (namespace, pod, log.container)))
                yield ShownLog(log, f"[{name} previous] " if log.previous else f"[{name}] ")

    def _has_pod(self, namespace: str, name: str) -> bool:
        if self._pods is not None:
            return (namespace, name) in self._pods
        wanted = self._request.namespace
        # Rancher's files are called NAMESPACE-POD, which cannot be split without the pod.
        return wanted in (None, namespace) or (not namespace and name.startswith(f"{wanted}-"))

    def _is_chosen(self, label: str) -> bool:
        """Of a file that is no container's current or previous log, only the path tells whose it is."""
        request = self._request
        if self._node:
            return is_node_log(label) or label.endswith((".journal", f"{self._node}.zip"))
        names = set(re.split(r"[/_]|-logs-errors\.log|\.log", label))
        if request.previous or (request.container and request.container not in names):
            return False
        if self._pods is not None:
            return any(name in names and namespace in names for namespace, name in self._pods)
        return request.namespace is None or request.namespace in names

    def _prefix(self, file: LogFile) -> str:
        return f"[{file.label.removeprefix(_folder_of_all_logs(self._snapshot))}] "


@once
def _folder_of_all_logs(snapshot: Snapshot) -> str:
    labels = [*snapshot.other_logs, *(file.label for file in snapshot.logs.values())]
    return "".join(posixpath.commonprefix(labels).rpartition("/")[:2])
