"""One cluster in every layout, container and saved form."""

import bz2
import gzip
import io
import json
import lzma
import re
import sys
import tarfile
import textwrap
import zipfile
from collections import defaultdict

import yaml

from tests.support import INCIDENT, as_json, as_list, as_yaml, fixture_items

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ITEMS = [item for item in fixture_items() if item["kind"] in ("Node", "Pod")]
NODES = [item for item in ITEMS if item["kind"] == "Node"]
PODS = defaultdict(list)
for _item in ITEMS[len(NODES) :]:
    PODS[_item["metadata"]["namespace"]].append(_item)
PLAIN = as_yaml(as_list(ITEMS))
NOT_AN_OBJECT = as_json(as_list([NODES[0] | {"metadata": {"name": "from-a-log"}}]))


def bare(items):
    return [{key: value for key, value in item.items() if key not in ("kind", "apiVersion")} for item in items]


def typed(kind, items):
    return as_list(bare(items), f"{kind}List")


def each(items, path, write):
    return {path.format(**item["metadata"]): write(item) for item in items}


def each_pod(path, write):
    return each(ITEMS[len(NODES) :], path, write)


def per_namespace(path, write):
    return {path.format(namespace): write(pods) for namespace, pods in PODS.items()}


def stream(write=as_json, namespaces=(*PODS, "kube-public")):
    text = write(typed("Node", NODES))
    for namespace in namespaces:
        marker = f"logs for container app of pod {namespace}/p ====\n"
        text += "\n" + write(typed("Event", [])) + "\n" + write(typed("Pod", PODS.get(namespace, [])))
        text += f"\n==== START {marker}{NOT_AN_OBJECT}\nno final newline==== END {marker}"
    return text + "Cluster info dumped to standard output\n"


def _with_null_strings(items):
    text = (
        as_yaml(as_list(items))
        .replace("''", '"null"')
        .replace("    name:", '    deletionTimestamp: "null"\n    name:', 1)
    )
    return text.replace("terminationGracePeriodSeconds: 30", "priority: 2e+09")


