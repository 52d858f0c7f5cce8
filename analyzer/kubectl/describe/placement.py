"""The tolerations and spread constraints of a pod or a pod template."""

from analyzer.kubectl import common
from analyzer.kubectl.common import Lines
from analyzer.kubectl.describe.parts import selector_text
from analyzer.model.fields import Fields


def tolerations(title: str, spec: Fields) -> Lines:
    return common.listed(title, map(_toleration, _sorted_by("key", spec["tolerations"])))


def spread_constraints(spec: Fields) -> Lines:
    if rules := _sorted_by("topologyKey", spec["topologySpreadConstraints"]):
        yield from common.listed("Topology Spread Constraints", map(_spread, rules))


def _sorted_by(key: str, entries: Fields) -> list[Fields]:
    return sorted(entries.items, key=lambda entry: str(entry[key]))


def _toleration(toleration: Fields) -> str:
    value, effect = str(toleration["value"]), str(toleration["effect"])
    text = f"{toleration['key']}{'=' + value if value else ''}{':' + effect if effect else ''}"
    if str(toleration["operator"]) == "Exists" and not value:
        text = f"{text} op=Exists".lstrip()
    return f"{text} for {toleration['tolerationSeconds']}s" if toleration["tolerationSeconds"] else text


def _spread(rule: Fields) -> str:
    text = f"{rule['topologyKey']}:{rule['whenUnsatisfiable']} when max skew {rule['maxSkew'].number} is exceeded"
    return f"{text} for selector {selector_text(rule['labelSelector'])}" if rule["labelSelector"] else text
