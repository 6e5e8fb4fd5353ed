"""The pages of a PDF whose instructions are damaged, or too large to read.

PDFium shows a damaged page as blank or half full, and has no way to say so. So pypdf looks at the
streams, in a copy that PDFium has repaired and decrypted.
"""

import io
import logging
import re
import zlib
from typing import Any

from pypdf import PdfReader
from pypdf.errors import PyPdfError
from pypdf.filters import ASCII85Decode
from pypdf.generic import DictionaryObject, StreamObject
from pypdfium2 import PdfDocument, PdfiumError
from pypdfium2 import raw as pdfium

from ..source import Source

# Both limits count bytes of drawing instructions, which leaves out pictures and fonts.
MAX_PAGE, MAX_UNPACKED = 25_000_000, 200_000_000
DAMAGED = "damaged, so text may be missing."
TOO_LARGE = f"left out, since it unpacks to more than the limit of {MAX_PAGE // 10**6} MB a page."
# How a page's instructions end: in an operator or a comment, if there are any.
ENDING = re.compile(
    rb"(\A|%[^\r\n]*|(?<![A-Za-z/])(E[TIX]|EMC|B[TX]|[BD]DC|BMC|Do|sh|cm|re|ri|[gc]s|CS|rg|RG|scn?"
    rb"|SCN?|T[cwzLfrsdDmjJ*]|[fBbW]\*?|[qQSsFnhmlcvywJjMdigGkK'\"]))\Z"
)

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or Python prints its remarks


def page_faults(source: Source, document: PdfDocument) -> dict[int, str]:
    """Return DAMAGED or TOO_LARGE for the number of each page that is so.

    Raises RstError if all pages together unpack to more than the limit.
    """
    size, copy = pdfium.FS_SIZEF(), io.BytesIO()
    indices = range(len(document))
    present = [i + 1 for i in indices if pdfium.FPDF_GetPageSizeByIndexF(document, i, size)]
    try:
        document.save(copy, flags=pdfium.FPDF_REMOVE_SECURITY)
        pages = dict(zip(present, PdfReader(copy).pages, strict=True))
    except (PdfiumError, PyPdfError, ValueError):
        source.warn("contents", "its list of pages is damaged, so text may be missing.")
        return {}
    faults, total = {}, 0
    for number, page in pages.items():
        unpacked, is_whole = _measured(page)
        total += unpacked
        if total > MAX_UNPACKED:
            cause = f"it unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB. Split it."
            raise source.error("contents", cause)
        if unpacked > MAX_PAGE or not is_whole:
            faults[number] = TOO_LARGE if unpacked > MAX_PAGE else DAMAGED
    return faults


def _measured(page: DictionaryObject) -> tuple[int, bool]:
    """Return the size of a page's instructions, with the forms they draw, and if they are whole."""
    contents = _entry(page, "/Contents") if "/Contents" in page else []
    parts = contents if isinstance(contents, list) else [contents]
    waiting = [([part and part.get_object() for part in parts], page)]
    size, is_whole, seen = 0, True, set()
    while waiting:
        streams, owner = waiting.pop()
        pieces = []
        for stream in streams:
            piece = _unpacked(stream)
            pieces.append(piece or b"")
            is_whole &= piece is not None
            size += len(pieces[-1])
            if size > MAX_PAGE:
                return size, is_whole
        instructions = b" ".join(pieces).rstrip()
        is_whole &= bool(ENDING.search(instructions.removesuffix(b"\0").rstrip()[-200:]))
        drawn = _entry(_entry(owner, "/Resources"), "/XObject")
        for name in set(re.findall(rb"(/[\w.+-]{1,127})\s+Do\b", instructions)):
            form = _entry(drawn, name.decode())
            if _entry(form, "/Subtype") == "/Form" and id(form) not in seen:
                seen.add(id(form))
                waiting.append(([form], form))
    return size, is_whole


def _entry(dictionary: Any, key: str) -> Any:
    """Return a value with its reference followed, or None if a damaged file lacks it."""
    value = dictionary.get(key) if isinstance(dictionary, DictionaryObject) else None
    return None if value is None else value.get_object()


def _unpacked(stream: Any) -> bytes | None:
    """Return a stream's data up to just past the limit, or None if it is missing or corrupt.

    pypdf's own decoding will not do, since it too passes over corrupt data.
    """
    if not isinstance(stream, StreamObject):
        return None
    data, filters = StreamObject.get_data(stream), _entry(stream, "/Filter") or []
    try:
        for name in filters if isinstance(filters, list) else [filters]:
            if name == "/ASCII85Decode":
                data = ASCII85Decode.decode(data)
            elif name == "/FlateDecode" and "/DecodeParms" not in stream:
                data = zlib.decompressobj().decompress(data, MAX_PAGE + 1)
            else:
                return stream.get_data()
    except (zlib.error, PyPdfError, ValueError, NotImplementedError):
        return None
    return data
