"""Inputs that grow in one respect: ten times as much must cost at most 15 times the CPU time."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.shapes import Manifest, Shape, make_object, make_pod

_ENDED = {"terminated": {"exitCode": 1, "reason": "Error", "finishedAt": "2026-01-01T00:00:00Z"}}
_CRASHING = {
    "phase": "Running",
    "conditions": [{"type": "Ready", "status": "False", "lastTransitionTime": "2025-12-31T23:00:00Z"}],
    "containerStatuses": [
        {"name": "main", "restartCount": 9, "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": _ENDED}
    ],
}
# Each is repeated to make a long line.
_UNITS = (
    "eyJ-",
    "a",
    "a.",
    "a-",
    "a ",
    " ",
    "0",
    "0.",
    "a/",
    "a:",
    "a=",
    '"',
    "\\",
    "%2",
    "a@",
    "token ",
    "error: ",
    "Aa",
)


class Growth(NamedTuple):
    write: Callable[[int, Path], list[str]]
    """Fills a folder, and returns the command's arguments."""
    sizes: tuple[int, int]


def _dump(folder: Path, pods: int, objects: Iterable[Manifest]) -> str:
    (folder / "bundle").mkdir(parents=True, exist_ok=True)
    Shape((), lambda _: iter(objects)).write(pods, folder / "bundle/dump.json")
    return str(folder / "bundle")


def _log(folder: Path, pod: Manifest, text: str) -> None:
    path = folder / "bundle/logs/default" / pod["metadata"]["name"] / "main.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _crashing(folder: Path, number: int, count: int, log: str) -> Manifest:
    pod = make_pod(f"app{number}", number, count) | {"status": _CRASHING}
    _log(folder, pod, log)
    return pod


def _named(name: str) -> Manifest:
    return {"name": name, "namespace": "default"}


def _service(number: int) -> Manifest:
    spec = {
        "selector": {"app": f"app{number}"},
        "ports": [{"port": 80}],
        "clusterIP": f"10.96.{number >> 8}.{number & 255}",
    }
    return make_object("v1", "Service", _named(f"app{number}"), spec=spec)


def failing_pods(count: int, folder: Path) -> list[str]:
    pods = [_crashing(folder, number, count, f"panic: no order {number}\n") for number in range(count)]
    return ["report", _dump(folder, count, pods)]


def chain(count: int, folder: Path) -> list[str]:
    """Each workload fails because it cannot call the next."""
    line = "Error: dial tcp app{}.default.svc:80: connect: connection refused\n"
    pods = [_crashing(folder, number, count, line.format(number + 1)) for number in range(count)]
    return ["report", _dump(folder, count, [*pods, *map(_service, range(count))])]


def custom_resources(count: int, folder: Path) -> list[str]:
    def certificates() -> Iterator[Manifest]:
        for number in range(count):
            status = {"conditions": [{"type": "Ready", "status": "False", "message": f"order {number} failed"}]}
            spec = {"secretName": f"tls{number}", "issuerRef": {"kind": "Issuer", "name": f"ca{number // 10}"}}
            yield make_object("cert-manager.io/v1", "Certificate", _named(f"c{number}"), spec=spec, status=status)
            yield make_object("acme.example/v1", f"Kind{number // 20}", _named(f"w{number}"), status=status)

    return ["report", _dump(folder, 100, certificates())]


def network_policies(count: int, folder: Path) -> list[str]:
    """Each caller fails, and each server that it calls has a policy of its own."""
    objects = []
    for number in range(0, 2 * count, 2):
        line = f"Error: dial tcp app{number + 1}.default.svc:80: i/o timeout\n"
        spec = {"podSelector": {"matchLabels": {"app": f"app{number + 1}"}}, "policyTypes": ["Ingress"]}
        objects += [
            _crashing(folder, number, 2 * count, line),
            make_pod(f"app{number + 1}", number + 1, 2 * count),
            _service(number + 1),
            make_object("networking.k8s.io/v1", "NetworkPolicy", _named(f"deny{number}"), spec=spec),
        ]
    return ["report", _dump(folder, 2 * count, objects)]


def log_bytes(megabytes: int, folder: Path) -> list[str]:
    line = (
        "Jan 01 00:00:00 node-0 kubelet[1]: I0101 00:00:00.000000 1 kubelet.go:1] Failed to update lease, for a while\n"
    )
    text = line * (megabytes * 10**6 // len(line) // 2)
    bundle = _dump(folder, 20, [_crashing(folder, 0, 20, text)])
    (folder / "bundle/kubelet.log").write_text(text, encoding="utf-8")
    return ["report", bundle, "-o", "html"]


def pack_entries(count: int, folder: Path) -> list[str]:
    signatures = [
        {
            "code": f"acme-{n}",
            "pattern": f"error E{n}: \\w+",
            "means": "fails",
            "advice": "Call.",
            "sample": f"error E{n}: x",
        }
        for n in range(count)
    ]
    health = [{"kind": f"Kind{n}.acme.example", "path": ".status.mode", "failing": ["Down"]} for n in range(count)]
    arguments = failing_pods(100, folder)
    (folder / "pack.yaml").write_text(json.dumps({"pack": "acme", "signatures": signatures, "health": health}))
    return [*arguments, "--pack", str(folder / "pack.yaml")]


def _long_lines(size: int, folder: Path) -> str:
    """In a log, an event, a status, an env value, an argument and a ConfigMap."""
    objects = []
    for number, unit in enumerate(_UNITS):
        text = unit * (size // len(unit))
        pod = _crashing(folder, number, 20, f"error: {text}\n")
        pod["spec"]["containers"][0] |= {"env": [{"name": "HOST", "value": text}], "args": [text]}
        subject = {"kind": "Pod", **_named(pod["metadata"]["name"])}
        status = {"conditions": [{"type": "Ready", "status": "False", "message": text}]}
        event = {"type": "Warning", "reason": "Failed", "message": text, "involvedObject": subject}
        objects += [
            pod,
            make_object("v1", "Event", _named(f"e{number}"), **event),
            make_object("v1", "ConfigMap", _named(f"c{number}"), data={"file": text}),
            make_object("acme.example/v1", "Widget", _named(f"w{number}"), status=status),
        ]
    return _dump(folder, 20, objects)


def long_lines_reported(size: int, folder: Path) -> list[str]:
    return ["report", _long_lines(size, folder), "-o", "html"]


def long_lines_redacted(size: int, folder: Path) -> list[str]:
    return ["redact", _long_lines(size, folder), "--anonymize", "--output-file", str(folder / "copy.json")]


GROWTHS = {
    "failing pods": Growth(failing_pods, (500, 5_000)),
    "links in a chain": Growth(chain, (300, 3_000)),
    "custom resources, of each of two sorts": Growth(custom_resources, (1_000, 10_000)),
    "NetworkPolicies": Growth(network_policies, (200, 2_000)),
    "MB of logs": Growth(log_bytes, (20, 200)),
    "pack entries, of each of two sorts": Growth(pack_entries, (200, 2_000)),
    "characters a line, in a report": Growth(long_lines_reported, (10_000, 100_000)),
    "characters a line, in redact --anonymize": Growth(long_lines_redacted, (10_000, 100_000)),
}
