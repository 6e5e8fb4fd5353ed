"""The words of a PDF's page, as PDFium gives them."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

from pypdfium2 import PdfDocument, PdfPage, PdfTextPage
from pypdfium2 import raw as pdfium

from .pdf_sight import WHITE, Canvas, Style, Word, seen

MAX_CHARACTERS = 200_000  # on one page
BOLD = re.compile(rb"(?i)bold|black|heavy|demi|-medi(?!um)|(cm|sf|ec)(ss)?bx|cmb\d")
FIXED = re.compile(rb"(?i)courier|mono(?!type)|monl|consol|menlo|typewriter|(cm|sf|ec|tx)tt")
SYMBOLS = re.compile(rb"(?i)cm(b?sy|ex|mi)|ms[ab]m|math|symbol")
FORCE_BOLD = 1 << 18  # a font's flag
SKEW = 0.1  # of a quarter turn, which text on a scan may lean
LINE_END_HYPHEN = "\x02"  # PDFium's sign for it
# Each accent that stands alone, with its combining form.
ACCENTS = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸"}
ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"}
LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
# TeX's fonts may name no characters. Their codes are those of Latin-1, and these.
TEX_CODES = {
    **dict(zip("\x0b\x0c\x0d\x0e\x0f\x1b\x1c\x1d\x1e\x1f", LIGATURES * 2, strict=True)),
    **dict(zip("\x10\x11\x15\x16\x84\x85\x88", "“”–—†‡•", strict=True)),
}
# The fonts of TeX's large signs have several sizes of each, under the codes of other characters.
EXTENSION = re.compile(rb"(?i)cmex|mathextension|[tp]xex")
LARGE_SIGNS = {"∑": "PX", "∏": "QY", "∫": "RZ", "⋃": "S[", "⋂": "T\\", "√": "pqrs"}
LARGE_CODES = {code: sign for sign, codes in LARGE_SIGNS.items() for code in codes}
FALSE_RETURN = re.compile("(?<=[A-Za-z])↵")  # what macOS makes of TeX's ligature "ff"
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
UNNAMED_LETTER = re.compile(rf"(?<=[^\W\d]){CONTROLS.pattern}(?=[^\W\d])")


class UnreadablePage(Exception):
    """Raised with the cause why a page is left out."""


class Sheet(NamedTuple):
    """What can be seen on a page, turned so that most of its text is upright.

    words: the upright words, in the order in which they are drawn.
    sideways: the words that run in another direction.
    is_picture: whether much of the page is a picture.
    """

    words: list[Word]
    sideways: list[Word]
    height: float
    is_picture: bool


def sheet_of(document: PdfDocument, index: int) -> Sheet:
    """Return what can be seen on a page. Raises PdfiumError or UnreadablePage if it cannot."""
    with closing(_loaded(document, index)) as page, closing(page.get_textpage()) as letters:
        if letters.count_chars() > MAX_CHARACTERS:
            raise UnreadablePage(f"left out, since it has over {MAX_CHARACTERS:,} characters.")
        runs = list(_runs(letters))
        _check_fonts(letters, runs)
        turns: Counter[int | None] = Counter()
        for run in runs:
            turns[run.style.turns] += len(run.text)
        canvas = Canvas(page, max(range(4), key=turns.__getitem__))
        words = seen([_word(letters, run, canvas) for run in runs], canvas)
    upright = [word for word in words if word.style.turns == canvas.turns]
    sideways = [word for word in words if word.style.turns != canvas.turns]
    return Sheet(upright, sideways, canvas.height, canvas.is_picture)


class _Run(NamedTuple):
    """Characters in one style with no space between them, from index `first` to `last`."""

    text: str
    first: int
    last: int
    style: Style
    origin: tuple[float, float]
    after_space: bool


def _loaded(document: PdfDocument, index: int) -> PdfPage:
    """Load a page with the values of its form fields as text, and without its comments."""
    page, are_fields = document[index], []
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        are_fields.append(pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_WIDGET)
        pdfium.FPDFPage_CloseAnnot(annotation)
    if not any(are_fields):
        return page
    for number in reversed(range(len(are_fields))):
        if not are_fields[number]:
            pdfium.FPDFPage_RemoveAnnot(page, number)
    pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
    page.close()
    return document[index]


def _runs(letters: PdfTextPage) -> Iterator[_Run]:
    handle, matrix = letters.raw, pdfium.FS_MATRIX()
    fonts: dict[bytes, tuple[bool, bool, bool]] = {}
    text, first, after_space, owner = "", 0, False, b""
    style, origin = Style(), (0.0, 0.0)
    for index in range(count := letters.count_chars()):
        character = chr(min(pdfium.FPDFText_GetUnicode(handle, index), 0x10FFFF))
        if character < " " or character in TEX_CODES or character in LARGE_CODES:
            character = _meaning(handle, index, character)
        if character.isspace():
            if text:
                yield _Run(text, first, index - 1, style, origin, after_space)
            # PDFium also breaks the line after an exponent, where there may be no space.
            text, after_space = "", character not in "\r\n" or (after_space and not text)
            continue
        drawn = pdfium.FPDFText_GetTextObject(handle, index)
        if (address := bytes(drawn)) != owner:
            pdfium.FPDFText_GetMatrix(handle, index, matrix)
            new = _style(drawn, matrix, fonts)
            across = abs(matrix.e - origin[0] if new.turns in (1, 3) else matrix.f - origin[1])
            if text and (new != style or across > 0.05 * style.size):
                yield _Run(text, first, index - 1, style, origin, after_space)
                text, after_space = "", False
            owner, style, origin = address, new, (matrix.e, matrix.f)
        first = first if text else index
        text += character
    if text:
        yield _Run(text, first, count - 1, style, origin, after_space)


def _meaning(handle: Any, index: int, character: str) -> str:
    """Return what a character stands for if its font does not name it, or else itself."""
    if character == LINE_END_HYPHEN and pdfium.FPDFText_IsHyphen(handle, index) == 1:
        return "-"
    if pdfium.FPDFText_HasUnicodeMapError(handle, index) != 1:
        return character
    name = _name(pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(handle, index)))
    if EXTENSION.search(name):
        return LARGE_CODES.get(character, "\0")
    if character not in TEX_CODES:
        return character
    return "\0" if SYMBOLS.search(name) else TEX_CODES[character]


def _name(font: Any) -> bytes:
    name = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(font, name, len(name))
    return name.value


def _style(drawn: Any, matrix: Any, fonts: dict[bytes, tuple[bool, bool, bool]]) -> Style:
    """Return the style of a text object. `fonts` keeps what is known of the page's fonts."""
    font = pdfium.FPDFTextObj_GetFont(drawn)
    if (address := bytes(font)) not in fonts:
        name = _name(font)
        fonts[address] = (
            bool(BOLD.search(name) or max(pdfium.FPDFFont_GetFlags(font), 0) & FORCE_BOLD),
            bool(FIXED.search(name)),
            pdfium.FPDFFont_GetIsEmbedded(font) == 1,
        )
    size = ctypes.c_float()
    pdfium.FPDFTextObj_GetFontSize(drawn, size)
    red, green, blue, alpha = (ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint())
    has_colour = pdfium.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(drawn)
    is_filled = bool(has_colour) and mode == pdfium.FPDF_TEXTRENDERMODE_FILL
    a, b = matrix.a * size.value, matrix.b * size.value
    turns = math.atan2(b, a) / (math.pi / 2)
    height = abs((a * matrix.d - b * matrix.c) * size.value) / (math.hypot(a, b) or 1)
    if not math.isfinite(height):
        return Style()
    return Style(
        round(height, 1),
        round(turns) % 4 if abs(turns - round(turns)) < SKEW else None,
        *fonts[address],
        is_white=is_filled and min(red.value, green.value, blue.value) >= WHITE,
        is_clear=mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or (is_filled and not alpha.value),
    )


