"""Sort as Go does. Its sort is not stable above 12 items, and kubectl's output shows the order that ties land in.

This is pattern-defeating quicksort (Orson Peters, 2021), with the sizes and the seed that Go gives it.
"""

from collections.abc import Callable, Iterable
from operator import lt
from typing import Any, TypeVar

_T = TypeVar("_T")
_SHORT, _LONG, _MOST_REPAIRS = 12, 50, 5
_WORD = 2**64 - 1


def go_sorted(items: Iterable[_T], key: Callable[[_T], Any], less: Callable[[Any, Any], bool] = lt) -> list[_T]:
    slots = [(key(item), item) for item in items]
    _Sorter(slots, less).sort(0, len(slots), len(slots).bit_length())
    return [item for _, item in slots]


class _Sorter:
    """Ranges are from `low` up to, and without, `high`."""

    def __init__(self, slots: list[tuple[Any, Any]], less: Callable[[Any, Any], bool]) -> None:
        self._slots = slots
        self._less = less

    def sort(self, low: int, high: int, patience: int) -> None:
        balanced = untouched = True
        while high - low > _SHORT:
            if not patience:
                self._heapsort(low, high)
                return
            if not balanced:
                self._shuffle(low, high)
                patience -= 1
            pivot, looks_sorted = self._choose_pivot(low, high)
            if balanced and untouched and looks_sorted and self._repair(low, high):
                return
            if low and not self._before(low - 1, pivot):
                low = self._partition(low, high, pivot, lambda key, mid: not self._less(mid, key))[0] + 1
                continue
            middle, untouched = self._partition(low, high, pivot, self._less)
            self._swap(low, middle)
            balanced = min(middle - low, high - middle) >= (high - low) // 8
            left, right = (low, middle), (middle + 1, high)
            smaller, (low, high) = (left, right) if middle - low < high - middle else (right, left)
            self.sort(*smaller, patience)
        for index in range(low + 1, high):
            self._sink(index, low)

    def _choose_pivot(self, low: int, high: int) -> tuple[int, bool]:
        """A median of samples, and whether they were in order. A range that runs backwards is reversed."""
        inversions = 0

        def median(*three: int) -> int:
            nonlocal inversions
            order = list(three)
            for at in (0, 1, 0):
                if self._before(order[at + 1], order[at]):
                    order[at], order[at + 1] = order[at + 1], order[at]
                    inversions += 1
            return order[1]

        quartiles = [low + (high - low) // 4 * part for part in (1, 2, 3)]
        pivot = median(*([median(at - 1, at, at + 1) for at in quartiles] if high - low >= _LONG else quartiles))
        if inversions == 12:
            self._slots[low:high] = self._slots[low:high][::-1]
            return high - 1 - (pivot - low), True
        return pivot, not inversions

    def _partition(self, low: int, high: int, pivot: int, goes_left: Callable[[Any, Any], bool]) -> tuple[int, bool]:
        """With the pivot moved to `low`: the last index of the left part, and whether nothing else had to move."""
        self._swap(low, pivot)
        slots, middle = self._slots, self._slots[low][0]
        left, right, untouched = low + 1, high - 1, True
        while True:
            while left <= right and goes_left(slots[left][0], middle):
                left += 1
            while left <= right and not goes_left(slots[right][0], middle):
                right -= 1
            if left > right:
                return right, untouched
            self._swap(left, right)
            left, right, untouched = left + 1, right - 1, False

    def _repair(self, low: int, high: int) -> bool:
        """Mend a few pairs that are out of order, and say whether that sorted the range."""
        at = low + 1
        for _ in range(_MOST_REPAIRS):
            while at < high and not self._before(at, at - 1):
                at += 1
            if at == high or high - low < _LONG:
                return at == high
            self._swap(at, at - 1)
            if at - low >= 2:
                self._sink(at - 1, 0)
            for later in range(at + 1, high):
                if not self._before(later, later - 1):
                    break
                self._swap(later, later - 1)
        return False

    def _heapsort(self, low: int, high: int) -> None:
        def settle(root: int, size: int) -> None:
            while (child := 2 * root + 1) < size:
                child += child + 1 < size and self._before(low + child, low + child + 1)
                if not self._before(low + root, low + child):
                    return
                self._swap(low + root, low + child)
                root = child

        for root in reversed(range((high - low + 1) // 2)):
            settle(root, high - low)
        for size in reversed(range(high - low)):
            self._swap(low, low + size)
            settle(0, size)

    def _shuffle(self, low: int, high: int) -> None:
        size = state = high - low
        for offset in (-1, 0, 1):
            state ^= state << 13 & _WORD
            state ^= state >> 7
            state ^= state << 17 & _WORD
            self._swap(low + size // 4 * 2 + offset, low + state % (1 << size.bit_length()) % size)

    def _sink(self, index: int, floor: int) -> None:
        while index > floor and self._before(index, index - 1):
            self._swap(index, index - 1)
            index -= 1

    def _before(self, one: int, other: int) -> bool:
        return self._less(self._slots[one][0], self._slots[other][0])

    def _swap(self, one: int, other: int) -> None:
        self._slots[one], self._slots[other] = self._slots[other], self._slots[one]
