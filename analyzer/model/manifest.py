"""An object that someone is about to apply."""

from analyzer.model.base import Object, Value
from analyzer.model.fields import Fields


class Comparable(Value, frozen=True):
    """Two pod templates, without what a redacted copy lacks."""

    live: Fields
    new: Fields
    hidden: list[str]
    """What the new one has of that."""


class Manifest(Value, frozen=True):
    object: Object
    """In its namespace. A workload has its template, a CronJob too."""
    fields: Fields
    comparable: Comparable | None = None
    """Where the live object is of a redacted copy."""


def pod_template(workload: Fields) -> Fields:
    """A pod is its own template."""
    spec = workload["spec"]
    return spec["jobTemplate"]["spec"]["template"] or spec["template"] or workload
