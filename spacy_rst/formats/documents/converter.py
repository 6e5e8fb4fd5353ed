"""Conversion of Word, PDF, RTF and HTML files to Markdown, with the optional package xberg."""

import asyncio
import codecs
import re
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from ...errors import RstError
from ..source import HEAD, Source, is_gzip, shown

HTML = "text/html"
# By extension: what messages call it, and its media type.
DOCUMENTS = {
    ".pdf": ("PDF", "application/pdf"),
    ".docx": ("Word", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ".rtf": ("RTF", "application/rtf"),
    ".html": ("HTML", HTML),
    ".htm": ("HTML", HTML),
}
EXTRA = 'pip install "spacy-rst[documents]"'
ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")
# A byte order mark wins over the declaration.
DECLARED_ENCODING = re.compile(rb"(?is)(?![\xef\xfe\xff]).*?<meta[^>]*charset\s*=\s*[\"']?([\w-]+)")
# Browsers read a page that declares one of these as the other.
AS_BROWSERS = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gbk", "utf-16": "utf-8"}
DEEPEST_ELEMENT = 256  # xberg drops what lies deeper, by default at 64; at 1,000 it crashes
WORD_COMMENT = re.compile(r"\[cmt:\d+\]|\n\[\^cmt\d+\]:\n(\n*    .*\n?)*")
TABLE_ROW = re.compile(r"^\|.*", re.M)
PAGE_NUMBER = re.compile(r"(?:- )?\d{1,4}(?: -)?")


def has_converter() -> bool:
    """Tell whether xberg is installed."""
    return find_spec("xberg") is not None


def to_markdown(source: Source, suffix: str) -> str:
    """Return the text of a document as Markdown.

    It warns of scanned pages, of a document without text, and of one that is nearly all tables.

    suffix: the file's kind, as a key of DOCUMENTS.
    Raises RstError if xberg is missing, if the file is gzipped, encrypted or broken, or if it is a
    PDF without text.
    """
    kind, media_type = DOCUMENTS[suffix]

    def error(cause: str) -> RstError:
        return RstError(f"{shown(source.path)}: this {kind} file {cause}")

    if not has_converter():
        raise error(f"needs a converter: {EXTRA}.")
    if is_gzip(source.path):
        raise error("must be unpacked first.")
    data = _html(source).encode() if media_type == HTML else source.path.read_bytes()
    try:
        document = asyncio.run(_extracted(data, media_type))
    except Exception as cause:  # it raises no narrower kind
        if "encrypted" in str(cause) or ENCRYPTED_OFFICE in data:
            raise error("is encrypted. Save a copy without its password.") from None
        raise error(f"is broken, or of another kind ({cause}).") from None
    text = document.content
    if kind == "PDF":
        text = _across_pages(text)
        if not text.strip():
            raise error("holds no text. If it is scanned, run OCR on it first.")
        if scanned := document.metadata.format.pdf.scanned_pages:
            source.warn(
                f"page {', '.join(map(str, scanned))}", "scanned. Text in pictures is left out."
            )
    elif kind == "Word":
        text = WORD_COMMENT.sub("", text)
    if not text.strip():
        source.warn("contents", "no text was found. Pictures are not read, nor scripts run.")
    elif len(TABLE_ROW.sub("", text).split()) < len(text.split()) / 10:
        remedy = "nearly all the text is in tables, and a table is one EDU. Save prose as .txt."
        source.warn("contents", remedy)
    return text


async def _extracted(data: bytes, media_type: str) -> Any:
    """Run xberg on a file's bytes, so that it never gets a path or an address to open.

    OCR is off, since it would download models.
    """
    import xberg

    config = xberg.ExtractionConfig(
        output_format="markdown",
        disable_ocr=True,
        use_cache=False,
        html_options=xberg.ConversionOptions(
            extract_metadata=False,
            skip_images=True,
            highlight_style="none",
            max_depth=DEEPEST_ELEMENT,
            # Some sites put a whole page in a form, so only its controls are left out.
            preprocessing=xberg.PreprocessingOptions(remove_forms=False),
            exclude_selectors=["button", "select", "textarea"],
        ),
    )
    given = xberg.ExtractInput(kind="bytes", bytes=data, mime_type=media_type)
    return (await xberg.extract(given, config)).results[0]


def _html(source: Source) -> str:
    """Decode a page by the user's encoding, or else by the one that its <meta> declares."""
    with source.path.open("rb") as file:
        declared = DECLARED_ENCODING.match(file.read(4 * HEAD))
    if source.encoding or not declared:
        return source.text()
    name = declared[1].decode().lower()
    try:
        return replace(source, encoding=AS_BROWSERS.get(codecs.lookup(name).name, name)).text()
    except LookupError:
        raise source.error("<meta>", f"unknown encoding {name}. Name it with --encoding.") from None


def _across_pages(markdown: str) -> str:
    """Remove page numbers, and rejoin a paragraph that a page or column cuts in mid-sentence."""
    pieces: list[str] = []
    for block in markdown.strip("\n").split("\n\n"):
        if not PAGE_NUMBER.fullmatch(block):
            last = pieces[-1] if pieces else ""
            is_open = re.match(r"[\w,;-]", last[-1:]) and not last.startswith("#")
            pieces += ["\n" if is_open and block[:1].islower() else "\n\n", block]
    return "".join(pieces[1:]) + "\n"
