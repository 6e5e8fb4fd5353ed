"""The files that a job's arguments stand for."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import RstError
from ..formats.files import walk_files
from ..formats.source import STANDARD_INPUT, is_gzip, shown
from ..formats.table import FORMATS
from .journal import JOURNAL_SUFFIX

JSONL_SUFFIXES = (".jsonl", ".ndjson")
TREEBANK_SUFFIXES = (*(f".{name}" for name in FORMATS), ".ndjson")
CSV_SUFFIXES = (".csv", ".tsv")  # not found in folders, where they often hold a corpus's metadata
MARKDOWN_SUFFIXES = (".md", ".markdown")
PARSABLE_SUFFIXES = (".txt", *MARKDOWN_SUFFIXES, *TREEBANK_SUFFIXES)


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


def without_gzip(path: Path) -> Path:
    return path.with_suffix("") if is_gzip(path) else path


def _files_of(argument: Path, output: Path | None, suffixes: Sequence[str]) -> list[InputFile]:
    if argument == STANDARD_INPUT:
        return [InputFile(argument, Path("stdin"))]
    if not argument.is_dir():
        argument.stat()
        return [InputFile(argument, without_gzip(Path(argument.name)))]
    known: list[InputFile] = []
    others: list[Path] = []
    for path in _files_beside_output(argument, output):
        if (file := InputFile(path, without_gzip(path.relative_to(argument)))).suffix in suffixes:
            known.append(file)
        elif JOURNAL_SUFFIX not in path.suffix:
            others.append(path)
    if not known:
        raise RstError(f"{argument} holds no file of a known kind: {', '.join(suffixes)}.")
    if others:
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        warnings.warn(f"Skipped for an unknown extension: {others[0]}{more}.", stacklevel=2)
    return known


def _files_beside_output(folder: Path, output: Path | None) -> list[Path]:
    """An output folder within the input holds an earlier run's results."""
    paths = walk_files(folder)
    if not (output and output.is_dir() and folder.resolve() in output.resolve().parents):
        return paths
    inner = folder / output.resolve().relative_to(folder.resolve())
    warnings.warn(f"{output} is the output, so nothing in it is read.", stacklevel=2)
    return [path for path in paths if inner not in path.parents]
