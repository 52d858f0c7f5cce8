"""Write the files that are made from the code: schemas, the rule reference, fixtures and their reports.

Run `make generated` after changing any of them; a test fails while one is out of date.
"""

import contextlib
import io
import json
import os
import re
import sys
from pathlib import Path
from unittest import mock

import msgspec

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

import analyzer  # noqa: E402
from analyzer.checks.config import Config  # noqa: E402
from analyzer.loading.objects.registry import API_TYPES  # noqa: E402

RESULTS = {
    "report": analyzer.Report,
    "check": analyzer.CheckResult,
    "validate": analyzer.Validation,
    "capacity": analyzer.Capacity,
    "utilization": analyzer.Utilization,
    "why-pod": analyzer.PodExplanations,
    "why-hpa": analyzer.HpaExplanations,
    "whatif": analyzer.WhatIf,
    "diff": analyzer.Diff,
    "timeline": analyzer.Timeline,
}


def schema(type_, is_result=False):
    body = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(type_)}
    for definition in body["$defs"].values():
        for field in definition.get("properties", {}).values():
            field.pop("default", None)
        if is_result and "properties" in definition:
            definition["required"] = list(definition["properties"])  # every field is always written
        elif "kind" in definition.get("required", ()) and definition["title"] in API_TYPES:
            definition["required"].remove("kind")  # an item of a typed list has none
    return json.dumps(body, indent=1) + "\n"


def schemas():
    for name, type_ in {**API_TYPES, "config": Config}.items():
        yield f"analyzer/loading/schemas/{name.lower()}.json", schema(type_)
    for name, type_ in RESULTS.items():
        yield f"analyzer/render/schemas/{name}.json", schema(type_, is_result=True)


if __name__ == "__main__":
    for name, text in schemas():
        (ROOT / name).parent.mkdir(exist_ok=True)
        (ROOT / name).write_bytes(text.encode())
