"""Kubernetes' own kinds that no analysis reads, and OpenShift's that have short names."""

from analyzer.model.kinds import KINDS, Kind

_ADMISSION, _NETWORKING = "admissionregistration.k8s.io/v1", "networking.k8s.io/v1"
_RBAC, _STORAGE, _RESOURCE = "rbac.authorization.k8s.io/v1", "storage.k8s.io/v1", "resource.k8s.io/v1"

BUILT_IN_KINDS = {
    kind.kind: kind
    for kind in (
        Kind("ComponentStatus", "componentstatuses", "v1", False, "cs"),
        Kind("ConfigMap", "configmaps", "v1", True, "cm"),
        Kind("Endpoints", "endpoints", "v1", True, "ep"),
        Kind("LimitRange", "limitranges", "v1", True, "limits"),
        Kind("PodTemplate", "podtemplates", "v1"),
        Kind("ResourceQuota", "resourcequotas", "v1", True, "quota"),
        Kind("Secret", "secrets", "v1"),
        Kind("Service", "services", "v1", True, "svc"),
        Kind("ServiceAccount", "serviceaccounts", "v1", True, "sa"),
        Kind("MutatingWebhookConfiguration", "mutatingwebhookconfigurations", _ADMISSION, False),
        Kind("ValidatingWebhookConfiguration", "validatingwebhookconfigurations", _ADMISSION, False),
        Kind("ValidatingAdmissionPolicy", "validatingadmissionpolicies", _ADMISSION, False),
        Kind("ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", _ADMISSION, False),
        Kind(
            "CustomResourceDefinition",
            "customresourcedefinitions",
            "apiextensions.k8s.io/v1",
            False,
            "crd",
            (),
            ("crds",),
        ),
        Kind("APIService", "apiservices", "apiregistration.k8s.io/v1", False),
        Kind("ControllerRevision", "controllerrevisions", "apps/v1"),
        Kind("CertificateSigningRequest", "certificatesigningrequests", "certificates.k8s.io/v1", False, "csr"),
        Kind("EndpointSlice", "endpointslices", "discovery.k8s.io/v1"),
        Kind("FlowSchema", "flowschemas", "flowcontrol.apiserver.k8s.io/v1", False),
        Kind("PriorityLevelConfiguration", "prioritylevelconfigurations", "flowcontrol.apiserver.k8s.io/v1", False),
        Kind("Ingress", "ingresses", _NETWORKING, True, "ing", ("extensions",)),
        Kind("IngressClass", "ingressclasses", _NETWORKING, False),
        Kind("NetworkPolicy", "networkpolicies", _NETWORKING, True, "netpol"),
        Kind("ServiceCIDR", "servicecidrs", _NETWORKING, False),
        Kind("RuntimeClass", "runtimeclasses", "node.k8s.io/v1", False),
        Kind("ClusterRole", "clusterroles", _RBAC, False),
        Kind("ClusterRoleBinding", "clusterrolebindings", _RBAC, False),
        Kind("Role", "roles", _RBAC),
        Kind("RoleBinding", "rolebindings", _RBAC),
        Kind("DeviceClass", "deviceclasses", _RESOURCE, False),
        Kind("ResourceClaim", "resourceclaims", _RESOURCE),
        Kind("ResourceClaimTemplate", "resourceclaimtemplates", _RESOURCE),
        Kind("ResourceSlice", "resourceslices", _RESOURCE, False),
        Kind("PriorityClass", "priorityclasses", "scheduling.k8s.io/v1", False, "pc"),
        Kind("CSIDriver", "csidrivers", _STORAGE, False),
        Kind("CSINode", "csinodes", _STORAGE, False),
        Kind("CSIStorageCapacity", "csistoragecapacities", _STORAGE),
        Kind("VolumeAttachment", "volumeattachments", _STORAGE, False),
        Kind("VolumeAttributesClass", "volumeattributesclasses", _STORAGE, False, "vac"),
        Kind("BuildConfig", "buildconfigs", "build.openshift.io/v1", True, "bc"),
        Kind("ClusterOperator", "clusteroperators", "config.openshift.io/v1", False, "co"),
        Kind("DeploymentConfig", "deploymentconfigs", "apps.openshift.io/v1", True, "dc"),
        Kind("ImageStream", "imagestreams", "image.openshift.io/v1", True, "is"),
    )
}
KNOWN_KINDS = KINDS | BUILT_IN_KINDS
"""Kubernetes' own kinds, typed or not."""


KINDS_BY_RESOURCE = {kind.resource: kind for kind in KNOWN_KINDS.values()} | {
    "nodes.metrics.k8s.io": KINDS["NodeMetrics"],
    "pods.metrics.k8s.io": KINDS["PodMetrics"],
}


def list_key(kind: Kind) -> str:
    """A built-in kind goes by its name, and any other by that of its resource, which an empty list's file shows."""
    return kind.kind if BUILT_IN_KINDS.get(kind.kind) == kind else kind.resource
