"""GUM's `PDTB=` attribute in MISC, which gives each explicit connective its tokens and sense."""

import re
from collections.abc import Iterable

KEY = "PDTB"
RANGE = r"\d{1,9}(?:-\d{1,9})?"
EXPLICIT = re.compile(rf"(?:{KEY}=|;)Explicit:([^:]*):[^:]*:({RANGE}(?:,{RANGE})*):")


def explicit_connectives(cells: Iterable[str]) -> dict[tuple[int, int], str]:
    """Return the sense of each explicit connective, in lower case, and in the order of the text.

    Each part of a discontinuous connective counts as one. Of two that overlap, the first is kept,
    and of two senses, the first.

    cells: the MISC column of a document's words.
    Returns a dict whose keys are a connective's first word and the word after its last, from 0.
    """
    senses: dict[tuple[int, int], str] = {}
    for sense, parts in (mark for cell in cells for mark in EXPLICIT.findall(cell)):
        for numbers in (part.split("-") for part in parts.split(",")):
            senses.setdefault((int(numbers[0]) - 1, int(numbers[-1])), sense.lower().strip("_"))
    kept, reached = {}, 0
    for first, end in sorted(senses, key=lambda extent: (extent[0], -extent[1])):
        if reached <= first < end:
            kept[first, end], reached = senses[first, end], end
    return kept
