"""What is kept of each kind. A field that is not listed is removed, and so is the body of a kind that is not."""

from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.record import GroupKind
from analyzer.redaction.kept_common import (
    ANNOTATIONS,
    CLAIM_SPEC,
    CLAIM_TEMPLATE,
    CONDITION,
    LABELS,
    METADATA,
    NODE_SELECTOR,
    REFERENCE,
    REQUIREMENT,
    RESOURCES,
    SELECTOR,
    TAINT,
)
from analyzer.redaction.kept_pod import POD, TEMPLATE
from analyzer.redaction.shapes import Encoded, Entries, Fields, Leaf, each, names, plain

_CONDITIONS: Fields = {"conditions": CONDITION}
_ANY_KIND: Fields = {"apiVersion": Leaf.NAME, "kind": Leaf.PLAIN, "metadata": METADATA, "status": _CONDITIONS}

_NODE: Fields = {
    "spec": {"taints": TAINT, "unschedulable": Leaf.PLAIN, **names("podCIDR podCIDRs")},
    "status": {
        **_CONDITIONS,
        **each(RESOURCES, "capacity allocatable"),
        **each(Leaf.NOISE, "images volumesInUse volumesAttached"),
        "addresses": plain("type") | names("address"),
        "declaredFeatures": Leaf.PLAIN,
        "nodeInfo": {
            **names("machineID systemUUID"),
            **plain("operatingSystem architecture kubeletVersion kubeProxyVersion kernelVersion"),
            **each(Leaf.MESSAGE, "osImage"),
            "containerRuntimeVersion": Leaf.PLAIN,
            "bootID": Leaf.UID,
        },
    },
}
_EVENT: Fields = {
    **each(REFERENCE, "involvedObject regarding related"),
    **each(Leaf.MESSAGE, "message note"),
    **each(Leaf.REASON, "reason action"),
    **each(names("component host"), "source deprecatedSource"),
    **names("reportingComponent reportingController reportingInstance namespace"),
    **plain(
        """type count eventTime firstTimestamp lastTimestamp deprecatedCount deprecatedFirstTimestamp
        deprecatedLastTimestamp"""
    ),
    "series": plain("count lastObservedTime"),
}

_STRATEGY: Fields = {"type": Leaf.PLAIN, "rollingUpdate": plain("maxSurge maxUnavailable partition")}
_WORKLOAD_SPEC: Fields = {
    **plain(
        """replicas paused minReadySeconds progressDeadlineSeconds revisionHistoryLimit podManagementPolicy suspend
        parallelism completions completionMode backoffLimit backoffLimitPerIndex activeDeadlineSeconds
        ttlSecondsAfterFinished"""
    ),
    **each(_STRATEGY, "strategy updateStrategy"),
    "selector": SELECTOR,
    "template": TEMPLATE,
    "serviceName": Leaf.NAME,
    "ordinals": plain("start"),
    "volumeClaimTemplates": CLAIM_TEMPLATE,
}
_WORKLOAD_STATUS: Fields = {
    **_CONDITIONS,
    **names("currentRevision updateRevision"),
    **plain(
        """observedGeneration replicas readyReplicas availableReplicas unavailableReplicas updatedReplicas
        currentReplicas fullyLabeledReplicas terminatingReplicas currentNumberScheduled desiredNumberScheduled
        updatedNumberScheduled numberReady numberAvailable numberUnavailable numberMisscheduled active ready
        succeeded failed startTime completionTime"""
    ),
}
_WORKLOAD: Fields = {"spec": _WORKLOAD_SPEC, "status": _WORKLOAD_STATUS}
_CRON_JOB: Fields = {
    "spec": {
        **plain("suspend concurrencyPolicy startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit"),
        **plain("schedule timeZone"),
        "jobTemplate": {"metadata": METADATA, "spec": _WORKLOAD_SPEC},
    },
    "status": {"active": REFERENCE, **plain("lastScheduleTime lastSuccessfulTime")},
}

