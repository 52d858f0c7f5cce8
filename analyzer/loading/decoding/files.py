"""Read one file, and judge what it turned out to be."""

import re
from collections.abc import Callable
from functools import partial

from analyzer.loading import limits
from analyzer.loading.archives.streams import Stream
from analyzer.loading.archives.walker import Place
from analyzer.loading.decoding.contents import ANY, CUT_IN_A_LOG, Contents, Gap
from analyzer.loading.decoding.decoder import Decoder
from analyzer.loading.decoding.fast_path import Decoded, Prepared, Replicas, Undecoded, prepare, prepare_file
from analyzer.loading.decoding.problem_log import NOT_AN_OBJECT, UNREADABLE, ProblemLog
from analyzer.loading.decoding.repeats import RepeatLimit
from analyzer.loading.decoding.workers import Workers
from analyzer.loading.kinds.common import Context, Pool
from analyzer.loading.parsing.inline_logs import CUT_IN_LOG
from analyzer.loading.parsing.pieces import Chunk, GiveUpError, ListEnd, ListStart, Loss, Piece, Remark, Run
from analyzer.loading.parsing.scan import FileEnd, Form, Undo, scan
from analyzer.model.base import Value
from analyzer.model.built_in_kinds import KNOWN_KINDS
from analyzer.model.errors import Severity
from analyzer.model.kinds import KINDS
from analyzer.model.log import LogFile, LogKey
from analyzer.store.blocks import Blocks
from analyzer.store.log_files import LogWriter
from analyzer.store.log_frames import Frame
from analyzer.store.records import Syntax

_SMALL_FILE_BYTES = limits.MIB // 4
_NOTHING_BECAUSE = {Form.EMPTY: "the file is empty"}
_FAILURE = re.compile(r"Error from server|error: |The connection to the server|Unable to connect to the server")
_REFUSED = re.compile(
    r'(?:cannot list resource "|\(get )(\w+)(" in API group "metrics|\.metrics)?(?:.* in the namespace "([^"]+)")?'
)


class FileRequest(Value, frozen=True, kw_only=True):
    place: Place
    kind: str | None
    """What its path says that it holds."""
    expected: bool
    """Whether it is a fault if it holds no objects."""
    undo: Undo | None = None


OnContents = Callable[[Contents | None], None]
"""Is given None for a file that is not about Kubernetes, and was not expected to be."""


class FileReader:
    """Reads the files of one input."""

    def __init__(
        self,
        workers: Workers,
        pool: Pool,
        blocks: Blocks,
        repeats: RepeatLimit,
        log_tails_only: bool,
    ) -> None:
        self.workers = workers
        self.pool = pool
        self.blocks = blocks
        self.repeats = repeats
        self.log_tails_only = log_tails_only

    def read(self, request: FileRequest, stream: Stream, then: OnContents) -> None:
        """`then` is called at the latest when the workers are waited for."""
        file = _File(self, request, then)
        if self.workers.are_in_use and (data := _whole_if_small(stream)) is not None:
            self.workers.run(partial(prepare_file, data, request.expected, request.undo), len(data), file.take_all)
            return
        for piece in scan(stream, request.expected, request.undo, file.add_to_log):
            if _has_replicas(piece):
                self.workers.wait()
                file.take_all(prepare(piece))
            else:
                size = len(piece.text) if isinstance(piece, Run | Chunk) else 0
                self.workers.run(partial(prepare, piece), size, file.take_all)
            if file.is_finished:
                break


def _has_replicas(piece: Piece | FileEnd) -> bool:
    """Those in YAML are read in less time than it takes to send them to a worker and back."""
    return isinstance(piece, Run) and piece.syntax is not Syntax.JSON and b" generateName: " in piece.text


def _whole_if_small(stream: Stream) -> bytes | None:
    """A tree of small files costs most in cutting each into pieces, so a worker gets such a file uncut."""
    data = stream.peek(_SMALL_FILE_BYTES)
    may_hold_logs = b"====" in data or b"=\0" in data
    return None if len(data) == _SMALL_FILE_BYTES or stream.is_damaged or may_hold_logs else data


