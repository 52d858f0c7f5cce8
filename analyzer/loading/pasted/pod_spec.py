"""The spec that the description of a pod or of a pod template shows."""

import re
from urllib.parse import unquote

from analyzer.loading.pasted.outline import Section
from analyzer.loading.pasted.values import Tree, integer, pairs, quantity, shown, unknown_resources
from analyzer.model.pod import UNNAMED

_PORT = re.compile(r"(\d{1,5})/(\w*)(?: \((\S+)\))?")
_PROBE = re.compile(
    r"(\S+) (.*?) ?delay=(-?\d{1,9})s timeout=(-?\d{1,9})s period=(-?\d{1,9})s"
    r" #success=(-?\d{1,9}) #failure=(-?\d{1,9})",
    re.DOTALL,
)
_PROBE_NUMBERS = ("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")
_PROBES = {"Liveness": "livenessProbe", "Readiness": "readinessProbe", "Startup": "startupProbe"}
_URL = re.compile(r"(?:(\w+):)?//(.*):([\w-]+)(/.*)?")
_KEY_REFERENCE = re.compile(r"<set to the key '(.*)' (in secret|of config map) '(.*)'>\s+Optional: (true|false)")
_FIELD_REFERENCE = re.compile(r".*\(v1:(.+)\)")
_ENV_SOURCE = re.compile(r"(\S+)\s+(ConfigMap|Secret)(?: with prefix '(.*)')?\s+Optional: (true|false)")
_MOUNT = re.compile(r'(.+) from (\S+) \((ro|rw)(?:,path="(.*)")?\)')
_TOLERATION = re.compile(r"([^=:\s]*)(?:=([^:\s]*))?(?::(\w+))?( ?op=Exists)?(?: for (-?\d{1,18})s)?")
_SPREAD = re.compile(r"(\S+):(\w+) when max skew (\d{1,9}) is exceeded.*")
# By the first word of its type: the volume's source, and the titles of its fields.
_VOLUMES = {
    "PersistentVolumeClaim": ("persistentVolumeClaim", {"ClaimName": "claimName"}),
    "ConfigMap": ("configMap", {"Name": "name"}),
    "Secret": ("secret", {"SecretName": "secretName"}),
    "HostPath": ("hostPath", {"Path": "path", "HostPathType": "type"}),
    "EmptyDir": ("emptyDir", {"Medium": "medium", "SizeLimit": "sizeLimit"}),
    "EphemeralVolume": ("ephemeral", {}),
    "NFS": ("nfs", {"Server": "server", "Path": "path"}),
    "CSI": ("csi", {"Driver": "driver"}),
}


def pod_spec(description: Section) -> Tree:
    containers = [_container(each) for each in description["Containers"].sections]
    return {
        "containers": containers or [{"name": UNNAMED, "resources": unknown_resources()}],
        "initContainers": [_init_container(each) for each in description["Init Containers"].sections] or None,
        "resources": _resources(description["Resources"]) or None,
        "volumes": [_volume(each) for each in description["Volumes"].sections] or None,
        "nodeSelector": pairs(description["Node-Selectors"].entries) or None,
        "tolerations": [_toleration(match) for match in _matches(_TOLERATION, description["Tolerations"])] or None,
        "topologySpreadConstraints": [
            {"topologyKey": match[1], "whenUnsatisfiable": match[2], "maxSkew": int(match[3])}
            for match in _matches(_SPREAD, description["Topology Spread Constraints"])
        ]
        or None,
        "priority": integer(description["Priority"].value),
        "priorityClassName": shown((description["Priority Class Name"] or description["PriorityClassName"]).value),
        "runtimeClassName": shown(description["Runtime Class Name"].value),
        "serviceAccountName": shown(description["Service Account"].value),
    }


def _matches(pattern: re.Pattern[str], section: Section) -> list[re.Match[str]]:
    return [match for entry in section.entries if (match := pattern.fullmatch(entry))]


