"""The objects of a redacted copy, one at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, groupby
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from analyzer.masking.masker import Masker
from analyzer.model.base import Object
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.coverage import Coverage
from analyzer.model.errors import KubesnapError, Problem, Severity
from analyzer.model.kinds import KINDS
from analyzer.model.origin import ORIGIN, Origin
from analyzer.model.pod import Pod
from analyzer.model.record import GroupKind, Record
from analyzer.model.snapshot import Snapshot
from analyzer.model.storage import Claim
from analyzer.redaction.editors import Rewrite, Survey
from analyzer.redaction.kept import is_known, kept_of
from analyzer.redaction.messages import Vouching
from analyzer.redaction.pruning import Editor, pruned
from analyzer.redaction.pseudonyms import Pseudonyms
from analyzer.redaction.references import References
from analyzer.redaction.replicas import MarkRecorder, WrittenTemplate, are_plain, differ_only_in_own_fields
from analyzer.relations.services import selected_pods, services
from analyzer.store.records import BlockStore, Replica
from analyzer.store.templates import unquoted

FieldsOf = Callable[[Snapshot, Object], dict[str, Any]]
# The words of such a problem may quote the input.
_UNREADABLE = "this part of the original could not be read"


class Writer(NamedTuple):
    """The syntax of the copy."""

    item: Callable[[dict[str, Any]], str]
    string: Callable[[str], str]


class _Member(NamedTuple):
    obj: Object
    replica: Replica | None


class RedactedCopy:
    def __init__(self, snapshot: Snapshot, fields_of: FieldsOf, mapping: Mapping[str, str] | None = None) -> None:
        """With a `mapping`, even an empty one, names are replaced."""
        self._snapshot = snapshot
        self._fields_of = fields_of
        self._survey = survey = Survey()
        self._unsound: set[bytes] = set()
        """The formats of replicas that must be pruned one by one."""
        for group in self._groups():
            self._survey_group(group)
        for coverage in snapshot.coverage.values():
            survey.names.update(coverage.namespaces)
        survey.names.update(namespace for _, namespace in snapshot.whole_lists)
        self._masker = Masker(survey.messages, [snapshot])
        self._vouching = Vouching(chain(survey.names, survey.terms, survey.uids))
        self.pseudonyms = None if mapping is None else Pseudonyms(mapping, survey.names, survey.uids)
        if self.pseudonyms:
            self.pseudonyms.keep_order(_ordered_names(snapshot))
            _keep_slips(snapshot, self.pseudonyms)
        self._rewrite = Rewrite(cache(self._message), References(snapshot), self.pseudonyms)

    def _message(self, text: str) -> str:
        return self._vouching.kept(self._masker.mask(text))

    def items(self, writer: Writer) -> Iterator[str]:
        spec = msgspec.json.decode(msgspec.json.encode(self._origin()))
        origin = {"apiVersion": f"{ORIGIN.group}/v1", "kind": ORIGIN.kind, "metadata": {"name": "original"}}
        yield writer.item(origin | {"spec": spec})
        rewrite = self._rewrite
        for group in self._groups():
            rewrite.namespace = group[0].obj.namespace
            if group[0].replica is None or group[0].replica.format in self._unsound:
                yield from (writer.item(self._pruned(obj, rewrite)) for obj, _ in group)
                continue
            recorder, masked_before = MarkRecorder(rewrite), rewrite.masked_messages
            template = WrittenTemplate(writer.item(self._pruned_template(group[0], recorder)), writer.string)
            rewrite.masked_messages += (rewrite.masked_messages - masked_before) * (len(group) - 1)
            yield from (template.filled(recorder.edited(replica.values, rewrite)) for _, replica in group if replica)

    def _survey_group(self, group: Sequence[_Member]) -> None:
        if first := group[0].replica:
            shared = Survey()
            recorder = MarkRecorder(shared)
            self._pruned_template(group[0], recorder)
            if recorder.is_sound:
                self._survey.add(shared, len(group))
                for _, replica in group:
                    recorder.edited((replica or first).values, self._survey)
                return
            self._unsound.add(first.format)
        for obj, _ in group:
            self._pruned(obj, self._survey)

    def _groups(self) -> Iterator[list[_Member]]:
        """Replicas in a row that have one template, and any other object alone."""
        members = (_Member(obj, self._replica(obj)) for obj in self._objects())
        for format_, group in groupby(members, key=lambda member: member.replica and member.replica.format):
            if format_ and differ_only_in_own_fields(format_):
                yield list(group)
            else:
                yield from ([_Member(obj, None)] for obj, _ in group)

    def _replica(self, obj: Object) -> Replica | None:
        """None also for a pod that loading has renamed."""
        store = self._snapshot.store
        replica = store.replica(obj) if isinstance(store, BlockStore) and isinstance(obj, Pod) else None
        return (
            replica if replica and are_plain(replica.values) and obj.name.encode() in unquoted(replica.values) else None
        )

    def _pruned_template(self, member: _Member, recorder: MarkRecorder) -> dict[str, Any]:
        store, (pod, replica) = self._snapshot.store, member
        assert isinstance(store, BlockStore)
        assert replica
        fields = store.marked_fields(pod, replica)
        fields["apiVersion"] = fields.get("apiVersion") or KINDS[pod.kind].api_version
        fields["metadata"]["namespace"] = pod.namespace
        kept: dict[str, Any] = pruned(fields, kept_of(GroupKind("", pod.kind)), recorder)
        return kept

    @property
    def object_count(self) -> int:
        return sum(1 for _ in self._objects())

    @property
    def removed(self) -> Counter[str]:
        """How many of what."""
        return self._survey.counts + Counter(logs=len(self._snapshot.logs) + len(self._snapshot.other_logs))

    @property
    def masked_messages(self) -> int:
        return self._rewrite.masked_messages

    @property
    def emptied_kinds(self) -> list[str]:
        kinds = (kind for kind in self._snapshot.records if not is_known(kind))
        return sorted(f"{kind.kind}.{kind.group}".removesuffix(".") for kind in kinds)

    def _objects(self) -> Iterator[Object]:
        """In the order of the input, in which the store reads them fastest."""
        indexes = chain(self._snapshot.objects.values(), self._snapshot.records.values())
        for index in indexes:
            yield from sorted(index.values(), key=lambda obj: obj.location)

    def _pruned(self, obj: Object, editor: Editor) -> dict[str, Any]:
        fields = self._fields_of(self._snapshot, obj)
        kind = obj.group_kind if isinstance(obj, Record) else GroupKind(KINDS[obj.kind].group, obj.kind)
        # Loading may have told these from the rest of the input.
        identity = {"name": obj.name, "namespace": obj.namespace} if obj.namespace else {"name": obj.name}
        fields["metadata"] = (fields.get("metadata") or {}) | identity
        try:
            kept: dict[str, Any] = pruned(fields, kept_of(kind), editor)
        except RecursionError:
            raise KubesnapError(f"{obj.file}:{obj.line}: {obj.ref}: is nested too deeply") from None
        return kept

    def _origin(self) -> Origin:
        snapshot = self._snapshot
        return Origin(
            layouts=snapshot.layouts,
            version=snapshot.version,
            captured_at=snapshot.now,
            captured_from=snapshot.captured_from and self._rewrite.message(snapshot.captured_from),
            counts={kind: len(index) for kind, index in snapshot.objects.items()},
            coverage=self._coverage(snapshot.coverage),
            coverage_if_all_pods=self._coverage(snapshot.coverage_if_all_pods),
            empty_lists=tuple(
                (kind, self._rewrite.name(name))
                for kind, name in sorted(snapshot.whole_lists)
                if kind in BUILT_IN_KINDS
            ),
            losses=tuple((kind, self._rewrite.name(name)) for kind, name in sorted(snapshot.losses)),
            problems=tuple(
                self._problem(each) for each in snapshot.problems if each.code or each.severity is Severity.ERROR
            ),
        )

    def _coverage(self, by_kind: Mapping[str, Coverage]) -> dict[str, Coverage]:
        return {
            kind: Coverage(
                coverage.extent,
                tuple(map(self._rewrite.message, coverage.reasons)),
                {self._rewrite.name(name): state for name, state in coverage.namespaces.items()},
            )
            for kind, coverage in by_kind.items()
        }

    def _problem(self, problem: Problem) -> Problem:
        noun, _, path = (problem.object or "").partition(" ")
        return structs.replace(
            problem,
            file=problem.file and self._rewrite.name(problem.file),
            object=problem.object and f"{noun} {self._rewrite.name(path)}".strip(),
            field=None,
            message=self._rewrite.message(problem.message) if problem.code else _UNREADABLE,
        )


def _ordered_names(snapshot: Snapshot) -> set[str]:
    """Those whose order breaks ties in analyses. The more names in order, the more their order tells."""
    objects = [*snapshot.nodes, *snapshot.hpas]
    refs = [*snapshot.pods_by_workload, *(each.ref for each in objects)]
    return {ref.name for ref in refs} | {ref.namespace for ref in refs}


def _keep_slips(snapshot: Snapshot, pseudonyms: Pseudonyms) -> None:
    """Of the Services that select no pod, and of the claims that do not exist."""
    written: dict[str, set[str]] = defaultdict(set)
    for service in services(snapshot).values():
        if service.selects_pods and not selected_pods(snapshot, service):
            written[service.record.namespace] |= {service.record.name, *service.selector.match_labels.values()}
    claims = snapshot.index(Claim)
    for pod in snapshot.pods_by_node.get("", ()):
        absent = (each.name for each in pod.constraints.claims if f"{pod.namespace}/{each.name}" not in claims)
        written[pod.namespace].update(absent)
    meant: dict[str, set[str]] = defaultdict(set)
    for ref, pods in snapshot.pods_by_workload.items():
        meant[ref.namespace] |= {ref.name, *pods[0].labels.values()}
    for claim in claims.values():
        meant[claim.namespace].add(claim.name)
    for namespace, names in written.items():
        pseudonyms.keep_slips(names, meant[namespace])
