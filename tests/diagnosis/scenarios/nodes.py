"""A node fails, or its kubelet ends or refuses a pod."""

from tests.diagnosis.scenarios.builders import (
    CRASHING,
    SOUND,
    claim,
    claim_volume,
    ended,
    log,
    lost_node,
    pod_status,
    scenario,
    server,
    stuck,
    troubled_node,
    unschedulable,
    waiting,
    warning,
    workload,
)
from tests.support import ago, condition, merged, obj, young

DISK_PRESSURE = condition(
    "DiskPressure", "True", 600, reason="KubeletHasDiskPressure", message="kubelet has disk pressure"
)
LEFT_BEHIND = merged(SOUND, {"conditions": [condition("Ready", "False", 900)]})


def not_ready(message):
    return troubled_node(
        "n2", condition("Ready", "False", 900, reason="KubeletNotReady", message=message), taint="not-ready"
    )


def failed(name, reason, message, count=1):
    """Its pods have failed, and one more has taken their place."""
    status = {"phase": "Failed", "reason": reason, "message": message, "startTime": ago(600)}
    own, *pods = workload(name, SOUND, *[status] * count)
    return [merged(own, {"spec": {"replicas": 1}, "status": {"replicas": 1}}), *pods]


@scenario("runtime-down Node/n2", says="PLEG")
def runtime_hangs():
    words = "[container runtime is down, PLEG is not healthy: pleg was last seen active 15m ago; threshold is 3m0s]"
    return [not_ready(words), *workload("agent", LEFT_BEHIND, kind="DaemonSet", on="n2")]


@scenario("image-not-found DaemonSet/cilium", says="cni plugin not initialized")
def node_is_not_ready_because_its_network_agent_has_no_image():
    words = "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:cni plugin not initialized"
    status = stuck("ErrImagePull", 'failed to resolve reference "quay.io/cilium/cilium:v9": not found')
    agent = workload("cilium", status, kind="DaemonSet", namespace="kube-system", on="n2")
    return [not_ready(words), *agent, *workload("web", LEFT_BEHIND, on="n2")]


@scenario("node-down Node/n2", says="UnknownHostException")
def client_crashes_because_the_node_of_its_database_is_lost():
    return [
        lost_node("n2"),
        *server("db", LEFT_BEHIND, kind="StatefulSet", on="n2"),
        *workload("web", CRASHING),
        log("web-0", "java.net.UnknownHostException: db-0.db.shop.svc.cluster.local"),
    ]


@scenario("node-down Node/n2", "application-error Deployment/web", says="stopped posting node status")
def lost_node_and_a_crash_elsewhere():
    return [lost_node("n2"), *workload("db", LEFT_BEHIND, on="n2"), *workload("web", CRASHING)]


@scenario("node-pressure Node/n1", says="DiskPressure")
def full_disk_evicts_and_keeps_pods_away():
    pending = unschedulable("1 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }")
    return [
        troubled_node("n1", DISK_PRESSURE, taint="disk-pressure"),
        *failed(
            "web",
            "Evicted",
            "The node was low on resource: ephemeral-storage. Threshold quantity: 2Gi, available: 1Gi. ",
        ),
        *failed("agent", "Evicted", "Pod was rejected: The node had condition: [DiskPressure]. "),
        *workload("api", pending),
    ]


@scenario("storage-limit-exceeded Deployment/web", says="cache")
def empty_dir_outgrows_its_limit():
    return failed("web", "Evicted", 'Usage of EmptyDir volume "cache" exceeds the limit "500Mi". ')


@scenario("storage-limit-exceeded Deployment/web", says="1Gi")
def pod_outgrows_its_ephemeral_storage():
    return failed("web", "Evicted", "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. ")


@scenario("insufficient-resources Deployment/web", says="requested: 6000")
def kubelet_has_no_room_for_pods_that_name_it():
    words = "Pod was rejected: Node didn't have enough resource: cpu, requested: 6000, used: 200, capacity: 4000"
    return failed("web", "OutOfcpu", words, 4)


