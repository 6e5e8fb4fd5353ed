"""The texts that --originals names, from which files that went through rstWeb get paragraphs."""

from collections import defaultdict
from pathlib import Path

from ..errors import RstError
from ..formats.exports import XML_SUFFIXES, are_alike, document_name, name_key, possible_names
from ..formats.files import read_paragraphs, walk_files
from ..formats.source import shown
from .inputs import PARSABLE_SUFFIXES

Paragraphs = tuple[str, ...]


class Originals:
    """The paragraphs of the texts, documents or drafts in a file or folder.

    The attribute `files` lists the files that were read.
    Raises RstError or OSError if one cannot be read.
    """

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding, self.files = path, encoding, [path]
        if path.is_dir():
            self.files = [f for f in walk_files(path) if f.suffix.lower() in PARSABLE_SUFFIXES]
        self._by_text: dict[str, list[Paragraphs]] = defaultdict(list)
        self._by_name: dict[str, list[Paragraphs]] = defaultdict(list)
        for file in self.files:
            for paragraphs in read_paragraphs(file, encoding):
                self._by_text["".join(paragraphs)].append(paragraphs)
                self._by_name[name_key(file.stem) if path.is_dir() else ""].append(paragraphs)

    def paragraphs_of(self, file: Path) -> Paragraphs:
        """Return the paragraphs of an .rs3 or .rs4 file's original, and none for other formats.

        The original has the same text or, failing that, the file's name and nearly its text.
        Raises RstError if there is none.
        """
        if file.suffix.lower() not in XML_SUFFIXES:
            return ()
        text = "".join(read_paragraphs(file, self.encoding)[0])
        names = [*possible_names(document_name(file)), ""]
        named = (paragraphs for name in names for paragraphs in self._by_name.get(name, ()))
        found = self._by_text.get(text) or [p for p in named if are_alike(text, "".join(p))]
        if not found:
            raise RstError(f"{shown(file)}: {shown(self.path)} has no original with its text.")
        return max(found, key=len)
