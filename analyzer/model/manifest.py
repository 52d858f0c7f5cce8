"""An object that someone is about to apply."""

from analyzer.model.base import Object, Value
from analyzer.model.fields import Fields


class Manifest(Value, frozen=True):
    object: Object
    """In its namespace. A workload has its template, a CronJob too."""
    fields: Fields


def pod_template(workload: Fields) -> Fields:
    """A pod is its own template."""
    spec = workload["spec"]
    return spec["jobTemplate"]["spec"]["template"] or spec["template"] or workload
