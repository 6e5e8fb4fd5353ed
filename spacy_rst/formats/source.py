"""A file that is being read: how its bytes become text, and how its faults are reported."""

import codecs
import gzip
import io
import os
import re
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from spacy.language import Language

from ..errors import RstError
from ..text.tokens import plain_english

STANDARD_INPUT = Path("-")
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
MARKS = {  # the longer first
    "UTF-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "UTF-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "UTF-8": (codecs.BOM_UTF8,),
}
# How files begin that no encoding makes text of, and what to do with them.
NOT_TEXT = {
    rb"\s*%PDF-\d": "a PDF file. Name it .pdf",
    rb"\{\\rtf1": "an RTF file. Name it .rtf",
    rb"PK\x03\x04": "a ZIP archive or an Office file. Unpack it, or save it as .docx",
    rb"\xd0\xcf\x11\xe0": "an Office file. Save it as .docx or as text",
    rb"\x1f\x8b": "a gzip archive. Unpack it, or add .gz to its name",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive. Unpack it",
    rb".{257}ustar[\0 ]": "a tar archive. Unpack it",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": "a picture. Get its text by OCR",
}
HEAD = 512  # bytes or characters that show what a file is


@dataclass(frozen=True)
class Source:
    path: Path
    pipeline: Language | None = None
    encoding: str | None = None

    @property
    def nlp(self) -> Language:
        """Gives the Docs their vocabulary and tokens."""
        return self.pipeline or plain_english()

    def text(self, limit: int = -1) -> str:
        """The contents, with every line ending as a line feed."""
        with self.opened() as stream:
            return self.checked(stream.read(limit))

    def lines(self) -> list[tuple[str, str]]:
        """Each line that is not blank, after its place."""
        numbered = enumerate(self.text().split("\n"), 1)
        return [(f"line {number}", line) for number, line in numbered if line.strip()]

    @contextmanager
    def opened(self) -> Iterator[TextIO]:
        """Bytes that do not decode are kept for `checked`, so they spoil only their own line."""
        with ExitStack() as stack:
            is_stdin = self.path == STANDARD_INPUT
            data: Any = sys.stdin.buffer if is_stdin else stack.enter_context(self.path.open("rb"))
            try:
                data = gzip.GzipFile(fileobj=data) if is_gzip(self.path) else data
                stack.callback((data := io.BufferedReader(data)).detach)  # stdin must stay open
                encoding = self._encoding_of(data.peek(HEAD))
                stack.callback(
                    (stream := io.TextIOWrapper(data, encoding, "surrogateescape")).detach
                )
                yield stream
            except UnicodeError:
                raise self.encoding_error("contents") from None
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.error("contents", f"it cannot be unpacked: {error}.") from None

    def checked(self, text: str, first_line: int = 1) -> str:
        if found := not text.isascii() and UNDECODED_BYTE.search(text):
            line = first_line + text.count("\n", 0, found.start())
            raise self.encoding_error(f"line {line}")
        return text.lstrip("\ufeff")  # also in later lines, where files were joined

    def error(self, place: str, cause: str) -> RstError:
        return RstError(f"{shown(self.path)}, {place}: {cause}")

    def encoding_error(self, place: str) -> RstError:
        return self.error(
            place,
            f"the text is not valid {self.encoding or 'UTF-8'}. Save the file as UTF-8, or name "
            "its encoding, such as cp1252, with --encoding (in Python, encoding=).",
        )

    def warn(self, place: str, cause: str) -> None:
        warnings.warn(str(self.error(place, cause)), stacklevel=2)

    def _encoding_of(self, head: bytes) -> str:
        """A byte order mark declares it, as a declaration does in XML."""
        for start, kind in NOT_TEXT.items():
            if re.match(start, head, re.DOTALL):
                raise self.error("contents", f"this is not text but {kind}.")
        marked = next((name for name, marks in MARKS.items() if head.startswith(marks)), None)
        encoding = self.encoding or marked or "utf-8"
        if marked and not codecs.lookup(encoding).name.startswith(marked.lower()):
            cause = f"the file is marked as {marked}, not {encoding}. Leave out --encoding."
            raise self.error("line 1", cause)
        text = head[:HEAD].decode(marked or encoding, "replace")
        if "\0" in text[:4] or text.count("\0") > 3:  # a stray one does no harm
            cause = "this is not text, or it is UTF-16 with no mark: try --encoding utf-16-le."
            raise self.error("line 1", cause)
        return marked or encoding


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def shown(path: Path) -> str:
    """A file's name need not be valid UTF-8, but ids and messages must be."""
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    return "standard input" if path == STANDARD_INPUT else name
