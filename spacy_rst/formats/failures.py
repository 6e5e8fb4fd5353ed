"""Problems that do not stop a job: each is a line on standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import typer
from spacy.tokens import Doc

from ..errors import RstError

FileDocs = tuple[Path, list[Doc]]
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def report(problem: object, *, kind: str = "Error") -> None:
    """Messages quote users' text and file names, which must not drive the terminal."""
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}"
    message = CONTROL_CHARACTER.sub(lambda found: ascii(found[0])[1:-1], str(problem))
    print(f"{kind}: {message}", file=sys.stderr)


@dataclass
class Failures:
    """Reports each problem at once, and makes the exit status tell."""

    count: int = 0

    def add(self, problem: object) -> None:
        self.count += 1
        report(problem)

    def exit_if_any(self) -> None:
        if self.count:
            raise typer.Exit(1)


def read_each(
    files: Iterable[Path], read: Callable[[Path], list[Doc]], failures: Failures
) -> Iterator[FileDocs]:
    for file in files:
        try:
            docs = read(file)
        except (RstError, OSError) as problem:
            failures.add(problem)
        else:
            yield file, docs
