"""Where collectors put containers' logs. People move logs beside a plain dump, so these hold in any layout."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import structs

from analyzer.loading.bundles import paths
from analyzer.loading.bundles.layouts import pattern
from analyzer.model.log import LogFile, LogKey, is_node_log

# Each matches the end of a path. The group `previous` marks the run before, and of several `attempt`s the last is
# the current one. `framed` marks a file with every container of its pod between START and END lines.
# `timed` marks a collector that always asks for timestamps.
_PLACES = (
    # must-gather
    r"(?P<timed>)namespaces/{ns}/pods/{pod}/{container}/*/logs/(current|(?P<previous>previous))(\.insecure)?\.log",
    # crust-gather
    r"(?P<timed>)namespaces/{ns}/v1/pod/{pod}/{container}/(current|(?P<previous>previous))\.log",
    # OpenShift Insights: its sample, and what an alert asks for
    r"config/pod/{ns}/logs/{pod}/{container}_(current|(?P<previous>previous))\.log",
    r"namespaces/{ns}/pods/{pod}/containers/{container}/logs(?P<previous>-previous)?/last-\d+-lines\.log",
    # troubleshoot.sh, and support-bundle-kit
    r"(?:pods/logs|(?P<timed>)(?<!pods/)logs)/{ns}/{pod}/{container}(\.log|(?P<previous>-previous\.log|\.log\.1))",
    # Talos
    r"{node}/kubernetes-logs/{ns}/{container}(?P<previous>-exited)?\.log",
    # Sonobuoy
    r"podlogs/{ns}/{pod}/logs/{container}\.txt",
    # The kubelet's own files and its links to them, as kind, Rancher and the EKS collector copy them
    r"{ns}_{pod}_(?P<uid>[^/_]+)/{container}/(?P<attempt>\d{1,9})\.log",
    r"{pod}_{ns}_{container}-[0-9a-f]{64}\.log",
    # sosreport names a file after its command
    r"{ns}/podlogs/{pod}/[^/]*_logs_[^/]*?(?:_-c_{container})?(?P<previous>_-p|_--previous)?",
    # Rancher: Docker's names on RKE1, and `NAMESPACE-POD` with the API at hand
    r"(?P<timed>)podlogs/k8s_{container}_{pod}_{ns}_[^/_]+_(?P<attempt>\d{1,9})",
    r"podlogs/{pod}(?P<previous>-previous)?",
    # eck-diagnostics, and the folder of cluster-info dump
    r"{ns}/pod/{pod}/(?P<previous>previous-)?(?P<framed>logs)\.txt",
    r"{ns}/{pod}/(?P<framed>logs)\.txt",
)
# A `logs` collector of troubleshoot.sh before v0.48, or `kubectl logs POD > POD.log`. Any file may look like these,
# so they count only where a pod has that name.
_GUESSES = (r"{pod}/{container}(?P<previous>-previous)?\.log", r"{pod}(?P<previous>-previous)?\.log")
_NOT_A_CONTAINERS_LOG = re.compile(r"-logs-errors\.log$|/rotated/|(?:audit|host_service)_logs/")
_ANY_LOG = re.compile(r"[./_-]logs?(?:\.txt|\.\d[^/]*)?$|[/_-](?:pod|container)?logs?/(?:.*/)?[^/.]+(?:\.txt)?$")
_UNREADABLE = {
    r"-logs-errors\.log$": "the collector failed to fetch it",
    r"\.journal~?$": "it is a binary journal, which `journalctl --file` turns into text",
    r"(?:^|/)nodes/[^/]*\.zip$": "it is an archive of one node's logs, which is read if it is given as an input",
}


class LogPath(NamedTuple):
    key: LogKey
    is_framed: bool = False
    attempt: int | None = None
    is_guess: bool = False
    has_times: bool = False


@lru_cache(maxsize=1)  # it is asked twice in a row
def log_paths(path: str) -> list[LogPath]:
    """Whose log the file may be."""
    if "log" not in path or paths.DATA_FILE.search(path):
        return []
    if paths.is_of_another_time_or_hidden(path) or _NOT_A_CONTAINERS_LOG.search(path):
        return []
    end = "/" + "/".join(path.split("/")[-8:])
    for place in _PLACES:
        if match := _at_end(place).search(end):
            return [_log_path(match, is_guess=False)]
    return [_log_path(match, is_guess=True) for guess in _GUESSES if (match := _at_end(guess).search(end))]


def is_log(path: str) -> bool:
    """Whether the file is a log of anything."""
    if log_paths(path):
        return True
    if paths.DATA_FILE.search(path) or paths.is_of_another_time_or_hidden(path) or why_unreadable(path):
        return False
    return is_node_log(path) or _ANY_LOG.search(f"/{path}") is not None


def why_unreadable(path: str) -> str | None:
    """Of a file that stands for a log, and holds no text of one."""
    if not path.endswith((".log", ".journal", "~", ".zip")):
        return None
    return next((reason for ending, reason in _UNREADABLE.items() if re.search(ending, path)), None)


def by_key(found: Iterable[tuple[LogPath, LogFile]]) -> Iterator[tuple[LogKey, LogFile]]:
    attempts = defaultdict(list)
    for path, as_read in found:
        file = structs.replace(as_read, has_times=path.has_times)
        if path.attempt is None:
            yield path.key, file
        else:
            attempts[path.key].append((path.attempt, file))
    for key, runs in attempts.items():
        runs.sort(key=lambda run: run[0], reverse=True)
        for previous, (_, file) in zip((False, True), runs, strict=False):
            yield key._replace(previous=previous), file


@cache
def _at_end(declared: str) -> re.Pattern[str]:
    return pattern(f"/{declared}$")


def _log_path(match: re.Match[str], is_guess: bool) -> LogPath:
    parts = defaultdict(str, match.groupdict(default=""))
    key = LogKey(parts["ns"], parts["pod"], parts["container"], bool(parts["previous"]), parts["node"], parts["uid"])
    attempt = int(parts["attempt"]) if parts["attempt"] else None
    return LogPath(key, bool(parts["framed"]), attempt, is_guess, has_times=match.groupdict().get("timed") is not None)
