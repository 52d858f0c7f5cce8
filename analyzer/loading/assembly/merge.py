"""Many inputs to one snapshot."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import attrgetter

from msgspec import structs

from analyzer.loading.assembly.capture import Moment
from analyzer.loading.assembly.coverage import Judge
from analyzer.loading.assembly.duplicates import newest_of_each, with_default_namespace, with_namesakes_apart
from analyzer.loading.assembly.provenance import provenance
from analyzer.loading.assembly.redacted import copy_coverage, find_copies, with_origins
from analyzer.loading.assembly.repeated_copies import without_repeated_copies
from analyzer.loading.assembly.resizes import charged_by_version
from analyzer.loading.bundles import side_files
from analyzer.loading.bundles.file_group import FileGroup, InputContents
from analyzer.loading.decoding.contents import Contents
from analyzer.loading.decoding.stored import store_on
from analyzer.model.base import Object
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import Problem, ProblemCode
from analyzer.model.kinds import KINDS
from analyzer.model.log import LogFile, LogKey
from analyzer.model.origin import ORIGIN
from analyzer.model.record import GroupKind, Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.words import in_utc
from analyzer.store.blocks import Blocks
from analyzer.store.log_files import is_empty


def merge(inputs: Sequence[InputContents], labels: Sequence[str], blocks: Blocks, now: datetime | None) -> Snapshot:
    """The ages in pasted text count from `now`, if it is given."""
    store = store_on(blocks)
    groups = without_repeated_copies([group for each in inputs for group in each.groups], store)
    origin = provenance(groups)
    captured = origin.captured
    if texts := [file for group in groups for file in group.files if file.pasted_parts]:
        from analyzer.loading.pasted.contents import read_pasted

        pasted = read_pasted(texts, blocks, now, captured.time if captured else None)
        groups.append(FileGroup("", files=pasted.files))
        if pasted.printed_at and not captured:
            captured = Moment(in_utc(pasted.printed_at), "the dates and ages in the pasted text")
        now = pasted.now
    files = [file for group in groups for file in group.files]
    problems = origin.problems + [problem for file in files for problem in file.problems]
    objects = _objects(files, origin.has_two_clusters, problems)
    records = _records(files, origin.has_two_clusters, problems)
    copies = find_copies(files, store) if records.pop(ORIGIN, None) else []
    failures = [list(side_files.failures(group)) for group in groups]
    problems += [problem for each in failures for _, problem in each]
    lost = [gap for file in files for gap in file.gaps] + [gap for each in failures for gap, _ in each]
    logs = _logs(inputs, files, objects.get("Pod", {}).values())
    unread_logs = {label: reason for each in inputs for label, reason in each.unread_logs.items()}
    alerts = tuple(alert for group in groups for alert in side_files.alerts(group, problems))
    snapshot = Snapshot(
        objects=objects,
        coverage={},
        store=store,
        records=records,
        whole_lists=frozenset(each for group in groups for each in group.whole_lists),
        losses=frozenset((gap.kind, gap.namespace) for gap in lost if gap.kind in BUILT_IN_KINDS),
        logs=logs,
        other_logs=_other_logs(inputs, logs),
        unread_logs=unread_logs | dict(each for group in groups for each in side_files.missing_logs(group)),
        alerts=alerts,
        inputs=tuple(labels),
        layouts=_layout_names(groups),
        version=next(filter(None, map(side_files.server_version, groups)), None),
        captured_at=captured.time if captured else None,
        captured_from=captured.source if captured else None,
        now=captured.time if captured else now,
        problems=tuple(sorted(map(_masked, problems), key=lambda problem: problem.severity.rank)),
        skipped=_not_analyzed(files, records),
    )
    gaps = [(group, [gap for gap, _ in each]) for group, each in zip(groups, failures, strict=True)]
    if copies:
        snapshot = charged_by_version(with_origins(snapshot, copies, files))
        coverage = partial(copy_coverage, snapshot, copies, gaps)
        return replace(snapshot, coverage=coverage(False), coverage_if_all_pods=coverage(True))
    snapshot = charged_by_version(snapshot)
    judge = Judge(snapshot, gaps)
    return replace(snapshot, coverage=judge.coverage(), coverage_if_all_pods=judge.coverage(has_all_pods=True))


def _masked(problem: Problem) -> Problem:
    """It may quote the input. One with a code names only files and objects."""
    if problem.code:
        return problem
    from analyzer.masking.text import without_credentials

    return structs.replace(problem, message=without_credentials(problem.message))


def _objects(files: Sequence[Contents], two_clusters: bool, problems: list[Problem]) -> dict[str, dict[str, Object]]:
    objects = [obj for file in files for obj in file.objects]
    if two_clusters:
        objects = with_namesakes_apart(objects, attrgetter("kind"))
    by_kind = newest_of_each(objects, attrgetter("kind"), problems)
    return {kind: with_default_namespace(index) if KINDS[kind].namespaced else index for kind, index in by_kind.items()}


def _records(
    files: Sequence[Contents], two_clusters: bool, problems: list[Problem]
) -> dict[GroupKind, dict[str, Record]]:
    records = [record for file in files for record in file.records]
    if two_clusters:
        records = with_namesakes_apart(records, attrgetter("group_kind"))
    conflicts: list[Problem] = []
    by_kind = newest_of_each(records, attrgetter("group_kind"), conflicts)
    problems += [each for each in conflicts if each.code is ProblemCode.MANIFEST_NOT_APPLIED]
    for group_kind, index in by_kind.items():
        built_in = BUILT_IN_KINDS.get(group_kind.kind)
        if built_in and built_in.group == group_kind.group and built_in.namespaced:
            by_kind[group_kind] = with_default_namespace(index)
    return dict(sorted(by_kind.items()))


def _logs(inputs: Sequence[InputContents], files: Sequence[Contents], pods: Iterable[Object]) -> dict[LogKey, LogFile]:
    found = [log for each in inputs for log in each.logs] + [log for file in files for log in file.logs]
    if guessed := [log for each in inputs for log in each.guessed_logs]:
        pod_names = {pod.name for pod in pods}
        found += [(key, file) for key, file in guessed if key.pod in pod_names]
    logs: dict[LogKey, LogFile] = {}
    for key, file in found:
        # After a failed request must-gather leaves an empty file, and tries again into another.
        if key not in logs or is_empty(logs[key]):
            logs[key] = file
    return logs


def _other_logs(inputs: Sequence[InputContents], logs: Mapping[LogKey, LogFile]) -> dict[str, LogFile]:
    taken = {file.label for file in logs.values()}
    files = sorted((file for each in inputs for file in each.log_files), key=attrgetter("label"))
    return {file.label: file for file in files if file.label not in taken}


def _layout_names(groups: Sequence[FileGroup]) -> tuple[str, ...]:
    names = []
    for group in groups:
        firsts = [file.objects[0] for file in group.files if file.objects]
        if group.layout or firsts:
            plain = "pasted text" if all(obj.pasted for obj in firsts) else "kubectl output"
            names.append(group.known_layout.name if group.known_layout else plain)
    return tuple(dict.fromkeys(names))


def _not_analyzed(files: Sequence[Contents], records: Mapping[GroupKind, Mapping[str, Record]]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for file in files:
        for kind, count in file.skipped:
            counts[kind] += count
    for group_kind, index in records.items():
        counts[group_kind.kind] += len(index)
    return dict(sorted(counts.items()))
