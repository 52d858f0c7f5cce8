"""`kubesnap use`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from analyzer.cli import console
from analyzer.cli.default_snapshot import ENVIRONMENT
from analyzer.cli.options import Paths
from analyzer.cli.snapshot_options import read_input, say_problems
from analyzer.loading.inputs import STDIN, Input, require_anything
from analyzer.model.errors import KubesnapError
from analyzer.model.words import counted

if TYPE_CHECKING:
    from analyzer.model.snapshot import Snapshot
    from analyzer.store.blocks import Blocks


def use(
    paths: Paths = None,
    filenames: Annotated[
        list[str] | None, typer.Option("--filename", "-f", metavar="PATH", help="The snapshot. Repeatable.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Forget the snapshot, and delete its index.")] = False,
) -> None:
    """Index a snapshot once, and make it the default.

    Without a path, say which snapshot is in use.

    The index is a copy of the snapshot's objects, and of the logs that are in a tar or inside a dump. It is in your
    cache folder, only you can read it, and it is rebuilt when the input or kubesnap changes. No other command leaves
    a copy behind. For two shells with different defaults, set XDG_CACHE_HOME in each.

    Output is the same as without it, and the shell then completes names. A `use` that fails leaves no default.

    \b
    Examples:
      kubesnap use bundle.tar.gz
      kubesnap get pods -A
      kubesnap use --clear
    """
    from analyzer.cli import default_snapshot

    names = [*(paths or ()), *(filenames or ())]
    if clear and names:
        raise KubesnapError("give either a snapshot or --clear")
    if clear:
        default_snapshot.forget()
        console.say("", "No snapshot is in use, and the index is deleted.")
        return
    if names:
        _choose([_lasting(Input.named(name)) for name in names])
    elif inputs := default_snapshot.chosen():
        console.write_verbatim(f"{each.path}\n" for each in inputs)
    else:
        console.say("", "No snapshot is in use. Choose one with: kubesnap use PATH")
    if os.environ.get(ENVIRONMENT):
        console.say("warning", f"{ENVIRONMENT} is set, and takes precedence")


def _lasting(given: Input) -> Input:
    """With a path that holds in any folder."""
    if given.path != STDIN and not os.path.exists(given.path):  # noqa: PTH110
        raise KubesnapError(f"{given.path}: no such file or folder")
    if given.path == STDIN or not (os.path.isfile(given.path) or os.path.isdir(given.path)):  # noqa: PTH112, PTH113
        raise KubesnapError(f"{given.label}: a pipe cannot be read again when its index is rebuilt: save it to a file")
    return Input(os.path.abspath(given.path), given.label)  # noqa: PTH100


def _choose(inputs: list[Input]) -> None:
    from analyzer.cli import default_snapshot
    from analyzer.loading.decoding.stored import store_on

    def load(blocks: "Blocks") -> "Snapshot":
        snapshot = read_input(inputs, whole_logs=True, blocks=blocks)
        require_anything(snapshot)
        return snapshot

    default_snapshot.forget_other_than(inputs)  # first, since a process that is killed cannot clean up
    index = default_snapshot.index_of(inputs, load)
    default_snapshot.choose(inputs)
    say_problems(index.excerpt(store_on(index.blocks), ()))
    held = f"{counted(index.object_count, 'object')} and {counted(index.log_count, 'log')}"
    console.write_verbatim([f"Using {', '.join(each.label for each in inputs)}: {held}.\n"])
