"""The lines of a PDF's page, made of its words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from .elements import subscript, superscript
from .pdf_sight import Word
from .pdf_words import Sheet

# Raised text stands between these two until it is known to be an exponent or a note's mark.
UP, DOWN = "\x01", "\x03"
RAISED = re.compile(f"{UP}([^{DOWN}]*){DOWN}")
RAISED_CHARACTERS = re.compile(r"[⁰¹²³⁴-⁹]+|(?<=[\w.,;:])[*†‡]{1,3}(?![\w*])")
DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
SYMBOL_BULLET = re.compile("[\uf000-\uf0ff]")  # as Word takes from Symbol and Wingdings
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
RELATION = re.compile("[=≤≥≈∑∏∫⋃⋂√]")
HANGING = re.compile("[∑∏∫⋃⋂√]")  # TeX draws these downwards from their place
MOST_IN_FORMULA = 300  # words
# These are measured in ems, which is to say in type sizes.
WORD_GAP, CELL_GAP, LEAST_GUTTER, LEAST_COLUMN = 0.2, 1.1, 0.7, 8


class Cell(NamedTuple):
    """A stretch of a line that has no wide gap in it."""

    text: str
    left: float
    right: float


class Line(NamedTuple):
    """A line of text. `y` is its baseline, and `size` the type size of most of it."""

    cells: tuple[Cell, ...]
    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_fixed: bool


@dataclass
class Page:
    """A page with its number from 1, and its lines in the order in which they are drawn.

    sideways: the text that runs in another direction, such as a chart's labels.
    """

    number: int
    height: float
    lines: list[Line]
    sideways: str
    is_picture: bool


def page_of(sheet: Sheet, number: int) -> Page:
    """Join a page's words into lines. Large text at an angle is a stamp, and is left out."""
    lines: list[list[list[Word]]] = []
    for cell, goes_on in _untangled(_cells(sheet.words)):
        if goes_on:
            lines[-1].append(_unspaced(cell))
        else:
            lines.append([_unspaced(cell)])
    lines = _with_formulas(lines)
    usual = median(word.style.size for word in sheet.words) if sheet.words else 12
    sideways = " ".join(word.text for word in sheet.sideways if word.style.size < 1.5 * usual)
    return Page(number, sheet.height, list(map(_line, lines)), sideways, sheet.is_picture)


def usual_size(lines: Iterable[Line]) -> float:
    """Return the type size that most characters have, or 0 if there are none."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0)


def plain(text: str) -> str:
    """Return a line's text with its raised parts as exponents."""
    return RAISED.sub(lambda match: superscript(match[1]), text)


def _cells(words: list[Word]) -> list[tuple[list[Word], bool]]:
    """Split the words at line ends and wide gaps. Tell of each part if it goes on with a line."""
    cells: list[tuple[list[Word], bool]] = []
    anchor = last = None  # the anchor is the last word that is no exponent or index
    for word in words:
        size = word.style.size
        if anchor and last and (_is_level(anchor, word) or _is_level(last, word)):
            if _gap(last, word) > CELL_GAP * max(size, anchor.style.size):
                cells.append(([], True))
            anchor = anchor if 0.5 < size / anchor.style.size < 0.9 else word
        else:
            cells.append(([], False))
            anchor = word
        cells[-1][0].append(word)
        last = word
    return cells


def _is_level(one: Word, other: Word) -> bool:
    a, b = one.style.size, other.style.size
    shared = min(one.y + 0.2 * a, other.y + 0.2 * b) - max(one.y - 0.8 * a, other.y - 0.8 * b)
    return shared > 0.35 * min(a, b)


def _gap(one: Word, other: Word) -> float:
    return max(other.left - one.right, one.left - other.right)


def _untangled(cells: list[tuple[list[Word], bool]]) -> list[tuple[list[Word], bool]]:
    """Put columns of prose that are drawn row by row one after the other."""
    cells, start = list(cells), 0
    while start < len(cells) - 1:
        end, middle = _along_gutter(cells, start)
        sides: tuple[list[list[Word]], ...] = ([], [])
        for cell, _ in cells[start:end]:
            sides[cell[0].left > middle].append(cell)
        if all(map(_is_prose, sides)):
            cells[start:end] = [
                (cell, bool(index) and _is_level(side[index - 1][-1], cell[0]))
                for side in sides
                for index, cell in enumerate(side)
            ]
            start += len(sides[0])  # the right side may hold further columns
        else:
            start = max(start + 1, end - 1)
    return cells


def _along_gutter(cells: list[tuple[list[Word], bool]], start: int) -> tuple[int, float]:
    """Follow the gap after a cell down the page. Return the index of its end, and its middle."""
    before, after = cells[start][0][-1], cells[start + 1][0][0]
    left, right, y, size = before.right, after.left, before.y, before.style.size
    if right - left < CELL_GAP * size or abs(after.y - y) > size:
        return start, 0
    end = start + 2
    while end < len(cells) and -size < cells[end][0][0].y - y < 4 * size:
        first, last = cells[end][0][0], cells[end][0][-1]
        if first.left > right - size:
            edges = left, min(right, first.left)
        else:
            edges = max(left, last.right), right
        if edges[1] - edges[0] < LEAST_GUTTER * size:
            break
        (left, right), y, end = edges, first.y, end + 1
    return end, (left + right) / 2


