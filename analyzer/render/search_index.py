"""The names that a page's search finds, as text small enough for 150,000 pods. `search.js` reads it."""

from collections.abc import Callable, Sequence
from os.path import commonprefix

from analyzer.document import SearchEntry
from analyzer.render.cells import visible


def encoded(entries: Sequence[SearchEntry], address: Callable[[str], str]) -> str:
    """A line with the words for kinds and states, then a line for each entry, with tabs between the fields.

    A name is written as the length of the start that it shares with the name before, and the rest.
    """
    words: dict[str, int] = {}
    lines, previous = [], ""
    for entry in entries:
        name = visible(entry.name)
        shared = len(commonprefix((previous, name)))  # noqa: RUF071 (names, not paths)
        kind, state = words.setdefault(entry.kind, len(words)), words.setdefault(entry.state, len(words))
        lines.append("\t".join(map(str, (shared, name[shared:], kind, state, address(entry.anchor), *entry.related))))
        previous = name
    return "\n".join(["\t".join(map(visible, words)), *lines]) if lines else ""
