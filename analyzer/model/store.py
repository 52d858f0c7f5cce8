"""What a snapshot needs of the store behind it."""

from collections.abc import Iterator
from typing import Any, Protocol

from analyzer.model.base import Object
from analyzer.model.log import LogFile


class Store(Protocol):
    def fields(self, obj: Object) -> dict[str, Any]:
        """The object as it was collected. Each call gives a new copy."""

    def text(self, obj: Object) -> bytes:
        """Its YAML or JSON, with no aliases: quick to search before asking for `fields`."""

    def log(self, file: LogFile) -> Iterator[bytes]:
        """The bytes of a log, as far as they were kept."""