@scenario("admission-refused Deployment/web", says="net.core.somaxconn")
def kubelet_forbids_a_sysctl():
    return failed(
        "web", "SysctlForbidden", 'Pod was rejected: forbidden sysctl: "net.core.somaxconn" not allowlisted', 4
    )


@scenario()
def pods_left_by_a_reboot():
    return failed("web", "Terminated", "Pod was terminated in response to imminent node shutdown.", 3)


@scenario("finalizer-stuck PersistentVolumeClaim/data", says="pod db-0 still uses it")
def deleted_claim_is_still_in_use():
    held = {"metadata": {"deletionTimestamp": ago(7200), "finalizers": ["kubernetes.io/pvc-protection"]}}
    return [merged(claim("data", volume="pv-1"), held), *workload("db", kind="StatefulSet", spec=claim_volume("data"))]


@scenario("host-port-conflict Deployment/web", says="didn't have free ports")
def kubelet_finds_the_host_port_taken():
    return failed("web", "NodePorts", "Pod was rejected: Predicate NodePorts failed: node(s) didn't have free ports", 3)


@scenario("finalizer-stuck Pod/web-0", says="example.com/drain")
def finalizer_holds_a_pod():
    own, held, other = workload("web", SOUND, SOUND)
    deleted = {"metadata": {"deletionTimestamp": ago(1500), "finalizers": ["example.com/drain"]}}
    return [own, merged(held, deleted), other]


@scenario("runtime-error Node/n2", says="ReadonlyFilesystem")
def disk_of_a_node_has_gone_read_only():
    own, sound, crashed = workload("web", SOUND, CRASHING)
    return [
        troubled_node("n2", condition("ReadonlyFilesystem", "True", 2000, message="Remounting filesystem read-only")),
        own,
        sound,
        merged(crashed, {"spec": {"nodeName": "n2"}}),
        log("web-1", "FileSystemException: /tmp/web.lock: Read-only file system"),
    ]


@scenario("addresses-exhausted Node/n1", says="failed to assign an IP address")
def pod_that_has_run_gets_no_new_sandbox():
    setup = {"name": "setup", "ready": True, "state": ended(0, "Completed", since=1500)}
    words = 'plugin type="aws-cni" failed (add): add cmd: failed to assign an IP address to container'
    status = pod_status(waiting("ContainerCreating"), init=[setup])
    return [*workload("web", status), warning("web-0", "FailedCreatePodSandBox", words)]


def lease(name, namespace, silent):
    spec = {"holderIdentity": "cp1", "renewTime": ago(silent)}
    return obj("coordination.k8s.io/v1", "Lease", name, namespace, spec=spec)


def controller_manager_lease(silent):
    return [lease("n1", "kube-node-lease", 5), lease("kube-controller-manager", "kube-system", silent)]


@scenario("control-plane-unavailable Lease/kube-controller-manager", says="no controller has seen generation 2")
def no_controller_manager_runs():
    own, only = workload("web")
    return [
        *controller_manager_lease(5400),
        merged(own, {"metadata": {"generation": 2}, "spec": {"replicas": 5}}),
        only,
    ]


@scenario()
def controller_manager_renews_its_lease():
    return controller_manager_lease(2)


def certificate_request(seconds, *conditions):
    spec = {"username": "system:node:n1", "signerName": "kubernetes.io/kubelet-serving"}
    body = {"metadata": young(seconds), "spec": spec, "status": {"conditions": list(conditions)}}
    return obj("certificates.k8s.io/v1", "CertificateSigningRequest", f"csr-{seconds}", **body)


@scenario("reconcile-failed CertificateSigningRequest/csr-7200", says="nobody approves")
def kubelet_gets_no_certificate():
    return [certificate_request(seconds) for seconds in (7200, 6300, 5400)]


@scenario()
def later_request_of_a_kubelet_was_approved():
    return [certificate_request(7200), certificate_request(600, condition("Approved", "True", 500))]


@scenario("volume-lost PersistentVolumeClaim/data", says="has lost its volume disk")
def volume_of_a_claim_was_deleted():
    return [merged(claim("data", volume="disk"), {"status": {"phase": "Lost"}})]
