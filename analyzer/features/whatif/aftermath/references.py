"""References that lead nowhere after a change, though the API server and the kubelet take them."""

from collections.abc import Iterator, Sequence
from itertools import chain

from analyzer.features.whatif.references import keys_of, made_by_operators
from analyzer.features.whatif.results import Breakage
from analyzer.kubernetes.admission.policies import Policies
from analyzer.kubernetes.rbac import grants
from analyzer.kubernetes.specs.pod_spec import spec_of
from analyzer.model.base import Object, Ref
from analyzer.model.fields import Fields
from analyzer.model.hpa import Hpa
from analyzer.model.manifest import Manifest
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing
from analyzer.relations.addresses import addresses_of, resolve, service_path
from analyzer.relations.backends import tls_secret_names
from analyzer.relations.owners import pods_of, serving_workloads
from analyzer.relations.services import services


class DanglingReferences:
    """One that works today and is certainly needed fails the change. The others are risks."""

    def __init__(self, before: Snapshot, after: Snapshot, manifests: Sequence[Manifest]) -> None:
        self._before, self._after = before, after
        self._applied = {each.object.ref for each in manifests}
        self._secrets_to_come = made_by_operators(manifests)
        self._old_objects, self._new_objects = Policies(before), Policies(before, manifests)

    def __iter__(self) -> Iterator[Breakage]:
        after = self._after
        with_new_files = {ref.namespace for ref in self._applied if ref.kind in ("ConfigMap", "Secret")}
        for workload in serving_workloads(after):
            is_applied = workload.ref in self._applied
            if is_applied or workload.namespace in with_new_files:
                yield from self._mounted_keys(workload)
            if is_applied:
                yield from chain(self._pull_secrets(workload), self._hosts(workload))
        for ingress in after.records_of("Ingress").values():
            yield from self._certificates(ingress) if ingress.ref in self._applied else ()
        yield from self._roles() if any(ref.kind.endswith("RoleBinding") for ref in self._applied) else ()
        yield from self._measured_containers()

    def _mounted_keys(self, workload: Object) -> Iterator[Breakage]:
        live = self._before.find(workload.ref)
        had = _mounted_keys(self._before, live, self._old_objects) if live else {}
        for path, absent in _mounted_keys(self._after, workload, self._new_objects).items():
            if absent and not had.get(path):
                message = f"{path} would be an empty folder: its subPath names {absent}, which would not exist"
                advice = "Keep the key, or correct the subPath."
                yield Breakage.afterwards("pod-config-error", workload, message, advice, fails=path in had)

    def _pull_secrets(self, workload: Object) -> Iterator[Breakage]:
        """The nodes may have credentials of their own."""
        live = self._before.find(workload.ref)
        known = _pull_secret_names(self._before, live) if live else []
        for name in _pull_secret_names(self._after, workload):
            if name not in known and self._is_missing_secret(workload.namespace, name):
                message = f"its pull secret {name} does not exist, so a private image would not be pulled"
                advice = "Correct the name, or add the Secret."
                yield Breakage.afterwards("pod-image-pull-failing", workload, message, advice, fails=False)

    def _hosts(self, workload: Object) -> Iterator[Breakage]:
        """Of settings that name a Service today. A short name may as well be of a host outside."""
        before, after, namespace = self._before, self._after, workload.namespace
        live = before.find(workload.ref)
        old = addresses_of(before, live) if live else []
        served = {each.source for each in old if resolve(before, each.host, namespace)}
        for address in addresses_of(after, workload) if served else ():
            path = service_path(address.host, namespace)
            if address.source not in served or address in old or not path or resolve(after, address.host, namespace):
                continue
            place, _, name = path.partition("/")
            namesakes = [other for other in services(after) if other.endswith(f"/{name}")]
            if before.has_all("Service", place) and (namesakes or ".svc" in address.host):
                message = f"{address.source} would name Service {path}, which does not exist"
                message += f" (there is {listing(namesakes)})" if namesakes else ""
                advice = "Correct the address. A Service of another namespace is NAME.NAMESPACE."
                yield Breakage.afterwards("workload-address-unknown", workload, message, advice, fails=bool(namesakes))

    def _certificates(self, ingress: Object) -> Iterator[Breakage]:
        live, fields = self._before.find_any(ingress.ref), Fields.of(self._after, ingress)
        if any("cert-manager" in key or "acme" in key for key in fields["metadata"]["annotations"].mapping):
            return
        known = tls_secret_names(Fields.of(self._before, live)) if live else []
        names = tls_secret_names(fields)
        lost_one = any(each not in names and not self._is_missing_secret(ingress.namespace, each) for each in known)
        for name in names:
            if name not in known and self._is_missing_secret(ingress.namespace, name):
                message = f"its TLS Secret {name} does not exist, so clients would get a default certificate"
                advice = "Correct the name, or add the Secret."
                yield Breakage.afterwards("object-not-ready", ingress, message, advice, fails=lost_one)

    def _roles(self) -> Iterator[Breakage]:
        for grant in grants(self._after):
            is_new = grant.binding.ref in self._applied and not self._before.find_any(grant.binding.ref)
            if is_new and self._new_objects.exists(grant.role) is False:
                message = f"it grants nothing: {grant.role.kind} {grant.role.name} does not exist"
                advice = "Correct its roleRef, or add the role."
                yield Breakage.afterwards("object-not-ready", grant.binding, message, advice, fails=False)

    def _measured_containers(self) -> Iterator[Breakage]:
        """While a container is renamed, an HPA rightly has a metric for each name."""
        for hpa in self._after.hpas:
            if self._applied.isdisjoint((hpa.ref, hpa.target)):
                continue
            absent = _absent_containers(self._after, hpa.path)
            if absent and absent != _absent_containers(self._before, hpa.path):
                message = f"it measures the container {listing(absent)}, which {hpa.reference} would not have"
                is_blind = all(metric.id.container in absent for metric in hpa.metrics)
                advice = "Correct the container in its metric."
                yield Breakage.afterwards("hpa-not-scaling", hpa, message, advice, fails=is_blind)

    def _is_missing_secret(self, namespace: str, name: str) -> bool:
        is_missing = self._new_objects.exists(Ref("Secret", namespace, name)) is False
        return is_missing and (namespace, name) not in self._secrets_to_come


