"""`kubesnap logs`."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import completion, console
from analyzer.cli.options import AllNamespaces, Selector, parse_moment
from analyzer.cli.snapshot_options import SnapshotOptions
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.model.words import counted

if TYPE_CHECKING:
    from analyzer.kubectl.log_text import LogOptions
    from analyzer.kubectl.logs import PodLog
    from analyzer.model.snapshot import Snapshot

_TAIL_WITH_SELECTOR = 10


def logs(
    source: SnapshotOptions,
    targets: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[POD | KIND/NAME] [CONTAINER]",
            help="A pod, or a workload or Service to pick a pod from.",
            autocompletion=completion.pods,
        ),
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option(
            "--namespace",
            "-n",
            metavar="NAME",
            help="The namespace. [default: default; with --grep, all]",
            autocompletion=completion.namespaces,
        ),
    ] = None,
    all_namespaces: AllNamespaces = False,
    selector: Selector = "",
    container: Annotated[
        str | None, typer.Option("--container", "-c", metavar="NAME", help="The container. [default: as kubectl picks]")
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
    timestamps: Annotated[bool, typer.Option("--timestamps", help="Show each line's time, if collected.")] = False,
    prefix: Annotated[bool, typer.Option("--prefix", help="Show each line's pod and container.")] = False,
    grep: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Search current and previous logs for a regular expression.")
    ] = None,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", "-i", help="With --grep.")] = False,
    follow: Annotated[bool, typer.Option("--follow", hidden=True, help="Ignored: the log has ended.")] = False,
    max_log_requests: Annotated[int, typer.Option(hidden=True, help="Ignored.")] = 0,
) -> None:
    """Print a container's log, or search all logs.

    -f names the snapshot, as everywhere: there is nothing to follow.

    \b
    Examples:
      kubesnap logs checkout-6d4f7c9b8-x2k9p -n shop --previous -f bundle.tar.gz
      kubesnap logs deployment/checkout -n shop --tail 50 -f bundle.tar.gz
      kubesnap logs --grep 'connection refused' -f bundle.tar.gz
    """
    from analyzer.kubectl.log_text import LogOptions
    from analyzer.kubectl.logs import LogRequest, find_logs, logs_to_search
    from analyzer.model.selector import parse_selector

    target, container = _pod_and_container(targets or [], container, selector, grep)
    if container and all_containers:
        raise KubesnapError("give either a container or --all-containers")
    pattern = None if grep is None else _compiled(grep, ignore_case)
    if all_namespaces:
        namespace = None
    elif not namespace:
        namespace = None if pattern else "default"
    request = LogRequest(
        target=target,
        namespace=namespace,
        selector=parse_selector(selector),
        container=container,
        all_containers=all_containers,
        all_pods=all_pods or pattern is not None,
        previous=previous,
    )
    snapshot = source.load_anything(source.inputs(), whole_logs=True)
    is_cut_by_default = tail is None and bool(selector) and not pattern
    if is_cut_by_default:
        tail = _TAIL_WITH_SELECTOR
    moment = parse_moment(since, "--since", snapshot.now)
    if since and moment is None:
        raise KubesnapError("--since: the snapshot does not tell when it was captured: give a time, or --now")
    options = LogOptions(tail=None if tail == -1 else tail, since=moment, timestamps=timestamps, pattern=pattern)
    if pattern:
        _search(snapshot, list(logs_to_search(snapshot, request)), options, request.namespace)
    else:
        found = find_logs(snapshot, request, lambda note: console.say("", note))
        if is_cut_by_default:
            console.say("", f"With -l, the last {tail} lines of each log are shown; --tail -1 shows all.")
        prefixes = [_prefix(each) if prefix or all_pods else "" for each in found]
        _print(snapshot, found, prefixes, options)
    source.finish(snapshot)


def _pod_and_container(
    targets: list[str], container: str | None, selector: str, grep: str | None
) -> tuple[str | None, str | None]:
    if not (targets or selector or grep is not None):
        raise KubesnapError("name a pod or KIND/NAME, or give -l or --grep. Here -f names the snapshot")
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


def _compiled(pattern: str, ignore_case: bool) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.IGNORECASE if ignore_case else re.NOFLAG)
    except (re.error, OverflowError, RecursionError) as error:
        raise KubesnapError(f'--grep: "{pattern}" is not a regular expression ({error})') from None


def _search(snapshot: "Snapshot", found: Sequence["PodLog"], options: "LogOptions", namespace: str | None) -> None:
    from analyzer.kubectl.logs import where_logs_are

    if not found:
        hint = f". {where_logs_are(snapshot, namespace)}" if snapshot.logs else ": it has no logs at all"
        raise NotFoundError(f"the snapshot has no such log to search{hint}")
    prefixes = []
    for each in found:
        name = "/".join(filter(None, (each.namespace, each.pod, each.log.container)))
        prefixes.append(f"[{name} previous] " if each.log.previous else f"[{name}] ")
    if not _print(snapshot, found, prefixes, options):
        raise NotFoundError(f"no line matches, in {counted(len(found), 'log')}")


def _print(snapshot: "Snapshot", found: Sequence["PodLog"], prefixes: Sequence[str], options: "LogOptions") -> bool:
    """Whether there was anything."""
    from analyzer.kubectl.log_text import LogText
    from analyzer.store.logs import read_log

    warnings: dict[str, list[str]] = {}
    last = b""

    def warn(each: "PodLog", words: str) -> None:
        warnings.setdefault(words, []).append(each.log.file.label)

    def pieces() -> Iterator[bytes]:
        nonlocal last
        for each, prefix in zip(found, prefixes, strict=True):
            text = LogText(read_log(snapshot, each.log), each.log.file.has_times)
            if each.log.mixes_containers and not options.pattern:
                warn(each, "holds all of the pod's containers, and does not mark which is which")
            if each.log.file.damage:
                warn(each, f"ends early: {each.log.file.damage}")
            if options.timestamps and not text.has_stamps:
                warn(each, "was collected without timestamps")
            if options.since and not text.has_any_times:
                warn(each, "has no times, so --since leaves nothing out of it")
            if last and not last.endswith(b"\n"):
                last = b"\n"
                yield last
            for last in filter(None, text.printed(options, prefix.encode(errors="replace"))):
                yield last

    console.write_bytes(pieces())
    for words, labels in warnings.items():
        others = f" (likewise {counted(len(labels) - 1, 'other')})" if labels[1:] else ""
        console.say("warning", f"{labels[0]} {words}{others}")
    return bool(last)
