"""InterPodAffinity: the pod's affinity, its anti-affinity, and that of the pods already running."""

from collections.abc import Iterable, Sequence

from analyzer.kubernetes.scheduling.cluster import BoundPod, Cluster, ExistingAntiAffinity, NodeInfo
from analyzer.kubernetes.scheduling.node_set import NodeSet, union
from analyzer.kubernetes.scheduling.refusal import Answers, Obstacle, Refusal
from analyzer.model.base import Namespace
from analyzer.model.constraints import PodAffinityTerm
from analyzer.model.doubt import not_collected
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector
from analyzer.model.words import listing


def pod_affinity(pod: Pod, cluster: Cluster) -> Answers:
    terms = pod.constraints.pod_affinity
    if not terms:
        return
    # One and the same pod must meet all the terms.
    partners = [r for r in _matching(terms[0], pod, cluster) if _meets_all(r.pod, terms, pod.namespace, cluster)]
    reach = [_around(partners, term, cluster) for term in terms]
    if not any(reach) and _meets_all(pod, terms, pod.namespace, cluster):
        reach = [cluster.labelled(term.topology_key) for term in terms]  # the first of its group goes anywhere

    def explain(info: NodeInfo) -> Obstacle:
        term = next(term for term, nodes in zip(terms, reach, strict=True) if not nodes >> info.index & 1)
        wanted = " and ".join(dict.fromkeys(str(each.label_selector or "") or "any label" for each in terms))
        if term.topology_key not in info.node.labels:
            return Obstacle(f"has no label {term.topology_key}", f"label {info.node.name} {term.topology_key}", 2)
        place = _place(info, term)
        return Obstacle(f"no pod with {wanted} runs in {place}", f"run a pod with {wanted} in {place}", 1.7)

    yield from _doubts(terms, cluster)
    yield Refusal("node(s) didn't match pod affinity rules", union(cluster.every & ~n for n in reach), explain)


def pod_anti_affinity(pod: Pod, cluster: Cluster) -> Answers:
    terms = pod.constraints.pod_anti_affinity
    if terms:
        conflicts = [(term, _matching(term, pod, cluster)) for term in terms]
        refused = union(_around(pods, term, cluster) for term, pods in conflicts)
        yield from _doubts(terms, cluster)
        yield Refusal(
            "node(s) didn't match pod anti-affinity rules",
            refused,
            lambda info: _explain_conflict(info, conflicts, "avoids"),
        )


def existing_anti_affinity(pod: Pod, cluster: Cluster) -> Answers:
    candidates = cluster.candidate_anti_affinities(pod)
    found = [each for each in candidates if _meets_all(pod, [each.term], each.namespace, cluster)]
    if found:
        found.sort(key=lambda each: _listing_order(each, pod))
        conflicts = [(each.term, each.owners) for each in found]
        yield Refusal(
            "node(s) didn't satisfy existing pods anti-affinity rules",
            union(each.nodes for each in found),
            lambda info: _explain_conflict(info, conflicts, "is repelled by"),
        )


def _listing_order(existing: ExistingAntiAffinity, pod: Pod) -> tuple[int, int]:
    """By the pod's label that the term names first, so that an explanation does not depend on the index."""
    required = existing.term.label_selector.required_labels if existing.term.label_selector else []
    label_position = list(pod.labels.items()).index(required[0]) if required else -1
    return label_position, existing.position


def _explain_conflict(
    info: NodeInfo, conflicts: Sequence[tuple[PodAffinityTerm, Sequence[BoundPod]]], verb: str
) -> Obstacle:
    places: dict[str, dict[str, None]] = {}
    for term, pods in conflicts:
        value = info.node.labels.get(term.topology_key)
        for other, host in pods:
            if value is not None and host.node.labels.get(term.topology_key) == value:
                places.setdefault(_place(info, term), {})[other.path] = None
    near = ", ".join(f"{listing(names, 2)} in {place}" for place, names in places.items())
    is_simulated = all(not other.node_name for _, pods in conflicts for other, _ in pods)
    otherwise = "run fewer replicas" if is_simulated else f"move {near} away"
    return Obstacle(f"the pod {verb} {near}", f"make the anti-affinity a preference, or {otherwise}", 1.25)


def _place(info: NodeInfo, term: PodAffinityTerm) -> str:
    return f"{term.topology_key}={info.node.labels[term.topology_key]}"


def _around(pods: Iterable[BoundPod], term: PodAffinityTerm, cluster: Cluster) -> NodeSet:
    domains, values = cluster.domains(term.topology_key), {i.node.labels.get(term.topology_key) for _, i in pods}
    return union(domains[value] for value in values if value is not None)


def _matching(term: PodAffinityTerm, owner: Pod, cluster: Cluster) -> list[BoundPod]:
    selector = term.label_selector
    if selector is None:
        return []
    if term.namespace_selector is None:
        names: Iterable[str] = dict.fromkeys(term.namespaces or (owner.namespace,))
    else:
        searched = _namespaces_to_search(selector, cluster)
        names = (name for name in searched if _reaches(term, owner.namespace, name, cluster))
    candidates = (bound for name in names for bound in cluster.candidate_pods(name, selector))
    return [bound for bound in candidates if selector.matches(bound.pod.labels)]


def _namespaces_to_search(selector: Selector, cluster: Cluster) -> Iterable[str]:
    """Those that may have a matching pod; or all, where going through them is the shorter way."""
    candidates = cluster.candidate_pods(None, selector)
    if len(candidates) >= len(cluster.namespaces):
        return cluster.namespaces
    return sorted({bound.pod.namespace for bound in candidates}, key=cluster.namespaces.__getitem__)


def _meets_all(pod: Pod, terms: Iterable[PodAffinityTerm], home: str, cluster: Cluster) -> bool:
    return all(
        term.label_selector and term.label_selector.matches(pod.labels) and _reaches(term, home, pod.namespace, cluster)
        for term in terms
    )


def _reaches(term: PodAffinityTerm, home: str, namespace: str, cluster: Cluster) -> bool:
    """Whether a term of a pod in `home` is about pods in `namespace`."""
    if term.namespace_selector is None:
        return namespace in (term.namespaces or (home,))
    return namespace in term.namespaces or term.namespace_selector.matches(cluster.snapshot.namespace_labels(namespace))


def _doubts(terms: Iterable[PodAffinityTerm], cluster: Cluster) -> Answers:
    selectors = (term.namespace_selector for term in terms if term.namespace_selector)
    keys = {key for s in selectors for key in (*s.match_labels, *(r.key for r in s.match_expressions))}
    if keys - {"kubernetes.io/metadata.name"} and cluster.snapshot.coverage[Namespace.KIND].absent:
        yield not_collected("Namespace", "its affinity selects namespaces by label, and namespaces were not collected")
