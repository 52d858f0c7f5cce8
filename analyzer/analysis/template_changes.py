"""How two pod templates differ, in words."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from analyzer.model.fields import Fields

Path = tuple[str, ...]
_CONTAINERS = ("containers", "initContainers")
_NAMED_ITEMS = (*_CONTAINERS, "volumes", "tolerations")
# What may hold a secret is named, and not shown.
_HIDDEN = ("env", "httpHeaders", "exec", "options", "volumeAttributes")
_RESTART = "kubectl.kubernetes.io/restartedAt"
_DEEPEST, _LONGEST_VALUE = 12, 60


def flat(fields: Fields, path: Path = ()) -> dict[Path, str]:
    """Each value by its path. The items of a list go by what identifies them, where anything does."""
    if len(path) > _DEEPEST:
        return {}
    if isinstance(fields.value, dict):
        parts = {key: fields[key] for key in fields.value}
    elif any(isinstance(each.value, dict) for each in fields.items):
        parts = {}
        for position, each in enumerate(fields.items):
            name = str(each["mountPath"]) or str(each["name"]) or str(each["key"]) or str(position)
            parts[f"{name}.{position}" if name in parts else name] = each
    else:
        text = " ".join(fields.strings) or str(fields)
        return {path: text} if text else {}
    return {key: value for name, part in parts.items() for key, value in flat(part, (*path, name)).items()}


class FieldChange(NamedTuple):
    name: str
    before: str | None = None
    after: str | None = None
    """Both are None where the values are not shown."""
    part: str = ""
    """`added` or `removed`, for what came or went as a whole."""

    def __str__(self) -> str:
        if self.before is not None:
            return f"{self.name} ({self.before} -> {self.after})"
        return f"{self.name} ({self.part})" if self.part else self.name


def spec_changes(old: Mapping[Path, str], new: Mapping[Path, str], mask: Callable[[str], str]) -> list[str]:
    return list(map(str, field_changes(old, new, mask)))


def field_changes(old: Mapping[Path, str], new: Mapping[Path, str], mask: Callable[[str], str]) -> list[FieldChange]:
    """Images first and env last, since only the first few are shown."""
    changed = [path for path in {**new, **old} if path and old.get(path) != new.get(path)]
    changed.sort(key=lambda path: (path[-1] != "image", "env" in path))
    old_parts, new_parts = ({path[:end] for path in side for end in range(len(path) + 1)} for side in (old, new))
    found = []
    for path in changed:
        before, after = old.get(path, "none"), new.get(path, "none")
        part = next((each for each in _named_parts(path) if each not in old_parts or each not in new_parts), None)
        if part:
            found.append(FieldChange(_name(part), part="added" if part in new_parts else "removed"))
        elif hidden := _hidden_part(path):
            found.append(FieldChange(_name(hidden)))
        elif path[-1] == "image":
            found.append(FieldChange(_name(path), before, after))
        else:
            found.append(_with_values(_name(path), mask(before), mask(after)))
    return list(dict.fromkeys(found))


def metadata_changes(old: Fields, new: Fields) -> list[str]:
    """By name alone. A checksum annotation is how a chart says that its configuration changed."""
    found = []
    for field in ("annotations", "labels"):
        before, after = old[field].mapping, new[field].mapping
        for key in {**after, **before}:
            if before.get(key) != after.get(key) and key not in ("pod-template-hash", _RESTART):
                found.append(f"{field.removesuffix('s')} {key}")
    return found


def is_restart(old: Fields, new: Fields) -> bool:
    return str(new["annotations"][_RESTART]) not in ("", str(old["annotations"][_RESTART]))


def _named_parts(path: Path) -> Iterator[Path]:
    """What is told as a whole when it comes or goes, the largest first."""
    if path[0] in _NAMED_ITEMS:
        yield path[:2]
    if path[0] in _CONTAINERS and len(path) > 3:
        if path[2] in ("env", "volumeMounts"):
            yield path[:4]
        elif path[2].endswith("Probe"):
            yield path[:3]


def _hidden_part(path: Path) -> Path:
    for position in range(2, len(path)):
        if path[position] in _HIDDEN:
            return path[: position + (2 if path[position] == "env" else 1)]
    return ()


def _name(path: Path) -> str:
    if len(path) == 2 and path[0] in _NAMED_ITEMS:
        return f"{path[0].removesuffix('s')} {path[1]}"
    if path[0] not in _CONTAINERS or len(path) < 3:
        return ".".join(path)
    separator = " " if path[2] in ("env", "volumeMounts") else "."
    return f"{separator.join(path[2:])} of {path[1]}"


def _with_values(name: str, before: str, after: str) -> FieldChange:
    """Of a long command line, only the words that differ."""
    if before == after:
        return FieldChange(name)
    if max(len(before), len(after)) > _LONGEST_VALUE:
        old, new = before.split(), after.split()
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
        before, after = (" ".join(words[start : len(words) - end]) or "none" for words in (old, new))
    return FieldChange(name, before, after)


def _shared_start(old: list[str], new: list[str]) -> int:
    shortest = min(len(old), len(new))
    return next((position for position in range(shortest) if old[position] != new[position]), shortest)
