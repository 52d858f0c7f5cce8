"""Commands that a report suggests."""

from collections.abc import Sequence
from shlex import quote

QUICK_DUMP = "kubectl get nodes,all,events -A -o yaml > dump.yaml"
HOW_TO_COLLECT = f"`kubesnap collect` prints a script that takes all that is needed. For a quick dump: {QUICK_DUMP}"
_MOST_INPUTS = 8


def runnable(command: str, inputs: Sequence[str]) -> str:
    """With the `-f` that names its snapshot. What came through a pipe has no name."""
    if not command.startswith("kubesnap ") or command.startswith(("kubesnap explain", "kubesnap collect")):
        return command
    if "<stdin>" in inputs or len(inputs) > _MOST_INPUTS:
        options = " -f PATH"
    else:
        options = "".join(f" -f {quote(each)}" for each in inputs)
    return command if " -f " in command else command + options
