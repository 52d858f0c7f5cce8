"""One object repeated a million times packs into almost nothing, and costs as much to read as a large cluster."""

from collections.abc import Sequence

from analyzer.loading import limits
from analyzer.loading.archives.streams import Budget
from analyzer.model.base import Object, Ref


class RepeatLimit:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._total = 0
        self._distinct: set[Ref] = set()
        self._unchecked: list[Object] = []

    def count(self, objects: Sequence[Object]) -> None:
        self._total += len(objects)
        self._unchecked += objects
        # Most inputs may repeat more objects than they have, so no name is ever looked at.
        if self._total - len(self._distinct) > self._budget.most_repeats:
            self._distinct.update(obj.ref for obj in self._unchecked)
            self._unchecked.clear()
            if self._total - len(self._distinct) > self._budget.most_repeats:
                allowed = f"{limits.REPEATS_BASE:,} plus one for every {limits.REPEAT_BYTES} bytes"
                raise self._budget.refusal(f"repeated objects ({allowed})")
