"""Measured usage, from the metrics API or a kubelet's summary."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from analyzer.model.base import Object
from analyzer.model.resources import ResourceList


class NodeUsage(Object, frozen=True):
    KIND = "NodeMetrics"

    measured: datetime | None = None
    usage: ResourceList = {}

    def past_times(self) -> Iterable[datetime | None]:
        return (self.measured,)


class PodUsage(Object, frozen=True):
    KIND = "PodMetrics"

    measured: datetime | None = None
    window_seconds: float = 0
    containers: Mapping[str, ResourceList] = {}

    def past_times(self) -> Iterable[datetime | None]:
        return (self.measured,)
