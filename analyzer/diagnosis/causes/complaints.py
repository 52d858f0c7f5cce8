"""What a container's log says of the peers that it cannot reach."""

import re
from collections.abc import Iterator
from itertools import takewhile

from analyzer.analysis.health.addresses import Address, addresses_in
from analyzer.diagnosis.failure import Failure
from analyzer.diagnosis.log_lines import FAILED_CONNECTION, FAILED_LOOKUP, TURNED_AWAY

_HOST_IN_WORDS = re.compile(
    r"""(?:lookup|ENOTFOUND|EAI_AGAIN|UnknownHostException:|bad address|waiting for|resolve|host(?: name)?|server at)"""
    r"""[ =:]{1,2}['"]?([a-z0-9][\w.-]*\w)(?:[^\n]{0,40}?port[ =](\d{2,5}))?""",
)
_ANSWERED = re.compile(
    r"authentication failed|access denied for user|WRONGPASS|NOAUTH|unknown database"
    r"|(?:database|role) \S+ does not exist",
    re.IGNORECASE,
)
_GOT_THROUGH = re.compile(r"(?<!not )\b(?:connected|connection established|is (?:up|ready|available))\b", re.IGNORECASE)
_LAST_LINES = 5


def complaints(failure: Failure) -> list[str]:
    """Its lines about a peer that it cannot reach, if that is what it last complained of."""
    if _has_reached_peer(failure):
        return []
    last = failure.telling[:1] if failure.has_ended else [*failure.telling[:1], *failure.lines[-_LAST_LINES:]]
    if failure.has_ended and not any(map(_is_complaint, last)):
        last = failure.telling
    if not any(map(_is_complaint, last)):
        return []
    found = [line for line in (*last, *reversed(failure.lines)) if _is_complaint(line)]
    # An error may name no address, while the line that announced the attempt does.
    found += [line for line in reversed(failure.lines) if "connecting to" in line.lower()][:1]
    return list(dict.fromkeys(line.strip() for line in found))[:8]


def _has_reached_peer(failure: Failure) -> bool:
    """The peer refused its credentials, or it got through in the end and then failed on something else."""
    if any(map(_ANSWERED.search, failure.telling[:1])):
        return True
    if any(map(_is_complaint, failure.telling[:1])):
        return False
    since = takewhile(lambda line: not _is_complaint(line), reversed(failure.lines))
    return any(map(_GOT_THROUGH.search, since))


def _is_complaint(line: str) -> bool:
    return bool(FAILED_CONNECTION.search(line) or FAILED_LOOKUP.search(line) or TURNED_AWAY.search(line))


def named_addresses(failure: Failure) -> Iterator[tuple[Address, str]]:
    for line in complaints(failure):
        # The address after `on` is that of the name server.
        text = re.sub(r" on [\d.]+:53|[\d.]+:\d+->[\d.]+:53", "", line).replace("/<unresolved>", "")
        text = re.sub(r"(?<=[a-z])/[\d.]{7,15}(?=:)", "", text)
        for host, port in _HOST_IN_WORDS.findall(text):
            if not re.search(re.escape(host) + r":\d", text):
                yield Address(host, int(port) if port else None, "its log"), line
        yield from ((address, line) for address in addresses_in(text, "its log"))
