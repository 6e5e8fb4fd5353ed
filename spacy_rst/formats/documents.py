"""Word, PDF, RTF and HTML files as Markdown, by the converter xberg."""

import asyncio
import re
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from ..errors import RstError
from .source import HEAD, Source, is_gzip, shown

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
PAGE_NUMBER = re.compile(r"(?:- )?\d{1,4}(?: -)?")


def has_converter() -> bool:
    return find_spec("xberg") is not None


def to_markdown(source: Source, suffix: str) -> str:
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
    return text


async def _extracted(data: bytes, media_type: str) -> Any:
    """It gets bytes and no address. OCR is off, since it would download models."""
    import xberg

    config = xberg.ExtractionConfig(
        output_format="markdown",
        disable_ocr=True,
        use_cache=False,
        html_options=xberg.ConversionOptions(extract_metadata=False, skip_images=True),
    )
    given = xberg.ExtractInput(kind="bytes", bytes=data, mime_type=media_type)
    return (await xberg.extract(given, config)).results[0]


def _html(source: Source) -> str:
    with source.path.open("rb") as file:
        declared = DECLARED_ENCODING.match(file.read(4 * HEAD))
    if source.encoding or not declared:
        return source.text()
    name = declared[1].decode().lower()
    try:
        return replace(
            source, encoding="cp1252" if name == "iso-8859-1" else name
        ).text()  # as browsers do
    except LookupError:
        raise source.error("<meta>", f"unknown encoding {name}. Name it with --encoding.") from None


def _across_pages(markdown: str) -> str:
    """Without page numbers, and with a line break where a page or column ends in mid-sentence."""
    pieces: list[str] = []
    for block in markdown.strip("\n").split("\n\n"):
        if not PAGE_NUMBER.fullmatch(block):
            last = pieces[-1] if pieces else ""
            is_open = re.match(r"[\w,;-]", last[-1:]) and not last.startswith("#")
            pieces += ["\n" if is_open and block[:1].islower() else "\n\n", block]
    return "".join(pieces[1:]) + "\n"
