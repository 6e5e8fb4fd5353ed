"""The files that a job's arguments stand for."""

import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import RstError
from ..formats.documents.converter import DOCUMENTS, EXTRA, has_converter
from ..formats.files import walk_files
from ..formats.source import STANDARD_INPUT, is_gzip, shown
from ..formats.table import FORMATS
from .journal import JOURNAL_SUFFIX

JSONL_SUFFIXES = (".jsonl", ".ndjson")
TREEBANK_SUFFIXES = (*(f".{name}" for name in FORMATS), ".ndjson")
CSV_SUFFIXES = (".csv", ".tsv")  # not found in folders, where they often hold a corpus's metadata
MARKDOWN_SUFFIXES = (".md", ".markdown")
DOCUMENT_SUFFIXES = (*MARKDOWN_SUFFIXES, *DOCUMENTS)
PARSABLE_SUFFIXES = (".txt", *DOCUMENT_SUFFIXES, *TREEBANK_SUFFIXES)
OWN_PAGE = re.compile(  # earlier versions named no generator
    rb'<meta name="generator" content="spacy-rst">|<span class="key nucleus"><span class="bar">'
)
WORD_LOCK = "~$"  # starts the name of the file that Word keeps beside an open document


@dataclass(frozen=True, slots=True)
class InputFile:
    path: Path
    name: Path  # below the folder that was asked for, and without .gz

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @property
    def id(self) -> str:
        return shown(self.name.with_suffix(""))

    @property
    def size(self) -> int:
        """In bytes; 0 where that is unknown, as for a pipe."""
        is_file = self.path != STANDARD_INPUT and self.path.is_file()
        return self.path.stat().st_size if is_file else 0


def find_files(
    arguments: Iterable[Path],
    output: Path | None = None,
    suffixes: Sequence[str] = PARSABLE_SUFFIXES,
) -> list[InputFile]:
    """Folders give their files with these suffixes. A name that does not exist stops the job."""
    return [file for argument in arguments for file in _files_of(argument, output, suffixes)]


def is_own_page(path: Path) -> bool:
    """Whether `view` wrote it."""
    with suppress(OSError):
        return path.suffix.lower() in (".html", ".htm") and bool(OWN_PAGE.search(path.read_bytes()))
    return False


def without_gzip(path: Path) -> Path:
    return path.with_suffix("") if is_gzip(path) else path


def _files_of(argument: Path, output: Path | None, suffixes: Sequence[str]) -> list[InputFile]:
    if argument == STANDARD_INPUT:
        return [InputFile(argument, Path("stdin"))]
    if not argument.is_dir():
        argument.stat()
        return [InputFile(argument, without_gzip(Path(argument.name)))]
    found = [
        InputFile(path, without_gzip(path.relative_to(argument)))
        for path in _files_beside_output(argument, output)
        if JOURNAL_SUFFIX not in path.suffix
        and not (path.name.startswith(WORD_LOCK) or is_own_page(path))
    ]
    known = [file for file in found if file.suffix in suffixes]
    if not known:
        raise RstError(f"{argument} holds no file of a known kind: {', '.join(suffixes)}.")
    _warn_skipped("an unknown extension", [file for file in found if file.suffix not in suffixes])
    return _without_spare_documents(known)


def _without_spare_documents(files: list[InputFile]) -> list[InputFile]:
    """report.txt beside report.pdf is its text, and would clash with it in the output."""
    others = {file.id for file in files if file.suffix not in DOCUMENTS}
    spare = [file for file in files if file.suffix in DOCUMENTS]
    if others and not has_converter():
        _warn_skipped(f"want of a converter ({EXTRA})", spare)
    else:
        spare = [file for file in spare if file.id in others]
        _warn_skipped("a file of the same name that needs no conversion", spare)
    skipped = set(spare)
    return [file for file in files if file not in skipped]


def _warn_skipped(reason: str, files: list[InputFile]) -> None:
    if files:
        more = f" and {len(files) - 1:,} more" if files[1:] else ""
        warnings.warn(f"Skipped for {reason}: {files[0].path}{more}.", stacklevel=2)


def _files_beside_output(folder: Path, output: Path | None) -> list[Path]:
    """An output folder within the input holds an earlier run's results."""
    paths = walk_files(folder)
    if not (output and output.is_dir() and folder.resolve() in output.resolve().parents):
        return paths
    inner = folder / output.resolve().relative_to(folder.resolve())
    warnings.warn(f"{output} is the output, so nothing in it is read.", stacklevel=2)
    return [path for path in paths if inner not in path.parents]
