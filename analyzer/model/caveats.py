"""What must be said beside a number from partial input."""

from collections.abc import Sequence

from analyzer.model.coverage import MIXED_REASONS, Extent
from analyzer.model.kinds import Kind
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import listing

LOWER_BOUND = "Not every pod was collected: \u2265 marks a sum that may be higher, and \u2264 room that may be less."
MIXED = "The input mixes two clusters or two points in time: totals may be too high, even those marked as lower bounds."
PASTED = "This is pasted text: what it does not show is unknown, and sums cover only what it shows."
NO_PODS = "No pods were collected: requests, limits and pod counts are unknown."
_NO_NODES = "No nodes were collected: allocatable capacity is unknown."
_SOME_NODES = "Not every node was collected: totals cover those that were."
ON_MISSING_DATA = {
    LOWER_BOUND: "Totals are lower bounds: \u2265 marks a sum that may be higher, and \u2264 room that may be less.",
    PASTED: "What the text does not show is unknown, and \u2265 marks a sum of only what it shows.",
    NO_PODS: "Requests, limits and pod counts are unknown.",
    _NO_NODES: "Allocatable capacity is unknown.",
    _SOME_NODES: "Totals cover only the nodes that are there.",
}
"""Each with its short form, for where the gap itself has just been named."""


def total_caveats(snapshot: Snapshot) -> list[str]:
    """What must be said beside any number that adds up nodes and pods."""
    pods, nodes = snapshot.coverage["Pod"], snapshot.coverage["Node"]
    if any(reason in MIXED_REASONS for reason in pods.reasons):
        return [MIXED]
    if "pasted text" in snapshot.layouts and pods.extent is not Extent.COMPLETE:
        return [PASTED]
    said = {
        "The pods have no status, so it is unknown which of them run and which fail.": snapshot.lacks_status("Pod"),
        "The nodes have no status, so their health and allocatable capacity are unknown.": snapshot.lacks_status(
            "Node"
        ),
        NO_PODS: pods.absent,
        LOWER_BOUND: snapshot.has_lower_bounds,
        _NO_NODES: nodes.absent,
        _SOME_NODES: nodes.partial,
    }
    return [text for text, holds in said.items() if holds]


def uncollected_caveats(snapshot: Snapshot, kind: Kind, namespaces: Sequence[str], question: str) -> list[str]:
    """Says that the question is open, if the kind was not collected, or not in some of the namespaces."""
    place = ""
    if not snapshot.coverage_of(kind).absent:
        held = {obj.namespace for obj in snapshot.of_kind(kind).values()}
        lacking = [name for name in namespaces if name not in held and not snapshot.has_all(kind.kind, name)]
        if not (kind.namespaced and lacking):
            return []
        place = f" in {listing(lacking)}"
    reason = f"{kind.key} were not collected, as far as the snapshot shows"
    return [f"Cannot tell {question}{place}: {reason}. Ask for: {kind.collect_command}"]
