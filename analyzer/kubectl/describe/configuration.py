"""`describe` of ConfigMaps, Secrets and service accounts."""

from analyzer.kubectl import common
from analyzer.kubectl.common import Lines
from analyzer.kubectl.describe import parts
from analyzer.model.base import Object
from analyzer.model.fields import Fields
from analyzer.model.snapshot import Snapshot

_NOT_KEPT = "<not kept>"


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


def service_account(_: Snapshot, obj: Object, fields: Fields) -> Lines:
    """kubectl also looks the Secrets up, but few collectors take any."""
    yield from parts.heading(obj, fields)
    yield from common.listed("Image pull secrets", (str(each["name"]) for each in fields["imagePullSecrets"].items))
    yield from common.listed("Mountable secrets", (str(each["name"]) for each in fields["secrets"].items))


def _section(title: str) -> Lines:
    yield from ("", title, "====")
