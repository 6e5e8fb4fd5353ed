"""Deciding where each document is written, and joining serialised documents into files."""

import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from pathlib import Path

from spacy.tokens import DocBin

from ..errors import RstError
from ..formats.failures import Failures
from ..formats.output import Inputs, file_name, is_device, print_bytes
from ..formats.source import is_gzip, shown, without_gzip
from ..formats.table import OUTPUT_FORMATS, only_document
from .inputs import InputFile
from .items import Item, Result
from .job import READABLE
from .journal import JOURNAL_SUFFIX
from .output_file import OutputFile
from .reading import Reader

TREEBANK_EXTENSIONS = {name: f".{name}" for name in OUTPUT_FORMATS}
EXTENSIONS = {READABLE: ".txt", **TREEBANK_EXTENSIONS}

Read = Callable[[InputFile], Iterable[Item]]


@dataclass(frozen=True)
class Output:
    """Where a run writes, and in which format.

    path: a file or a folder, or None for standard output.
    force: the value of --force.
    """

    path: Path | None
    format: str
    is_folder: bool = False
    force: bool = False

    @classmethod
    def of(
        cls,
        path: Path | None,
        format: str | None,
        extensions: dict[str, str] = EXTENSIONS,
        *,
        force: bool,
    ) -> "Output":
        """Interpret a command's output path and its --format.

        A path is a file if it exists as one or has a format's extension, and otherwise a folder.
        None and "-" mean standard output.
        extensions: the extension of each format that the command allows, by name.
        Raises RstError if the format is unknown, is missing or contradicts the extension, or if
        it is not text and would go to a terminal.
        """
        choices = ", ".join(extensions)
        name = format and format.lower().lstrip(".")
        if name and name not in extensions:
            raise RstError(f"Unknown format {format!r}. Choose from: {choices}.")
        path = None if path == Path("-") else path
        suffix = without_gzip(path).suffix.lower() if path and not path.is_dir() else ""
        implied = next((key for key, extension in extensions.items() if extension == suffix), None)
        if name and implied and name != implied:
            raise RstError(f"--format {name} does not match the extension of {path}.")
        if (name := name or implied or ("" if path else READABLE)) not in extensions:
            raise RstError(
                f"Give the output file an extension, or name a format with --format: {choices}."
            )
        if name == "spacy" and not path and sys.stdout.isatty():
            raise RstError("The spacy format is not text. Name a file to write it to.")
        is_folder = bool(path and (path.is_dir() or not (implied or path.exists())))
        return cls(path, name, is_folder, force)

    @property
    def journal_path(self) -> Path | None:
        """Where the run's journal goes, or None for a pipe or a device, which cannot be resumed."""
        if self.path and self.is_folder:
            return self.path / f"spacy-rst{JOURNAL_SUFFIX}"
        if self.path and not is_device(self.path):
            target = self.path.resolve()
            return target.with_name(target.name + JOURNAL_SUFFIX)
        return None

    def assign(self, files: list[InputFile], reader: Reader) -> Iterator[Item]:
        """Read the files, and give each item its title and, in a folder, its target file.

        Clashes are found here, before any work is spent on parsing. In a folder, an item whose
        target is taken or protected gets a problem.
        Raises RstError if a single output file must not be overwritten, or if its format holds one
        document and the input has more or none.
        """
        originals, read = reader.originals.files if reader.originals else [], reader.items
        inputs = Inputs([*(file.path for file in files), *originals])
        if self.path and self.is_folder:
            return self._in_folder(self.path, files, read, inputs)
        if self.path:
            self._file(self.path).check(inputs)
        items = (_titled(item, len(files) > 1) for file in files for item in read(file))
        return items if self._holds_several else iter([only_document(items, self.format)])

    def write(self, results: Iterable[Result], failures: Failures) -> None:
        """Write the results that have no problem. A file whose documents all failed is not written.

        failures: gets the problem of each file in a folder that must be kept as it is.
        Raises RstError if a single output file must be kept.
        """
        if not (self.path and self.is_folder):
            self._write_file(self.path, results)
            return
        for target, group in groupby((r for r in results if r.target), lambda r: r.target):
            try:
                self._write_file(self.path / target, group)
            except RstError as problem:
                failures.add(problem)

    @property
    def _holds_several(self) -> bool:
        return self.format == READABLE or OUTPUT_FORMATS[self.format].holds_several

    def _file(self, path: Path) -> OutputFile:
        return OutputFile(path, self.format, self.force)

    def _in_folder(
        self, folder: Path, files: list[InputFile], read: Read, inputs: Inputs
    ) -> Iterator[Item]:
        extension = EXTENSIONS[self.format]
        origins: dict[str, str] = {}

        def claim(target: Path, origin: str) -> str | None:
            """Reserve the target for `origin`, or else return why it cannot be written."""
            key = str(target).casefold()  # as some file systems compare names
            if key in origins:
                return f"{shown(folder / target)} is already taken by {origins[key]}."
            try:
                self._file(folder / target).check(inputs)
            except RstError as problem:
                return str(problem).encode(errors="replace").decode()
            origins[key] = origin
            return None

        for file in files:
            claimed, clash = None, None
            for item in read(file):
                target = Path(shown(file.name)).with_suffix(extension)
                if item.problem:  # its target tells which file will lack it
                    yield replace(item, target=str(target)) if self._holds_several else item
                    continue
                if not (self._holds_several or item.is_whole_file):
                    target, claimed = target.with_name(file_name(item.id) + extension), None
                if target != claimed:
                    claimed, clash = target, claim(target, item.place)
                yield item.failed(clash) if clash else replace(_titled(item), target=str(target))

    def _write_file(self, path: Path | None, results: Iterable[Result]) -> None:
        has_failures = False

        def contents() -> Iterator[bytes]:
            nonlocal has_failures
            for result in results:
                if result.problem:
                    has_failures = True
                else:
                    yield result.content

        documents = contents()
        first = list(islice(documents, 1))
        if has_failures and not first:
            return
        chunks = JOINERS.get(self.format, iter)(chain(first, documents))
        if path:
            packed = _gzipped(chunks) if is_gzip(path) else chunks
            self._file(path).write(packed, lambda: has_failures)
        else:
            print_bytes(chunks)


