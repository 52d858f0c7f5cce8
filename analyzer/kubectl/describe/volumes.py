"""Pods' volumes and persistent volumes: a table of sources, each with its heading and its rows."""

from collections.abc import Callable, Sequence

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, UNSET, Lines
from analyzer.kubectl.describe.parts import go_list, or_unset, storage_class
from analyzer.model.fields import Fields

Rows = Callable[[Fields], Lines]
Sources = dict[str, tuple[str, *tuple[Rows, ...]]]
_LIFETIME = "mount on the host that shares a pod's lifetime"


def volumes(entries: Sequence[Fields], in_template: bool = False) -> Lines:
    title_indent, name_indent = ("  ", "   ") if in_template else ("", "  ")
    yield f"{title_indent}Volumes:" if entries else f"{title_indent}Volumes:\t{NONE}"
    for volume in entries:
        yield f"{name_indent}{volume['name']}:"
        yield from _source(volume, _SOURCES)


def persistent_source(spec: Fields) -> Lines:
    yield "Source:"
    yield from _source(spec, _PERSISTENT_SOURCES)


def _source(volume: Fields, sources: Sources) -> Lines:
    key = next((key for key in sources if volume[key]), None)
    if key is None:
        yield "  <unknown>"
        return
    heading, *rows = sources[key]
    yield f"    Type:\t{heading}"
    for row in rows:
        yield from common.indented(2, row(volume[key]))


def _row(title: str, key: str, show: Callable[[Fields], str] = str) -> Rows:
    return lambda source: iter([f"{title}\t{show(source[key])}"])


def _flag(field: Fields) -> str:
    return field.flag


def _number(field: Fields) -> str:
    return field.number


def _or_none(field: Fields) -> str:
    return str(field) if field else NONE


def _go_map(field: Fields) -> str:
    return f"map[{' '.join(f'{key}:{value}' for key, value in sorted(field.mapping.items()))}]"


def _go_reference(field: Fields) -> str:
    return f"&LocalObjectReference{{Name:{field['name']},}}" if field else "nil"


def _go_secret_reference(field: Fields) -> str:
    return f"&SecretReference{{Name:{field['name']},Namespace:{field['namespace']},}}" if field else "nil"


def _size_limit(field: Fields) -> str:
    return str(field.quantity) if field.quantity.nanos > 0 else UNSET


def _downward_items(source: Fields) -> Lines:
    yield "Items:"
    for item in source["items"].items:
        for reference, key in (("fieldRef", "fieldPath"), ("resourceFieldRef", "resource")):
            if item[reference]:
                yield f"  {item[reference][key]} -> {item['path']}"


def _projections(source: Fields) -> Lines:
    for each in source["sources"].items:
        if each["secret"] or (each["configMap"] and not each["downwardAPI"]):
            named = each["secret"] or each["configMap"]
            yield f"{'SecretName' if each['secret'] else 'ConfigMapName'}:\t{named['name']}"
            yield f"Optional:\t{named['optional'].flag}"
        elif each["downwardAPI"]:
            yield "DownwardAPI:\ttrue"
        elif each["serviceAccountToken"]:
            yield f"TokenExpirationSeconds:\t{each['serviceAccountToken']['expirationSeconds'].number}"


def _attributes(source: Fields) -> Lines:
    pairs = sorted(source["volumeAttributes"].mapping.items())
    entries = [f"    {common.shortened(f'{key}={value}', common.LONGEST_ANNOTATION)}" for key, value in pairs]
    first, *rest = common.listed("VolumeAttributes", entries)
    yield first
    yield from (f"    {line}" for line in rest)


def _claim_template(source: Fields) -> Lines:
    if not (template := source["volumeClaimTemplate"]):
        return
    spec, notes = template["spec"], template["metadata"]["annotations"].mapping
    yield f"StorageClass:\t{storage_class(template)}"
    yield f"Volume:\t{spec['volumeName']}"
    # kubectl indents each piece that it writes, and it writes these lines in two or three pieces.
    for line in common.labels("Labels", template["metadata"]["labels"].mapping):
        yield line.replace("\t", "    \t    " if line.startswith("\t") else "\t    ", 1)
    for line in common.annotations(notes):
        yield line if line.startswith("\t  ") else line.replace("\t", "\t    ", 1)
    yield f"Capacity:\t{'0' if str(spec['volumeName']) else ''}"
    yield "Access Modes:\t"
    yield from common.optional("VolumeMode", spec["volumeMode"])
    yield from data_source(spec)


