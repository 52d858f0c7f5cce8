"""What someone set on an object of any kind: all of it but its status and the cluster's bookkeeping."""

import re

from analyzer.features.changes.diff.specs import Spec, digest
from analyzer.kubernetes.specs.normal_form import Path, normal_values, with_empty_parts
from analyzer.masking.settings import MASK, is_harmless
from analyzer.model.base import Object
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.record import Record, group_kind

_NOT_SET_BY_ANYONE = ("apiVersion", "kind", "metadata", "status")
_KEYED = ("data", "binaryData", "stringData")
# In a built-in kind, only these hold what its author likes, which may be a secret.
_FREE_FORM = frozenset(
    {"parameters", "volumeAttributes", "mountOptions", "options", "url", "caBundle", "env", "args", "command"}
)
_BOOKKEEPING = re.compile(
    r"last-applied|leader$|kubernetes\.io/(?:revision|desired-replicas|max-replicas|config\.seen|ttl)|template\.generation"
    r"|autoscaling\.alpha\.|[hH]eartbeat|(?:-|/)(?:generation|spec-hash)$"
)
_LONGEST_SHOWN = 200
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.{0,30}")


def object_spec(obj: Object, fields: Fields) -> Spec:
    body = {key: fields[key].value for key in fields.mapping if key not in _NOT_SET_BY_ANYONE}
    spec = metadata_spec(obj, fields)
    if obj.kind in ("ConfigMap", "Secret"):
        digests = obj.value_digests if isinstance(obj, Record) else {}
        for key, value in (pair for part in _KEYED for pair in Fields(body.pop(part, None)).mapping.items()):
            _set(spec, (f"key {key}",), key, value, is_setting=True)
            if obj.kind == "Secret":
                spec.fields.pop((f"key {key}",), None)
                spec.hidden[f"key {key}"] = digests.get(key, MASK)
    if isinstance(body.get("spec"), dict):
        body |= body.pop("spec")
    is_custom = obj.kind not in KNOWN_KINDS or KNOWN_KINDS[obj.kind].group != group_kind(obj).group
    for path, value in normal_values(Fields(with_empty_parts(body) if body else {})).items():
        if obj.kind != "PersistentVolume" or path != ("claimRef", "resourceVersion"):
            is_setting = is_custom or len(value) > _LONGEST_SHOWN or not _FREE_FORM.isdisjoint(path)
            name = path[-2] if path[-1] == "value" and len(path) > 1 else path[-1]
            _set(spec, path, name, value, is_setting)
    return spec


def set_labels(obj: Object) -> dict[str, str]:
    return {key: value or '""' for key, value in obj.labels.items() if not _BOOKKEEPING.search(key)}


def metadata_spec(obj: Object, fields: Fields) -> Spec:
    spec = Spec({(f"label {key}",): value for key, value in set_labels(obj).items()})
    if obj.deleted:
        spec.fields["being deleted",] = "true"
    for key, value in fields["metadata"]["annotations"].mapping.items():
        if not _BOOKKEEPING.search(key) and not _TIME.fullmatch(value):
            _set(spec, (f"annotation {key}",), key, value, is_setting=True)
    return spec


def _set(spec: Spec, path: Path, name: str, value: str, is_setting: bool) -> None:
    """A value that may not be shown is kept only as a digest."""
    if not is_setting or is_harmless(name, value):
        spec.fields[path] = value or '""'
    else:
        spec.hidden[".".join(path)] = digest(value)
