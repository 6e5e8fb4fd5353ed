"""Finds the headings in plain text, and brackets its sections.

In distillation, the teacher must keep each section together. That gives a silver tree its top
levels without any annotation.
"""

from itertools import groupby, pairwise

import numpy
from spacy.tokens import Doc, Span

from ...doc.annotations import get_edus
from ...doc.blocks import get_blocks
from .layout_brackets import SECTION
from .transitions import Bracket

LONGEST_HEADING = 70  # characters
MAX_HEADING_LINES = 2  # more short lines in a row are a list


def headings(doc: Doc) -> list[Span]:
    """Return the runs of one or two short paragraphs that look like headings.

    They have no final punctuation and stand between other blocks, so the title is never one.
    """
    runs = [(is_short, list(run)) for is_short, run in groupby(get_blocks(doc), _is_short)]
    return [
        doc[run[0].start : run[-1].end]
        for is_short, run in runs[1:-1]
        if is_short and len(run) <= MAX_HEADING_LINES
    ]


def section_brackets(doc: Doc) -> list[Bracket]:
    """Return brackets that make each section a subtree of its heading and its body.

    Plain text does not show the levels of its headings, so the sections do not nest.
    """
    starts = [edu.start for edu in get_edus(doc)]
    extents = [numpy.searchsorted(starts, [h.start, h.end]).tolist() for h in headings(doc)]
    return [
        bracket
        for (first, body), (end, _) in pairwise([*extents, [len(starts)] * 2])
        if first < body < end
        for bracket in (Bracket(first, body), Bracket(body, end), Bracket(first, end, *SECTION))
    ]


def _is_short(block: Span) -> bool:
    text = block.text.strip()
    is_title_like = text[0].isalnum() and not text[0].islower() and text[-1].isalnum()
    return block.label_ == "paragraph" and len(text) < LONGEST_HEADING and is_title_like
