"""The footnotes of a PDF, and their marks in the body."""

import re
from itertools import groupby

from .pdf_blocks import Block, ends_sentence, is_same_size
from .pdf_lines import DOWN, RAISED, UP, usual_size

OPENING = re.compile(rf"{UP}([^{DOWN}]{{1,4}}){DOWN} ?|(\d{{1,3}}|[*∗†‡§]+)(?:\.? |(?=[^\W\d]))")
# A mark follows a word or a stop. An exponent follows a number, a unit or a variable.
AFTER_WORD = re.compile(r"([^\W\d_]{3}|[.,;:!?”’\"']|\d{4})[)\]]? ?\Z")
MOST_BLOCKS = 300  # a page with more is a map or a chart


def mark_notes(blocks: list[Block]) -> None:
    """Give footnotes the kind "note", and take their marks out of them and out of the body.

    A footnote starts with a mark, and stands at the foot of its column. Small text at the foot of
    the next page is its rest, if it broke off.
    """
    last = None
    for _, group in groupby(blocks, lambda block: block.page):
        if len(page := list(group)) > MOST_BLOCKS:
            continue
        body_size = usual_size(line for block in page for line in block.lines)
        marks = set()
        for block in page:
            if block.kind not in ("paragraph", "item", "formula", "code"):
                continue
            if not _is_at_foot(block, page):
                continue
            if mark := _opening_mark(block, page, body_size):
                marks.add(mark)
                line = block.lines[0]
                block.lines[0] = line._replace(text=OPENING.sub("", line.text, 1) or " ")
            elif last and is_same_size(last.size, block.size) and _goes_on(last, block, page):
                block.continues = not ends_sentence(last.lines[-1])
            else:
                continue
            block.kind, last = "note", block
        _drop_marks([block for block in page if block.kind != "note"], marks)


def _in_column(one: Block, other: Block) -> bool:
    return one.lines[0].left < other.lines[0].right and other.lines[0].left < one.lines[0].right


def _is_at_foot(block: Block, page: list[Block]) -> bool:
    """Tell whether text stands above a block, and none in a larger type below it."""
    y = block.lines[0].y
    below = (other for other in page if other.lines[0].y > y and _in_column(block, other))
    is_first = all(other.lines[0].y >= y for other in page)
    return not is_first and all(other.size < 1.05 * block.size for other in below)


def _opening_mark(block: Block, page: list[Block], body_size: float) -> str | None:
    """Return the mark that a block starts with, if it is that of a note."""
    if not (opening := OPENING.match(block.lines[0].text)):
        return None
    mark = _same_star(opening[1] or opening[2])
    sizes = [
        line.size
        for other in page
        if other is not block
        for line in other.lines
        for raised in RAISED.finditer(line.text, 1)
        if mark in _parts(raised[1]) and line.text[raised.start() - 1] != " "
    ]
    if opening[1]:
        return mark if sizes or block.size < 0.95 * body_size else None
    return mark if block.size < 0.95 * min(max(sizes, default=0), _above(block, page)) else None


def _above(block: Block, page: list[Block]) -> float:
    """Return the size of the nearest text before a block that is no note."""
    before = [
        other for other in page if other.kind != "note" and other.lines[0].y < block.lines[0].y
    ]
    return before[-1].size if before else 0


def _goes_on(note: Block, block: Block, page: list[Block]) -> bool:
    """Tell whether a block without a mark is more of a note: a further paragraph, or its rest."""
    if note.page == block.page and note.lines[-1].y < block.lines[0].y:
        return block.lines[0].y - note.lines[-1].y < 2.5 * block.size
    is_small = block.size < 0.95 * _above(block, page)
    return is_small and block.page - note.page <= 1 and not ends_sentence(note.lines[-1])


def _same_star(mark: str) -> str:
    return mark.strip().replace("∗", "*")


def _parts(raised: str) -> set[str]:
    return set(map(_same_star, raised.split(",")))


def _drop_marks(body: list[Block], marks: set[str]) -> None:
    """Take out the marks. Raised text that could be an exponent goes only if no other fits."""
    for is_strict in (True, False):
        missing = set(marks)
        for block in body if marks else ():
            for index, line in enumerate(block.lines):
                if UP in line.text:
                    cells = tuple(
                        cell._replace(text=_unmarked(cell.text, marks, missing, is_strict))
                        for cell in line.cells
                    )
                    text = " ".join(cell.text for cell in cells) or " "
                    block.lines[index] = line._replace(cells=cells, text=text)
        marks = missing


def _unmarked(text: str, marks: set[str], missing: set[str], is_strict: bool) -> str:
    def replaced(raised: re.Match[str]) -> str:
        parts = _parts(raised[1])
        follows_word = AFTER_WORD.search(text[max(raised.start() - 6, 0) : raised.start()])
        if not (parts <= marks and follows_word if is_strict else parts <= missing):
            return raised[0]
        missing.difference_update(parts)
        return ""

    return RAISED.sub(replaced, text)
