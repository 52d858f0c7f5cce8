"""Findings as JUnit XML: a failed test for each entry that fails the gate, and a skipped one for what is unknown."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from analyzer.checks.finding import CheckResult, Finding, RuleOutcome, by_workload, fails
from analyzer.render.cells import visible


def render_junit(result: CheckResult) -> str:
    suite = Element("testsuite", name="kubesnap")
    groups = defaultdict(list)
    for group in by_workload(result.findings):
        groups[group[0].rule].append(group)
    for outcome in result.rules:
        suite.extend([_finding_case(group, result) for group in groups[outcome.rule]] or [_rule_case(outcome)])
    counts = {"tests": str(len(suite)), "failures": str(len(suite.findall("*/failure"))), "errors": "0", "time": "0"}
    suite.attrib.update(counts, skipped=str(len(suite.findall("*/skipped"))))
    root = Element("testsuites", counts, name="kubesnap")
    root.append(suite)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _rule_case(outcome: RuleOutcome) -> Element:
    case = Element("testcase", name=outcome.rule, classname=outcome.rule, time="0")
    if outcome.status != "passed":
        SubElement(case, "skipped", message=visible(outcome.reason or ""))
    return case


def _finding_case(group: list[Finding], result: CheckResult) -> Element:
    first = group[0]
    case = Element("testcase", name=visible(f"{first.rule}: {first.owner}"), classname=first.rule, time="0")
    lines = [f"{each.severity}: {each.ref}: {each.message}" for each in group] + [first.advice, first.command]
    if fails(first, result.fail_on):
        body = SubElement(case, "failure", message=visible(first.message), type=first.severity.value)
    else:
        body = SubElement(case, "system-out")
    body.text = "\n".join(map(visible, lines))
    return case
