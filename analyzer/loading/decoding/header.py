"""What an object is: by its own word, else its list's, else its path's, else by its shape."""

import re
from typing import NamedTuple

import msgspec
from msgspec import Raw

from analyzer.loading.parsing.to_json import DECODE_ERRORS, Json
from analyzer.model.base import ApiValue
from analyzer.model.kinds import KINDS

_KEYS = msgspec.json.Decoder(dict[str, Raw])
_CORE_KINDS = frozenset(
    """Binding ComponentStatus ConfigMap Endpoints Event LimitRange List Namespace Node PersistentVolume
    PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount
    Config Status Template Route DeploymentConfig BuildConfig ImageStream Project APIResourceList APIGroupList
    APIVersions RangeAllocation""".split()  # noqa: SIM905
)
_GROUP_KINDS = {
    "autoscaling": ("HorizontalPodAutoscaler", "Scale"),
    "metrics.k8s.io": ("NodeMetrics", "PodMetrics"),
}
_VERSION = re.compile(r"(?:[a-z0-9.-]+/)?v\d+(?:(?:alpha|beta)\d+)?")


class Header(ApiValue, frozen=True):
    kind: str | None = None
    api_version: str | None = None
    metadata: Raw = Raw()
    spec: Raw = Raw()
    status: Raw = Raw()
    items: Raw = Raw()
    involved_object: Raw = Raw()
    regarding: Raw = Raw()
    node: Raw = Raw()

    @property
    def is_list(self) -> bool:
        return bool(self.items) and (not self.kind or self.kind.endswith("List"))

    @property
    def is_kubelet_summary(self) -> bool:
        return not self.kind and "nodeName" in _keys(self.node)

    def kind_by_shape(self) -> str | None:
        spec = _keys(self.spec)
        if "containers" in spec:
            return "Pod"
        if "scaleTargetRef" in spec and "maxReplicas" in spec:
            return "HorizontalPodAutoscaler"
        if self.involved_object or self.regarding:
            return "Event"
        return "Node" if _keys(self.status).keys() & {"nodeInfo", "allocatable"} else None

    def name(self, kind: str) -> tuple[str, str]:
        """The namespace and name, as far as they can be read."""
        metadata = _keys(self.metadata)
        namespace, name = _text(metadata.get("namespace")), _text(metadata.get("name"))
        if kind in KINDS:
            namespace = (namespace or "default") if KINDS[kind].namespaced else ""
        return namespace, name


_HEADER = msgspec.json.Decoder(Header)


def read_header(json: Json | None) -> Header | None:
    try:
        return _HEADER.decode(json) if json else None
    except DECODE_ERRORS:
        return None


def _text(json: Raw | None) -> str:
    written = bytes(json or b"").decode(errors="replace")
    return written.strip('"')[:253] if written.startswith('"') else ""


class Misspelling(NamedTuple):
    kind: str
    """That was probably meant."""
    field: str
    message: str


def misspelling(kind: str, api_version: str, header: Header) -> Misspelling | None:
    """Tell an object with a damaged header from one of another kind."""
    group = api_version.rpartition("/")[0]
    # A custom resource's group must have a dot.
    if kind in KINDS and ("." not in group or not _VERSION.fullmatch(api_version)):
        message = f'"{api_version[:50]}" has no {kind} (expected {KINDS[kind].api_version})'
        return Misspelling(header.kind_by_shape() or kind, "apiVersion", message)
    known = _CORE_KINDS if api_version == "v1" else _GROUP_KINDS.get(group)
    if known is None or kind.removesuffix("List") in (*known, ""):
        return None
    message = f'"{kind[:50]}" is not a kind of {api_version}'
    if shape := header.kind_by_shape():
        return Misspelling(shape, "kind", f"{message} (did you mean {shape}?)")
    return None if api_version == "v1" else Misspelling(kind, "kind", message)


def _keys(json: Raw) -> dict[str, Raw]:
    try:
        return _KEYS.decode(json) if json else {}
    except DECODE_ERRORS:
        return {}
