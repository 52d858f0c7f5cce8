"""Have a real scheduler check the placements of a drain or a consolidation.

    python -m scripts.verify_drain DUMP NODE_OR_SELECTOR
    python -m scripts.verify_drain DUMP --consolidate

It CREATES objects, so KUBECONFIG must point at an empty test control plane with a scheduler and no kubelets.
Each moved pod is pinned by a node affinity on the node's name, with spread told to ignore that affinity.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import yaml

import analyzer

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def kubectl(*arguments, items=None):
    given = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    return subprocess.run(["kubectl", *arguments], input=given, text=True, check=True, stdout=subprocess.PIPE).stdout


def fresh(item):
    metadata = {key: value for key, value in item["metadata"].items() if key in ("name", "namespace", "labels")}
    spec = {
        key: value
        for key, value in item.get("spec", {}).items()
        if key not in ("runtimeClassName", "overhead", "priority")
    }
    # Overhead needs a RuntimeClass, so it goes into a sidecar, which weighs the same.
    if overhead := item.get("spec", {}).get("overhead"):
        extra = {"name": "overhead", "image": "none", "restartPolicy": "Always", "resources": {"requests": overhead}}
        spec["initContainers"] = [extra, *spec.get("initContainers", [])]
    return item | {"metadata": metadata, "spec": spec}


def pinned(pod, node):
    spec = pod["spec"]
    spec.pop("nodeName", None)
    affinity = spec.setdefault("affinity", {}).setdefault("nodeAffinity", {})
    if not affinity and "nodeSelector" not in spec:
        for rule in spec.get("topologySpreadConstraints", ()):
            rule["nodeAffinityPolicy"] = "Ignore"
    for term in affinity.setdefault(REQUIRED, {"nodeSelectorTerms": [{}]})["nodeSelectorTerms"]:
        term.setdefault("matchFields", []).append({"key": "metadata.name", "operator": "In", "values": [node]})
    return pod


def verdict(placed):
    for _ in range(100):
        pod = json.loads(kubectl("get", "pod", placed.name, "-n", placed.namespace, "-o", "json"))
        if told := pod["spec"].get("nodeName") or "".join(
            c.get("message", "") for c in pod["status"].get("conditions", ())
        ):
            return told
        time.sleep(0.1)
    return "no answer"


def main(dump, drain):
    if kubectl("get", "nodes", "-o", "name"):
        raise SystemExit("this cluster has nodes: use an empty test control plane")
    change = {"consolidate": True} if drain == "--consolidate" else {"drain": [drain]}
    result = analyzer.whatif(analyzer.load(dump), **change)
    gone = {node.name for node in result.nodes if node.after is None}
    items = yaml.load(Path(dump).read_bytes(), yaml.CSafeLoader)["items"]
    live = (i for i in items if i["kind"] == "Pod" and i["status"].get("phase") not in ("Succeeded", "Failed"))
    pods = {(pod["metadata"]["namespace"], pod["metadata"]["name"]): fresh(pod) for pod in live}
    nodes = [fresh(item) for item in items if item["kind"] == "Node" and item["metadata"]["name"] not in gone]
    names = sorted({namespace for namespace, _ in pods})
    kubectl(
        "apply", "-f", "-", items=[{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": n}} for n in names]
    )
    time.sleep(2)  # for the default service accounts
    staying = [pod for pod in pods.values() if pod["spec"].get("nodeName") not in (None, *gone)]
    kubectl("create", "-f", "-", items=nodes + staying)
    refused = 0
    for placed in result.placed:
        kubectl("create", "-f", "-", items=[pinned(pods[placed.namespace, placed.name], placed.node)])
        if (told := verdict(placed)) != placed.node:
            refused += 1
            print(f"{placed.namespace}/{placed.name} on {placed.node}: {told}")
    print(
        f"Without {len(gone)} of {result.before.nodes} nodes: {len(result.placed) - refused} placements accepted, "
        f"{refused} refused, {len(result.unplaced)} pods unplaced"
    )
    return int(refused > 0 or not result.placed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
