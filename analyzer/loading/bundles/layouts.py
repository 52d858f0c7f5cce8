"""What each collector writes. A layout is a declaration; the rules that all share are in `collector.py`.

Patterns are regular expressions over the path below a bundle's root. In them `{kind}` is the name of a
typed kind, `{other}` any resource's name, `{ns}` a namespace, and `*` any text without a slash.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from analyzer.loading.bundles.paths import KIND_WORD


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    name: str
    markers: tuple[str, ...]
    """Any one shows the layout, and the folder that holds it is the root. `a + b` needs both."""
    objects: tuple[str, ...]
    """The only files that typed objects are read from."""
    others: tuple[str, ...] = ()
    """The files of every other kind."""
    partial: str = ""
    """Why it never holds every namespace, if it does not."""
    lists_every_namespace: bool = False
    """Whether a namespace that was collected has a file even when it is empty."""
    has_only_whole_lists: bool = False
    """Whether each file is a whole list: of the namespace that its path names, or else of the cluster."""
    samples: str = ""
    """Files that hold a chosen object, and so do not show that its namespace was collected."""
    time_file: str = ""
    time_key: str = ""
    version_file: str = ""
    error_files: str = ""
    alert_files: str = ""
    undo: Callable[[bytes], bytes] | None = None

    @property
    def side_files(self) -> tuple[str, ...]:
        return self.time_file, self.version_file, self.error_files, self.alert_files

    def is_side_file(self, path: str) -> bool:
        return _first_match(self.side_files, path) is not None

    def match_others(self, path: str) -> re.Match[str] | None:
        return _first_match(self.others, path)

    def match_objects(self, path: str) -> re.Match[str] | None:
        return _first_match(self.objects, path)


def _first_match(patterns: tuple[str, ...], path: str) -> re.Match[str] | None:
    for declared in patterns:
        if declared and (match := pattern(declared).fullmatch(path)):
            return match
    return None


@cache
def pattern(declared: str) -> re.Pattern[str]:
    expanded = re.sub(r"(?<!\.)\*", "[^/]*", declared)
    expanded = re.sub(r"\{([a-z]{2,})\}", r"(?P<\1>[^/]+?)", expanded)
    return re.compile(expanded.replace("(?P<kind>[^/]+?)", KIND_WORD))


_NULL_FIELD = re.compile(
    rb"""(\b(?:\w+(?:Time|Timestamp|At)|currentMetrics|conditions|items|nodeSelectorTerms|names|sources): )"""
    rb"""(["'])null\2$""",
    re.MULTILINE,
)


def _undo_null_strings(text: bytes) -> bytes:
    """support-bundle-kit writes the string "null" for a null and for an empty string, and after a closing quote."""
    if b"null" not in text:
        return text
    text = re.sub(rb"""(?m)(?<=[:-] )(["'])null\1$""", b'""', _NULL_FIELD.sub(rb"\1null", text))
    return re.sub(rb"""(?m)(?<=")null(?=['"]?$)""", b"", text)


CLUSTER_INFO = Layout(
    name="kubectl cluster-info dump",
    markers=(r"nodes\.(json|yaml)$ + */replication-controllers\.",),
    objects=(r"{kind}\.(json|yaml)", r"{ns}/{kind}\.(json|yaml)"),
    others=(r"{ns}/{other}\.(json|yaml)",),
    lists_every_namespace=True,
)
TROUBLESHOOT = Layout(
    name="troubleshoot.sh",
    markers=(r"cluster-resources/(*/*|namespaces|*-errors)\.json$", r"cluster-resources/nodes\.json$ + version\.yaml$"),
    objects=(
        r"cluster-resources/{kind}\.json",
        r"cluster-resources/{kind}/{ns}\.json",
        r"(?=node-metrics/){kind}/*\.json",
    ),
    others=(
        r"cluster-resources/custom-resources/(?!*-errors\.json)(*/)?*\.(json|yaml)",
        r"cluster-resources/(?!groups\.|resources\.|*-errors\.|*-info\.){other}\.json",
        r"cluster-resources/(?!auth-cani-list/|image-pull-secrets/){other}/{ns}\.json",
    ),
    lists_every_namespace=True,
    version_file=r"cluster-info/cluster_version\.json",
    error_files=r"cluster-resources/*-errors\.json|cluster-resources/pod-disruption-budgets-info\.json",
)
COLLECT = Layout(
    name="kubesnap collect",
    markers=(r"collected\.txt$ + about/version\.json$",),
    objects=(
        r"objects/({ns}/)?{kind}(\.(apps|batch|autoscaling|policy|(coordination|storage|metrics)\.k8s\.io))?\.json",
    ),
    others=(r"objects/({ns}/)?{other}\.(json|yaml)",),
    has_only_whole_lists=True,
    version_file=r"about/version\.json",
    error_files=r"collected\.txt",
)

# Where two layouts claim one root, the earlier wins.
LAYOUTS = (
    COLLECT,
    TROUBLESHOOT,
    Layout(
        name="crust-gather",
        markers=(r"collected\.timestamp$", r"apis\.json$ + cluster/"),
        objects=(r"cluster/*/{kind}/*\.yaml", r"namespaces/{ns}/*/{kind}/*\.yaml"),
        others=(r"cluster/*/{other}/*\.yaml", r"namespaces/{ns}/*/{other}/*\.yaml"),
        time_file=r"collected\.timestamp",
        version_file=r"version\.yaml",
    ),
    Layout(
        name="OpenShift Insights",
        markers=(r"insights-operator/gathers\.json$", r"config/node/*\.json$"),
        objects=(
            r"config/(?=node/){kind}/*\.json",
            r"config/(?=pod/|pdbs/){kind}/{ns}/*\.json",
            r"conditional/namespaces/{ns}/{kind}/(*/)?*\.json",
            r"(?=events/){kind}/{ns}\.json",
        ),
        others=(
            r"config/(?!configmaps/|pod/|node/)(*/){0,3}*\.json",
            r"cluster-scoped-resources/*/{other}(/*)?\.json",
            r"namespaces/{ns}/*/{other}(/*)?\.json",
        ),
        partial="Insights keeps only a sample, mostly of what is unhealthy in the platform",
        samples=r"config/(pod|pdbs)/.*|conditional/.*",
        alert_files=r"config/alerts\.json",
    ),
    Layout(
        name="support-bundle-kit",
        markers=(r"yamls/(cluster|namespaced/*)/(*/)?v\d*/",),
        objects=(r"yamls/cluster/(*/){1,2}{kind}\.yaml", r"yamls/namespaced/{ns}/(*/){1,2}{kind}\.yaml"),
        others=(r"yamls/cluster/(*/){1,2}{other}\.yaml", r"yamls/namespaced/{ns}/(*/){1,2}{other}\.yaml"),
        partial="support-bundle-kit collects only a few namespaces",
        time_file=r"metadata\.yaml",
        time_key="bundlecreatedat",
        version_file=r"metadata\.yaml",
        error_files=r"bundleGenerationError\.log",
        undo=_undo_null_strings,
    ),
    Layout(
        name="Velero backup",
        markers=(r"metadata/version$ + resources/",),
        objects=(r"resources/{kind}([.]*)?/(cluster|namespaces/{ns})/*\.json",),
        others=(r"resources/{other}/(cluster|namespaces/{ns})/*\.json",),
        partial="a backup holds what its spec selects, and no terminating pods",
        time_file=r"velero-backup\.json",
        time_key="startTimestamp",
        version_file=r"velero-backup\.json",
    ),
    Layout(
        name="OpenShift must-gather",
        markers=(
            r"cluster-scoped-resources/*/.*\.yaml$",
            r"namespaces/*/*/.*\.yaml$ + timestamp$",
            r"namespaces/*/core/pods(\.yaml$|/)",
        ),
        objects=(
            r"namespaces/{ns}/(?=pods/){kind}/*/*\.yaml",
            r"namespaces/{ns}/(?!pods/)*/{kind}(/*)?\.yaml",
            r"cluster-scoped-resources/*/{kind}(/*)?\.yaml",
            r"(?=namespaces/([^/]+)/\1\.yaml){kind}/.*",
        ),
        others=(
            r"namespaces/{ns}/(?!pods/)*/{other}(/*)?\.yaml",
            r"cluster-scoped-resources/*/{other}(/*)?\.yaml",
            r"web_hooks/{other}\.yaml",
        ),
        partial="must-gather and oc adm inspect collect only some namespaces",
        samples=r"namespaces/*/(?!pods/)*/*/*\.yaml",
        time_file="timestamp",
        alert_files=r"monitoring/(alerts|prometheus/rules)\.json",
    ),
    Layout(
        name="Talos support bundle",
        markers=(r"kubernetesResources/(nodes|systemPods)\.yaml$",),
        objects=(r"kubernetesResources/{kind}\.yaml",),
        partial="talosctl collects only the pods of kube-system",
    ),
    Layout(
        name="microk8s inspect",
        markers=("k8s/cluster-info-dump$",),
        objects=("k8s/cluster-info-dump",),
        version_file="k8s/version",
    ),
    Layout(
        name="Rancher log collector",
        markers=("(rke|rke2|k3s|kubeadm|pod)/kubectl/nodesdescribe$",),
        objects=(
            r"*/kubectl/{kind}\.json",
            r"*/kubectl/(nodesdescribe|pods|events|hpa|deployments|statefulsets|daemonsets|replicasets|services|pvc)",
        ),
        version_file="*/kubectl/version",
    ),
    Layout(
        name="eck-diagnostics",
        markers=(r"manifest\.json$ + nodes\.json$ + version\.json$", r"manifest\.json$ + nodes\.json$ + */pods\.json$"),
        objects=(r"{kind}\.json", r"{ns}/{kind}\.json"),
        others=(r"{ns}/{other}\.json",),
        partial="eck-diagnostics collects only the namespaces that it was given",
        time_file=r"manifest\.json",
        time_key="collectionDate",
        version_file=r"version\.json",
        error_files=r"eck-diagnostic-errors\.txt",
    ),
    CLUSTER_INFO,
    Layout(
        name="Sonobuoy",
        markers=("resources/cluster/ + resources/ns/",),
        objects=(r"resources/cluster/(*_)?{kind}\.json", r"resources/ns/{ns}/(*_)?{kind}\.json"),
        others=(r"resources/cluster/{other}\.json", r"resources/ns/{ns}/{other}\.json"),
        version_file=r"serverversion\.json",
    ),
)
