"""How full each node is."""

from collections.abc import Sequence

from msgspec import field

from analyzer.features.capacity.utilization import BASIC, NodeClass, Policy, classify
from analyzer.kubernetes.ledger import ResourceFigures, node_tallies
from analyzer.model.base import Value
from analyzer.model.once import once
from analyzer.model.resources import in_reading_order, is_extended
from analyzer.model.snapshot import Snapshot


class NodeAccount(Value, frozen=True, kw_only=True):
    name: str
    status: str
    pool: str | None
    zone: str | None
    instance_type: str | None
    class_: NodeClass | None = field(name="class")
    """As the descheduler sees the node, with the default thresholds."""
    pods: int | None
    """Those that are not terminated."""
    resources: dict[str, ResourceFigures]
    overcommitted: list[str]
    """The resources whose limits add up to more than is allocatable."""
    fullness_percent: float | None
    """The largest requested share of cpu, memory, pod slots and extended resources such as GPUs."""
    lower_bound: bool
    """Not every pod was collected, so the node may be fuller."""
    serverless: bool
    """A provider makes room for each pod, so the node is neither full nor overcommitted."""

    # `status` is kubectl's STATUS column, a list of fixed words.
    @property
    def not_ready(self) -> bool:
        return "NotReady" in self.status.split(",")

    @property
    def cordoned(self) -> bool:
        return "SchedulingDisabled" in self.status.split(",")


@once
def node_accounts(snapshot: Snapshot) -> Sequence[NodeAccount]:
    """Fullest first."""
    classes = classify(snapshot, Policy())
    accounts = []
    for node in snapshot.nodes:
        tally = node_tallies(snapshot)[node.name]
        class_, _ = classes[node.name]
        resources = {name: tally.figures(name) for name in in_reading_order(tally.resource_names)}
        filling = (*BASIC, *filter(is_extended, resources))
        shares = [resources[name].requests_percent for name in filling if not node.is_serverless]
        accounts.append(
            NodeAccount(
                name=node.name,
                status=node.status,
                pool=node.pool,
                zone=node.zone,
                instance_type=node.instance_type,
                class_=class_,
                pods=tally.pods,
                resources=resources,
                overcommitted=[] if node.is_serverless else tally.overcommitted,
                fullness_percent=max((share for share in shares if share is not None), default=None),
                lower_bound=snapshot.coverage["Pod"].partial and node.totals is None,
                serverless=node.is_serverless,
            )
        )
    return sorted(accounts, key=lambda account: -(account.fullness_percent or 0))
