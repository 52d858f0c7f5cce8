"""Keep what was set on each object in each snapshot, and tell what changed from one to the next."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from analyzer.features.changes.diff.any_kind import metadata_spec, object_spec
from analyzer.features.changes.diff.change import Detail, Direction
from analyzer.features.changes.diff.kinds import Collection, collected_as, other_objects
from analyzer.features.changes.diff.objects import hpa_settings, node_settings
from analyzer.features.changes.diff.specs import Spec, joined, plain_spec, spec_details, workload_spec
from analyzer.features.changes.diff.suspects import names_in
from analyzer.features.changes.diff.workloads import container_description, revision_of, spec_like, top_workloads
from analyzer.features.changes.history.results import TimedChange
from analyzer.kubernetes.autoscaling.target import newest
from analyzer.masking.results import masked
from analyzer.model.base import Object, Ref, Value
from analyzer.model.fields import Fields
from analyzer.model.record import Record, group_kind
from analyzer.model.snapshot import Snapshot
from analyzer.store.blocks import Blocks, compress

_SHORT_LIVED = ("Job", "Pod")
_FROM_PODS = "Pod"


class Setting(Value, frozen=True, array_like=True):
    ref: Ref
    source: str
    """The kind that it was read from: its own, or Pod for a workload that was not collected."""
    address: int
    group: str = ""
    """Of a custom kind, which may be named like another."""
    created: datetime | None = None


class Settings(Value, frozen=True):
    """Of one snapshot."""

    objects: list[Setting]
    collection: Collection
    is_redacted: bool


class SpecStore:
    """A spec that many snapshots share is worked out once, and kept once."""

    def __init__(self) -> None:
        self._blocks = Blocks()
        self._addresses: dict[bytes, int] = {}

    def settings_of(self, snapshot: Snapshot) -> Settings:
        objects = [self._described(snapshot, node, node_settings(node)) for node in snapshot.nodes]
        objects += [self._described(snapshot, hpa, hpa_settings(hpa)) for hpa in snapshot.hpas]
        objects += self._of_workloads(snapshot)
        for obj in other_objects(snapshot):
            key = (snapshot.store.text(obj), obj.value_digests if isinstance(obj, Record) else None)
            address, group = self._address(key, partial(_spec_by, object_spec, snapshot, obj)), group_kind(obj).group
            objects.append(Setting(obj.ref, collected_as(obj.kind, group), address, group, obj.created))
        return Settings(objects, Collection.of(snapshot), snapshot.is_redacted)

    def spec(self, address: int) -> Spec:
        return msgspec.msgpack.decode(self._blocks.read(address), type=Spec)

    def _of_workloads(self, snapshot: Snapshot) -> Iterator[Setting]:
        autoscaled = {hpa.target for hpa in snapshot.hpas}
        for ref in sorted(ref for ref in top_workloads(snapshot) if ref.kind not in _SHORT_LIVED):
            if workload := snapshot.workload(ref):
                fields = Fields.of(snapshot, workload)
                sizes = container_description([workload.template]) if workload.template else {}
                if workload.replicas is not None and ref not in autoscaled:
                    sizes["replicas"] = str(workload.replicas)
                key: object = (
                    sizes,
                    {name: fields["spec"][name].value for name in fields["spec"].mapping if name != "replicas"},
                )
                marks = metadata_spec(workload, fields)
                address = self._address(
                    (key, _as_key(marks)), partial(workload_spec, fields), joined(plain_spec(sizes), marks)
                )
                yield Setting(ref, ref.kind, address, created=workload.created)
            elif ref.kind != "CronJob" and (pod := newest([p for p in snapshot.pods_by_workload[ref] if p.live])):
                sizes = container_description([pod])
                key = (sizes, ref, revision_of(pod))
                yield Setting(ref, _FROM_PODS, self._address(key, partial(spec_like, snapshot, pod), plain_spec(sizes)))

    def _described(self, snapshot: Snapshot, obj: Object, description: dict[str, str]) -> Setting:
        spec = joined(plain_spec(description), _spec_by(metadata_spec, snapshot, obj))
        return Setting(obj.ref, obj.kind, self._address(_as_key(spec), lambda: spec), created=obj.created)

    def _address(self, key: object, make: Callable[[], Spec], more: Spec | None = None) -> int:
        digest = blake2b(msgspec.json.encode(key), digest_size=16).digest()
        if digest not in self._addresses:
            spec = joined(make(), more) if more else make()
            self._addresses[digest] = self._blocks.add(compress(msgspec.msgpack.encode(spec)))
        return self._addresses[digest]


def _spec_by(spec_of: Callable[[Object, Fields], Spec], snapshot: Snapshot, obj: Object) -> Spec:
    return spec_of(obj, Fields.of(snapshot, obj))


def _as_key(spec: Spec) -> object:
    return list(spec.fields.items()), spec.hidden


class _Seen(NamedTuple):
    address: int
    group: str
    time: datetime
    is_redacted: bool
    collection: Collection


class ChangeLog:
    """Is shown the snapshots in order. An object that one of them lacks is compared across it."""

    def __init__(self, store: SpecStore) -> None:
        self._store = store
        self._latest: dict[Ref, dict[str, _Seen]] = {}
        """By source, since a template cannot be compared with a pod."""
        self._previous: tuple[Settings, datetime] | None = None
        self.changes: list[TimedChange] = []
        self.by_namespace: dict[str, list[TimedChange]] = defaultdict(list)

    def add(self, settings: Settings, time: datetime) -> None:
        present = {each.ref for each in settings.objects}
        for ref in [ref for ref in self._latest if ref not in present]:
            sources = self._latest[ref]
            # A workload that has no pods any more may only be scaled to zero.
            last = max(sources.values(), key=lambda each: each.time)
            source = _FROM_PODS if list(sources) == [_FROM_PODS] else collected_as(ref.kind, last.group)
            if settings.collection.would_have(ref._replace(kind=source), last.collection):
                self._note(ref, "removed", [], last.time, time)
                del self._latest[ref]
        for setting in settings.objects:
            seen = _Seen(setting.address, setting.group, time, settings.is_redacted, settings.collection)
            self._compare(setting, seen)
        self._previous = settings, time

    def names_used_by(self, ref: Ref) -> set[str]:
        specs = (self._store.spec(each.address) for each in self._latest.get(ref, {}).values())
        return {name for spec in specs for name in names_in(spec)}

    def _compare(self, setting: Setting, now: _Seen) -> None:
        ref = setting.ref
        if ref not in self._latest and self._previous:
            previous, since = self._previous
            if previous.collection.would_have(ref._replace(kind=setting.source), now.collection, setting.created):
                self._note(ref, "added", [], since, now.time)
        sources = self._latest.setdefault(ref, {})
        known = sources.get(setting.source + setting.group)
        if known and (details := self._details(known, now)):
            self._note(ref, "changed", details, known.time, now.time)
            sources.clear()  # or another source would tell of the same change again
        sources[setting.source + setting.group] = now

    def _details(self, old: _Seen, new: _Seen) -> list[Detail]:
        if old.address == new.address:
            return []
        before, after = self._store.spec(old.address), self._store.spec(new.address)
        details = spec_details(before, after, (old.is_redacted, new.is_redacted))
        # Replicas are known only where no HPA sets them.
        return [each for each in details if each.field != "replicas" or "none" not in (each.before, each.after)]

    def _note(self, ref: Ref, direction: Direction, details: list[Detail], since: datetime, time: datetime) -> None:
        change = TimedChange(
            kind=ref.kind,
            namespace=ref.namespace or None,
            name=ref.name,
            change=direction,
            details=masked(details),
            effect=len(details),
            not_before=since,
            seen=time,
        )
        self.changes.append(change)
        self.by_namespace[ref.namespace].append(change)
