"""Replicas repeat nearly all of their text. What they share is parsed once, and each one's own values are cut out."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, count
from operator import ne
from typing import NamedTuple

from analyzer.loading.parsing.pieces import Chunk
from analyzer.loading.parsing.to_json import chunk_to_json
from analyzer.store.records import Syntax
from analyzer.store.templates import MARK_START, JsonTemplate, as_format, marked

# Only what every parser takes for the same string: text in quotes, a name, an address, a quantity or a uid.
_STRING = (
    rb'"[ !#-\[\]-~]++"'
    rb"|(?:[a-zA-Z](?=[\w./:@-]{5})|\d++\.\d++\.\d|[0-9a-f]{8}-[0-9a-f]{4}-)[\w./:@-]*+(?<!:)"
    rb"|[1-9]\d*+[mkKMGT]i?"
)
_STRINGS = re.compile(rb"(?:%b)(?:\n(?:%b))*+" % (_STRING, _STRING))
_MARK_AS_A_VALUE = f'": "{MARK_START}'.encode()
_MOST_TRIES_FOR_AN_OWNER = 8


class Template:
    """The text of an item of a YAML list, with gaps for the strings in which two replicas differ."""

    def __init__(self, parts: Sequence[bytes]) -> None:
        self.format = as_format(parts)
        text = marked(self.format, len(parts) - 1)
        self.json = bytes(chunk_to_json(Chunk(text, 0, Syntax.YAML_ITEM)) or b"")
        """The item, with a mark in each gap."""
        self._start = parts[0]
        self._parts = [(part, len(part)) for part in parts[1:]]

    @cached_property
    def whole(self) -> JsonTemplate:
        return JsonTemplate(self.json)

    def values_in(self, text: bytes) -> bytes | None:
        """What the text has in the gaps, a line for each. None if it differs anywhere else."""
        if not text.startswith(self._start):
            return None
        values, start, find, continues = [], len(self._start), text.find, text.startswith
        for part, size in self._parts:
            end = find(b"\n", start)
            if not continues(part, end):
                return None
            values.append(text[start:end])
            start = end + size
        joined = b"\n".join(values)
        return joined if start == len(text) and _STRINGS.fullmatch(joined) else None


class Match(NamedTuple):
    template: Template | None
    values: bytes = b""


def matches(texts: Sequence[bytes]) -> Iterator[Match]:
    """For each text, a template that it fits. One is made when two neighbours have the same `generateName`."""
    templates: list[Template] = []
    owner, tries = b"", 0
    for at, text in enumerate(texts):
        match = _first_match(templates, text)
        if match.template is None:
            if (own := _owner(text)) != owner:
                owner, templates, tries = own, [], 0
            following = texts[at + 1] if at + 1 < len(texts) else b""
            if owner and tries < _MOST_TRIES_FOR_AN_OWNER and owner == _owner(following):
                tries += 1
                if template := _template_of(text, following):
                    templates.append(template)
                    match = _first_match([template], text)
        yield match


def _first_match(templates: Sequence[Template], text: bytes) -> Match:
    for template in templates:
        if values := template.values_in(text):
            return Match(template, values)
    return Match(None)


def _owner(text: bytes) -> bytes:
    start = text.find(b" generateName: ")
    return text[start : text.find(b"\n", start)] if start > 0 else b""


def _template_of(text: bytes, other: bytes) -> Template | None:
    lines, other_lines = text.split(b"\n"), other.split(b"\n")
    if len(lines) != len(other_lines) or b"\0" in text or MARK_START.encode() in text:
        return None
    parts, values, start, rest = [], [], 0, list[bytes]()
    for at in compress(count(), map(ne, lines, other_lines)):
        key, colon, value = lines[at].partition(b": ")
        if not colon or not other_lines[at].startswith(key + colon):
            return None
        parts.append(b"\n".join([*rest, *lines[start:at], key + colon]))
        values += [value, other_lines[at][len(key + colon) :]]
        start, rest = at + 1, [b""]
    if not _STRINGS.fullmatch(b"\n".join(values)):
        return None
    template = Template([*parts, b"\n".join([b"", *lines[start:]])])
    # A line that looks like a key and its value may be part of a longer text. Its mark is then no value of its own.
    is_sound = template.json.count(_MARK_AS_A_VALUE) == len(parts)
    return template if is_sound else None