def _is_prose(cells: list[list[Word]]) -> bool:
    """Tell a column of wrapped text from one of a table, whose cells are short or begin anew."""
    if len(cells) < 2:
        return False
    width = median((cell[-1].right - cell[0].left) / cell[0].style.size for cell in cells)
    run_on = sum(cell[0].text[0].isalpha() and not cell[0].text[0].isupper() for cell in cells)
    return width >= LEAST_COLUMN and 4 * run_on >= len(cells)


def _unspaced(cell: list[Word]) -> list[Word]:
    """Close up a heading with s p a c e d letters, whose gaps are narrower than those of words."""
    if len(cell) < 4 or sum(len(w.text) == 1 and w.text.isalpha() for w in cell) < 0.7 * len(cell):
        return cell
    gaps, size = [_gap(a, b) for a, b in pairwise(cell)], cell[0].style.size
    spacing = median(gaps)
    is_spaced = spacing > 0.05 * size and (spacing < WORD_GAP * size or max(gaps) > 2 * spacing)
    if not is_spaced or any(word.y != cell[0].y for word in cell):
        return cell
    rest = (" " * (gap > 2 * spacing) + word.text for gap, word in zip(gaps, cell[1:], strict=True))
    return [cell[0]._replace(text=cell[0].text + "".join(rest), right=cell[-1].right)]


def _with_formulas(lines: list[list[list[Word]]]) -> list[list[list[Word]]]:
    """Put the parts of a formula that stand above and below a line, as in a fraction, on it."""
    joined: list[list[list[Word]]] = []
    edge = 0.0  # where the last part that stands on the line itself ends
    for line in lines:
        words = [word for cell in line for word in cell]
        before = [word for cell in joined[-1] for word in cell] if joined else []
        if not (0 < len(before) < MOST_IN_FORMULA and _is_stacked(before, words, edge)):
            joined.append(line)
            edge = words[-1].right
            continue
        base, own = _base(before), _base(words)
        is_full_size = own.style.size > 0.9 * base.style.size and not HANGING.match(own.text)
        shift = (base.y - own.y) * is_full_size
        if is_full_size and abs(shift) < 0.1 * base.style.size:
            edge = words[-1].right
        words = [w._replace(y=base.y if HANGING.match(w.text) else w.y + shift) for w in words]
        joined[-1][-1] += [words[0]._replace(after_space=is_full_size), *words[1:]]
    return joined


def _base(words: list[Word]) -> Word:
    """Return a word that stands on the baseline: a relation's sign, or the first large word."""
    level = [word for word in words if not HANGING.match(word.text)] or words
    return max(level, key=lambda word: (round(word.style.size), bool(RELATION.match(word.text))))


def _is_stacked(before: list[Word], words: list[Word], edge: float) -> bool:
    """Tell whether words go on to the right of a line with a formula, and start no new line."""
    base, first = _base(before), words[0]
    em = base.style.size
    is_beside = edge - em < first.left < max(word.right for word in before) + 4 * em
    is_near = abs(first.y - base.y) < 0.1 * em or (is_beside and abs(first.y - base.y) < 1.8 * em)
    is_onward = first.left > max(edge - em, before[0].left)
    return is_near and is_onward and any(RELATION.search(w.text) for w in [*before[-30:], first])


def _line(parts: list[list[Word]]) -> Line:
    words = [word for part in parts for word in part]
    if words[0].text == "o" and words[0].style.is_fixed and not words[-1].style.is_fixed:
        parts[0][0] = words[0]._replace(text="◦")  # Word's bullet for the second level
    weights: defaultdict[float, float] = defaultdict(float)
    for word in words:
        weights[word.style.size] += len(word.text) * word.style.size**2
    size = max(weights, key=weights.__getitem__)
    y = median(word.y for word in words if word.style.size == size)
    cells = tuple(
        Cell(_text(part, size, y), min(w.left for w in part), max(w.right for w in part))
        for part in parts
    )
    styles = [word.style for word in words if any(map(str.isalpha, word.text))]
    styles = styles or [word.style for word in words]
    return Line(
        cells,
        " ".join(cell.text for cell in cells),
        min(cell.left for cell in cells),
        max(cell.right for cell in cells),
        y,
        size,
        all(style.is_bold for style in styles),
        all(style.is_fixed for style in styles),
    )


def _text(words: list[Word], size: float, y: float) -> str:
    """Join the words of a cell, in a line of this size and baseline."""
    stretches: list[tuple[int, list[str]]] = []  # each is lowered (-1), on the line or raised (1)
    for index, word in enumerate(words):
        rise = 0 if word.style.is_rough else (y - word.y) / size
        is_small = word.style.size < 0.9 * size
        height = (rise > (0.2 if is_small else 0.28)) - (is_small and rise < -0.08)
        if index and (word.after_space or _gap(words[index - 1], word) > WORD_GAP * size):
            if stretches[-1][0] and stretches[-1][0] != height:
                stretches.append((0, []))
            stretches[-1][1].append(" ")
        if not stretches or stretches[-1][0] != height:
            stretches.append((height, []))
        is_bullet = not index and SYMBOL_BULLET.fullmatch(word.text)
        stretches[-1][1].append("•" if is_bullet else word.text)
    pieces = []
    for height, texts in stretches:
        text = "".join(texts)
        if height:
            pieces.append(f"{UP}{text}{DOWN}" if height > 0 else subscript(text))
        else:
            pieces.append(RAISED_CHARACTERS.sub(lambda m: UP + m[0].translate(DIGITS) + DOWN, text))
    return "".join(pieces)
