"""Plain text: its paragraphs and list items, read through hard wraps and page breaks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .lines import LINE, LINE_BREAK, Line, ends_sentence, margin_of, mend, reach, runs_on, width
from .structure import Block, Edit, Structure, label_at

PARAGRAPH_SEPARATOR = "\u2029"  # worth a blank line
PAGE_BREAK = "\f"
PAGE_NUMBER = re.compile(r"[-–—] ?\d{1,4} ?[-–—]|\d{1,4}( ?/ ?\d{1,4})?")
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙➢➤►✓\uf0a7\uf0b7]|・")  # the private ones are Word's
# These may also be the dash or the number with which a wrapped line happens to start.
MARKER = re.compile(
    r"([-*+–·]|\(?(\d{1,3}|[^\W\d_]|[ivx]{2,4})\)|(\d{1,3}|[a-z])\.)\s"
    r"|（?(\d{1,3}|[一二三四五六七八九十]{1,3})[、．）](?!\d)|[①-⑳]"
)
HEADING_WIDTH = 40  # a longer line with no full stop is taken for part of a sentence
WIDEST_INDENT = 90


def read_plain(text: str, paragraphs: str) -> Structure:
    lines, edits = _without_page_numbers(list(LINE.finditer(text)))
    if not lines:
        return Structure([], [])
    if paragraphs == "none":
        opens, items = [True] + [False] * (len(lines) - 1), set()
    else:
        opens = [True, *_paragraph_ends(lines, paragraphs)]
        items = _items(lines, opens)
    blocks = []
    indents: list[int] = []  # of the lists that are open
    for index, line in enumerate(lines):
        if index in items:
            indent = _indent(line)
            indents = [*(outer for outer in indents if outer < indent), indent]
            blocks.append(Block(line.start(), label_at("item", len(indents))))
        elif opens[index]:
            indents = []
            blocks.append(Block(line.start(), "paragraph"))
        elif not _is_blank_line(_gap(lines[index - 1], line)):
            edits += mend(lines[index - 1], line)
    return Structure(blocks, edits)


def _without_page_numbers(lines: list[Line]) -> tuple[list[Line], list[Edit]]:
    kept, edits = lines[:1], []
    for before, line, after in zip(lines, lines[1:], lines[2:], strict=False):
        if PAGE_NUMBER.fullmatch(line[0]) and PAGE_BREAK in _gap(before, after):
            edits.append(Edit(*line.span()))
        else:
            kept.append(line)
    return kept + lines[1:][-1:], edits


def _paragraph_ends(lines: Sequence[Line], paragraphs: str) -> Iterator[bool]:
    """For each break between two lines."""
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
            yield is_short or (ends_sentence(line) and _indent(following) > _indent(line))
        elif PAGE_BREAK in gap:
            is_heading = width(line[0]) < HEADING_WIDTH and following[0][0].isupper()
            yield is_heading or ends_sentence(line)
        else:
            is_long = len(line[0]) >= HEADING_WIDTH
            yield not (is_long and runs_on(line, following) and ends_sentence(following))


def _items(lines: Sequence[Line], opens: Sequence[bool]) -> set[int]:
    """The lines that start one. In mid-sentence, a marker needs another near it."""
    marked = [index for index, line in enumerate(lines) if MARKER.match(line[0])]
    items = {index for index, line in enumerate(lines) if BULLET.match(line[0])}
    items.update(index for index in marked if opens[index] or ends_sentence(lines[index - 1]))
    for first, second in pairwise(marked):
        if not any(opens[first + 1 : second]) and (first in items or second == first + 1):
            items.update((first, second))
    return items


def _gap(line: Line, following: Line) -> str:
    return line.string[line.end() : following.start()]


def _is_blank_line(gap: str) -> bool:
    """Converters put blank lines at the end of a page, whatever follows."""
    return PAGE_BREAK not in gap and (
        PARAGRAPH_SEPARATOR in gap or len(LINE_BREAK.findall(gap)) > 1
    )


def _indent(line: Line) -> int:
    before = line.string[max(0, line.start() - WIDEST_INDENT) : line.start()]
    return len(before[len(before.rstrip(" \t\u3000")) :].expandtabs(4)[:WIDEST_INDENT])