def data_source(claim_spec: Fields) -> Lines:
    if data := claim_spec["dataSource"]:
        yield "DataSource:"
        yield from [f"  APIGroup:\t{data['apiGroup']}"] if data["apiGroup"] else ()
        yield f"  Kind:\t{data['kind']}"
        yield f"  Name:\t{data['name']}"


_FS_TYPE, _READ_ONLY = _row("FSType:", "fsType"), _row("ReadOnly:", "readOnly", _flag)
_OPTIONAL, _SECRET = _row("Optional:", "optional", _flag), _row("SecretRef:", "secretRef", _go_reference)
_PARTITION, _VOLUME_ID = _row("Partition:", "partition", _number), _row("VolumeID:", "volumeID")
_PATH, _DRIVER, _VOLUME_NAME = _row("Path:", "path"), _row("Driver:", "driver"), _row("VolumeName:", "volumeName")
_SECRET_NAME, _ENDPOINTS = _row("SecretName:", "secretName"), _row("EndpointsName:", "endpoints")

_SOURCES: Sources = {
    "hostPath": ("HostPath (bare host directory volume)", _PATH, _row("HostPathType:", "type", _or_none)),
    "emptyDir": (
        "EmptyDir (a temporary directory that shares a pod's lifetime)",
        _row("Medium:", "medium"), _row("SizeLimit:", "sizeLimit", _size_limit),
    ),
    "gcePersistentDisk": (
        "GCEPersistentDisk (a Persistent Disk resource in Google Compute Engine)",
        _row("PDName:", "pdName"), _FS_TYPE, _PARTITION, _READ_ONLY,
    ),
    "awsElasticBlockStore": (
        "AWSElasticBlockStore (a Persistent Disk resource in AWS)", _VOLUME_ID, _FS_TYPE, _PARTITION, _READ_ONLY,
    ),
    "gitRepo": (
        "GitRepo (a volume that is pulled from git when the pod is created)",
        _row("Repository:", "repository"), _row("Revision:", "revision"),
    ),
    "secret": ("Secret (a volume populated by a Secret)", _SECRET_NAME, _OPTIONAL),
    "configMap": ("ConfigMap (a volume populated by a ConfigMap)", _row("Name:", "name"), _OPTIONAL),
    "nfs": ("NFS (an NFS mount that lasts the lifetime of a pod)", _row("Server:", "server"), _PATH, _READ_ONLY),
    "iscsi": (
        "ISCSI (an ISCSI Disk resource that is attached to a kubelet's host machine and then exposed to the pod)",
        _row("TargetPortal:", "targetPortal"), _row("IQN:", "iqn"), _row("Lun:", "lun", _number),
        _row("ISCSIInterface", "iscsiInterface"), _FS_TYPE, _READ_ONLY, _row("Portals:", "portals", go_list),
        _row("DiscoveryCHAPAuth:", "chapAuthDiscovery", _flag), _row("SessionCHAPAuth:", "chapAuthSession", _flag),
        _SECRET, _row("InitiatorName:", "initiatorName", _or_none),
    ),
    "glusterfs": (f"Glusterfs (a Glusterfs {_LIFETIME})", _ENDPOINTS, _PATH, _READ_ONLY),
    "persistentVolumeClaim": (
        "PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)",
        _row("ClaimName:", "claimName"), _READ_ONLY,
    ),
    "ephemeral": (
        "EphemeralVolume (an inline specification for a volume that gets created and deleted with the pod)",
        _claim_template,
    ),
    "rbd": (
        f"RBD (a Rados Block Device {_LIFETIME})",
        _row("CephMonitors:", "monitors", go_list), _row("RBDImage:", "image"), _FS_TYPE, _row("RBDPool:", "pool"),
        _row("RadosUser:", "user"), _row("Keyring:", "keyring"), _SECRET, _READ_ONLY,
    ),
    "quobyte": (
        f"Quobyte (a Quobyte {_LIFETIME})", _row("Registry:", "registry"), _row("Volume:", "volume"), _READ_ONLY,
    ),
    "downwardAPI": ("DownwardAPI (a volume populated by information about the pod)", _downward_items),
    "azureDisk": (
        "AzureDisk (an Azure Data Disk mount on the host and bind mount to the pod)",
        _row("DiskName:", "diskName"), _row("DiskURI:", "diskURI"), _row("Kind: ", "kind"), _FS_TYPE,
        _row("CachingMode:", "cachingMode"), _READ_ONLY,
    ),
    "vsphereVolume": (
        "vSphereVolume (a Persistent Disk resource in vSphere)",
        _row("VolumePath:", "volumePath"), _FS_TYPE, _row("StoragePolicyName:", "storagePolicyName"),
    ),
    "cinder": ("Cinder (a Persistent Disk resource in OpenStack)", _VOLUME_ID, _FS_TYPE, _READ_ONLY, _SECRET),
    "photonPersistentDisk": (
        "PhotonPersistentDisk (a Persistent Disk resource in photon platform)", _row("PdID:", "pdID"), _FS_TYPE,
    ),
    "portworxVolume": ("PortworxVolume (a Portworx Volume resource)", _VOLUME_ID),
    "scaleIO": (
        "ScaleIO (a persistent volume backed by a block device in ScaleIO)",
        _row("Gateway:", "gateway"), _row("System:", "system"), _row("Protection Domain:", "protectionDomain"),
        _row("Storage Pool:", "storagePool"), _row("Storage Mode:", "storageMode"), _VOLUME_NAME, _FS_TYPE, _READ_ONLY,
    ),
    "cephfs": (
        f"CephFS (a CephFS {_LIFETIME})",
        _row("Monitors:", "monitors", go_list), _PATH, _row("User:", "user"), _row("SecretFile:", "secretFile"),
        _SECRET, _READ_ONLY,
    ),
    "storageos": (
        "StorageOS (a StorageOS Persistent Disk resource)",
        _VOLUME_NAME, _row("VolumeNamespace:", "volumeNamespace"), _FS_TYPE, _READ_ONLY,
    ),
    "fc": (
        "FC (a Fibre Channel disk)",
        _row("TargetWWNs:", "targetWWNs", lambda field: ", ".join(field.strings)), _row("LUN:", "lun", _or_none),
        _FS_TYPE, _READ_ONLY,
    ),
    "azureFile": (
        "AzureFile (an Azure File Service mount on the host and bind mount to the pod)",
        _SECRET_NAME, _row("ShareName:", "shareName"), _READ_ONLY,
    ),
    "flexVolume": (
        "FlexVolume (a generic volume resource that is provisioned/attached using an exec based plugin)",
        _DRIVER, _FS_TYPE, _SECRET, _READ_ONLY, _row("Options:", "options", _go_map),
    ),
    "flocker": (
        "Flocker (a Flocker volume mounted by the Flocker agent)",
        _row("DatasetName:", "datasetName"), _row("DatasetUUID:", "datasetUUID"),
    ),
    "projected": ("Projected (a volume that contains injected data from multiple sources)", _projections),
    "csi": ("CSI (a Container Storage Interface (CSI) volume source)", _DRIVER, _FS_TYPE, _READ_ONLY, _attributes),
    "image": (
        "Image (a container image or OCI artifact)", _row("Reference:", "reference"), _row("PullPolicy:", "pullPolicy"),
    ),
}  # fmt: skip


