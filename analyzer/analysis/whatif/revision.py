"""Whether a manifest's pod template differs from the live one, which the API server has filled with defaults."""

from collections.abc import Callable

from analyzer.analysis.template_changes import Path, flat, metadata_changes, spec_changes
from analyzer.model.fields import Fields
from analyzer.model.quantity import parse_quantity

_OF_THE_POD = {
    "dnsPolicy": "ClusterFirst",
    "restartPolicy": "Always",
    "schedulerName": "default-scheduler",
    "terminationGracePeriodSeconds": "30",
    "hostNetwork": "false",
    "hostPID": "false",
    "hostIPC": "false",
}
_FURTHER_IN = {
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
    "protocol": "TCP",
    "hostPort": "0",
    "initialDelaySeconds": "0",
    "timeoutSeconds": "1",
    "periodSeconds": "10",
    "successThreshold": "1",
    "failureThreshold": "3",
    "scheme": "HTTP",
    "defaultMode": "420",
    "apiVersion": "v1",
    "divisor": "0",
    "expirationSeconds": "3600",
    "volumeMode": "Filesystem",
    "readOnly": "false",
    "stdin": "false",
    "stdinOnce": "false",
    "tty": "false",
}
_SET_BY_THE_JOB_CONTROLLER = ("controller-uid", "job-name")


def template_differences(live: Fields, new: Fields, mask: Callable[[str], str]) -> list[str]:
    old_spec, new_spec = _significant(live["spec"]), _significant(new["spec"])
    for path, value in list(old_spec.items()):
        # Its default goes by the image's tag at the time.
        if path[-1] == "imagePullPolicy" and path not in new_spec:
            del old_spec[path]
        elif path in new_spec and _is_same_quantity(path, value, new_spec[path]):
            new_spec[path] = value
    labels = [
        each
        for each in metadata_changes(live["metadata"], new["metadata"])
        if not each.endswith(_SET_BY_THE_JOB_CONTROLLER)
    ]
    return spec_changes(old_spec, new_spec, mask) + labels


def _significant(spec: Fields) -> dict[Path, str]:
    values = flat(spec)
    if account := values.pop(("serviceAccount",), None):
        values.setdefault(("serviceAccountName",), account)
    on_host_network = spec["hostNetwork"].value is True
    return {
        path: value
        for path, value in values.items()
        if not _is_default(path, value) and not (on_host_network and path[-1] == "hostPort")
    }


def _is_default(path: Path, value: str) -> bool:
    if len(path) <= 1:
        return not path or _OF_THE_POD.get(path[0]) == value
    if path[0] == "nodeSelector":
        return False
    return _FURTHER_IN.get(path[-1]) == value or (path[-2:] == ("httpGet", "path") and value == "/")


def _is_same_quantity(path: Path, one: str, other: str) -> bool:
    if "resources" not in path and path[-1] not in ("sizeLimit", "divisor"):
        return False
    try:
        return parse_quantity(one).nanos == parse_quantity(other).nanos
    except ValueError:
        return False
