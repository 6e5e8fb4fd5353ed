"""GUM's `PDTB=` attribute in MISC, which gives each explicit connective its tokens and sense."""

import re
from collections.abc import Iterable, Mapping, Sequence

from spacy.tokens import Doc, Span

from ....doc.annotations import set_connectives
from .rows import MISC, Row

KEY = "PDTB"
RANGE = r"\d{1,9}(?:-\d{1,9})?"
EXPLICIT = re.compile(rf"(?:{KEY}=|;)Explicit:([^:]*):[^:]*:({RANGE}(?:,{RANGE})*):")


def read(doc: Doc, rows: Mapping[int, Sequence[Row]]) -> None:
    """Set a Doc's connectives and their senses, if any of its rows has `PDTB=`.

    rows: the rows of each token, by its index.
    """
    words = [(token, row) for token in rows for row in rows[token]]
    if not any(row.misc_value(KEY) for _, row in words):
        return
    spans: list[Span] = []
    for (first, end), sense in explicit_connectives(row.columns[MISC] for _, row in words).items():
        # Two words may be one token, and the numbers may be those of a longer document.
        if end <= len(words) and not (spans and words[first][0] < spans[-1].end):
            spans.append(Span(doc, words[first][0], words[end - 1][0] + 1, sense))
    set_connectives(doc, spans)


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
