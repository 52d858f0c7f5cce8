"""Findings as GitHub Actions annotations."""

from analyzer.checks.finding import CheckResult, by_workload
from analyzer.model.errors import Severity
from analyzer.model.words import listing
from analyzer.render.cells import visible

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}


def render_github(result: CheckResult) -> str:
    lines = []
    for group in by_workload(result.findings):
        first = group[0]
        known = " (in the baseline)" if first.in_baseline else ""
        properties = {"file": first.file, "line": first.line, "title": f"{first.rule}: {first.owner}{known}"}
        pods = [f"Pods: {listing(each.name for each in group)}"] if first.workload else []
        message = "%0A".join(map(_data, (first.message, *pods, first.advice, first.command)))
        written = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items() if value)
        lines.append(f"::{'notice' if known else _COMMANDS[first.severity]} {written}::{message}\n")
    if result.not_evaluated:
        rules = ", ".join(outcome.rule for outcome in result.not_evaluated)
        lines.append(f"::notice title=Rules not evaluated::{rules}\n")
    return "".join(lines)


def _data(text: str) -> str:
    # The runner also obeys its older form of command, `##[name]`, anywhere in a line.
    return visible(text).replace("%", "%25").replace("##[", "## [")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
