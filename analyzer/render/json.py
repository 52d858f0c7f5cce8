"""A result as JSON."""

import re

import msgspec

# JSON allows these raw, but a terminal may act on them.
_CONTROLS = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def to_json(result: object) -> str:
    """A result of any analysis, as its command prints it with `-o json`."""
    text = msgspec.json.format(msgspec.json.encode(result), indent=2).decode()
    if not text.isascii() or "\x7f" in text:
        text = _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
    return text + "\n"
