"""The containers of a pod or a pod template."""

import math
from collections.abc import Sequence
from urllib.parse import quote

from analyzer.kubectl import common
from analyzer.kubectl.common import NONE, Lines, indented, optional
from analyzer.model.fields import Fields
from analyzer.model.pod import Pod
from analyzer.model.quantity import NANO, Quantity
from analyzer.model.resources import CPU, in_bytes

_PROBES = (("Liveness", "livenessProbe"), ("Readiness", "readinessProbe"), ("Startup", "startupProbe"))
_KEY_REFERENCES = (("secretKeyRef", "in secret"), ("configMapKeyRef", "of config map"))


def containers(pod: Pod, specs: Sequence[Fields], statuses: Sequence[Fields]) -> Lines:
    by_name = {str(status["name"]): status for status in statuses}
    for spec in specs:
        yield f"  {spec['name']}:"
        yield from indented(2, _container(pod, spec, by_name.get(str(spec["name"]))))


def template_containers(specs: Sequence[Fields]) -> Lines:
    for spec in specs:
        yield f"   {spec['name']}:"
        yield from indented(2, _container(None, spec, None))


def resources(requirements: Fields) -> Lines:
    for title, key in (("Limits", "limits"), ("Requests", "requests")):
        side = requirements[key]
        yield from common.resource_list(title, {name: side[name].quantity for name in side.mapping})


def seccomp(owner: Fields, indent: str) -> Lines:
    if profile := owner["securityContext"]["seccompProfile"]:
        yield f"SeccompProfile:\t{profile['type']}"
        if str(profile["type"]) == "Localhost":
            yield f"{indent}LocalhostProfile:\t{profile['localhostProfile']}"


def _container(pod: Pod | None, spec: Fields, status: Fields | None) -> Lines:
    if status:
        yield f"Container ID:\t{status['containerID']}"
    yield f"Image:\t{spec['image']}"
    if status:
        yield f"Image ID:\t{status['imageID']}"
    yield _ports("Port", "containerPort", spec)
    yield _ports("Host Port", "hostPort", spec)
    yield from seccomp(spec, "  ")
    for title, key in (("Command", "command"), ("Args", "args")):
        if words := spec[key].strings:
            yield f"{title}:"
            yield from (f"  {line}" for word in words for line in word.split("\n"))
    if status:
        yield from _status(status)
    yield from resources(spec["resources"])
    yield from (f"{title}:\t{_probe(spec[key])}" for title, key in _PROBES if spec[key])
    if spec["envFrom"].items:
        yield "Environment Variables from:"
        yield from indented(1, map(_env_source, spec["envFrom"].items))
    yield "Environment:" if spec["env"].items else f"Environment:\t{NONE}"
    yield from indented(1, (line for variable in spec["env"].items for line in _variable(pod, spec, variable)))
    yield from _mounts(spec)


def _ports(title: str, key: str, spec: Fields) -> str:
    ports = ", ".join(
        f"{port[key].number}/{port['protocol']}" + (f" ({port['name']})" if str(port["name"]) else "")
        for port in spec["ports"].items
    )
    return f"{title}{'s' if ',' in ports else ''}:\t{ports or NONE}"


def _status(status: Fields) -> Lines:
    yield from _state("State", status["state"])
    if status["lastState"]["terminated"]:
        yield from _state("Last State", status["lastState"])
    yield f"Ready:\t{status['ready'].flag.capitalize()}"
    yield f"Restart Count:\t{status['restartCount'].number}"


def _state(title: str, state: Fields) -> Lines:
    if state["running"]:
        yield f"{title}:\tRunning"
        yield f"  Started:\t{common.date(state['running']['startedAt'].time)}"
    elif state["waiting"] or not (end := state["terminated"]):
        yield f"{title}:\tWaiting"
        yield from optional("  Reason", state["waiting"]["reason"])
    else:
        yield f"{title}:\tTerminated"
        yield from optional("  Reason", end["reason"])
        yield from optional("  Message", end["message"])
        yield f"  Exit Code:\t{end['exitCode'].number}"
        yield from optional("  Signal", end["signal"] if end["signal"].quantity.nanos > 0 else "")
        yield f"  Started:\t{common.date(end['startedAt'].time)}"
        yield f"  Finished:\t{common.date(end['finishedAt'].time)}"


