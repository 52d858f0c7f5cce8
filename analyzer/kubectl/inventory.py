"""`api-resources` and `version`: what a snapshot holds, and which cluster it is of."""

from collections import Counter
from collections.abc import Iterator, Sequence

from analyzer.kubectl.api_resources import short_names
from analyzer.kubectl.tabwriter import align_table
from analyzer.model.fields import Fields
from analyzer.model.kinds import Kind
from analyzer.model.record import GroupKind
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import version_numbers

_CLUSTER_VERSION = GroupKind("config.openshift.io", "ClusterVersion")


def count_of(snapshot: Snapshot, kind: Kind, namespace: str | None) -> int:
    return sum(namespace in (None, obj.namespace) for obj in snapshot.of_kind(kind).values())


def resources_table(snapshot: Snapshot, kinds: Sequence[Kind], namespace: str | None, headers: bool) -> Iterator[str]:
    rows = [["NAME", "SHORTNAMES", "APIVERSION", "NAMESPACED", "KIND", "COUNT"]] if headers else []
    for kind in kinds:
        names, count = ",".join(short_names(snapshot, kind)), count_of(snapshot, kind, namespace)
        rows.append([kind.plural, names, kind.api_version, str(kind.namespaced).lower(), kind.kind, str(count)])
    return align_table("\t".join(row) for row in rows)


def kubelet_versions(snapshot: Snapshot) -> dict[str, int]:
    """How many nodes run each, oldest first."""
    counts = Counter(node.system.kubelet_version for node in snapshot.nodes if node.system.kubelet_version)
    return {version: counts[version] for version in sorted(counts, key=version_numbers)}


def openshift_version(snapshot: Snapshot) -> str | None:
    """That of the last update that was completed."""
    for record in snapshot.records.get(_CLUSTER_VERSION, {}).values():
        for update in Fields.of(snapshot, record)["status"]["history"].items:
            if str(update["state"]) == "Completed":
                return str(update["version"])
    return None