LAYOUTS = {
    "troubleshoot.sh": {
        "cluster-resources/nodes.json": as_json(as_list(NODES, "NodeList")),
        **per_namespace("cluster-resources/pods/{}.json", lambda pods: as_json(as_list(pods, "PodList"))),
        "cluster-resources/pods/logs/shop/p/app.log": NOT_AN_OBJECT,
        "run-pod/pod.json": NOT_AN_OBJECT,
        "cluster-info/cluster_version.json": '{"info": {"gitVersion": "v1.34.1"}}',
    },
    "troubleshoot.sh (old)": {
        "cluster-resources/nodes.json": as_json(bare(NODES)),
        "cluster-resources/pods/default.json": "null",
        **per_namespace("cluster-resources/pods/{}.json", lambda pods: as_json(bare(pods))),
    },
    "OpenShift must-gather": {
        **each(NODES, "image/cluster-scoped-resources/core/nodes/{name}.yaml", lambda item: "---\n" + as_yaml(item)),
        **per_namespace("image/namespaces/{}/core/pods.yaml", lambda pods: as_yaml(as_list(pods, "PodList"))),
        **each_pod("image/namespaces/{namespace}/pods/{name}/{name}.yaml", as_yaml),
        "image/namespaces/shop/core/secrets.yaml": "{ not parsed",
        "image/insights-data/config/node/old.json": NOT_AN_OBJECT,
        "image/timestamp": "2026-03-12 15:35:07.123456789 +0100 CET m=+0.05\n",
    },
    "kubectl cluster-info dump": {
        "nodes.json": as_json(typed("Node", NODES)),
        **per_namespace("{}/pods.json", lambda pods: as_json(typed("Pod", pods))),
        **per_namespace("{}/replication-controllers.json", lambda _: as_json(typed("ReplicationController", []))),
        "shop/p/logs.txt": NOT_AN_OBJECT,
    },
    "kubectl cluster-info dump (stream)": {"dump.txt": stream()},
    "kubectl cluster-info dump (YAML stream)": {"dump.txt": stream(lambda value: "---\n" + as_yaml(value))},
    "crust-gather": {
        **each(NODES, "cluster/v1/node/{name}.yaml", lambda item: as_yaml(item) + "\0"),
        **each_pod("namespaces/{namespace}/v1/pod/{name}.yaml", lambda item: as_yaml(item) + "\0"),
        "collected.timestamp": '"2026-03-12 14:35:07.123456789 UTC"',
        "version.yaml": "gitVersion: v1.34.1\n",
    },
    "support-bundle-kit": {
        "yamls/cluster/v1/nodes.yaml": _with_null_strings(NODES),
        **per_namespace("yamls/namespaced/{}/v1/pods.yaml", _with_null_strings),
        "yamls/namespaced/shop/longhorn.io/v1beta2/nodes.yaml": NOT_AN_OBJECT.replace('"v1"', '"longhorn.io/v1beta2"'),
        "metadata.yaml": 'bundlecreatedat: "2026-03-12T14:35:07Z"\nkubernetesversion: v1.34.1\n',
    },
    "Velero backup": {
        "metadata/version": "1.1.0",
        **each(NODES, "resources/nodes/cluster/{name}.json", json.dumps),
        **each_pod("resources/pods/namespaces/{namespace}/{name}.json", json.dumps),
        **each_pod("resources/pods/v1-preferredversion/namespaces/{namespace}/{name}.json", json.dumps),
        "resources/secrets/namespaces/shop/key.json": "{ not parsed",
    },
    "OpenShift Insights": {
        **each(bare(NODES), "config/node/{name}.json", json.dumps),
        **each_pod("config/pod/{namespace}/{name}.json", lambda item: json.dumps(bare([item])[0])),
        "cluster-scoped-resources/x/y.json": "{}",
    },
    "Sonobuoy": {
        "resources/cluster/core_v1_nodes.json": json.dumps(bare(NODES)),
        **per_namespace("resources/ns/{}/core_v1_pods.json", lambda _: json.dumps(bare(ITEMS[len(NODES) :]))),
    },
    "microk8s inspect": {
        "k8s/cluster-info-dump": "Warning: something is deprecated\n" + stream(),
        "k8s/get-all": "NAME  READY\n",
    },
    "Talos support bundle": {
        "kubernetesResources/nodes.yaml": as_yaml({"items": bare(NODES), "metadata": {}}),
        "kubernetesResources/systemPods.yaml": as_yaml({"items": bare(ITEMS[len(NODES) :]), "metadata": {}}),
    },
    "eck-diagnostics": {
        "manifest.json": '{"collectionDate": "2026-03-12T15:35:07.1+01:00"}',
        "nodes.json": as_json(as_list(NODES)),
        **per_namespace("{}/pods.json", lambda pods: as_json({"items": pods})),
    },
    "kubectl output": {
        "a/nodes.yml": as_yaml(as_list(NODES)),
        "b/all": as_json(as_list(ITEMS)),
        "README.md": "# Notes",
        "chart/Chart.tpl": "apiVersion: v2\nname: x\n",
    },
}


def tar(files, format_=tarfile.PAX_FORMAT):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w", format=format_) as archive:
        for name, content in files.items():
            body = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size = len(body)
            archive.addfile(member, io.BytesIO(body))
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


COMPRESSORS = {
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    "zstd": zstd.compress,
}
CONTAINERS = {
    "tar": tar,
    "tar, backwards": lambda files: tar(dict(reversed(files.items())), tarfile.GNU_FORMAT),
    "zip": zipped,
    "zip in tar.gz": lambda files: gzip.compress(tar({"ticket/inner.zip": zipped(files)})),
    "tar.gz in zip": lambda files: zipped({"inner.tar.gz": gzip.compress(tar(files))}),
    **{f"tar, {name}": lambda files, pack=pack: pack(tar(files)) for name, pack in COMPRESSORS.items()},
}


class _Indenting(yaml.SafeDumper):
    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, False)


def _with_anchors():
    text = PLAIN.replace("- apiVersion: v1\n  kind: Pod\n", "- <<: *pod\n")
    text = text.replace("- <<: *pod\n", "- <<: &pod {apiVersion: v1, kind: Pod}\n", 1)
    return text.replace("      memory: 128Mi", "      memory: *small").replace("*small", "&small 128Mi", 1)


