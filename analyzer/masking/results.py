"""Mask every text of a result on its way out, so that no analysis has to think of it."""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from msgspec import Struct, structs

from analyzer.masking.masker import Masker
from analyzer.model.manifest import Manifest
from analyzer.model.snapshot import Snapshot

_R = TypeVar("_R")
_P = ParamSpec("_P")

# These say which object, file or rule is meant, or hold only numbers. Any other field is masked, also a new one.
_NOT_TEXT = frozenset(
    """kind namespace name node from_node workload rule fingerprint code command file inputs source anchor anchors
    search resources layouts kubernetes_version version_source captured_at_source""".split()  # noqa: SIM905
)


def masked(result: _R, *snapshots: Snapshot, manifests: Sequence[Manifest] = ()) -> _R:
    texts: dict[str, str] = {}
    _rewritten(result, lambda text: texts.setdefault(text, text))
    if not texts:
        return result
    masker = Masker(texts, snapshots, manifests)
    changed = {text: new for text in texts if (new := masker.mask(text)) != text}
    if changed:
        result = _rewritten(result, lambda text: changed.get(text, text))
    return result


def masks_its_result(analysis: Callable[Concatenate[Snapshot, _P], _R]) -> Callable[Concatenate[Snapshot, _P], _R]:
    @wraps(analysis)
    def with_masking(*arguments: Any, **options: Any) -> _R:
        return masked(analysis(*arguments, **options), arguments[0] if arguments else options["snapshot"])

    return with_masking


def _rewritten(value: Any, rewrite: Callable[[str], str]) -> Any:
    """The value itself where no text in it changes."""
    if type(value) is str:
        return rewrite(value)
    if isinstance(value, Struct):
        fields = ((name, getattr(value, name)) for name in _text_fields(type(value)))
        changes = {name: new for name, old in fields if old and (new := _rewritten(old, rewrite)) != old}
        return structs.replace(value, **changes) if changes else value
    if isinstance(value, dict):
        return {key: _rewritten(each, rewrite) for key, each in value.items()}
    if isinstance(value, list):
        return [_rewritten(each, rewrite) for each in value]
    if isinstance(value, tuple):
        items = [_rewritten(each, rewrite) for each in value]
        return tuple(items) if type(value) is tuple else type(value)(*items)
    return value


@cache
def _text_fields(type_: type[Struct]) -> list[str]:
    return [name for name in type_.__struct_fields__ if name not in _NOT_TEXT]
