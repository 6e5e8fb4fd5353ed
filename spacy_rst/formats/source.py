"""A file that is being read: how its bytes become text, and how its faults are reported."""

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
from .tokens import plain_english

STANDARD_INPUT = Path("-")
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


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
            data = gzip.GzipFile(fileobj=data) if is_gzip(self.path) else data
            stream = io.TextIOWrapper(data, self.encoding or "utf-8", "surrogateescape")
            stack.callback(stream.detach)  # or it would close standard input
            try:
                yield stream
            except UnicodeError:
                raise self.encoding_error("contents") from None
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise self.error("contents", f"it cannot be unpacked: {error}.") from None

    def checked(self, text: str, first_line: int = 1) -> str:
        if first_line == 1 and "\0" in text[:4]:  # UTF-16 passes for cp1252 and for UTF-8
            raise UnicodeError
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
            "its encoding, such as cp1252 or utf-16, with --encoding (in Python, encoding=).",
        )

    def warn(self, place: str, cause: str) -> None:
        warnings.warn(str(self.error(place, cause)), stacklevel=2)


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def shown(path: Path) -> str:
    """A file's name need not be valid UTF-8, but ids and messages must be."""
    name = os.fsencode(path.as_posix()).decode(errors="replace")
    return "standard input" if path == STANDARD_INPUT else name
