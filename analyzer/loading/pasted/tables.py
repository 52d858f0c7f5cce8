"""Cut the tables of `get`, `top` and `events` into cells, and tell what they list."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from analyzer.loading.parsing.pasted_text import Line, Part
from analyzer.loading.pasted import autoscalers, nodes, other_kinds, pods, workloads
from analyzer.loading.pasted.events import listed_event
from analyzer.loading.pasted.values import AGE, Sketch, Tree, UnreadableError, age
from analyzer.model.built_in_kinds import KNOWN_KINDS


class _Table(NamedTuple):
    titles: tuple[str, ...]
    """No table before it in the list has them all."""
    kinds: tuple[str, ...]
    """Where several kinds have this table, the first is meant unless the text says otherwise."""
    read: Callable[[Mapping[str, str]], Tree]


_TABLES = (
    _Table(("READY", "STATUS", "RESTARTS"), ("Pod",), pods.listed_pod),
    _Table(("STATUS", "ROLES", "VERSION"), ("Node",), nodes.listed_node),
    _Table(("REFERENCE", "TARGETS", "MINPODS", "MAXPODS"), ("HorizontalPodAutoscaler",), autoscalers.listed_hpa),
    _Table(("DESIRED", "NODE SELECTOR"), ("DaemonSet",), workloads.listed_daemon_set),
    _Table(("UP-TO-DATE", "AVAILABLE"), ("Deployment",), workloads.listed_workload),
    _Table(("DESIRED", "CURRENT", "READY"), ("ReplicaSet", "ReplicationController"), workloads.listed_workload),
    _Table(("COMPLETIONS", "DURATION"), ("Job",), workloads.listed_job),
    _Table(("SCHEDULE", "SUSPEND"), ("CronJob",), workloads.listed_cron_job),
    _Table(("CLUSTER-IP", "EXTERNAL-IP", "PORT(S)"), ("Service",), other_kinds.listed_service),
    _Table(("STATUS", "VOLUME", "CAPACITY"), ("PersistentVolumeClaim",), other_kinds.listed_claim),
    _Table(("CPU(cores)", "MEMORY(bytes)", "CPU%"), ("NodeMetrics",), other_kinds.listed_usage),
    _Table(("CPU(cores)", "MEMORY(bytes)", "CPU(%)"), ("NodeMetrics",), other_kinds.listed_usage),
    _Table(("CPU(cores)", "MEMORY(bytes)"), ("PodMetrics",), other_kinds.listed_usage),
)
# These have no title of their own, so they may have no other either.
_SHORT_TABLES = (
    _Table(("ENDPOINTS",), ("Endpoints",), other_kinds.listed_endpoints),
    _Table(("READY",), ("StatefulSet",), workloads.listed_workload),
    _Table(("STATUS", "VERSION"), ("Node",), nodes.listed_node),
)
_COMMON_TITLES = {"NAMESPACE", "NAME", "AGE", "CONTAINERS", "IMAGES", "LABELS"}
_POD_TITLES = (
    "NAMESPACE",
    "NAME",
    "READY",
    "STATUS",
    "RESTARTS",
    "AGE",
    "IP",
    "NODE",
    "NOMINATED NODE",
    "READINESS GATES",
)
_TITLE = re.compile(r"(?:(?:LAST|FIRST|NOMINATED|READINESS|ACCESS) (?! )|NODE (?=SELECTOR))?\S+")
_WORD = re.compile(rf"(?:[a-z-]+: (?=[\d<]))?\S+(?:, (?:[a-z-]+: )?\S+)*(?: \((?:(?:{AGE}) ago|x\d+ over \S+|avg)\))?")


def read_table(part: Part, warn: Callable[[int, str], None]) -> Iterator[Sketch]:
    """What follows a blank line and is no row is the mail's own text."""
    lines = [Line(number, text.expandtabs()) for number, text in part.lines]
    heading = lines.pop(0).text if re.match("[A-Z]{3}", lines[0].text) else ""
    read = _reader(heading, part)
    last, is_after_blank = None, False
    for line in lines:
        if not line.text.strip():
            is_after_blank = True
            continue
        try:
            sketch = read(_cells(heading, line.text))
        except UnreadableError as error:
            if is_after_blank:
                return
            if last and last.kind == "Event":
                last.fields["message"] += f" {line.text.strip()}"
            elif line.text.strip(" .\u2026[]"):
                warn(line.number, f"this line of a table was not read: {error}")
            continue
        sketch.line, sketch.text = line.number, f"{heading}\n{line.text}\n".lstrip("\n")
        last, is_after_blank = sketch, False
        yield sketch


def _reader(heading: str, part: Part) -> Callable[[Mapping[str, str]], Sketch]:
    titles, command = set(_TITLE.findall(heading) or _POD_TITLES), part.command
    if titles >= {"TYPE", "REASON", "MESSAGE"} and titles & {"OBJECT", "KIND"}:
        return lambda row: listed_event(row, row.get("NAMESPACE", command.namespace))
    candidates = [each for each in _TABLES if titles.issuperset(each.titles)]
    candidates += [each for each in _SHORT_TABLES if titles - _COMMON_TITLES == set(each.titles)]
    if not candidates or "NAME" not in titles:
        raise UnreadableError(f"it is a table that kubesnap cannot read ({' '.join(heading.split())[:80]})")
    table = candidates[0]

    def read(row: Mapping[str, str]) -> Sketch:
        word, _, name = row.get("POD", row["NAME"]).rpartition("/")
        named = [kind for kind in table.kinds if KNOWN_KINDS[kind].is_called(word or command.target[0])]
        if word and not named:
            raise UnreadableError(f"kubesnap cannot read the table of a {word[:60]}")
        fields = table.read(row)
        fields.setdefault("metadata", {})["creationTimestamp"] = age(row.get("AGE", "<unknown>"))
        return Sketch((named or table.kinds)[0], row.get("NAMESPACE", command.namespace), name, fields)

    return read


def _cells(heading: str, text: str) -> dict[str, str]:
    """Columns stand two spaces apart, unless a cell is empty or the mail has run the spaces together."""
    words = _WORD.findall(text)
    if not heading:  # the rows of pods that were left by grep
        if len(words) < 5:
            raise UnreadableError("it is no row of a pod")
        known = _POD_TITLES[1:] if re.fullmatch(r"\d+/\d+", words[1]) else _POD_TITLES
        is_wide = len(words) > known.index("NODE")
        return dict(zip(known if is_wide else known[: known.index("IP")], words, strict=False))
    titles = list(_TITLE.finditer(heading))
    cells: Sequence[str] = re.split(r" {2,}", text.strip(), maxsplit=len(titles) - 1)
    starts = [title.start() for title in titles]
    is_aligned = all(text[start - 2 : start].strip() == "" for start in starts[1:]) and "  " in heading
    if is_aligned:
        cells = [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]
    elif len(cells) != len(titles) and titles[-1][0] == "MESSAGE":
        cells = [*words[: len(titles) - 1], " ".join(words[len(titles) - 1 :])]
    elif len(cells) != len(titles):
        cells = words
    if len(cells) != len(titles) or not cells[0]:
        raise UnreadableError("its cells do not match the columns")
    return {title[0]: cell for title, cell in zip(titles, cells, strict=True)}
