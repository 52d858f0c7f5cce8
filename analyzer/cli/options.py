"""Options that several commands share."""

import inspect
import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Annotated, Any

import typer

from analyzer.cli import completion
from analyzer.model.errors import KubesnapError

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="The snapshot: files, folders, archives or -.", show_default=False),
]
Namespaces = Annotated[
    list[str] | None,
    typer.Option(
        "--namespace",
        "-n",
        metavar="NAME",
        help="List only this namespace. Repeatable.",
        autocompletion=completion.namespaces,
    ),
]
NoLogs = Annotated[bool, typer.Option("--no-logs", help="Do not read or quote logs.")]
AllNamespaces = Annotated[bool, typer.Option("--all-namespaces", "-A", help="Include every namespace.")]
Selector = Annotated[
    str,
    typer.Option("--selector", "-l", metavar="LABELS", help="List only objects with these labels.", show_default=False),
]
LabelColumns = Annotated[
    list[str] | None,
    typer.Option("--label-columns", "-L", metavar="KEY", help="Show this label as a column. Repeatable."),
]
PackFiles = Annotated[
    list[str] | None,
    typer.Option("--pack", metavar="FILE", help="Your own health checks, messages and rules. Repeatable."),
]
ConfigFile = Annotated[
    str | None,
    typer.Option(
        "--config",
        metavar="FILE",
        help="Thresholds, severities, ignores, accepted doubts and packs. [default: ./kubesnap.yaml]",
    ),
]
OutputFiles = Annotated[
    list[str] | None,
    typer.Option(
        "--output-file",
        metavar="[FORMAT=]FILE",
        help="Write to a file; -o or the extension gives the format. Repeatable.",
    ),
]


def format_option(*formats: str) -> Any:
    return typer.Option("--output", "-o", metavar="|".join(formats), help="The format.", autocompletion=lambda: formats)


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Spread each parameter that is a dataclass into that class's fields, which typer takes for options."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}
    spread = [each for name, each in own.items() if name not in groups]
    spread += [each for group in groups.values() for each in inspect.signature(group).parameters.values()]

    @wraps(command)
    def gathered(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    parameters = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in spread]
    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in parameters}
    return gathered


def parse_counts(entries: list[str] | None, flag: str, example: str) -> dict[str, int]:
    """`NAME=N`, where the name may itself hold an `=`."""
    counts: dict[str, int] = {}
    for entry in entries or ():
        match = re.fullmatch(r"(.+)=([0-9]{1,9})", entry)
        if match is None:
            raise KubesnapError(f'{flag}: cannot read "{entry}": expected something like {example}')
        if match[1] in counts:
            raise KubesnapError(f"{flag}: {match[1]} is given twice")
        counts[match[1]] = int(match[2])
    return counts
