"""A snapshot as the text that a customer would paste. Conformance cases hold `describe` to kubectl's own text."""

from analyzer.kubectl.describe.describers import descriptions
from analyzer.kubectl.request import parse_request
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.store.logs import every_log, last_lines

PODS_AND_NODES = ("Node", "Pod", "HorizontalPodAutoscaler")
WITH_WORKLOADS = (*PODS_AND_NODES, "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob")
WITH_SERVICES = (*WITH_WORKLOADS, "Service", "PersistentVolumeClaim")


def as_text(snapshot, kinds):
    parts = []
    for plural in (KNOWN_KINDS[kind].plural for kind in kinds):
        found = parse_request([plural], None, "", True).find(snapshot)
        parts += [f"$ kubectl describe {plural} -A\n", *descriptions(snapshot, found, True)]
    for namespace, pod, log in every_log(snapshot):
        parts.append(f"$ kubectl logs {pod} -n {namespace} -c {log.container}{' --previous' * log.previous}\n")
        parts += [f"{line}\n" for line in last_lines(snapshot, log)]
    return "".join(parts)
