"""`whatif` as the library and the command line offer it: with the paths of manifests."""

import os
from collections.abc import Mapping, Sequence

from analyzer.checks.config import DEFAULT_CONFIG, Config
from analyzer.features.whatif.answer import answer
from analyzer.features.whatif.manifests.reading import load_manifests
from analyzer.features.whatif.request import Request
from analyzer.features.whatif.results import WhatIf
from analyzer.features.whatif.upgrade.upgrade import target_version
from analyzer.masking.results import masked
from analyzer.model.errors import KubesnapError
from analyzer.model.snapshot import Snapshot


def whatif(
    snapshot: Snapshot,
    *,
    drain: Sequence[str] = (),
    scale: Mapping[str, int] | None = None,
    hpa_max: bool = False,
    add_nodes: Mapping[str, int] | None = None,
    namespaces: Sequence[str] = (),
    apply: Sequence[str | os.PathLike[str]] = (),
    consolidate: bool = False,
    keep_free: float | None = None,
    upgrade: str | None = None,
    config: Config | None = None,
) -> WhatIf:
    """Admit and place the pods that the changes displace or add.

    `drain` takes node names and label selectors, `scale` maps `KIND/NAME` to replicas, and `add_nodes` maps
    a node to its number of copies. Pods that are pending already are placed too when nodes are added.
    `apply` takes files and folders of manifests. One without a namespace goes into that of `namespaces`.
    `consolidate` finds nodes that could go after all that, with `keep_free` percent of cpu and memory left free.
    `upgrade` is a version of Kubernetes to go to. The manifests are then judged for that version.
    `config` gives the doubts that are accepted, and the rules that judge the cluster afterwards.
    """
    if keep_free is not None and not consolidate:
        raise KubesnapError("--keep-free needs --consolidate")
    if not (drain or scale or hpa_max or add_nodes or apply or consolidate or upgrade):
        options = "--apply, --drain, --scale, --hpa-max, --add-node, --consolidate or --upgrade"
        raise KubesnapError(f"nothing to change: give {options}")
    if consolidate and upgrade:
        raise KubesnapError("--upgrade does not go with --consolidate: give the nodes that would go with --drain")
    paths = [apply] if isinstance(apply, str | os.PathLike) else apply
    if paths and len(set(namespaces)) > 1:
        raise KubesnapError("--apply takes one -n: the namespace of the manifests that name none")
    snapshot = snapshot.without_pasted("whatif")
    version = target_version(snapshot, upgrade) if upgrade else ()
    manifests = load_manifests(paths, snapshot, namespaces[0] if namespaces else "default", version)
    config = config or DEFAULT_CONFIG
    request = Request(
        drain=[drain] if isinstance(drain, str) else drain,
        scale=scale or {},
        hpa_max=hpa_max,
        add_nodes=add_nodes or {},
        namespaces=namespaces,
        accept=config.accept,
        version=version,
    )
    result = answer(snapshot, request, manifests, config, (keep_free or 0) if consolidate else None)
    return masked(result, snapshot, manifests=manifests)
