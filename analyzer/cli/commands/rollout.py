"""`kubesnap rollout`."""

from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.kubectl import Namespace, say_on_stderr, targets_argument
from analyzer.cli.options import AllNamespaces, Selector
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError, NotFoundError


def rollout(
    source: SnapshotOptions,
    action: Annotated[
        str, typer.Argument(metavar="history", help="The only action.", autocompletion=lambda: ["history"])
    ],
    targets: Annotated[list[str], targets_argument("deployment", "statefulset", "daemonset")],
    namespace: Namespace = "default",
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    revision: Annotated[
        int, typer.Option(min=0, metavar="N", show_default=False, help="Show this revision's pod template.")
    ] = 0,
) -> None:
    """List the revisions of a Deployment, StatefulSet or DaemonSet.

    It needs the ReplicaSets of a Deployment, and the ControllerRevisions of the others.

    \b
    Examples:
      kubesnap rollout history deployment/checkout -n shop -f dump.yaml
      kubesnap rollout history deployment/checkout -n shop --revision 3 -f dump.yaml
    """
    from analyzer.kubectl.request import parse_request
    from analyzer.kubectl.rollout import gap_warnings, history, require_history
    from analyzer.masking.masker import Masker

    if action != "history":
        raise KubesnapError(
            f'"rollout {action}" does not work on a snapshot: use `rollout history`, '
            "or `describe` for a rollout's progress"
        )
    request = parse_request(targets, None if all_namespaces else namespace, selector, False)
    snapshot = source.load_anything(source.inputs())
    found = request.find(snapshot)
    require_history(found.kinds)
    failed = bool(found.errors)
    for workload in found.objects:
        try:
            lines = history(snapshot, workload, revision).splitlines(keepends=True)
            # A template is nothing but settings, so only those that are credentials are masked.
            console.write_verbatim(map(Masker(lines, [snapshot], only_named=True).mask, lines))
        except NotFoundError as error:
            console.say("error", str(error))
            failed = True
    say_on_stderr(snapshot, request, found, gap_warnings(snapshot, found.objects))
    source.finish(snapshot, failed=failed)
