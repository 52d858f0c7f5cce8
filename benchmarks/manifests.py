"""A release for a generated cluster: its Deployments, each with a new image and a tenth more cpu and memory."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml

Manifest = dict[str, Any]


def write_release(json_dump: Path, count: int, path: Path) -> None:
    """The dump has no Deployments, so each is made from its pods."""
    replicas = defaultdict(list)
    for item in json.loads(json_dump.read_bytes())["items"]:
        if item["kind"] == "Pod" and item["metadata"]["ownerReferences"][0]["kind"] == "ReplicaSet":
            replicas[item["metadata"]["generateName"]].append(item)
    deployments = [_deployment(pods[0], len(pods)) for pods in list(replicas.values())[:count]]
    path.write_text(yaml.safe_dump_all(deployments), encoding="utf-8")


def _deployment(pod: Manifest, replicas: int) -> Manifest:
    spec = pod["spec"]
    spec.pop("nodeName", None)
    main = spec["containers"][0]
    main["image"] += "-next"
    for amounts in main["resources"].values():
        for name in amounts.keys() & {"cpu", "memory"}:
            number, unit = re.fullmatch(r"(\d+)(\D*)", amounts[name]).groups()
            amounts[name] = f"{int(number) * 11 / 10}{unit}"
    labels = {"app.kubernetes.io/name": main["name"]}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": main["name"], "namespace": pod["metadata"]["namespace"]},
        "spec": {
            "replicas": replicas,
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": spec},
        },
    }
