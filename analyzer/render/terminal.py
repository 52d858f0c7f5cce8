"""The width and the colours of where text goes."""

import re

from analyzer.model.base import Value
from analyzer.render.document import Tone

BOLD, DIM = "1", "2"
_COLOURS = {Tone.GOOD: "32", Tone.INFO: "36", Tone.WARNING: "33", Tone.ERROR: "31"}


def width_of(text: str) -> int:
    if text.isascii() or text[1:].isascii() and text[0] in "\u2264\u2265":  # noqa: RUF021
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def wrap(text: str, width: int) -> list[str]:
    """At spaces, so that names stay whole; only a word wider than the line is cut."""
    if width_of(text) <= width:
        return [text]
    lines = [""]
    for space, word in re.findall(r"( *)([^ ]+)", text):
        if lines[-1] and width_of(lines[-1] + space + word) <= width:
            lines[-1] += space + word
        elif width_of(word) <= width:
            lines.append(word)
        else:
            from rich.cells import chop_cells

            lines += chop_cells(word, width)
    return lines[1:] or [""]


class Terminal(Value, frozen=True):
    width: int = 120
    colour: bool = False

    def narrowed(self, by: int) -> "Terminal":
        return Terminal(self.width - by, self.colour)

    def wrap(self, text: str, prefix: str = "") -> list[str]:
        """With a hanging indent as wide as the prefix."""
        margin = 1 if "::" in text else 0  # a line that starts with it is escaped later, and grows by a backslash
        lines = wrap(text, max(self.width - len(prefix) - margin, 10))
        return [((" " * len(prefix) if index else prefix) + line).rstrip() for index, line in enumerate(lines)]

    def styled(self, text: str, *codes: str) -> str:
        return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if self.colour and codes and text else text

    def toned(self, text: str, tone: Tone, *codes: str) -> str:
        return self.styled(text, *codes, _COLOURS[tone]) if tone in _COLOURS else self.styled(text, *codes)
