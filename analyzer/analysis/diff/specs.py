"""What someone set on an object, in a form that can be compared, and kept, without its snapshot."""

from collections.abc import Iterator, Mapping
from hashlib import sha256

from analyzer.analysis.diff.change import Detail, differences
from analyzer.analysis.masking import without_env
from analyzer.analysis.template_changes import Path, field_changes, flat
from analyzer.analysis.whatif.revision import _is_default
from analyzer.model.base import Value
from analyzer.model.fields import Fields
from analyzer.model.manifest import pod_template

CONFIG_KINDS = ("Service", "ResourceQuota", "LimitRange", "PodDisruptionBudget", "ConfigMap", "Secret")
_KEYED_KINDS = ("ConfigMap", "Secret")
_NOT_OF_THE_WORKLOAD = ("template", "replicas", "templateGeneration")
_OF_ONE_POD = ("nodeName", "hostname", "subdomain", "ephemeralContainers", "schedulingGates")
_REVISION_LABELS = ("pod-template-hash", "controller-revision-hash", "pod-template-generation")
_REDACTED = "***"


class Spec(Value, frozen=True):
    fields: dict[str, str] = {}
    hidden: dict[str, str] = {}
    """Digests of values that are named, and not shown."""
    template: dict[Path, str] = {}
    """Without the images and sizes of its containers, where the typed model has them: of all but a CronJob."""


def config_spec(kind: str, obj: Fields) -> Spec:
    """Of a Secret only the keys are known."""
    if kind in _KEYED_KINDS:
        values = obj["data"].mapping | obj["binaryData"].mapping
        return Spec(hidden={f"key {key}": _digest(value) for key, value in values.items()})
    return Spec(_named(flat(obj["spec"])))


def workload_spec(obj: Fields) -> Spec:
    template = pod_template(obj)
    own = {path: value for path, value in flat(obj["spec"]).items() if not set(path[:3]) & set(_NOT_OF_THE_WORKLOAD)}
    labels = {
        key: value for key, value in template["metadata"]["labels"].mapping.items() if key not in _REVISION_LABELS
    }
    annotations = template["metadata"]["annotations"].mapping
    return Spec(
        _named(own) | {f"pod label {key}": value for key, value in labels.items()},
        {f"pod annotation {key}": _digest(value) for key, value in annotations.items()},
        flat(template["spec"]) if obj["spec"]["jobTemplate"] else _template(template["spec"]),
    )


def pod_spec(pod: Fields, name: str, is_daemon: bool) -> Spec:
    """In place of a template that was not collected: without what is particular to this one pod."""

    def is_shared(path: Path, value: str) -> bool:
        if path[0] in _OF_ONE_POD or (is_daemon and path[0] == "affinity") or value.endswith(f"-{name}"):
            return False
        return not any(part.startswith(("kube-api-access-", "/var/run/secrets/")) or "-token-" in part for part in path)

    return Spec(template={path: value for path, value in _template(pod["spec"]).items() if is_shared(path, value)})


def spec_details(old: Spec, new: Spec) -> list[Detail]:
    """What a collector has masked on either side is no change."""
    if old == new:
        return []
    shown = [each for each in differences(old.fields, new.fields) if _REDACTED not in f"{each.before}{each.after}"]
    return [*_template_details(old.template, new.template), *shown, *_hidden_details(old.hidden, new.hidden)]


def _template_details(old: Mapping[Path, str], new: Mapping[Path, str]) -> Iterator[Detail]:
    def is_told(path: Path) -> bool:
        values = [side[path] for side in (old, new) if path in side]
        is_only_a_default = len(values) == 1 and _is_default(path, values[0])
        return not is_only_a_default and not any(_REDACTED in value for value in values)

    env = [
        (path[-2], value)
        for side in (old, new)
        for path, value in side.items()
        if path[2:3] == ("env",) and path[4:] == ("value",)
    ]
    before, after = ({path: value for path, value in side.items() if is_told(path)} for side in (old, new))
    for change in field_changes(before, after, lambda text: without_env(text, env)):
        yield Detail(field=change.name, before=change.before, after=change.after or change.part or "changed")


def _hidden_details(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[Detail]:
    for name in {**old, **new}:
        if name not in old or name not in new:
            yield Detail(field=name, before=None, after="added" if name in new else "removed")
        elif old[name] != new[name] and _REDACTED not in (old[name], new[name]):
            yield Detail(field=name, before=None, after="changed")


def _template(spec: Fields) -> dict[Path, str]:
    return {path: value for path, value in flat(spec).items() if path and not _is_typed(path)}


def _is_typed(path: Path) -> bool:
    if path[0] in ("containers", "initContainers"):
        return path[2:3] == ("image",) or path[2:4] in (("resources", "requests"), ("resources", "limits"))
    return path[0] in ("resources", "serviceAccount")  # the second is an old name of serviceAccountName


def _named(values: Mapping[Path, str]) -> dict[str, str]:
    return {".".join(path): value for path, value in values.items() if path}


def _digest(value: str) -> str:
    return _REDACTED if _REDACTED in value else sha256(value.encode(errors="replace")).hexdigest()[:16]
