"""Mask, in the messages that stay, the values that were removed from any object."""

import base64
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import quote, unquote

import msgspec

from analyzer.analysis.credentials import credential_spans
from analyzer.analysis.masking import MASK, NAMES_A_SECRET
from analyzer.redaction.vocabulary import OWN_NAME, WORD, is_prose

_SHORTEST_VALUE, _SHORTEST_SECRET = 6, 3
_SHORTEST_LONE_WORD = 12
"""A shorter run of letters, inside a script or a file, is taken for a word."""
_LONGEST_VALUE = 4096
_BATCH = 20_000
_TOKEN = re.compile(r"""[^\s"'`,;=(){}\[\]<>\\]{6,}""")
_ASSIGNED = re.compile(r"""([\w.-]{1,60})["']?\s?[=:]\s?["']?([^\s"',;]{3,})""")
_ORDINARY = re.compile(r"true|false|yes|null|(?:en|dis)abled|localhost|\d{1,3}", re.IGNORECASE)
_OWN_NAME = re.compile(OWN_NAME)
_NAME = re.compile(r"\w+(?:[.-]+\w+)*")


class RemovedValues:
    """First `add` every value and `expect` every message, then `finish`, then ask for `masked` messages."""

    def __init__(self) -> None:
        self._batch: set[tuple[str, bool]] = set()
        # Compressed, since a large cluster has millions of values, and messages repeat few of them.
        self._batches: list[bytes] = []
        self._message_words: set[str] = set()
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._names: set[str] = set()

    def add(self, value: Any, field: str, is_secret: bool = False) -> None:
        """Every text in the value."""
        waiting = [(value, field)]
        while waiting:
            value, field = waiting.pop()
            if isinstance(value, dict):
                waiting += [(child, str(key)) for key, child in value.items()]
            elif isinstance(value, list):
                waiting += [(child, field) for child in value]
            elif isinstance(value, str | int) and len(text := str(value)) >= _SHORTEST_SECRET:
                self._batch.add((text, is_secret or NAMES_A_SECRET.search(field) is not None))
        if len(self._batch) >= _BATCH:
            self._close_batch()

    def add_secret(self, secret: dict[str, Any]) -> None:
        data = secret.get("data")
        self.add([secret.get("stringData"), data], "", is_secret=True)
        self.add(secret, "")
        for value in data.values() if isinstance(data, dict) else ():
            try:
                self.add(base64.b64decode(str(value)).decode(), "", is_secret=True)
            except ValueError:  # not base64, or not text
                continue

    def expect(self, message: str) -> None:
        self._message_words.update(_words_of(message))

    def finish(self, names: Iterable[str]) -> None:
        """The `names` are in the copy anyway, so a value that is one of them is not masked."""
        self._close_batch()
        self._names = {part for name in names for part in (name, *_NAME.findall(name))}
        while self._batches:
            for value, is_secret in msgspec.msgpack.decode(zlib.decompress(self._batches.pop())):
                for part in _private_parts(value, is_secret):
                    if part not in self._names:
                        self._index(part)

    def masked(self, message: str) -> str:
        spans = [span for span in credential_spans(message) if message[span[0] : span[1]] not in self._names]
        values = {value for word in _words_of(message) for value in self._by_word.get(word, ()) if value in message}
        if values:
            # A mask in the middle of a name would show what it hides.
            names = [match.span() for match in _NAME.finditer(message) if match[0] in self._names]
            for value in values:
                pattern = rf"(?:(?<![^\W_])|(?<=-[a-z])|(?<=\\[nt])|(?<=%[0-9A-F]{{2}})){re.escape(value)}(?![^\W_])"
                for match in re.finditer(pattern, message):
                    if not any(start <= match.start() and match.end() <= end for start, end in names):
                        spans.append(match.span())
        parts: list[str] = []
        position = 0
        for start, end in sorted(spans):
            if start > position or not parts:
                parts += [message[position:start], MASK]
            position = max(position, end)
        return "".join(parts) + message[position:]

    def _close_batch(self) -> None:
        self._batches.append(zlib.compress(msgspec.msgpack.encode(self._batch), 1))
        self._batch = set()

    def _index(self, part: str) -> None:
        spellings = {part}
        if not part.isalnum() or not part.isascii():
            spellings |= {json.dumps(part)[1:-1], quote(part, safe="", errors="replace"), unquote(part)}
        for spelling in spellings:
            words = WORD.findall(spelling)
            if words and self._message_words.issuperset(words):
                self._by_word[max(words, key=len)].add(spelling)


def _words_of(message: str) -> set[str]:
    r"""A value may follow `-p`, `\n` or `%20` without a break."""
    return {word[start:] for word in WORD.findall(message) for start in (0, 1, 2)}


def _private_parts(value: str, is_secret: bool) -> Iterator[str]:
    """A program may print a whole value, one of its lines, or only the password in it."""
    lines = {line.strip() for line in value.splitlines()}
    for part in lines | {value}:
        if len(part) <= _LONGEST_VALUE and _is_telling(part, is_secret and len(lines) == 1):
            yield part
    if value.isalnum():
        return
    for line in lines:
        for name, assigned in _ASSIGNED.findall(line):
            if _is_telling(assigned, NAMES_A_SECRET.search(name) is not None):
                yield assigned
        for token in _TOKEN.findall(line):
            if (len(token) >= _SHORTEST_LONE_WORD or not token.isalpha()) and _is_telling(token, False):
                yield token
        if "@" in line or " -" in line or NAMES_A_SECRET.search(line):
            head = line[:_LONGEST_VALUE]
            yield from (head[start:end] for start, end in credential_spans(head) if _is_telling(head[start:end], True))


def _is_telling(part: str, is_secret: bool) -> bool:
    """Whether a message that holds this text is repeating it, rather than using the same ordinary words."""
    if len(part) < (_SHORTEST_SECRET if is_secret else _SHORTEST_VALUE) or _ORDINARY.fullmatch(part):
        return False
    if not is_secret and _OWN_NAME.fullmatch(part):
        return False
    return (is_secret and any(map(str.isdecimal, part))) or not is_prose(part)
