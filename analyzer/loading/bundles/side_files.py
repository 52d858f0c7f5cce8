"""What a bundle says about itself: when it was taken, from which Kubernetes, what failed, and which alerts fired."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import msgspec

from analyzer.loading.bundles.alerts import firing_alerts
from analyzer.loading.bundles.file_group import FileGroup
from analyzer.loading.bundles.layouts import COLLECT, pattern
from analyzer.loading.bundles.paths import kind_of_word, other_kind_of_word
from analyzer.loading.decoding.contents import ANY, Gap
from analyzer.model.alert import Alert
from analyzer.model.built_in_kinds import KINDS_BY_RESOURCE
from analyzer.model.errors import Problem, Severity
from analyzer.model.kinds import KINDS
from analyzer.model.words import in_utc

# RFC 3339, Go's default ("... +0100 CET m=+0.05") and Rust's ("... UTC").
_TIME = r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)"
_VERSION = re.compile(
    r"""(?:Server Version: (?:.*GitVersion:")?|(?:gitversion|kubernetesversion)["']?: *["']?)(v\d[\w.+-]*)""",
    re.IGNORECASE,
)
_SERVER = re.compile(r"Server ?Version", re.IGNORECASE)
_NAMESPACE = re.compile(r'namespaces?[ /]"?([a-z0-9-]+)')
_REQUESTS = (
    re.compile(r"/(?:api|apis/(?P<group>[\w.-]+))/v\d\w*/(?:namespaces/[\w-]+/)?(?P<resource>[a-z]+)"),
    re.compile(r'resource \\?"(?P<resource>[a-z]+)\\?" in API group \\?"(?P<group>[\w.-]*)'),
    re.compile(r"\b(?P<resource>nodes|pods)\.(?P<group>[a-z0-9.-]+\.io)\b"),
)
_FAILED_LIST = re.compile(r"^failed objects/(?:([^/ ]+)/)?([^/ ]+)\.(?:json|yaml) (.*)", re.MULTILINE)
_MISSING_LOG = re.compile(r"^(?:failed|skipped) (logs/\S+) (.*)", re.MULTILINE)
_FAILED = "the collector failed to list them"


def capture_time(group: FileGroup) -> tuple[datetime, str] | None:
    """The end of the collection, and the file that tells it."""
    if group.layout is None:
        return None
    key = f"""{group.layout.time_key}["']?: *["']?""" if group.layout.time_key else ""
    times = []
    for path, _, text in _files(group, group.layout.time_file):
        for day, clock, zone in re.findall(key + _TIME, text):
            try:
                times.append((in_utc(datetime.fromisoformat(f"{day}T{clock}{zone.replace('UTC', 'Z')}")), path))
            except ValueError:
                continue
    return max(times, default=None)


def server_version(group: FileGroup) -> str | None:
    for _, _, text in _files(group, group.layout.version_file if group.layout else ""):
        server = _SERVER.search(text)
        if match := _VERSION.search(text, server.start() if server else 0):
            return match[1]
    return None


def failures(group: FileGroup) -> Iterator[tuple[Gap, Problem]]:
    """What the collector's error files say of the kinds that are read."""
    for label, kind, namespace, message in _failed_lists(group) if group.layout is COLLECT else _errors(group):
        where = f" in {namespace}" if namespace else ""
        told = f"the collector could not list {kind} objects{where}: {message[:300]}"
        yield Gap(kind, namespace, _FAILED), Problem(severity=Severity.WARNING, file=label, message=told)


def alerts(group: FileGroup, problems: list[Problem]) -> Iterator[Alert]:
    for _, label, text in _files(group, group.layout.alert_files if group.layout else ""):
        try:
            yield from firing_alerts(text) if text.strip() else ()
        except (msgspec.DecodeError, RecursionError) as error:
            problems.append(
                Problem(severity=Severity.WARNING, file=label, message=f"the alerts cannot be read: {error}")
            )


def missing_logs(group: FileGroup) -> Iterator[tuple[str, str]]:
    """The logs that our own collector did not get, each with the reason."""
    for _, _, text in _files(group, COLLECT.error_files if group.layout is COLLECT else ""):
        for path, reason in _MISSING_LOG.findall(text):
            yield f"{group.label}/{path}", f"it was not collected: {reason[:300]}"


class _Failure(NamedTuple):
    label: str
    kind: str
    namespace: str
    message: str


def _failed_lists(group: FileGroup) -> Iterator[_Failure]:
    for _, label, text in _files(group, COLLECT.error_files):
        for namespace, resource, message in _FAILED_LIST.findall(text):
            known = KINDS_BY_RESOURCE.get(resource)
            yield _Failure(label, known.kind if known else resource, namespace, message)


def _errors(group: FileGroup) -> Iterator[_Failure]:
    for path, label, text in _files(group, group.layout.error_files if group.layout else ""):
        word = re.sub(r".*/|-(errors|info)\.json$", "", path)
        named = kind_of_word(word) or other_kind_of_word(word)
        entries = _json_errors(text) if path.endswith(".json") else _logged_errors(text)
        for namespace, message in entries:
            if kind := named or (None if path.endswith(".json") else _kind_in(message)):
                yield _Failure(label, kind, namespace, message)


def _kind_in(message: str) -> str | None:
    """The metrics API and Longhorn have `nodes` too, so the API group counts where the message gives one."""
    for request in _REQUESTS:
        if match := request.search(message):
            kind, group = kind_of_word(match["resource"]), match["group"] or ""
            if group == "metrics.k8s.io" and kind in ("Node", "Pod"):
                return f"{kind}Metrics"
            return kind if kind and group in (KINDS[kind].group, "events.k8s.io", "extensions") else None
    words = re.findall(r"[a-z]+s\b", _NAMESPACE.sub("", message))
    return next(filter(None, map(kind_of_word, words)), None)


def _files(group: FileGroup, declared: str) -> Iterator[tuple[str, str, str]]:
    for path, (label, data) in sorted(group.side_files.items()):
        if declared and pattern(declared).fullmatch(path):
            yield path, label, data.decode(errors="replace")


def _json_errors(text: str) -> list[tuple[str, str]]:
    try:
        errors = msgspec.json.decode(text, type=dict[str, str] | list[str] | None)
    except (msgspec.DecodeError, RecursionError):
        return [(ANY, "its error file cannot be read")]
    return list(errors.items()) if isinstance(errors, dict) else [(ANY, message) for message in errors or ()]


def _logged_errors(text: str) -> list[tuple[str, str]]:
    lines = (line for line in text.splitlines() if re.search("(?i)fail|forbidden|error", line))
    return [(match[1] if (match := _NAMESPACE.search(line)) else ANY, line) for line in lines]
