"""`kubesnap top`."""

from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.kubectl import Namespace, NoHeaders, say_on_stderr, targets_argument
from analyzer.cli.options import AllNamespaces, Selector
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.kinds import KINDS, parse_kind
from analyzer.model.words import counted, listing


def top(
    source: SnapshotOptions,
    targets: Annotated[list[str], targets_argument("nodes", "pods")],
    namespace: Namespace = "default",
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    sort_by: Annotated[str | None, typer.Option(metavar="cpu|memory", help="The largest first.")] = None,
    containers: Annotated[bool, typer.Option("--containers", help="A row for each container of a pod.")] = False,
    with_sum: Annotated[bool, typer.Option("--sum", help="End with the sum of the pods.")] = False,
    show_capacity: Annotated[
        bool, typer.Option("--show-capacity", help="Show node usage as a share of capacity, not of allocatable.")
    ] = False,
    no_headers: NoHeaders = False,
) -> None:
    """Show the cpu and memory usage of nodes or pods, if the snapshot has metrics.

    It reads the metrics API's objects or a kubelet's summary, and exits 1 if the snapshot has neither.

    \b
    Examples:
      kubesnap top nodes -f bundle.tar.gz
      kubesnap top pods -A --sort-by memory -f bundle.tar.gz
    """
    from analyzer.kubectl.request import Found, parse_request
    from analyzer.kubectl.top import TopOptions, node_usage, nodes_table, pod_usage, pods_table, unmeasured_pods
    from analyzer.model.lookup import not_found

    if sort_by not in (None, "cpu", "memory"):
        raise KubesnapError(f'--sort-by takes cpu or memory, not "{sort_by}"')
    request = parse_request(targets, None if all_namespaces else namespace, selector, False)
    kind, *others = {parse_kind(target.type, ("Node", "Pod")) for target in request.targets}
    if others:
        raise KubesnapError("top shows either nodes or pods")
    metrics = KINDS[f"{kind.kind}Metrics"]
    snapshot = source.load_anything(source.inputs())
    if not snapshot.of_kind(metrics):
        raise NotFoundError(
            f"the snapshot has no metrics of {kind.plural}. `kubesnap capacity` shows what is requested. "
            f"Collect them with: {metrics.collect_command}"
        )
    options = TopOptions(
        sort_by=sort_by, headers=not no_headers, containers=containers, with_sum=with_sum, of_capacity=show_capacity
    )
    warnings = []
    if kind.namespaced:
        usages = pod_usage(snapshot, request)
        table = pods_table(usages, all_namespaces, options)
        if unmeasured := [pod.path for pod in unmeasured_pods(snapshot, request)]:
            warnings.append(f"no metrics of {counted(len(unmeasured), 'running pod')}: {listing(unmeasured)}")
    else:
        usages = node_usage(snapshot, request)
        table = nodes_table(usages, options)
    if usages:
        console.write_verbatim(table)
    missing = sorted(set(request.names) - {usage.obj.name for usage in usages})
    errors = [
        f"Error from server (NotFound): {not_found(snapshot, metrics, name, request.namespace)}" for name in missing
    ]
    say_on_stderr(snapshot, request, Found([metrics], [usage.obj for usage in usages], errors), warnings)
    source.finish(snapshot, failed=bool(errors))
