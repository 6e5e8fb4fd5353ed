"""A file that is being read, and how its faults are reported."""

import warnings
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language

from ..errors import RstError


@dataclass(frozen=True)
class Source:
    path: Path
    nlp: Language  # gives the Docs their vocabulary and tokens
    encoding: str | None = None

    def text(self) -> str:
        """The contents, with every line ending as a line feed."""
        encoding = self.encoding or "utf-8"
        try:
            text = self.path.read_text(encoding)
        except UnicodeError as error:
            decoded = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            line = decoded.count(b"\n") + 1
            raise self.encoding_error(f"line {line}") from None
        if "\0" in text[:4]:  # UTF-16 passes for cp1252 and, with no byte order mark, for UTF-8
            raise self.encoding_error("line 1")
        return text.lstrip("\ufeff")

    def lines(self) -> list[tuple[str, str]]:
        """Each line that is not blank, after its place."""
        numbered = enumerate(self.text().split("\n"), 1)
        return [(f"line {number}", line) for number, line in numbered if line.strip()]

    def error(self, place: str, cause: str) -> RstError:
        return RstError(f"{self.path}, {place}: {cause}")

    def encoding_error(self, place: str) -> RstError:
        return self.error(
            place,
            f"the text is not valid {self.encoding or 'UTF-8'}. Save the file as UTF-8, or name "
            "its encoding, such as cp1252 or utf-16, with --encoding (in Python, encoding=).",
        )

    def warn(self, place: str, cause: str) -> None:
        warnings.warn(f"{self.path}, {place}: {cause}", stacklevel=2)
