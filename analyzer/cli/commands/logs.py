"""`kubesnap logs`."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import completion, console
from analyzer.cli.options import AllNamespaces, Selector
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError
from analyzer.model.times import parse_moment

if TYPE_CHECKING:
    from analyzer.kubectl.log_output import LogOutput
    from analyzer.kubectl.logs import PodLog
    from analyzer.model.snapshot import Snapshot

_TAIL_WITH_SELECTOR = 10


def logs(
    source: SnapshotOptions,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[POD | KIND/NAME] [CONTAINER]",
            help="A pod, a workload or Service to pick a pod from, or node/NAME.",
            autocompletion=completion.pods,
        ),
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option(
            "--namespace",
            "-n",
            metavar="NAME",
            help="The namespace. [default: default; in a search, all]",
            autocompletion=completion.namespaces,
        ),
    ] = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    container: Annotated[
        str | None,
        typer.Option("--container", "-c", metavar="NAME", help="The container; of a node, the unit, such as kubelet."),
    ] = None,
    all_containers: Annotated[bool, typer.Option("--all-containers", help="Init containers too.")] = False,
    all_pods: Annotated[bool, typer.Option("--all-pods", help="Every pod of the workload. Implies --prefix.")] = False,
    previous: Annotated[bool, typer.Option("--previous", "-p", help="The log from before the last restart.")] = False,
    tail: Annotated[
        int | None,
        typer.Option(metavar="N", min=-1, help="Only the last lines; -1 for all. [default: all; with -l, 10]"),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(
            "--since",
            "--since-time",
            metavar="AGE|TIME",
            help="Only lines newer than this time, or than this long before the capture.",
        ),
    ] = None,
    until: Annotated[
        str | None,
        typer.Option("--until-time", "--until", metavar="AGE|TIME", help="Only lines up to this time."),
    ] = None,
    merge: Annotated[
        bool, typer.Option("--merge", help="Merge the logs by time. [default: with --since-time or --until-time]")
    ] = False,
    timestamps: Annotated[bool, typer.Option("--timestamps", help="Show each line's time, if collected.")] = False,
    prefix: Annotated[bool, typer.Option("--prefix", help="Show each line's pod and container.")] = False,
    grep: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Search every log for a regular expression.")
    ] = None,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="With --grep.")] = False,
    context: Annotated[
        int, typer.Option("-C", metavar="N", min=0, max=100_000, help="With --grep, N lines around each match.")
    ] = 0,
    follow: Annotated[bool, typer.Option("--follow", hidden=True, help="Ignored: the log has ended.")] = False,
    max_log_requests: Annotated[int, typer.Option(hidden=True, help="Ignored.")] = 0,
) -> None:
    """Print the log of a container or a node, or search all logs.

    With no pod, --grep and a time window read every log: current, previous and rotated ones, and the nodes' own.
    A time without a zone is taken as UTC. -f names the snapshot, as everywhere: there is nothing to follow.

    \b
    Examples:
      kubesnap logs checkout-6d4f7c9b8-x2k9p -n shop --previous -f bundle.tar.gz
      kubesnap logs deployment/checkout -n shop --tail 50 -f bundle.tar.gz
      kubesnap logs node/worker-1 -c kubelet -f bundle.tar.gz
      kubesnap logs --grep 'connection refused' -C 2 -f bundle.tar.gz
      kubesnap logs --since-time 2026-03-12T14:09:00Z --until-time 2026-03-12T14:12:00Z -f bundle.tar.gz
    """
    from analyzer.kubectl.log_output import LogOutput, ShownLog
    from analyzer.kubectl.log_search import Search, compiled, named_node
    from analyzer.kubectl.log_text import LogOptions
    from analyzer.kubectl.logs import LogRequest, find_logs
    from analyzer.model.selector import parse_selector

    is_search = grep is not None or (bool(since or until or merge) and not (targets or selector))
    target, container = _pod_and_container(targets or [], container, selector, is_search)
    if container and all_containers:
        raise KubesnapError("give either a container or --all-containers")
    if context and grep is None:
        raise KubesnapError("-C needs --grep")
    pattern = None if grep is None else compiled(grep, ignore_case)
    request = LogRequest(
        target=target,
        namespace=None if all_namespaces else namespace or (None if is_search else "default"),
        selector=parse_selector(selector),
        container=container,
        all_containers=all_containers,
        all_pods=all_pods or is_search,
        previous=previous,
    )
    snapshot = source.load_anything(source.inputs(), whole_logs=True)
    is_cut_by_default = tail is None and bool(selector) and not (is_search or until or merge)
    options = LogOptions(
        tail=_TAIL_WITH_SELECTOR if is_cut_by_default else None if tail == -1 else tail,
        since=_moment(snapshot, since, "--since"),
        until=_moment(snapshot, until, "--until-time"),
        timestamps=timestamps,
        pattern=pattern,
        context=context,
    )
    is_merged = merge or bool(since or until)
    if is_search or named_node(target):
        search = Search(snapshot, request)
        shown = search.logs()
        output = LogOutput(snapshot, shown, options)
        _print(output, is_merged or bool(named_node(target)), search.unread())
        if output.is_empty and tail != 0:
            raise search.nothing_found(len(shown))
    else:
        found = find_logs(snapshot, request, lambda note: console.say("", note))
        if is_cut_by_default:
            console.say("", f"With -l, the last {options.tail} lines of each log are shown; --tail -1 shows all.")
        has_prefix = prefix or all_pods or (len(found) > 1 and bool(merge or until))
        shown = [ShownLog(each.log, _prefix(each) if has_prefix else "") for each in found]
        _print(LogOutput(snapshot, shown, options), is_merged, ())
    source.finish(snapshot)


def _pod_and_container(
    targets: list[str], container: str | None, selector: str, is_search: bool
) -> tuple[str | None, str | None]:
    if not (targets or selector or is_search):
        raise KubesnapError("name a pod or KIND/NAME, or give -l, --grep or a time. Here -f names the snapshot")
    if targets and selector:
        raise KubesnapError("give either a pod or -l")
    if len(targets) > 2 or (len(targets) == 2 and container):
        raise KubesnapError("give one pod and at most one container; the snapshot goes after -f")
    if len(targets) == 2:
        return targets[0], targets[1]
    return (targets[0] if targets else None), container


def _prefix(found: "PodLog") -> str:
    """A line of a file that holds every container may be of any."""
    container = "" if found.log.mixes_containers else f"/{found.log.container}"
    return f"[pod/{found.pod}{container}] "


def _moment(snapshot: "Snapshot", written: str | None, option: str) -> datetime | None:
    moment = parse_moment(written, option, snapshot.now)
    if written and moment is None:
        raise KubesnapError(f"{option}: the snapshot does not tell when it was captured: give a time, or --now")
    return moment


def _print(output: "LogOutput", merged: bool, unread: Iterable[str]) -> None:
    console.write_bytes(output.pieces(merged))
    for warning in (*output.warnings(), *unread):
        console.say("warning", warning)
