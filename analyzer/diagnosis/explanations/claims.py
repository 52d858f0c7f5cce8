"""A claim gets no volume."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice

from analyzer.diagnosis.case import Case, explains, from_event
from analyzer.diagnosis.logs.running import complaints_of
from analyzer.diagnosis.meanings import blame_complaint
from analyzer.diagnosis.proposals import Detail, Grounds, Proposals
from analyzer.health.symptoms import Failure
from analyzer.kubernetes.scheduling.filters.volume_binding import reserved_volumes
from analyzer.model.incident import Evidence
from analyzer.model.likeness import driver_words
from analyzer.model.object_events import events_of
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim, StorageClass, Volume
from analyzer.model.words import amount, listing
from analyzer.relations.edges import servers

_MOST_VOLUMES = 4


@explains(Failure.CLAIM_NOT_BOUND, of=Claim)
def volume_is_gone(case: Case, claim: Claim) -> Proposals:
    if claim.lost:
        yield case.blame(
            "volume-lost", case.symptom.message, Evidence("status", "its phase is Lost"), *case.events(claim)[:1]
        )


@explains(Failure.CLAIM_NOT_BOUND, of=Claim)
def class_missing(case: Case, claim: Claim) -> Proposals:
    name, classes, words = claim.storage_class, case.snapshot.index(StorageClass), case.symptom.words
    if claim.lost or name in classes or name in _volumes_by_class(case.snapshot):
        return
    if name and (case.snapshot.has_all(StorageClass.KIND) or re.search("storageclass.* not found", words)):
        others = f" (there are {listing(classes)})" if classes else ""
        message = f"names the StorageClass {name}, which does not exist{others}"
        yield case.blame("storage-class-missing", message, *case.events(claim)[:1], group=name)
    elif not name and "no storage class is set" in words:
        advice = "Mark a StorageClass as the default, or recreate the claim with a storageClassName."
        message = "names no StorageClass, and got no default one"
        yield case.blame(
            "storage-class-missing", message, case.recorded, detail=Detail.GENERAL, advice=advice, group="default"
        )


@explains(Failure.CLAIM_NOT_BOUND, of=Claim)
def provisioner_fails(case: Case, claim: Claim) -> Proposals:
    """Nothing declares which pods are a provisioner, so their name must share a word with its name."""
    if failures := case.events(claim, "ProvisioningFailed"):
        message = "gets no volume from its provisioner"
        yield case.blame(
            "provisioning-failed", message, *failures[:2], detail=Detail.DEFAULT, group=claim.storage_class
        )
    for event in events_of(case.snapshot, claim, "ExternalProvisioning")[:1]:
        named = re.search(r"""provisioner ['"]([^'"]+)""", event.message)
        words = driver_words(named[1] if named else "")
        controllers = [pod for pod in servers(case.context, "storage") if not pod.tied_to_node]
        pods = [pod for pod in controllers if words & set(pod.name.split("-"))]
        pods = pods or [pod for pod in controllers if _has_word(pod, words)]
        if not any(pod.ready for pod in pods):
            yield from (link for pod in pods for link in case.follow(pod.ref, from_event(event), Grounds.DERIVED))
        said = [] if failures else complaints_of(case.context, pods)[:1]
        for complaint in said:
            yield from blame_complaint(case, complaint, from_event(event))
        message = f"waits for the provisioner {named[1] if named else 'of its class'}, which does not answer"
        message += "" if pods else ": no pod of it is in the snapshot"
        evidence = [from_event(event), *(each.evidence for each in said)]
        yield case.blame(
            "provisioning-failed",
            message,
            *evidence,
            detail=Detail.DEFAULT,
            grounds=Grounds.INFERRED,
            group=claim.storage_class,
        )


def _has_word(pod: Pod, words: set[str]) -> bool:
    return any(len(word) > 4 and word in each.image for each in pod.resources.containers for word in words)


@explains(Failure.CLAIM_NOT_BOUND, of=Claim)
def no_volume_matches(case: Case, claim: Claim) -> Proposals:
    storage_class, volumes = case.snapshot.index(StorageClass).get(claim.storage_class), case.snapshot.index(Volume)
    if claim.lost or (storage_class and storage_class.provisions and not claim.volume_name) or not volumes:
        return
    candidates = [volumes[claim.volume_name]] if claim.volume_name in volumes else _candidates(case.snapshot, claim)
    mismatches = sorted(((_mismatches(claim, each), each.name) for each in candidates), key=lambda each: len(each[0]))
    nearest_faults, nearest = mismatches[0]
    if nearest_faults:
        evidence = [
            Evidence("spec", f"volume {name} {'; '.join(faults)}") for faults, name in mismatches[:_MOST_VOLUMES]
        ]
        message = f"matches no volume: the nearest, {nearest}, {nearest_faults[0]}"
        yield case.blame("volume-mismatch", message, *case.events(claim)[:1], *evidence, grounds=Grounds.DERIVED)


def _candidates(snapshot: Snapshot, claim: Claim) -> list[Volume]:
    """Volumes that are alike fail a claim alike, so a few stand for all, unless it selects them by label."""
    found = {volume.name: volume for volume in reserved_volumes(snapshot).get(claim.ref, ())}
    for alike in (alike for of_class in _volumes_by_class(snapshot).values() for alike in of_class.values()):
        selected = (volume for volume in alike if claim.selector.matches(volume.labels)) if claim.selector else ()
        found |= {volume.name: volume for volume in (*islice(selected, _MOST_VOLUMES), *alike[:_MOST_VOLUMES])}
    return list(found.values())


@once
def _volumes_by_class(snapshot: Snapshot) -> Mapping[str, Mapping[Hashable, Sequence[Volume]]]:
    found: dict[str, dict[Hashable, list[Volume]]] = defaultdict(lambda: defaultdict(list))
    for each in snapshot.index(Volume).values():
        found[each.storage_class][each.size, each.access_modes, each.volume_mode, each.claim is None].append(each)
    return found


def _mismatches(claim: Claim, volume: Volume) -> list[str]:
    faults = []
    if volume.claim and volume.claim != claim.ref:
        faults.append(f"is bound to or reserved for {volume.claim.path}")
    elif volume.claim and not volume.available:
        faults.append("is released, and still reserved for an earlier claim of this name")
    if volume.storage_class != claim.storage_class:
        faults.append(f'has the class "{volume.storage_class}", not "{claim.storage_class}"')
    if volume.size < claim.size:
        faults.append(f"is too small: {amount('storage', volume.size)}, not {amount('storage', claim.size)}")
    if lacking := [mode for mode in claim.access_modes if mode not in volume.access_modes]:
        faults.append(f"lacks the access mode {listing(lacking)}")
    if volume.volume_mode != claim.volume_mode:
        faults.append(f"has the volume mode {volume.volume_mode}, not {claim.volume_mode}")
    if claim.selector and not claim.selector.matches(volume.labels):
        faults.append(f"does not match the selector {claim.selector}")
    return faults