def _with_row(key: str, after: Rows, *added: Rows) -> tuple[str, *tuple[Rows, ...]]:
    heading, *rows = _SOURCES[key]
    position = rows.index(after) + 1
    rows[position:position] = added
    return (heading, *rows)


def _with_namespaced_secret(key: str) -> tuple[str, *tuple[Rows, ...]]:
    heading, *rows = _SOURCES[key]
    return (
        heading,
        *(_row("SecretRef:", "secretRef", _go_secret_reference) if row is _SECRET else row for row in rows),
    )


_PERSISTENT_SOURCES: Sources = {
    **_SOURCES,
    **{key: _with_namespaced_secret(key) for key in ("iscsi", "rbd", "cinder", "cephfs", "flexVolume")},
    "local": ("LocalVolume (a persistent volume backed by local storage on a node)", _PATH),
    "csi": _with_row("csi", _FS_TYPE, _row("VolumeHandle:", "volumeHandle")),
    "azureFile": _with_row("azureFile", _SECRET_NAME, _row("SecretNamespace:", "secretNamespace")),
    "glusterfs": _with_row("glusterfs", _ENDPOINTS, _row("EndpointsNamespace:", "endpointsNamespace", or_unset)),
    "scaleIO": _with_row(
        "scaleIO",
        _VOLUME_NAME,
        _row("SecretName:", "secretRef", lambda secret: str(secret["name"])),
        _row("SecretNamespace:", "secretRef", lambda secret: str(secret["namespace"])),
    ),
}