def _check_fonts(letters: PdfTextPage, runs: list[_Run]) -> None:
    """Raise UnreadablePage if most glyphs name no character, and their codes are not ASCII's."""
    unnamed = "".join(
        run.text for run in runs if pdfium.FPDFText_HasUnicodeMapError(letters.raw, run.first) == 1
    )
    is_most = 2 * len(unnamed) > sum(len(run.text) for run in runs)
    if is_most and 4 * len(re.findall("[a-z]", unnamed)) < len(unnamed):
        raise UnreadablePage("left out, since its fonts do not name their letters. Run OCR on it.")


def _word(letters: PdfTextPage, run: _Run, canvas: Canvas) -> Word:
    one, other = _box(letters, run.first, canvas), _box(letters, run.last, canvas)
    left, right = min(one[0], other[0]), max(one[2], other[2])
    text, style = run.text, run.style
    if not text.isascii() or "`" in text:
        text = FALSE_RETURN.sub("ff", _accented(letters, run, canvas))
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    if style.turns == canvas.turns:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(letters.raw, run.first, x, y)
        baseline = canvas.upright(x.value, y.value)[1]
    else:
        baseline = (one[1] + other[3]) / 2
    if style.size < 1.5 < (width := (right - left) / len(text or " ")):
        style = style._replace(size=round(2 * width), is_rough=True)  # a bitmap font has no size
    if not text.isprintable():
        text = CONTROLS.sub("", UNNAMED_LETTER.sub("\ufffd", text))
    return Word(text, left, right, baseline, style, run.after_space)


def _box(letters: PdfTextPage, index: int, canvas: Canvas) -> tuple[float, float, float, float]:
    box = pdfium.FS_RECTF()
    pdfium.FPDFText_GetLooseCharBox(letters.raw, index, box)
    return canvas.box(box.left, box.bottom, box.right, box.top)


def _accented(letters: PdfTextPage, run: _Run, canvas: Canvas) -> str:
    """Return a run's text with each accent that is drawn over the next letter joined to it."""
    characters = list(run.text)
    for at in range(min(len(characters) - 1, run.last - run.first)):
        if accent := ACCENTS.get(characters[at]):
            mark, letter = (_box(letters, run.first + i, canvas) for i in (at, at + 1))
            if letter[0] < (mark[0] + mark[2]) / 2 < letter[2]:
                joined = unicodedata.normalize("NFC", characters[at + 1].replace("ı", "i") + accent)
                characters[at : at + 2] = "", joined
    return "".join(characters)
