"""The `kubesnap` command."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from analyzer.cli import console
from analyzer.cli.commands.capacity import capacity
from analyzer.cli.commands.check import check
from analyzer.cli.commands.describe import describe
from analyzer.cli.commands.diff import diff
from analyzer.cli.commands.explain import explain
from analyzer.cli.commands.get import get
from analyzer.cli.commands.logs import logs
from analyzer.cli.commands.report import report
from analyzer.cli.commands.timeline import timeline
from analyzer.cli.commands.use import use
from analyzer.cli.commands.utilization import utilization
from analyzer.cli.commands.validate import validate
from analyzer.cli.commands.whatif import whatif
from analyzer.cli.commands.why import why
from analyzer.cli.options import with_option_groups
from analyzer.model.errors import KubesnapError, NotFoundError
from analyzer.version import __version__

_EPILOG = """A snapshot is any number of files, folders and archives, or - for standard input.
Give it with -f, or as arguments where a command takes no names, or in KUBESNAP_SNAPSHOT, or once with `use`.

\b
Examples:
  kubectl get nodes,pods,hpa,events -A -o yaml > dump.yaml
  kubesnap report dump.yaml
  kubesnap report bundle.tar.gz --output-file report.html
  kubesnap why pod -f dump.yaml

Exit codes: 0 done; 1 the answer is no; 2 a wrong call, or nothing usable in the input."""
_GATES = ("check", "validate", "whatif")
_COMMANDS = (
    report,
    check,
    validate,
    use,
    describe,
    get,
    logs,
    capacity,
    utilization,
    why,
    whatif,
    diff,
    timeline,
    explain,
)

app = typer.Typer(
    name="kubesnap",
    help="Analyze a Kubernetes dump or support bundle, offline.",
    epilog=_EPILOG,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for _command in _COMMANDS:
    app.command()(with_option_groups(_command))


def _show_version(asked: bool) -> None:
    if asked:
        console.write([f"kubesnap {__version__}\n"])
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code. A gate's is its verdict, whatever became of the output."""
    code = _run_command(arguments)
    failure = console.take_output_failure()
    return code if code or _is_gate(arguments) else failure


def _is_gate(arguments: Sequence[str]) -> bool:
    return bool(arguments) and (arguments[0] in _GATES or "--exit-code" in arguments)


def _run_command(arguments: Sequence[str]) -> int:
    try:
        app(console.with_flag_values(arguments), prog_name="kubesnap")
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else 0
    except KubesnapError as error:
        console.say("error", str(error))
        return 1 if isinstance(error, NotFoundError) else 2
    except OSError as error:  # typer writes help and usage by itself
        if error.errno not in (errno.ENOSPC, errno.EBADF, errno.EPIPE):
            raise
        console.give_up_output(error)
        console.write_to_stderr("")
        return 2
    return 0


def main() -> None:
    console.replace_closed_streams()
    if not os.environ.get("KUBESNAP_DEBUG"):
        console.hide_native_errors()
    gc.disable()  # one snapshot, kept to the end: there is nothing to collect
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that a half-written file is removed
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = 130
    except MemoryError:
        console.say("error", "out of memory")
        code = 2
    except Exception as error:
        if os.environ.get("KUBESNAP_DEBUG"):
            raise
        console.say("error", f"a bug in kubesnap: {error!r}. Run again with KUBESNAP_DEBUG=1 to see where.")
        code = 2
    sys.exit(code)
