"""Mask the snapshot's own secrets, and whatever else looks like a credential, in a batch of texts."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from analyzer.masking.known import PASSWORD, SHORTEST_VALUE, KnownSecrets, digests_of_setting
from analyzer.masking.names import names_a_secret
from analyzer.masking.randomness import is_wordlike
from analyzer.masking.settings import is_harmless
from analyzer.masking.shapes import Span, credential_spans
from analyzer.masking.sources import Setting, holders, settings_in
from analyzer.masking.spellings import base64_texts, rough_words
from analyzer.masking.text import with_masks, without_credentials
from analyzer.masking.vocabulary import WORD, ordinary_words
from analyzer.model.base import Object
from analyzer.model.errors import KubesnapError
from analyzer.model.manifest import Manifest
from analyzer.model.once import once
from analyzer.model.pod import Pod
from analyzer.model.record import Record
from analyzer.model.secret_digest import SecretDigest
from analyzer.model.snapshot import Snapshot
from analyzer.model.workload import Workload

_NAME = re.compile(r"\w+(?:[.-]+\w+)*")
_FEWEST_WORDS_IN_A_PHRASE = 4
_LONG_WORD = re.compile(r"[a-z]{12,}")
_SMALL_AMOUNT = re.compile(r"\d{1,3}(?:m?s|[mhd]|[kmgt]i)")
_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s\\]*+-----END CERTIFICATE-----")
"""It is public, and bundles of them are most of the text of many a cluster's ConfigMaps."""
_YEAR = re.compile(r"(?:19|20)\d\d")


