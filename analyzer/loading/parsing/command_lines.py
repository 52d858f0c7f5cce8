"""The kubectl command line that stands above some pasted output."""

import re

from analyzer.model.base import Value

_PROMPT = (
    r"(?:\([^)\n]{1,60}\) )?(?:\[[^\]\n]{1,100}\] ?|PS [^>\n]{0,200}|\S{0,100}@\S{1,200} ?\S{0,100} ?|\S{0,200} ?)"
)
_PROGRAM = r"(?:sudo )?(?:microk8s[ .]|k[03]s |minikube )?(?:\S{0,100}/)?(?:kubectl(?:\.exe)?|oc|k)(?: --)?"
_COMMAND = re.compile(rf"(?:{_PROMPT}[$#%>\u276f\u03bb] ?|\u279c +\S+ (?:git:\S+ )?(?:\u2717 )?)?{_PROGRAM} +(.+)")
_IN_A_SENTENCE = re.compile(rf"`(?:\$ )?{_PROGRAM} +([^`]+)`")
_OTHER_PROMPT = re.compile(r"[$\u276f](?: |$)|\[?[\w.-]+@[\w.-]+[: ][^\n$#]{0,200}[$#](?: |$)|PS [A-Z]:\\[^>]*>")
_VERBS = ("get", "describe", "logs", "top", "events")
_OTHER_VERBS = re.compile("apply|create|delete|edit|exec|version|rollout|scale|drain|config|auth|cluster-info|patch")
_SHORT_FLAGS = {"-n": "--namespace", "-c": "--container", "-l": "--selector", "-o": "--output", "-p": "--previous"}
_TAKE_A_VALUE = (
    "--namespace", "--container", "--selector", "--output", "--context", "--kubeconfig", "--tail", "--since",
    "--since-time", "--field-selector", "--sort-by", "--for", "--types", "--as",
)  # fmt: skip


class Command(Value, frozen=True):
    verb: str = ""
    """Empty for a command whose output is not read."""
    arguments: tuple[str, ...] = ()
    flags: dict[str, str] = {}

    @property
    def namespace(self) -> str:
        return self.flags.get("--namespace", "")

    @property
    def target(self) -> tuple[str, str]:
        """The kind as it was typed, and the name if there is just one."""
        words = [part for each in self.arguments for part in each.split("/")]
        return words[0] if words else "", words[1] if len(words) == 2 else ""


def command_in(line: str) -> Command | None:
    """Reads a line that is a command, with or without a prompt."""
    if (match := _COMMAND.fullmatch(line.strip("`* "))) and (command := _parsed(match[1])):
        return command
    return Command() if _OTHER_PROMPT.match(line) else None


def command_mentioned(line: str) -> Command | None:
    """Reads the last command that a sentence has in backticks."""
    found = _IN_A_SENTENCE.findall(line)
    return _parsed(found[-1]) if found else None


def _parsed(text: str) -> Command | None:
    words = iter(re.split(r"[|>;&#]| 2>", text)[0].rstrip(": ").replace('"', "").replace("'", "").split())
    arguments, flags = [], {}
    for word in words:
        flag, _, value = word.partition("=")
        if flag[:2] in ("-n", "-o") and len(flag) > 2:
            flag, value = word[:2], word[2:]
        flag = _SHORT_FLAGS.get(flag, flag)
        if not flag.startswith("-"):
            arguments.append(word)
        elif flag in _TAKE_A_VALUE:
            flags[flag] = value or next(words, "")
        elif value != "false":
            flags[flag] = value
    if arguments and arguments[0] in _VERBS:
        return Command(arguments[0], tuple(arguments[1:]), flags)
    return Command() if arguments and _OTHER_VERBS.fullmatch(arguments[0]) else None
