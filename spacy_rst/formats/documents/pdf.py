"""PDF files, read with PDFium.

A PDF holds letters at places, so its structure is inferred, in this order: `pdf_words` finds the
words that can be seen, `pdf_lines` joins them, `pdf_margins` drops running headers and footers,
`pdf_order` finds the reading order, `pdf_blocks` the blocks, `pdf_notes` the footnotes and
`pdf_headings` the headings. Then `pdf_elements` joins what a page or a column divides.
"""

from itertools import groupby
from threading import Lock

from pypdfium2 import PdfDocument, PdfiumError
from pypdfium2 import raw as pdfium

from ..source import Source
from .archive import ENCRYPTED, wrong_kind
from .elements import Element
from .pdf_blocks import blocks_of
from .pdf_damage import DAMAGED, page_faults
from .pdf_elements import elements_of
from .pdf_headings import Outline, mark_headings, outline_key
from .pdf_lines import Page, page_of
from .pdf_margins import drop_margins
from .pdf_notes import mark_notes
from .pdf_words import UnreadablePage, sheet_of

PDFIUM = Lock()  # PDFium is not thread-safe, even across documents
HEADER_WITHIN = 1024  # bytes
SCANNED = "scanned, or only a picture. Text in pictures is left out, so run OCR on the file first."
LOCKED = {
    pdfium.FPDF_ERR_PASSWORD: ENCRYPTED,
    pdfium.FPDF_ERR_SECURITY: "it is encrypted for certain readers. Save a copy that is not.",
}


def elements(source: Source) -> list[Element]:
    """Return the elements of a PDF in reading order, and warn of the pages that cannot be read.

    Raises RstError if the file is encrypted, truncated or no PDF, or if no page has text.
    """
    data = source.path.read_bytes()
    if b"%PDF-" not in data[:HEADER_WITHIN] or data.startswith(b"PK"):
        raise wrong_kind(source)
    is_cut = data.rfind(b"%%EOF") <= data.rfind(b"obj")
    with PDFIUM, _opened(source, data, is_cut) as document:
        faults = page_faults(source, document)
        pages = _pages(document, faults)
        outline = _outline(document)
    drop_margins(pages)
    for page in pages:
        if page.is_picture and not (page.lines or page.sideways):
            faults.setdefault(page.number, SCANNED)
    _report(source, faults, is_cut, any(page.lines or page.sideways for page in pages))
    blocks = blocks_of(pages)
    mark_notes(blocks)
    mark_headings(blocks, outline)
    return elements_of(blocks)


def _opened(source: Source, data: bytes, is_cut: bool) -> PdfDocument:
    try:
        return PdfDocument(data)
    except PdfiumError as error:
        cause = "it is cut short. Copy or download it again." if is_cut else "it is damaged."
        is_locked = b"/Encrypt" in data and error.err_code in LOCKED  # the code can be a stale one
        raise source.error("contents", LOCKED[error.err_code] if is_locked else cause) from None


def _pages(document: PdfDocument, faults: dict[int, str]) -> list[Page]:
    """Return the pages that can be read, wholly or in part, and add the others to the faults."""
    pages = []
    for number in range(1, len(document) + 1):
        if faults.get(number, DAMAGED) == DAMAGED:
            try:
                pages.append(page_of(sheet_of(document, number - 1), number))
            except PdfiumError:
                faults[number] = DAMAGED
            except UnreadablePage as cause:
                faults[number] = str(cause)
    return pages


def _outline(document: PdfDocument) -> Outline:
    outline: Outline = {}
    for bookmark in document.get_toc():
        if (target := bookmark.get_dest()) and (index := target.get_index()) is not None:
            try:
                outline.setdefault(outline_key(index + 1, bookmark.get_title()), bookmark.level + 1)
            except UnicodeDecodeError:
                continue
    return outline


def _report(source: Source, faults: dict[int, str], is_cut: bool, has_text: bool) -> None:
    """Warn once for each cause, or raise RstError with all causes if no text is left."""
    problems = [("contents", "it is cut short, so text may be missing.")] if is_cut else []
    for cause in dict.fromkeys(faults.values()):
        problems.append((_named(sorted(n for n in faults if faults[n] == cause)), cause))
    if not has_text:
        causes = (f" {place.capitalize()}: {cause}" for place, cause in problems)
        raise source.error("contents", f"it holds no text that can be read.{''.join(causes)}")
    for problem in problems:
        source.warn(*problem)


def _named(numbers: list[int]) -> str:
    """Return a place such as "page 3" or "pages 2-5, 9"."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {listed}" if numbers[1:] else f"page {listed}"
