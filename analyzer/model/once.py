"""Results that a snapshot remembers."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from analyzer.model.snapshot import Snapshot

_T = TypeVar("_T")


def once(compute: Callable[[Snapshot], _T]) -> Callable[[Snapshot], _T]:
    """Compute something once for each snapshot, however many analyses need it."""

    @wraps(compute)
    def remembered(snapshot: Snapshot) -> _T:
        if compute not in snapshot.derived:
            snapshot.derived[compute] = compute(snapshot)
        value: _T = snapshot.derived[compute]
        return value

    return remembered
