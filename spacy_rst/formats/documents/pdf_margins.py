"""The running headers, footers and page numbers of a PDF.

They stand apart at the top or the foot of a page, and recur on the pages near it, with the same
words or with a number that counts on. Where nothing recurs, only the very edge of a page counts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...text.lines import SENTENCE_END
from .pdf_lines import RAISED, UP, Line, Page, usual_size

EDGE, MARGIN = 0.075, 0.2  # shares of a page's height
BAND_GAP = 1.7  # ems between baselines, beyond which two lines stand apart
MOST_BAND_LINES = 8
NEAR = (-2, -1, 1, 2)  # pages
NUMBER = re.compile(r"\d{1,5}|\b(?=[ivx]+\b)x{0,3}(?:ix|iv|v?i{0,3})(?<=[ivx])\b")
BARE_NUMBER = re.compile(rf"[-–—\[(|\s]*({NUMBER.pattern})[-–—\])|\s]*")
PAGE_OF = re.compile(r"(?i)(page|p\.|seite|página|pagina) ?\d+( ?(of|von|sur|de|di|van|/) ?\d+)?")
ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10}


class _Band(NamedTuple):
    """The lines that stand together in a page's margin.

    gap: the distance to the rest of the page, in ems.
    is_at_edge: whether they are all at the very edge.
    inside: the next few lines towards the middle of the page.
    """

    lines: list[Line]
    is_top: bool
    gap: float
    is_at_edge: bool
    inside: list[Line]


def drop_margins(pages: list[Page]) -> None:
    """Take running headers, running footers and page numbers out of the pages' lines."""
    size = usual_size(line for page in pages for line in page.lines)
    bands = {page.number: [*_bands(page, True), *_bands(page, False)] for page in pages}
    running = _running(pages, bands, size)
    if all(not page.is_picture and running[page.number] >= set(page.lines) for page in pages):
        running.clear()  # the pages are alike, and there is no body that these could be beside
    for page in pages:
        dropped = running[page.number] | set(_evident(page, bands[page.number], size))
        page.lines = [line for line in page.lines if line not in dropped]


def _bands(page: Page, is_top: bool) -> Iterator[_Band]:
    """Yield the bands at one end of a page, from the edge inwards. A footnote ends them."""

    def depth(line: Line) -> float:
        return line.y / page.height if is_top else 1 - line.y / page.height

    marks = {mark for line in page.lines for mark in RAISED.findall(line.text)}
    lines, start = sorted(page.lines, key=depth), 0
    for end, line in enumerate(lines, 1):
        is_note = not is_top and (line.text[0] == UP or line.text.split(" ")[0] in marks)
        if depth(line) > MARGIN or end - start > MOST_BAND_LINES:
            return
        if is_note and not BARE_NUMBER.fullmatch(line.text):
            return
        inner = lines[end] if end < len(lines) else None
        gap = abs(inner.y - line.y) / min(line.size, inner.size) if inner else page.height
        if gap > BAND_GAP or (inner and depth(line) < EDGE < depth(inner)):
            yield _Band(
                lines[start:end],
                is_top,
                gap,
                depth(line) < EDGE,
                lines[end : end + MOST_BAND_LINES],
            )
            start = end


