"""A file or string that is being read: how it becomes text, and how its problems are reported."""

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
from .unpacking import Unpacked, UnpackingLimitError

STANDARD_INPUT = Path("-")
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
SURROGATE = re.compile("[\ud800-\udfff]")
BYTE_ORDER_MARKS = {  # UTF-32 comes first, since its mark begins with that of UTF-16
    "UTF-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "UTF-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "UTF-8": (codecs.BOM_UTF8,),
}
# The first bytes of files that are not text in any encoding, and what to tell the user.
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
HEAD = 512  # how many bytes or characters are looked at to tell what a file is


@dataclass(frozen=True)
class Source:
    """A file to read, with the settings for reading it.

    path: the file, or "-" for standard input. A .gz file is unpacked as it is read.
    pipeline: gives the Docs their vocabulary and tokens. None means blank English.
    encoding: the encoding that the user named. None means UTF-8, or that of a byte order mark.
    content: a string to read in place of a file. Then only the extension of `path` counts.
    original: for a file that went through rstWeb, the paragraphs that its text had before, each
        without whitespace.
    """

    path: Path
    pipeline: Language | None = None
    encoding: str | None = None
    content: str | None = None
    original: tuple[str, ...] = ()

    @classmethod
    def of_string(cls, content: str, format: str, pipeline: Language | None) -> "Source":
        """Return the Source for a string in a format. No encoding that it declares counts.

        Raises RstError if it holds a surrogate, which is no character.
        """
        source = cls(Path(f"string.{format}"), pipeline, "utf-8", content)
        if surrogate := SURROGATE.search(content):
            line = 1 + content.count("\n", 0, surrogate.start())
            raise source.error(f"line {line}", f"{surrogate[0]!a} is half of a surrogate pair.")
        return source

    def default_id(self, number: int | None = None) -> dict[str, str]:
        """Return the metadata that names a document after its file. A string gives no name.

        number: the document's position from 1, if the file may hold several.
        """
        stem = without_gzip(Path(shown(self.path))).stem
        return {"id": f"{stem}-{number}" if number else stem} if self.content is None else {}

    @property
    def nlp(self) -> Language:
        """The pipeline that gives the Docs their vocabulary and tokens."""
        return self.pipeline or plain_english()

    def text(self, limit: int = -1) -> str:
        """Return the contents, or their first `limit` characters, with line feeds as line endings.

        Raises RstError if the file is not text in its encoding.
        """
        with self.opened() as stream:
            return self.checked(stream.read(limit))

    def lines(self) -> list[tuple[str, str]]:
        """Return each line that is not blank, in a pair after its place, such as "line 3"."""
        numbered = enumerate(self.text().split("\n"), 1)
        return [(f"line {number}", line) for number, line in numbered if line.strip()]

    @contextmanager
    def opened(self, *, is_streamed: bool = False) -> Iterator[TextIO]:
        """Open the file as a text stream. Pass whatever is read from it through `checked`.

        Bytes that cannot be decoded come through as surrogates, so that they spoil only their own
        line.
        is_streamed: whether the caller holds only one record at a time, as for `Unpacked`.
        Raises RstError if the file is not text, cannot be unpacked, or unpacks to too much.
        """
        if self.content is not None:
            yield io.StringIO(self.content, newline=None)
            return
        with ExitStack() as stack:
            is_stdin = self.path == STANDARD_INPUT
            data: Any = sys.stdin.buffer if is_stdin else stack.enter_context(self.path.open("rb"))
            try:
                data = Unpacked(data, is_streamed=is_streamed) if is_gzip(self.path) else data
                # Both wrappers are detached instead of closed, since stdin must stay open.
                data = io.BufferedReader(data)
                stack.callback(data.detach)
                encoding = self._encoding_of(data.peek(HEAD))
                stream = io.TextIOWrapper(data, encoding, "surrogateescape")
                stack.callback(stream.detach)
                yield stream
            except UnicodeError:
                raise self.encoding_error("contents") from None
            except UnpackingLimitError as error:
                raise self.error("contents", str(error)) from None
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.error("contents", f"it cannot be unpacked: {error}.") from None

    def checked(self, text: str, first_line: int = 1) -> str:
        """Return text from `opened` without its leading byte order mark.

        first_line: the number of the text's first line in the file, for the message.
        Raises RstError if the text holds a byte that could not be decoded.
        """
        if bad_byte := not text.isascii() and UNDECODED_BYTE.search(text):
            line = first_line + text.count("\n", 0, bad_byte.start())
            raise self.encoding_error(f"line {line}")
        return text.lstrip("\ufeff")  # also in later lines, where files were joined

    def error(self, place: str, cause: str) -> RstError:
        """Return an error, for the caller to raise, that names this file and a place in it."""
        name = shown(self.path) if self.content is None else f"The {self.path.suffix[1:]} string"
        return RstError(f"{name}, {place}: {cause}")

    def encoding_error(self, place: str) -> RstError:
        """Return the error for text that is not valid in the file's encoding."""
        return self.error(
            place,
            f"the text is not valid {self.encoding or 'UTF-8'}. Save the file as UTF-8, or name "
            "its encoding, such as cp1252, with --encoding (in Python, encoding=).",
        )

    def warn(self, place: str, cause: str) -> None:
        """Issue a warning that names this file and a place in it."""
        warnings.warn(str(self.error(place, cause)), stacklevel=2)

    def _encoding_of(self, head: bytes) -> str:
        """Choose the encoding from the file's first bytes, and refuse a file that is not text.

        A byte order mark declares the encoding, so the user's choice must not contradict it.
        """
        for start, kind in NOT_TEXT.items():
            if re.match(start, head, re.DOTALL):
                raise self.error("contents", f"this is not text but {kind}.")
        marked = next(
            (name for name, marks in BYTE_ORDER_MARKS.items() if head.startswith(marks)), None
        )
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
    """Tell whether a file's name ends in .gz, in any case."""
    return path.suffix.lower() == ".gz"


def without_gzip(path: Path) -> Path:
    """Return the path without its ".gz", if it has one."""
    return path.with_suffix("") if is_gzip(path) else path


def shown(path: Path) -> str:
    """Return a path as messages and ids show it, in valid UTF-8 even if the file's name is not."""
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    return "standard input" if path == STANDARD_INPUT else name
