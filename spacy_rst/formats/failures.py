"""Reporting the problems that do not stop a command, each as a line on standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import typer
from spacy.tokens import Doc

from ..errors import RstError

CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def report(problem: object, *, kind: str = "Error") -> None:
    """Print a problem on standard error, after `kind` and a colon.

    Control characters are escaped. Messages quote users' text and file names, which must not be
    able to control the terminal.
    """
    if isinstance(problem, OSError) and problem.filename:
        problem = f"{problem.filename}: {problem.strerror}"
    message = CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], str(problem))
    print(f"{kind}: {message}", file=sys.stderr)


@dataclass
class Failures:
    """Counts the problems of a command that goes on after them, so that it can fail at the end."""

    count: int = 0

    def add(self, problem: object) -> None:
        """Report a problem at once, and count it."""
        self.count += 1
        report(problem)

    def exit_if_any(self) -> None:
        """End the command with exit status 1 if there was any problem."""
        if self.count:
            raise typer.Exit(1)


def read_each(
    files: Iterable[Path], read: Callable[[Path], list[Doc]], failures: Failures
) -> Iterator[tuple[Path, list[Doc]]]:
    """Yield each file with its Docs. A file that cannot be read is added to `failures` instead."""
    for file in files:
        try:
            docs = read(file)
        except (RstError, OSError) as problem:
            failures.add(problem)
        else:
            yield file, docs
