"""What must be said beside a number from partial input."""

from analyzer.model.coverage import MIXED_REASONS
from analyzer.model.snapshot import Snapshot

LOWER_BOUND = (
    "Not every pod was collected: requests, limits and pod counts are lower bounds, and free room may be less."
)
MIXED = "The input mixes two clusters or two moments: totals may be too high, even those marked as lower bounds."
NO_PODS = "No pods were collected: requests, limits and pod counts are unknown."


def total_caveats(snapshot: Snapshot) -> list[str]:
    """What must be said beside any number that adds up nodes and pods."""
    pods, nodes = snapshot.coverage["Pod"], snapshot.coverage["Node"]
    if any(reason in MIXED_REASONS for reason in pods.reasons):
        return [MIXED]
    said = {
        NO_PODS: pods.absent,
        LOWER_BOUND: pods.partial,
        "No nodes were collected: allocatable capacity is unknown.": nodes.absent,
        "Not every node was collected: totals cover those that were.": nodes.partial,
    }
    return [text for text, holds in said.items() if holds]
