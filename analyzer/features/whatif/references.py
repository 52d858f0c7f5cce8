"""What a workload's pods need, and neither the cluster nor the manifests have."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from analyzer.features.whatif.results import Breakage
from analyzer.kubernetes.admission.policies import Policies
from analyzer.model.base import Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.fields import Fields
from analyzer.model.manifest import Manifest, pod_template
from analyzer.model.record import Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

_IN_EVERY_NAMESPACE = ("kube-root-ca.crt", "openshift-service-ca.crt")


class _Need(NamedTuple):
    kind: str
    name: str
    keys: Sequence[str] = ()


def made_by_operators(manifests: Sequence[Manifest]) -> set[tuple[str, str]]:
    """The namespaces and names of Secrets that a Certificate, an ExternalSecret or the like may stand for."""
    made = set()
    for manifest in manifests:
        obj, spec = manifest.object, manifest.fields["spec"]
        marks = manifest.fields["metadata"]["annotations"].mapping
        names = [value for key, value in marks.items() if key.endswith("serving-cert-secret-name")]
        if isinstance(obj, Record) and obj.kind not in BUILT_IN_KINDS:
            names += [str(spec["secretName"]), str(spec["target"]["name"]), str(spec["destination"]["name"])]
            names += [obj.name] if "Secret" in obj.kind else []
        made |= {(obj.namespace, name) for name in names if name}
    return made


def keys_of(holder: Fields) -> set[str]:
    """Of a ConfigMap or a Secret."""
    return {key for field in ("data", "stringData", "binaryData") for key in holder[field].mapping}


def missing_references(manifest: Manifest, policies: Policies, made: set[tuple[str, str]]) -> list[str]:
    namespace, missing = manifest.object.namespace, []
    for kind, name, keys in _needs(manifest.fields):
        ref = Ref(kind, namespace, name)
        if not name or name in _IN_EVERY_NAMESPACE or (kind == "Secret" and (namespace, name) in made):
            continue
        if policies.exists(ref) is False:
            missing.append(f"{kind} {name}")
        elif keys and (found := policies.get(ref)):
            held = keys_of(found)
            missing += [f"key {key} of {kind} {name}" for key in keys if key not in held]
    return list(dict.fromkeys(missing))


def lost_references(before: Snapshot, after: Snapshot, manifests: Sequence[Manifest]) -> Iterator[Breakage]:
    """Keys that the manifests take from a ConfigMap or a Secret, and that a workload outside them reads."""
    applied = {each.object.ref for each in manifests}
    namespaces = {ref.namespace for ref in applied if ref.kind in ("ConfigMap", "Secret") and before.find_record(ref)}
    old, new = Policies(before), Policies(after)
    for workload in (each for each in before.workloads if each.namespace in namespaces):
        if not workload.owner and workload.ref not in applied and workload.kind != "Job":
            manifest = Manifest(workload, Fields.of(before, workload))
            known = missing_references(manifest, old, set())
            if lost := [each for each in missing_references(manifest, new, set()) if each not in known]:
                message = f"its next pod would not start, since {listing(lost)} would be gone"
                yield Breakage.afterwards("pod-config-error", workload, message, "Keep the key, or stop reading it.")


def _needs(workload: Fields) -> Iterator[_Need]:
    spec = pod_template(workload)["spec"]
    for volume in spec["volumes"].items:
        yield _Need("PersistentVolumeClaim", str(volume["persistentVolumeClaim"]["claimName"]))
        for holder in (volume, *volume["projected"]["sources"].items):
            yield from _required("ConfigMap", holder["configMap"])
            yield from _required("Secret", holder["secret"])
    for container in spec["initContainers"].items + spec["containers"].items:
        for variable in container["env"].items:
            yield from _required("ConfigMap", variable["valueFrom"]["configMapKeyRef"])
            yield from _required("Secret", variable["valueFrom"]["secretKeyRef"])
        for source in container["envFrom"].items:
            yield from _required("ConfigMap", source["configMapRef"])
            yield from _required("Secret", source["secretRef"])


def _required(kind: str, reference: Fields) -> Iterator[_Need]:
    if reference and reference["optional"].value is not True:
        keys = [str(each["key"]) for each in (reference, *reference["items"].items) if each["key"]]
        yield _Need(kind, str(reference["name"]) or str(reference["secretName"]), keys)