def _running(
    pages: list[Page], bands: dict[int, list[_Band]], size: float
) -> defaultdict[int, set[Line]]:
    """Return, by page, the lines that recur, and those that stand where most lines recur."""
    places = defaultdict(list)
    for number in bands:
        for line in (line for band in bands[number] for line in band.lines):
            for key in _keys(line, number):
                places[number, key].append(line.y)

    def recurs(line: Line, number: int, steps: tuple[int, ...], is_exact: bool = False) -> bool:
        keys = _keys(line, number)[: 1 if is_exact else None]
        heights = (
            y for step in steps for key in keys for y in places.get((number + step, key), ())
        )
        return any(abs(y - line.y) < line.size for y in heights)

    filled = Counter(round(line.y) for page in pages for line in page.lines)
    recurring = Counter(
        round(line.y)
        for number in bands
        for band in bands[number]
        for line in band.lines
        if recurs(line, number, NEAR)
    )
    recurring |= _changing_headers(bands)
    running = defaultdict(set)
    for number in bands:
        closed = set()  # the ends of the page at which the body has begun
        for band in bands[number]:
            for line in band.lines if band.is_top not in closed else ():
                y = round(line.y)
                is_usual = 2 * recurring[y] >= filled[y]
                if line.size > 1.1 * size or (line.is_bold and line.size >= size):
                    is_number = BARE_NUMBER.fullmatch(line.text) and recurs(line, number, NEAR)
                    # What looks like a heading is one where it first stands.
                    is_running = is_number or recurs(line, number, NEAR[:2], is_exact=True)
                elif recurs(line, number, NEAR):
                    is_running = is_usual or band.is_at_edge or band.gap > 2.5
                else:
                    is_running = is_usual and not SENTENCE_END.search(
                        line.text.rstrip("0123456789")
                    )
                if is_running:
                    running[number].add(line)
            if running[number].isdisjoint(band.lines):
                closed.add(band.is_top)
    return running


def _changing_headers(bands: dict[int, list[_Band]]) -> Counter[int]:
    """Count the lines that stand apart atop a page, at each height where one parts a sentence.

    A header that names the section may never recur, but the body goes on below it in lower case.
    """
    counts: Counter[int] = Counter()
    heights = set()
    for band in (page[0] for page in bands.values() if page and page[0].is_top):
        line, inside = band.lines[-1], band.inside
        step = min((b.y - a.y for a, b in pairwise(inside) if b.y - a.y > a.size), default=0)
        if step and inside[0].y - line.y > 1.5 * step:
            counts[round(line.y)] += 1
            first = min(inside, key=lambda other: (other.y > inside[0].y + step, other.left))
            if first.text[0].islower() and not line.text[0].islower():
                heights.add(round(line.y))
    return Counter({y: counts[y] for y in heights if counts[y] > 1})


def _keys(line: Line, number: int) -> list[tuple[str, int | None]]:
    """Return what a line shares with its like on other pages: its text, or a way of counting."""
    keys: list[tuple[str, int | None]] = [(line.text, None)]
    for match in NUMBER.finditer(line.text[:200]):
        rest = line.text[: match.start()] + "#" + line.text[match.end() :]
        is_own_cell = match[0] in (line.cells[0].text, line.cells[-1].text)
        keys.append(("#" if is_own_cell else rest, _value(match[0]) - number))
    return keys


def _value(number: str) -> int:
    if number.isdigit():
        return int(number)
    digits = [ROMAN_DIGITS[digit] for digit in number]
    return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))


def _evident(page: Page, bands: list[_Band], size: float) -> Iterator[Line]:
    """Yield the lines of the outermost bands that show on their own that they are no body text."""
    has_footer = False
    for is_top in (False, True):
        band = next((band for band in bands if band.is_top == is_top), None)
        if not band or band.gap <= BAND_GAP:
            continue
        is_announced = not is_top and any(line.text[-1] == ":" for line in band.inside[:1])
        ends = [cell.text for line in band.lines for cell in (line.cells[0], line.cells[-1])]
        numbers = [_value(match[1]) for text in ends if (match := BARE_NUMBER.fullmatch(text))]
        is_small = all(line.size < 0.95 * size for line in band.lines)
        is_label = not any(
            line.size > 1.05 * size or line.text[0].islower() or line.text[-1] in ".!?:,;"
            for line in band.lines
        )
        is_row = max(line.y for line in band.lines) - min(line.y for line in band.lines) < size
        is_far = band.is_at_edge and band.gap > 3 and len(band.lines) < len(page.lines)
        is_own_number = is_row and page.number in numbers and band.lines[0].size <= size
        is_page_number = (
            (is_own_number and band.gap > (3 if is_announced else 2))
            or (is_small and (band.is_at_edge or (is_top and is_row)))
            or (band.is_at_edge and not is_top and not is_announced)
        )
        if (
            (numbers and is_page_number)
            or (is_row and any(map(PAGE_OF.fullmatch, ends)))
            or (is_far and is_label and not is_announced and (is_small or has_footer or not is_top))
        ):
            has_footer = band.is_at_edge and not numbers
            yield from band.lines
