"""When each finding and incident began and ended, and what changed just before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypedDict

from msgspec import structs

from analyzer.analysis.diff.suspects import REFUSALS, bearing_on
from analyzer.checks.finding import INPUT_KIND, CheckResult, by_workload
from analyzer.model.base import Ref, Value
from analyzer.model.built_in_kinds import BUILT_IN_KINDS
from analyzer.model.errors import Severity
from analyzer.model.incident import Cause
from analyzer.model.snapshot import Snapshot
from analyzer.reporting.history.periods import Periods
from analyzer.reporting.history.results import FindingHistory, IncidentHistory, Period, TimedChange
from analyzer.reporting.history.settings import ChangeLog

_MOST_CHANGES = 5


class Sighting(Value, frozen=True):
    """A finding, or with a cause an incident, in one snapshot."""

    key: str
    subjects: list[Ref]
    """Its object, and for an HPA the target."""
    rules: list[str]
    severity: Severity
    message: str
    cause: Cause | None = None


class Troubles(Value, frozen=True):
    sightings: list[Sighting]
    not_evaluated: set[str]
    kinds: set[str]
    """Those that were collected."""

    @classmethod
    def of(cls, snapshot: Snapshot, result: CheckResult) -> "Troubles":
        targets = {hpa.ref: [hpa.target] for hpa in snapshot.hpas}
        sightings: dict[str, Sighting] = {}
        rules: list[set[str]] = [set() for _ in result.incidents]
        for first, *_ in by_workload(each for each in result.findings if each.kind != INPUT_KIND):
            subjects = [first.owner, *targets.get(first.owner, ())]
            sighting = Sighting(first.fingerprint, subjects, [first.rule], first.severity, first.message)
            sightings.setdefault(first.fingerprint, sighting)
            if first.incident is not None:
                rules[first.incident].add(first.rule)
        for incident, its_rules in zip(result.incidents, rules, strict=True):
            cause = incident.cause
            key, subjects = f"incident {cause.code} {cause.ref}", [cause.ref, *targets.get(cause.ref, ())]
            sightings[key] = Sighting(key, subjects, sorted(its_rules), Severity.ERROR, incident.summary, cause)
        kinds = {*snapshot.objects, *(each.kind for each in snapshot.records if each.kind in BUILT_IN_KINDS)}
        return cls(list(sightings.values()), {outcome.rule for outcome in result.not_evaluated}, kinds)

    def would_show(self, sighting: Sighting, kinds: set[str]) -> bool:
        """What a snapshot with these kinds showed. A rule can also go unevaluated for some other object's sake."""
        return self.not_evaluated.isdisjoint(sighting.rules) or kinds <= self.kinds


@dataclass
class _Record:
    latest: Sighting
    kinds: set[str]
    severity: Severity
    periods: Periods
    changes: list[TimedChange] = field(default_factory=list)


class _Times(TypedDict):
    first_seen: datetime
    last_seen: datetime
    ongoing: bool
    periods: list[Period]
    changes: list[TimedChange]


class TroubleLog:
    """Is shown the snapshots in order, each after the log of changes has seen it."""

    def __init__(self, changes: ChangeLog) -> None:
        self._changes = changes
        self._records: dict[str, _Record] = {}
        self._earlier: list[tuple[datetime, Troubles]] = []

    def add(self, troubles: Troubles, time: datetime) -> None:
        for sighting in troubles.sightings:
            self._see(sighting, troubles.kinds, time)
        present = {sighting.key for sighting in troubles.sightings}
        for key, record in self._records.items():
            if key not in present and troubles.would_show(record.latest, record.kinds):
                record.periods.absent(time)
        self._earlier.append((time, structs.replace(troubles, sightings=[])))

    def findings(self) -> Iterator[FindingHistory]:
        for record in self._records.values():
            sighting, subject = record.latest, record.latest.subjects[0]
            if sighting.cause is None:
                yield FindingHistory(
                    **_times(record),
                    rule=sighting.rules[0],
                    fingerprint=sighting.key,
                    severity=record.severity,
                    kind=subject.kind,
                    namespace=subject.namespace or None,
                    name=subject.name,
                    message=sighting.message,
                )

    def incidents(self) -> Iterator[IncidentHistory]:
        for record in self._records.values():
            if record.latest.cause:
                yield IncidentHistory(**_times(record), summary=record.latest.message, cause=record.latest.cause)

    def _see(self, sighting: Sighting, kinds: set[str], time: datetime) -> None:
        if sighting.key not in self._records:
            clear = (when for when, earlier in reversed(self._earlier) if earlier.would_show(sighting, kinds))
            self._records[sighting.key] = _Record(sighting, kinds, sighting.severity, Periods(next(clear, None)))
        record = self._records[sighting.key]
        begins = not record.periods.is_open
        record.periods.present(time)
        record.latest, record.kinds = sighting, kinds
        record.severity = min(record.severity, sighting.severity, key=lambda each: each.rank)
        if begins and (since := record.periods.all[-1].absent_before):
            record.changes += [each for each in self._changes_before(sighting, since) if each not in record.changes]

    def _changes_before(self, sighting: Sighting, since: datetime) -> Sequence[TimedChange]:
        """Those that bear on it, even from earlier: a leak takes its time. For an incident, else any near it."""
        nearby = self._changes.by_namespace[sighting.subjects[0].namespace]
        if not nearby:
            return []
        was_refused = sighting.cause is not None and sighting.cause.code in REFUSALS
        bearing = [
            change
            for subject in sighting.subjects
            for change in bearing_on(subject, self._changes.names_used_by(subject), nearby, was_refused)
        ]
        if recent := [change for change in bearing if change.seen > since]:
            return recent[:_MOST_CHANGES]
        others = [change for change in nearby if change.seen > since and sighting.cause]
        return [*sorted(bearing, key=lambda change: change.seen)[-1:], *others][:_MOST_CHANGES]


def _times(record: _Record) -> _Times:
    periods = record.periods.all
    return _Times(
        first_seen=periods[0].first_seen,
        last_seen=periods[-1].last_seen,
        ongoing=record.periods.is_open,
        periods=periods,
        changes=record.changes,
    )
