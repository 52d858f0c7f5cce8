"""InterPodAffinity: the pod's affinity, its anti-affinity, and that of the pods already running."""

from collections.abc import Iterable, Sequence

from analyzer.model.base import Namespace
from analyzer.model.constraints import PodAffinityTerm
from analyzer.model.pod import Pod
from analyzer.model.words import listing
from analyzer.scheduling.cluster import Cluster, NodeInfo, Resident
from analyzer.scheduling.node_set import NodeSet, union
from analyzer.scheduling.refusal import Answers, Doubt, Obstacle, Refusal


def pod_affinity(pod: Pod, cluster: Cluster) -> Answers:
    terms = pod.constraints.pod_affinity
    if not terms:
        return
    # One and the same pod must meet all the terms.
    partners = [r for r in _matching(terms[0], pod, cluster) if _meets_all(r[0], terms, pod.namespace, cluster)]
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
        rivals = [(term, _matching(term, pod, cluster)) for term in terms]
        refused = union(_around(residents, term, cluster) for term, residents in rivals)
        yield from _doubts(terms, cluster)
        yield Refusal(
            "node(s) didn't match pod anti-affinity rules", refused, lambda info: _repelled(info, rivals, "avoids")
        )


def existing_anti_affinity(pod: Pod, cluster: Cluster) -> Answers:
    found = [each for each in cluster.repellents(pod) if _meets_all(pod, [each.term], each.namespace, cluster)]
    if found:
        rivals = [(each.term, each.owners) for each in found]
        yield Refusal(
            "node(s) didn't satisfy existing pods anti-affinity rules",
            union(each.nodes for each in found),
            lambda info: _repelled(info, rivals, "is repelled by"),
        )


def _repelled(info: NodeInfo, rivals: Sequence[tuple[PodAffinityTerm, Sequence[Resident]]], verb: str) -> Obstacle:
    places: dict[str, dict[str, None]] = {}
    for term, residents in rivals:
        value = info.node.labels.get(term.topology_key)
        for rival, home in residents:
            if value is not None and home.node.labels.get(term.topology_key) == value:
                places.setdefault(_place(info, term), {})[rival.path] = None
    near = ", ".join(f"{listing(names, 2)} in {place}" for place, names in places.items())
    return Obstacle(f"the pod {verb} {near}", f"make the anti-affinity a preference, or move {near} away", 1.25)


def _place(info: NodeInfo, term: PodAffinityTerm) -> str:
    return f"{term.topology_key}={info.node.labels[term.topology_key]}"


def _around(residents: Iterable[Resident], term: PodAffinityTerm, cluster: Cluster) -> NodeSet:
    domains, values = cluster.domains(term.topology_key), {i.node.labels.get(term.topology_key) for _, i in residents}
    return union(domains[value] for value in values if value is not None)


def _matching(term: PodAffinityTerm, owner: Pod, cluster: Cluster) -> list[Resident]:
    if term.label_selector is None:
        return []
    names = cluster.namespaces if term.namespace_selector else dict.fromkeys(term.namespaces or (owner.namespace,))
    chosen = (name for name in names if _reaches(term, owner.namespace, name, cluster))
    return [resident for name in chosen for resident in cluster.residents(name, term.label_selector)]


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
        yield Doubt("its affinity selects namespaces by label, and namespaces were not collected")
