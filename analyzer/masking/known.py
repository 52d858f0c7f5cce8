"""Recognize a secret of the snapshot in a text, without keeping the secret."""

import base64
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any
from urllib.parse import unquote

from analyzer.masking.names import names_a_secret, names_something_plain
from analyzer.masking.randomness import is_wordlike
from analyzer.masking.settings import is_harmless
from analyzer.masking.shapes import Span, credential_spans
from analyzer.masking.spellings import Word, base64_texts, readings
from analyzer.masking.vocabulary import OWN_NAME, PROSE, WORD
from analyzer.model.fields import Fields
from analyzer.model.secret_digest import SecretDigest

PASSWORD = "password"
"""Stands for the name of a setting that is taken to be secret."""
SHORTEST_VALUE, _SHORTEST_SECRET = 6, 4
_TELLING_START = 16
"""So much of a word gives it away, if a message cuts it short."""
_LONGEST_LINE, _LONGEST_FILE = 2048, 2**18
_ASSIGNMENT = re.compile(r"""(?<![\w.-])([\w.-]{1,60}+)["']?\s?[=:]\s?["']?([^\s"',;]{3,})""")
_LONE_WORD = re.compile(r"""(?<![^\s"'>(,])(?=[^\s"'<),;]*\d)[^\s"'<>(),;./:=\\]{8,64}+(?![^\s"'<),;])""")
"""With a digit in it. In a file of any syntax, a password stands between blanks, quotes or brackets."""
_PEM = re.compile(r"-----BEGIN [^-]+-----[^-]*")
_LOGIN = re.compile(r"[^\s:]+:([^\s/]\S*)")
_ID = re.compile(r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|(?<=[a-z]-)[0-9a-z]{5,32}\b")
_BEFORE_A_NAME = re.compile(
    r"(?:://|\b(?:lookup|host(?:name)?|address|resolve|tcp|connect(?:ing|ion)? to|server at|waiting for"
    r"|ENOTFOUND|EAI_AGAIN"
    r"|UnknownHostException|interface|device|queue|topic|exchange|bucket|database|command)[:=]?\s?\\?[\"'`]?)$",
    re.IGNORECASE,
)
_PORT = re.compile(r":\d{2,5}\b(?!@)")
_OWN_NAME = re.compile(OWN_NAME)
_TRAILING_SYMBOLS = re.compile(r"(?:[!#$^*+~=]|%(?![0-9A-F]{2}))*")


def digests_of_secret(secret: dict[str, Any]) -> set[SecretDigest]:
    """Of the values of a Secret. Its annotations may hold earlier ones."""
    fields = Fields(secret)
    values = list(fields["stringData"].mapping.items())
    for key, encoded in fields["data"].mapping.items():
        try:
            values.append((key, base64.b64decode(encoded).decode()))
        except ValueError:  # not base64, or not text
            values.append((key, encoded))
    found: set[SecretDigest] = set()
    for key, value in values:
        is_a_name = names_something_plain(key) and is_harmless(key, value.strip())
        found.update(digests_of_setting(PASSWORD, value, may_be_a_name=is_a_name))
    for name, value in fields["metadata"]["annotations"].mapping.items():
        found.update(digests_of_setting(name, value))
    return found


def digests_of_setting(name: str, value: str, may_be_a_name: bool = False) -> Iterator[SecretDigest]:
    for part in set(_private_parts(name, value.strip(), is_decoded=False)):
        for words in readings(part):
            if words:
                yield SecretDigest(_bucket(words[0]), len(words), _digest(words), may_be_a_name)


def _private_parts(name: str, value: str, is_decoded: bool) -> Iterator[str]:
    """A program may print a whole value, one setting of a file, or only the password in a URL."""
    # A key or a blob that long is masked by its shape.
    lines = [line.strip() for line in _PEM.sub("", value[:_LONGEST_FILE]).splitlines()]
    if len(lines) == 1 and len(value) <= _LONGEST_LINE and _is_private(name, value):
        yield value
    for line in lines:
        for key, assigned in _ASSIGNMENT.findall(line):
            if not assigned.startswith("//") and len(assigned) <= _LONGEST_LINE and _is_private(key, assigned):
                yield assigned
        if len(line) > _LONGEST_LINE:
            continue
        credentials = [line[start:end] for start, end in credential_spans(line)]
        for part in credentials:
            start = re.split("[#/?]", part)[0]  # where a parser of URLs cuts it
            yield from (each for each in (part, unquote(part), start) if _is_private(PASSWORD, each))
        yield from (word for word in _LONE_WORD.findall(line) if not word.islower() and _is_private("", word))
        if len(lines) > 1 and line.isalnum() and _is_private("", line):
            yield line
        for decoded in () if is_decoded else base64_texts(line):
            yield from _private_parts(name, decoded.text.strip(), is_decoded=True)
            if login := _LOGIN.fullmatch(decoded.text):
                yield from _private_parts(PASSWORD, login[1], is_decoded=True)


def _is_private(name: str, value: str) -> bool:
    """Whether a text that holds this value gives something away, rather than using the same ordinary words."""
    if name.lower() in ("key", "secret", "secrets") and not name.isupper() and is_wordlike(value):
        return False  # a reference to one
    if names_a_secret(name):
        is_ordinary = all(word in PROSE for word in WORD.findall(value.lower())) or _OWN_NAME.fullmatch(value)
        return len(value) >= _SHORTEST_SECRET and not is_ordinary and not is_harmless(name, value)
    if len(value) < SHORTEST_VALUE or " " in value or is_harmless(name, value):
        return False
    return not is_wordlike(_ID.sub("", value))


class KnownSecrets:
    """Finds the words of a secret in their order, whatever their case and whatever stands between them."""

    def __init__(self, digests: Iterable[SecretDigest]) -> None:
        self._lengths: dict[int, set[int]] = defaultdict(set)
        self._may_be_a_name: dict[bytes, bool] = {}
        for each in digests:
            self._lengths[each.bucket].add(each.words)
            self._may_be_a_name[each.digest] = each.may_be_a_name and self._may_be_a_name.get(each.digest, True)

    def spans(self, text: str) -> Iterator[Span]:
        if self._lengths:
            yield from self._repeats(text)
            yield from ((start, end) for decoded, start, end in base64_texts(text) if any(self._repeats(decoded)))

    def _repeats(self, text: str) -> Iterator[Span]:
        for words in readings(text):
            for position, first in enumerate(words):
                for length in self._lengths.get(_bucket(first), ()):
                    run = words[position : position + length]
                    may_be_a_name = self._may_be_a_name.get(_digest(run))
                    if may_be_a_name is None or (may_be_a_name and _is_named(text, first.start, run[-1].end)):
                        continue
                    symbols = _TRAILING_SYMBOLS.match(text, run[-1].end)
                    yield first.start, symbols.end() if symbols else run[-1].end


def _is_named(text: str, start: int, end: int) -> bool:
    """Whether the text uses these words as the name of a host, an interface, a queue or the like."""
    return bool(_BEFORE_A_NAME.search(text, max(0, start - 30), start) or _PORT.match(text, end))


def _bucket(word: Word) -> int:
    """Too few bits to tell the word from."""
    return zlib.crc32(word.text[:_TELLING_START].encode(errors="replace")) & 0xFFF


def _digest(words: Sequence[Word]) -> bytes:
    text = " ".join(word.text[:_TELLING_START] for word in words)
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()
