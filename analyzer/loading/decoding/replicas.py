"""Replicas to model objects. One pod is converted, and each replica is a copy of it with its own fields."""

import sys
from datetime import datetime

import msgspec
from msgspec import structs

from analyzer.loading.kinds import pod as api
from analyzer.loading.kinds.common import Context
from analyzer.model.base import Condition, Time, Value
from analyzer.model.pod import ContainerStatus, Pod
from analyzer.store.templates import JsonTemplate


class _OwnFields(Value, frozen=True, array_like=True):
    name: str
    uid: str
    resource_version: str
    created: Time | None
    node_name: str
    conditions: tuple[Condition, ...]
    statuses: tuple[ContainerStatus, ...]
    init_statuses: tuple[ContainerStatus, ...]
    started: Time | None
    ip: str
    condition_times: list[Time | None]
    """The model leaves some conditions out, but an invalid time in one is still an error."""


_OWN_FIELDS = msgspec.json.Decoder(list[_OwnFields])


class ReplicaMaker:
    def __init__(self, marked: api.Pod, context: Context) -> None:
        self._pod = pod = marked.to_model(context)
        self._is_ordinary = not context.warnings and marked.metadata.annotations.recorded_deletion is None
        context.warnings.clear()
        times: list[datetime | None] = [each.last_transition_time for each in marked.status.conditions]
        own = [getattr(pod, name) for name in _OwnFields.__struct_fields__[:-1]]
        self._template = JsonTemplate(msgspec.json.encode([*own, times]))

    def pods(self, values: list[bytes], lines: list[int], first_location: int) -> list[Pod] | None:
        """None if there is anything to tell of one of them."""
        if not self._is_ordinary:
            return None
        try:
            own_fields = _OWN_FIELDS.decode(b"[%b]" % b",".join(map(self._template.filled, values)))
        except msgspec.DecodeError:
            return None
        pods = [
            structs.replace(
                self._pod,
                name=own.name,
                uid=own.uid,
                resource_version=own.resource_version,
                created=own.created,
                node_name=sys.intern(own.node_name),
                conditions=own.conditions,
                statuses=own.statuses,
                init_statuses=own.init_statuses,
                started=own.started,
                ip=own.ip,
                line=line,
                location=location,
            )
            for location, (own, line) in enumerate(zip(own_fields, lines, strict=True), first_location)
        ]
        for pod in pods:
            api.share_words(pod)
        return pods
