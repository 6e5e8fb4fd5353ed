"""Group relations into classes, by a built-in scheme or by a user's table."""

import csv
import unicodedata
import warnings
from collections.abc import Iterable
from functools import cache
from itertools import filterfalse
from pathlib import Path

from ..errors import RstError
from ..formats.source import Source
from ..tree.disrpt import disrpt_label
from ..tree.rstdt import is_rstdt
from .parseval import ClassOf, TreeScores

SCHEMES = ("auto", "prefix", "rstdt", "disrpt")


class Classes:
    """The user's choice of relation classes, as given to `--classes`.

    choice: one of `SCHEMES`, or the path of a table.
    encoding: that of the table.
    Raises RstError if the choice is unknown or the table is faulty, before anything is scored.
    """

    def __init__(self, choice: str, encoding: str | None = None) -> None:
        self.choice = choice
        self.path = None if choice in SCHEMES else Path(choice)
        if self.path and not self.path.exists():
            raise RstError(
                f"Unknown --classes {choice!r} (in Python, classes=). Choose {', '.join(SCHEMES)}, "
                "or name a file with a relation and its class on each line."
            )
        self._table = read_table(self.path, encoding) if self.path else {}

    def rule_for(self, trees: TreeScores) -> tuple[str, ClassOf]:
        """Return the name of the scheme or table for these trees, and the function that applies it.

        With "auto", the gold relations decide the scheme. A warning lists the relations that the
        table, RST-DT or DISRPT lacks, each of which becomes its own class.
        """
        names = trees.inventory().names
        if self.path:
            _warn_unclassed(f"Not in {self.path}", names - {*self._table, *self._table.values()})
            return self.path.name, lambda relation: self._table.get(relation, relation)
        if self.choice == "disrpt":
            _warn_unclassed("DISRPT has no label for these", filterfalse(disrpt_label, names))
            return self.choice, cache(lambda relation: disrpt_label(relation) or relation)
        scheme = trees.inventory(gold_only=True).scheme if self.choice == "auto" else self.choice
        if scheme == "rstdt":
            _warn_unclassed("Not RST-DT's labels", (name for name in names if not is_rstdt(name)))
        return scheme, trees.class_rule(scheme)


def read_table(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Read a file with a relation and its class on each line, and return both in lower case.

    The first row decides the separator. A header does no harm: it is a row that nothing looks up.
    Raises RstError if the table is empty, a row has not two cells, or a relation has two classes.
    """
    text = unicodedata.normalize("NFC", Source(path, encoding=encoding).text().lower())
    numbered = enumerate(text.split("\n"), 1)
    lines = {number: line for number, line in numbered if line.strip()[:1] not in ("", "#")}
    separator = next((mark for mark in "\t;," if mark in next(iter(lines.values()), "")), " ")
    table: dict[str, str] = {}
    for number, line in lines.items():
        if not (cells := _cells(line, separator)):
            continue
        if len(cells) != 2:
            raise RstError(
                f"{path}, line {number}: expected a relation and its class, and found "
                f"{line.strip()[:60]!r}. Put a comma, a semicolon or a tab between the two, or "
                "a # before a comment."
            )
        relation, name = cells
        if table.setdefault(relation, name) != name:
            raise RstError(
                f"{path}, line {number}: {relation!r} is in both {table[relation]!r} and "
                f"{name!r}. Each relation has one class, and stands in the first column."
            )
    if not table:
        raise RstError(f"{path} is empty. Give a relation and its class on each line.")
    return table


def _cells(line: str, separator: str) -> list[str]:
    """Return a line's cells, without the empty ones."""
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a line of some other kind of file
        row = [line]
    return [cell.strip() for cell in row if cell.strip()]


def _warn_unclassed(cause: str, relations: Iterable[str]) -> None:
    if listed := ", ".join(sorted(relations)):
        warnings.warn(f"{cause}, so each is its own class: {listed}.", stacklevel=1)
