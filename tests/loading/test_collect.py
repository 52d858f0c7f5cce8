"""The script that `collect` prints, run with the real kubectl against a real API server."""

import base64
import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

import analyzer
from scripts.api_server import api_server
from tests.support import ago, kubesnap, need

PASSWORD = "tr0ub4dor-and-3"
# There is no kubelet to ask for a log, so this answers with the request. It also notes each call.
KUBECTL = """#!/bin/sh
echo "$1" >>"$CALLS"
case "$1 $2" in
  "logs lost-"*) echo "Error from server: dial tcp 10.0.0.2:10250: i/o timeout" >&2 && exit 1 ;;
  logs*) echo "2026-03-01T11:00:00.000000001Z $*" ;;
  *) exec "{real}" "$@" ;;
esac
"""
CRASHED = {
    "state": {"waiting": {"reason": "CrashLoopBackOff"}},
    "lastState": {"terminated": {"exitCode": 1}},
    "restartCount": 3,
}
RUNNING = {"state": {"running": {}}, "restartCount": 0}
PODS = {
    "shop/web": ("n1", "True", RUNNING),
    "shop/api": ("n1", "False", CRASHED),
    "shop/pulling": ("n1", "False", {"state": {"waiting": {"reason": "ImagePullBackOff"}}, "restartCount": 0}),
    "shop/lost-1": ("n2", "False", RUNNING),
    "shop/lost-2": ("n2", "False", RUNNING),
    "kube-system/coredns": ("n1", "True", RUNNING),
}


def _crd(plural, kind):
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    spec = {
        "group": "acme.example",
        "scope": "Namespaced",
        "names": {"plural": plural, "kind": kind},
        "versions": [version],
    }
    return _object("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.acme.example", spec=spec)


def _object(api_version, kind, path, labels=None, **body):
    namespace, _, name = path.rpartition("/")
    return {
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": name, "namespace": namespace, "labels": labels},
        **body,
    }


def _fill(kubectl):
    rbac = "rbac.authorization.k8s.io"
    pods = [
        _object("v1", "Pod", path, spec={"nodeName": node, "containers": [{"name": "app", "image": "app"}]})
        for path, (node, _, _) in PODS.items()
    ]
    items = [
        _object("v1", "Namespace", "shop"),
        *(_object("v1", "Node", name) for name in ("n1", "n2")),
        *pods,
        _object("v1", "Secret", "shop/db", {"app": "db"}, stringData={"password": PASSWORD}),
        _crd("ledgers", "Ledger"),
        _crd("services", "Service"),
        _object(f"{rbac}/v1", "Role", "shop/pods", rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["list"]}]),
        _object(f"{rbac}/v1", "RoleBinding", "shop/pods", roleRef={"apiGroup": rbac, "kind": "Role", "name": "pods"}, subjects=[{"kind": "User", "name": "guest"}]),
    ]  # fmt: skip
    kubectl("apply", "-f", "-", input=json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    kubectl("wait", "--for=condition=Established", "crd", "--all")
    kubectl("apply", "-f", "-", input=json.dumps(_object("acme.example/v1", "Ledger", "shop/main")))
    for path, (_, ready, state) in PODS.items():
        container = {"name": "app", "image": "app", "imageID": "", "ready": ready == "True", **state}
        status = {
            "phase": "Running",
            "conditions": [{"type": "Ready", "status": ready}],
            "containerStatuses": [container],
        }
        kubectl("patch", "pod", "-n", *path.split("/"), "--subresource=status", "-p", json.dumps({"status": status}))
    for name in ("n1", "n2"):
        room = {"cpu": "4", "memory": "8Gi", "pods": "110"}
        status = {
            "allocatable": room,
            "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": ago(0)}],
            "nodeInfo": {"kubeletVersion": "v1.34.3"},
        }
        kubectl("patch", "node", name, "--subresource=status", "-p", json.dumps({"status": status}))


