"""Which words of a PDF's page a reader sees.

There are many ways to hide text: in the colour of its ground, under a box, outside a clipping path
or on a layer that is off. So the page is drawn, and a word counts if there is contrast where it is.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property, partial
from statistics import median
from typing import Any, NamedTuple

import numpy
from pypdfium2 import PdfMatrix, PdfPage
from pypdfium2 import raw as pdfium

Box = tuple[float, float, float, float]  # left, top, right and bottom

DRAWN = (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE)
CORE = re.compile(r"[^\W_]{3,}")  # a word without its punctuation
SMALLEST_TYPE = 1.5  # points
DISPLAY_TYPE = 18  # points. From here on text may be shaded, which PDFium reports as white.
WHITE, LEAST_CONTRAST = 250, 8  # of 255
MAX_PIXELS = 2000  # along a page's longer side
PICTURE_SHARE = 0.25  # of a page
OUTLINE_SEGMENTS = 2000  # in the paths of a page, as when its letters were turned into curves


class Style(NamedTuple):
    """How text is drawn.

    size: the type size in points.
    turns: its direction in quarter turns anticlockwise, or None if it is oblique.
    is_clear: whether it is drawn without ink.
    is_rough: whether its size and place are estimates, as those of OCR are.
    """

    size: float = 0
    turns: int | None = 0
    is_bold: bool = False
    is_fixed: bool = False
    is_embedded: bool = False
    is_white: bool = False
    is_clear: bool = False
    is_rough: bool = False


class Word(NamedTuple):
    """A word, or a part of one that has a style of its own. `y` is its baseline."""

    text: str
    left: float
    right: float
    y: float
    style: Style
    after_space: bool


class Canvas:
    """A page that is turned upright, with places in points from its top left corner.

    turns: the direction of the page's text, in quarter turns anticlockwise.
    The attributes `paths` and `pictures` have the boxes of what is drawn beside text, and
    `is_picture` tells whether that is much of the page.
    """

    def __init__(self, page: PdfPage, turns: int) -> None:
        self.page, self.turns, self._edges = page, turns, page.get_bbox()
        _, _, self.width, self.height = self.box(*self._edges)
        self._scale = min(1, MAX_PIXELS / max(self.width, self.height, 1))
        self.paths: list[Box] = []
        self.pictures: list[Box] = []
        segments = 0
        for shape, kind, bounds in _shapes(page):
            if math.isfinite(sum(bounds)):
                is_path = kind == pdfium.FPDF_PAGEOBJ_PATH
                (self.paths if is_path else self.pictures).append(self.box(*bounds))
                segments += pdfium.FPDFPath_CountSegments(shape) if is_path else 0
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in self.pictures)
        is_covered = area > PICTURE_SHARE * self.width * self.height
        self.is_picture = is_covered or segments > OUTLINE_SEGMENTS

    def upright(self, x: float, y: float) -> tuple[float, float]:
        """Return the place of a point that is given in the PDF's own coordinates."""
        left, bottom, right, top = self._edges
        distances = (x - left, y - bottom, right - x, top - y)
        return distances[self.turns], distances[self.turns - 1]

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        """Return the place of a rectangle that is given in the PDF's own coordinates."""
        (x, y), (u, v) = self.upright(left, top), self.upright(right, bottom)
        return min(x, u), min(y, v), max(x, u), max(y, v)

    def pixels(self, left: float, top: float, right: float, bottom: float) -> numpy.ndarray:
        """Return the greys in a box, from 0 for black to 255 for white."""
        x, y = max(int(left * self._scale), 0), max(int(top * self._scale), 0)
        u, v = max(int(right * self._scale), x + 1), max(int(bottom * self._scale), y + 1)
        return self._picture[y : v + 1, x : u + 1]

    @cached_property
    def _picture(self) -> numpy.ndarray:
        self.page.set_rotation(0)
        with closing(self.page.render(self._scale, grayscale=True, draw_annots=False)) as bitmap:
            greys = bitmap.to_numpy().reshape(bitmap.height, bitmap.width)
            return numpy.rot90(greys, -self.turns).copy()


def _shapes(page: PdfPage) -> Iterator[tuple[Any, int, Box]]:
    """Yield each path and picture, also those in forms, with its kind and its bounds."""
    count = pdfium.FPDFPage_CountObjects(page)
    waiting = [(map(partial(pdfium.FPDFPage_GetObject, page.raw), range(count)), PdfMatrix())]
    edges, inner = [ctypes.c_float() for _ in range(4)], pdfium.FS_MATRIX()
    while waiting:
        shapes, matrix = waiting.pop()
        for shape in shapes:
            kind = pdfium.FPDFPageObj_GetType(shape)
            if kind == pdfium.FPDF_PAGEOBJ_FORM and pdfium.FPDFPageObj_GetMatrix(shape, inner):
                indices = range(pdfium.FPDFFormObj_CountObjects(shape))
                parts = map(partial(pdfium.FPDFFormObj_GetObject, shape), indices)
                waiting.append((parts, PdfMatrix.from_raw(inner).multiply(matrix)))
            elif kind in DRAWN and pdfium.FPDFPageObj_GetBounds(shape, *edges):
                yield shape, kind, matrix.on_rect(*(edge.value for edge in edges))


