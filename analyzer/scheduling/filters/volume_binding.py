"""VolumeBinding: bound volumes can be reached from the node, and unbound claims can be met there."""

from collections.abc import Sequence

from analyzer.model.constraints import NodeSelector
from analyzer.model.pod import Pod
from analyzer.model.storage import Claim, StorageClass, Volume
from analyzer.scheduling.cluster import Cluster, NodeInfo
from analyzer.scheduling.filters.claims import claims_of
from analyzer.scheduling.filters.node_affinity import selected
from analyzer.scheduling.node_set import NodeSet, union
from analyzer.scheduling.refusal import Answers, Doubt, Obstacle, Refusal, Tally, refuse_all

_UNBOUND = "pod has unbound immediate PersistentVolumeClaims"


def volume_binding(pod: Pod, cluster: Cluster) -> Answers:
    if not pod.constraints.claims:
        return
    claims = list(claims_of(pod, cluster))
    for claim in claims:
        named = f'persistentvolumeclaim "{claim.name}"'
        if claim.lost:
            reason = f'{named} bound to non-existent persistentvolume "{claim.volume_name}"'
            yield refuse_all(cluster, reason, f"{claim.name} has lost its volume", f"recreate the claim {claim.name}")
        elif claim.deleted:
            yield refuse_all(cluster, f"{named} is being deleted", f"{named} is being deleted", f"recreate {named}")
    yield from _bound([claim for claim in claims if claim.bound], cluster)
    yield from _unbound([claim for claim in claims if not claim.bound and not claim.lost], cluster)


def _bound(claims: Sequence[Claim], cluster: Cluster) -> Answers:
    found = (cluster.snapshot.index(Volume).get(claim.volume_name) for claim in claims)
    reach = [(volume, _reach(volume.node_affinity, cluster)) for volume in found if volume]

    def explain(info: NodeInfo) -> Obstacle:
        far = [volume for volume, nodes in reach if not nodes >> info.index & 1]
        detail = ", ".join(f"volume {volume.name} needs {volume.node_affinity}" for volume in far)
        return Obstacle(detail, f"move the data of {', '.join(v.name for v in far)} to where {info.node.name} is", 3)

    refused = union(cluster.every & ~nodes for _, nodes in reach)
    yield Refusal("node(s) didn't match PersistentVolume's node affinity", refused, explain, Tally.JOINT)


def _unbound(claims: Sequence[Claim], cluster: Cluster) -> Answers:
    snapshot = cluster.snapshot
    unmet: list[tuple[Claim, NodeSet]] = []
    taken: dict[str, NodeSet] = {}
    for claim in sorted(claims, key=lambda claim: claim.size):
        class_ = snapshot.index(StorageClass).get(claim.storage_class)
        if class_ is None and claim.storage_class and not snapshot.coverage[StorageClass.KIND].covers(""):
            yield Doubt(f'the claim "{claim.name}" is not bound, and storageclasses were not collected')
        elif class_ is None or not class_.waits_for_pod or claim.volume_name:
            yield refuse_all(cluster, _UNBOUND, f"the claim {claim.name} is not bound", f"get {claim.name} bound")
        elif not class_.provisions and snapshot.coverage[Volume.KIND].absent:
            yield Doubt(f'the claim "{claim.name}" needs an existing volume, and persistentvolumes were not collected')
        else:
            unmet.append((claim, cluster.every & ~_can_bind(claim, class_, cluster, taken)))

    def explain(info: NodeInfo) -> Obstacle:
        names = ", ".join(claim.name for claim, nodes in unmet if nodes >> info.index & 1)
        return Obstacle(f"no volume for the claim {names}", f"provide a volume for {names} on {info.node.name}", 1.4)

    refused = union(nodes for _, nodes in unmet)
    yield Refusal("node(s) didn't find available persistent volumes to bind", refused, explain, Tally.JOINT)


def _can_bind(claim: Claim, class_: StorageClass, cluster: Cluster, taken: dict[str, NodeSet]) -> NodeSet:
    """`taken` holds, for each volume, the nodes on which an earlier claim of the pod gets it."""
    provisioned = _reach(class_.topologies, cluster) if class_.provisions else 0
    if claim.selected_node:
        return provisioned & cluster.where(lambda node: node.name == claim.selected_node)
    suitable = [volume for volume in cluster.snapshot.index(Volume).values() if _suits(volume, claim)]
    reserved = [volume for volume in suitable if volume.claim]
    met = 0
    for volume in reserved[:1] or sorted(suitable, key=lambda volume: volume.size):
        nodes = _reach(volume.node_affinity, cluster) & ~met & ~taken.get(volume.name, 0)
        taken[volume.name] = taken.get(volume.name, 0) | nodes
        met |= nodes
    return met | provisioned


def _suits(volume: Volume, claim: Claim) -> bool:
    if volume.deleted or volume.size < claim.size:
        return False
    if (volume.storage_class, volume.volume_mode) != (claim.storage_class, claim.volume_mode):
        return False
    if volume.claim:
        return volume.claim == claim.ref
    chosen = claim.selector is None or claim.selector.matches(volume.labels)
    return volume.available and chosen and set(claim.access_modes) <= set(volume.access_modes)


def _reach(selector: NodeSelector | None, cluster: Cluster) -> NodeSet:
    return cluster.every if selector is None else selected(selector, cluster)