_AMOUNT = plain("type value averageValue averageUtilization") | REFERENCE
_METRIC_SOURCE: Fields = {
    **names("container metricName"),
    **each(_AMOUNT, "target current describedObject"),
    **each(SELECTOR, "selector metricSelector"),
    **plain(
        """targetValue targetAverageValue targetAverageUtilization currentValue currentAverageValue
        currentAverageUtilization averageValue"""
    ),
    "name": Leaf.KEY,
    "metric": {"name": Leaf.NAME, "selector": SELECTOR},
}
_METRIC = plain("type") | each(_METRIC_SOURCE, "resource containerResource pods object external")
# The annotation of autoscaling/v1 has Go's field names.
_SCALING: Fields = {
    **plain("stabilizationWindowSeconds selectPolicy tolerance StabilizationWindowSeconds SelectPolicy Tolerance"),
    **each(plain("type value periodSeconds Type Value PeriodSeconds"), "policies Policies"),
}
_BEHAVIOR = each(_SCALING, "scaleUp scaleDown ScaleUp ScaleDown")
_HPA_ANNOTATIONS: Fields = {
    "autoscaling.alpha.kubernetes.io/metrics": Encoded(_METRIC),
    "autoscaling.alpha.kubernetes.io/current-metrics": Encoded(_METRIC),
    "autoscaling.alpha.kubernetes.io/conditions": Encoded(CONDITION),
    "autoscaling.alpha.kubernetes.io/behavior": Encoded(_BEHAVIOR),
}
_HPA: Fields = {
    "metadata": {**METADATA, "annotations": ANNOTATIONS | _HPA_ANNOTATIONS},
    "spec": {
        **plain("minReplicas maxReplicas targetCPUUtilizationPercentage"),
        "scaleTargetRef": REFERENCE,
        "metrics": _METRIC,
        "behavior": _BEHAVIOR,
    },
    "status": {
        **_CONDITIONS,
        **plain("currentReplicas desiredReplicas lastScaleTime observedGeneration currentCPUUtilizationPercentage"),
        "currentMetrics": _METRIC,
    },
}

_STORAGE_STATUS: Fields = {
    **_CONDITIONS,
    **plain("phase accessModes"),
    "capacity": RESOURCES,
    "reason": Leaf.REASON,
    "message": Leaf.MESSAGE,
}
_VOLUME_SPEC: Fields = {
    **plain("accessModes volumeMode persistentVolumeReclaimPolicy"),
    **each(names("path"), "local hostPath"),
    "storageClassName": Leaf.NAME,
    "capacity": RESOURCES,
    "claimRef": REFERENCE,
    "nodeAffinity": {"required": NODE_SELECTOR},
    # Which of these it is tells the driver whose attach limit it counts against.
    **each({}, "awsElasticBlockStore gcePersistentDisk azureDisk cinder vsphereVolume"),
    "csi": names("driver") | plain("fsType"),
    "nfs": names("server path"),
}

_PORT: Fields = {**each(Leaf.PORT, "name port targetPort"), **plain("protocol nodePort endPort")}
_BALANCED: Fields = {**_CONDITIONS, "loadBalancer": {"ingress": names("ip hostname")}}
_SERVICE_SPEC: Fields = {
    **names("clusterIP clusterIPs externalIPs externalName"),
    **plain(
        """type sessionAffinity externalTrafficPolicy internalTrafficPolicy ipFamilies ipFamilyPolicy
        publishNotReadyAddresses"""
    ),
    "selector": LABELS,
    "ports": _PORT,
}
_ENDPOINT: Fields = {
    **names("ip addresses hostname nodeName zone"),
    "targetRef": REFERENCE,
    "conditions": plain("ready serving terminating"),
}
_BACKEND: Fields = {
    "service": {"name": Leaf.NAME, "port": each(Leaf.PORT, "name number")},
    "serviceName": Leaf.NAME,
    "servicePort": Leaf.PORT,
}
_INGRESS_SPEC: Fields = {
    **each(_BACKEND, "defaultBackend backend"),
    "ingressClassName": Leaf.NAME,
    "tls": names("hosts secretName"),
    "rules": {
        "host": Leaf.NAME,
        "http": {"paths": {"path": Leaf.URL_PATH, "pathType": Leaf.PLAIN, "backend": _BACKEND}},
    },
}
_PEER: Fields = {**each(SELECTOR, "podSelector namespaceSelector"), "ipBlock": names("cidr except")}
_POLICY_SPEC: Fields = {
    **each({**each(_PEER, "from to"), "ports": _PORT}, "ingress egress"),
    "podSelector": SELECTOR,
    "policyTypes": Leaf.PLAIN,
}
_SERVICE_REFERENCE = names("namespace name") | plain("port")
_WEBHOOKS: Fields = {
    "webhooks": {
        **plain("failurePolicy matchPolicy sideEffects timeoutSeconds"),
        **each(SELECTOR, "namespaceSelector objectSelector"),
        "name": Leaf.NAME,
        "clientConfig": {"service": _SERVICE_REFERENCE},
        "rules": names("apiGroups apiVersions resources") | plain("operations scope"),
    }
}
_KEYS_ONLY = each(Entries(Leaf.NAME, Leaf.DATA), "data binaryData stringData") | plain("immutable")
_USAGE: Fields = {"usage": RESOURCES, **plain("timestamp window")}

