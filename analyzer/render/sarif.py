"""Findings as SARIF 2.1.0."""

from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from analyzer.checks.finding import CheckResult, Finding
from analyzer.checks.registry import RULES
from analyzer.checks.rule import Rule
from analyzer.model.errors import Severity
from analyzer.render.cells import visible
from analyzer.render.json import to_json
from analyzer.version import __version__

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_INDEX = {rule: index for index, rule in enumerate(RULES)}


def render_sarif(result: CheckResult) -> str:
    # Code scanning drops a result that has no file, so a finding on the whole cluster points to the input.
    default_file = result.snapshot.inputs[0]
    results = [_result(finding, default_file) for finding in result.findings]
    results += [
        _result(each.finding, default_file) | {"suppressions": [{"kind": "external", "justification": each.reason}]}
        for each in result.ignored
    ]
    unknown = [
        {"level": "note", "associatedRule": {"id": each.rule}, "message": _text(f"not evaluated: {each.reason}")}
        for each in result.not_evaluated
    ]
    run = {
        "tool": {"driver": {"name": "kubesnap", "version": __version__, "rules": list(map(_rule, RULES.values()))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": unknown}],
        "results": results,
    }
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.details}".strip()},
        "help": {"text": rule.advice},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, default_file: str) -> dict[str, Any]:
    path = PurePath(finding.file or default_file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    location = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}},
        "logicalLocations": [{"name": finding.name, "fullyQualifiedName": f"{finding.kind}/{finding.ref.path}"}],
    }
    return {
        "ruleId": finding.rule,
        "ruleIndex": _INDEX[finding.rule],
        "level": _LEVELS[finding.severity],
        "message": _text(f"{finding.ref}: {finding.message}"),
        "locations": [location],
        "partialFingerprints": {"kubesnap/v1": finding.fingerprint},
    } | ({"baselineState": "unchanged"} if finding.in_baseline else {})


def _text(message: str) -> dict[str, str]:
    """In SARIF's plain text, `[words](address)` is a link."""
    text = visible(message)
    return {"text": text.replace("[", "\\[").replace("]", "\\]") if "](" in text else text}