@pytest.fixture(scope="module")
def bundles(tmp_path_factory):
    """The folder with all.tgz, shop.tgz and, from a user who may list only the pods of shop, guest.tgz."""
    real = need(shutil.which("kube-apiserver"), "kube-apiserver, etcd and kubectl").replace("kube-apiserver", "kubectl")
    folder = tmp_path_factory.mktemp("collect")
    (folder / "tmp").mkdir()
    (folder / "collect.sh").write_text(kubesnap("collect").out)
    (folder / "kubectl").write_text(KUBECTL.replace("{real}", real))
    (folder / "kubectl").chmod(0o755)
    with api_server(flags=["--disable-admission-plugins=ServiceAccount"]) as server:
        config = server.write_kubeconfig()
        variables = {"KUBECONFIG": config, "HOME": folder, "TMPDIR": folder / "tmp", "CALLS": folder / "calls"}
        environment = os.environ | variables | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
        options = {"env": environment, "cwd": folder, "check": True, "text": True, "capture_output": True}
        _fill(lambda *arguments, **more: subprocess.run([real, *arguments], **options, **more))
        subprocess.run(["sh", "collect.sh", "all.tgz"], **options)
        subprocess.run(["sh", "collect.sh", "shop.tgz", "shop"], **options)
        config.write_text(config.read_text().replace('"token"', '"as": "guest", "token"'))
        subprocess.run(["sh", "collect.sh", "guest.tgz", "shop"], **options)
    return folder


def _files(path):
    with tarfile.open(path) as archive:
        return {
            each.name.partition("/")[2]: archive.extractfile(each).read().decode() for each in archive if each.isfile()
        }


def test_the_script_is_plain_sh():
    Path("collect.sh").write_text(kubesnap("collect").out)
    assert subprocess.run([need(shutil.which("shellcheck"), "shellcheck"), "--shell=sh", "collect.sh"]).returncode == 0
    usage = subprocess.run(["sh", "collect.sh"], capture_output=True, text=True)
    assert (usage.returncode, usage.stderr[:6]) == (2, "usage:")


def test_a_whole_bundle(bundles):
    _only_reads_and_leaves_nothing(bundles)
    _has_keys_and_no_values(bundles / "all.tgz")
    _has_the_logs_that_matter(bundles / "all.tgz")
    _tells_none_from_not_collected(bundles)
    result = analyzer.check(analyzer.load(bundles / "all.tgz"))
    assert (result.snapshot.layouts, result.problems) == (["kubesnap collect"], [])
    assert {kind for outcome in result.not_evaluated for kind in outcome.absent or [outcome.rule]} == {
        "nodemetrics",
        "podmetrics",
    }
    assert not [outcome for outcome in result.rules if outcome.status == "partial"]


def _only_reads_and_leaves_nothing(folder):
    assert set((folder / "calls").read_text().split()) == {"get", "logs", "version", "api-resources", "api-versions"}
    assert not list((folder / "tmp").iterdir())


def _has_keys_and_no_values(bundle):
    text = "".join(_files(bundle).values())
    assert PASSWORD not in text
    assert base64.b64encode(PASSWORD.encode()).decode() not in text
    secret = kubesnap("get", "secret", "db", "-n", "shop", "-o", "json", "-f", bundle).json
    assert (secret["data"], secret["metadata"]["labels"]) == ({"password": ""}, {"app": "db"})


def _has_the_logs_that_matter(bundle):
    files = _files(bundle)
    logs = {"shop/api/app.log", "shop/api/app-previous.log", "kube-system/coredns/app.log"}
    assert {name.removeprefix("logs/") for name in files if name.startswith("logs/")} == logs
    previous = kubesnap("logs", "api", "-n", "shop", "--previous", "-f", bundle).out
    assert previous.startswith("logs api -n shop -c app --timestamps --tail=1000 --limit-bytes=")
    assert previous.endswith("--previous\n")
    assert "skipped logs/shop/lost-2/app.log its node does not answer" in files["collected.txt"]
    assert (
        "lost-1/app.log: it was not collected: Error from server" in kubesnap("logs", "--grep", "x", "-f", bundle).err
    )


def _tells_none_from_not_collected(folder):
    def code(bundle, kind, namespace):
        return kubesnap("get", kind, "-n", namespace, "-f", folder / bundle).code

    assert kubesnap("get", "ledgers", "-A", "-o", "name", "-f", folder / "all.tgz").out == "ledger.acme.example/main\n"
    for kind in ("hpa", "networkpolicies", "services.acme.example"):
        answers = [
            code(bundle, kind, namespace) for bundle in ("all.tgz", "shop.tgz") for namespace in ("shop", "default")
        ]
        assert answers == [0, 0, 0, 1], kind
    assert (code("guest.tgz", "pods", "shop"), code("guest.tgz", "networkpolicies", "shop")) == (0, 1)
    assert analyzer.load(folder / "shop.tgz").coverage["Pod"].partial
    guest = analyzer.load(folder / "guest.tgz")
    assert guest.has_lost("NetworkPolicy", "shop")
    assert any("could not list Node objects: Error from server (Forbidden)" in each.message for each in guest.problems)