class Masker:
    """It is told the texts first, so that it parses only the objects that share a word with one."""

    def __init__(
        self,
        texts: Collection[str],
        snapshots: Sequence[Snapshot],
        manifests: Sequence[Manifest] = (),
        *,
        only_named: bool = False,
    ) -> None:
        """With `only_named`, a setting counts as a secret only if its name says so."""
        self._snapshots = snapshots
        self._vocabularies = [ordinary_words(), *map(_words_in_names, snapshots)]
        objects = [each.object for each in manifests]
        self._more_names = _names_of(objects).union(*(_NAME.findall(obj.file) for obj in objects))
        tokens = {token for text in texts for token in _NAME.findall(text)}
        named = {token for token in tokens if self._is_name(token)}
        decoded = (each.text for text in texts for each in base64_texts(text))
        words = set(rough_words(" ".join(chain(texts, decoded))))
        self._words = {word for word in words if self._is_telling(word.decode(errors="replace"))}
        """Those by which a secret in the texts could be found."""
        settings = {each for snapshot in snapshots for each in self._settings_of(snapshot, named)}
        digests = [each for snapshot in snapshots for each in snapshot.secrets]
        for obj, manifest in zip(objects, manifests, strict=True):
            settings.update(settings_in(manifest.fields.value, obj.kind))
            digests += obj.secrets if isinstance(obj, Record) else ()
        if only_named:
            settings = {each for each in settings if names_a_secret(each.name)}
        self._known = KnownSecrets(chain(digests, self._digests_of(settings)))

    def mask(self, text: str) -> str:
        # All are looked for in the text as it came: one mask would spoil the shape by which the next is told.
        spans = [(start, end) for start, end in self._known.spans(text) if not self._is_familiar(text[start:end])]
        spans += credential_spans(text)
        return with_masks(text, self._outside_names(text, spans)) if spans else text

    def _outside_names(self, text: str, spans: Sequence[Span]) -> list[Span]:
        """Names are shown anyway, and a mask in the middle of one would give away what it hides."""
        in_name = bytearray(len(text))
        for match in chain(_NAME.finditer(text), _NAME.finditer(text.replace("_", " "))):
            if self._is_name(match[0]):
                in_name[match.start() : match.end()] = b"\1" * len(match[0])

        def is_hidden(start: int, end: int) -> bool:
            return any(text[each].isalnum() and not in_name[each] for each in range(start, end))

        return [span for span in spans if is_hidden(*span)]

    def _is_name(self, token: str) -> bool:
        return token in self._more_names or any(token in _names(snapshot) for snapshot in self._snapshots)

    def _settings_of(self, snapshot: Snapshot, named: set[str]) -> Iterator[Setting]:
        for obj in holders(snapshot, named) if self._words else ():
            if self._shares_a_word(_CERTIFICATE.sub("", snapshot.store.text(obj).decode(errors="replace"))):
                try:
                    yield from settings_in(snapshot.store.fields(obj), obj.kind)
                except KubesnapError:  # loading passed over the damaged part, which is then read as one file
                    yield Setting("", snapshot.store.text(obj).decode(errors="replace"))

    def _digests_of(self, settings: Iterable[Setting]) -> Iterator[SecretDigest]:
        for name, value, is_given_to_program in settings:
            if "\n" in value:
                value = _CERTIFICATE.sub("", value)
                lines = value.splitlines() if self._shares_a_word(value) else ()
                value = "".join(f"{line}\n" for line in lines if self._shares_a_word(line)) + "."
            if not (self._shares_a_word(value) or any(self._shares_a_word(each.text) for each in base64_texts(value))):
                continue
            yield from digests_of_setting(name, value)
            if (is_given_to_program or _LONG_WORD.fullmatch(value)) and self._could_be_a_password(name, value):
                is_like_a_name = bool(_NAME.fullmatch(value)) and is_wordlike(value)
                yield from digests_of_setting(PASSWORD, value, may_be_a_name=is_like_a_name)

    def _could_be_a_password(self, name: str, value: str) -> bool:
        """What an error names is often its cause, so a few words stay if one is ordinary or is part of a name."""
        if len(value) < SHORTEST_VALUE or "\n" in value or is_harmless(name, value):
            return False
        words = WORD.findall(value)
        is_passphrase = len(words) >= _FEWEST_WORDS_IN_A_PHRASE and value.islower() and not re.search("[./]", value)
        if _NAME.fullmatch(value) and is_wordlike(value) and not is_passphrase:
            return not any(map(self._is_familiar, words))
        return True

    def _is_telling(self, word: str) -> bool:
        if word.isdecimal():
            is_in_a_name = any(word in each for each in self._vocabularies)
            return len(word) >= 4 and not is_in_a_name and not _YEAR.fullmatch(word)
        return not (self._is_familiar(word) or _SMALL_AMOUNT.fullmatch(word))

    def _is_familiar(self, text: str) -> bool:
        """Whether all its words are ordinary or stand in names, so that a message may use them by chance."""
        if text.isdecimal():
            return False
        words = (word for word in WORD.findall(text.lower()) if not (word.isdecimal() and len(word) < 4))
        return all(any(word in each for each in self._vocabularies) for word in words)

    def _shares_a_word(self, text: str) -> bool:
        return not self._words.isdisjoint(rough_words(text))


@once
def _names(snapshot: Snapshot) -> set[str]:
    indexes = (*snapshot.objects.values(), *snapshot.records.values())
    names = _names_of([obj for index in indexes for obj in index.values()])
    names.update(ref.name for ref in snapshot.pods_by_workload)
    names.update(event.subject.name for event in snapshot.events)
    return names.union(*map(_NAME.findall, snapshot.inputs))


def _names_of(objects: Sequence[Object]) -> set[str]:
    """With those of their containers and images."""
    names = {obj.name for obj in objects} | {obj.namespace for obj in objects}
    pods = (obj.template if isinstance(obj, Workload) else obj for obj in objects)
    specs = (pod.resources for pod in pods if isinstance(pod, Pod))
    containers = {(each.name, each.image) for spec in specs for each in spec.containers + spec.init_containers}
    for name, image in containers:
        names.update((name, *_NAME.findall(without_credentials(image) if "@" in image else image)))
    return names


@once
def _words_in_names(snapshot: Snapshot) -> set[str]:
    return set(WORD.findall(" ".join(_names(snapshot))))
