"""What a path says about a file, in any layout."""

import re

from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.kinds import KINDS
from analyzer.model.log import is_node_log

_WORDS = {
    **{word: kind.kind for kind in KINDS.values() for word in (kind.plural, kind.kind.lower(), kind.key, kind.short)},
    "replication-controllers": "ReplicationController",
    "pod-disruption-budgets": "PodDisruptionBudget",
    "storage-classes": "StorageClass",
    "pvcs": "PersistentVolumeClaim",
    "pvs": "PersistentVolume",
    "systempods": "Pod",
    "node-metrics": "NodeMetrics",
}
for _word in ("", "no", "po", "ev", "ns", "rc", "rs", "ds", "sc", "cj"):
    del _WORDS[_word]

KIND_WORD = "(?P<kind>(?i:" + "|".join(sorted(map(re.escape, _WORDS), key=len, reverse=True)) + "))"
"""A pattern for the name of a kind that is read."""

DATA_FILE = re.compile(r"\.(?:ya?ml|jsonl?|ndjson)$", re.IGNORECASE)
_STATIC_MANIFESTS = re.compile(r"(?:^|/)(?:etc/kubernetes/manifests|pod-manifests)/")
ARCHIVE = re.compile(r"\.(?:zip|tar|tgz)(?:\.|$)", re.IGNORECASE)
_OTHER_WORDS = {
    **{word: kind.kind for kind in BUILT_IN_KINDS.values() for word in (kind.plural, kind.kind.lower())},
    "crds": "CustomResourceDefinition",
    "svc": "Service",
}
_OF_ANOTHER_TIME_OR_HIDDEN = re.compile(r"/(?:insights-data/|__MACOSX/|\.[^/.]|nodes/[^/]*\.zip$)")
_NOT_OBJECTS = re.compile(
    r"(?:^|/)(?:(?:audit_|host_service_|pod|container)?logs?|image-pull-secrets)/"
    r"|(?:^|[/._-])logs?(?:\.(?:txt|\d[\w.-]*))?$|(?:^|/)kubesnap\.(?:ya?ml|json)$"
    r"|\.(?:patch|html?|png|jpe?g|svg|pdf|pem|crt|key|db|pcap)$",
    re.IGNORECASE,
)
_SECRETS = re.compile(r"(?:^|/)secrets?/|(?:^|/|_v1_)secrets?\.(?:ya?ml|json)$", re.IGNORECASE)


def is_of_another_time_or_hidden(path: str) -> bool:
    return _OF_ANOTHER_TIME_OR_HIDDEN.search(f"/{path}") is not None


def holds_no_objects(path: str) -> bool:
    """Logs, keys, pictures, hidden files, static pods' manifests, and archives from other times or about hosts."""
    if is_of_another_time_or_hidden(path) or _STATIC_MANIFESTS.search(path):
        return True
    # A namespace can be called `logs`, and so can the folder that a dump was put in.
    if is_named_as_dump(path):
        return False
    return (
        _NOT_OBJECTS.search(path) is not None
        or is_node_log(path)
        or (is_about_secrets(path) and not DATA_FILE.search(path))
    )


def is_about_secrets(path: str) -> bool:
    return _SECRETS.search(path) is not None and not is_named_as_dump(path)


def is_named_as_dump(path: str) -> bool:
    name = path.rpartition("/")[2]
    return DATA_FILE.search(name) is not None and ("dump" in name or kind_of_word(name.partition(".")[0]) is not None)


def hints_at_objects(path: str) -> bool:
    """`pods-shop.txt`, `prod/dump.yaml`, `nodes/a.json`: had it been readable, it would have added to some kind."""
    words = re.split(r"[^a-z]+", path.rpartition("/")[2].lower())
    return kind_of_path(path) is not None or any(word in ("dump", "all") or kind_of_word(word) for word in words)


def may_be_a_folder(path: str) -> bool:
    return "." not in path.rpartition("/")[2]


def kind_of_word(word: str) -> str | None:
    return _WORDS.get(word.lower())


def kind_of_path(path: str) -> str | None:
    """The kind that a file outside any layout is named after: `pods.json`, `nodes/worker-1.yaml`."""
    *folders, name = path.replace("\\", "/").split("/")
    kind = kind_of_word(name.partition(".")[0])
    if kind is None and folders:
        kind = kind_of_word(folders[-1].partition(".")[0])
        return None if kind == "Namespace" else kind
    return kind


def other_kind_of_word(word: str) -> str | None:
    """A kind that no analysis reads, however a collector spells it: `resource-quota`, `core_v1_services`."""
    return _OTHER_WORDS.get(word.lower().partition(".")[0].rpartition("_")[2].replace("-", ""))
