"""`describe` of ConfigMaps, Secrets and service accounts."""

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, UNKNOWN, Lines
from analyzer.kubectl.describe import parts
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.snapshot import Snapshot

_NOT_KEPT = "<not kept>"
_TOKEN_TYPE = "kubernetes.io/service-account-token"


def config_map(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    yield from parts.heading(obj, fields)
    yield from _section("Data")
    for key, value in sorted(fields["data"].mapping.items()):
        yield from (f"{key}:", "----", value, "")
    yield from _section("BinaryData")
    for key, encoded in sorted(fields["binaryData"].mapping.items()):
        yield f"{key}: {len(encoded.rstrip('=')) * 3 // 4} bytes"
    yield ""


def secret(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    """Its values and annotations were dropped on reading."""
    yield from parts.identity(obj)
    yield from common.labels("Labels", obj.labels)
    yield f"Annotations:\t{_NOT_KEPT}"
    yield ""
    yield f"Type:\t{fields['type']}"
    yield from _section("Data")
    yield from (f"{key}:\t{_NOT_KEPT}" for key in sorted({*fields["data"].mapping, *fields["stringData"].mapping}))


def service_account(snapshot: Snapshot, obj: Object, fields: Fields) -> Lines:
    secrets = {each.name: each for each in snapshot.records_of("Secret").values() if each.namespace == obj.namespace}
    has_all = snapshot.has_all("Secret", obj.namespace)
    yield from parts.heading(obj, fields)
    for title, key in (("Image pull secrets", "imagePullSecrets"), ("Mountable secrets", "secrets")):
        names = [str(each["name"]) for each in fields[key].items]
        yield from common.listed(
            title, (f"{name} (not found)" if has_all and name not in secrets else name for name in names)
        )
    # Whose token a Secret is stands in its annotations, which are not kept.
    has_tokens = any(str(Fields.of(snapshot, each)["type"]) == _TOKEN_TYPE for each in secrets.values())
    yield f"Tokens:\t{UNKNOWN if has_tokens else NONE}"


def _section(title: str) -> Lines:
    yield from ("", title, "====")