class _File:
    def __init__(self, reader: FileReader, request: FileRequest, then: OnContents) -> None:
        self._reader = reader
        self._request = request
        self._then = then
        self._log = ProblemLog(request.place.label)
        context = Context(reader.pool, request.place.label)
        self._decoder = Decoder(context, self._log, request.kind, reader.blocks)
        self._logs: list[tuple[LogKey, LogFile]] = []
        self._open_log: tuple[Frame, LogWriter] | None = None
        self.is_finished = False

    def take_all(self, pieces: list[Prepared]) -> None:
        for piece in pieces:
            self.take(piece)

    def take(self, piece: Prepared) -> None:
        if self.is_finished:
            return
        decoder = self._decoder
        objects_before, records_before = len(decoder.objects), len(decoder.records)
        try:
            self._decode(piece)
        except GiveUpError as error:
            self._log.give_up(None, str(error))
            piece = FileEnd(Form.OTHER, was_read=True)
        self._reader.repeats.count(decoder.objects[objects_before:])
        self._reader.repeats.count(decoder.records[records_before:])
        if isinstance(piece, FileEnd):
            self.is_finished = True
            self._then(self._contents(piece))

    def add_to_log(self, frame: Frame, data: bytes) -> None:
        if self._open_log is None or self._open_log[0] is not frame:
            self._close_log()
            self._open_log = (
                frame,
                LogWriter(self._reader.blocks, self._request.place.label, self._reader.log_tails_only),
            )
        self._open_log[1].write(data)

    def _close_log(self) -> None:
        if self._open_log:
            frame, writer = self._open_log
            self._logs.append((LogKey(frame.namespace, frame.pod, frame.container), writer.finish()))

    def _decode(self, piece: Prepared) -> None:
        match piece:
            case Decoded():
                self._decoder.add(piece)
            case Replicas():
                self._decoder.add_replicas(piece)
            case Undecoded():
                for chunk, json in piece.items:
                    self._decoder.read(chunk, json)
            case ListStart():
                self._decoder.start_list(piece)
            case ListEnd():
                self._decoder.end_list(piece)
            case Loss(ends_file=True):
                self._log.give_up(piece.line, piece.cause)
            case Loss():
                self._log.lose(piece.line, piece.cause)
            case Remark():
                _note_failure(piece, self._log)
            case FileEnd():
                self._decoder.end_list(ListEnd())

    def _contents(self, end: FileEnd) -> Contents | None:
        log, decoder, kind = self._log, self._decoder, self._request.kind
        if not end.was_read:
            return None
        is_only_prose = end.form is Form.PASTED and not (end.pasted_parts or decoder.objects or decoder.records)
        if not self._request.expected and (_is_foreign(log, decoder) or (is_only_prose and not log.problems)):
            return None
        log.sum_up_strays()
        self._close_log()
        found = decoder.objects or decoder.records or decoder.skipped or (decoder.lists and not log.strays)
        if not (found or end.pasted_parts) and end.form is not Form.NULL:
            _explain_nothing(log, end)
        lists = [each.kind for each in decoder.lists]
        is_cluster_info = end.had_logs or lists[:2] == ["NodeList", "EventList"]
        if is_cluster_info and lists.count("EventList") > lists.count("PodList") and not log.errors:
            log.lose(end.last_line, "the dump is cut short: it ends before the pods of its last namespace")
        if [error.message for error in log.errors] == [CUT_IN_LOG]:
            log.gaps = [CUT_IN_A_LOG if gap.reason == UNREADABLE else gap for gap in log.gaps]
        is_empty_list = len(lists) == 1 and not (decoder.objects or decoder.records or decoder.skipped or log.problems)
        contents = Contents(
            path=self._request.place.path,
            label=self._request.place.label,
            objects=tuple(decoder.objects),
            records=tuple(decoder.records),
            logs=tuple(self._logs),
            problems=tuple(log.problems),
            gaps=_narrowed(log.gaps, kind, decoder),
            lists=tuple(decoder.lists),
            empty_list_of=decoder.listed_kind if is_empty_list else None,
            skipped=tuple(decoder.skipped.items()),
            is_cluster_info=is_cluster_info,
            pasted_parts=end.pasted_parts,
        )
        if log.problems and kind and kind not in KINDS and not decoder.objects:
            return contents.with_damage_as_warnings(kind)
        return contents


def _is_foreign(log: ProblemLog, decoder: Decoder) -> bool:
    """It parses, and has a key such as `metadata`, but nothing in it is a Kubernetes object."""
    if decoder.objects or decoder.records or decoder.skipped or not log.problems:
        return False
    return all(problem.message.startswith(NOT_AN_OBJECT) for problem in log.problems)


def _narrowed(gaps: list[Gap], kind: str | None, decoder: Decoder) -> tuple[Gap, ...]:
    """What is lost from `pods.yaml` is pods, unless the file has shown that it holds other kinds too."""
    if gaps and kind and all(obj.kind == kind for obj in decoder.objects):
        gaps = [Gap(gap.kind or kind, gap.namespace, gap.reason) for gap in gaps]
    return tuple(dict.fromkeys(gaps))


def _note_failure(remark: Remark, log: ProblemLog) -> None:
    """An error that kubectl printed into the dump says what the dump lacks."""
    if not _FAILURE.match(remark.text):
        return
    log.warn(remark.line, f"kubectl reported: {remark.text[:300]}")
    if refused := _REFUSED.search(remark.text):
        resource, is_metrics, namespace = refused.groups()
        word = f"{resource.removesuffix('s')}metrics" if is_metrics else resource
        if kind := next((each for each in KNOWN_KINDS.values() if each.is_called(word)), None):
            log.gaps.append(Gap(kind.kind, namespace or ANY, "kubectl failed to list them"))
    elif "Error from server (NotFound)" not in remark.text and "have a resource type" not in remark.text:
        log.gaps.append(Gap(ANY, ANY, "kubectl failed while it wrote the dump"))


def _explain_nothing(log: ProblemLog, end: FileEnd) -> None:
    """One clear message for a file that gave no object, unless there is a better one already."""
    if any(problem.object for problem in log.problems):
        return
    if log.errors and (log.gave_up or end.damage or end.form is Form.KUBERNETES):
        return
    log.problems = [problem for problem in log.problems if problem.severity is not Severity.ERROR]
    log.lose(None, end.damage or _NOTHING_BECAUSE.get(end.form, "the file holds no Kubernetes objects"))
