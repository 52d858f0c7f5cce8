"""Where a snapshot holds settings, any of which may be a secret."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from analyzer.masking.known import PASSWORD
from analyzer.masking.settings import arguments
from analyzer.masking.shapes import credential_spans
from analyzer.model.base import Object
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.snapshot import Snapshot


class Setting(NamedTuple):
    name: str
    value: str
    is_given_to_program: bool = False
    """It is an env value or an argument, which a program is likely to print."""


COMMAND_LINES = ("command", "args")
_PROGRAM = re.compile(r"[a-z_./-]+\d?")
HOLD_SETTINGS = frozenset(
    {"annotations", "data", "binaryData", "stringData", "options", "parameters", "volumeAttributes", "mountOptions"}
)
_WITHOUT_SETTINGS = frozenset({"status", "managedFields", "labels", "ownerReferences", "resources"})
_KINDS_WITHOUT_SETTINGS = frozenset(
    {"Event", "Lease", "NodeMetrics", "PodMetrics", "Secret", "CustomResourceDefinition", "APIRequestCount"}
)


def holders(snapshot: Snapshot, named: Container[str]) -> list[Object]:
    """The objects to read, in the store's order. One pod stands for its replicas, except for those that are `named`."""
    replicas = {
        (pod.namespace, pod.owner, pod.labels.get("controller-revision-hash")): pod
        for pod in snapshot.pods
        if pod.owner and not pod.is_static
    }
    found: list[Object] = [pod for pod in snapshot.pods if not pod.owner or pod.is_static or pod.name in named]
    found += replicas.values()
    for kind, index in snapshot.objects.items():
        if kind != "Pod" and kind not in _KINDS_WITHOUT_SETTINGS:
            found += index.values()
    for group_kind, records in snapshot.records.items():
        if group_kind.kind not in _KINDS_WITHOUT_SETTINGS:
            found += records.values()
    return sorted(found, key=lambda obj: obj.location)


def settings_in(obj: dict[str, Any], kind: str) -> Iterator[Setting]:
    """Env values, arguments, annotations and configuration. Any field of a custom kind's spec may be a setting."""
    if kind == "ConfigMap":  # any may be a container's env
        yield from (Setting(key, value, True) for key, value in Fields(obj)["data"].mapping.items())
    waiting = [(key, value, key == "spec" and kind not in KNOWN_KINDS) for key, value in obj.items()]
    while waiting:
        key, value, is_setting = waiting.pop()
        is_setting = is_setting or key in HOLD_SETTINGS
        if isinstance(value, dict):
            if "name" in value and "value" in value:  # an env variable or a header
                yield Setting(str(value["name"]), str(Fields(value["value"])), True)
            elif key not in _WITHOUT_SETTINGS:
                waiting += [(name, child, is_setting) for name, child in value.items()]
        elif isinstance(value, list) and key in COMMAND_LINES:
            words = Fields(value).strings
            for each in arguments(words):
                is_word_of_a_script = not each.name and each.value not in words
                is_program = key == "command" and each.value == words[0] and _PROGRAM.fullmatch(each.value)
                if not (each.is_harmless or is_program):
                    yield Setting(each.name, each.value, not is_word_of_a_script)
            yield from _credentials_in(" ".join(words))
        elif isinstance(value, list):
            waiting += [(key, item, is_setting) for item in value]
        elif is_setting:
            yield Setting(key, str(Fields(value)))
        elif key in ("image", "path", "url") and isinstance(value, str) and ("@" in value or "?" in value):
            yield from _credentials_in(value)
            yield from (Setting(*pair) for pair in parse_qsl(value.partition("?")[2]))


def _credentials_in(text: str) -> Iterator[Setting]:
    return (Setting(PASSWORD, text[start:end]) for start, end in credential_spans(text))
