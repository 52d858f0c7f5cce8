"""Rules that users write, in packs."""

from functools import partial

from analyzer.checks.rule import Hit, Hits, Rule
from analyzer.context import Context
from analyzer.health.symptoms import Unknown
from analyzer.kubernetes import cel
from analyzer.model.errors import Severity, did_you_mean
from analyzer.model.fields import Fields
from analyzer.model.record import group_kind
from analyzer.packs.format import RuleEntry
from analyzer.packs.packs import is_kind, with_link


def pack_rule(entry: RuleEntry) -> Rule:
    return Rule(
        id=entry.id,
        severity=Severity(entry.severity),
        needs=(),
        help=f"A {entry.kind} {entry.message}.\n\nIt fires when: {entry.when}",
        advice=with_link(entry.advice, entry.link),
        command="kubesnap get {kind} {name} -n {namespace} -o yaml",
        check=partial(_check, entry),
    )


def _check(entry: RuleEntry, context: Context) -> Hits:
    snapshot = context.snapshot
    indexes = [list(index.values()) for index in (*snapshot.objects.values(), *snapshot.records.values()) if index]
    objects = [obj for of_kind in indexes if is_kind(entry.kind, group_kind(of_kind[0])) for obj in of_kind]
    if not objects:
        kinds = (group_kind(of_kind[0]) for of_kind in indexes)
        hint = did_you_mean(
            entry.kind, (f"{each.kind}.{each.group}" if "." in entry.kind else each.kind for each in kinds)
        )
        yield Unknown(f"no {entry.kind} in the snapshot{hint}", absent=(entry.kind,))
    elif not cel.is_installed():
        yield Unknown("it needs the extra kubesnap[cel]", settle=cel.INSTALL)
        return
    for obj in objects:
        try:
            if cel.holds(entry.when, object=Fields.of(snapshot, obj).value):
                yield Hit(obj, entry.message)
        except cel.CelError as error:
            settle = "Correct the rule's `when`; has() tests for a field that may be absent."
            yield Unknown(f"it gives neither true nor false for {obj.ref}: {error}", settle=settle)
