"""The texts that a table of relations quotes, kept in proportion to the document.

A row quotes both its spans, so each word is quoted once for every node above it. In a deep tree
that would grow with the square of the text.
"""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from spacy.tokens import Span

from ..doc.pages import get_pages
from ..doc.plain_text import PlainText

Parts = list[Span]  # one span, or the parts of an interrupted clause, in text order

REPEATS = 30  # the whole texts of a table may add up to this many times the tree's text
ALWAYS_WHOLE = 1000  # no text of up to this many characters is abridged
KEPT = 100  # an abridged text keeps about this many characters at each end
ABRIDGED = " [… abridged …] "
GAP = " … "  # stands between the separate parts of a clause or a connective


class Cell(NamedTuple):
    """A quoted text, the character offsets of the whole of it, and the pages of what is shown."""

    text: str
    start: int
    end: int
    pages: tuple[int, ...]


class Cells:
    """Quotes the spans of one tree. If they add up to too much, it abridges the longest ones.

    whole: the span of the tree.
    quoted: everything that will be quoted, as often as it will be.
    """

    def __init__(self, plain: PlainText, whole: Span, quoted: Iterable[Parts]) -> None:
        self._plain = plain
        lengths, allowance = sorted(map(_length, quoted)), REPEATS * _length([whole])
        totals = zip(lengths, accumulate(lengths), strict=True)
        over = (length for length, total in totals if total > allowance and length > ALWAYS_WHOLE)
        self._too_long = next(over, inf)

    def of(self, parts: Parts) -> Cell:
        """Return the cell that quotes a span, or the parts of a clause."""
        start, end = parts[0].start_char, parts[-1].end_char
        if _length(parts) < self._too_long:
            text = self._joined(parts)
        else:
            opening = self._plain(start, start + KEPT).rsplit(" ", 1)[0]
            closing = self._plain(end - KEPT, end).split(" ", 1)[-1]
            text, parts = f"{opening}{ABRIDGED}{closing}".strip(), [parts[0][:1], parts[-1][-1:]]
        return Cell(text, start, end, tuple(page for part in parts for page in get_pages(part)))

    def _joined(self, parts: Parts) -> str:
        edges = [parts[0].start_char]
        for before, after in pairwise(parts):
            if self._plain(before.end_char, after.start_char):
                edges += [before.end_char, after.start_char]
        edges.append(parts[-1].end_char)
        return GAP.join(map(self._plain, edges[::2], edges[1::2]))


def _length(parts: Parts) -> int:
    return parts[-1].end_char - parts[0].start_char
