"""What a view says, apart from how it looks. Every renderer knows these few shapes and nothing else."""

from collections.abc import Sequence
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import Literal

from analyzer.model.base import Value


class Tone(StrEnum):
    PLAIN = "plain"
    GOOD = "good"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


class Link(Value, frozen=True):
    """Plain text where the document has none of the anchors."""

    text: str
    anchors: Sequence[str]


class Badge(Value, frozen=True):
    text: str
    tone: Tone


class Amount(Value, frozen=True):
    """So much of a resource, perhaps with its share of a whole."""

    resource: str
    value: int | None
    percent: float | None = None
    at_least: bool = False
    at_most: bool = False
    tone: Tone = Tone.PLAIN
    signed: bool = False


class Span(Value, frozen=True):
    """A number between its bounds."""

    value: int | None
    low: int
    high: int


class Reading(Value, frozen=True):
    label: str
    current: str | None
    target: str | None
    ratio: float | None


class Readings(Value, frozen=True):
    """Values against their targets."""

    readings: Sequence[Reading]


Cell = str | int | datetime | Link | Badge | Amount | Span | Readings | None
"""None is unknown; the empty string is nothing to say."""


class ColumnType(Enum):
    NAME = auto()
    """Never broken across lines."""
    TEXT = auto()
    NUMBER = auto()


class Column(Value, frozen=True):
    title: str
    type: ColumnType = ColumnType.NAME
    narrow: bool = False
    """Its text is so short that a terminal may squeeze it to the longest word."""


class Row(Value, frozen=True):
    cells: Sequence[Cell]
    anchor: str = ""
    details: Sequence["Block"] = ()
    """What the row opens to, in a page."""
    depth: int = 0
    matters: bool = False
    """Its details are printed even if the reader has not opened it."""
    keywords: str = ""
    """What a page's filter matches besides its cells."""


class Table(Value, frozen=True):
    columns: Sequence[Column]
    rows: Sequence[Row]
    total: Row | None = None
    title: str = ""
    is_log: bool = False
    """Its columns are a time, an object, a reason and a message, and a terminal gives each row one line."""
    if_cut: str = ""
    """What a terminal says under a log whose lines it has shortened. Without this, it wraps them."""


class Note(Value, frozen=True):
    text: str
    tone: Tone = Tone.PLAIN
    command: str = ""


class Bullets(Value, frozen=True):
    items: Sequence[str]
    numbered: bool = False


class Excerpt(Value, frozen=True):
    """Lines of a log. Only for a row's details."""

    title: str
    lines: Sequence[str]


class Fact(Value, frozen=True):
    label: str
    value: Cell
    detail: str = ""


class Facts(Value, frozen=True):
    facts: Sequence[Fact]


class Box(Value, frozen=True):
    link: Link
    text: str = ""
    depth: int = 0
    """In a tree, it follows from the last one before it that is less deep."""


class CauseMap(Value, frozen=True):
    """An incident as a picture. Drawn only in a page, so an entry must say the same."""

    label: Link
    cause: Box
    effects: Sequence[Box]


class Headline(Value, frozen=True):
    """The answer, before its evidence."""

    text: str
    tone: Tone
    facts: Sequence[Fact] = ()
    causes: Sequence[CauseMap] = ()


class Entry(Value, frozen=True, kw_only=True):
    """One finding or one change, with the objects under it."""

    badge: Badge
    tag: str = ""
    subject: Link
    lines: Sequence[str]
    items: Sequence[Box] = ()
    """A list of objects, each with what is said of it."""
    items_label: str = ""
    members: Sequence[Link] = ()
    more_members: int = 0
    footnote: str = ""
    advice: str = ""
    command: str = ""
    anchor: str = ""
    details: Sequence["Block"] = ()
    """Only in a page."""


class Entries(Value, frozen=True):
    entries: Sequence[Entry]


class Gauge(Value, frozen=True):
    """Percentages of what is allocatable."""

    label: str
    bars: Sequence[tuple[str, Amount]]


class Gauges(Value, frozen=True):
    gauges: Sequence[Gauge]


class MapCell(Value, frozen=True):
    link: Link
    percent: float | None
    trouble: str = ""


class NodeMap(Value, frozen=True):
    groups: Sequence[tuple[str, Sequence[MapCell]]]
    at_least: bool = False


class Mark(Value, frozen=True):
    lane: str
    start: datetime
    end: datetime
    link: Link
    warning: bool


class TimeChart(Value, frozen=True):
    marks: Sequence[Mark]


class Line(Value, frozen=True):
    label: str
    values: Sequence[int | None]
    """None breaks the line."""
    style: Literal["main", "second", "third", "bound"]


class LineChart(Value, frozen=True):
    title: str
    resource: str
    lines: Sequence[Line]


class LineCharts(Value, frozen=True):
    """Side by side, over the same times."""

    times: Sequence[datetime]
    gaps: Sequence[bool]
    charts: Sequence[LineChart]
    incidents: Sequence[tuple[datetime, datetime]] = ()
    """When each was first and last seen."""


Chart = Gauges | NodeMap | TimeChart | LineCharts
"""Drawn only in a page, so what a chart shows must also be in a table."""


class Section(Value, frozen=True):
    anchor: str
    title: str
    blocks: Sequence["Block"]


Block = Section | Headline | Note | Bullets | Excerpt | Facts | Table | Entries | Chart


class SearchEntry(Value, frozen=True):
    kind: str
    """The words that it goes by, with spaces between them. The first is shown."""
    name: str
    state: str
    anchor: str
    related: Sequence[int] = ()
    """The positions of other entries, such as a pod's workload and node."""


class Document(Value, frozen=True):
    title: str
    subtitle: str
    blocks: Sequence[Block]
    search: Sequence[SearchEntry] = ()
    """What a page's search finds, whether or not a block shows it."""
    search_command: str = ""
    """Shows an object that no block does. `OBJECT` stands for its arguments."""
