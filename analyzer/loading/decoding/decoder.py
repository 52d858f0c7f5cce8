"""From the pieces of one file to model objects. One bad object never hides the others."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from analyzer.loading import limits
from analyzer.loading.decoding.contents import ANY, Gap, Keep
from analyzer.loading.decoding.header import Header, misspelling
from analyzer.loading.decoding.problem_log import ProblemLog
from analyzer.loading.kinds.common import ApiObject, Context
from analyzer.loading.kinds.registry import API_TYPES, DECODE_ERRORS, MANY, ONE, is_read
from analyzer.loading.kinds.usage import KubeletSummary
from analyzer.loading.parsing import fast_yaml
from analyzer.loading.parsing.pieces import CUT_SHORT, Chunk, GiveUpError, ListEnd, ListStart, Run
from analyzer.loading.parsing.scalars import MAY_HOLD_DOUBTFUL
from analyzer.model.base import Object, Ref

if TYPE_CHECKING:
    from analyzer.loading.parsing.exact_yaml import ExactYaml

Json = bytes | msgspec.Raw
_RAW_LIST = msgspec.json.Decoder(list[msgspec.Raw] | None)
_HEADER = msgspec.json.Decoder(Header)
_MOST_LISTS_IN_LISTS = 8
_NOT_PARSED = object()


class Decoder:
    """Tries the fast path on each piece, and hands what that cannot read to the exact one."""

    def __init__(self, context: Context, log: ProblemLog, kind_by_path: str | None, keep: Keep) -> None:
        self.objects: list[Object] = []
        self.lists: list[tuple[str, int]] = []
        self.skipped: Counter[str] = Counter()
        self._log = log
        self._kind_by_path = kind_by_path
        self._keep = keep
        self._context = context
        self._list = ListStart()
        self._list_is_open = False
        self._first_of_list = 0
        self._waiting: list[Chunk] = []
        self._depth = 0

    def start_list(self, start: ListStart) -> None:
        self.end_list(ListEnd())
        self._list, self._list_is_open, self._first_of_list = start, True, len(self.objects)

    def end_list(self, end: ListEnd) -> None:
        if not self._list_is_open:
            return
        self._list = ListStart(end.kind or self._list.kind, end.api_version or self._list.api_version)
        self._list_is_open, waiting, self._waiting = False, self._waiting, []
        for chunk in waiting:
            self.read(chunk)
        listed = self.objects[self._first_of_list :]
        self.lists.append((self._list.kind, len(listed)))
        if end.continued:
            self._log.gaps += [Gap(kind, ANY, "the list is one page of several") for kind in {o.kind for o in listed}]
        self._list = ListStart()

    def read_run(self, run: Run, json: bytes | None) -> None:
        """`json` is what the fast path made of the run, if anything."""
        try:
            decoded = MANY.decode(json) if json else []
        except DECODE_ERRORS:
            decoded = []
        if len(decoded) == len(run) and all(map(self._keep.is_routine, decoded)):
            for index, each in enumerate(decoded):
                self._convert(each, run.lines[index], None)
                if self._context.warnings:
                    self._report_warnings(run.items()[index], self.objects[-1].ref)
            return
        items, parts = run.items(), _parts(json)
        for index, item in enumerate(items):
            self.read(item, parts[index] if len(parts) == len(items) else None)

    def read(self, chunk: Chunk, json: Json | None = None) -> None:
        if json is None:
            json = chunk.text if chunk.is_json else _item_to_json(chunk)
        if json is not None:
            try:
                decoded = ONE.decode(json)
                if is_read(type(decoded).__name__, decoded.api_version) and self._accept(decoded, chunk, json):
                    return
            except DECODE_ERRORS:
                pass
        self._read_with_care(chunk, json)

    def _read_with_care(self, chunk: Chunk, json: Json | None) -> None:
        tree: Any = _NOT_PARSED
        header = _header(json)
        if header is None:
            if (tree := self._parse(chunk)) is _NOT_PARSED:
                return
            json = _encode(tree)
            header = _header(json)
        if header is None or json is None:
            self._log.stray(chunk.line, "this is not a Kubernetes object: expected a mapping with a kind")
        elif header.is_list:
            self._read_list(header, chunk)
        elif header.is_kubelet_summary:
            self._read_summary(chunk, json)
        elif (kind := self._kind(header, chunk)) is not None:
            if tree is _NOT_PARSED:
                try:
                    if self._accept(msgspec.json.decode(json, type=API_TYPES[kind]), chunk, json):
                        return
                except DECODE_ERRORS:
                    pass
                tree = self._parse(chunk)
            if tree is not _NOT_PARSED:
                self._read_tree(tree, chunk, Ref(kind, *header.name(kind)))

    def _kind(self, header: Header, chunk: Chunk) -> str | None:
        """The kind to read the object as. Otherwise it is counted, put off or reported here."""
        kind, version = header.kind, header.api_version or ""
        if not kind:
            kind, version = self._list.kind.removesuffix("List"), version or self._list.api_version
            if not kind:
                kind, version = header.kind_by_shape(), header.api_version or ""
            if not kind and self._list_is_open and not self._list.kind and header.metadata:
                self._waiting.append(chunk)
                return None
            if not kind and (header.metadata or self._kind_by_path == "Event"):
                kind = self._kind_by_path
        if not kind:
            self._log.stray(chunk.line, "this is not a Kubernetes object: it has no kind")
        elif is_read(kind, version):
            return kind
        elif fault := misspelling(kind, version, shape := header.kind_by_shape()):
            kind = shape or kind
            self._log.invalid(chunk, Ref(kind, *header.name(kind)), [((fault[0],), fault[1])])
        elif kind == "List":
            self._log.lose(chunk.line, "this List has no items")
        else:
            self.skipped[kind[:100]] += 1
        return None

    def _accept(self, decoded: ApiObject, chunk: Chunk, json: Json) -> bool:
        """False if the object is wanted whole, and the fast path may have misread a field that it skipped."""
        whole = None
        if self._keep.wants(type(decoded).__name__, decoded.metadata):
            if not chunk.is_json and MAY_HOLD_DOUBTFUL.search(chunk.text):
                return False
            whole = msgspec.json.encode(msgspec.json.decode(json))
        self._convert(decoded, chunk.line, whole)
        if self._context.warnings:
            self._report_warnings(chunk, self.objects[-1].ref)
        return True

    def _read_tree(self, tree: Any, chunk: Chunk, ref: Ref) -> None:
        from analyzer.loading.decoding.repair import repaired

        fields = repaired(tree, API_TYPES[ref.kind], self._context.warn)
        try:
            decoded = msgspec.convert(fields, API_TYPES[ref.kind])
        except msgspec.ValidationError as error:
            from analyzer.loading.decoding.validation import faults, schema_of

            self._context.warnings.clear()
            self._log.invalid(chunk, ref, list(faults(schema_of(ref.kind), fields)) or [((), str(error))])
            return
        self._convert(decoded, chunk.line, _encode(tree) if self._keep.wants(ref.kind, decoded.metadata) else None)
        self._report_warnings(chunk, ref)

    def _convert(self, decoded: ApiObject, line: int, whole: bytes | None) -> None:
        self._context.line, self._context.whole = line, whole
        if decoded.metadata.annotations.recorded_deletion is None:
            self.objects.append(decoded.to_model(self._context))
        else:
            self.skipped[f"deleted {type(decoded).__name__}"] += 1

    def _read_list(self, header: Header, chunk: Chunk) -> None:
        """A list that was not split while streaming: it is empty, in flow style, or inside another."""
        try:
            items = _RAW_LIST.decode(header.items) or []
        except DECODE_ERRORS:
            self._log.lose(chunk.line, "items: expected a list of objects")
            return
        if self._depth >= _MOST_LISTS_IN_LISTS:
            raise GiveUpError(f"lists are nested deeper than the limit of {_MOST_LISTS_IN_LISTS}")
        if not items and header.api_version and not header.kind:
            self._log.lose(chunk.line, CUT_SHORT)
            return
        outer = self._list, self._list_is_open, self._first_of_list, self._waiting
        self._list_is_open, self._waiting, self._depth = False, [], self._depth + 1
        self.start_list(ListStart(header.kind or "", header.api_version or ""))
        for item in items:
            self.read(Chunk(msgspec.json.format(item, indent=-1), chunk.line, is_json=True))
        self.end_list(ListEnd())
        self._list, self._list_is_open, self._first_of_list, self._waiting = outer
        self._depth -= 1

    def _read_summary(self, chunk: Chunk, json: Json) -> None:
        try:
            summary = msgspec.json.decode(json, type=KubeletSummary)
        except DECODE_ERRORS as error:
            self._log.invalid(
                chunk, Ref("NodeMetrics", "", ""), [((), f"the kubelet's summary cannot be read: {error}")]
            )
            return
        self._context.line, self._context.whole = chunk.line, None
        self.objects += summary.to_models(self._context)

    def _parse(self, chunk: Chunk) -> Any:
        from analyzer.loading.parsing.exact_yaml import YamlError

        try:
            return msgspec.json.decode(chunk.text) if chunk.is_json else self._yaml.parse(chunk.text, chunk.is_item)
        except YamlError as error:
            line, cause = chunk.line + error.line, str(error)
        except RecursionError:
            line, cause = chunk.line, f"the JSON is {limits.TOO_DEEP}"
        except DECODE_ERRORS as error:
            cause, _, position = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
            line = chunk.line + chunk.text.count(b"\n", 0, int(position.rstrip(")") or 0))
            cause = f"invalid JSON: {cause}"
        self._log.unparsable(chunk, line, cause)
        return _NOT_PARSED

    @cached_property
    def _yaml(self) -> "ExactYaml":
        from analyzer.loading.parsing.exact_yaml import ExactYaml

        return ExactYaml()

    def _report_warnings(self, chunk: Chunk, ref: Ref) -> None:
        self._log.odd(chunk, ref, self._context.warnings)
        self._context.warnings.clear()


def _item_to_json(chunk: Chunk) -> Json | None:
    if not chunk.is_item:
        return fast_yaml.to_json(chunk.text)
    parts = _parts(fast_yaml.run_to_json(Run.at(chunk.line, chunk.text, chunk.text.index(b"-"))))
    return parts[0] if len(parts) == 1 else None


def _parts(json: bytes | None) -> list[msgspec.Raw]:
    try:
        return (_RAW_LIST.decode(json) or []) if json else []
    except DECODE_ERRORS:
        return []


def _header(json: Json | None) -> Header | None:
    try:
        return _HEADER.decode(json) if json else None
    except DECODE_ERRORS:
        return None


def _encode(tree: Any) -> bytes:
    return msgspec.json.encode(tree, enc_hook=lambda doubtful: doubtful.typed)
