"""Finding the paragraphs and list items of plain text, despite hard wraps and page breaks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .hyphens import words_in
from .lines import LINE, LINE_BREAK, Line, ends_sentence, margin_of, reach, rejoin, runs_on, width
from .structure import Block, Edit, Structure, label_at

PARAGRAPH_SEPARATOR = "\u2029"  # counts as a blank line
PAGE_BREAK = "\f"
PAGE_NUMBER = re.compile(r"[-–—] ?\d{1,4} ?[-–—]|\d{1,4}( ?/ ?\d{1,4})?")
BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙➢➤►✓\uf0a7\uf0b7]|・")  # private-use ones come from Word
# List markers that are ambiguous: a wrapped line may also happen to start with a dash or a number.
MARKER = re.compile(
    r"([-*+–·]|\(?(\d{1,3}|[^\W\d_]|[ivx]{2,4})\)|(\d{1,3}|[a-z])\.)\s"
    r"|（?(\d{1,3}|[一二三四五六七八九十]{1,3})[、．）](?!\d)|[①-⑳]"
)
HEADING_WIDTH = 40  # a longer line with no full stop is taken for part of a sentence
MAX_INDENT = 90


def read_plain(text: str, paragraphs: str) -> Structure:
    """Find the blocks of a plain text.

    paragraphs: what ends a paragraph, which is "auto", "blank_lines", "line_breaks" or "none".
    Returns the blocks, with edits that hide page numbers and rejoin words broken across lines.
    """
    lines, edits = _without_page_numbers(list(LINE.finditer(text)))
    if not lines:
        return Structure([], [])
    if paragraphs == "none":
        opens, items = [True] + [False] * (len(lines) - 1), set()
    else:
        opens = [True, *_paragraph_ends(lines, paragraphs)]
        items = _items(lines, opens)
    blocks, words = [], words_in(text)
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
            edits += rejoin(lines[index - 1], line, words)
    return Structure(blocks, edits)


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
            yield is_short or (ends_sentence(line) and _indent(following) > _indent(line))
        elif PAGE_BREAK in gap:
            is_heading = width(line[0]) < HEADING_WIDTH and following[0][0].isupper()
            yield is_heading or ends_sentence(line)
        else:
            is_long = len(line[0]) >= HEADING_WIDTH
            yield not (is_long and runs_on(line, following) and ends_sentence(following))


def _items(lines: Sequence[Line], opens: Sequence[bool]) -> set[int]:
    """Return the indices of the lines that start a list item.

    An ambiguous marker in the middle of a sentence counts only if another one is near it.

    opens: for each line, whether it starts a paragraph.
    """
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
    """Tell whether the whitespace between two lines holds a blank line.

    One at a page break does not count, since converters put it there whatever follows.
    """
    return PAGE_BREAK not in gap and (
        PARAGRAPH_SEPARATOR in gap or len(LINE_BREAK.findall(gap)) > 1
    )


def _indent(line: Line) -> int:
    before = line.string[max(0, line.start() - MAX_INDENT) : line.start()]
    return len(before[len(before.rstrip(" \t\u3000")) :].expandtabs(4)[:MAX_INDENT])
