"""Write the files that are made from the code. A test fails while one of them is out of date."""

import contextlib
import json
import re
import shlex
from functools import partial
from pathlib import Path

import msgspec

import analyzer
from analyzer.checks.config import Config
from analyzer.loading.kinds.registry import API_TYPES
from analyzer.render.markdown import render_markdown
from analyzer.views.explain import cause_reference, rule_reference
from scripts import make_fixtures
from scripts.inprocess import kubesnap

ROOT = Path(__file__).parent.parent
RESULTS = {
    "report": analyzer.Report,
    "check": analyzer.CheckResult,
    "validate": analyzer.Validation,
    "capacity": analyzer.Capacity,
    "utilization": analyzer.Utilization,
    "why-pod": analyzer.PodExplanations,
    "why-hpa": analyzer.HpaExplanations,
    "why": analyzer.ObjectExplanations,
    "whatif": analyzer.WhatIf,
    "diff": analyzer.Diff,
    "timeline": analyzer.Timeline,
    "history": analyzer.History,
    "rightsize": analyzer.Rightsizing,
}
# Those that quote output, and the snapshot that each has in use.
PAGES = {"README.md": "", "docs/ci.md": "", "docs/incident.md": "", "docs/ticket.md": "fixtures/bundle.tar.gz"}
_EXAMPLE = re.compile(r"```console\n\$ kubesnap (.*?)(?: \| head -(\d+))?\n.*?```\n", re.DOTALL)


def _schema(type_, is_result=False):
    body = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(type_)}
    for definition in body["$defs"].values():
        for field in definition.get("properties", {}).values():
            field.pop("default", None)
        if not is_result and "kind" in definition.get("required", ()) and definition["title"] in API_TYPES:
            definition["required"].remove("kind")  # an item of a typed list has none
    return json.dumps(body, indent=1) + "\n"


def _with_output(example, snapshot):
    output = kubesnap(*shlex.split(example[1]), COLUMNS="100", KUBESNAP_SNAPSHOT=snapshot).out.splitlines(keepends=True)
    head = f" | head -{example[2]}" if example[2] else ""
    return f"```console\n$ kubesnap {example[1]}{head}\n{''.join(output[: example[2] and int(example[2])])}```\n"


def generated():
    """Each file's path and text. Later ones are made from earlier ones, as they are on disk."""
    for name, type_ in API_TYPES.items():
        yield f"analyzer/loading/schemas/{name.lower()}.json", _schema(type_)
    yield "analyzer/config/schema.json", _schema(Config)
    for name, type_ in RESULTS.items():
        yield f"analyzer/render/schemas/{name}.json", _schema(type_, is_result=True)
    yield "docs/rules.md", render_markdown(rule_reference())
    yield "docs/causes.md", render_markdown(cause_reference())
    for name, make in (("healthy", make_fixtures.healthy), ("incident", make_fixtures.incident)):
        yield f"fixtures/{name}.yaml", make()
        for format_, extension in (("text", "txt"), ("markdown", "md"), ("html", "html"), ("json", "json")):
            yield f"reports/{name}.{extension}", kubesnap("report", f"fixtures/{name}.yaml", "-o", format_).out
    for page, snapshot in PAGES.items():
        yield page, _EXAMPLE.sub(partial(_with_output, snapshot=snapshot), Path(page).read_text(encoding="utf-8"))


if __name__ == "__main__":
    with contextlib.chdir(ROOT):
        for path, text in generated():
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).write_bytes(text.encode())
