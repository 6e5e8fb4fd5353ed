"""The markers of lists in plain text, and how their items nest."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .lines import Line, ends_sentence
from .structure import DEEPEST

BULLETS = "•◦▪▫■□●○‣⁃∙➢➤►✓\uf0a7\uf0b7・"  # private-use ones come from Word
ROMAN = "[ivx]{2,5}|[IVX]{2,5}"
# All but a bullet are ambiguous: a wrapped line may also happen to start with a dash or a number.
MARKER = re.compile(
    rf"[{BULLETS}]|[①-⑳]|（?(?:\d{{1,3}}|[一二三四五六七八九十]{{1,3}})[、．）](?!\d)"
    rf"|(?:[-*+–·]|\(?(?:\d{{1,3}}|[^\W\d_]|{ROMAN})\)|(?:\d{{1,3}}|[a-z]|{ROMAN})\.)(?!\S)"
    # The number of a clause, which "3.5 million" and "2.4 GHz" are not.
    r"|\d{1,2}(?:\.\d{1,2}){1,5}\.?(?=\s+[\"“(]?[A-ZÀ-ÞА-Я](?![A-Z]|\w?[A-Z]))"
)
FIRST_OF_A_SERIES = re.compile(r"\W*[01aAiI一①]?\W*")
TO_SECOND = str.maketrans({"1": "2", "a": "b", "A": "B", "i": "ii", "I": "II"})
# What may stand between two items.
CONJUNCTIONS = {"and", "or", "and/or", "but", "und", "oder", "et", "ou", "y", "o"}
CONJUNCTIONS |= {"AND", "OR", "AND/OR"}


def item_lines(lines: Sequence[Line], opens: Sequence[bool]) -> dict[int, str]:
    """Return the index of each line that starts a list item, with its marker.

    An ambiguous marker in the middle of a sentence counts only if another one is near it, or if it
    starts a series that the next one continues. A marker that is a whole line counts only at the
    start of a paragraph or a sentence.

    opens: for each line, whether it starts a paragraph.
    """
    markers = {}
    items = set()
    for index, line in enumerate(lines):
        if not (marker := MARKER.match(line[0])):
            continue
        before = lines[index - 1]
        is_sure = opens[index] or ends_sentence(before) or before[0][-1] in "–—"
        is_bare = marker[0] == line[0]
        if is_bare and not (is_sure and index + 1 < len(lines) and marker[0] not in "-*+–·"):
            continue
        markers[index] = marker[0]
        if is_sure or marker[0] in BULLETS:
            items.add(index)
    for first, second in pairwise(markers):
        is_near = not any(opens[first + 1 : second]) and (first in items or second == first + 1)
        if is_near or _start_a_series(markers[first], markers[second], lines[second - 1]):
            items.update((first, second))
    return {index: marker for index, marker in markers.items() if index in items}


def _start_a_series(first: str, second: str, between: Line) -> bool:
    """Tell whether two markers are as "(a)" and "(b)", and the line before the second ends an item.

    It does not in a wrapped sentence that has its numbers inline.
    """
    ends_item = between[0][-1] in ",;." or between[0].split()[-1] in CONJUNCTIONS
    is_first = FIRST_OF_A_SERIES.fullmatch(first)
    return bool(ends_item and is_first) and first != second == first.translate(TO_SECOND)


def style_of(marker: str) -> str:
    """Return what the markers of one list have in common: "(a)" for "(c)", and "-" for a bullet."""
    if not any(map(str.isalnum, marker)):
        return "-" * bool(marker)
    shape = re.sub(r"[^\W\d_]+", "A" if marker.isupper() else "a", marker)
    return re.sub(r"\d+", "1", shape)


class _Item(NamedTuple):
    indent: int
    marker: str
    style: str


class Nesting:
    """The items that are open at a place in a text, from which the next item's depth follows.

    A list nests in an item if it is indented more, or if it starts a new kind of numbering, as
    "(a)" does below "7.1".
    """

    def __init__(self) -> None:
        self._open: list[_Item] = []

    @property
    def depth(self) -> int:
        """The number of open items."""
        return len(self._open)

    def item(self, indent: int, marker: str) -> int:
        """Open an item, and return its depth, counted from 1."""
        self._open = [item for item in self._open if item.indent <= indent]
        style = style_of(marker)
        if self._is_roman(marker):
            style = style.replace("a", "i").replace("A", "I")
        peers = {at: item.style for at, item in enumerate(self._open) if item.indent == indent}
        depth = next((at for at, other in peers.items() if other == style), None)
        if depth is None and _dots(style):
            depth = next((at for at, other in peers.items() if _dots(other) >= _dots(style)), None)
        elif depth is None and not FIRST_OF_A_SERIES.fullmatch(marker):
            depth = min(peers, default=None)
        self._open = [*self._open[:depth][: DEEPEST - 1], _Item(indent, marker, style)]
        return len(self._open)

    def paragraph(self, indent: int) -> int:
        """Close the items that a paragraph is not indented below, and return how many stay open."""
        self._open = [item for item in self._open if item.indent < indent]
        return len(self._open)

    def close(self) -> int:
        """Close the innermost list, and return how many items stay open."""
        self._open = self._open[:-1]
        return len(self._open)

    def _is_roman(self, marker: str) -> bool:
        """Tell a Roman number from a letter: "(i)" is a letter only after "(h)"."""
        name = marker.strip("().")
        if not re.fullmatch("[ivx]+", name, re.I):
            return False
        before = marker.replace(name, chr(ord(name[0]) - 1))
        return len(name) > 1 or all(item.marker != before for item in self._open)


def _dots(style: str) -> int:
    """Return the depth of a clause's number: 1 for "7.1", 2 for "7.1.3", and 0 for any other."""
    return style.count(".1")
