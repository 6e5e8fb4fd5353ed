"""The options and the output that `relations`, `chunks` and `summarize` share."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Span

from ..errors import RstError
from ..formats.output import write_whole
from ..formats.spreadsheet import Row, csv_lines, write_csv
from ..text.display import printable
from .options import format_option, output_option

FORMATS = ("csv", "jsonl")
SIZES: dict[str, Callable[[Span], float]] = {
    "characters": lambda span: span.end_char - span.start_char,
    "tokens": len,
}

TableFile = Annotated[
    Path | None, output_option("A .csv or .jsonl file. Standard output if left out.")
]
TableFormat = Annotated[str | None, format_option("For standard output: csv or jsonl.")]
Unit = Annotated[str, typer.Option(help=f"What sizes count: {' or '.join(SIZES)}.")]


def size_in(unit: str) -> Callable[[Span], float]:
    """Return the function that measures a Span in this unit, or raise RstError if there is none."""
    if unit not in SIZES:
        raise RstError(f"Unknown unit {unit!r}. Choose from: {', '.join(SIZES)}.")
    return SIZES[unit]


def write_rows(
    header: Sequence[str],
    rows: Iterable[Row],
    output: Path | None,
    format: str | None,
    default: str,
) -> None:
    """Write a table as CSV or JSONL. No row is computed before the output has been checked.

    output: the file, whose extension names the format, or None for standard output.
    format: the value of --format.
    default: the format for standard output if `format` is None.
    Raises RstError if the format is unknown or contradicts the extension, or if the file exists and
    holds something else than such a table.
    """
    if output:
        _check_file(output, format, header)
    format = output.suffix[1:].lower() if output else format or default
    if format not in FORMATS:
        raise RstError(f"Unknown format {format!r}. Choose from: {', '.join(FORMATS)}.")
    if output and format == "csv":
        write_csv(output, chain([header], rows))
    elif output:
        write_whole(output, map(str.encode, _json_lines(header, rows)))
    else:
        lines = csv_lines(chain([header], rows)) if format == "csv" else _json_lines(header, rows)
        print_lines(lines)


def print_lines(lines: Iterable[str]) -> None:
    """Write lines to standard output in UTF-8. A terminal is sent no control characters."""
    for line in lines:
        sys.stdout.buffer.write((f"{printable(line)}\n" if sys.stdout.isatty() else line).encode())
        sys.stdout.buffer.flush()


def _json_lines(header: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        yield json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n"


def _check_file(output: Path, format: str | None, header: Sequence[str]) -> None:
    extension = output.suffix[1:].lower()
    if extension not in FORMATS or format not in (None, extension):
        wanted = format if format in FORMATS else " or .".join(FORMATS)
        raise RstError(f"The table needs a name that ends in .{wanted}, not {output}.")
    # In `-o data/*.csv`, the shell makes the first input the output.
    if output.is_file() and output.stat().st_size:
        with output.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(100)
        if not start.startswith((",".join(header[:2]), f'{{"{header[0]}": ')):
            raise RstError(f"{output} is not such a table, and is kept. Name another output.")