_BY_KIND: dict[str, Fields] = {
    "Node": _NODE,
    "Pod": POD,
    "Event": _EVENT,
    "HorizontalPodAutoscaler": _HPA,
    **dict.fromkeys(("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"), _WORKLOAD),
    "ReplicationController": {**_WORKLOAD, "spec": {**_WORKLOAD_SPEC, "selector": LABELS}},
    "CronJob": _CRON_JOB,
    "ControllerRevision": {"revision": Leaf.PLAIN, "data": {"spec": {"template": TEMPLATE}}},
    "PodDisruptionBudget": {
        "spec": {"selector": SELECTOR, **plain("minAvailable maxUnavailable unhealthyPodEvictionPolicy")},
        "status": _CONDITIONS | plain("disruptionsAllowed expectedPods currentHealthy desiredHealthy"),
    },
    "Lease": {"spec": names("holderIdentity") | plain("acquireTime renewTime leaseDurationSeconds leaseTransitions")},
    "Namespace": {"spec": names("finalizers"), "status": _CONDITIONS | plain("phase")},
    "NodeMetrics": _USAGE,
    "PodMetrics": {**_USAGE, "containers": {"name": Leaf.NAME, "usage": RESOURCES}},
    "PersistentVolumeClaim": {"spec": CLAIM_SPEC, "status": _STORAGE_STATUS},
    "PersistentVolume": {"spec": _VOLUME_SPEC, "status": _STORAGE_STATUS},
    "StorageClass": {
        **plain("reclaimPolicy volumeBindingMode allowVolumeExpansion"),
        "provisioner": Leaf.NAME,
        "allowedTopologies": {"matchLabelExpressions": REQUIREMENT},
    },
    "Service": {"spec": _SERVICE_SPEC, "status": _BALANCED},
    "Endpoints": {"subsets": {**each(_ENDPOINT, "addresses notReadyAddresses"), "ports": _PORT}},
    "EndpointSlice": {"addressType": Leaf.PLAIN, "endpoints": _ENDPOINT, "ports": _PORT},
    "Ingress": {"spec": _INGRESS_SPEC, "status": _BALANCED},
    "IngressClass": {"spec": names("controller")},
    "NetworkPolicy": {"spec": _POLICY_SPEC},
    "MutatingWebhookConfiguration": _WEBHOOKS,
    "ValidatingWebhookConfiguration": _WEBHOOKS,
    "APIService": {"spec": {"service": _SERVICE_REFERENCE, **names("group version")}},
    "ConfigMap": _KEYS_ONLY,
    "Secret": _KEYS_ONLY | names("type"),
    "ServiceAccount": each(names("name"), "secrets imagePullSecrets") | plain("automountServiceAccountToken"),
    "ResourceQuota": {
        "spec": {
            "hard": RESOURCES,
            "scopes": Leaf.PLAIN,
            "scopeSelector": {"matchExpressions": plain("scopeName operator") | names("values")},
        },
        "status": each(RESOURCES, "hard used"),
    },
    "LimitRange": {
        "spec": {"limits": plain("type") | each(RESOURCES, "min max default defaultRequest maxLimitRequestRatio")}
    },
    "PriorityClass": plain("value globalDefault preemptionPolicy"),
    "RuntimeClass": {
        "handler": Leaf.NAME,
        "overhead": {"podFixed": RESOURCES},
        "scheduling": {"nodeSelector": LABELS, "tolerations": TAINT},
    },
    "DeviceClass": {"spec": {"extendedResourceName": Leaf.KEY}},
    "CSINode": {"spec": {"drivers": {"name": Leaf.NAME, "topologyKeys": Leaf.KEY, "allocatable": plain("count")}}},
    "VolumeAttachment": {
        "spec": {**names("attacher nodeName"), "source": names("persistentVolumeName")},
        "status": plain("attached"),
    },
    "CustomResourceDefinition": {
        "spec": {
            "group": Leaf.NAME,
            "scope": Leaf.PLAIN,
            "names": plain("kind listKind") | names("plural singular shortNames"),
            "versions": {**names("name"), **plain("served storage"), **each(Leaf.NOISE, "schema")},
            "validation": Leaf.NOISE,
        }
    },
}
_SCALED: Fields = {"spec": {"scaleTargetRef": REFERENCE}}
_KEPT: dict[GroupKind, Fields] = {
    **{GroupKind(KNOWN_KINDS[kind].group, kind): _ANY_KIND | shape for kind, shape in _BY_KIND.items()},
    GroupKind("keda.sh", "ScaledObject"): _ANY_KIND | _SCALED,
    GroupKind("http.keda.sh", "HTTPScaledObject"): _ANY_KIND | _SCALED,
}


def kept_of(kind: GroupKind) -> Fields:
    return _KEPT.get(kind, _ANY_KIND)


def is_known(kind: GroupKind) -> bool:
    return kind in _KEPT
