"""Rules on how full nodes are."""

from collections.abc import Callable, Iterable

from analyzer.checks.rule import PERCENT_SLACK, Hit, Hits, Size, rule
from analyzer.checks.rules.node_health import DESCRIBE
from analyzer.health.symptoms import Unknown
from analyzer.kubernetes.ledger import ResourceFigures, node_tallies
from analyzer.model.errors import Severity
from analyzer.model.fields import Fields
from analyzer.model.node import Node
from analyzer.model.resources import CPU, MEMORY, PODS, percent
from analyzer.model.snapshot import Snapshot
from analyzer.model.thresholds import Thresholds
from analyzer.model.usage import NodeUsage
from analyzer.model.words import amount, number

_CPU_SHARE = Size("cpu_percent", "percent of cpu", slack=PERCENT_SLACK)
_MEMORY_SHARE = Size("memory_percent", "percent of memory", slack=PERCENT_SLACK)


def _above(
    snapshot: Snapshot, resources: Iterable[str], side: str, is_over: Callable[[int, int], bool], wording: str
) -> Hits:
    """The nodes where `side` of some resource is too large a part of what is allocatable."""
    bound = "at least " if side != "usage" and snapshot.has_lower_bounds else ""
    for node in snapshot.nodes:
        if node.is_serverless:
            continue  # it is sized to its pod, or its size is made up
        parts, evidence = [], {}
        for resource in resources:
            figures: ResourceFigures = node_tallies(snapshot)[node.name].figures(resource)
            used, room = getattr(figures, side), figures.allocatable
            if used is None and side == "usage" and node.ready is False:
                continue  # a node that does not answer has no metrics, and has a finding of its own
            if side == "usage" and used and room is None and (printed := _printed_percent(snapshot, node, resource)):
                if is_over(printed, 100):
                    evidence[f"{resource}_percent"] = float(printed)
                    parts.append(wording.format(resource=resource, share=f"{printed}%", sizes=amount(resource, used)))
            elif used is None or room is None:
                yield Unknown(f"the {side} or the allocatable {resource} of a node is unknown")
            elif room > 0 and is_over(used, room):
                share = evidence[f"{resource}_percent"] = percent(used, room) or 0
                sizes = f"{amount(resource, used)} of {amount(resource, room)}"
                parts.append(wording.format(resource=resource, share=f"{bound}{number(share, 1)}%", sizes=sizes))
        if parts:
            yield Hit(node, "; ".join(parts), evidence)


def _printed_percent(snapshot: Snapshot, node: Node, resource: str) -> int:
    sample = snapshot.index(NodeUsage).get(node.name)
    return Fields.of(snapshot, sample)["percent"][resource].integer if sample and sample.pasted else 0


def _from(threshold: float) -> Callable[[int, int], bool]:
    return lambda used, room: 100 * used >= threshold * room


@rule(
    "node-usage-high",
    Severity.WARNING,
    needs=("Node", "NodeMetrics"),
    thresholds=("usage_percent",),
    advice="Raise the requests of pods that use more than they ask for, so that the scheduler spreads them.",
    command="kubesnap capacity --by node,workload --sort memory.usage",
    sizes=(_CPU_SHARE, _MEMORY_SHARE),
)
def node_usage_high(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A node is using nearly all of its cpu or memory."""
    wording = "{resource} usage is {share} of allocatable ({sizes})"
    return _above(snapshot, (CPU, MEMORY), "usage", _from(thresholds.usage_percent), wording)


@rule(
    "node-requests-high",
    Severity.WARNING,
    needs=("Node", "Pod"),
    thresholds=("requests_percent",),
    advice="Add a node, or lower requests that are not used.",
    command=DESCRIBE,
    sizes=(_CPU_SHARE, _MEMORY_SHARE),
)
def node_requests_high(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """Nearly all of a node's cpu or memory is requested.

    Only small pods still fit, and a rolling update may find no room for its extra pod.
    """
    wording = "{resource} requests are {share} of allocatable ({sizes})"
    return _above(snapshot, (CPU, MEMORY), "requests", _from(thresholds.requests_percent), wording)


@rule(
    "node-memory-overcommitted",
    Severity.WARNING,
    needs=("Node", "Pod"),
    thresholds=("memory_limits_percent",),
    advice="Bring memory limits closer to requests, above all for pods that must not be killed.",
    command="kubesnap explain overcommit",
    sizes=(_MEMORY_SHARE,),
)
def node_memory_overcommitted(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """The memory limits on a node add up to more than it has.

    If the pods use up to their limits, some are evicted or OOM-killed. CPU limits over 100% only slow pods down,
    and are not reported.
    """
    most = thresholds.memory_limits_percent
    wording = "memory limits are {share} of allocatable ({sizes})"
    return _above(snapshot, (MEMORY,), "limits", lambda used, room: 100 * used > most * room, wording)


@rule(
    "node-pods-near-limit",
    Severity.WARNING,
    needs=("Node", "Pod"),
    thresholds=("pods_percent",),
    advice="Add a node, or raise the kubelet's maxPods if the network has addresses for more.",
    command=DESCRIBE,
    sizes=(Size("pods_percent", "percent of pod slots", slack=PERCENT_SLACK),),
)
def node_pods_near_limit(snapshot: Snapshot, thresholds: Thresholds) -> Hits:
    """A node is close to its maximum number of pods."""
    return _above(snapshot, (PODS,), "requests", _from(thresholds.pods_percent), "runs {sizes} pods ({share})")
