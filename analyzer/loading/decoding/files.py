"""Read one file, and judge what it turned out to be."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import structs

from analyzer.loading import limits
from analyzer.loading.archives.streams import Stream
from analyzer.loading.archives.walker import Place
from analyzer.loading.decoding.contents import ANY, Contents, Gap, Keep
from analyzer.loading.decoding.decoder import Decoder
from analyzer.loading.decoding.problem_log import ProblemLog
from analyzer.loading.decoding.workers import Workers
from analyzer.loading.kinds.common import Context, Pool
from analyzer.loading.parsing.pieces import Chunk, GiveUpError, ListEnd, ListStart, Loss, Piece, Remark, Run
from analyzer.loading.parsing.split import split
from analyzer.loading.parsing.text import Text
from analyzer.model.errors import Severity
from analyzer.model.kinds import find_kind

ASK_FOR = "kubectl get nodes,pods,hpa,events -A -o yaml > dump.yaml"

_SNIFF = 128 * 1024
_KUBERNETES = re.compile(
    rb'"(?:apiVersion|metadata|nodeName|Items)" ?:|^[ -]*(?:kind|metadata|items):|^Error from server', re.MULTILINE
)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_TABLE = re.compile(rb"^(?:(?:NAMESPACE|NAME|LAST SEEN) {2,}[A-Z]|Name: {2,}\S)", re.MULTILINE)
_IS_A_TABLE = "this is kubectl's table or describe text, which does not hold the objects"
_OTHER_ARCHIVES = {b"7z\xbc\xaf": "7z", b"Rar!": "RAR", b"\x04\x22\x4d\x18": "LZ4"}
_FAILURE = re.compile(r"Error from server|error: |The connection to the server|Unable to connect to the server")
_REFUSED = re.compile(
    r'(?:cannot list resource "|\(get )(\w+)(" in API group "metrics|\.metrics)?(?:.* in the namespace "([^"]+)")?'
)


class FileReader:
    """Reads the files of one load."""

    def __init__(self, keep: Keep, workers: Workers) -> None:
        self._keep = keep
        self._workers = workers
        self._pool = Pool()

    def read(
        self, place: Place, stream: Stream, kind: str | None, expected: bool, undo: Callable[[bytes], bytes] | None
    ) -> Contents | None:
        """None for a file that is not about Kubernetes and was not `expected` to be.

        `kind` is what its path says it holds, and `undo` takes back its collector's edits.
        """
        log, archive, text = ProblemLog(place.label), _OTHER_ARCHIVES.get(stream.peek(4)), Text(stream)
        decoder, head = Decoder(Context(self._pool, place.label), log, kind, self._keep), text.peek(_SNIFF)
        if archive:
            log.lose(None, f"this is a {archive} archive, which is not read: unpack it, and give the folder")
        elif expected or _KUBERNETES.search(head):
            is_binary = len(_CONTROL.findall(head, 0, 1024)) > 32
            self._decode(() if is_binary else _edited(split(text), undo) if undo else split(text), decoder, log)
            found = decoder.objects or decoder.skipped or (decoder.lists and not log.strays)
            if not found and head.strip() != b"null":
                _explain_nothing(log, head, text.damage)
        elif _TABLE.search(head, 0, 1024):
            log.warn(None, f"{_IS_A_TABLE}; skipped")
        else:
            return None
        if text.not_utf8 and decoder.objects and not text.had_logs:
            log.warn(None, "is not valid UTF-8; the odd bytes are read as Windows-1252")
        lists = [kind for kind, _ in decoder.lists]
        is_cluster_info = text.had_logs or lists[:2] == ["NodeList", "EventList"]
        if is_cluster_info and lists.count("EventList") > lists.count("PodList") and not log.errors:
            log.lose(text.line - 1, "the dump is cut short: it ends before the pods of its last namespace")
        return Contents(
            place.path,
            place.label,
            tuple(decoder.objects),
            tuple(log.problems),
            _narrowed(log.gaps, kind, decoder),
            tuple(decoder.lists),
            tuple(decoder.skipped.items()),
            is_cluster_info,
        )

    def _decode(self, pieces: Iterable[Piece], decoder: Decoder, log: ProblemLog) -> None:
        try:
            for piece, json in self._workers.with_json(_bounded(pieces)):
                match piece:
                    case Run():
                        decoder.read_run(piece, json)
                    case Chunk():
                        decoder.read(piece)
                    case ListStart():
                        decoder.start_list(piece)
                    case ListEnd():
                        decoder.end_list(piece)
                    case Loss():
                        log.lose(piece.line, piece.cause)
                    case Remark():
                        _note_failure(piece, log)
            decoder.end_list(ListEnd())
        except GiveUpError as error:
            log.lose(None, str(error))
        log.sum_up_strays()


def _bounded(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Scraps pack into almost nothing, and each costs as much to read as an object."""
    scraps, previous = 0, None
    for piece in pieces:
        if isinstance(piece, Chunk):
            scraps += len(piece.text) < limits.SCRAP_BYTES
        elif isinstance(piece, ListEnd):
            scraps += isinstance(previous, ListStart) and not piece.kind
        if scraps > limits.SCRAPS:
            yield Loss(None, f"more than the limit of {limits.SCRAPS:,} entries are too short to be objects")
            return
        yield (previous := piece)


def _edited(pieces: Iterable[Piece], edit: Callable[[bytes], bytes]) -> Iterator[Piece]:
    for piece in pieces:
        yield structs.replace(piece, text=edit(piece.text)) if isinstance(piece, Run | Chunk) else piece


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
        if kind := find_kind(f"{refused[1].removesuffix('s')}metrics" if refused[2] else refused[1]):
            log.gaps.append(Gap(kind.kind, refused[3] or ANY, "kubectl failed to list them"))
    elif "Error from server (NotFound)" not in remark.text and "have a resource type" not in remark.text:
        log.gaps.append(Gap(ANY, ANY, "kubectl failed while it wrote the dump"))


def _explain_nothing(log: ProblemLog, head: bytes, damage: str | None) -> None:
    """One clear message for a file that gave no object, unless there is a better one already."""
    is_specific = any(error.object or re.search("limit|cut short", error.message) for error in log.errors)
    if log.errors and (is_specific or damage or _KUBERNETES.search(head)):
        return
    log.problems = [problem for problem in log.problems if problem.severity is not Severity.ERROR]
    if not head.strip():
        log.lose(None, "the file is empty")
    else:
        log.lose(None, _IS_A_TABLE if _TABLE.search(head) else "the file holds no Kubernetes objects")
