"""What a change or an upgrade would break."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from analyzer.features.common import view as common
from analyzer.features.whatif.results import Breakage, Check, WhatIf
from analyzer.render.document import Badge, Entries, Entry, Link, Section, Tone

_TITLES = {Check.AFTERWARDS: "Worse afterwards", Check.UPGRADE: "In the way of the upgrade"}


def break_sections(result: WhatIf, most: int) -> Iterator[Section]:
    for check, title in _TITLES.items():
        alike = defaultdict(list)
        for each in result.breaks:
            if each.check is check:
                alike[each.ref, each.fails, each.advice].append(each)
        shown, rest = common.first(list(alike.values()), most, "objects")
        if shown:
            yield Section(check.value, title, [Entries([_entry(each, most) for each in shown]), *rest])


def _entry(breakages: Sequence[Breakage], most: int) -> Entry:
    """They are of one object, and have one fix."""
    breakage, sentences = breakages[0], [each.sentence for each in breakages[:most]]
    if others := len(breakages) - len(sentences):
        sentences.append(f"And {others:,} more like these.")
    return Entry(
        badge=Badge("fails", Tone.ERROR) if breakage.fails else Badge("risk", Tone.WARNING),
        subject=Link(str(breakage.ref), ()),
        lines=[*sentences, breakage.advice],
        footnote=f"{breakage.file}:{breakage.line}" if breakage.check is Check.AFTERWARDS and breakage.file else "",
    )
