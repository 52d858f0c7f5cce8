"""Times and ages as a user writes them."""

import re
from datetime import UTC, datetime, timedelta

from analyzer.model.errors import KubesnapError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def parse_time(text: str, flag: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        raise KubesnapError(f'{flag}: "{text}" is not a time such as 2026-01-31T09:30:00Z') from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def parse_moment(written: str | None, flag: str, now: datetime | None) -> datetime | None:
    """A time, or an age such as 1h30m. An age is None too if there is no `now`."""
    if written is None or not re.fullmatch(r"(?:[0-9]{1,9}[smhd])+", written):
        return None if written is None else parse_time(written, flag)
    seconds = sum(int(number) * _SECONDS[unit] for number, unit in re.findall(r"(\d+)(\w)", written))
    try:
        return now - timedelta(seconds=seconds) if now else None
    except OverflowError:
        raise KubesnapError(f"{flag}: {written} is before the year 1") from None
