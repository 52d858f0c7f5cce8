"""What is kept of the parts that many kinds share."""

from analyzer.redaction.shapes import Entries, Fields, Leaf, each, names, plain

LABELS = Entries(Leaf.KEY, Leaf.NAME)
RESOURCES = Entries(Leaf.KEY, Leaf.PLAIN)
REQUIREMENT: Fields = {"key": Leaf.KEY, "operator": Leaf.PLAIN, "values": Leaf.NAME}
SELECTOR: Fields = {"matchLabels": LABELS, "matchExpressions": REQUIREMENT}
NODE_TERM = each(REQUIREMENT, "matchExpressions matchFields")
NODE_SELECTOR: Fields = {"nodeSelectorTerms": NODE_TERM}
TAINT: Fields = {"key": Leaf.KEY, "value": Leaf.NAME, **plain("effect operator timeAdded tolerationSeconds")}
REFERENCE: Fields = {
    **names("name namespace apiGroup apiVersion fieldPath"),
    **plain("kind resourceVersion controller blockOwnerDeletion"),
    "uid": Leaf.UID,
}
CONDITION: Fields = {
    **each(Leaf.REASON, "type reason"),
    **plain("status observedGeneration lastTransitionTime lastHeartbeatTime lastProbeTime lastUpdateTime"),
    "message": Leaf.MESSAGE,
}
ANNOTATIONS: Fields = {
    **plain(
        """deployment.kubernetes.io/revision kubectl.kubernetes.io/restartedAt pv.kubernetes.io/bind-completed
        storageclass.kubernetes.io/is-default-class ingressclass.kubernetes.io/is-default-class"""
    ),
    **plain(
        """cluster-autoscaler.kubernetes.io/safe-to-evict cluster-autoscaler.kubernetes.io/scale-down-disabled
        karpenter.sh/do-not-disrupt karpenter.sh/do-not-evict karpenter.sh/do-not-consolidate"""
    ),
    "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes": Leaf.NAME,
    **names(
        """kubectl.kubernetes.io/default-container volume.kubernetes.io/selected-node
        volume.beta.kubernetes.io/storage-class volume.kubernetes.io/storage-provisioner"""
    ),
    "kubernetes.io/config.mirror": Leaf.UID,
}
METADATA: Fields = {
    **names("name generateName namespace finalizers"),
    **plain("resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds"),
    **each(Leaf.NOISE, "managedFields selfLink"),
    "uid": Leaf.UID,
    "labels": LABELS,
    "annotations": ANNOTATIONS,
    "ownerReferences": REFERENCE,
}
CLAIM_SPEC: Fields = {
    **names("volumeName storageClassName"),
    **plain("accessModes volumeMode"),
    **each(REFERENCE, "dataSource dataSourceRef"),
    "resources": each(RESOURCES, "requests limits"),
    "selector": SELECTOR,
}
CLAIM_TEMPLATE: Fields = {"metadata": METADATA, "spec": CLAIM_SPEC}
