"""Finding the files that a command's arguments stand for."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RstError
from ..formats.documents.kinds import DOCUMENTS, EXTRA, WORD_LOCK, is_readable
from ..formats.exports import document_name, is_export, warn_if_corrected, without_drafts
from ..formats.files import TEXT_SUFFIXES, walk_files
from ..formats.source import STANDARD_INPUT, shown, without_gzip
from ..formats.table import FORMATS
from .journal import JOURNAL_SUFFIX
from .own_output import begins_as

JSONL_SUFFIXES = (".jsonl", ".ndjson")
TREEBANK_SUFFIXES = (*(f".{name}" for name in FORMATS), ".ndjson")
PARSABLE_SUFFIXES = (*TEXT_SUFFIXES, *TREEBANK_SUFFIXES)


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file to read.

    path: where it is, or "-" for standard input.
    name: its path below the folder that was named, or else its file name, without any ".gz". An
        export from rstWeb that was found in a folder has the name of its document.
    """

    path: Path
    name: Path

    @property
    def suffix(self) -> str:
        """The extension in lower case, not counting ".gz"."""
        return self.name.suffix.lower()

    @property
    def id(self) -> str:
        """The name without its extension, which is the default id of the file's document."""
        return shown(self.name.with_suffix(""))

    @property
    def size(self) -> int:
        """The size in bytes, or 0 where it is unknown, as for a pipe."""
        is_file = self.path != STANDARD_INPUT and self.path.is_file()
        return self.path.stat().st_size if is_file else 0


def find_files(
    arguments: Iterable[Path],
    output: Path | None = None,
    suffixes: Sequence[str] = PARSABLE_SUFFIXES,
) -> list[InputFile]:
    """Return the files that the arguments name, with each folder replaced by its files.

    arguments: files, folders, or "-" for standard input.
    output: where the command writes. If it is a folder inside an input folder, it is not searched.
    suffixes: the extensions to take from folders. Other files there are skipped with a warning.
    Raises OSError if an argument does not exist, and RstError if a folder has no file to take or
    if it is unclear which of its exports from rstWeb is meant.
    """
    return [file for argument in arguments for file in _files_of(argument, output, suffixes)]


def _files_of(argument: Path, output: Path | None, suffixes: Sequence[str]) -> list[InputFile]:
    if argument == STANDARD_INPUT:
        return [InputFile(argument, Path("stdin"))]
    if not argument.is_dir():
        argument.stat()
        warn_if_corrected(argument)
        return [InputFile(argument, without_gzip(Path(argument.name)))]
    files = [
        InputFile(path, without_gzip(path.relative_to(argument)))
        for path in _files_outside_output(argument, output)
        if JOURNAL_SUFFIX not in path.suffix
        and not (path.name.startswith(WORD_LOCK) or _is_viewer_page(path))
    ]
    known = [file for file in files if file.suffix in suffixes]
    if not known:
        raise RstError(f"{argument} holds no file of a known kind: {', '.join(suffixes)}.")
    _warn_skipped("an unknown extension", [file for file in files if file.suffix not in suffixes])
    current = set(without_drafts([file.path for file in known]))
    return _without_redundant_documents([_renamed(file) for file in known if file.path in current])


def _renamed(file: InputFile) -> InputFile:
    if not is_export(file.path):
        return file
    return InputFile(file.path, file.name.with_name(document_name(file.path) + file.name.suffix))


def _is_viewer_page(path: Path) -> bool:
    return path.suffix.lower() in (".html", ".htm") and begins_as(path, "page")


def _without_redundant_documents(files: list[InputFile]) -> list[InputFile]:
    """Leave out, with a warning, those of a folder's documents that should not be read.

    A report.txt beside report.pdf is taken to be its text, and the two would clash in the output.
    A document whose libraries are not installed is left out too, provided that texts remain.
    """
    texts = {file.id for file in files if file.suffix not in DOCUMENTS}
    documents = [file for file in files if file.suffix in DOCUMENTS] if texts else []
    missing = {suffix for suffix in {file.suffix for file in documents} if not is_readable(suffix)}
    unreadable = [file for file in documents if file.suffix in missing]
    redundant = [file for file in documents if file.suffix not in missing and file.id in texts]
    _warn_skipped(f"want of a library ({EXTRA})", unreadable)
    _warn_skipped("a file of the same name that needs no conversion", redundant)
    skipped = {*unreadable, *redundant}
    return [file for file in files if file not in skipped]


def _warn_skipped(reason: str, files: list[InputFile]) -> None:
    if files:
        more = f" and {len(files) - 1:,} more" if files[1:] else ""
        warnings.warn(f"Skipped for {reason}: {files[0].path}{more}.", stacklevel=2)


def _files_outside_output(folder: Path, output: Path | None) -> list[Path]:
    """Return the folder's files, except those in an output folder, which an earlier run wrote."""
    paths = walk_files(folder)
    if not (output and output.is_dir() and folder.resolve() in output.resolve().parents):
        return paths
    inner = folder / output.resolve().relative_to(folder.resolve())
    warnings.warn(f"{output} is the output, so nothing in it is read.", stacklevel=2)
    return [path for path in paths if inner not in path.parents]