def _mounted_keys(snapshot: Snapshot, workload: Object, objects: Policies) -> dict[str, str]:
    """By the path of each mount of one key: that key in words if it is absent, and otherwise nothing."""
    spec, found = spec_of(snapshot, workload).fields, {}
    volumes = {str(each["name"]): each for each in spec["volumes"].items}
    for container in spec["initContainers"].items + spec["containers"].items:
        for mount in (each for each in container["volumeMounts"].items if each["subPath"]):
            volume, key = volumes.get(str(mount["name"]), Fields(None)), str(mount["subPath"]).removeprefix("./")
            kind, source = ("Secret", volume["secret"]) if volume["secret"] else ("ConfigMap", volume["configMap"])
            ref = Ref(kind, workload.namespace, str(source["secretName"] or source["name"]))
            holder = objects.get(ref)
            if holder and not source["items"].items and source["optional"].value is not True:
                found[str(mount["mountPath"])] = "" if key in keys_of(holder) else f"key {key} of {kind} {ref.name}"
    return found


def _pull_secret_names(snapshot: Snapshot, workload: Object) -> list[str]:
    return [str(each["name"]) for each in spec_of(snapshot, workload).fields["imagePullSecrets"].items if each["name"]]


def _absent_containers(snapshot: Snapshot, path: str) -> list[str]:
    """Of the HPA at this path. Its pods tell, since they also have what was injected."""
    hpa = snapshot.index(Hpa).get(path)
    workload = snapshot.workload(hpa.target) if hpa else None
    pods = [pod for pod in pods_of(snapshot, workload) if pod.live] if workload else []
    if not (hpa and pods):
        return []
    names = {"", *(container.name for pod in pods for container in pod.resources.running)}
    return sorted({metric.id.container for metric in hpa.metrics} - names)
