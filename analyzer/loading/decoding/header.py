"""What an object is: by its own word, else its list's, else its path's, else by its shape."""

import re

import msgspec
from msgspec import Raw

from analyzer.loading.kinds.registry import DECODE_ERRORS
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
        namespace, name = (bytes(metadata.get(key, b"")).decode(errors="replace") for key in ("namespace", "name"))
        namespace, name = (text.strip('"')[:253] if text.startswith('"') else "" for text in (namespace, name))
        return (namespace or "default") if kind in KINDS and KINDS[kind].namespaced else "", name


def misspelling(kind: str, api_version: str, shape: str | None) -> tuple[str, str] | None:
    """The field and the fault, where an object is not of another kind but has a damaged header."""
    group = api_version.rpartition("/")[0]
    # A custom resource's group must have a dot.
    if kind in KINDS and ("." not in group or not _VERSION.fullmatch(api_version)):
        return "apiVersion", f'"{api_version[:50]}" has no {kind} (expected {KINDS[kind].api_version})'
    known = _CORE_KINDS if api_version == "v1" else _GROUP_KINDS.get(group)
    if known and kind.removesuffix("List") not in (*known, "") and (shape or api_version != "v1"):
        return "kind", f'"{kind[:50]}" is not a kind of {api_version}' + (f" (did you mean {shape}?)" if shape else "")
    return None


def _keys(json: Raw) -> dict[str, Raw]:
    try:
        return _KEYS.decode(json) if json else {}
    except DECODE_ERRORS:
        return {}
