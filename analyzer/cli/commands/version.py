"""`kubesnap version`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from analyzer.cli import console
from analyzer.cli.options import Paths, format_option
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError
from analyzer.model.words import counted
from analyzer.version import __version__

if TYPE_CHECKING:
    from analyzer.model.snapshot import Snapshot


def version(
    source: SnapshotOptions,
    paths: Paths = None,
    client: Annotated[bool, typer.Option("--client", help="Only kubesnap's version; read no snapshot.")] = False,
    short: Annotated[bool, typer.Option("--short", hidden=True, help="Always.")] = False,
    format_: Annotated[str | None, format_option("json", "yaml")] = None,
) -> None:
    """Print kubesnap's version, and the cluster's if the snapshot has it.

    \b
    Examples:
      kubesnap version bundle.tar.gz
    """
    if format_ not in (None, "json", "yaml"):
        raise KubesnapError(f'version has no format "{format_}": use json, yaml')
    snapshot = None if client else _snapshot_if_any(source, paths)
    versions = _versions(snapshot)
    if format_ == "json":
        console.write([json.dumps(versions, indent=2), "\n"])
    elif format_ == "yaml":
        from analyzer.kubectl.yaml_writer import to_yaml

        console.write([to_yaml(versions)])
    else:
        console.write_verbatim(_lines(versions))
    if snapshot:
        if not snapshot.version:
            console.say("warning", "the snapshot does not have the API server's version. Ask for: kubectl version")
        source.finish(snapshot)


def _snapshot_if_any(source: SnapshotOptions, paths: list[str] | None) -> "Snapshot | None":
    try:
        inputs = source.inputs(paths)
    except KubesnapError as error:
        if paths or source.filenames:
            raise
        console.say("", f"No cluster version: {error}")
        return None
    return source.load_anything(inputs)


def _versions(snapshot: "Snapshot | None") -> dict[str, Any]:
    """Under the keys of kubectl and oc, where they have one."""
    versions: dict[str, Any] = {"clientVersion": {"gitVersion": __version__}}
    if snapshot:
        from analyzer.kubectl.inventory import kubelet_versions, openshift_version

        versions["serverVersion"] = {"gitVersion": snapshot.version} if snapshot.version else None
        versions["openshiftVersion"] = openshift_version(snapshot)
        versions["kubeletVersions"] = kubelet_versions(snapshot)
    return versions


def _lines(versions: dict[str, Any]) -> Iterator[str]:
    yield f"Client Version: kubesnap {__version__}\n"
    if server := versions.get("serverVersion"):
        yield f"Server Version: {server['gitVersion']}\n"
    if openshift := versions.get("openshiftVersion"):
        yield f"OpenShift Version: {openshift}\n"
    for kubelet, nodes in versions.get("kubeletVersions", {}).items():
        yield f"Kubelet Version: {kubelet} ({counted(nodes, 'node')})\n"
