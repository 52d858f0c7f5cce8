"""All pasted text of all inputs as objects and logs. It is read together, since one file may complete another."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec

from analyzer.loading.decoding.contents import Contents
from analyzer.loading.decoding.decoder import Decoder
from analyzer.loading.decoding.problem_log import ProblemLog
from analyzer.loading.kinds.common import PASTED, Context, Pool
from analyzer.loading.parsing.pieces import Chunk
from analyzer.loading.pasted.clock import has_ages, printed_at
from analyzer.loading.pasted.joining import joined, place_in_namespaces
from analyzer.loading.pasted.reading import PastedLog, Reading
from analyzer.loading.pasted.values import Ago, Sketch, Tree, selector, without_unknowns
from analyzer.model.base import PASTED_TEXT
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.errors import Severity
from analyzer.model.log import LogFile, LogKey
from analyzer.model.words import UNDATED
from analyzer.store.blocks import Blocks
from analyzer.store.log_files import LogWriter
from analyzer.store.records import Syntax


class PastedContents(NamedTuple):
    files: list[Contents]
    printed_at: datetime | None
    """Where the text tells it."""
    now: datetime | None
    """What its ages were counted from."""


def read_pasted(
    files: Sequence[Contents], blocks: Blocks, now: datetime | None, otherwise: datetime | None
) -> PastedContents:
    """Ages count from `now`, else from the time that the text tells, else from `otherwise`."""
    reading = Reading()
    for file in files:
        reading.read(file.label, file.pasted_parts)
    place_in_namespaces(reading.sketches)
    time = printed_at(reading.sketches)
    now = now or time or otherwise or (UNDATED if has_ages(reading.sketches) else None)
    sketches = joined(reading.sketches, {log.pod: log.container for log in reading.logs})
    logs = dict(_logs(reading, [each for each in sketches if each.kind == "Pod"], blocks))
    decoded = [Contents("", "", logs=tuple(logs.items()), problems=tuple(reading.problems))]
    for label in dict.fromkeys(sketch.file for sketch in sketches):
        decoded.append(_decoded(label, [each for each in sketches if each.file == label], blocks, now or UNDATED))
    return PastedContents(decoded, time, now)


def _decoded(label: str, sketches: Sequence[Sketch], blocks: Blocks, now: datetime) -> Contents:
    def as_date(ago: Ago) -> datetime:
        return now - timedelta(seconds=ago.seconds)

    log, encoder = ProblemLog(label), msgspec.json.Encoder(enc_hook=as_date)
    decoder = Decoder(Context(Pool(), label), log, None, blocks)
    for sketch in sketches:
        json = encoder.encode(_as_object(sketch))
        decoder.read(Chunk(json, sketch.line, Syntax.JSON), json)
    problems = [msgspec.structs.replace(each, severity=Severity.WARNING) for each in log.errors]
    return Contents("", label, tuple(decoder.objects), tuple(decoder.records), problems=tuple(problems))


def _as_object(sketch: Sketch) -> object:
    metadata: Tree = sketch.metadata | {"name": sketch.name, "namespace": sketch.namespace or None}
    metadata["annotations"] = metadata.get("annotations", {}) | {
        PASTED: sketch.pasted,
        PASTED_TEXT: sketch.text or None,
    }
    if sketch.kind == "Pod" and (started := (sketch.fields["status"] or {}).get("startTime")):
        metadata["creationTimestamp"] = started
    api_version = sketch.fields.get("apiVersion") or KNOWN_KINDS[sketch.kind].api_version
    return without_unknowns(sketch.fields | {"apiVersion": api_version, "kind": sketch.kind, "metadata": metadata})


def _logs(reading: Reading, pods: Sequence[Sketch], blocks: Blocks) -> Iterator[tuple[LogKey, LogFile]]:
    for log in reading.logs:
        names = [log.pod] if log.pod else [pod.name for pod in pods if _is_asked_for(pod, log)]
        if len(names) != 1:
            reading.warn(log.file, log.line, "this log was not read: the text does not show which pod it is of")
            continue
        writer = LogWriter(blocks, log.file, tail_only=False)
        writer.write(log.text.encode())
        # Each log of a file needs a label of its own.
        file = msgspec.structs.replace(writer.finish(), label=f"{log.file}:{log.line}")
        yield LogKey(log.command.namespace, names[0], log.container, "--previous" in log.command.flags), file


def _is_asked_for(pod: Sketch, log: PastedLog) -> bool:
    if log.command.namespace not in ("", pod.namespace):
        return False
    if wanted := selector(log.command.flags.get("--selector", "")):
        return wanted.matches(pod.metadata.get("labels", {}))
    workload = log.command.target[1]
    return workload in (pod.name.rsplit("-", 1)[0], pod.name.rsplit("-", 2)[0])
