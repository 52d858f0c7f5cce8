"""Say in words what a JSON Schema finds wrong with a value.

The fast decoder decides what is valid. It stops at the first fault, so jsonschema is asked for all of them.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import resources
from typing import Any

import msgspec
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators
from jsonschema.protocols import Validator

from analyzer.model.base import Time
from analyzer.model.errors import did_you_mean
from analyzer.model.quantity import MAX_DIGITS, PATTERN

Path = tuple[str | int, ...]
_TYPE_WORDS = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "nothing",
}
_BOUNDS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "more than"}
_MISSPELLED_QUANTITY = re.compile(r"(?i)(?P<number>\d+(?:[.,]\d+)?) ?(?P<letter>[kmgtpe])(?P<binary>i)?(?P<bytes>b)?")


def _is_time(value: object) -> bool:
    return not isinstance(value, str) or bool(msgspec.convert(value, Time))


def schema_of(kind: str) -> str:
    return f"loading/schemas/{kind.lower()}.json"


@cache
def validator(path: str) -> Validator:
    """For a schema at this path in the package."""
    schema = json.loads(resources.files("analyzer").joinpath(path).read_bytes())
    formats = FormatChecker(())
    formats.checks("date-time", raises=msgspec.ValidationError)(_is_time)
    types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    strict = validators.extend(Draft202012Validator, type_checker=types)  # type: ignore[no-untyped-call]
    checker: Validator = strict(schema, format_checker=formats)
    return checker


def faults(schema_path: str, value: Any) -> Iterator[tuple[Path, str]]:
    """The path of each invalid field, and what was expected there."""
    for error in validator(schema_path).iter_errors(value):
        yield from _explain(error)


def _explain(error: ValidationError) -> Iterator[tuple[Path, str]]:
    path: Path = tuple(error.absolute_path)
    schema: Any = error.schema
    value: Any = error.instance
    rule: Any = error.validator_value
    if PATTERN in (branch.get("pattern") for branch in _branches(schema)):
        yield path, _not_a_quantity(value)
    elif error.validator == "anyOf":
        # Where the value has the type of one alternative, that alternative's complaints are the useful ones.
        inner = [e for e in error.context or () if e.validator != "type" or e.relative_path]
        for each in inner:
            yield from _explain(each)
        if not inner:
            types = [branch.get("type", "object") for branch in _branches(schema) if branch.get("type") != "null"]
            yield path, _wrong_type(types, value, "date-time" in json.dumps(schema))
    elif error.validator == "required":
        yield from (((*path, key), "is missing") for key in rule if key not in value and repr(key) in error.message)
    elif error.validator == "additionalProperties":
        known = schema.get("properties", {})
        for key in (key for key in value if key not in known):
            yield (*path, key), f"is not a known key{did_you_mean(key, known) or ' (' + ', '.join(known) + ')'}"
    else:
        yield path, _complaint(str(error.validator), rule, value) or error.message


def _complaint(keyword: str, rule: Any, value: Any) -> str | None:
    if keyword == "type":
        return _wrong_type([rule], value)
    if keyword == "format":
        return _wrong_type([], value, is_time=True)
    if keyword in ("minLength", "minItems"):
        return "is empty"
    if keyword == "enum":
        choices = [str(choice) for choice in rule]
        return f"{_shown(value)} is not one of {', '.join(choices)}{did_you_mean(str(value), choices)}"
    return f"expected {_BOUNDS[keyword]} {rule}, got {_shown(value)}" if keyword in _BOUNDS else None


def _branches(schema: dict[str, Any]) -> list[dict[str, Any]]:
    return [leaf for branch in schema["anyOf"] for leaf in _branches(branch)] if "anyOf" in schema else [schema]


def _wrong_type(types: Sequence[str], value: Any, is_time: bool = False) -> str:
    expected = "a time such as 2026-01-31T09:30:00Z" if is_time else " or ".join(_TYPE_WORDS[t] for t in types)
    # Text in place of a whole mapping may be anything, annotations included, so it is not repeated.
    return f"expected {expected}, got {'text' if 'object' in types and isinstance(value, str) else _shown(value)}"


def _not_a_quantity(value: Any) -> str:
    text = str(value).strip()
    if re.fullmatch(r"[+-]?[\d.]+(?:[eE][+-]?\d+|[numkMGTPE]i?|Ki)?", text) and (
        not isinstance(value, str) or len(text) > MAX_DIGITS or re.search(r"[eE][+-]?\d{3}", text)
    ):
        return f"{_shown(value)} passes the limit on a quantity's size ({MAX_DIGITS} digits, exponents up to 99)"
    hint = "expected a number with a suffix, such as 250m, 2 or 512Mi"
    if typo := _MISSPELLED_QUANTITY.fullmatch(text):
        number, letter = typo["number"].replace(",", "."), typo["letter"].upper()
        decimal, binary = f"{number}{'k' if letter == 'K' else letter}", f"{number}{letter}i"
        if typo["binary"]:
            guess = binary
        elif typo["letter"] == "m" and not typo["bytes"]:
            guess = f"{number}m"
        else:
            guess = f"{decimal} or {binary}"
        hint = f"did you mean {guess}?"
    elif re.fullmatch(r"\d+,\d{1,2}", text):
        hint = f"did you mean {text.replace(',', '.')}?"
    return f"{_shown(value)} is not a quantity ({hint})"


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return _TYPE_WORDS["object" if isinstance(value, dict) else "array"]
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 50 else text[:47] + "..."
