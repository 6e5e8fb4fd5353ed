"""Finding the blocks of plain text, despite hard wraps and page breaks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from .chat import chat_parts
from .formulas import display_lines, is_equation
from .hyphens import words_in
from .lead_ins import resumes
from .lines import (
    LINE,
    LINE_BREAK,
    Line,
    Part,
    ends_sentence,
    indent_of,
    margin_of,
    reach,
    rejoin,
    runs_on,
    width,
)
from .lists import CONJUNCTIONS, MARKER, Nesting, item_lines
from .mail import mail_parts
from .stops import NOTE_MARK
from .structure import VERBATIM, Block, Edit, Prefix, Structure, label_at

PARAGRAPH_SEPARATOR = "\u2029"  # counts as a blank line
PAGE_BREAK = "\f"
PAGE_NUMBER = re.compile(r"[-–—] ?\d{1,4} ?[-–—]|\d{1,4}( ?/ ?\d{1,4})?")
NOTE = re.compile(rf"({NOTE_MARK.pattern}):")
HEADING_WIDTH = 40  # a longer line with no full stop is taken for part of a sentence


def read_plain(text: str, paragraphs: str) -> Structure:
    """Find the blocks of a plain text.

    paragraphs: what ends a paragraph, which is "auto", "blank_lines", "line_breaks" or "none".
    Returns the blocks, with edits that hide page numbers, speakers and the like, and that rejoin
    words broken across lines.
    """
    lines, edits = _without_page_numbers(list(LINE.finditer(text)))
    if not lines:
        return Structure([], [])
    if paragraphs == "none":
        labels, parts = {0: "paragraph"}, {}
    else:
        opens = [True, *_paragraph_ends(lines, paragraphs)]
        parts = _formulas(lines, opens) | _notes(lines) | chat_parts(lines)
        parts |= mail_parts(lines, opens)
        labels = _labels(lines, opens, parts)
    words = words_in(text)
    for index, line in enumerate(lines):
        start = line.start() + (parts[index].prefix if index in parts else 0)
        edits += [Prefix(line.start(), start)] * (start > line.start())
        if index not in labels and not _is_blank_line(_gap(lines[index - 1], line)):
            following = LINE.search(text, start, line.end())
            edits += rejoin(lines[index - 1], following, words) if following else []
    defined = {note[1] for line in lines if (note := NOTE.match(line[0]))}
    edits += [Edit(*mark.span()) for mark in NOTE_MARK.finditer(text) if mark[0] in defined]
    return Structure([Block(lines[at].start(), label) for at, label in labels.items()], edits)


def _labels(lines: Sequence[Line], opens: Sequence[bool], parts: dict[int, Part]) -> dict[int, str]:
    """Return the label of each line that starts a block, by its index.

    opens: for each line, whether it starts a paragraph.
    """
    ends = {at + 1 for at, part in parts.items() if part.kind in ("quote", *VERBATIM)}
    opens = [is_new or at in ends for at, is_new in enumerate(opens)]
    items, nesting, labels = item_lines(lines, opens), Nesting(), {}
    waits = ""  # the kind of a block that is only a marker or a speaker so far
    for at, line in enumerate(lines):
        part = parts.get(at)
        kind = part.kind if part else "item" if at in items else "paragraph"
        is_new = part.opens if part else opens[at] or at in items
        if waits == kind == "quote" or (waits and not part and (kind != waits or at not in items)):
            is_new = waits == "quote" and not part
        if at + 1 in items and nesting.depth and line[0] in CONJUNCTIONS:
            continue  # the "or" between two items belongs to the first
        if is_new and kind == "item":
            labels[at] = label_at(kind, nesting.item(indent_of(line), items[at]))
        elif is_new and not part and nesting.depth and _ends_lead_in(lines[at - 1], line):
            labels[at] = label_at(kind, nesting.close())
        elif is_new:
            may_nest = not part or kind == "formula"
            labels[at] = label_at(kind, nesting.paragraph(indent_of(line) if may_nest else 0))
        is_bare = part.prefix == len(line[0]) if part else items.get(at) == line[0]
        waits = kind if is_bare and (is_new or waits) else ""
    return labels


def _ends_lead_in(before: Line, line: Line) -> bool:
    """Tell whether a line after a list resumes its lead-in, and is no part of its last item."""
    return resumes(before[0], line[0]) and indent_of(line) <= indent_of(before)


def _formulas(lines: Sequence[Line], opens: Sequence[bool]) -> dict[int, Part]:
    """Return the part of each line of a display formula, by its index.

    A formula has TeX's delimiters, or is equations that are indented or make a paragraph.
    """
    parts: dict[int, Part] = {}
    for is_math, group in groupby(range(len(lines)), lambda at: _is_equation(lines[at])):
        first, *_ = run = list(group)
        is_apart = opens[first] and (run[-1] + 1 == len(lines) or opens[run[-1] + 1])
        if is_math and (is_apart or indent_of(lines[first]) > indent_of(lines[first - 1])):
            parts |= {at: Part("formula", at == first) for at in run}
    end = 0
    for first in range(len(lines)):
        if first >= end:
            end = first + display_lines(lines[at][0] for at in range(first, len(lines)))
            parts |= {at: Part("formula", at == first) for at in range(first, end)}
            parts |= {end: Part("formula", True)} if end > first and end in parts else {}
    return parts


def _is_equation(line: Line) -> bool:
    return is_equation(line[0]) and not MARKER.match(line[0])


def _notes(lines: Sequence[Line]) -> dict[int, Part]:
    """Return the part of each line that starts a footnote, as "[^1]: Ibid." does."""
    notes = ((at, NOTE.match(line[0])) for at, line in enumerate(lines))
    return {at: Part("note", True, note.end()) for at, note in notes if note}


def _without_page_numbers(lines: list[Line]) -> tuple[list[Line], list[Edit]]:
    """Return the lines that are not page numbers, and edits that hide those that are."""
    kept, edits = lines[:1], []
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        if PAGE_NUMBER.fullmatch(line[0]) and PAGE_BREAK in _gap(before, after):
            edits.append(Edit(*line.span()))
        else:
            kept.append(line)
    return kept + lines[1:][-1:], edits


def _paragraph_ends(lines: Sequence[Line], paragraphs: str) -> Iterator[bool]:
    """Yield, for each break between two lines, whether a paragraph ends there."""
    gaps = [_gap(*pair) for pair in pairwise(lines)]
    is_blank = [_is_blank_line(gap) for gap in gaps]
    by_blank_lines = paragraphs == "blank_lines" or any(is_blank)
    needs_margin = not by_blank_lines or any(PAGE_BREAK in gap for gap in gaps)
    margin = margin_of(lines) if needs_margin else None
    for (line, following), gap, blank in zip(pairwise(lines), gaps, is_blank, strict=True):
        if blank or paragraphs == "line_breaks":
            yield True
        elif by_blank_lines and PAGE_BREAK not in gap:
            yield False
        elif margin:
            is_short = reach(line, following) < margin and not runs_on(line, following)
            yield is_short or (ends_sentence(line) and indent_of(following) > indent_of(line))
        elif PAGE_BREAK in gap:
            is_heading = width(line[0]) < HEADING_WIDTH and following[0][0].isupper()
            yield is_heading or ends_sentence(line)
        else:
            is_long = len(line[0]) >= HEADING_WIDTH
            yield not (is_long and runs_on(line, following) and ends_sentence(following))


def _gap(line: Line, following: Line) -> str:
    return line.string[line.end() : following.start()]


def _is_blank_line(gap: str) -> bool:
    """Tell whether the whitespace between two lines holds a blank line.

    One at a page break does not count, since converters put it there whatever follows.
    """
    return PAGE_BREAK not in gap and (
        PARAGRAPH_SEPARATOR in gap or len(LINE_BREAK.findall(gap)) > 1
    )
