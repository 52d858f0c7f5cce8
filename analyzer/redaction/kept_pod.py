"""What is kept of a pod, and of a pod template."""

from analyzer.redaction.kept_common import (
    CLAIM_TEMPLATE,
    CONDITION,
    LABELS,
    METADATA,
    NODE_SELECTOR,
    NODE_TERM,
    RESOURCES,
    SELECTOR,
    TAINT,
)
from analyzer.redaction.shapes import Fields, Leaf, each, names, plain

_REQUIRED, _PREFERRED = (f"{word}DuringSchedulingIgnoredDuringExecution" for word in ("required", "preferred"))
_SIZES: Fields = {**each(RESOURCES, "requests limits"), "claims": names("name request")}
_SOURCE: Fields = {**names("name key"), **plain("optional")}
_DOWNWARD: Fields = {
    "fieldRef": {"apiVersion": Leaf.PLAIN, "fieldPath": Leaf.NAME},
    "resourceFieldRef": {"containerName": Leaf.NAME, "resource": Leaf.KEY, "divisor": Leaf.PLAIN},
}
_HANDLER: Fields = {
    "exec": {"command": Leaf.SETTING},
    "httpGet": {"path": Leaf.URL_PATH, "port": Leaf.PORT, "host": Leaf.NAME, "scheme": Leaf.PLAIN},
    "tcpSocket": {"port": Leaf.PORT, "host": Leaf.NAME},
    "grpc": plain("port"),
    "sleep": plain("seconds"),
}
_PROBE = _HANDLER | plain(
    "initialDelaySeconds periodSeconds timeoutSeconds successThreshold failureThreshold terminationGracePeriodSeconds"
)
_SECURITY: Fields = {
    **plain("runAsUser runAsGroup runAsNonRoot fsGroup privileged readOnlyRootFilesystem allowPrivilegeEscalation"),
    "capabilities": plain("add drop"),
    "seccompProfile": plain("type"),
}
_CONTAINER: Fields = {
    "name": Leaf.NAME,
    "image": Leaf.IMAGE,
    **plain("imagePullPolicy restartPolicy terminationMessagePolicy"),
    **each(Leaf.SETTING, "command args"),
    **each(_PROBE, "livenessProbe readinessProbe startupProbe"),
    "env": {
        "name": Leaf.NAME,
        "value": Leaf.SETTING,
        "valueFrom": each(_SOURCE, "configMapKeyRef secretKeyRef") | _DOWNWARD,
    },
    "envFrom": each(_SOURCE, "configMapRef secretRef") | names("prefix"),
    "ports": {"name": Leaf.PORT, "hostIP": Leaf.NAME, **plain("containerPort hostPort protocol")},
    "resources": _SIZES,
    "resizePolicy": plain("resourceName restartPolicy"),
    "restartPolicyRules": {"action": Leaf.PLAIN, "exitCodes": plain("operator values")},
    "lifecycle": each(_HANDLER, "postStart preStop"),
    "securityContext": _SECURITY,
    "volumeMounts": names("name mountPath subPath") | plain("readOnly mountPropagation"),
    "terminationMessagePath": Leaf.NOISE,
}
_FILES: Fields = {
    **names("name secretName"),
    **plain("optional defaultMode"),
    "items": names("key path") | plain("mode") | _DOWNWARD,
}
_VOLUME: Fields = {
    **each(_FILES, "configMap secret downwardAPI"),
    "name": Leaf.NAME,
    "projected": {
        "defaultMode": Leaf.PLAIN,
        "sources": {
            **each(_FILES, "configMap secret downwardAPI"),
            "serviceAccountToken": names("path") | plain("expirationSeconds"),
        },
    },
    "persistentVolumeClaim": names("claimName") | plain("readOnly"),
    "ephemeral": {"volumeClaimTemplate": CLAIM_TEMPLATE},
    "emptyDir": plain("medium sizeLimit"),
    "hostPath": names("path") | plain("type"),
    "csi": names("driver") | plain("readOnly fsType"),
    "nfs": names("server path") | plain("readOnly"),
}
_POD_TERM: Fields = {
    **each(SELECTOR, "labelSelector namespaceSelector"),
    **each(Leaf.KEY, "topologyKey matchLabelKeys mismatchLabelKeys"),
    "namespaces": Leaf.NAME,
}
_POD_AFFINITY: Fields = {_REQUIRED: _POD_TERM, _PREFERRED: {"weight": Leaf.PLAIN, "podAffinityTerm": _POD_TERM}}
_SPEC: Fields = {
    **each(_CONTAINER, "containers initContainers ephemeralContainers"),
    **names(
        """nodeName hostname subdomain schedulerName serviceAccount serviceAccountName priorityClassName
        runtimeClassName"""
    ),
    **plain(
        """priority preemptionPolicy restartPolicy dnsPolicy hostNetwork hostPID hostIPC hostUsers enableServiceLinks
        activeDeadlineSeconds terminationGracePeriodSeconds automountServiceAccountToken shareProcessNamespace"""
    ),
    **each(names("name"), "imagePullSecrets schedulingGates workloadRef"),
    "affinity": {
        "nodeAffinity": {_REQUIRED: NODE_SELECTOR, _PREFERRED: {"weight": Leaf.PLAIN, "preference": NODE_TERM}},
        **each(_POD_AFFINITY, "podAffinity podAntiAffinity"),
    },
    "topologySpreadConstraints": _POD_TERM
    | plain("maxSkew minDomains whenUnsatisfiable nodeAffinityPolicy nodeTaintsPolicy"),
    "nodeSelector": LABELS,
    "tolerations": TAINT,
    "overhead": RESOURCES,
    "resources": _SIZES,
    "resourceClaims": names("name resourceClaimName resourceClaimTemplateName"),
    "readinessGates": {"conditionType": Leaf.REASON},
    "schedulingGroup": names("podGroupName"),
    "dnsConfig": names("nameservers searches"),
    "os": plain("name"),
    "securityContext": _SECURITY,
    "volumes": _VOLUME,
}
_STATE: Fields = {
    "running": plain("startedAt"),
    "waiting": {"reason": Leaf.REASON, "message": Leaf.MESSAGE},
    # The message is removed before it gets here unless it is the runtime's.
    "terminated": {
        **plain("exitCode signal startedAt finishedAt"),
        "reason": Leaf.REASON,
        "message": Leaf.MESSAGE,
        "containerID": Leaf.NOISE,
    },
}
_CONTAINER_STATUS: Fields = {
    "name": Leaf.NAME,
    "image": Leaf.IMAGE,
    **plain("ready started restartCount"),
    **each(_STATE, "state lastState"),
    **each(Leaf.NOISE, "containerID imageID volumeMounts user"),
    "resources": _SIZES,
    "allocatedResources": RESOURCES,
}
_CLAIMED: Fields = {"name": Leaf.KEY, **plain("quantity perPod perContainer")}
_STATUS: Fields = {
    **plain("phase startTime qosClass resize observedGeneration"),
    **names("podIP hostIP nominatedNodeName"),
    **each(names("ip"), "podIPs hostIPs"),
    **each(_CONTAINER_STATUS, "containerStatuses initContainerStatuses ephemeralContainerStatuses"),
    "reason": Leaf.REASON,
    "message": Leaf.MESSAGE,
    "conditions": CONDITION,
    "resources": _SIZES,
    "allocatedResources": RESOURCES,
    "nodeAllocatableResourceClaimStatuses": {
        **names("resourceClaimName containers"),
        **each(_CLAIMED, "mapping overhead"),
        "resources": RESOURCES,
    },
    "extendedResourceClaimStatus": {"requestMappings": {"resourceName": Leaf.KEY}},
}

POD: Fields = {"spec": _SPEC, "status": _STATUS}
TEMPLATE: Fields = {"metadata": METADATA, "spec": _SPEC}
