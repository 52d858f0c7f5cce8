"""The two passes over the objects: one finds what there is, the other decides what is written."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Callable
from typing import Any

from analyzer.masking.randomness import is_random, is_wordlike
from analyzer.masking.settings import MASK
from analyzer.masking.vocabulary import OWN_KEY, WORD
from analyzer.redaction.pseudonyms import Pseudonyms
from analyzer.redaction.references import References
from analyzer.redaction.shapes import Leaf

_RANDOM_ID = re.compile(r"[0-9a-f-]{32,}")
# In `user:password@host`, which `name:tag@sha256:digest` is not.
_PASSWORD = re.compile(r"(?<=:)[^/:]+(?=@(?!sha\d+:))")
_NAME = Leaf.NAME
_LETTERS = str.maketrans("0123456789abcdef", "BCDFGHJKLMNPQRST")


class Survey:
    def __init__(self) -> None:
        self.messages: set[str] = set()
        self.names: set[str] = set()
        self.terms: set[str] = set()
        """Reasons, and Kubernetes' own keys."""
        self.uids: set[str] = set()
        self.counts: Counter[str] = Counter()

    def add(self, shared: "Survey", times: int) -> None:
        self.messages |= shared.messages
        self.names |= shared.names
        self.terms |= shared.terms
        self.uids |= shared.uids
        self.counts.update({subject: count * times for subject, count in shared.counts.items()})

    def kept(self, leaf: Leaf, text: str, field: str) -> str:
        if leaf is _NAME:  # most texts
            self.names.add(text)
        elif leaf is Leaf.UID and _RANDOM_ID.fullmatch(text):
            self.uids.add(text)
        elif (leaf is Leaf.REASON and _is_reason(text)) or (leaf is Leaf.KEY and OWN_KEY.fullmatch(text)):
            self.terms.add(text)
        elif leaf in (Leaf.IMAGE, Leaf.URL_PATH):
            self.names.add(_without_credentials(leaf, text))
        elif leaf in (Leaf.KEY, Leaf.PORT, Leaf.UID):
            self.names.add(text)
        elif leaf in (Leaf.MESSAGE, Leaf.REASON):
            self.messages.add(text)
        else:
            self.counts[_subject(leaf, field)] += 1
        return text

    def removed(self, value: Any, field: str, parent: str) -> None:
        if parent == "terminated":
            self.counts["termination messages"] += 1
        else:
            self.counts["annotations" if parent == "annotations" else "other fields"] += 1


def _without_credentials(leaf: Leaf, text: str) -> str:
    """What stays of an image or a URL's path."""
    text = _PASSWORD.sub(MASK, text)
    if leaf is Leaf.URL_PATH:
        path = re.split("[?&;#]", text)[0]
        return WORD.sub(lambda word: word[0] if is_wordlike(word[0]) else MASK, path)
    return text


def _is_reason(text: str) -> bool:
    """One word in camel case, as the API asks for."""
    return text.isalpha() and not is_random(text)


def _subject(leaf: Leaf, field: str) -> str:
    if leaf is Leaf.DATA:
        return "values of ConfigMaps and Secrets"
    return "arguments" if field in ("command", "args") else "env values"


class Rewrite:
    def __init__(self, mask: Callable[[str], str], references: References, pseudonyms: Pseudonyms | None) -> None:
        self.masked_messages = 0
        self.namespace = ""
        """Of the object at hand."""
        self._mask = mask
        self._references = references
        self._pseudonyms = pseudonyms
        self._key = secrets.token_bytes(32)

    def kept(self, leaf: Leaf, text: str, field: str) -> str:
        if not text:
            return ""
        if leaf is _NAME:  # most texts
            return self.name(text)
        if leaf is Leaf.DATA:
            return "" if "\n" in text else " ".join(self._services(text, field))
        if leaf is Leaf.REASON and _is_reason(text):
            return text
        if leaf is Leaf.SETTING:
            return self._placeholder(text, field)
        if leaf in (Leaf.MESSAGE, Leaf.REASON):
            return self.message(text)
        if leaf in (Leaf.IMAGE, Leaf.URL_PATH):
            text = _without_credentials(leaf, text)
        if self._pseudonyms is None:
            return text
        if leaf is Leaf.KEY:
            return self._pseudonyms.key(text)
        return self._pseudonyms.port(text) if leaf is Leaf.PORT else self._pseudonyms.name(text)

    def removed(self, value: Any, field: str, parent: str) -> None:
        pass

    def name(self, text: str) -> str:
        return self._pseudonyms.name(text) if self._pseudonyms else text

    def message(self, text: str) -> str:
        masked = self._mask(text)
        if masked != text:
            self.masked_messages += 1
        return self._pseudonyms.message(masked) if self._pseudonyms else masked

    def _placeholder(self, text: str, field: str) -> str:
        """Equal for equal values of one variable, so a rollout still shows what it changed. The key is never saved."""
        digest = hashlib.blake2b(f"{field}={text}".encode(errors="replace"), key=self._key, digest_size=3)
        placeholder = f"***REMOVED_{digest.hexdigest().translate(_LETTERS)}***"
        ports = self._references.ports(self.namespace, field, text)
        return " ".join([placeholder, *self._services(text, field), *ports])

    def _services(self, text: str, field: str) -> list[str]:
        return [self.name(each) for each in self._references.services(self.namespace, field, text)]
