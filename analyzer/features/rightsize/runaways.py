"""Tell usage that has run away from usage that is needed."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from analyzer.features.rightsize.evidence import LEAST_SAMPLES
from analyzer.features.rightsize.readings import Sample
from analyzer.model.resources import CPU, MEMORY
from analyzer.model.words import amount

_TIMES_THE_USUAL, _TIMES_THE_REQUEST = 2, 4
_SMALL = {CPU: 100, MEMORY: 64 * 2**20}
_LARGE = {CPU: 1000, MEMORY: 2**30}
_LEAK_RISES, _LEAK_GROWTH, _TREND_GROWTH = 3, 1.5, 1.1


def runaway(resource: str, samples: Sequence[Sample], request: int) -> str | None:
    """The answer says what was seen, or is None if the usage can be taken for a need."""
    if not samples:
        return None
    sizes = [sample.highest[resource] for sample in samples]
    peak = max(sizes)
    usual = sorted(sample.median[resource] for sample in samples)[len(samples) // 4]
    if peak > request and _is_far_above(resource, peak, usual) and not _is_recurring_load(resource, sizes, usual):
        return f"its {resource} jumped from {amount(resource, usual)} to {amount(resource, peak)}"
    if request and peak > _TIMES_THE_REQUEST * request and peak - request >= _LARGE[resource]:
        return f"its {resource} jumped to {amount(resource, peak)}, over {_TIMES_THE_REQUEST} times its request"
    if resource == MEMORY and (_has_steep_rise(sizes) or _keeps_growing(sizes)):
        return f"its memory grew from {amount(MEMORY, min(sizes))} to {amount(MEMORY, peak)}, as in a leak"
    return None


def _is_far_above(resource: str, size: int, usual: int) -> bool:
    return size > _TIMES_THE_USUAL * usual and size - usual >= _SMALL[resource]


def _is_recurring_load(resource: str, sizes: Sequence[int], usual: int) -> bool:
    """Cpu that is about as high again after a lull follows the load. Memory may leak anew after each restart."""
    if resource != CPU:
        return False
    threshold = max(_TIMES_THE_USUAL * usual, max(sizes) // _TIMES_THE_USUAL)
    busy_periods = sum(is_busy for is_busy, _ in groupby(size > threshold for size in sizes))
    return busy_periods > 1


def _has_steep_rise(sizes: Sequence[int]) -> bool:
    start, rises = sizes[0], 0
    for before, after in pairwise(sizes):
        if after <= before:
            start, rises = after, 0
            continue
        rises += 1
        if rises >= _LEAK_RISES and after >= max(start * _LEAK_GROWTH, start + _SMALL[MEMORY]):
            return True
    return False


def _keeps_growing(sizes: Sequence[int]) -> bool:
    """Each third of the samples is higher than the one before, however noisy they are."""
    if len(sizes) < LEAST_SAMPLES:
        return False
    third = len(sizes) // 3
    first, middle, last = (sum(part) / len(part) for part in (sizes[:third], sizes[third:-third], sizes[-third:]))
    return first < middle < last and last >= first * _TREND_GROWTH and min(sizes[-third:]) > max(sizes[:third])
