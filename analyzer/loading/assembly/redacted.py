"""A redacted copy is read with the time, version and coverage of the snapshot that it was made from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from analyzer.loading.assembly.coverage import Judge
from analyzer.loading.bundles.file_group import FileGroup
from analyzer.loading.decoding.contents import Contents, Gap
from analyzer.model.coverage import Collected, Coverage, Extent
from analyzer.model.errors import KubesnapError, Problem, Severity
from analyzer.model.kinds import KINDS
from analyzer.model.origin import ORIGIN, Origin
from analyzer.model.snapshot import Snapshot
from analyzer.model.store import Store

_NOTE = "is a redacted copy: a fault that only env values, arguments, configuration or logs would show is not found"
_EDITED = "the redacted copy lacks some that it was written with"


class Copy(NamedTuple):
    file: Contents
    origin: Origin


def find_copies(files: Sequence[Contents], store: Store) -> list[Copy]:
    copies = []
    for file in files:
        for record in file.records:
            if record.group_kind == ORIGIN:
                try:
                    copies.append(Copy(file, msgspec.convert(store.fields(record).get("spec"), Origin)))
                except msgspec.ValidationError as error:
                    raise KubesnapError(f"{file.label}:{record.line}: {ORIGIN.kind} is invalid: {error}") from None
    return copies


def with_origins(snapshot: Snapshot, copies: Sequence[Copy], files: Sequence[Contents]) -> Snapshot:
    """With the originals' time, version and problems."""
    layouts = [name for copy in copies for name in copy.origin.layouts]
    problems = [problem for copy in copies for problem in copy.origin.problems]
    problems += [Problem(severity=Severity.WARNING, file=copy.file.label, message=_NOTE) for copy in copies]
    times = [(each.captured_at, each.captured_from) for _, each in copies if each.captured_at]
    if _is_alone(copies, files):
        # Those with a code were judged on the original, which knew which objects came from which file.
        problems += [problem for problem in snapshot.problems if not problem.code]
    else:
        problems += snapshot.problems
        layouts += snapshot.layouts
        if snapshot.captured_at:
            times.append((snapshot.captured_at, snapshot.captured_from))
    time, source = max(times, key=lambda each: each[0], default=(None, None))
    return replace(
        snapshot,
        is_redacted=True,
        whole_lists=snapshot.whole_lists.union(*(copy.origin.empty_lists for copy in copies)),
        losses=snapshot.losses.union(*(copy.origin.losses for copy in copies)),
        layouts=tuple(dict.fromkeys(layouts)),
        version=snapshot.version or copies[0].origin.version,
        captured_at=time,
        captured_from=source,
        now=time,
        problems=tuple(sorted(dict.fromkeys(problems), key=lambda problem: problem.severity.rank)),
    )


def copy_coverage(
    snapshot: Snapshot, copies: Sequence[Copy], groups: Sequence[tuple[FileGroup, Sequence[Gap]]], has_all_pods: bool
) -> dict[str, Coverage]:
    """A copy looks like a complete dump whatever it was made from, so only its word and the other inputs count."""
    stated = [_stated_coverage(copy, has_all_pods) for copy in copies]
    if _is_alone(copies, [file for group, _ in groups for file in group.files]):
        return stated[0]
    labels = {copy.file.label for copy in copies}
    others = [
        (replace(group, files=[file for file in group.files if file.label not in labels]), gaps)
        for group, gaps in groups
    ]
    sources = [*stated, Judge(snapshot, others).coverage(has_all_pods)]
    together = Judge(snapshot, groups).coverage(has_all_pods)
    return {kind: _combined([source[kind] for source in sources], together[kind]) for kind in KINDS}


def _is_alone(copies: Sequence[Copy], files: Sequence[Contents]) -> bool:
    return len(copies) == 1 and all(file is copies[0].file for file in files if file.objects or file.lists or file.gaps)


def _stated_coverage(copy: Copy, has_all_pods: bool) -> dict[str, Coverage]:
    stated: Mapping[str, Coverage] = copy.origin.coverage_if_all_pods if has_all_pods else copy.origin.coverage
    coverage = {kind: stated.get(kind, Coverage()) for kind in KINDS}
    for kind in KINDS:
        count = sum(obj.kind == kind for obj in copy.file.objects)
        if count < copy.origin.counts.get(kind, 0):
            namespaces = dict.fromkeys(coverage[kind].namespaces, Collected.NO)
            coverage[kind] = Coverage(Extent.PARTIAL if count else Extent.ABSENT, (_EDITED,), namespaces)
    return coverage


def _combined(sources: Sequence[Coverage], together: Coverage) -> Coverage:
    if any(source.extent is Extent.COMPLETE for source in sources):
        return together if together.partial else Coverage(Extent.COMPLETE, (), together.namespaces)
    namespaces: dict[str, Collected] = {}
    for source in sources:
        for name, state in source.namespaces.items():
            if namespaces.get(name, Collected.NO) is Collected.NO or state is Collected.YES:
                namespaces[name] = state
    extent = Extent.ABSENT if all(source.absent for source in sources) else Extent.PARTIAL
    return Coverage(extent, tuple(dict.fromkeys(reason for each in sources for reason in each.reasons)), namespaces)
