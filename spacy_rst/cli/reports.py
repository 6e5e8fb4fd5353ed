"""The options and the report files that `evaluate`, `compare` and `stats` share."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ..batch.output_file import OutputFile
from ..doc.record import Json
from ..errors import RstError
from ..evaluation.tables import Table
from ..formats.output import Inputs
from ..formats.spreadsheet import csv_file
from ..rendering.latex_table import latex_table

TABLE_SUFFIXES = (".csv", ".tex")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")]
GoldEdus = Annotated[
    bool, typer.Option("--gold-edus", help="Give the model the gold EDUs, not just the text.")
]
Lang = Annotated[str | None, typer.Option(help="The texts' language, such as de, for tokens.")]
InventoryName = Annotated[
    str | None, typer.Option(help="Whose relations the model gives, such as pcc.")
]
Precise = Annotated[bool, typer.Option("--precise", help="Run the model at full precision.")]
ClassesChoice = Annotated[
    str,
    typer.Option(
        help="How relations form classes: auto, prefix, rstdt, disrpt, or a file with a "
        "relation and its class on each line."
    ),
]


def table_option(names: Iterable[str]) -> Any:
    """Return the `--table` option for a command that has these tables."""
    return typer.Option(help=f"What a CSV or LaTeX file holds: {', '.join(names)}.")


def json_text(report: Json) -> str:
    """Return a report as indented JSON."""
    return json.dumps(report, indent=2)


@dataclass
class ReportFile:
    """The file that a command's --output names. JSON holds the report, CSV or LaTeX a table.

    path: the file, or None to write nothing.
    kind, force: as for `OutputFile`.
    table: the value of --table, which chooses among `tables`.
    tables: by name, the functions that make a table from the report. The first is the default.
    suffixes: the extensions that the command allows.
    Raises RstError if `table` or the extension is unknown, or if the two do not fit together.
    """

    path: Path | None
    kind: str
    force: bool
    table: str | None
    tables: Mapping[str, Callable[[Json], Table]]
    suffixes: tuple[str, ...] = (".json", *TABLE_SUFFIXES)

    @property
    def suffix(self) -> str:
        """The file's extension in lower case, or "" if there is no file."""
        return self.path.suffix.lower() if self.path else ""

    def __post_init__(self) -> None:
        if self.table and self.table not in self.tables:
            raise RstError(f"Unknown --table {self.table!r}. Choose: {', '.join(self.tables)}.")
        if self.table and self.suffix not in TABLE_SUFFIXES:
            raise RstError("--table chooses what a CSV or LaTeX file holds. Name one with -o.")
        if self.path and self.suffix not in self.suffixes:
            raise RstError(f"{self.path}: the name must end in one of {', '.join(self.suffixes)}.")

    def check(self, inputs: Iterable[Path]) -> None:
        """Raise RstError unless the file may be written by a command that reads these inputs."""
        if self.path:
            self._file(self.path).check(Inputs(inputs))

    def write(self, report: Json, *, has_failures: bool, page: str = "") -> None:
        """Write the report as JSON, CSV or LaTeX, or else `page` if the file is HTML.

        has_failures: whether the report lacks a document that failed.
        """
        if not self.path:
            return
        chunks: Iterable[bytes]
        if self.suffix in TABLE_SUFFIXES:
            table = self.tables[self.table or next(iter(self.tables))](report)
            is_csv = self.suffix == ".csv"
            chunks = csv_file(table.all_rows()) if is_csv else [latex_table(table).encode()]
        else:
            chunks = [(page if self.suffix == ".html" else f"{json_text(report)}\n").encode()]
        self._file(self.path).write(chunks, lambda: has_failures)

    def _file(self, path: Path) -> OutputFile:
        return OutputFile(path, "page" if self.suffix == ".html" else self.kind, self.force)
