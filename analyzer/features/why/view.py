"""`why` on any object but a pod or an HPA."""

from analyzer.features.check.incidents_view import incident_entry
from analyzer.features.check.view import entries
from analyzer.features.common import view as common
from analyzer.features.why.why import ObjectExplanation, ObjectExplanations
from analyzer.model.base import Ref
from analyzer.render.document import Badge, Block, Document, Entries, Fact, Facts, Note, Section, Tone

_VERDICTS = {
    True: Badge("healthy", Tone.GOOD),
    False: Badge("failing", Tone.ERROR),
    None: Badge("no fault seen", Tone.INFO),
}
_MOST = 50


def why_view(result: ObjectExplanations, detailed: bool) -> Document:
    shown, rest = common.first(result.objects, _MOST, "objects")
    told: set[int] = set()
    blocks: list[Block] = [_section(each, result, told, detailed) for each in shown]
    if not blocks and not result.caveats:
        blocks = [Note("None of the collected objects is failing.")]
    return common.document("Why", result, [*blocks, *rest])


def _section(obj: ObjectExplanation, result: ObjectExplanations, told: set[int], detailed: bool) -> Section:
    ref, verdict = Ref(obj.kind, obj.namespace or "", obj.name), _VERDICTS[obj.well]
    blocks: list[Block] = [Facts([Fact("State", verdict, "" if obj.state == verdict.text else obj.state)])]
    for number in obj.incidents:
        incident = result.incidents[number]
        if number in told:
            blocks.append(Note(f"Its cause is shown above: {incident.cause.ref}."))
        else:
            blocks.append(Entries([incident_entry(incident, result.snapshot.now, detailed)]))
        told.add(number)
    blocks += entries([each for each in obj.findings if each.incident is None], detailed)
    return Section(common.anchor(ref), str(ref), blocks)
