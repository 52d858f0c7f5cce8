"""Claims, volumes and storage classes."""

from analyzer.loading.kinds.common import ApiObject, Context, WrittenResources
from analyzer.loading.kinds.pod_spec import Resources
from analyzer.model import storage as model
from analyzer.model.base import ApiValue, Ref
from analyzer.model.constraints import NodeSelector, NodeSelectorTerm
from analyzer.model.quantity import parse_quantity
from analyzer.model.selector import Requirement, Selector


class StorageStatus(ApiValue, frozen=True):
    phase: str = ""


class ClaimSpec(ApiValue, frozen=True):
    volume_name: str = ""
    storage_class_name: str = ""
    access_modes: tuple[str, ...] = ()
    volume_mode: str = "Filesystem"
    resources: Resources = Resources()
    selector: Selector | None = None


class PersistentVolumeClaim(ApiObject, frozen=True, kw_only=True):
    spec: ClaimSpec = ClaimSpec()
    status: StorageStatus = StorageStatus()

    def to_model(self, context: Context) -> model.Claim:
        spec, notes = self.spec, self.metadata.annotations
        return model.Claim(
            **context.object_fields(self.metadata),
            volume_name=spec.volume_name,
            bound=bool(spec.volume_name) and (notes.bind_completed is not None or self.status.phase == "Bound"),
            lost=self.status.phase == "Lost",
            storage_class=notes.storage_class or spec.storage_class_name,
            access_modes=spec.access_modes,
            volume_mode=spec.volume_mode,
            size=parse_quantity(spec.resources.requests.get("storage", 0)).value,
            selector=spec.selector,
            selected_node=notes.selected_node,
        )


class VolumeAffinity(ApiValue, frozen=True):
    required: NodeSelector | None = None


class ClaimReference(ApiValue, frozen=True):
    namespace: str = ""
    name: str = ""


class VolumeSpec(ApiValue, frozen=True):
    node_affinity: VolumeAffinity = VolumeAffinity()
    storage_class_name: str = ""
    access_modes: tuple[str, ...] = ()
    volume_mode: str = "Filesystem"
    capacity: WrittenResources = {}
    claim_ref: ClaimReference | None = None


class PersistentVolume(ApiObject, frozen=True, kw_only=True):
    spec: VolumeSpec = VolumeSpec()
    status: StorageStatus = StorageStatus()

    def to_model(self, context: Context) -> model.Volume:
        spec = self.spec
        return model.Volume(
            **context.object_fields(self.metadata, namespaced=False),
            node_affinity=spec.node_affinity.required,
            storage_class=self.metadata.annotations.storage_class or spec.storage_class_name,
            access_modes=spec.access_modes,
            volume_mode=spec.volume_mode,
            size=parse_quantity(spec.capacity.get("storage", 0)).value,
            claim=Ref(model.Claim.KIND, spec.claim_ref.namespace, spec.claim_ref.name) if spec.claim_ref else None,
            available=self.status.phase == "Available",
        )


class TopologyTerm(ApiValue, frozen=True):
    match_label_expressions: tuple[Requirement, ...] = ()


class StorageClass(ApiObject, frozen=True, kw_only=True):
    provisioner: str = ""
    volume_binding_mode: str = ""
    allowed_topologies: tuple[TopologyTerm, ...] = ()

    def to_model(self, context: Context) -> model.StorageClass:
        terms = tuple(
            NodeSelectorTerm(tuple(Requirement(each.key, "In", each.values) for each in term.match_label_expressions))
            for term in self.allowed_topologies
        )
        return model.StorageClass(
            **context.object_fields(self.metadata, namespaced=False),
            waits_for_pod=self.volume_binding_mode == "WaitForFirstConsumer",
            provisions=self.provisioner not in ("", "kubernetes.io/no-provisioner"),
            topologies=NodeSelector(terms) if terms else None,
        )
