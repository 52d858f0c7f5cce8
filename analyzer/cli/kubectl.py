"""The commands that print what kubectl prints. Whatever kubesnap has to add goes to standard error."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import console

if TYPE_CHECKING:
    from analyzer.kubectl.request import Request
    from analyzer.loading.decoding.contents import Keep
    from analyzer.model.snapshot import Snapshot

Namespace = Annotated[str, typer.Option("--namespace", "-n", metavar="NAME", help="The namespace.")]


def targets_argument(*types: str) -> object:
    return typer.Argument(
        metavar="TYPE [NAME]...", help=f"{', '.join(types)}; or TYPE/NAME.", autocompletion=lambda: types
    )


def keep_for(request: "Request") -> "Keep":
    from analyzer.loading.decoding.contents import Keep

    return Keep(frozenset(request.kinds), request.namespace, tuple(request.names) or ("",), request.selector)


def say_on_stderr(
    snapshot: "Snapshot", request: "Request", any_found: bool, errors: Sequence[str], warnings: Iterable[str]
) -> None:
    from analyzer.kubectl.output import coverage_warnings

    for error in errors or ([] if any_found else [request.nothing_found(snapshot)]):
        console.say("", error)
    listed = () if errors else coverage_warnings(snapshot, request.kinds, request.namespace)
    for warning in (*listed, *warnings):
        console.say("warning", warning)
