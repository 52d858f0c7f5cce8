"""PodTopologySpread."""

from collections import Counter

from analyzer.model.constraints import SpreadConstraint
from analyzer.model.pod import Pod
from analyzer.model.selector import Selector
from analyzer.model.words import counted
from analyzer.scheduling.cluster import Cluster, NodeInfo
from analyzer.scheduling.filters.node_affinity import eligible
from analyzer.scheduling.filters.taints import tainted
from analyzer.scheduling.node_set import NodeSet, union
from analyzer.scheduling.refusal import Answers, Obstacle, Refusal

_REASON = "node(s) didn't match pod topology spread constraints"


def topology_spread(pod: Pod, cluster: Cluster) -> Answers:
    with_all_keys = cluster.every
    for rule in pod.constraints.spread:
        with_all_keys &= cluster.labelled(rule.topology_key)
    for rule in pod.constraints.spread:
        counting = with_all_keys
        if rule.node_affinity_policy != "Ignore":
            counting &= eligible(pod.constraints, cluster)
        if rule.node_taints_policy == "Honor":
            counting &= ~tainted(pod.constraints, cluster)
        yield _unlabelled(rule.topology_key, cluster)
        yield _skewed(pod, rule, counting, cluster)


def _unlabelled(key: str, cluster: Cluster) -> Refusal:
    def explain(info: NodeInfo) -> Obstacle:
        return Obstacle(f"has no label {key} to spread over", f"give {info.node.name} the label {key}", 1.6)

    return Refusal(f"{_REASON} (missing required label)", cluster.every & ~cluster.labelled(key), explain)


def _skewed(pod: Pod, rule: SpreadConstraint, counting: NodeSet, cluster: Cluster) -> Refusal:
    key, selector, domains = rule.topology_key, _selector(pod, rule), cluster.domains(rule.topology_key)
    peers = []
    if selector and not selector.empty:
        peers = [each for each in cluster.candidate_pods(pod.namespace, selector) if selector.matches(each.pod.labels)]
    counts = Counter(info.node.labels[key] for peer, info in peers if not peer.deleted and counting >> info.index & 1)
    domain_count = cluster.cached(("spread", key, counting), lambda: sum(bool(n & counting) for n in domains.values()))
    fewest = min(counts.values()) if counts and len(counts) == domain_count >= rule.min_domains else 0
    itself = int(selector is not None and selector.matches(pod.labels))

    def explain(info: NodeInfo) -> Obstacle:
        value = info.node.labels[key]
        skew = counts[value] + itself - fewest
        few = f" (there are fewer than minDomains {rule.min_domains})" if domain_count < rule.min_domains else ""
        return Obstacle(
            f"{key}={value} has {counted(counts[value], 'such pod')} and the emptiest domain {fewest}{few}: "
            f"a skew of {skew}, above maxSkew {rule.max_skew}",
            f"raise maxSkew for {key} to {skew}",
            1.1,
        )

    refused = union(domains[value] for value, count in counts.items() if count + itself - fewest > rule.max_skew)
    return Refusal(_REASON, refused, explain)


def _selector(pod: Pod, rule: SpreadConstraint) -> Selector | None:
    """A recent API server has merged matchLabelKeys in already; doing it again changes nothing."""
    if rule.label_selector is None or not rule.match_label_keys:
        return rule.label_selector
    own = {key: pod.labels[key] for key in rule.match_label_keys if key in pod.labels}
    return Selector(rule.label_selector.match_labels | own, rule.label_selector.match_expressions)
