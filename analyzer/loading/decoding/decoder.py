"""From the pieces of one file to model objects. One bad object never hides the others."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec

from analyzer.loading import limits
from analyzer.loading.decoding.contents import ANY, Gap, ListSummary
from analyzer.loading.decoding.fast_path import Decoded, Replicas, decode_typed, json_of
from analyzer.loading.decoding.header import Header, misspelling, read_header
from analyzer.loading.decoding.problem_log import NOT_AN_OBJECT, ProblemLog
from analyzer.loading.decoding.replicas import ReplicaMaker
from analyzer.loading.kinds.common import ApiObject, Context
from analyzer.loading.kinds.pod import Pod
from analyzer.loading.kinds.record import AnyObject
from analyzer.loading.kinds.registry import API_TYPES, is_typed
from analyzer.loading.kinds.secret import certificates_in, kinds_in_release, value_digests, without_values
from analyzer.loading.kinds.usage import KubeletSummary
from analyzer.loading.parsing.pieces import CUT_SHORT, Chunk, GiveUpError, ListEnd, ListStart
from analyzer.loading.parsing.scalars import encode_tree
from analyzer.loading.parsing.to_json import DECODE_ERRORS, list_items
from analyzer.model.base import NOT_STORED, Object, Ref
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.record import Record
from analyzer.store.blocks import Blocks
from analyzer.store.records import Syntax, location_of, pack, text_at, unpack

if TYPE_CHECKING:
    from analyzer.loading.parsing.exact_yaml import ExactYaml

_MOST_LISTS_IN_LISTS = 8
_NOT_PARSED: Any = object()


@dataclass
class _Item:
    chunk: Chunk
    json: bytes | None
    tree: Any = _NOT_PARSED
    """What the exact parser made of it."""


@dataclass
class _List:
    kind: str = ""
    api_version: str = ""
    first_object: int = 0
    has_ended: bool = False
    waiting: list[_Item] = field(default_factory=list)
    """Items without a kind, which the end of the list may yet tell."""


def _built_in_kind_of(listed: _List) -> str | None:
    """Knative has a ServiceList too."""
    kind = BUILT_IN_KINDS.get(listed.kind.removesuffix("List"))
    group = listed.api_version.rpartition("/")[0]
    return kind.kind if kind and group in (kind.group, *kind.other_groups) else None


class Decoder:
    """Takes what the fast path could read, and hands the rest to the exact parser."""

    def __init__(self, context: Context, log: ProblemLog, kind_by_path: str | None, blocks: Blocks) -> None:
        self.objects: list[Object] = []
        self.records: list[Record] = []
        self.lists: list[ListSummary] = []
        self.listed_kind: str | None = None
        """The built-in kind without a type that the last list is named after."""
        self.skipped: Counter[str] = Counter()
        self._log = log
        self._kind_by_path = kind_by_path
        self._blocks = blocks
        self._context = context
        self._open_lists: list[_List] = []
        self._maker: tuple[Pod, ReplicaMaker] | None = None

    def start_list(self, start: ListStart) -> None:
        self.end_list(ListEnd())
        self._open_lists.append(_List(start.kind, start.api_version, len(self.objects)))

    def end_list(self, end: ListEnd) -> None:
        if not self._open_lists:
            return
        ended = self._open_lists[-1]
        ended.kind, ended.api_version = end.kind or ended.kind, end.api_version or ended.api_version
        ended.has_ended = True
        for item in ended.waiting:
            self._read_closely(item)
        self._open_lists.pop()
        listed = self.objects[ended.first_object :]
        self.lists.append(ListSummary(ended.kind, len(listed)))
        self.listed_kind = None if end.continued else _built_in_kind_of(ended)
        if end.continued:
            self._log.gaps += [Gap(kind, ANY, "the list is one page of several") for kind in {o.kind for o in listed}]

    def add(self, decoded: Decoded) -> None:
        first_location = location_of(self._blocks.add(decoded.block), 0)
        for position, each in enumerate(decoded.objects):
            line = decoded.lines[position]
            self._convert(each, line, first_location + position)
            if self._context.warnings:
                syntax, text = text_at(unpack(decoded.block), position)
                self._report_warnings(Chunk(text, line, syntax), self.objects[-1].ref)

    def add_replicas(self, replicas: Replicas) -> None:
        maker, first_location = self._maker_of(replicas.marked), location_of(self._blocks.add(replicas.block), 0)
        if pods := maker.pods(replicas.values, replicas.lines, first_location):
            self.objects += pods
            return
        block = unpack(replicas.block)
        for position, line in enumerate(replicas.lines):
            syntax, text = text_at(block, position)
            chunk = Chunk(text, line, syntax)
            self.read(chunk, json_of(chunk))

    def _maker_of(self, marked: Pod) -> ReplicaMaker:
        """The replicas of one template come in several groups if another pod stands among them."""
        if self._maker is None or self._maker[0] is not marked:
            self._maker = marked, ReplicaMaker(marked, self._context)
        return self._maker[1]

    def read(self, chunk: Chunk, json: bytes | None) -> None:
        """`json` is what the fast parser made of the chunk, if anything."""
        if decoded := decode_typed(json):
            self._accept(decoded, _Item(chunk, json))
        else:
            self._read_closely(_Item(chunk, json))

    def _read_closely(self, item: _Item) -> None:
        header = read_header(item.json)
        if header is None:
            if not self._parse(item):
                return
            item.json = encode_tree(item.tree)
            header = read_header(item.json)
        if header is None:
            self._log.stray(item.chunk.line, f"{NOT_AN_OBJECT}: expected a mapping with a kind")
        elif header.is_list:
            self._read_list(header, item.chunk)
        elif header.is_kubelet_summary:
            self._read_summary(item)
        else:
            self._read_object(header, item)

    def _read_object(self, header: Header, item: _Item) -> None:
        kind, version = self._kind_and_version(header)
        outer = self._open_lists[-1] if self._open_lists else None
        if not kind and header.metadata and outer and not outer.kind and not outer.has_ended:
            outer.waiting.append(item)
            return
        # The summaries of events that Insights keeps have no metadata.
        if not kind and (header.metadata or self._kind_by_path == "Event"):
            kind = self._kind_by_path or ""
        if not kind:
            self._log.stray(item.chunk.line, f"{NOT_AN_OBJECT}: it has no kind")
        elif is_typed(kind, version):
            self._read_typed(item, kind, header)
        elif fault := misspelling(kind, version, header):
            self._log.invalid(item.chunk, Ref(fault.kind, *header.name(fault.kind)), [((fault.field,), fault.message)])
        elif kind == "List":
            self._log.lose(item.chunk.line, "this List has no items")
        else:
            self._read_record(item, kind, version, header)

    def _kind_and_version(self, header: Header) -> tuple[str, str]:
        """By the object's own word, else by its list's, else by its shape."""
        if header.kind:
            return header.kind, header.api_version or ""
        if self._open_lists and (listed := self._open_lists[-1].kind.removesuffix("List")):
            return listed, header.api_version or self._open_lists[-1].api_version
        return header.kind_by_shape() or "", header.api_version or ""

    def _read_typed(self, item: _Item, kind: str, header: Header) -> None:
        try:
            decoded = self._decode(item, API_TYPES[kind])
        except msgspec.ValidationError as error:
            from analyzer.loading.decoding.repair import repaired
            from analyzer.loading.decoding.validation import faults, schema_of

            fields = repaired(item.tree, API_TYPES[kind], lambda path, message: None)
            found = list(faults(schema_of(kind), fields)) or [((), str(error))]
            self._log.invalid(item.chunk, Ref(kind, *header.name(kind)), found)
            return
        if decoded:
            self._accept(decoded, item, Ref(kind, *header.name(kind)))

    def _read_record(self, item: _Item, kind: str, version: str, header: Header) -> None:
        if not header.name(kind)[1]:  # a kubeconfig, a Status, a kustomization
            self.skipped[kind[:100]] += 1
            return
        digests: dict[str, Any] = {}
        if kind == "Secret":
            if not self._parse(item):
                return
            from analyzer.masking.known import digests_of_secret

            digests = {
                "secrets": tuple(sorted(digests_of_secret(item.tree))),
                "value_digests": value_digests(item.tree),
                "certificates": certificates_in(item.tree),
                "release_kinds": kinds_in_release(item.tree),
            }
            item.tree = without_values(item.tree)
        try:
            decoded = self._decode(item, AnyObject)
        except msgspec.ValidationError as error:
            self._log.left_out(item.chunk.line, Ref(kind, *header.name(kind)), f"its metadata is invalid: {error}")
            return
        self._context.warnings.clear()
        if decoded and decoded.metadata.annotations.recorded_deletion is not None:
            self.skipped[f"deleted {kind[:100]}"] += 1
        elif decoded:
            if not version and kind in BUILT_IN_KINDS:
                version = BUILT_IN_KINDS[kind].api_version
            self._context.line, self._context.location = item.chunk.line, self._store(item)
            record = decoded.to_model(self._context, kind[:100], version, header.status)
            self.records.append(msgspec.structs.replace(record, **digests) if digests else record)

    def _decode(self, item: _Item, type_: type[Any]) -> Any:
        """None if the text does not parse. Raises if the object is invalid even when it is read as kubectl would."""
        if item.tree is _NOT_PARSED and item.json:
            try:
                return msgspec.json.decode(item.json, type=type_)
            except DECODE_ERRORS:
                pass
        if not self._parse(item):
            return None
        from analyzer.loading.decoding.repair import repaired

        try:
            return msgspec.convert(repaired(item.tree, type_, self._context.warn), type_)
        except msgspec.ValidationError:
            self._context.warnings.clear()
            raise

    def _accept(self, decoded: ApiObject, item: _Item, ref: Ref | None = None) -> None:
        self._convert(decoded, item.chunk.line, self._store(item))
        if self._context.warnings:
            self._report_warnings(item.chunk, ref or self.objects[-1].ref)

    def _store(self, item: _Item) -> int:
        """Text that needed the exact parser may use an anchor of an earlier item, so its tree is kept instead."""
        if item.tree is _NOT_PARSED:
            block = pack(item.chunk.syntax, [item.chunk.text])
        else:
            block = pack(Syntax.JSON, [encode_tree(item.tree)])
        return location_of(self._blocks.add(block), 0)

    def _convert(self, decoded: ApiObject, line: int, location: int) -> None:
        self._context.line, self._context.location = line, location
        if decoded.metadata.annotations.recorded_deletion is None:
            self.objects.append(decoded.to_model(self._context))
        else:
            self.skipped[f"deleted {type(decoded).__name__}"] += 1

    def _read_list(self, header: Header, chunk: Chunk) -> None:
        """A list that was not split while streaming: it is empty, on one line, or inside another."""
        items = list_items(header.items)
        if items is None:
            self._log.lose(chunk.line, "items: expected a list of objects")
            return
        if len(self._open_lists) > _MOST_LISTS_IN_LISTS:
            raise GiveUpError(f"lists are nested deeper than the limit of {_MOST_LISTS_IN_LISTS}")
        if not items and header.api_version and not header.kind:
            self._log.lose(chunk.line, CUT_SHORT)
            return
        self._open_lists.append(_List(header.kind or "", header.api_version or "", len(self.objects)))
        for item in items:
            json = msgspec.json.format(item, indent=-1)
            self.read(Chunk(json, chunk.line, Syntax.JSON), json)
        self.end_list(ListEnd())

    def _read_summary(self, item: _Item) -> None:
        try:
            summary = msgspec.json.decode(item.json or b"", type=KubeletSummary)
        except DECODE_ERRORS as error:
            fault = ((), f"the kubelet's summary cannot be read: {error}")
            self._log.invalid(item.chunk, Ref("NodeMetrics", "", ""), [fault])
            return
        self._context.line, self._context.location = item.chunk.line, NOT_STORED
        self.objects += summary.to_models(self._context)

    def _parse(self, item: _Item) -> bool:
        """Give the item its tree, or report why it has none."""
        if item.tree is not _NOT_PARSED:
            return True
        from analyzer.loading.parsing.exact_yaml import YamlError

        chunk = item.chunk
        try:
            if chunk.syntax is Syntax.JSON:
                item.tree = msgspec.json.decode(chunk.text)
            else:
                item.tree = self._yaml.parse(chunk.text, is_item=chunk.syntax is Syntax.YAML_ITEM)
        except YamlError as error:
            self._log.unparsable(chunk, chunk.line + error.line, str(error))
        except RecursionError:
            self._log.unparsable(chunk, chunk.line, f"the JSON is {limits.TOO_DEEP}")
        except DECODE_ERRORS as error:
            cause, _, position = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
            line = chunk.line + chunk.text.count(b"\n", 0, int(position.rstrip(")") or 0))
            self._log.unparsable(chunk, line, f"invalid JSON: {cause}")
        return item.tree is not _NOT_PARSED

    @cached_property
    def _yaml(self) -> "ExactYaml":
        from analyzer.loading.parsing.exact_yaml import ExactYaml

        return ExactYaml()

    def _report_warnings(self, chunk: Chunk, ref: Ref) -> None:
        if not self.objects[-1].pasted:  # what looks odd is what the text did not show
            self._log.odd(chunk, ref, self._context.warnings)
        self._context.warnings.clear()
