"""Events, from the end of a description or from a table."""

import re
from collections.abc import Iterator, Mapping, Sequence

from analyzer.loading.parsing.pasted_text import Line
from analyzer.loading.pasted.values import AGE, Sketch, UnreadableError, age, integer
from analyzer.model.built_in_kinds import KNOWN_KINDS

_WHEN = rf"(?P<last>{AGE})(?: \(x(?P<count>\d{{1,9}}) over (?P<first>{AGE})\))?"
_ROW = re.compile(rf"\s*(?:(?P<type>Normal|Warning)\s+|(?=.*  ))(?P<reason>[\w.-]+)\s+{_WHEN}(?:\s+(?P<rest>.*))?")
_ROW_UP_TO_1_7 = re.compile(
    rf"\s*(?P<first>{AGE})\s+(?P<last>{AGE})\s+(?P<count>\d{{1,9}})\s+(?P<source>.*?)\s+(?:(?P<path>spec\.\S+)\s+)?"
    r"(?P<type>Normal|Warning)\s+(?P<reason>\S+)\s+(?P<message>.*)"
)
_SOURCE = r"([\w./-]+(?:, \S+)?)"
_SENTENCE = re.compile(r"[A-Z][a-z]*[ ,]|--$|Thanks")
_NAMED_POD = re.compile(
    r"Successfully assigned (?P<namespace>[\w-]+)/(?P<name>[\w.-]+) to|in pod (?P<pod>[\w.-]+)_(?P<of>[\w-]+)\("
)


def described_events(lines: Sequence[Line], kind: str, namespace: str, name: str) -> Iterator[Sketch]:
    """A line that is no row goes on with the message above it. After the last row, a sentence is the mail's own."""
    rows = [(position, row) for position, line in enumerate(lines) if (row := _cells(line.text))]
    for (position, row), end in zip(rows, [*(position for position, _ in rows[1:]), None], strict=False):
        more = [line.text.strip() for line in lines[position + 1 : end]]
        if end is None:
            more = more[: next((at for at, text in enumerate(more) if not text or _SENTENCE.match(text)), None)]
        row["message"] = " ".join(filter(None, (row["message"], *more)))
        event = _event(row, kind, namespace, name)
        event.line = lines[position].number
        yield event


def pod_named_in(lines: Sequence[Line]) -> tuple[str, str] | None:
    """The namespace and the name, for events that were pasted without their pod."""
    match = next(filter(None, (_NAMED_POD.search(line.text) for line in lines)), None)
    return match and (match["namespace"] or match["of"], match["name"] or match["pod"])


def _cells(text: str) -> dict[str, str] | None:
    if old := _ROW_UP_TO_1_7.fullmatch(text):
        return old.groupdict("")
    if not (match := _ROW.fullmatch(text)):
        return None
    cells = match.groupdict("")
    # The source may be empty, which only the gaps between the columns show.
    gap = r"\s{2,}" if "  " in text.strip() else " "
    source = re.fullmatch(rf"{_SOURCE}(?:{gap}(.*))?", cells["rest"])
    return cells | {"source": source[1], "message": source[2] or ""} if source else cells | {"message": cells["rest"]}


def listed_event(row: Mapping[str, str], namespace: str) -> Sketch:
    when = re.fullmatch(_WHEN, row.get("LAST SEEN") or row.get("LASTSEEN", ""))
    word, _, name = row["OBJECT"].partition("/") if "OBJECT" in row else (row["KIND"], "", row.get("NAME", ""))
    if when is None:
        raise UnreadableError("it is no row of an event")
    cells = when.groupdict("")
    cells |= {
        "first": cells["first"] or row.get("FIRST SEEN") or row.get("FIRSTSEEN", ""),
        "count": cells["count"] or row.get("COUNT", ""),
        "type": row["TYPE"],
        "reason": row["REASON"],
        "source": row.get("SOURCE", ""),
        "path": row.get("SUBOBJECT", ""),
        "message": row["MESSAGE"],
    }
    kind = next((each.kind for each in KNOWN_KINDS.values() if each.is_called(word)), word)
    # Up to 1.12 the table has the event's own name, which is that of its subject and a number.
    return _event(cells, kind, namespace, re.sub(r"\.[0-9a-f]{16}$", "", name))


def _event(cells: Mapping[str, str], kind: str, namespace: str, name: str) -> Sketch:
    """Until the sketches are joined, an event has the name of its subject."""
    component, _, host = cells.get("source", "").partition(", ")
    fields = {
        "involvedObject": {"kind": kind, "name": name, "fieldPath": cells.get("path") or None},
        "type": cells["type"],
        "reason": cells["reason"],
        "message": cells["message"],
        "count": integer(cells["count"]) or 1,
        "firstTimestamp": age(cells["first"] or cells["last"]),
        "lastTimestamp": age(cells["last"]),
        "source": {"component": component, "host": host or None},
    }
    return Sketch("Event", namespace, name, fields)
