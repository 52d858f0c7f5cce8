"""The time and the host that a line of a log states by itself. A time without a zone is taken as UTC."""

import re
from datetime import UTC, datetime, timedelta

_MONTHS = b"Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_CLOCK = rb"(?P<clock>\d\d:\d\d:\d\d(?:[.,]\d+)?)"
_DAY_AND_CLOCK = rb"(?P<month>%b) (?P<day>[ \d]\d) %b" % (b"|".join(_MONTHS), _CLOCK)
_ISO = rb"(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)[T ]%b(?P<zone>[+-]\d\d:?\d\d)?" % _CLOCK
_FORMS = (
    re.compile(rb"^%b " % _DAY_AND_CLOCK),  # journalctl and syslog
    re.compile(rb"^[IWEF](?P<month>\d\d)(?P<day>\d\d) %b " % _CLOCK),  # klog
    re.compile(rb"^\[\w{3} %b (?P<year>\d{4})\]" % _DAY_AND_CLOCK),  # dmesg -T
    re.compile(_ISO),
)
_WITHIN = 120
_JOURNAL = re.compile(rb"(?:[A-Z][a-z]{2} [ \d]\d |\d{4}-\d\d-\d\dT)\d\d:\S{5,24} ([\w.-]{1,253}) [^\s:]{1,100}: ")
_OTHER_START = re.compile(rb"-- (?:Logs|Journal|Boot) |\[ *\d+\.\d{6}\] |time=\"")


def time_of(line: bytes, now: datetime | None) -> datetime | None:
    """A date without a year is the last such day up to `now`."""
    match = next(filter(None, (form.search(line, 0, _WITHIN) for form in _FORMS)), None)
    if match is None:
        return None
    parts = match.groupdict()
    month = _MONTHS.index(parts["month"]) + 1 if parts["month"] in _MONTHS else int(parts["month"])
    rest = f"{month:02}-{int(parts['day']):02}T{(parts['clock'] + (parts.get('zone') or b'')).decode()}"
    if "year" in parts:
        return _parsed(f"{parts['year'].decode()}-{rest}")
    if now is None:
        return None
    times = (_parsed(f"{year:04}-{rest}") for year in (now.year + 1, now.year, now.year - 1))
    return next((time for time in times if time and time - now < timedelta(days=2)), None)


def _parsed(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def host_of(line: bytes) -> str | None:
    """Of a line of a journal."""
    match = _JOURNAL.match(line)
    return match[1].decode().lower() if match else None


def message_of(line: bytes) -> bytes:
    """A line of a journal without its time, host and program."""
    match = _JOURNAL.match(line)
    return line[match.end() :] if match else line


def starts_like_a_node_log(head: bytes) -> bool:
    return any(form.match(head) for form in (*_FORMS, _OTHER_START))
