"""`kubesnap logs`."""

from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.kubectl import Namespace
from analyzer.cli.snapshot_options import SnapshotOptions


def logs(
    source: SnapshotOptions,
    pod: Annotated[str, typer.Argument(metavar="POD", help="The pod's name.")],
    namespace: Namespace = "default",
    container: Annotated[
        str | None, typer.Option("--container", "-c", metavar="NAME", help="The container. [default: the first]")
    ] = None,
    previous: Annotated[bool, typer.Option("--previous", "-p", help="The run before the last restart.")] = False,
) -> None:
    """A container's log, where the snapshot has it.

    \b
    Examples:
      kubesnap logs checkout-6d4f7c9b8-x2k9p -n shop --previous -f bundle.tar.gz
    """
    from analyzer.kubectl.logs import choose_log
    from analyzer.store.logs import read_log

    snapshot = source.load_anything(source.inputs(), whole_logs=True)
    name = pod.removeprefix("pod/").removeprefix("pods/").removeprefix("po/")
    log = choose_log(snapshot, namespace, name, container, previous)
    if log.mixes_containers:
        console.say("warning", f"{log.file.label} holds all of the pod's containers, and does not mark which is which")
    console.write_bytes(read_log(snapshot, log))
    if log.file.damage:
        console.say("warning", f"{log.file.label}: the log ends early: {log.file.damage}")
    source.finish(snapshot)
