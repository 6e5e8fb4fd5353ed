"""Read the documents of a file or folder, with the names that reports give them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from spacy.tokens import Doc

from ..doc.annotations import get_meta
from ..errors import RstError
from ..formats.exports import is_export, uncorrected_drafts
from ..formats.failures import Failures
from ..formats.files import check_encoding, list_files, read_treebank_file
from ..formats.source import shown
from ..text.languages import blank

TAG = re.compile(r"[-_.][^-_.]+$")


@dataclass(eq=False)
class Document:
    """One document of a treebank.

    name: the file's path below the folder, without its extension, and with the id if the file holds
        several documents. rstWeb's export has the name of its document in place of its own.
    identifier: the id in the Doc's metadata.
    untagged: the name without an ending that all the files share, such as "_ann".
    fills_file: whether it is its file's only document.
    is_draft: whether it has no export from rstWeb, although other files in its folder have.
    """

    doc: Doc
    file: Path
    name: str
    identifier: str
    untagged: str
    fills_file: bool
    is_draft: bool

    @property
    def place(self) -> str:
        """Where the document is, for a message: its file and, among several, its id."""
        return str(self.file) if self.fills_file else f"{self.file}, document {self.identifier}"


class Treebank:
    """Iterates over the Documents of a file or folder, reading one file at a time.

    A file that cannot be read is reported at once and listed in `left_out`, and the rest go on.

    encoding: that of the files, if it is neither UTF-8 nor declared in them.
    lang: the language whose tokenizer to use; by default English.
    """

    def __init__(self, root: Path, encoding: str | None = None, lang: str | None = None) -> None:
        check_encoding(encoding)
        self.root = root
        self.encoding = encoding
        self.lang = lang
        self._nlp = blank(lang) if lang else None
        self.files = list_files(root)
        self._drafts = uncorrected_drafts(self.files)
        self._tag = _shared_tag(self.files)
        self._unreadable: set[Path] = set()  # a second pass does not report these again
        self.failures = Failures()
        self.left_out: list[tuple[str, str]] = []  # the name and cause of each failure

    def __iter__(self) -> Iterator[Document]:
        for file in filterfalse(self._unreadable.__contains__, self.files):
            try:
                docs = read_treebank_file(file, nlp=self._nlp, encoding=self.encoding)
            except (RstError, OSError) as problem:
                self._unreadable.add(file)
                self.leave_out(self.path_of(file).as_posix(), problem)
                continue
            stem, alone = self.path_of(file).with_suffix("").as_posix(), len(docs) == 1
            for doc in docs:
                identifier = str(get_meta(doc)["id"])
                within = identifier if file == self.root else f"{stem}/{identifier}"
                name = stem if alone else within
                if is_export(file):
                    name = self.path_of(file).with_name(identifier).as_posix()
                untagged = name.removesuffix(self._tag)
                yield Document(doc, file, name, identifier, untagged, alone, file in self._drafts)

    def path_of(self, file: Path) -> Path:
        """Return a file's path below the folder, in characters that can be written as text."""
        path = Path(file.name) if file == self.root else file.relative_to(self.root)
        return Path(shown(path))

    def leave_out(self, name: str, problem: Exception | str) -> None:
        """Report why a file or document cannot be used, and add it to `left_out`."""
        self.failures.add(problem)
        folder = self.root if self.root.is_dir() else self.root.parent
        # Reports are shared with others, so their paths start at the treebank's folder.
        self.left_out.append((name, str(problem).replace(f"{folder}{os.sep}", "")))


def _shared_tag(files: list[Path]) -> str:
    """Return the last part of the files' names, often an annotator's, if all share it."""
    tags = {found[0] if (found := TAG.search(file.stem)) else "" for file in files}
    return tags.pop() if len(tags) == 1 else ""
