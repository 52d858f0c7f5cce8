"""An answer, a page at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice

from analyzer.kubectl.library import lines_of
from analyzer.masking.text import without_credentials, without_middle
from analyzer.model.errors import KubesnapError

PAGE_CHARACTERS = 20_000
_LONGEST_LINE = 8_000


def page_of(pieces: Iterable[str], number: int) -> tuple[str, bool]:
    """The page, and whether another follows. Only as much of the answer is made as that takes."""
    pages = list(islice(_pages(pieces), number - 1, number + 1)) if number > 0 else []
    if not pages and number != 1:
        raise KubesnapError(f"this answer has no page {number}")
    return "".join(pages[:1]), len(pages) > 1


def _pages(pieces: Iterable[str]) -> Iterator[str]:
    """No line is split between two, since neither half of a secret would be recognized."""
    page = ""
    for whole in lines_of(pieces):
        line = without_middle(without_credentials(whole), _LONGEST_LINE) if len(whole) > _LONGEST_LINE else whole
        if len(page) + len(line) >= PAGE_CHARACTERS:
            yield page
            page = ""
        page += f"{line}\n"
    if page:
        yield page
