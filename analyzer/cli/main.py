"""The `kubesnap` command."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from analyzer.cli import console, progress
from analyzer.cli.arguments import as_typer_takes_them
from analyzer.cli.options import with_option_groups
from analyzer.model.commands import QUICK_DUMP
from analyzer.model.errors import CannotTellError, KubesnapError, NotFoundError
from analyzer.version import __version__

_EPILOG = f"""A snapshot is any number of files, folders and archives, or - for standard input.
Pass it with -f, set KUBESNAP_SNAPSHOT, or run `use` once.
Commands with PATH in their usage also take it as an argument.

\b
Examples:
  kubesnap collect > collect.sh && sh collect.sh bundle.tar.gz
  kubesnap report bundle.tar.gz --output-file report.html
  {QUICK_DUMP}
  kubesnap why pod -f dump.yaml

Exit codes: 0 yes; 1 no, or an object was not found; 2 a usage error or unusable input; 3 cannot tell."""
_GATES = ("check", "validate", "whatif", "auth", "reach")
# Each is the function of that name in the file of that name in `commands/`.
_GROUPS = {
    "Find out what is wrong": ("report", "why", "timeline", "diff", "history", "auth", "reach", "explain", "mcp"),
    "Look around, as with kubectl": (
        "use",
        "get",
        "describe",
        "logs",
        "events",
        "top",
        "rollout",
        "api-resources",
        "version",
    ),
    "Plan capacity": ("capacity", "rightsize", "utilization", "whatif"),
    "Collect, check and share a snapshot": ("collect", "check", "validate", "redact"),
}
COMMANDS = tuple(name for names in _GROUPS.values() for name in names)


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """A line that the shell completes comes only through here."""
        return super().parse_args(ctx, as_typer_takes_them(args) if ctx.resilient_parsing else args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, names in _GROUPS.items():
            with formatter.section(title):
                known = (name for name in names if name in self.commands)
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in known])


def application(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="kubesnap",
        cls=_Commands,
        help="Analyze a Kubernetes dump or support bundle, offline. Start with `kubesnap report PATH`.",
        epilog=_EPILOG,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for name in names:
        identifier = name.replace("-", "_")
        module = import_module(f"analyzer.cli.commands.{identifier}")
        app.command()(with_option_groups(getattr(module, identifier)))
    return app


def _show_version(asked: bool) -> None:
    if asked:
        console.write([f"kubesnap {__version__}\n"])
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def run(arguments: Sequence[str], program: str = "kubesnap") -> int:
    """Run one command and return its exit code. A gate's is its verdict, whatever became of the output."""
    arguments = as_typer_takes_them(arguments)
    code = None
    try:
        code = _run_command(arguments, program)
    finally:
        # Here, and not in the command, which a mistyped flag never reaches.
        if code != 0 and arguments[:1] == ["use"]:
            _forget_default_snapshot()
    failure = console.take_output_failure()
    return code if code or _is_gate(arguments) else failure


def _forget_default_snapshot() -> None:
    """After a `use` that failed, no command may answer from the snapshot that the user meant to leave."""
    from analyzer.cli import default_snapshot

    try:
        default_snapshot.forget()
    except KubesnapError as error:
        console.say("error", str(error))
    else:
        console.say("", "No snapshot is in use now.")


def _is_gate(arguments: Sequence[str]) -> bool:
    return bool(arguments) and (arguments[0] in _GATES or "--exit-code" in arguments)


def _run_command(arguments: Sequence[str], program: str) -> int:
    # Setting up every command would cost a tenth of a short run.
    app = application([arguments[0]] if arguments and arguments[0] in COMMANDS else COMMANDS)
    try:
        app(arguments, prog_name=program, complete_var="_KUBESNAP_COMPLETE")
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else 0
    except KubesnapError as error:
        console.say("error", str(error))
        if isinstance(error, CannotTellError) and _is_gate(arguments):
            return 3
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
    progress.start()
    try:
        is_plugin = os.path.basename(sys.argv[0]).startswith("kubectl-snap")  # noqa: PTH119
        code = run(sys.argv[1:], "kubectl snap" if is_plugin else "kubesnap")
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
    progress.end()
    gc.freeze()  # or Python would search the whole snapshot for cycles on its way out
    sys.exit(code)
