"""Where and when a snapshot was taken, and whether its parts belong together."""

from collections.abc import Sequence
from typing import NamedTuple

from analyzer.loading.assembly.capture import Capture, Moment, capture_time, dumps_of
from analyzer.loading.assembly.clusters import two_clusters
from analyzer.loading.assembly.moments import far_apart, two_moments
from analyzer.loading.assembly.outliers import find_outliers
from analyzer.loading.bundles.file_group import FileGroup
from analyzer.model.errors import Problem, ProblemCode, Severity


class Provenance(NamedTuple):
    captured: Moment | None
    problems: list[Problem]

    @property
    def has_two_clusters(self) -> bool:
        return any(each.code is ProblemCode.TWO_CLUSTERS and each.severity is Severity.ERROR for each in self.problems)


def provenance(groups: Sequence[FileGroup]) -> Provenance:
    # `nodes.yaml events.yaml` on the command line is one dump, and has one clock.
    loose = find_outliers([obj for group in groups if not group.layout for obj in group.objects])
    problems = list(loose.problems)
    wholes: list[Capture] = []
    dumps: list[Capture] = []
    for group in groups:
        outliers = loose
        if group.layout:
            outliers = find_outliers(group.objects)
            problems += outliers.problems
        wholes.append(Capture.of_group(group, outliers.horizon))
        dumps += dumps_of(group, wholes[-1])
    mismatch = two_clusters(dumps)
    if mismatch is None and 1 < len(wholes) < len(dumps):  # folders with a file for each object
        mismatch = two_clusters(wholes)
    mismatch = mismatch or two_moments(dumps) or far_apart([each for each in wholes if each.objects])
    # The file of a single node tells when that node was last heard from, and not when it was collected.
    mismatch = mismatch or far_apart([each for each in dumps if len(each.objects) > 1])
    return Provenance(capture_time(wholes), [mismatch, *problems] if mismatch else problems)