def kyaml(value, indent=""):
    if isinstance(value, dict) and value:
        entries = (f"{indent}  {key}: {kyaml(each, indent + '  ')},\n" for key, each in value.items())
        return "{\n" + "".join(entries) + indent + "}"
    if isinstance(value, list):
        return "[" + ", ".join(kyaml(each, indent) for each in value) + "]"
    return json.dumps(value)


SAVED = {
    "fixture": INCIDENT.read_bytes(),
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16 with CRLF": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": PLAIN.encode("utf-16-be"),
    "UTF-32": PLAIN.encode("utf-32"),
    "UTF-32 without a mark": PLAIN.encode("utf-32-le"),
    "a byte that is not UTF-8": PLAIN.encode().replace(b"kubelet is", b"kubelet \xe9 is"),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "no final newline": PLAIN.rstrip(),
    "yq": yaml.dump(as_list(ITEMS), Dumper=_Indenting),
    "flow style": yaml.dump(as_list(ITEMS), default_flow_style=True),
    "typed lists": as_yaml(typed("Node", NODES)) + "---\n" + as_yaml(typed("Pod", ITEMS[len(NODES) :])),
    "documents": "---\n".join(map(as_yaml, ITEMS)),
    "documents without separators": "".join(map(as_yaml, ITEMS)),
    "bare YAML list": as_yaml(ITEMS),
    "list of lists": as_yaml(as_list([typed("Node", NODES), as_list(ITEMS[len(NODES) :])])),
    "JSON": as_json(as_list(ITEMS)),
    "minified JSON": json.dumps(as_list(ITEMS), separators=(",", ":")),
    "JSON Lines": "\n".join(map(json.dumps, ITEMS)),
    "cat": as_yaml(as_list(NODES)) + "\ufeff" + as_yaml(as_list(ITEMS[len(NODES) :])),
    "cat of JSON and YAML": json.dumps(as_list(NODES)) + json.dumps(as_list([])) + "\n" + PLAIN,
    "prompt": f"[ops@bastion ~]$ kubectl get nodes,pods -A -o yaml\nWarning: v1 is deprecated\n{PLAIN}[ops@bastion ~]$ ",
    "Markdown": f"Here it is:\n\n- taken at noon\n\n```yaml\n{PLAIN}```\n\nThanks!\n",
    "Markdown with JSON": f"```json\n{as_json(as_list(ITEMS))}\n```\n",
    "margin": "".join(f"    {line}\n" for line in PLAIN.splitlines()),
    "colour": PLAIN.replace("kind:", "\x1b[36mkind\x1b[0m:"),
    "KYAML": "---\n" + re.sub(r'(?m)^( *)"(\w+)":', r"\1\2:", as_json(as_list(ITEMS))),
    "KYAML, as kubectl lays it out": "---\n" + kyaml(as_list(ITEMS)) + "\n",
    "KYAML with a margin": textwrap.indent(kyaml(as_list(ITEMS)), "  "),
    "documents with a margin": textwrap.indent("---\n".join(map(as_yaml, ITEMS)), "    "),
    "JSON with tabs": json.dumps(as_list(ITEMS), indent="\t"),
    "gzip with a line end": COMPRESSORS["gzip"](PLAIN.encode()) + b"\n",
    "comments": "# dump\n" + PLAIN.replace("\n- ", "\n\n# next\n- "),
    "anchors": _with_anchors(),
    "unquoted numbers": re.sub(r"'(\d+)'", r"\1", PLAIN).replace("cpu: 250m", "cpu: 0.25"),
    "bare masks": re.sub(r"(hostIP|address): .*", r"\1: ***HIDDEN***", PLAIN).replace("Pod\n", "Pod\n  x: &x y\n"),
    "bare masks in JSON": as_json(as_list(ITEMS)).replace('Seconds": 300', 'Seconds": ***HIDDEN***'),
    **{name: pack(PLAIN.encode()) for name, pack in COMPRESSORS.items()},
}