def _probe(probe: Fields) -> str:
    if probe["exec"]:
        action = f"exec [{' '.join(probe['exec']['command'].strings)}]"
    elif probe["httpGet"]:
        action = f"http-get {_url(probe['httpGet'])}"
    elif probe["tcpSocket"]:
        action = f"tcp-socket {probe['tcpSocket']['host']}:{probe['tcpSocket']['port'].number}"
    elif probe["grpc"]:
        action = f"grpc <pod>:{probe['grpc']['port'].number} {probe['grpc']['service']}"
    else:
        action = "unknown"
    return (
        f"{action} delay={probe['initialDelaySeconds'].number}s timeout={probe['timeoutSeconds'].number}s "
        f"period={probe['periodSeconds'].number}s #success={probe['successThreshold'].number} "
        f"#failure={probe['failureThreshold'].number}"
    )


def _url(request: Fields) -> str:
    """As Go's `url.URL` prints itself."""
    scheme, host, path = str(request["scheme"]).lower(), str(request["host"]), str(request["path"])
    address = quote(f"{f'[{host}]' if ':' in host else host}:{request['port'].number}", safe="!$&'()*+,;=:[]<>\"")
    path = path if path == "*" else quote(path, safe="$&+,/:;=@")
    return f"{scheme + ':' if scheme else ''}//{address}{'/' if path[:1] not in ('', '/') else ''}{path}"


def _env_source(source: Fields) -> str:
    kind = "ConfigMap" if source["configMapRef"] else "Secret" if source["secretRef"] else ""
    reference = source["configMapRef"] or source["secretRef"]
    prefix = f" with prefix '{source['prefix']}'" if str(source["prefix"]) else ""
    return f"{reference['name']}\t{kind}{prefix}\tOptional: {reference['optional'].flag}"


def _variable(pod: Pod | None, container: Fields, variable: Fields) -> Lines:
    name, source = variable["name"], variable["valueFrom"]
    if not source:
        first, *rest = str(variable["value"]).split("\n")
        yield f"{name}:\t{first}"
        yield from (f"\t{line}" for line in rest)
    elif field := source["fieldRef"]:
        known = {"metadata.name": pod.name, "metadata.namespace": pod.namespace} if pod else {}
        value = known.get(str(field["fieldPath"]), "")
        yield f"{name}:\t{value} ({field['apiVersion']}:{field['fieldPath']})"
    elif field := source["resourceFieldRef"]:
        yield f"{name}:\t{_resource_value(container, field)} ({field['resource']})"
    elif found := next(((source[key], words) for key, words in _KEY_REFERENCES if source[key]), None):
        key, words = found
        yield f"{name}:\t<set to the key '{key['key']}' {words} '{key['name']}'>\tOptional: {key['optional'].flag}"


def _resource_value(container: Fields, field: Fields) -> str:
    side, _, name = str(field["resource"]).partition(".")
    if side not in ("limits", "requests") or not (name == CPU or in_bytes(name)):
        return ""
    quantity, divisor = container["resources"][side][name].quantity, field["divisor"].quantity
    divisor = divisor if divisor.nanos else Quantity(NANO)
    value = math.ceil(quantity.milli / divisor.milli if name == CPU else quantity.value / divisor.value)
    if quantity.masked:
        return str(quantity)
    return "node allocatable" if not value and str(field["resource"]) in ("limits.cpu", "limits.memory") else str(value)


def _mounts(spec: Fields) -> Lines:
    mounts = sorted(spec["volumeMounts"].items, key=lambda mount: str(mount["mountPath"]))
    none = "" if mounts else f"\t{NONE}"
    yield f"Mounts:{none}"
    for mount in mounts:
        path = f",path={common.go_quoted(str(mount['subPath']))}" if str(mount["subPath"]) else ""
        access = "ro" if mount["readOnly"].flag == "true" else "rw"
        yield f"  {mount['mountPath']} from {mount['name']} ({access}{path})"
    if devices := sorted(spec["volumeDevices"].items, key=lambda device: str(device["devicePath"])):
        yield f"Devices:{none}"  # kubectl's slip: whether it says <none> goes by the mounts
        yield from (f"  {device['devicePath']} from {device['name']}" for device in devices)