def _titled(item: Item, has_other_files: bool = False) -> Item:
    """Give the item its id as a title, unless it is the whole of the only input file."""
    return replace(item, title=item.id) if has_other_files or not item.is_whole_file else item


def _joined_json(documents: Iterable[bytes]) -> Iterator[bytes]:
    """Write one document as a JSON object, and any other number of them as a list."""
    documents = iter(documents)
    first = list(islice(documents, 2))
    if len(first) == 1:
        yield from first
        return
    yield b"["
    for number, document in enumerate(chain(first, documents)):
        yield b", " * bool(number) + document.rstrip()
    yield b"]\n"


def _joined_docbin(documents: Iterable[bytes]) -> Iterator[bytes]:
    whole = DocBin()
    for document in documents:
        whole.merge(DocBin().from_bytes(document))
    yield whole.to_bytes()


def _under_one_header(documents: Iterable[bytes]) -> Iterator[bytes]:
    """Join tables, and keep only the header line of the first."""
    for number, document in enumerate(documents):
        yield document.partition(b"\n")[2] if number else document


def _gzipped(chunks: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(wbits=31)
    yield from map(compressor.compress, chunks)
    yield compressor.flush()


# How serialised documents are joined into one file. Other formats are simply concatenated.
JOINERS: dict[str, Callable[[Iterable[bytes]], Iterator[bytes]]] = {
    "json": _joined_json,
    "rels": _under_one_header,
    "spacy": _joined_docbin,
}
