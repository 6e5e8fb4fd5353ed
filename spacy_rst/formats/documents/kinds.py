"""The kinds of document that are read, by extension, and the kinds of file that are refused."""

import re
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from ...doc.record import Json
from ...errors import RstError
from ..source import Source, is_gzip, shown
from .elements import record_of

EXTRA = 'pip install "spacy-rst[documents]"'
WORD_LOCK = "~$"  # starts the name of the file that Word keeps beside an open document


class Kind(NamedTuple):
    """A kind of document: what messages call it, and the module of this package that reads it."""

    name: str
    module: str


DOCUMENTS = {
    ".pdf": Kind("PDF", "pdf"),
    ".docx": Kind("Word", "word"),
    ".odt": Kind("OpenDocument", "odt"),
    ".pptx": Kind("PowerPoint", "powerpoint"),
    ".rtf": Kind("RTF", "rtf"),
    ".epub": Kind("EPUB", "epub"),
    ".eml": Kind("mail", "mail"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], Kind("HTML", "html")),
}
# Known kinds of file that would give nonsense if they were read as text, each with a remedy.
_REFUSED = {
    "ipynb": "a Jupyter notebook. Export it as Markdown",
    "srt vtt ass ssa sub sbv": "a subtitle file. Save its text as .txt",
    "tex ltx bib": "LaTeX. Save its text as .txt or .md",
    "rst adoc asciidoc org textile wiki": "text with markup. Convert it to .md, or name it .txt",
    "doc dot docm dotx ott pages wps": "a word processor's file. Save it as .docx or .odt",
    "ppt pps ppsx odp key": "a presentation. Save it as .pptx",
    "xls xlsx xlsm ods numbers": "a spreadsheet. Save it as .csv",
    "msg mbox pst ost": "an Outlook message or a mailbox. Save each message as .eml",
    "mht mhtml webarchive": "a web archive. Save the page as .html",
    "mobi azw azw3 fb2 djvu": "an e-book. Convert it to .epub",
    "ps eps xps": "a print file. Convert it to .pdf",
    "xml svg rss atom fodt": "XML. Save its text as .txt",
    "yaml yml toml ini ics vcf": "a file of settings or data. Save its text as .txt",
    "py js ts java c h cpp cs go rs rb php sh sql css": "source code. Save its prose as .txt",
    "rels": "a table of DISRPT relations (.rels), with only parts of a text. Use its .tok file",
}
REFUSED = {f".{suffix}": kind for suffixes, kind in _REFUSED.items() for suffix in suffixes.split()}
# How a file begins that is not plain text, for standard input and unknown extensions.
BEGINNINGS = {
    r'\{ *".*\}\s*(\n\s*\{|\Z)': "JSONL. Add --jsonl, and --text-field if need be",
    r'\[?\s*\{\s*"': "JSON. Save it as .json",
    r"(<[?!][^>]*>\s*)*<rst\b": "an RST tree. Save it as .rs3",
    r"(?i:(<\?[^>]*>\s*)?<(!doctype html|html|head|body|p|div|h1)\b)": "HTML. Save it as .html",
    r"<\?xml": REFUSED[".xml"],
    r"(%.*\n+)*\\documentclass\b": REFUSED[".tex"],
    r"WEBVTT|\d+\n[\d:,.]+ --> ": REFUSED[".srt"],
    r"(?i:(\S.*\n([ \t].*\n)*)*?mime-version:)": "a mail. Save it as .eml",
    r"doc\tunit1_toks\t": REFUSED[".rels"],
    r"\(\s*Root\s*\((span|leaf)": "an RST tree. Save it as .dis",
    r"(#.*\n)*1(-\d+)?(\t[^\t\n]*){9}\n": "a treebank. Save it as .conllu, .tok or .rsd",
}


def is_readable(suffix: str) -> bool:
    """Tell whether the libraries for a kind of document are installed."""
    return _reader(suffix) is not None


def read_document(source: Source, suffix: str) -> Json:
    """Return a document's text, blocks and pages, in our JSON format.

    It warns of a document without text, and of one that is nearly all tables.

    suffix: the file's kind, as a key of DOCUMENTS.
    Raises RstError if a library is missing or fails, or if the file cannot be read.
    """
    subject = f"{shown(source.path)}: this {DOCUMENTS[suffix].name} file"
    if not (reader := _reader(suffix)):
        raise RstError(f"{subject} needs further libraries: {EXTRA}.")
    if is_gzip(source.path):
        raise RstError(f"{subject} must be unpacked first.")
    try:
        record = record_of(reader.elements(source))
    except (RstError, OSError):
        raise
    except Exception as error:
        raise RstError(
            f"{subject} made the reader fail ({type(error).__name__}: {error}). That is a fault of "
            "spacy-rst or of a library, so please report it. Another format of the file may work."
        ) from error
    tables = (block for block in record["blocks"] if block["label"].startswith("table"))
    if not record["text"]:
        source.warn("contents", "no text was found. Pictures are not read, nor scripts run.")
    elif sum(table["end"] - table["start"] for table in tables) > 0.9 * len(record["text"]):
        remedy = "nearly all the text is in tables, and a table is one EDU. Save prose as .txt."
        source.warn("contents", remedy)
    return record


def check_suffix(source: Source, suffix: str) -> None:
    """Raise RstError if the extension is that of a kind of file that is not read."""
    if kind := REFUSED.get(suffix):
        raise RstError(f"{shown(source.path)}: this is {kind}.")


def check_beginning(source: Source, text: str) -> None:
    """Raise RstError if a text of unknown kind begins as something other than prose does."""
    head = text.lstrip()[:10_000]
    if kind := next((BEGINNINGS[start] for start in BEGINNINGS if re.match(start, head)), None):
        raise source.error("line 1", f"this looks like {kind}. If it is plain text, name it .txt.")


def _reader(suffix: str) -> ModuleType | None:
    try:
        return import_module(f".{DOCUMENTS[suffix].module}", __package__)
    except ModuleNotFoundError:
        return None
