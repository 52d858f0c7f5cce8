"""A pod is pending because it fits on no node."""

import re
from collections.abc import Hashable
from difflib import get_close_matches
from itertools import islice

from analyzer.diagnosis.blockers import Blocked, Stage, blocked, could_hold, nearest_refusals
from analyzer.diagnosis.case import Case, explains
from analyzer.diagnosis.proposals import Because, Candidate, Detail, Grounds, Proposals
from analyzer.health.claims import unbound
from analyzer.health.nodes import is_lost
from analyzer.health.symptoms import Failure
from analyzer.kubernetes.admission.quota_status import quota_items
from analyzer.kubernetes.scheduling.cluster import cluster_of
from analyzer.kubernetes.scheduling.filters.claims import claims_of
from analyzer.kubernetes.scheduling.filters.taints import CONDITION_PREFIX, untolerated
from analyzer.model.base import Pasted
from analyzer.model.incident import Evidence
from analyzer.model.likeness import NEARLY, similarity
from analyzer.model.pod import Pod
from analyzer.model.selector import Requirement
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim, Volume
from analyzer.model.words import amount, listing
from analyzer.relations.edges import servers

_CROWDED = (Stage.ROOM, Stage.PORTS, Stage.ANTI_AFFINITY, Stage.SPREAD)
_MOST_COMPARED = 200


@explains(Failure.UNSCHEDULABLE, of=Pod)
def fits_nowhere(case: Case, pod: Pod) -> Proposals:
    blocker = blocked(case.context, pod, case.symptom.words)
    if not blocker.is_confirmed and _is_overtaken(case):
        return
    yield from _closed_nodes(case, blocker)
    match blocker.stage:
        case Stage.CLAIMS | Stage.ZONE:
            yield from _claims(case, pod, blocker.stage)
        case Stage.LABELS:
            yield _on_workload(case, blocker, *_labels(case.snapshot, pod))
        case Stage.TAINTS:
            taints = {each for info in blocker.nodes for each in untolerated(pod.constraints, info.node.taints)}
            names = sorted(str(taint) for taint in taints if not taint.key.startswith(CONDITION_PREFIX))
            message = f"does not tolerate {listing(names, 3) or 'the taints'} on the nodes that it can use"
            yield _on_workload(case, blocker, message, group=tuple(names) or None)
        case Stage.ROOM:
            # Workloads that would fit an empty node wait for one and the same reason: these nodes are full.
            full = frozenset(info.node.name for info in blocker.nodes if could_hold(info, pod))
            message = f"requests {_shortage(case, pod, blocker)} on any node that it can use"
            yield _on_workload(case, blocker, message, group=full or None)
        case Stage.PORTS:
            ports = f"host port {listing(map(str, pod.constraints.host_ports))}".strip()
            yield _on_workload(case, blocker, f"needs {ports}, which is taken on every node that it can use")
        case Stage.ANTI_AFFINITY:
            yield _on_workload(case, blocker, "is kept off every node that it can use by a required pod anti-affinity")
        case Stage.AFFINITY:
            yield _on_workload(case, blocker, "has a required pod affinity that no node satisfies")
            yield from _pending_companions(case, pod)
        case Stage.SPREAD:
            rules = [
                f"{each.topology_key} (maxSkew {each.max_skew}"
                + (f", minDomains {each.min_domains})" if each.min_domains > 1 else ")")
                for each in pod.constraints.spread
            ]
            yield _on_workload(case, blocker, f"must spread over {listing(rules) or 'the nodes'}, which no node allows")


def _is_overtaken(case: Case) -> bool:
    """The pod fits now, and the scheduler's verdict counts fewer nodes than there are."""
    counted_then = re.match(r"0/(\d{1,8}) ", case.symptom.words)
    return (
        case.snapshot.has_all(Pod.KIND) and counted_then is not None and int(counted_then[1]) < len(case.snapshot.nodes)
    )


def _on_workload(case: Case, blocker: Blocked, message: str, code: str = "", group: Hashable = None) -> Candidate:
    evidence = [case.recorded, *nearest_refusals(blocker)]
    if not blocker.is_confirmed and case.snapshot.has_all(Pod.KIND):
        evidence.append(
            Evidence("status", "The scheduler's message may be out of date: in this snapshot the pod fits on a node")
        )
    # An autoscaler may be meant to add a node that would do.
    is_settled = blocker.is_confirmed and not servers(case.context, "autoscaler")
    grounds = Grounds.DERIVED if is_settled else Grounds.INFERRED
    return case.blame(
        code or str(blocker.stage), message, *evidence, detail=Detail.GENERAL, grounds=grounds, group=group
    )


def _closed_nodes(case: Case, blocker: Blocked) -> Proposals:
    """It would have a place, had nodes not failed or been cordoned."""
    snapshot, nodes = case.snapshot, [info.node for info in blocker.nodes] or case.snapshot.nodes
    if blocker.stage is Stage.HEALTH:
        yield from (link for node in nodes for link in case.follow(node.ref, case.recorded))
    for node in blocker.closed if blocker.stage in _CROWDED else ():
        ran_there = any(snapshot.workload_of(each) == case.owner for each in snapshot.pods_by_node.get(node.name, ()))
        if ran_there or blocker.stage is Stage.ROOM:
            yield from case.follow(node.ref, grounds=Grounds.INFERRED)
    cordoned = [node for node in nodes if node.unschedulable and blocker.stage is Stage.CORDON]
    if blocker.stage in (*_CROWDED, Stage.AFFINITY):
        sound = (node for node in blocker.closed if not is_lost(snapshot, node))
        cordoned = [node for node in sound if node.unschedulable and case.events(node, "NodeNotSchedulable")]
    if cordoned:
        first, *others = cordoned
        also = f", as {'is' if len(others) == 1 else 'are'} {listing(node.name for node in others)}" if others else ""
        evidence = [*case.events(first, "NodeNotSchedulable")[:1], case.recorded]
        message = f"is cordoned{also}, and the new pods fit on no other node"
        yield case.blame("nodes-cordoned", message, *evidence, subject=first.ref)


