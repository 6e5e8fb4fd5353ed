"""The documents of a file or folder, with the names that reports know them by."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.tokens import Doc

from ..doc.annotations import get_meta
from ..errors import RstError
from ..formats.failures import Failures
from ..formats.files import check_encoding, list_files, read
from ..formats.source import shown
from ..text.languages import blank

TAG = re.compile(r"[-_.][^-_.]+$")


@dataclass(eq=False)
class Document:
    doc: Doc
    file: Path
    name: str  # the file's path below the folder, and the id if the file holds several
    identifier: str
    untagged: str  # the name without an ending that all the files share, such as _ann
    fills_file: bool

    @property
    def place(self) -> str:
        return str(self.file) if self.fills_file else f"{self.file}, document {self.identifier}"


class Treebank:
    """Reads one file at a time. What cannot be used is reported at once, and the rest goes on."""

    def __init__(self, root: Path, encoding: str | None = None, lang: str | None = None) -> None:
        check_encoding(encoding)
        self.root = root
        self.encoding = encoding
        self.lang = lang
        self._nlp = blank(lang) if lang else None
        self.files = list_files(root)
        self._tag = _shared_tag(self.files)
        self.failures = Failures()
        self.left_out: list[tuple[str, str]] = []  # names and causes

    def __iter__(self) -> Iterator[Document]:
        for file in self.files:
            try:
                docs = read(file, nlp=self._nlp, encoding=self.encoding)
            except (RstError, OSError) as problem:
                self.leave_out(self.path_of(file).as_posix(), problem)
                continue
            stem, alone = self.path_of(file).with_suffix("").as_posix(), len(docs) == 1
            for doc in docs:
                identifier = str(get_meta(doc)["id"])
                within = identifier if file == self.root else f"{stem}/{identifier}"
                name = stem if alone else within
                yield Document(doc, file, name, identifier, name.removesuffix(self._tag), alone)

    def path_of(self, file: Path) -> Path:
        """A file's path below the folder, fit to be written as text."""
        path = Path(file.name) if file == self.root else file.relative_to(self.root)
        return Path(shown(path))

    def leave_out(self, name: str, problem: Exception | str) -> None:
        self.failures.add(problem)
        folder = self.root if self.root.is_dir() else self.root.parent
        # Reports are passed on, and the folders above mean nothing to their readers.
        self.left_out.append((name, str(problem).replace(f"{folder}{os.sep}", "")))


def _shared_tag(files: list[Path]) -> str:
    """The last part of every file's name, if it is the same: often the annotator."""
    tags = {found[0] if (found := TAG.search(file.stem)) else "" for file in files}
    return tags.pop() if len(tags) == 1 else ""
