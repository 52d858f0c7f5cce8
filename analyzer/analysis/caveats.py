"""What must be said beside a number from partial input."""

from analyzer.model.snapshot import Snapshot

LOWER_BOUND = (
    "Not every pod was collected: requests, limits and pod counts are lower bounds, and free room may be less."
)
NO_PODS = "No pods were collected: requests, limits and pod counts are unknown."


def total_caveats(snapshot: Snapshot) -> list[str]:
    """What must be said beside any number that adds up nodes and pods."""
    pods, nodes = snapshot.coverage["Pod"], snapshot.coverage["Node"]
    said = {
        NO_PODS: pods.absent,
        LOWER_BOUND: pods.partial,
        "No nodes were collected: what is allocatable is unknown.": nodes.absent,
        "Not every node was collected: totals cover those that were.": nodes.partial,
    }
    return [text for text, holds in said.items() if holds]
