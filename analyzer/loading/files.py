"""Read one file, and judge what it turned out to be."""

import re
from collections.abc import Callable, Iterable, Iterator

from msgspec import structs

from analyzer.loading.contents import ANY, Contents, Gap, Keep
from analyzer.loading.decode import Decoder
from analyzer.loading.members import Place
from analyzer.loading.objects.common import Pool
from analyzer.loading.pieces import Chunk, GiveUpError, ListEnd, ListStart, Loss, Piece, Remark, Run
from analyzer.loading.split import split
from analyzer.loading.streams import Stream
from analyzer.loading.text import Text
from analyzer.loading.workers import Workers
from analyzer.model.errors import Problem, Severity
from analyzer.model.kinds import find_kind

ASK_FOR = "kubectl get nodes,pods,hpa,events -A -o yaml > dump.yaml"
_SNIFF = 16 * 1024
_KUBERNETES = re.compile(rb'\bapiVersion"?:|"(?:metadata|nodeName|Items)" ?:|^[ -]*metadata:|^items:', re.MULTILINE)
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_TABLE = re.compile(r"(?:NAMESPACE|NAME|LAST SEEN) {2,}[A-Z]|Name: {2,}\S")
_FAILURE = re.compile(r"Error from server|error: |The connection to the server|Unable to connect to the server")
_FORBIDDEN = re.compile(r'cannot list resource "(\w+)"(?:.* in the namespace "([^"]+)")?')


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
        text = Text(stream)
        head = text.peek(_SNIFF)
        if not expected and not _KUBERNETES.search(head):
            return None
        decoder = Decoder(place.label, kind, self._keep, self._pool)
        is_binary = len(_CONTROL.findall(head, 0, 1024)) > 32
        pieces = () if is_binary else _edited(split(text), undo) if undo else split(text)
        remarks = self._decode(pieces, decoder, place)
        if text.not_utf8 and decoder.objects and not text.had_logs:
            decoder.problems.append(_warning(place, None, "is not valid UTF-8; the odd bytes are read as Windows-1252"))
        found = decoder.objects or decoder.skipped or (decoder.lists and not decoder.strays)
        if not found and head.strip() != b"null":
            _explain_nothing(decoder, head, remarks, text.damage)
        kinds = [kind for kind, _ in decoder.lists]
        return Contents(
            place.path,
            place.label,
            tuple(decoder.objects),
            tuple(decoder.problems),
            tuple(dict.fromkeys(decoder.gaps)),
            tuple(decoder.lists),
            tuple(decoder.skipped.items()),
            is_cluster_info=text.had_logs or kinds[:2] == ["NodeList", "EventList"],
        )

    def _decode(self, pieces: Iterable[Piece], decoder: Decoder, place: Place) -> list[str]:
        remarks: list[str] = []
        try:
            for piece, json in self._workers.with_json(pieces):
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
                        decoder.lose(piece.line, piece.cause)
                    case Remark():
                        remarks += [piece.text] if len(remarks) < 20 else []
                        _note_failure(piece, decoder, place)
            decoder.end_list(ListEnd())
        except GiveUpError as error:
            decoder.lose(None, str(error))
        decoder.finish()
        return remarks


def _edited(pieces: Iterable[Piece], edit: Callable[[bytes], bytes]) -> Iterator[Piece]:
    for piece in pieces:
        yield structs.replace(piece, text=edit(piece.text)) if isinstance(piece, Run | Chunk) else piece


def _note_failure(remark: Remark, decoder: Decoder, place: Place) -> None:
    """An error that kubectl printed into the dump says what the dump lacks."""
    if _FAILURE.match(remark.text):
        decoder.problems.append(_warning(place, remark.line, f"kubectl reported: {remark.text[:300]}"))
        if forbidden := _FORBIDDEN.search(remark.text):
            if kind := find_kind(forbidden[1]):
                decoder.gaps.append(Gap(kind.kind, forbidden[2] or ANY, "listing them was forbidden"))
        elif "Error from server (NotFound)" not in remark.text and "have a resource type" not in remark.text:
            decoder.gaps.append(Gap(ANY, ANY, "kubectl failed while it wrote the dump"))


def _explain_nothing(decoder: Decoder, head: bytes, remarks: list[str], damage: str | None) -> None:
    """One clear message for a file that gave no object, unless there is a better one already."""
    errors = [problem for problem in decoder.problems if problem.severity is Severity.ERROR]
    if errors and (
        _KUBERNETES.search(head) or damage or any(error.object or "limit" in error.message for error in errors)
    ):
        return
    if not head.strip():
        cause = "the file is empty"
    elif any(map(_TABLE.match, remarks)):
        cause = "this is kubectl's table or describe text, which does not hold the objects"
    elif errors and "cut short" in errors[0].message:
        return
    else:
        cause = "the file holds no Kubernetes objects"
    decoder.problems[:] = [problem for problem in decoder.problems if problem.severity is not Severity.ERROR]
    decoder.lose(None, cause)


def _warning(place: Place, line: int | None, message: str) -> Problem:
    return Problem(severity=Severity.WARNING, file=place.label, line=line, message=message)