def _container(section: Section) -> Tree:
    probes = {key: _probe(section[title]) for title, key in _PROBES.items()}
    environment = section["Environment"] or section["Environment Variables"]
    # The environment is always printed, and after the resources.
    has_all_resources = bool(environment or section["Requests"]) and not section.has_elision
    return {
        "name": section.title,
        "image": section["Image"].value,
        "command": _words(section["Command"]),
        "args": _words(section["Args"]),
        "ports": _ports(section, [probe for probe in probes.values() if probe]),
        "resources": _resources(section) if has_all_resources else unknown_resources() | _resources(section),
        **probes,
        "envFrom": [_env_source(each) for each in _matches(_ENV_SOURCE, section["Environment Variables from"])] or None,
        "env": [_variable(each) for each in environment.sections] or None,
        "volumeMounts": [
            {"mountPath": match[1], "name": match[2], "readOnly": match[3] == "ro" or None, "subPath": match[4]}
            for match in _matches(_MOUNT, section["Mounts"])
        ]
        or None,
    }


def _init_container(section: Section) -> Tree:
    """Only one that keeps running may have a probe."""
    has_probe = any(section[title] for title in _PROBES)
    return _container(section) | {"restartPolicy": "Always" if has_probe else None}


def _words(section: Section) -> list[str] | None:
    return [line.text.strip() for line in section.lines] or None


def _resources(section: Section) -> Tree:
    sides = (("limits", section["Limits"]), ("requests", section["Requests"]))
    return {key: {each.title: quantity(each.value) for each in side.sections} for key, side in sides if side}


def _ports(section: Section, probes: list[Tree]) -> list[Tree] | None:
    """An older kubectl prints no names of ports. A probe that asks for one by name then leaves them unknown."""
    own = _PORT.findall((section["Port"] or section["Ports"]).value)
    of_host = [int(each[0]) for each in _PORT.findall((section["Host Port"] or section["Host Ports"]).value)]
    ports = [
        {"containerPort": int(number), "protocol": protocol or None, "name": name or None, "hostPort": on_host or None}
        for (number, protocol, name), on_host in zip(own, [*of_host, *[0] * len(own)], strict=False)
    ]
    asked = [action.get("port") for probe in probes for action in probe.values() if isinstance(action, dict)]
    names = [port for port in asked if isinstance(port, str)]
    if names and not any(port["name"] for port in ports):
        return [ports[0] | {"name": names[0]}] if len(ports) == 1 else None
    return ports or None


def _probe(section: Section) -> Tree | None:
    match = _PROBE.fullmatch(section.text)
    if match is None:
        return None
    sort, target, *numbers = match.groups()
    probe: Tree = dict(zip(_PROBE_NUMBERS, map(int, numbers), strict=True))
    if sort == "exec":
        probe["exec"] = {"command": target[1:-1].split(" ")}
    elif sort == "http-get" and (url := _URL.fullmatch(target)):
        scheme, host, port, path = url.groups("")
        probe["httpGet"] = {"scheme": scheme.upper(), "host": host or None, "port": _port(port), "path": unquote(path)}
    elif sort == "tcp-socket":
        probe["tcpSocket"] = {"port": _port(target.rpartition(":")[2])}
    elif sort == "grpc":
        probe["grpc"] = {"port": _port(target.partition(" ")[0].rpartition(":")[2])}
    return probe


def _port(text: str) -> int | str:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else text


def _env_source(match: re.Match[str]) -> Tree:
    key = "secretRef" if match[2] == "Secret" else "configMapRef"
    return {key: {"name": match[1], "optional": match[4] == "true"}, "prefix": match[3]}


def _variable(section: Section) -> Tree:
    if match := _KEY_REFERENCE.fullmatch(section.value):
        key = "secretKeyRef" if match[2] == "in secret" else "configMapKeyRef"
        source: Tree = {key: {"key": match[1], "name": match[3], "optional": match[4] == "true"}}
    elif match := _FIELD_REFERENCE.fullmatch(section.value):
        source = {"fieldRef": {"apiVersion": "v1", "fieldPath": match[1]}}
    else:
        return {"name": section.title, "value": section.text}
    return {"name": section.title, "valueFrom": source}


def _volume(section: Section) -> Tree:
    sort = section["Type"].value.partition(" ")[0]
    if sort not in _VOLUMES:
        return {"name": section.title}
    key, titles = _VOLUMES[sort]
    source: Tree = {field: shown(section[title].value) for title, field in titles.items()}
    return {"name": section.title, key: source | {"optional": section["Optional"].value == "true" or None}}


def _toleration(match: re.Match[str]) -> Tree:
    """An older kubectl does not print the operator, and only `Exists` makes sense without a value."""
    key, value, effect, _, seconds = match.groups()
    return {
        "key": key or None,
        "operator": "Equal" if value else "Exists",
        "value": value,
        "effect": effect,
        "tolerationSeconds": integer(seconds or ""),
    }
