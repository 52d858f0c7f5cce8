"""Claims, volumes and storage classes, as far as they decide where a pod can run."""

from analyzer.model.base import Object, Ref
from analyzer.model.constraints import NodeSelector
from analyzer.model.selector import Selector


class Claim(Object, frozen=True):
    KIND = "PersistentVolumeClaim"

    volume_name: str = ""
    bound: bool = False
    lost: bool = False
    storage_class: str = ""
    access_modes: tuple[str, ...] = ()
    volume_mode: str = "Filesystem"
    size: int = 0
    selector: Selector | None = None
    selected_node: str = ""


class Volume(Object, frozen=True):
    KIND = "PersistentVolume"

    node_affinity: NodeSelector | None = None
    storage_class: str = ""
    access_modes: tuple[str, ...] = ()
    volume_mode: str = "Filesystem"
    size: int = 0
    claim: Ref | None = None
    available: bool = False


class StorageClass(Object, frozen=True):
    KIND = "StorageClass"

    waits_for_pod: bool = False
    provisions: bool = True
    topologies: NodeSelector | None = None
