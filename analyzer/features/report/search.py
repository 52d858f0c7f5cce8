"""What the search of a report's page finds, and what the page has no room for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from functools import cache

from analyzer.checks.finding import Finding
from analyzer.features.common import view as common
from analyzer.kubernetes.pod_status import pod_status
from analyzer.model.base import Ref
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.versions import minor_version
from analyzer.model.words import counted, listing
from analyzer.render.document import Note, SearchEntry, Tone

_NOT_SEARCHED = ("Pod", "Event", "NodeMetrics", "PodMetrics")


def search_entries(snapshot: Snapshot, workloads: Sequence[Ref], findings: Sequence[Finding]) -> list[SearchEntry]:
    """Workloads and nodes come first, then pods, then all else but events and metrics."""
    rules = defaultdict(list)
    for finding in findings:
        rules[finding.ref].append(finding.rule)
    states = {ref: _readiness(snapshot.pods_by_workload.get(ref, ())) for ref in workloads if ref.kind != "Pod"}
    states |= {Ref("Node", "", name): "not collected" for name in snapshot.pods_by_node if name}
    states |= {node.ref: node.status for node in snapshot.nodes}
    positions = {ref: position for position, ref in enumerate(states)}

    def entry(ref: Ref, state: str, *above: Ref) -> SearchEntry:
        related = [positions[each] for each in above if each in positions]
        told = ", ".join(filter(None, (state, *rules.get(ref, ()))))
        return SearchEntry(_words_for(ref.kind), ref.path, told, common.anchor(ref), related)

    entries, version = [entry(ref, state) for ref, state in states.items()], minor_version(snapshot)
    for pod in snapshot.pods:
        state = pod_status(pod, version).status + (", not ready" if pod.live and not pod.ready else "")
        entries.append(entry(pod.ref, state, snapshot.workload_of(pod), Ref("Node", "", pod.node_name)))
    others = (obj.ref for obj in snapshot.all_objects() if obj.kind not in _NOT_SEARCHED)
    return entries + [entry(ref, "") for ref in others if ref not in states]


def _readiness(pods: Sequence[Pod]) -> str:
    live = [pod for pod in pods if pod.live]
    waiting = sum(not pod.ready for pod in live)
    return f"{waiting:,} of {counted(len(live), 'pod')} not ready" if waiting else ""


@cache
def _words_for(kind: str) -> str:
    noun = Ref(kind, "", "").noun
    return " ".join([noun, *sorted(KNOWN_KINDS[kind].names - {noun})]) if kind in KNOWN_KINDS else f"{noun} {noun}s"


def left_out(snapshot: Snapshot, workloads: Sequence[Ref], shown: AbstractSet[Ref]) -> Iterator[Note]:
    every = {
        "node": [node.ref for node in snapshot.nodes],
        "workload": workloads,
        "pod": [pod.ref for pod in snapshot.pods],
    }
    parts = [
        f"{missing:,} of {counted(len(refs), noun)}"
        for noun, refs in every.items()
        if (missing := sum(ref not in shown for ref in refs))
    ]
    if parts:
        text = f"Left out of this page's tables: {listing(parts)}. The search finds them all."
        yield Note(text, Tone.INFO)
