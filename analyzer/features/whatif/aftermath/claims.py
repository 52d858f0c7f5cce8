"""New claims that no volume would be bound to."""

from collections.abc import Iterator, Sequence

from analyzer.features.whatif.results import Breakage
from analyzer.kubernetes.admission.storage_class import storage_class_of
from analyzer.kubernetes.scheduling.filters.volume_limits import driver_of_class
from analyzer.model.fields import Fields
from analyzer.model.manifest import Manifest
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim, StorageClass, Volume
from analyzer.model.words import listing

_DRIVERS_OF_DISKS = (
    "ebs.csi.aws.com",
    "pd.csi.storage.gke.io",
    "disk.csi.azure.com",
    "rbd.csi.ceph.com",
    "dobs.csi.digitalocean.com",
    "csi.hetzner.cloud",
)
"""They refuse to make a file system that several nodes write to."""


def unbindable_claims(before: Snapshot, after: Snapshot, manifests: Sequence[Manifest]) -> Iterator[Breakage]:
    if not before.has_all(StorageClass.KIND) or before.has_lost(Volume.KIND):
        return
    for manifest in manifests:
        obj = manifest.object
        if before.find(obj.ref):
            continue
        claims = [manifest.fields] if isinstance(obj, Claim) else manifest.fields["spec"]["volumeClaimTemplates"].items
        for claim in claims:
            if fault := _fault(after, claim, obj.namespace):
                which = "it" if isinstance(obj, Claim) else f"its claim {claim['metadata']['name']}"
                message = f"{which} cannot be bound, so a pod that mounts it stays pending: {fault}"
                advice = "Name a StorageClass that can serve it in spec.storageClassName, or add a volume that fits."
                yield Breakage.afterwards("claim-not-bound", obj, message, advice)


def _fault(snapshot: Snapshot, claim: Fields, namespace: str) -> str | None:
    volumes, classes = snapshot.index(Volume), snapshot.index(StorageClass)
    if wanted := str(claim["spec"]["volumeName"]):
        is_missing = wanted not in volumes and snapshot.has_all(Volume.KIND)
        return f"its PersistentVolume {wanted} does not exist" if is_missing else None
    name = storage_class_of(claim, snapshot)
    if any(each.storage_class == name and _fits(each, claim, namespace) for each in volumes.values()):
        return None
    if name in classes and classes[name].provisions:
        spec, driver = claim["spec"], driver_of_class(snapshot, name)
        is_shared = "ReadWriteMany" in spec["accessModes"].strings and str(spec["volumeMode"]) != "Block"
        is_refused = is_shared and driver.endswith(_DRIVERS_OF_DISKS)
        return f"{driver} of StorageClass {name} makes no ReadWriteMany file system" if is_refused else None
    if name in classes:
        is_known = snapshot.has_all(Volume.KIND)
        return f"StorageClass {name} makes no volumes, and no free one fits" if is_known else None
    if name:
        return f"StorageClass {name} does not exist (there is {listing(classes) or 'none'})"
    return "it gets no StorageClass, and no free volume fits"


def _fits(volume: Volume, claim: Fields, namespace: str) -> bool:
    spec = claim["spec"]
    if volume.claim:
        return volume.claim.namespace == namespace and volume.claim.name.startswith(str(claim["metadata"]["name"]))
    is_large_enough = volume.size >= spec["resources"]["requests"]["storage"].quantity.value
    return is_large_enough and set(spec["accessModes"].strings) <= set(volume.access_modes)