def _claims(case: Case, pod: Pod, stage: Stage) -> Proposals:
    snapshot, index = case.snapshot, case.snapshot.index(Claim)
    for claim in claims_of(pod, cluster_of(snapshot)):
        volume = snapshot.index(Volume).get(claim.volume_name)
        if stage is Stage.ZONE and volume and volume.node_affinity:
            message = f"is bound to volume {volume.name}, which needs {volume.node_affinity}; no usable node is there"
            yield case.blame(str(stage), message, case.recorded, subject=claim.ref)
            return
        if not claim.bound or claim.lost or claim.deleted:
            # A claim that waits for its first pod has no symptom of its own.
            yield from case.follow(claim.ref) or [Because(unbound(snapshot, claim))]
    if stage is Stage.ZONE:
        yield case.blame(str(stage), "has a volume that no usable node reaches", case.recorded)
    for name in (use.name for use in pod.constraints.claims if not use.ephemeral):
        is_known = snapshot.has_all(Claim.KIND, pod.namespace) or f'"{name}"' in case.symptom.words
        if is_known and f"{pod.namespace}/{name}" not in index:
            others = islice((each.name for each in index.values() if each.namespace == pod.namespace), _MOST_COMPARED)
            near = next((other for other in others if similarity(name, other) >= NEARLY), None)
            message = f"names the claim {name}, which does not exist" + (f" ({near} does)" if near else "")
            yield case.blame("claim-missing", message, case.recorded, detail=Detail.GENERAL)
            yield from () if near else _full_quota(case, name)


def _full_quota(case: Case, claim: str) -> Proposals:
    """A refused claim leaves no trace of its size, so a quota that is nearly full is as suspect as a full one."""
    for quota in case.snapshot.records_of("ResourceQuota").values():
        for item in quota_items(case.snapshot, quota) if quota.namespace == case.owner.namespace else ():
            share = {"requests.storage": 0.8, "persistentvolumeclaims": 1}.get(item.resource.rpartition("/")[2])
            if share and item.used.nanos >= share * item.hard.nanos:
                message = f"limits storage, and probably refused the claim {claim}"
                evidence = case.recorded, Evidence("status", f"used: {item}")
                yield case.blame("quota-exceeded", message, *evidence, subject=quota.ref, grounds=Grounds.INFERRED)


def _pending_companions(case: Case, pod: Pod) -> Proposals:
    for term in pod.constraints.pod_affinity:
        selector, namespaces = term.label_selector, term.namespaces or (pod.namespace,)
        wanted = [each for name in namespaces if selector for each in case.snapshot.select_pods(name, selector)]
        if wanted and all(not each.node_name and each.owner != pod.owner for each in wanted):
            yield from case.follow(wanted[0].ref)


def _labels(snapshot: Snapshot, pod: Pod) -> tuple[str, str]:
    """Returns the message and the code."""
    selector, affinity = pod.constraints.node_selector, pod.constraints.node_affinity
    if pod.pasted and not selector:
        if pod.pasted is Pasted.FRAGMENT:
            return "has a nodeSelector or a node affinity that no node matches", "node-selector-mismatch"
        return "has a node affinity that no node matches", "node-affinity-mismatch"
    if affinity is None or (selector and not any(selector.items() <= node.labels.items() for node in snapshot.nodes)):
        wanted = [Requirement(key, "In", (value,)) for key, value in selector.items()]
        return f"has a nodeSelector that no node matches: {_unmet(snapshot, wanted)}", "node-selector-mismatch"
    wanted = [each for term in affinity.node_selector_terms for each in term.match_expressions]
    return f"has a node affinity that no node matches: {_unmet(snapshot, wanted) or affinity}", "node-affinity-mismatch"


def _unmet(snapshot: Snapshot, wanted: list[Requirement]) -> str:
    """Names the label that no node has, and the nearest that one has."""
    nodes = [node for node in snapshot.nodes if not node.is_control_plane] or snapshot.nodes
    for each in wanted if snapshot.has_all("Node") else ():
        if nodes and not any(each.accepts(node.labels.get(each.key)) for node in nodes):
            text = f"{each.key}={each.values[0]}" if each.operator == "In" and len(each.values) == 1 else str(each)
            if values := sorted({node.labels[each.key] for node in nodes if each.key in node.labels}):
                return f"it needs {text}, and nodes have {listing(values, 4)}"
            near = get_close_matches(each.key, {key for node in nodes for key in node.labels}, 1, 0.8)
            return f"it needs {text}, and no node has that label" + (f" (the nearest is {near[0]})" if near else "")
    return " and ".join(map(str, wanted))


def _shortage(case: Case, pod: Pod, blocker: Blocked) -> str:
    parts = []
    for name, size in {**pod.demand.requested, "pods": 1}.items() if blocker.nodes else ():
        if size > (free := max(0, *(info.free(name) for info in blocker.nodes))):
            parts.append(f"{amount(name, size)} {name}, and at most {amount(name, free)} is free")
    named = re.findall(r"Insufficient ([\w./-]*\w)", case.recorded.text)
    return "; ".join(parts) or f"more {' and '.join(named) or 'room'} than is free"