def seen(words: list[Word], canvas: Canvas) -> list[Word]:
    """Return the words that a reader sees, with "•" for a bullet that is drawn as a shape.

    Text without ink is kept only as the OCR layer of a scan, where it is most of the page's text.
    """
    words = [
        word
        for word in words
        if word.text
        and word.style.size >= SMALLEST_TYPE
        and -word.style.size < word.y < canvas.height + word.style.size
        and -canvas.width < word.left < canvas.width
        and 0 < word.right < 2 * canvas.width
    ]
    if canvas.is_picture and canvas.pictures:
        lefts, tops, rights, bottoms = zip(*canvas.pictures, strict=True)
        left, top, right, bottom = min(lefts), min(tops), max(rights), max(bottoms)
        clear = (word for word in words if word.style.is_clear)
        if 2 * sum(left <= w.left <= right and top <= w.y <= bottom for w in clear) > len(words):
            return _evened(words)
    words = [word for word in words if not word.style.is_clear and _shows(word, canvas)]
    if 2 * sum(word.style.is_rough for word in words) > len(words):
        return _evened(words)
    return _with_paths(words, canvas.paths)


def _shows(word: Word, canvas: Canvas) -> bool:
    size = word.style.size
    if word.style.turns != canvas.turns:
        greys = canvas.pixels(word.left, word.y - size / 2, word.right, word.y + size / 2)
    elif core := CORE.search(word.text):
        # The inset keeps the edge of a box that covers the word from being taken for the word.
        step, inset = (word.right - word.left) / len(word.text), min(1.5, size / 4)
        left, right = word.left + step * core.start(), word.left + step * core.end()
        greys = canvas.pixels(left + inset, word.y - size / 2, right - inset, word.y)
    else:
        above, below = (0.6, 0) if word.text.isalnum() else (0.8, 0.2)
        greys = canvas.pixels(word.left, word.y - above * size, word.right, word.y + below * size)
    if not greys.size:
        return False
    if word.style.is_white and size < DISPLAY_TYPE:
        ground = canvas.pixels(word.left, word.y - 0.8 * size, word.right, word.y + 0.2 * size)
        if (ground >= WHITE).mean() > 0.45:
            return False  # any contrast is that of other text
    may_lack_glyphs = not (word.style.is_embedded or word.text.isascii())  # on this machine
    return may_lack_glyphs or bool(greys.max() - greys.min() >= LEAST_CONTRAST)


def _evened(words: list[Word]) -> list[Word]:
    """Give the words that are near the usual size that size, since estimates of it scatter."""
    usual = median(word.style.size for word in words)
    styles = {
        style: style._replace(
            size=usual if style.size < 1.4 * usual else style.size, is_fixed=False, is_rough=True
        )
        for style in {word.style for word in words}
    }
    return [word._replace(style=styles[word.style]) for word in words]


def _with_paths(words: list[Word], paths: list[Box]) -> list[Word]:
    """Leave out the words that are struck through, and add the bullets that are shapes."""
    rows = defaultdict(
        list
    )  # by height, the words whose lower-case letters have their middle there
    for index, word in enumerate(words if paths else ()):
        size = min(word.style.size, 100)
        for y in range(round(word.y - 0.45 * size), round(word.y - 0.2 * size) + 1):
            rows[y].append(index)
    struck, bulleted = set(), set()
    for left, top, right, bottom in paths[:OUTLINE_SEGMENTS]:  # more would be a drawing
        width, height, row = right - left, bottom - top, rows[round((top + bottom) / 2)]
        if height <= 2.5 and width > 2 * height:
            under = [i for i in row if left - 2 < words[i].left and words[i].right < right + 2]
            # A line of a chart or a table does not begin and end with the words.
            if under and width < words[under[-1]].right - words[under[0]].left + 10:
                struck.update(under)
        elif row and 2 < width < 8 and abs(width - height) < 1:
            first = min(row, key=lambda i: abs(words[i].left - right))
            begins_line = not first or abs(words[first - 1].y - words[first].y) > height
            if begins_line and 0 < words[first].left - right < 1.5 * words[first].style.size:
                bulleted.add(first)
    result = []
    for index, word in enumerate(words):
        if index in bulleted:
            size = word.style.size
            result.append(
                word._replace(text="•", left=word.left - size, right=word.left - size / 2)
            )
        if index not in struck:
            result.append(word)
    return result
