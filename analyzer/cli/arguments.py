"""Accept a command line as kubectl would."""

import re
from collections.abc import Sequence

_SWITCHES = (
    "--all-namespaces",
    "--no-headers",
    "--show-labels",
    "--show-kind",
    "--show-managed-fields",
    "--ignore-not-found",
    "--show-events",
    "--previous",
    "--all-containers",
    "--all-pods",
    "--timestamps",
    "--prefix",
    "--containers",
    "--namespaced",
)
_GLOBAL_WITH_VALUE = ("-n", "--namespace", "-f", "--filename", "-o", "--output")
_GLOBAL_ALONE = re.compile(r"-A|--all-namespaces|-[nfo].+|--(?:namespace|filename|output)=.*", re.DOTALL)


def as_typer_takes_them(arguments: Sequence[str]) -> list[str]:
    return _verb_first(_with_flag_values(arguments))


def _verb_first(arguments: list[str]) -> list[str]:
    """`-n`, `-A`, `-f` and `-o` may come before the verb."""
    verb = 0
    while verb < len(arguments):
        if arguments[verb] in _GLOBAL_WITH_VALUE:
            verb += 2
        elif _GLOBAL_ALONE.fullmatch(arguments[verb]):
            verb += 1
        else:
            return [arguments[verb], *arguments[:verb], *arguments[verb + 1 :]]
    return []


def _with_flag_values(arguments: Sequence[str]) -> list[str]:
    """kubectl's switches also take `=true` and `=false`, and its short flags an `=`."""
    result = []
    for argument in arguments:
        flag, equals, value = argument.partition("=")
        if equals and flag in _SWITCHES and value.lower() in ("true", "false"):
            if value.lower() == "true":
                result.append(flag)
            elif flag in ("--show-events", "--namespaced"):
                result.append(f"--no-{flag.removeprefix('--')}")
        elif equals and re.fullmatch("-[cfnloL]", flag):
            result += [flag, value]
        else:
            result.append(argument)
    return result
