"""The files that a job's arguments stand for."""

import errno
import os
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import RstError
from ..formats.files import walk_files
from ..formats.table import FORMATS, has_format
from .journal import JOURNAL_SUFFIX

STANDARD_INPUT = Path("-")
JSONL_SUFFIXES = (".jsonl", ".ndjson")


@dataclass(frozen=True, slots=True)
class InputFile:
    path: Path
    name: Path  # below the folder that was asked for, and without .gz

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @property
    def label(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else shown(self.path)

    @property
    def size(self) -> int:
        """In bytes; 0 where that is unknown, as for a pipe."""
        is_file = self.path != STANDARD_INPUT and self.path.is_file()
        return self.path.stat().st_size if is_file else 0


def find_files(arguments: Iterable[Path], output: Path | None = None) -> list[InputFile]:
    """A name that does not exist stops the job before it starts."""
    return [file for argument in arguments for file in _files_of(argument, output)]


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def without_gzip(path: Path) -> Path:
    return path.with_suffix("") if is_gzip(path) else path


def shown(path: Path) -> str:
    """A file's name need not be valid UTF-8, but ids and messages must be."""
    return os.fsencode(path.as_posix()).decode(errors="replace")


def _files_of(argument: Path, output: Path | None) -> Iterator[InputFile]:
    if argument == STANDARD_INPUT:
        yield InputFile(argument, Path("stdin"))
    elif argument.is_dir():
        for path in _parsable_files(argument, output):
            yield InputFile(path, without_gzip(path.relative_to(argument)))
    elif argument.exists():
        yield InputFile(argument, without_gzip(Path(argument.name)))
    else:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(argument))


def _files_beside_output(folder: Path, output: Path | None) -> list[Path]:
    """An output folder within the input holds an earlier run's results."""
    paths = walk_files(folder)
    if not (output and output.is_dir() and folder.resolve() in output.resolve().parents):
        return paths
    inner = folder / output.resolve().relative_to(folder.resolve())
    warnings.warn(f"{output} is the output, so nothing in it is parsed.", stacklevel=2)
    return [path for path in paths if inner not in path.parents]


def _parsable_files(folder: Path, output: Path | None) -> list[Path]:
    known: list[Path] = []
    others: list[Path] = []
    for path in _files_beside_output(folder, output):
        name = without_gzip(path)
        if has_format(name) or name.suffix.lower() in (".txt", *JSONL_SUFFIXES):
            known.append(path)
        elif JOURNAL_SUFFIX not in path.suffix:
            others.append(path)
    if not known:
        raise RstError(
            f"{folder} holds no file to parse: .txt, .{', .'.join(FORMATS)}. "
            "Name other text files one by one."
        )
    if others:
        more = f" and {len(others) - 1:,} more" if others[1:] else ""
        warnings.warn(f"Skipped for an unknown extension: {others[0]}{more}.", stacklevel=2)
    return known
