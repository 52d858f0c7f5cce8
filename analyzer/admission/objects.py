"""When the API server refuses a manifest itself, rather than its pods."""

from analyzer.admission.charges import object_charge
from analyzer.admission.policies import Policies
from analyzer.admission.quota import Quotas
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.kinds import KINDS
from analyzer.model.manifest import Manifest
from analyzer.model.versions import minor_version
from analyzer.model.workload import Workload

_GONE_FROM = {
    "apps/v1beta1": (1, 16),
    "apps/v1beta2": (1, 16),
    "extensions/v1beta1": (1, 22),
    "networking.k8s.io/v1beta1": (1, 22),
    "rbac.authorization.k8s.io/v1beta1": (1, 22),
    "scheduling.k8s.io/v1beta1": (1, 22),
    "autoscaling/v2beta1": (1, 25),
    "batch/v1beta1": (1, 25),
    "node.k8s.io/v1beta1": (1, 25),
    "policy/v1beta1": (1, 25),
    "autoscaling/v2beta2": (1, 26),
}
_FIXED_SELECTOR = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")


def object_refusal(manifest: Manifest, policies: Policies, quotas: Quotas) -> str | None:
    """A new object that is accepted is charged to the quotas."""
    obj, version = manifest.object, str(manifest.fields["apiVersion"])
    kind = KINDS.get(obj.kind) or BUILT_IN_KINDS.get(obj.kind)
    if kind is None or version.rpartition("/")[0] not in (kind.group, *kind.other_groups):
        return None
    if version in _GONE_FROM and minor_version(policies.snapshot) >= _GONE_FROM[version]:
        return f'no matches for kind "{obj.kind}" in version "{version}"'
    live = policies.snapshot.workload(obj.ref)
    if live and isinstance(obj, Workload) and obj.kind in _FIXED_SELECTOR:
        return "spec.selector: field is immutable" if live.selector and live.selector != obj.selector else None
    if (
        obj.kind != "Pod"
        and obj.namespace
        and policies.snapshot.has_all(obj.kind, obj.namespace)
        and not policies.live(obj.ref)
    ):
        _, refusal = quotas.take(object_charge(kind, obj.namespace, manifest.fields))
        return refusal
    return None
