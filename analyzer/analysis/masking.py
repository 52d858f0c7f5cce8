"""Keep credentials out of the text that a report quotes from events, statuses and logs."""

import re

from analyzer.analysis.health.specs import spec_of
from analyzer.model.base import Object
from analyzer.model.event import Event
from analyzer.model.pod import Pod
from analyzer.model.snapshot import Snapshot
from analyzer.model.workload import Workload

MASK = "***"
MOST_CHARACTERS = 400
_MOST_SEARCHED = 8192
_SECRET_NAME = r"pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|(?:api|access|private|secret)[_-]?key"
_NAMES_A_SECRET = re.compile(rf"{_SECRET_NAME}|key$|auth|dsn", re.IGNORECASE)
# The first group of each is kept.
_CREDENTIALS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(://[^\s/:@]{0,100}:)[^\s/]{1,200}(?=@)",
        r"(\b\w{1,60}:)[^\s/:]{1,200}(?=@(?:tcp|unix)\()",
        r"(\b(?:bearer|authorization:\s?basic)\s)[\w.+/=~-]{8,}",
        rf"""((?:{_SECRET_NAME})\\?["']?\s?[=:]\s?\\?["'])[^"'\\]+""",
        rf"""((?:{_SECRET_NAME})=)[^\s"'&;,]+""",
        r"""((?:password|passwd|api[_-]?key|[_-]token|[_-]secret): )(?!(?:yes|no)\b)[^\s"',]+""",
        r"(--(?:password|token|api-key) )[^\s-]\S*",
        r"()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        r"()\b(?:A[KS]IA[0-9A-Z]{16}|gh[pousr]_\w{20,}|xox[abprs]-[\w-]{10,}|[sr]k_live_\w{10,})\b",
    )
]
# Settings rather than secrets, which the same message may well use as ordinary words.
_ORDINARY = re.compile(r"\d{1,5}|true|false|yes|no|on|off|none|(?:en|dis)abled|warning|production|default|localhost")
_SHORTEST_VALUE, _SHORTEST_SECRET = 6, 3
# Kubernetes words these itself, from names and numbers.
_OWN_WORDS = frozenset(
    """Scheduled FailedScheduling Pulling Pulled Created Started Killing BackOff SuccessfulCreate SuccessfulDelete
    ScalingReplicaSet Completed SawCompletedJob NodeNotReady TaintManagerEviction AddedInterface""".split()  # noqa: SIM905
)


def masked(snapshot: Snapshot, about: Object | None, text: str) -> str:
    """Without the env values of the pod or workload that it is about, and without what looks like a credential."""
    if text and isinstance(about, Pod | Workload):
        for value in _private_values(snapshot, about, text):
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(value)}(?![A-Za-z0-9])", MASK, text)
    for pattern in _CREDENTIALS:
        text = pattern.sub(rf"\1{MASK}", text)
    return text


def quoted(snapshot: Snapshot, about: Object | None, text: str) -> str:
    """Masked, on one line, and of bounded length."""
    line = " ".join(masked(snapshot, about, text[:_MOST_SEARCHED]).split())
    if len(line) <= MOST_CHARACTERS:
        return line
    # A wrapped error ends with its cause.
    return f"{line[: MOST_CHARACTERS * 2 // 5]} ... {line[-MOST_CHARACTERS * 3 // 5 :]}"


def event_text(snapshot: Snapshot, event: Event) -> str:
    if event.reason in _OWN_WORDS:
        return event.message.strip()
    return masked(snapshot, snapshot.find(event.subject.ref) or _sibling(snapshot, event), event.message.strip())


def _sibling(snapshot: Snapshot, event: Event) -> Object | None:
    """The owner of a pod that is gone, told from the pod's name."""
    if event.subject.kind != Pod.KIND:
        return None
    owner = event.subject.ref._replace(name=event.subject.name.rpartition("-")[0])
    candidates = [owner._replace(kind=kind) for kind in ("ReplicaSet", "StatefulSet", "DaemonSet", "Job")]
    candidates.append(owner._replace(kind="Deployment", name=owner.name.rpartition("-")[0]))
    return next(filter(None, map(snapshot.find, candidates)), None)


def _private_values(snapshot: Snapshot, about: Object, text: str) -> list[str]:
    """Those that the text repeats, the longest first."""
    values = set()
    for container in spec_of(snapshot, about).containers:
        for name, value in container.env.items():
            if value in text and _is_private(snapshot, about, name, value):
                values.add(value)
    return sorted(values, key=len, reverse=True)


def _is_private(snapshot: Snapshot, about: Object, name: str, value: str) -> bool:
    is_ordinary = bool(_ORDINARY.fullmatch(value.lower()))
    if _NAMES_A_SECRET.search(name):
        return len(value) >= _SHORTEST_SECRET and (value.isdecimal() or not is_ordinary)
    if is_ordinary or len(value) < _SHORTEST_VALUE:
        return False
    # What the report shows anyway is no secret: the object's own name, and the address of a Service.
    if value == about.namespace or about.name.startswith(value):
        return False
    address = re.fullmatch(r"(?:\w+://)?([a-z0-9-]+)(?:\.([a-z0-9-]+))?(?:\.svc[a-z.]*)?(?::\d+)?/?", value)
    return not (address and f"{address[2] or about.namespace}/{address[1]}" in snapshot.records_of("Service"))
